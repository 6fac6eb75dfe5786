"""Formulas of arithmetic as systems of conditions.

A *system* says that some natural numbers, its variables, meet all of its conditions. A condition is a literal, or
says that another system is unsolvable. That is enough for every formula: a universal claim says that the system
of its counterexamples is unsolvable, and a disjunction denies a system with no variables.

The constructors simplify as they go, by comparing the bounds that literals put on one polynomial.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import gcd, inf
from typing import NamedTuple

from logicprob.arithmetic.polynomials import ZERO, Polynomial, number, unknown, variables_of


@dataclass(frozen=True)
class Literal:
    """`kind` is "zero", "nonnegative" or "prime", of one argument, or "divides", of two."""

    kind: str
    args: tuple[Polynomial, ...]
    positive: bool = True

    @cached_property
    def free(self) -> frozenset[str]:
        return variables_of(self.args)

    def negated(self) -> "Literal":
        if self.kind == "nonnegative":
            return nonnegative(-self.args[0] - 1)
        return Literal(self.kind, self.args, not self.positive)


@dataclass(frozen=True)
class Unsolvable:
    system: "System"

    @property
    def free(self) -> frozenset[str]:
        return self.system.free


Condition = Literal | Unsolvable


@dataclass(frozen=True)
class System:
    variables: tuple[str, ...] = ()
    conditions: tuple[Condition, ...] = ()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.variables, self.conditions))

    @cached_property
    def free(self) -> frozenset[str]:
        return frozenset().union(*(condition.free for condition in self.conditions)) - set(self.variables)

    @cached_property
    def ops(self) -> frozenset[str]:
        """The kinds of factor in it, at any depth."""
        return frozenset().union(*(arg.ops for literal in self.all_literals() for arg in literal.args))

    def all_literals(self) -> Iterator[Literal]:
        for condition in self.conditions:
            yield from [condition] if isinstance(condition, Literal) else condition.system.all_literals()

    def asserted(self, kind: str) -> list[Literal]:
        """Its own positive literals of this kind."""
        return [c for c in self.conditions if isinstance(c, Literal) and c.kind == kind and c.positive]

    def also(self, *conditions: Condition) -> "System":
        return system_of(self.conditions + conditions, self.variables)

    def at(self, point: Mapping[str, int]) -> "System":
        """With some of its variables held to these values."""
        return self.also(*(zero(unknown(name) - point[name]) for name in self.variables if name in point))


class Reduction(NamedTuple):
    """An argument that a system has a solution if, or if `exhaustive` then only if, one of these cases has."""

    reason: str
    cases: list[System]
    exhaustive: bool = True


def zero(polynomial: Polynomial) -> Literal:
    return Literal("zero", (polynomial,))


def nonnegative(polynomial: Polynomial) -> Literal:
    return Literal("nonnegative", (polynomial,))


TRUE = System()
FALSE = System((), (nonnegative(number(-1)),))


def system_of(conditions: Iterable[Condition], variables: tuple[str, ...] = ()) -> System:
    """Simplified. The literals settle what they can of each disjunction, which may leave more literals."""
    conditions = list(dict.fromkeys(conditions))
    literals = _tightened([condition for condition in conditions if isinstance(condition, Literal)])
    if literals is None:
        return FALSE
    denials = [condition for condition in conditions if isinstance(condition, Unsolvable)]
    narrowed = [_given(literals, denial.system) for denial in denials]
    if narrowed == [denial.system for denial in denials]:
        return System(variables, (*literals, *denials))
    return conjoin([System(variables, tuple(literals)), *map(negate, narrowed)])


def conjoin(systems: Iterable[System]) -> System:
    variables: tuple[str, ...] = ()
    conditions: list[Condition] = []
    for system in systems:
        while clashes := set(system.variables) & set(variables):
            renamed = substitute(System((), system.conditions), {name: unknown(name + "'") for name in clashes})
            system = System(tuple(name + "'" * (name in clashes) for name in system.variables), renamed.conditions)
        variables += system.variables
        conditions += system.conditions
    return system_of(conditions, variables)


def negate(system: System) -> System:
    if not system.conditions:
        return FALSE
    if system.variables or len(system.conditions) > 1:
        return System((), (Unsolvable(system),))
    only = system.conditions[0]
    return only.system if isinstance(only, Unsolvable) else system_of([only.negated()])


def disjoin(systems: Iterable[System]) -> System:
    return negate(conjoin(map(negate, systems)))


def rewrite(system: System, change: Callable[[Polynomial], Polynomial]) -> System:
    """The system with every polynomial changed."""
    parts = [
        negate(rewrite(condition.system, change))
        if isinstance(condition, Unsolvable)
        else System((), (Literal(condition.kind, tuple(map(change, condition.args)), condition.positive),))
        for condition in system.conditions
    ]
    return conjoin([System(system.variables), *parts])


def substitute(system: System, values: Mapping[str, Polynomial]) -> System:
    """Give values to free variables, or to the system's own."""
    rest = tuple(name for name in system.variables if name not in values)
    return rewrite(System(rest, system.conditions), lambda polynomial: polynomial.substitute(values))


