"""Weighted model counting by DPLL search, for factors too entangled to eliminate but tight enough to prune.

Each choice of a value is followed by all that it forces (arc consistency). What is left falls into independent
components, whose weights are cached. The values that a variable may still take are the bits of one integer.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import log

import numpy as np

from logicprob.inference.graph import ZERO, Factor, TooLarge, product, sizes

Domains = dict[int, int]
Revision = tuple[tuple[int, ...], float | None] | None  # the values left, and the factor's value if it has only one


class Search:
    def __init__(self, factors: Sequence[Factor], steps: float) -> None:
        """After looking at factors so many times, it raises `TooLarge`."""
        by_scope = defaultdict(list)
        for own in factors:
            by_scope[own.scope].append(own)
        factors = [product(alike) for alike in by_scope.values()]
        self.factors, self.steps = factors, steps
        self.scopes = [own.scope for own in factors]
        self.using: defaultdict[int, list[int]] = defaultdict(list)
        for number, scope in enumerate(self.scopes):
            for variable in scope:
                self.using[variable].append(number)
        alike: dict[object, dict[tuple[int, ...], Revision]] = {}
        self.revisions = [alike.setdefault((table.shape, table.tobytes()), {}) for _, table in factors]
        self.weights: dict[object, float] = {}
        self.domains = {variable: (1 << size) - 1 for variable, size in sizes(factors).items()}

    def total(self, variable: int | None = None, value: int = 0) -> float:
        """The log of the sum of the factors' product, with a variable fixed if one is given."""
        every = list(range(len(self.factors)))
        return self.count(every, self.domains | ({} if variable is None else {variable: 1 << value}), every)

    def revise(self, number: int, masks: tuple[int, ...]) -> Revision:
        self.steps -= 30
        table = self.factors[number].table
        values = [list(_bits(mask)) for mask in masks]
        part = table[np.ix_(*values)] if masks else table
        possible = part > ZERO
        if not possible.any():
            return None
        kept = [set(places.tolist()) for places in possible.nonzero()] if masks else []
        left = tuple([sum(1 << own[place] for place in places) for own, places in zip(values, kept, strict=True)])
        is_full = np.count_nonzero(possible) == np.prod([len(places) for places in kept])
        top = float(part.max())
        return left, top if is_full and part[possible].min() == top else None

    def propagate(self, active: dict[int, None], domains: Domains, changed: Iterable[int]) -> float:
        """Narrow the domains, and drop the factors that become constant. Returns the sum of those constants."""
        total, waiting = 0.0, list(changed)
        while waiting:
            if (number := waiting.pop()) not in active:
                continue
            self.steps -= 1
            scope, known = self.scopes[number], self.revisions[number]
            masks = tuple([domains[variable] for variable in scope])
            if masks not in known:
                known[masks] = self.revise(number, masks)
            if (revision := known[masks]) is None:
                return ZERO
            left, constant = revision
            if constant is not None:
                total += constant
                del active[number]
            if left != masks:
                for variable, before, after in zip(scope, masks, left, strict=True):
                    if before != after:
                        domains[variable] = after
                        waiting += self.using[variable]
        return total

    def count(self, factors: list[int], domains: Domains, changed: Iterable[int]) -> float:
        self.steps -= len(factors)
        if self.steps < 0:
            raise TooLarge
        active = dict.fromkeys(factors)
        total = self.propagate(active, domains, changed)
        unsettled = {variable for variable, mask in domains.items() if mask & (mask - 1)}
        while unsettled and total > ZERO:
            members, variables = self.component(unsettled.pop(), unsettled, active)
            total += (
                self.branch(members, variables, domains) if members else self.alone(variables[0], domains[variables[0]])
            )
        return total

    def alone(self, variable: int, mask: int) -> float:
        """The log weight of a variable that no factor constrains any more."""
        return log(mask.bit_count())

    def component(self, start: int, unsettled: set[int], active: dict[int, None]) -> tuple[list[int], list[int]]:
        """The factors and variables that are connected to this one, which are taken out of those given."""
        members, variables = [], [start]
        for variable in variables:
            for number in self.using[variable]:
                if number in active:
                    del active[number]
                    members.append(number)
                    for other in self.scopes[number]:
                        if other in unsettled:
                            unsettled.remove(other)
                            variables.append(other)
        return sorted(members), variables

    def branch(self, factors: list[int], variables: list[int], domains: Domains) -> float:
        own = {variable: domains[variable] for number in factors for variable in self.scopes[number]}
        key = tuple(factors), tuple(own.values())
        if key not in self.weights:
            votes = dict.fromkeys(sorted(variables), 0.0)
            for number in factors:
                unsettled = [variable for variable in self.scopes[number] if variable in votes]
                for variable in unsettled:
                    votes[variable] += 1 / len(unsettled) ** 3  # a narrow factor is close to forcing something
            chosen = max(votes, key=lambda variable: votes[variable] / own[variable].bit_count())
            sides = [self.count(factors, own | {chosen: 1 << bit}, self.using[chosen]) for bit in _bits(own[chosen])]
            self.weights[key] = float(np.logaddexp.reduce(sides))
        return self.weights[key]

    def consequences(self, variable: int, value: int) -> Domains | None:
        """The values that propagation alone leaves, once this one is fixed. None if it is ruled out."""
        domains = self.domains | {variable: 1 << value}
        found = self.propagate(dict.fromkeys(range(len(self.factors))), domains, self.using[variable])
        return domains if found > ZERO else None


def _bits(mask: int) -> Iterator[int]:
    return (place for place in range(mask.bit_length()) if mask >> place & 1)
