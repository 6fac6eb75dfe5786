"""The order in which to look for a system's variables.

A variable is best found as a root of an equation, next as a divisor of something known, and next by running
through a range that inequalities bound. The others make up the *box*, which is searched outward from its corner.
Each condition is checked as soon as its variables have values.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import inf
from typing import NamedTuple

from logicprob.arithmetic.polynomials import Polynomial, unknown
from logicprob.arithmetic.systems import Condition, Literal, System, Unsolvable, lower_bounds


class Bound(NamedTuple):
    """A polynomial that must not be negative, or must be 0, and its coefficients by degree in the step's variable."""

    polynomial: Polynomial
    coefficients: dict[int, Polynomial] | None


class Step(NamedTuple):
    """How to find one variable: from an `equation`, as a divisor of `multiples`, or between `floors` and `ceilings`."""

    variable: str
    least: int
    equation: Bound | None
    multiples: tuple[Polynomial, ...]
    floors: tuple[Bound, ...]
    ceilings: tuple[Bound, ...]
    checks: tuple[Condition, ...] = ()

    @property
    def rank(self) -> int:
        """The lower, the fewer values there are to try."""
        return 0 if self.equation else 1 if self.multiples else 2 if self.ceilings else 3


class Plan(NamedTuple):
    """`before` is checked at the start, and `within` at each point of the box."""

    before: tuple[Condition, ...]
    box: tuple[Step, ...]
    within: tuple[Condition, ...]
    steps: tuple[Step, ...]


@lru_cache(maxsize=512)
def plan_for(system: System, flat: bool = False) -> Plan:
    """A flat plan has every variable that runs through a range in its box."""
    box: list[Step] = []
    while True:
        steps = _steps(system, set(system.variables) - {step.variable for step in box})
        unbounded = [step for step in steps if step.rank >= (2 if flat else 3)]
        if not unbounded and (box or not steps or steps[0].rank < 2):
            break
        box.append(_step(system, (unbounded or steps)[0].variable, set(system.variables)))
    in_box = {step.variable for step in box}
    return Plan(
        tuple(condition for condition in system.conditions if condition.free <= system.free),
        tuple(box),
        _checks(system, in_box, set(system.variables) - in_box),
        tuple(steps),
    )


def _steps(system: System, open_: set[str]) -> list[Step]:
    if not open_:
        return []
    options = [_step(system, name, open_) for name in sorted(open_)]
    best = min(options, key=lambda step: (step.rank, -_degree(system, step.variable)))
    rest = open_ - {best.variable}
    return [best._replace(checks=_checks(system, {best.variable}, rest)), *_steps(system, rest)]


def _checks(system: System, found: set[str], open_: set[str]) -> tuple[Condition, ...]:
    """The conditions that these variables complete, cheapest first."""
    ready = [condition for condition in system.conditions if condition.free & found and not condition.free & open_]
    return tuple(sorted(ready, key=_cost))


def _cost(condition: Condition) -> int:
    if isinstance(condition, Unsolvable):
        return 3
    return 2 if condition.kind == "prime" else int(any(arg.ops - {"variable"} for arg in condition.args))


def _degree(system: System, name: str) -> float:
    """The variable of highest degree is best enumerated, since it has the fewest values below any size."""
    found = [arg.coefficients(name) for literal in system.all_literals() for arg in literal.args]
    return max((inf if each is None else max(each, default=0) for each in found), default=0)


def _step(system: System, name: str, open_: set[str]) -> Step:
    others = open_ - {name}
    equation, multiples, floors, ceilings = None, [], [], []
    for literal in system.asserted("zero"):
        polynomial = literal.args[0]
        if name in literal.free and not literal.free & others:
            for side in (polynomial, -polynomial):
                if (coefficients := side.coefficients(name)) is not None or side.grows_with({name}):
                    equation = equation or Bound(side, coefficients)
        rest = polynomial.substitute({name: Polynomial()})
        if name in literal.free and rest.terms and not rest.variables & open_ and polynomial.coefficients(name):
            multiples.append(rest)  # every other term is a multiple of the variable
    for literal in system.asserted("divides"):
        if literal.args[0] == unknown(name) and not literal.args[1].variables & open_:
            multiples.append(literal.args[1])
    least = lower_bounds(system)
    for polynomial in _inequalities(system, name):
        if not polynomial.variables & others and polynomial.grows_with({name}):
            floors.append(Bound(polynomial, polynomial.coefficients(name)))
        elif (ceiling := _ceiling(polynomial, name, {other: least[other] for other in others})) is not None:
            ceilings.append(Bound(ceiling, ceiling.coefficients(name)))
    return Step(name, least[name], equation, tuple(multiples), tuple(floors), tuple(ceilings))


def _ceiling(polynomial: Polynomial, name: str, least: dict[str, int]) -> Polynomial | None:
    """An inequality in this variable alone that bounds it above. The other open ones are given their least values."""
    if not (-polynomial).grows_with(set(least)):
        return None
    polynomial = polynomial.substitute({other: Polynomial() + value for other, value in least.items()})
    if name not in polynomial.variables:
        return None
    coefficients = polynomial.coefficients(name)
    falls = (-coefficients[max(coefficients)]).at_least(0) if coefficients else (-polynomial).grows_with({name})
    return polynomial if falls else None


def _inequalities(system: System, name: str) -> Iterator[Polynomial]:
    """What the system's literals about this variable keep from being negative."""
    for literal in system.conditions:
        if isinstance(literal, Literal) and literal.positive and name in literal.free:
            first = literal.args[0]
            yield from {"zero": [first, -first], "nonnegative": [first], "prime": [first - 2]}.get(literal.kind, [])
