"""Arguments by algebra: factorisation, resultants, covering congruences, unfolding and induction."""

from collections.abc import Iterator
from functools import reduce
from math import gcd
from typing import Any

from logicprob.arithmetic.budget import Budget, TooLarge
from logicprob.arithmetic.integers import factorise
from logicprob.arithmetic.polynomials import Factor, Polynomial, collect, number, single, unknown
from logicprob.arithmetic.reading import Rule, Rules
from logicprob.arithmetic.systems import (
    TRUE,
    Literal,
    Reduction,
    System,
    conjoin,
    lower_bounds,
    negate,
    nonnegative,
    rewrite,
    substitute,
    zero,
)
from logicprob.arithmetic.values import Calculator

_MOST_DEGREES = 100  # multiplied over the factors, in a polynomial that is handed to sympy
_MOST_COEFFICIENT_BITS = 300
_PERIODS = (*range(1, 13), 18, 20, 24, 30, 36, 48, 60, 72, 120, 144, 180)  # of covering systems
_MOST_UNFOLDINGS = 150  # one within another
_MOST_TERMS = 400  # in an unfolded call


def _to_sympy(polynomial: Polynomial, budget: Budget) -> Any:
    """With a generator for each factor. It is refused if sympy could take long over it."""
    from sympy import Poly, symbols

    terms = {tuple(dict(m).get(factor, 0) for factor in polynomial.factors): c for m, c in polynomial.terms}
    size = reduce(int.__mul__, map(max, zip(*terms, strict=True)), 1)
    too_many = size > _MOST_DEGREES or len(polynomial.factors) > 5
    if not polynomial.factors or too_many or max(map(abs, terms.values())).bit_length() > _MOST_COEFFICIENT_BITS:
        raise TooLarge
    budget.spend(2000 + 5 * size**2)
    return Poly.from_dict(terms, *symbols(f"x:{len(polynomial.factors)}"))


def _from_sympy(poly: Any, factors: tuple[Factor, ...]) -> Polynomial:
    return collect((tuple((f, k) for f, k in zip(factors, ks, strict=True) if k), int(c)) for ks, c in poly.terms())


def factorisations(system: System, calculator: Calculator) -> Iterator[Reduction]:
    """A product is prime only if one of any two factors is ±1, and 0 only if a factor is."""
    for literal in system.asserted("prime") + system.asserted("zero"):
        polynomial = literal.args[0]
        _, found = _to_sympy(polynomial, calculator.budget).factor_list()
        parts = [_from_sympy(part, polynomial.factors) for part, times in found for _ in range(times)]
        if len(parts) > 1:
            values = [part + unit for part in parts[:2] for unit in (1, -1)] if literal.kind == "prime" else parts
            yield Reduction("by factorising a polynomial", [system.also(zero(value)) for value in values])


def resultants(system: System, calculator: Calculator) -> Iterator[Reduction]:
    """Whatever divides the values of two polynomials in one variable divides their resultant."""
    literals = [each for each in system.asserted("divides") if _is_univariate(each.args[1])]
    for index, first in enumerate(literals):
        divisor, multiple = first.args
        for other in [divisor, *(later.args[1] for later in literals[index + 1 :] if later.args[0] == divisor)]:
            if other.factors == multiple.factors:
                yield from _common_divisors(system, divisor, multiple, other, calculator.budget)


def _is_univariate(polynomial: Polynomial) -> bool:
    return [factor.op for factor in polynomial.factors] == ["variable"]


