"""Quantifier elimination, where it is cheap. This is how divisibility and primality are recognised.

Each rule turns a system into an equivalent one with fewer variables, or returns None. None of them knows a
predicate's name, so a definition is recognised by what it says, and one that says something else is not.
"""

from itertools import permutations, product

from logicprob.arithmetic.polynomials import Polynomial, number, remainder, unknown
from logicprob.arithmetic.systems import (
    FALSE,
    TRUE,
    Condition,
    Literal,
    System,
    cases,
    conjoin,
    disjoin,
    lower_bounds,
    negate,
    nonnegative,
    substitute,
    zero,
)

_MOST_CASES = 8  # that an inner quantifier is distributed over


def eliminate(system: System) -> System:
    for rule, name in product(
        (_unused, _factorisation, _shifted_factorisation, _solved, _cofactor, _window), system.variables[::-1]
    ):
        if (simpler := rule(system, name)) is not None:
            return eliminate(simpler)
    return system


def deny(system: System) -> System:
    """The negation, with as few inner variables as may be."""
    return conjoin(negate(eliminate(case)) for case in cases(system, _MOST_CASES))


def _about(system: System, *names: str) -> list[Condition]:
    return [condition for condition in system.conditions if not condition.free.isdisjoint(names)]


def _without(system: System, *names: str) -> System:
    """The part that does not mention these variables."""
    conditions = tuple(condition for condition in system.conditions if condition.free.isdisjoint(names))
    return System(tuple(name for name in system.variables if name not in names), conditions)


def _unused(system: System, name: str) -> System | None:
    """A variable with lower bounds only can be made large enough."""
    for condition in _about(system, name):
        line = _line(condition, name, "nonnegative")
        if line is None or not line[0].at_least(1):
            return None
    return _without(system, name)


def _line(condition: Condition, name: str, kind: str) -> tuple[Polynomial, Polynomial] | None:
    """The slope and intercept of a positive literal of this kind that is linear in the variable."""
    if isinstance(condition, Literal) and condition.kind == kind and condition.positive:
        return condition.args[0].linear_in(name)
    return None


def _solved(system: System, name: str) -> System | None:
    """∃v (v = t ∧ φ(v)) is t ≥ 0 ∧ φ(t). What goes inside a factor must be plainly natural."""
    nested = any(arg.coefficients(name) is None for literal in system.all_literals() for arg in literal.args)
    for condition in system.conditions:
        if (line := _line(condition, name, "zero")) and line[0] in (number(1), number(-1)):
            value = -line[1] * line[0]
            if not nested or value.at_least(0):
                return substitute(system, {name: value}).also(nonnegative(value))
    return None


def _cofactor(system: System, name: str) -> System | None:
    """For a ≥ 0, ∃k ≥ m (a·k = b) says that a divides b and b ≥ a·m."""
    least = lower_bounds(system)[name]
    rest = [condition for condition in _about(system, name) if condition != nonnegative(unknown(name) - least)]
    if len(rest) == 1 and (line := _line(rest[0], name, "zero")):
        for slope, total in ((line[0], -line[1]), (-line[0], line[1])):
            if slope.at_least(0):
                return _without(system, name).also(
                    Literal("divides", (slope, total)), nonnegative(total - slope * least)
                )
    return None


def _window(system: System, name: str) -> System | None:
    """For a ≥ 1, ∃k (-b ≤ a·k ≤ c) says that c ≥ 0 and c mod a ≤ b + c. This is how a digit is picked out."""
    lines = [_line(condition, name, "nonnegative") for condition in _about(system, name)]
    for low, high in permutations(lines) if len(lines) == 2 else ():
        if low and high and low[0] == -high[0] and low[0].at_least(1) and not low[0].variables | high[1].variables:
            room = low[1] + high[1] - remainder(high[1], low[0])
            return _without(system, name).also(nonnegative(high[1]), nonnegative(room))
    return None


def _factorisation(system: System, name: str) -> System | None:
    """∃y, z (y·z = t ∧ φ) says that t is composite, if φ rejects the trivial factorisations and accepts the others.

    So does ∃y (y divides t ∧ φ). Whether it holds for 0 and 1 is worked out apart.
    """
    for condition in _about(system, name):
        if (found := _product(system, condition, name)) is None:
            continue
        other, total = found
        relation = total - unknown(name) * unknown(other)
        rest = [_reduced(each, relation) for each in _about(system, name, other) if each != condition]
        if (small := _small_products(System((), tuple(rest)), name, other)) is not None:
            exceptions = [zero(total - value).negated() for value in (0, 1) if value not in small]
            return _without(system, name, other).also(Literal("prime", (total,), False), *exceptions)
    return None


def _shifted_factorisation(system: System, name: str) -> System | None:
    """The same for (y + a)·(z + b) = t, by a change of variables."""
    for literal, other in product(system.asserted("zero"), system.variables):
        lines = [literal.args[0].linear_in(each) for each in (other, name)]
        if other != name and lines[0] and lines[1]:
            sign = 1 if lines[0][0].at_least(0) else -1
            shifts = {name: lines[0][0] * sign - unknown(name), other: lines[1][0] * sign - unknown(other)}
            if all(shift.is_constant and shift.at_least(0) for shift in shifts.values()) and system.ops == {"variable"}:
                values = {each: unknown(each) - shift for each, shift in shifts.items()}
                shifted = substitute(System((), system.conditions), values).also(*map(nonnegative, values.values()))
                return (
                    _factorisation(System(system.variables, shifted.conditions), name)
                    if not shifted.variables
                    else None
                )
    return None


def _product(system: System, condition: Condition, name: str) -> tuple[str, Polynomial] | None:
    """The other factor and the product, if the condition says that this variable is a factor of something."""
    if not isinstance(condition, Literal) or not condition.positive:
        return None
    options = []
    if condition.kind == "divides" and condition.args[0] == unknown(name):
        options = [("cofactor", condition.args[1])]
    elif condition.kind == "zero":
        sides = product(system.variables, (condition.args[0], -condition.args[0]))
        options = [(other, side + unknown(name) * unknown(other)) for other, side in sides if other != name]
    return next(((other, t) for other, t in options if t.at_least(0) and not t.variables & {name, other}), None)


def _reduced(condition: Condition, relation: Polynomial) -> Condition:
    """The condition with t put as y·z, by subtracting a multiple of the relation t - y·z, which is 0."""
    if not isinstance(condition, Literal) or condition.kind == "divides":
        return condition
    coefficients = dict(condition.args[0].terms)
    multiple = next((coefficients.get(monomial, 0) // c for monomial, c in relation.terms[::-1] if c > 0), 0)
    return Literal(condition.kind, (condition.args[0] - relation * multiple,), condition.positive)


def _small_products(test: System, first: str, second: str) -> list[int] | None:
    """If the test accepts some factorisation of just the composites from 2 up: which of 0 and 1 it also accepts."""

    def on(y: Polynomial, z: Polynomial) -> list[System]:
        return [substitute(test, {first: y, second: z}), substitute(test, {first: z, second: y})]

    any_number, smaller = unknown("any"), unknown("smaller") + 2
    if on(number(1), any_number + 2) != [FALSE, FALSE] or TRUE not in on(smaller, smaller + any_number):
        return None
    at_zero = disjoin(each for z in (number(0), number(1), number(2), any_number + 3) for each in on(number(0), z))
    verdicts = [at_zero, on(number(1), number(1))[0]]
    if not {TRUE, FALSE}.issuperset(verdicts):
        return None
    return [value for value, verdict in enumerate(verdicts) if verdict == TRUE]
