"""Extension at level 1 (§6.1.4): new rows get their moments from the network, and old rows stay as they are."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from logicprob.beliefs.correlated import TINY, Joint
from logicprob.beliefs.diagrams import Coin, Diagram, Workbench, largest
from logicprob.beliefs.evidence import Likelihood
from logicprob.beliefs.moments import State, corner, expectations, flip
from logicprob.beliefs.network import Block, Network, within_budget
from logicprob.solvers.problem import Array

_SIBLINGS = 100  # rows worked out at once


def extend(start: State, network: Network, blocks: list[Block]) -> State:
    if not blocks:
        return start
    matrix = _Growing(start.joint, start.rows, room=sum(len(block.variables) for block in blocks))
    siblings: dict[int, list[Diagram]] = {}  # lone variables, none the parent of another
    for block in blocks:
        if (
            len(block.variables) > 1
            or block.pairs
            or len(siblings) == _SIBLINGS
            or not block.parents.isdisjoint(siblings)
        ):
            matrix.add_siblings(siblings)
            siblings = {}
        if block.pairs:
            matrix.add_apart(block.variables, block.pairs())
            continue
        bench = Workbench(float("inf"))  # each block was built within a budget
        coins = {variable: network.coins[variable] for variable in block.variables}
        weight = bench.times(_joined(block)[0], block.scale)
        if len(coins) == 1:
            [(variable, sides)] = coins.items()
            siblings[variable] = [bench.times(bench.restrict(weight, {variable: t}), sides[t]) for t in (False, True)]
        else:
            weight = bench.times(weight, -largest(weight))
            literals = [bench.literal(variable, truth) for variable in coins for truth in (False, True)]
            matrix.add_together(coins, [bench.times(weight, literal) for literal in literals])
    matrix.add_siblings(siblings)
    return State(matrix.joint, matrix.rows)


def left_over(blocks: list[Block]) -> list[Likelihood]:
    """The constraints that `extend` could not take in, which must be conditioned on instead."""
    return [Likelihood((b.variables, number), d) for b in blocks for number, d in enumerate(_joined(b)[1])]


def _joined(block: Block) -> tuple[Diagram, list[Diagram]]:
    """A block may keep its constraints apart. This joins those that fit, and lists the rest."""
    factors = [] if block.pairs else [*block.constraints, *block.weights]
    if len(factors) == 1:
        return factors[0], []
    bench = Workbench(0)
    return within_budget(bench, factors, bench.product)


def _cells(own: Array, marginals: Array, columns: Array) -> Array:
    """The cells between new literals, whose probabilities are `own`, and those with the given marginals.

    Estimated columns need not quite add up to either, so only their odds ratios are kept.
    """
    other = columns[np.arange(len(own)) ^ 1]
    sides = own[:, None], flip(own)[:, None]
    fitted = corner(columns * flip(other), flip(columns) * other, *sides, marginals, flip(marginals))
    possible = ((columns > 0) | (other == 0)) & (sides[0] > 0) & (marginals > 0)
    cells: Array = np.maximum(fitted, TINY) * possible
    return cells


class _Growing:
    """Columns come in pairs: of a variable's being false, and of its being true."""

    def __init__(self, joint: Joint, rows: Mapping[int, int], room: int) -> None:
        self.size, self.rows = len(joint), dict(rows)
        self.joint = np.zeros((self.size + 2 * room,) * 2)
        self.joint[: self.size, : self.size] = joint[np.arange(self.size)]

    def columns(self, diagrams: Sequence[Diagram]) -> Array:
        return expectations(State(self.joint[: self.size, : self.size], self.rows), diagrams)

    def add_siblings(self, siblings: Mapping[int, list[Diagram]]) -> None:
        """Add rows that are independent given the old ones, from their chances of being false and true."""
        if chances := [chance for pair in siblings.values() for chance in pair]:
            old = self.size
            self.add(siblings, self.columns(chances))
            self.relate(self.columns(chances)[:, old:] if len(siblings) > 1 else np.eye(2))

    def add_apart(self, variables: Iterable[int], pairs: Array) -> None:
        """Add rows that are independent of the old ones."""
        old = self.size
        self.add(variables, np.outer(pairs.diagonal(), self.joint.diagonal()[:old]))
        self.relate(pairs)

    def add_together(self, coins: Mapping[int, Coin], weights: Sequence[Diagram]) -> None:
        """Add rows that depend on one another. For each, `weights` has the block's weight with it false and true.

        They go in first as independent coins, for which third moments are exact, and then are weighed.
        """
        old = self.size
        self.add_siblings({variable: list(sides) for variable, sides in coins.items()})
        columns, self.size = self.columns(weights), old
        self.add(coins, columns[:, :old])
        self.relate(columns[:, old:])

    def add(self, variables: Iterable[int], columns: Array) -> None:
        """New rows, with their probabilities and their cells with the old rows."""
        old, totals = self.size, columns[:, 1]
        sums = totals + flip(totals)
        own = np.where(sums > 0, np.maximum(totals / np.maximum(sums, 1e-300), TINY) * (totals > 0), 0.5)
        self.size += len(own)
        new = slice(old, self.size)
        self.joint[new, :old] = _cells(own, self.joint.diagonal()[:old], columns)
        self.joint[:old, new], self.joint[new, new] = self.joint[new, :old].T, np.diag(own)
        self.rows.update((variable, old // 2 + number) for number, variable in enumerate(variables))

    def relate(self, columns: Array) -> None:
        """Fill in the cells among the newest rows."""
        new = slice(self.size - len(columns), self.size)
        own, rows = self.joint.diagonal()[new].copy(), np.arange(len(columns)) // 2
        below = _cells(own, own, columns) * (rows[:, None] > rows)
        self.joint[new, new] = below + below.T + np.diag(own)
