"""Weighted counting by trying values, for factors too entangled to sum out but tight enough to prune.

Each choice is followed by all that it forces. What is left falls into independent parts, whose weights are kept.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from logicprob.beliefs.diagrams import ONE, ZERO, Coin, Decision, Diagram, Workbench, decisions, log_sum

Factors = tuple[Decision, ...]

_VISITS = 6  # looks at a factor that take as long as one step of building a diagram


class Search:
    def __init__(self, bench: Workbench, coins: Sequence[Coin]) -> None:
        self.bench, self.coins = bench, coins
        self.weights: dict[Factors, float] = {}
        self.masks: dict[Decision, int] = {}  # a bit for each variable that it tests
        self.votes: dict[Decision, tuple[int, ...]] = {}  # for the variable to try next; narrow factors have more
        self.forced: dict[Decision, tuple[int, bool]] = {}
        self.restricted: dict[tuple[Decision, int, bool], Diagram] = {}

    def weight(self, factors: Iterable[Diagram]) -> float:
        """The log of the expected product, with each variable decided by its coin."""
        listed = list(map(self.noted, factors))
        constant = sum(factor for factor in listed if not isinstance(factor, Decision))
        rest = tuple(factor for factor in listed if isinstance(factor, Decision))
        return constant + self.given(rest, self.next_forced(rest))

    def next_forced(self, factors: Iterable[Decision]) -> tuple[int, bool] | None:
        return next(filter(None, map(self.forced.get, factors)), None)

    def noted(self, factor: Diagram) -> Diagram:
        if isinstance(factor, Decision) and factor not in self.masks:
            nodes = decisions([factor])
            self.bench.spend(len(nodes))
            variables = sorted({node.variable for node in nodes})
            self.masks[factor] = sum(1 << variable for variable in variables)
            self.votes[factor] = tuple(variables) * (3 if len(variables) == 2 else 1)
            if ZERO in (factor.low, factor.high):
                self.forced[factor] = factor.variable, factor.low == ZERO
        return factor

    def given(self, factors: Factors, choice: tuple[int, bool] | None) -> float:
        total, masks = ONE, self.masks
        while choice is not None:
            self.bench.spend(1 + len(factors) / _VISITS)
            variable, truth = choice
            total, bit, rest = total + self.coins[variable][truth], 1 << variable, []
            for factor in factors:
                if not masks[factor] & bit:
                    rest.append(factor)
                elif isinstance(smaller := self.restrict(factor, variable, truth), Decision):
                    rest.append(smaller)
                elif (total := total + smaller) == ZERO:
                    return ZERO
            factors, choice = tuple(rest), self.next_forced(rest)
        for part in self.parts(factors):
            if (total := total + self.branch(part)) == ZERO:
                break
        return total

    def restrict(self, factor: Decision, variable: int, truth: bool) -> Diagram:
        if (key := (factor, variable, truth)) not in self.restricted:
            self.restricted[key] = self.noted(self.bench.restrict(factor, {variable: truth}))
        return self.restricted[key]

    def parts(self, factors: Factors) -> list[Factors]:
        masks = list(map(self.masks.__getitem__, factors))
        unions: list[int] = []
        for mask in masks:
            if len(unions) == 1 and unions[0] & mask:
                unions[0] |= mask
            else:
                self.bench.spend(len(unions) / _VISITS)
                unions = [*(u for u in unions if not u & mask), mask | sum(u for u in unions if u & mask)]
        self.bench.spend(len(unions) * len(factors) / _VISITS)
        return [tuple([f for f, mask in zip(factors, masks, strict=True) if mask & union]) for union in unions]

    def branch(self, factors: Factors) -> float:
        if factors not in self.weights:
            votes = Counter(chain.from_iterable(map(self.votes.__getitem__, factors)))
            variable = max(votes, key=votes.__getitem__)
            self.weights[factors] = log_sum(*(self.given(factors, (variable, truth)) for truth in (False, True)))
        return self.weights[factors]