def cases(system: System, most: int) -> list[System]:
    """At most so many systems whose disjunction is this one, from splitting the disjunctions in it."""
    for condition in system.conditions:
        denied = condition.system if isinstance(condition, Unsolvable) else TRUE
        if not denied.variables and 0 < len(denied.conditions) <= most and condition.free & set(system.variables):
            rest = System(system.variables, tuple(other for other in system.conditions if other != condition))
            branches = [conjoin([rest, negate(System((), (part,)))]) for part in denied.conditions]
            return [case for branch in branches for case in cases(branch, most // len(branches))]
    return [] if system == FALSE else [system]


def stated_values(system: System, kind: str) -> dict[str, int]:
    """The number c for each variable v that has a literal of this kind on v - c."""
    pairs = ((name, literal) for literal in system.asserted(kind) for name in system.variables if name in literal.free)
    return {name: c.constant for name, literal in pairs if (c := unknown(name) - literal.args[0]).is_constant}


def lower_bounds(system: System) -> dict[str, int]:
    return dict.fromkeys(system.variables, 0) | stated_values(system, "nonnegative")


def _given(facts: list[Literal], system: System) -> System:
    """The system, simplified on the strength of facts about its free variables."""
    kept: list[Condition] = []
    for condition in system.conditions:
        if isinstance(condition, Literal) and (related := [fact for fact in facts if fact.free == condition.free]):
            if _tightened([*related, condition]) is None:
                return FALSE
            if _tightened([*related, condition.negated()]) is None:
                continue
        kept.append(condition)
    return System(system.variables, tuple(kept))


@dataclass
class _Range:
    """The values that a polynomial may take. `implied` is a lower bound that goes without saying."""

    implied: float
    low: float
    high: float
    excluded: set[int]


def _primitive(polynomial: Polynomial) -> tuple[int, Polynomial]:
    """Its nonconstant part, as a multiple of a polynomial with coprime coefficients of which the first is positive."""
    part = polynomial - polynomial.constant
    scale = gcd(*(coefficient for _, coefficient in part.terms)) or 1
    scale *= -1 if part.terms and part.terms[0][1] < 0 else 1
    return scale, part // scale


def _narrow(ranges: dict[Polynomial, _Range], literal: Literal, implied: bool = False) -> None:
    scale, part = _primitive(literal.args[0])
    least = -inf if part.least is None else part.least
    allowed = ranges.setdefault(part, _Range(least, least, 0 if part == ZERO else inf, set()))
    value, rest = divmod(-literal.args[0].constant, scale)
    if literal.kind == "zero" and not literal.positive:
        allowed.excluded |= set() if rest else {value}
        return
    if literal.kind == "zero" or scale > 0:
        allowed.low = max(allowed.low, value + bool(rest))
        allowed.implied = max(allowed.implied, value + bool(rest)) if implied else allowed.implied
    if literal.kind == "zero" or scale < 0:
        allowed.high = min(allowed.high, value)


def _tightened(literals: list[Literal]) -> list[Literal] | None:
    """The same conjunction, with each polynomial's bounds said once, or None if they conflict."""
    ranges: dict[Polynomial, _Range] = {}
    others = []
    for literal in dict.fromkeys(literals):
        if literal.kind in ("zero", "nonnegative"):
            _narrow(ranges, literal)
        elif literal.negated() in others:
            return None
        else:
            others.append(literal)
            if literal.kind == "prime" and literal.positive:
                _narrow(ranges, nonnegative(literal.args[0] - 2), implied=True)
    bounds = []
    for part, allowed in ranges.items():
        low, high = allowed.low, allowed.high
        while low in allowed.excluded:
            low += 1
        while high in allowed.excluded:
            high -= 1
        if low > high:
            return None
        if low == high:
            bounds += [zero(part - int(low))] if part != ZERO else []
            continue
        bounds += [nonnegative(part - int(low))] if low > allowed.implied else []
        bounds += [nonnegative(-part + int(high))] if high < inf else []
        bounds += [zero(part - value).negated() for value in sorted(allowed.excluded) if low < value < high]
    return bounds + others
