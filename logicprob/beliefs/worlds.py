"""The exact level (§2.3.1): one distribution over all the worlds in view, and plain conditioning."""

from collections.abc import Sequence
from math import exp

from logicprob.beliefs.counting import UNDETECTED
from logicprob.beliefs.diagrams import ZERO, Coin, Decision, Workbench, coin, support
from logicprob.beliefs.evidence import Level, Likelihood, without
from logicprob.beliefs.network import Network
from logicprob.errors import LimitExceeded


class Worlds:
    level: Level = "exact"

    def __init__(self, network: Network, evidence: list[Likelihood], budget: int) -> None:
        """Each answer may take `budget` steps, or else raises `TooLarge`."""
        self.network, self.budget = network, budget
        self.rows = len(network.names)
        self.evidence = [likelihood.diagram for likelihood in evidence]
        self.observed = frozenset[int]().union(*map(support, self.evidence))

    def marginal(self, variable: int) -> Coin:
        return self.all_true([variable], Workbench(self.budget))

    def pairs(self, variables: Sequence[int]) -> list[list[float]]:
        bench = Workbench(10 * self.budget)
        lower = [[exp(self.all_true([a, b], bench)[1]) for b in variables[: i + 1]] for i, a in enumerate(variables)]
        return [[lower[max(i, j)][min(i, j)] for j in range(len(variables))] for i in range(len(variables))]

    def all_true(self, variables: list[int], bench: Workbench) -> Coin:
        agrees = bench.agreement(variables, self.network.answer)
        blocks = self.network.ancestry(self.observed.union(variables))
        weights = bench.product(without(bench, self.network, blocks, [*self.evidence, agrees]))
        if weights == ZERO:
            raise LimitExceeded(UNDETECTED)
        if not isinstance(weights, Decision):
            return coin(0)
        assert isinstance(weights.low, float) and isinstance(weights.high, float)
        return coin(weights.high - weights.low)
