"""The exact level (§2.3.1): one distribution over all the worlds in view, and plain conditioning."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from math import exp
from typing import NamedTuple, TypeVar

from logicprob.beliefs.counting import UNDETECTED
from logicprob.beliefs.diagrams import ZERO, Coin, Decision, TooLarge, Workbench, coin, support
from logicprob.beliefs.evidence import Level, Likelihood, without
from logicprob.beliefs.network import Network
from logicprob.beliefs.search import Search
from logicprob.errors import LimitExceeded

T = TypeVar("T")

_FIRST_SHARE = 0.05  # of the budget, within which each way of counting is tried before either gets all of it


class Budget(NamedTuple):
    """Steps for one answer, by each way of counting."""

    summing: int
    search: int


class Worlds:
    level: Level = "exact"

    def __init__(self, network: Network, evidence: list[Likelihood], budget: Budget) -> None:
        """An answer that is past the budget raises `TooLarge`."""
        self.network, self.budget = network, budget
        self.rows = len(network.names)
        self.evidence = [likelihood.diagram for likelihood in evidence]
        self.observed = frozenset[int]().union(*map(support, self.evidence))

    def marginal(self, variable: int) -> Coin:
        return self.counted(lambda count: count([variable]), 1)

    def pairs(self, variables: Sequence[int]) -> list[list[float]]:
        lower = self.counted(
            lambda count: [[exp(count([a, b])[1]) for b in variables[: i + 1]] for i, a in enumerate(variables)], 10
        )
        return [[lower[max(i, j)][min(i, j)] for j in range(len(variables))] for i in range(len(variables))]

    def counted(self, use: Callable[[Callable[[list[int]], Coin]], T], patience: int) -> T:
        """Summing out suits sparse constraints, and search suits tight ones. Only trying tells which these are."""
        ways = (self.by_summing, self.budget.summing), (self.by_search, self.budget.search)
        for share, (way, steps) in product((_FIRST_SHARE, 1), ways):
            with suppress(TooLarge):
                return use(partial(way, Workbench(patience * share * steps)))
        raise TooLarge

    def by_summing(self, bench: Workbench, variables: list[int]) -> Coin:
        """Whether they are all true."""
        agrees = bench.agreement(variables, self.network.answer)
        blocks = self.network.ancestry(self.observed.union(variables))
        weights = bench.product(without(bench, self.network, blocks, [*self.evidence, agrees]))
        false, true = (weights.low, weights.high) if isinstance(weights, Decision) else (weights, weights)
        assert isinstance(false, float) and isinstance(true, float)
        return _odds(false, true)

    def by_search(self, bench: Workbench, variables: list[int]) -> Coin:
        blocks = self.network.ancestry(self.observed.union(variables))
        factors = [*self.evidence, *(factor for block in blocks for factor in block.factors)]
        every = bench.product(bench.literal(variable, True) for variable in variables)
        search = Search(bench, self.network.coins)
        return _odds(*(search.weight([side, *factors]) for side in (bench.complement(every), every)))


def _odds(false: float, true: float) -> Coin:
    if false == true == ZERO:
        raise LimitExceeded(UNDETECTED)
    return coin(true - false)