def _common_divisors(
    system: System, divisor: Polynomial, f: Polynomial, g: Polynomial, budget: Budget
) -> Iterator[Reduction]:
    first, second = _to_sympy(f, budget), _to_sympy(g, budget)
    resultant = abs(int(first.resultant(second)))
    if not resultant:
        return
    reason, (name,) = "by a resultant", f.variables
    if divisor == g:
        yield Reduction(reason, [system.also(nonnegative(-g * g + resultant**2))])
        return
    cases = []
    least = lower_bounds(system)[name]
    for prime in sorted(factorise(resultant, budget)):
        budget.spend(3000)
        common = first.set_modulus(prime).gcd(second.set_modulus(prime))
        for root in [0, 1] if common.is_zero else sorted(map(int, common.ground_roots())):
            cases.append(system.at({name: least + (root - least) % prime}))
    if cases:
        yield Reduction(reason, cases, exhaustive=False)
    else:  # no prime divides both
        yield Reduction(reason, [system.also(zero(divisor - unit)) for unit in (1, -1)])


def coverings(system: System, calculator: Calculator) -> Iterator[Reduction]:
    """Modulo M = gcd(b^P - 1), over its bases b, a sum of powers b^n has period P.

    If each of P values in a row shares a factor with M then all do, as with Sierpiński's numbers.
    """
    for literal in system.asserted("prime"):
        polynomial, exponent = literal.args[0], unknown(min(literal.free, default=""))
        if not all(f.op == "power" and f.args[0].is_constant and f.args[1] == exponent for f in polynomial.factors):
            continue
        for period in _PERIODS if literal.free else ():
            modulus = gcd(*(factor.args[0].constant ** period - 1 for factor in polynomial.factors))
            largest = 0
            for n in range(period) if modulus else ():
                shared = gcd(calculator.residue(polynomial, dict.fromkeys(literal.free, n), modulus), modulus)
                if shared == 1:
                    break
                largest = max(largest, shared)
            else:
                if largest:
                    small = system.also(nonnegative(-polynomial + largest))
                    yield Reduction(f"by a covering system of congruences, of period {period}", [small])


def unfold(system: System, rules: Rules, budget: Budget) -> System:
    """Apply the rules to each call whose arguments are bound to match one: f(n + 1) is unfolded, and f(n) is not."""
    done: dict[Factor, Polynomial] = {}

    def unfolded(factor: Factor, depth: int) -> Polynomial:
        if factor not in done and factor.op == "call":
            for rule in rules[factor.name, len(factor.args)]:
                if (values := _match(rule, factor.args)) is not None:
                    if depth > _MOST_UNFOLDINGS:
                        raise TooLarge
                    done[factor] = result = rule.body.substitute(values).replace(lambda f: unfolded(f, depth + 1))
                    budget.spend(100 + 10 * len(result.terms) ** 2)
                    if len(result.terms) > _MOST_TERMS:
                        raise TooLarge
                    break
        return done[factor] if factor in done else single(factor)

    return rewrite(system, lambda polynomial: polynomial.replace(lambda factor: unfolded(factor, 0)))


def _match(rule: Rule, args: tuple[Polynomial, ...]) -> dict[str, Polynomial] | None:
    values: dict[str, Polynomial] = {}
    for (name, slope, offset), arg in zip(rule.patterns, args, strict=True):
        value = (arg - offset) // slope if name else Polynomial()
        if value * slope + offset != arg or not value.at_least(0) or (name and values.setdefault(name, value) != value):
            return None
    return values if rule.guard == TRUE else None


def inductions(system: System, calculator: Calculator) -> Iterator[Reduction]:
    """The least solution in one variable, with the others held, is its first value or follows a non-solution."""
    if not all(isinstance(condition, Literal) or not condition.system.variables for condition in system.conditions):
        return
    factors = [factor for literal in system.all_literals() for arg in literal.args for factor in arg.factors]
    body = System((), system.conditions)
    for name, least in lower_bounds(system).items():
        if any(factor.args and name in factor.variables for factor in factors):
            following = substitute(body, {name: unknown(name) + 1})
            step = conjoin([System(system.variables, (nonnegative(unknown(name) - least),)), following, negate(body)])
            cases = [substitute(system, {name: number(least)}), step]
            yield Reduction("by induction", [unfold(case, calculator.rules, calculator.budget) for case in cases])
