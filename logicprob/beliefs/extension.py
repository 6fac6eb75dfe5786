"""Extension at level 1 (§6.1.4): new rows get their moments from the network, and old rows stay as they are."""

from collections.abc import Mapping, Sequence

import numpy as np

from logicprob.beliefs.diagrams import Coin, Diagram, Workbench, largest
from logicprob.beliefs.evidence import Likelihood
from logicprob.beliefs.moments import TINY, State, corner, expectations, flip
from logicprob.beliefs.network import Block, Network, within_budget
from logicprob.solvers.problem import Array


def extend(start: State, network: Network, blocks: list[Block]) -> State:
    matrix = _Growing(*start, room=sum(len(block.variables) for block in blocks))
    for block in blocks:
        bench = Workbench(float("inf"))  # each block was built within a budget
        coins = {variable: network.coins[variable] for variable in block.variables}
        weight = bench.times(_joined(block)[0], block.scale)
        if len(coins) == 1:
            [(variable, sides)] = coins.items()
            chances = [bench.times(bench.restrict(weight, {variable: t}), sides[t]) for t in (False, True)]
            matrix.add(variable, matrix.columns(chances))
        else:
            weight = bench.times(weight, -largest(weight))
            literals = [bench.literal(variable, truth) for variable in coins for truth in (False, True)]
            matrix.add_together(coins, [bench.times(weight, literal) for literal in literals])
    return State(matrix.joint, matrix.rows)


def left_over(blocks: list[Block]) -> list[Likelihood]:
    """The constraints that `extend` could not take in, which must be conditioned on instead."""
    return [Likelihood((b.variables, number), d) for b in blocks for number, d in enumerate(_joined(b)[1])]


def _joined(block: Block) -> tuple[Diagram, list[Diagram]]:
    """A block with no parents keeps its constraints apart. This joins those that fit, and lists the rest."""
    if len(block.constraints) == 1:
        return block.constraints[0], []
    bench = Workbench(0)
    return within_budget(bench, list(block.constraints), bench.product)


def _cells(marginals: Array, columns: Array) -> tuple[Array, Array]:
    """A new row's two probabilities and its cells, from the columns of its being false and true.

    Estimated columns need not quite add up to the old marginals, so only their odds ratios are kept.
    """
    possible = columns > 0
    totals = columns[:, 1:2]
    own = np.maximum(totals / totals.sum(), TINY) * (totals > 0) if totals.any() else np.full((2, 1), 0.5)
    other = columns[::-1]
    fitted = corner(columns * flip(other), flip(columns) * other, own, own[::-1], marginals, flip(marginals))
    allowed = possible | ~possible.any(axis=0)
    return own[:, 0], np.maximum(fitted, TINY) * (allowed & (own > 0) & (marginals > 0))


class _Growing:
    def __init__(self, joint: Array, rows: Mapping[int, int], room: int) -> None:
        self.size, self.rows = len(joint), dict(rows)
        self.joint = np.zeros((self.size + 2 * room,) * 2)
        self.joint[: self.size, : self.size] = joint

    def columns(self, diagrams: Sequence[Diagram]) -> Array:
        return expectations(State(self.joint[: self.size, : self.size], self.rows), diagrams)

    def add(self, variable: int, columns: Array) -> None:
        """Add a row, from the columns of its being false and being true."""
        size = self.size
        own, pairs = _cells(self.joint.diagonal()[:size], columns[:, :size])
        self.joint[size : size + 2, :size], self.joint[:size, size : size + 2] = pairs, pairs.T
        self.joint[size : size + 2, size : size + 2] = np.diag(own)
        self.rows[variable] = size // 2
        self.size += 2

    def add_together(self, coins: Mapping[int, Coin], weights: Sequence[Diagram]) -> None:
        """Add rows that depend on one another. For each, `weights` has the block's weight with it false and true.

        They go in first as independent coins, for which third moments are exact, and then are weighed.
        """
        size = self.size
        for variable, sides in coins.items():
            self.add(variable, self.columns(sides))
        columns = self.columns(weights)
        self.size = size
        for number, variable in enumerate(coins):
            self.add(variable, columns[2 * number : 2 * number + 2])
