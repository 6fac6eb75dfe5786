"""The likeliest joint values of some variables, with all others summed out (marginal MAP).

The others are eliminated first, and then those asked about, with a maximum in place of each sum. Where that takes too
wide a table, the same order of sums and maxima is followed by search.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress

import numpy as np

from logicprob.inference.elimination import plan, simplified, sum_out, without_plates
from logicprob.inference.graph import ZERO, Factor, Graph, TooLarge, product, restricted
from logicprob.inference.queries import EXACT, NORMALISER
from logicprob.inference.search import Domains, Search

_TIE = 1e-9  # log weights this close are equal, and the first of them is taken


def likeliest(graph: Graph, variables: Sequence[int]) -> dict[int, int] | None:
    """None if the evidence is impossible. Raises `TooLarge`."""
    asked = dict.fromkeys(variables)
    factors, plates = without_plates(graph.ancestral(asked).factors(), graph.plates, asked, EXACT.widest)
    if plates:
        raise TooLarge
    factors = simplified(factors, asked)
    # Search is the quicker where constraints leave few worlds, which is also where tables grow wide.
    with suppress(TooLarge):
        return _by_elimination(factors, asked, NORMALISER)
    with suppress(TooLarge):
        return _Maximiser(factors, asked).best()
    return _by_elimination(factors, asked, EXACT.widest)


def _by_elimination(factors: list[Factor], asked: Collection[int], widest: float) -> dict[int, int] | None:
    factors = sum_out(factors, asked, widest)
    order, complete = plan(factors, (), widest)
    if not complete:
        raise TooLarge
    buckets = []
    for variable in order:
        buckets.append(joined := product([own for own in factors if variable in own.scope]))
        rest = tuple(other for other in joined.scope if other != variable)
        factors = [own for own in factors if variable not in own.scope]
        factors.append(Factor(rest, np.asarray(joined.table.max(joined.scope.index(variable)))))
    found: dict[int, int] = {}
    for variable, joined in zip(order[::-1], buckets[::-1], strict=True):
        table = restricted(joined, found).table
        found[variable] = int(np.argmax(table >= table.max() - _TIE))
    return None if product(factors).table == ZERO else found


class _Maximiser(Search):
    """Within a component, the variables that are asked about are branched on before any other."""

    def __init__(self, factors: Sequence[Factor], asked: Collection[int]) -> None:
        super().__init__(factors, EXACT.steps)
        self.asked = asked

    def alone(self, variable: int, mask: int) -> float:
        return 0.0 if variable in self.asked else super().alone(variable, mask)

    def branch(self, factors: list[int], variables: list[int], domains: Domains) -> float:
        own = {variable: domains[variable] for number in factors for variable in self.scopes[number]}
        chosen = min((v for v in sorted(variables) if v in self.asked), key=lambda v: own[v].bit_count(), default=None)
        if chosen is None:
            return super().branch(factors, variables, domains)
        if (key := (tuple(factors), tuple(own.values()))) not in self.weights:
            sides = (self.count(factors, own | {chosen: mask}, self.using[chosen]) for mask in _singles(own[chosen]))
            self.weights[key] = max(sides)
        return self.weights[key]

    def best(self) -> dict[int, int] | None:
        """Each in turn takes the first value with which the maximum can still be reached."""
        every, domains = list(range(len(self.factors))), dict(self.domains)
        if self.count(every, domains, every) == ZERO:
            return None
        for variable in self.asked:
            if domains[variable].bit_count() > 1:
                sides = [domains | {variable: mask} for mask in _singles(domains[variable])]
                weights = np.array([self.count(every, side, every) for side in sides])  # which also narrows each side
                domains = sides[int(np.argmax(weights >= weights.max() - _TIE))]
        return {variable: domains[variable].bit_length() - 1 for variable in self.asked}


def _singles(mask: int) -> list[int]:
    return [1 << place for place in range(mask.bit_length()) if mask >> place & 1]
