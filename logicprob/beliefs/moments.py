"""Level 1 (§2.4.2): the probability of every pair of literals, and how to extend that to a new row.

Literal 2r is "row r is false" and 2r + 1 is "row r is true". Row 0 is `true`. Holding all four cells of
each pair keeps small probabilities accurate. A cell is 0 only where logic forbids it.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from math import exp

import numpy as np
from numpy.typing import NDArray

from logicprob.beliefs.diagrams import ZERO, Coin, Decision, Diagram, decisions
from logicprob.solvers.problem import Array

TINY = 1e-140  # the least that a possible cell holds, so that a product of two cannot underflow
_LEAST_LOG = -200.0
_SWEEPS, _FIT = 12, 1e-4
_BATCH = 1 << 15  # numbers worked on at once, to stay in the processor's cache


def flip(values: Array) -> Array:
    """Swap each literal with its negation, along the last axis."""
    return values.reshape(*values.shape[:-1], -1, 2)[..., ::-1].reshape(values.shape)


def expectations(joint: Array, rows: Mapping[int, int], diagrams: Sequence[Diagram]) -> Array:
    """For each diagram g, with values at most 1, E[g ∧ l] for every literal l. Entry 1 is E[g] itself.

    Each decision on a literal v needs E[g ∧ v ∧ l], a third moment that the matrix does not hold. It is
    taken to have no three-way interaction. That is exact if any two of the three are independent given
    the third, or if logic rules out one of the cells of v and l.
    """
    marginals = joint.diagonal()
    columns: dict[Diagram, Array] = {}
    for layer in _layers(diagrams):
        branches = [
            (node, 2 * rows[node.variable] + truth, child)
            for node in layer
            for truth, child in enumerate((node.low, node.high))
            if child != ZERO
        ]
        columns.update(dict.fromkeys(layer, np.zeros(len(joint))))
        deep = [branch for branch in branches if isinstance(branch[2], Decision)]
        size = 1 + _BATCH // len(joint)
        for batch in (deep[start : start + size] for start in range(0, len(deep), size)):
            literals = np.array([literal for _, literal, _ in batch])
            shares = _given_literal(joint, literals, np.array([columns[child] for _, _, child in batch]))
            for (node, _, _), share in zip(batch, shares, strict=True):
                columns[node] = columns[node] + share
        for node, literal, child in branches:
            if not isinstance(child, Decision):
                columns[node] = columns[node] + _value(child) * joint[literal]
    return np.array([columns[d] if isinstance(d, Decision) else _value(d) * marginals for d in diagrams])


def _value(log_value: float) -> float:
    return 0.0 if log_value == ZERO else exp(max(log_value, _LEAST_LOG))


def values(logs: Array) -> Array:
    return np.exp(np.maximum(logs, _LEAST_LOG)) * (logs > ZERO)


def most_even(joint: Array, rows: Sequence[int], allowed: NDArray[np.bool_]) -> Array:
    """The distribution of greatest entropy on the allowed states of a few rows, given their pairs.

    It is found by iterative scaling. Level 1 does not promise that it exists, so the marginals go last.
    """
    literals = [2 * row + truth for row in rows for truth in (0, 1)]
    target, holds = joint[np.ix_(literals, literals)], _holds(len(rows))
    states = holds[:, 1::2].astype(np.intp)
    weights = allowed.ravel().astype(float)

    def scale(cell: NDArray[np.intp], wanted: Array) -> Array:
        now = np.bincount(cell, weights, len(wanted))
        scaled: Array = np.maximum(weights / np.maximum(now, 1e-300)[cell] * wanted[cell], TINY)
        possible = (weights > 0) & (wanted[cell] > 0)
        return scaled * possible if possible.any() else weights

    for sweep in range(_SWEEPS, -1, -1):
        for i in range(len(rows)):
            weights = scale(states[:, i], target.diagonal()[2 * i : 2 * i + 2])
        off = np.abs(pair_table(weights) - target) > _FIT * target + 2 ** len(rows) * TINY
        pairs = np.argwhere(np.triu(off.reshape(len(rows), 2, len(rows), 2).any(axis=(1, 3)), 1))
        if not sweep or not len(pairs):
            break
        for i, j in pairs:
            weights = scale(2 * states[:, i] + states[:, j], target[2 * i : 2 * i + 2, 2 * j : 2 * j + 2].ravel())
    return weights.reshape(allowed.shape)


def pair_table(weights: Array) -> Array:
    """The weight of each pair of literals, from the weight of each state."""
    holds = _holds(weights.size.bit_length() - 1)
    return (holds.T * weights.ravel()) @ holds


@cache
def _holds(count: int) -> Array:
    """For each state of so many rows, which literals hold."""
    bits = np.arange(2**count)[:, None] >> np.arange(count)[::-1] & 1
    return np.stack([1.0 - bits, bits], axis=-1).reshape(2**count, 2 * count)


def _layers(diagrams: Sequence[Diagram]) -> list[list[Decision]]:
    """Decisions grouped so that each comes after its branches."""
    height: dict[Diagram, int] = {}
    layers = defaultdict(list)
    for node in sorted(decisions(diagrams), key=lambda node: -node.variable):
        height[node] = 1 + max(height.get(node.low, 0), height.get(node.high, 0))
        layers[height[node]].append(node)
    return [layers[number] for number in sorted(layers)]


def _given_literal(joint: Array, literals: NDArray[np.intp], columns: Array) -> Array:
    """E[g ∧ v ∧ l] from the columns E[g ∧ l], for one literal v to each g."""
    with_v, without_v, each = joint[literals], joint[literals ^ 1], np.arange(len(literals))
    on, off = columns[each, literals][:, None], columns[each, literals ^ 1][:, None]
    with_v_not_l, without_either, opposite = flip(with_v), flip(without_v), flip(columns)
    share = corner(with_v * without_either, with_v_not_l * without_v, on, off, columns, opposite)
    # No cell of g's table may exceed the same cell of the whole. The margin keeps rounding out of it.
    most = np.minimum(np.minimum(with_v, columns), on)
    least = np.maximum(on * (1 - 1e-12) - with_v_not_l, columns * (1 - 1e-12) - without_v)
    share = np.minimum(share, without_either + columns - off * (1 - 1e-12))
    result: Array = np.minimum(np.maximum(np.maximum(share, least), TINY), most)
    return result


def corner(alike: Array, unlike: Array, row: Array, other_row: Array, column: Array, other_column: Array) -> Array:
    """One cell of the 2×2 table that has these margins and the odds ratio alike/unlike (Plackett's root)."""
    total = row + other_row + TINY
    r, not_r, c, not_c = row / total, other_row / total, column / total, other_column / total
    scale = alike + unlike + 2e-300  # a ratio of 0/0 counts as independence
    a, b = (alike + 1e-300) / scale, (unlike + 1e-300) / scale
    spare = b * np.where(not_r < not_c, not_r - c, not_c - r)
    gap = a * np.where(r + c < 1, r - c, not_c - not_r)
    middle = spare + a * (r + c)
    root = np.sqrt(gap * gap + spare * spare + 2 * a * b * (r * not_r + c * not_c))
    positive = middle > 0
    cell: Array = total * np.where(positive, 2 * a * r * c, root - middle)
    return cell / (np.where(positive, middle + root, 2 * (b - a)) + 1e-300)


def cells(marginals: Array, columns: Array) -> tuple[Array, Array]:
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


class Extension:
    """A matrix that grows by rows. The old rows stay as they are."""

    def __init__(self, joint: Array, rows: Mapping[int, int], room: int) -> None:
        self.size, self.rows = len(joint), dict(rows)
        self.joint = np.zeros((self.size + 2 * room,) * 2)
        self.joint[: self.size, : self.size] = joint

    def columns(self, diagrams: Sequence[Diagram]) -> Array:
        return expectations(self.joint[: self.size, : self.size], self.rows, diagrams)

    def add(self, variable: int, columns: Array) -> None:
        """Add a row, from the columns of its being false and being true."""
        size = self.size
        own, pairs = cells(self.joint.diagonal()[:size], columns[:, :size])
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


def certainty() -> Array:
    """The matrix with only the row `true`."""
    return np.diag([0.0, 1.0])
