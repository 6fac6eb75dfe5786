"""The expected output of an arithmetic circuit, by propagating cumulants (appendix D).

A joint cumulant is worked out by replacing one of its wires with that wire's definition, and one that is not
tracked is presumed to be 0. Mean, covariance and cumulant propagation differ only in what is tracked.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import comb, inf, isfinite, prod
from typing import NamedTuple

import numpy as np

from logicprob.errors import LimitExceeded
from logicprob.heuristics.arguments import Argument, Arguments, Covariances, Everything, Track, highest_order, of_kind
from logicprob.heuristics.wires import Wire, as_wire
from logicprob.solvers import newton
from logicprob.solvers.problem import Array, Problem
from logicprob.syntax.trees import Steps, collector_paused, unwind, walk

STEPS = 2_000_000
Key = tuple[int, ...]  # the wires of a cumulant, in rising order


@dataclass(frozen=True)
class MaxEntropy(Argument):
    """Between tracked wires, fill in the covariances that are missing by maximum entropy, not with 0 (D.7)."""


class _Reach(NamedTuple):
    """All cumulants up to `order` are tracked. If `gaussian`, a product's variance follows D.3."""

    order: float
    gaussian: bool


@collector_paused()
def expected_value(output: Wire, arguments: Arguments) -> float:
    groups = [[as_wire(wire) for wire in track.wires] for track in of_kind(arguments, Track)]
    reach = _Reach(inf if Everything() in arguments else highest_order(arguments), Covariances() in arguments)
    propagation = _Propagation(output, groups)
    if MaxEntropy() in arguments:
        propagation.complete()
    value = unwind(propagation.cumulant((propagation.places[output],), reach))
    if not isfinite(value):
        raise LimitExceeded("the estimate is too large for a float; scale the circuit down")
    return value


def complete_covariance(partial: Array) -> Array:
    """The covariance matrix of greatest entropy with these entries, where NaN marks a missing one."""
    spread = np.sqrt(partial.diagonal().clip(0))
    scale = np.outer(spread, spread)
    missing = np.isnan(partial)
    # A hair of slack leaves room for a solution where one wire is a multiple of another.
    known = np.divide(partial, scale * (1 + 1e-6), out=np.zeros_like(scale), where=(scale > 0) & ~missing)
    np.fill_diagonal(known, 1)
    problem = Problem(np.eye(len(known)), np.where(missing, -2, known), np.where(missing, 2, known), penalty=1e7)
    return np.where(missing, newton.solve(problem) * scale, partial)


class _Propagation:
    def __init__(self, output: Wire, groups: list[list[Wire]]) -> None:
        found = walk([output, *(wire for group in groups for wire in group)])
        self.wires: list[Wire] = sorted(found, key=lambda wire: (wire.depth, wire.digest))
        self.places = {wire: place for place, wire in enumerate(self.wires)}
        self.operands = [[self.places[operand] for operand in wire.args] for wire in self.wires]
        self.groups: dict[int, list[tuple[int, set[int]]]] = {}  # for a named wire: the order and wires of each group
        for group in groups:
            members = {self.places[wire] for wire in group}
            for member in members:
                self.groups.setdefault(member, []).append((max(2, len(group)), members))
        self.inputs: list[int] = []  # beneath each wire, as bits
        self.orders: list[int] = []  # the highest of any group at or beneath each wire
        for place, (wire, operands) in enumerate(zip(self.wires, self.operands, strict=True)):
            below = self.inputs[operands[0]] | self.inputs[operands[1]] if operands else 0
            self.inputs.append(1 << place if wire.op == "input" else below)
            own = (order for order, _ in self.groups.get(place, ()))
            self.orders.append(max([0, *own, *(self.orders[operand] for operand in operands)]))
        self.known: dict[tuple[Key, _Reach], float] = {}
        self.imputed: dict[Key, float] = {}
        self.steps = STEPS

    def complete(self) -> None:
        named = sorted(self.groups)
        pairs = [(min(pair), max(pair)) for pair in product(named, named)]
        values = [unwind(self.cumulant(pair, _Reach(2, True))) if self.tracked(pair) else np.nan for pair in pairs]
        if np.isnan(values).any():
            matrix = complete_covariance(np.reshape(values, (len(named), len(named))))
            self.imputed = dict(zip(pairs, matrix.ravel().tolist(), strict=True))

    def tracked(self, key: Key) -> bool:
        return any(len(key) <= order and members.issuperset(key) for order, members in self.groups[key[0]])

    def cumulant(self, key: Key, reach: _Reach) -> Steps[float]:
        if (key, reach) in self.known:
            return self.known[key, reach]
        self.steps -= 1
        if self.steps < 0:
            raise LimitExceeded(f"this needs more than {STEPS:,} cumulants; use a lower Order, or Track fewer wires")
        if len(key) > 1 and not any(self.inputs[key[-1]] & self.inputs[other] for other in key[:-1]):
            value = 0.0  # independent for certain
        elif len(key) <= reach.order:
            value = yield from self.expand(key[-1], key[:-1], reach, reach.gaussian and reach.order == 2)
        else:
            value = yield from self.sparse(key, reach)
        self.known[key, reach] = value
        return self.known[key, reach]

    def sparse(self, key: Key, reach: _Reach) -> Steps[float]:
        """Wires built on named ones are opened until only named ones are left, which a group may cover."""
        orders = [self.orders[wire] for wire in key]
        if not min(orders) or len(key) > max(orders):
            return 0.0
        for place in reversed(range(len(key))):
            if key[place] not in self.groups:
                rest = key[:place] + key[place + 1 :]
                return float((yield from self.expand(key[place], rest, reach, max(orders) == 2)))
        if self.tracked(key):
            return float((yield self.cumulant(key, _Reach(len(key), True))))
        return self.imputed.get(key, 0.0)

    def expand(self, first: int, rest: Key, reach: _Reach, gaussian: bool) -> Steps[float]:
        """One step of Algorithm 1."""

        def of(*wires: int) -> Steps[float]:
            return self.cumulant(tuple(sorted(wires)), reach)

        wire = self.wires[first]
        if wire.op == "scalar":
            return 0.0 if rest else float(wire.name)
        if wire.op == "input":
            cumulants = wire.name[1]
            return float(cumulants[len(rest)]) if len(rest) < len(cumulants) and set(rest) <= {first} else 0.0
        a, b = self.operands[first]
        if wire.op == "sum":
            return float((yield of(a, *rest)) + (yield of(b, *rest)))
        if not self.inputs[a] or not self.inputs[b]:
            scalar, other = (b, a) if self.inputs[a] else (a, b)
            return float((yield of(scalar)) * (yield of(other, *rest)))
        if gaussian and rest == (first,):
            covariance = yield of(a, b)
            total = covariance * covariance + (yield of(a, a)) * (yield of(b, b))
        else:
            total = yield of(a, b, *rest)
        for ways, with_a, with_b in _splits(rest):
            self.steps -= 1
            if factor := (yield of(a, *with_a)):
                total += ways * factor * (yield of(b, *with_b))
        return float(total)


def _splits(wires: Key) -> Iterator[tuple[int, Key, Key]]:
    """Each way to deal the wires into two piles, with the number of deals that give it."""
    counts = Counter(wires)
    for taken in product(*(range(count + 1) for count in counts.values())):
        first = Counter(dict(zip(counts, taken, strict=True)))
        yield prod(map(comb, counts.values(), taken)), tuple(first.elements()), tuple((counts - first).elements())
