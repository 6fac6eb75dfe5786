"""Odds that a system has a solution which no search found, by the presumption of independence.

Points are sampled in shells of doubling size, and each is weighed by its chance of being a solution if the
conditions were independent: an equation weighs 1/|Δ|, where Δ is its step in the variable that is solved for; a
prime weighs 1/ln t; a divisor d weighs 1/d; and an inner system with r solutions expected is unsolvable with
chance exp(-r). Local factors correct for residues. That gives the solutions expected within the search and beyond.
"""

from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from math import exp, inf, log, log1p, log2, prod
from random import Random
from typing import NamedTuple

from logicprob.arithmetic.budget import TooLarge
from logicprob.arithmetic.evaluator import Evaluator, Interval, Search, covers, shell
from logicprob.arithmetic.integers import SMALL_PRIMES
from logicprob.arithmetic.plans import Plan, Step, plan_for
from logicprob.arithmetic.polynomials import Polynomial
from logicprob.arithmetic.systems import Condition, Literal, System, Unsolvable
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
    # Two numbers that are too large to compare, and agree in size and in a 61-bit residue, differ with this chance.
    near_miss: float = 1e-9


CALIBRATION = Calibration()
_SAMPLES, _NESTED_SAMPLES, _INNER_SAMPLES = 60, 4, 12  # in a shell
_SHELLS = 16  # past the search; more are sampled if the claim has large coefficients
_MOST_SHELLS = 100
_PLENTY = 50  # expected witnesses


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
    tried = search.cases - len(search.doubtful)
    doubt = (CALIBRATION.blind if expected is None else CALIBRATION.sporadic) / log2(2 + tried)
    if _denies_identity(system):
        doubt = min(doubt, max(CALIBRATION.coincidence, 1 / (tried + 2)))
    if expected is None:
        return doubt

    def none_among(count: float) -> float:
        hidden, shape = CALIBRATION.hidden_reason, CALIBRATION.shape
        return float(hidden + (1 - hidden) * (1 + count / shape) ** -shape)

    return 1 - (1 - doubt) * none_among(expected.within + expected.beyond) / none_among(expected.within)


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


