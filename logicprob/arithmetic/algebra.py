"""Arguments by algebra: factorisation, unfolding and induction."""

from collections.abc import Iterator
from functools import reduce
from typing import Any

from logicprob.arithmetic.budget import Budget, TooLarge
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
_MOST_UNFOLDINGS = 150  # one within another
_MOST_TERMS = 400  # in an unfolded call


def to_sympy(polynomial: Polynomial, budget: Budget) -> Any:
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
        _, found = to_sympy(polynomial, calculator.budget).factor_list()
        parts = [_from_sympy(part, polynomial.factors) for part, times in found for _ in range(times)]
        if len(parts) > 1:
            values = [part + unit for part in parts[:2] for unit in (1, -1)] if literal.kind == "prime" else parts
            yield Reduction("by factorising a polynomial", [system.also(zero(value)) for value in values])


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
