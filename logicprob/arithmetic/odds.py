"""Odds that a system has a solution which no search found.

If E solutions were expected within the search, and T beyond it, then the chance that there are none at all, given
that there were none within, is g(E + T) / g(E), where g(x) is the chance that x expected solutions are all missing.
A literal whose numbers are too large to work out gets the share of such numbers of which it holds.
"""

from contextlib import suppress
from dataclasses import dataclass
from math import exp, log, log1p, log2, prod
from typing import NamedTuple

from logicprob.arithmetic.budget import TooLarge
from logicprob.arithmetic.evaluator import Search
from logicprob.arithmetic.integers import SMALL_PRIMES
from logicprob.arithmetic.polynomials import Polynomial, single
from logicprob.arithmetic.systems import Literal, System, Unsolvable
from logicprob.arithmetic.values import Calculator, Point


@dataclass(frozen=True)
class Calibration:
    """Every number that shapes the odds."""

    # The chance of a reason for there being no solution that the estimate cannot see, as with Selmer's cubic.
    hidden_reason: float = 0.2
    # The estimate is off by a Gamma-distributed factor of this shape, so x expected solutions are all missing with
    # chance (1 + x/shape)^-shape. That is slower to vanish than exp(-x).
    shape: float = 2.0
    # The chance of a sporadic solution that the estimate misses is this, divided by the doublings that were searched.
    sporadic: float = 0.15
    # The same where there is no estimate, as for a recursive function. With nothing searched it gives even odds.
    blind: float = 0.5
    # Two formulas that agree on n cases part later with chance 1/(n + 2), by Laplace's rule, but never less than this.
    coincidence: float = 0.005
    # A suspect, at which an inner search gave up, has its odds divided by this power of the cases that passed before
    # it: the more that did, the likelier that its witness is merely large. Laplace's rule would make it 1.
    precedent: float = 0.8
    # Two numbers that are too large to compare, and agree in size and in a 61-bit residue, differ with this chance.
    near_miss: float = 1e-9


CALIBRATION = Calibration()
_COUNTABLE_DIGITS = 1e12  # past which a floating-point logarithm has no fractional part to speak of


class Expected(NamedTuple):
    """Solutions expected `within` the search and `beyond` it, and sampled points that are likely to be one."""

    within: float
    beyond: float
    promising: list[Point]


def log_odds_of(chance: float) -> float:
    chance = min(max(chance, 1e-300), 1 - 1e-15)
    return log(chance) - log1p(-chance)


def log_odds_of_all(each: list[float]) -> float:
    """That independent events all happen."""
    if len(each) == 1:
        return each[0]
    return log_odds_of(prod(1 / (1 + exp(-max(odds, -700))) for odds in each))


def chance_of_solution(system: System, search: Search, expected: Expected | None) -> float:
    tried = search.settled
    doubt = (CALIBRATION.blind if expected is None else CALIBRATION.sporadic) / log2(2 + tried)
    if _denies_identity(system):
        doubt = min(doubt, max(CALIBRATION.coincidence, 1 / (tried + 2)))
    if expected is None:
        return doubt

    def none_among(count: float) -> float:
        hidden, shape = CALIBRATION.hidden_reason, CALIBRATION.shape
        return float(hidden + (1 - hidden) * (1 + count / shape) ** -shape)

    return 1 - (1 - doubt) * none_among(expected.within + expected.beyond) / none_among(expected.within)


def log_odds_of_suspect(alone: float, search: Search) -> float:
    return alone - CALIBRATION.precedent * log1p(search.settled)


def _denies_identity(system: System) -> bool:
    """Whether some two formulas with calls or powers are to differ, at a point that only bounds on variables limit."""
    rest = [c for c in system.conditions if isinstance(c, Unsolvable) or c.kind != "nonnegative" or not _is_bound(c)]
    return len(rest) == 1 and isinstance(rest[0], Literal) and rest[0].kind == "zero" and not rest[0].positive


def _is_bound(literal: Literal) -> bool:
    return literal.args[0].ops <= {"variable"}


def chance_of_literal(literal: Literal, calculator: Calculator) -> float:
    """For one with no variables, whose numbers are too large to settle it. A remainder could be anything."""
    first, chance = literal.args[0], 0.5
    divisors = [factor.args[1] for factor in first.factors if factor.op == "remainder"]
    with suppress(TooLarge):
        if literal.kind == "prime":  # it has no small factor, which makes up for a great many composites
            calculator.residue(first, {}, 2)
            chance = min(chance, prod(p / (p - 1) for p in SMALL_PRIMES) / calculator.log_size(first, {}))
        elif literal.kind == "divides":
            chance = min(chance, exp(-calculator.log_size(first, {})))
        elif divisors and literal.kind == "zero":
            chance = min(chance, exp(-calculator.log_size(divisors[0], {})))
        elif divisors:
            chance = _share_of_remainders(first, divisors[0], calculator)
        elif literal.kind == "zero" and not calculator.residue(first, {}, 2**61 - 1):
            chance = 1 - CALIBRATION.near_miss
    return chance if literal.positive else 1 - chance


def _share_of_remainders(polynomial: Polynomial, divisor: Polynomial, calculator: Calculator) -> float:
    """The share of remainders r that keep it from being negative, if it is c - r or r - c."""
    terms = [term for term in polynomial.terms if any(factor.op == "remainder" for factor, _ in term[0])]
    if len(terms) > 1 or len(terms[0][0]) > 1 or abs(sign := terms[0][1]) > 1:
        raise TooLarge
    rest = polynomial - Polynomial(tuple(terms))
    below = rest + 1 if sign < 0 else -rest
    share = exp(min(0, calculator.log_size(below, {}) - calculator.log_size(divisor, {})))
    return share if sign < 0 else 1 - share


def chance_of_leading_digits(system: System, calculator: Calculator) -> float | None:
    """Benford's law, if it says that a·b^k ≤ N ≤ c·b^k for some k, and N has too many digits to count."""
    lines = system.asserted("nonnegative")
    powers = {factor for line in lines for factor in line.args[0].factors if factor.variables}
    if len(system.conditions) != 2 or len(lines) != 2 or len(powers) != 1 or (power := min(powers)).op != "power":
        return None
    low, high = sorted(line.args[0].part_with(power.variables).terms[0][1] for line in lines)
    both = lines[0].args[0] + lines[1].args[0] - single(power) * (low + high)
    if not low < 0 < high or not both.is_constant or not power.args[0].is_constant or power.args[0].constant < 2:
        return None
    if max(calculator.log_sides(lines[0].args[0], dict.fromkeys(system.variables, 0))) < _COUNTABLE_DIGITS:
        return None
    return min(
        max((log(high) - log(-low)) / log(power.args[0].constant), CALIBRATION.near_miss), 1 - CALIBRATION.near_miss
    )