class Sampler:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self._calculator = evaluator, evaluator.calculator
        self._random = Random(0)
        self._promising: list[Point] = []

    def expected(self, system: System, side: int, local_factor: float) -> Expected | None:
        """For a search that got so far. None where nothing can be said of how the values are spread."""
        plan = plan_for(system)
        if "call" in system.ops:
            return None
        nested = any(isinstance(c, Unsolvable) and c.system.variables for c in system.conditions)
        bits = max(
            (c.bit_length() for each in system.all_literals() for arg in each.args for _, c in arg.terms), default=0
        )
        edges = sorted({0, *(side >> k for k in range(side.bit_length()))})
        searched = len(edges) - 1
        edges += [max(side, 1) << k for k in range(bool(side), min(max(_SHELLS, bits - searched + 4), _MOST_SHELLS))]
        counts: list[float] = []
        finished = False
        with self._evaluator.budget.at_most(self._evaluator.budget.left // 2), suppress(TooLarge):
            intervals = [self._evaluator.interval(step, {}) for step in plan.box]
            for inner, outer in pairwise(edges):
                counts.append(
                    self._in_shell(plan, {}, intervals, inner, outer, _NESTED_SAMPLES if nested else _SAMPLES)
                )
                if finished := covers(intervals, outer):
                    break
        if not finished and len(counts) < 4:
            return None
        beyond = sum(counts[searched:]) + (0 if finished else _tail(counts))
        promising = [point for point in self._promising if point.keys() == {step.variable for step in plan.box}]
        return Expected(local_factor * sum(counts[:searched]), local_factor * beyond, promising)

    def _in_shell(
        self, plan: Plan, point: Point, intervals: list[Interval], inner: int, outer: int, samples: int
    ) -> float:
        blocks = list(shell(intervals, inner, outer))
        sizes = [float(min(prod(each.stop - each.start for each in block), 1 << 600)) for block in blocks]
        total = 0.0
        for block in self._random.choices(blocks, sizes, k=samples) if blocks else ():
            self._evaluator.budget.spend(10)
            drawn = {
                step.variable: self._random.randrange(each.start, each.stop)
                for step, each in zip(plan.box, block, strict=True)
            }
            weight = self._weight(plan.before + plan.within, plan.steps, point | drawn)
            if weight > 0.5 and not point:
                self._promising.append(drawn)
            total += weight
        return total * sum(sizes) / samples

    def _weight(self, checks: tuple[Condition, ...], steps: tuple[Step, ...], point: Point) -> float:
        """An unbiased estimate of the number of solutions that extend the point, from one draw of each variable."""
        weight = 1.0
        for condition in checks:
            if not (weight := weight * self._chance(condition, point)):
                return 0
        if not steps:
            return weight
        step, checks = steps[0], steps[0].checks
        name = step.variable
        if step.equation:
            if not (roots := self._evaluator.roots(step.equation, name, point)):
                return 0
            polynomial = step.equation.polynomial
            point[name] = root = self._random.choice(roots)
            change = self._calculator.value(polynomial, point | {name: root + 1}) - self._calculator.value(
                polynomial, point
            )
            weight *= len(roots) / max(1, abs(change))
            checks = tuple(
                c
                for c in checks
                if not (
                    isinstance(c, Literal)
                    and c.kind == "zero"
                    and c.positive
                    and c.args[0] in (polynomial, -polynomial)
                )
            )
        elif step.multiples:  # spread evenly on a logarithmic scale
            span = min(max(self._calculator.log_size(step.multiples[0], point), 1), 600)
            point[name] = int(exp(span * self._random.random()))
            weight *= span * point[name]
        else:
            low, high = self._evaluator.interval(step, point)
            if high == inf or high < low:
                return 0
            point[name] = self._random.randint(low, int(high))
            weight *= min(high - low + 1, 1 << 200)
        return weight * self._weight(checks, steps[1:], point)

    def _chance(self, condition: Condition, point: Point) -> float:
        if isinstance(condition, Unsolvable):
            if condition.system.variables:
                return exp(-self._witnesses(condition.system, point))
            return 1 - prod(self._chance(part, point) for part in condition.system.conditions)
        first = condition.args[0]
        if condition.kind == "prime":
            chance = (
                0 if self._calculator.sign(first, point) <= 0 else 1 / max(1, self._calculator.log_size(first, point))
            )
        elif condition.kind == "divides":
            chance = exp(-abs(self._calculator.log_size(first, point)))
        elif condition.kind == "zero" and condition.positive and first.ops <= {"variable", "power"}:
            plus, minus = self._calculator.log_sides(first, point)  # sides of one size may happen to be equal
            chance = exp(-max(plus, minus, 0)) if abs(plus - minus) < 0.5 else 0
        else:
            return self._calculator.holds(condition, point)
        return chance if condition.positive else 1 - chance

    def _witnesses(self, system: System, point: Point) -> float:
        plan = plan_for(system)
        intervals = [self._evaluator.interval(step, point) for step in plan.box]
        width = max((high - low + 1 for low, high in intervals), default=1)
        if width < inf:
            return self._in_shell(plan, point, intervals, 0, int(width), _INNER_SAMPLES)
        total, inner = 0.0, 0
        for doublings in range(2, 2 * (_SHELLS + max(point.values(), default=0).bit_length()), 2):
            total += self._in_shell(plan, point, intervals, inner, inner := 1 << doublings, _NESTED_SAMPLES)
            if total > _PLENTY:
                break
        return total


def _tail(counts: list[float]) -> float:
    """The rest of the series, if it goes on as a geometric one."""
    span = min(4, len(counts) // 2)
    earlier, latest = sum(counts[-2 * span : -span]), sum(counts[-span:])
    ratio = latest / earlier if earlier > latest else 1
    return latest * min(ratio / (1 - ratio) if ratio < 1 else inf, _MOST_SHELLS / span)
