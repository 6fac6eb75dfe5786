"""Weighted counting without listing worlds: sum variables out one at a time, cheapest first."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import heapify, heappop, heappush

from logicprob.beliefs.diagrams import ZERO, Coin, Decision, Diagram, Workbench, coin, support
from logicprob.errors import LimitExceeded

UNDETECTED = (
    "the statements contradict one another, by a proof that is past the prover's budget; "
    "retract the latest ones, or state the steps between as assumptions"
)


def sum_out(bench: Workbench, factors: Iterable[Diagram], coins: Mapping[int, Coin]) -> list[Diagram]:
    """Factors over the variables that have no coin, whose product is the expected product, up to scale."""
    return _Elimination(bench, dict(coins)).run(list(factors))


class _Elimination:
    def __init__(self, bench: Workbench, coins: dict[int, Coin]) -> None:
        self.bench, self.coins = bench, coins
        self.factors: dict[int, tuple[Diagram, frozenset[int]]] = {}
        self.using: defaultdict[int, dict[int, None]] = defaultdict(dict)
        self.settled: dict[int, bool] = {}
        self.unapplied: list[int] = []
        self.count = 0

    def run(self, factors: Sequence[Diagram]) -> list[Diagram]:
        for factor in factors:
            self.add(factor)
        self.apply_settled()
        queue = [(self.cost(variable), -variable) for variable in self.coins if self.using[variable]]
        heapify(queue)
        while queue:
            cost, negated = heappop(queue)
            if not self.using[-negated]:
                continue
            if (now := self.cost(-negated)) > cost:
                heappush(queue, (now, negated))
                continue
            for neighbour in self.eliminate(-negated):
                if len(self.using[neighbour]) <= 2:  # others are costly to price, and can wait their turn
                    heappush(queue, (self.cost(neighbour), -neighbour))
        return [factor for factor, _ in self.factors.values()]

    def cost(self, variable: int) -> int:
        scopes = [self.factors[key][1] for key in self.using[variable]]
        return len(frozenset[int]().union(*scopes)) if len(scopes) > 1 else 0

    def add(self, factor: Diagram) -> None:
        if not isinstance(factor, Decision):
            if factor == ZERO:
                raise LimitExceeded(UNDETECTED)
        elif isinstance(factor.low, Decision) or isinstance(factor.high, Decision) or factor.variable not in self.coins:
            self.count += 1
            self.factors[self.count] = factor, (variables := support(factor))
            for variable in variables:
                self.using[variable][self.count] = None
        else:  # a factor of one variable only bends its coin
            tails, heads = self.coins[factor.variable]
            tails, heads = tails + factor.low, heads + factor.high
            if tails == heads == ZERO:
                raise LimitExceeded(UNDETECTED)
            self.coins[factor.variable] = coin(heads - tails)
            if ZERO in (tails, heads):
                self.settled[factor.variable] = tails == ZERO
                self.unapplied.append(factor.variable)

    def take(self, variable: int) -> list[tuple[Diagram, frozenset[int]]]:
        taken = []
        for key in list(self.using[variable]):
            taken.append(self.factors.pop(key))
            for other in taken[-1][1]:
                del self.using[other][key]
        return taken

    def apply_settled(self) -> None:
        while self.unapplied:
            for factor, _ in self.take(self.unapplied.pop()):
                self.add(self.bench.restrict(factor, self.settled))

    def eliminate(self, variable: int) -> list[int]:
        """Sum out the variable, with any others that only its factors use. Returns its former neighbours."""
        taken = self.take(variable)
        involved = sorted({other for _, scope in taken for other in scope if other in self.coins})
        private = {other: self.coins[other] for other in involved if not self.using[other]}
        self.add(self.bench.average(self.bench.product([factor for factor, _ in taken]), private))
        self.apply_settled()
        return involved
