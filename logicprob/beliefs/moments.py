"""Level 1 (§2.4.2): the probability of every pair of literals, and what that says of other events.

Literal 2r is "row r is false" and 2r + 1 is "row r is true". Row 0 is `true`. Holding all four cells of
each pair keeps small probabilities accurate. A cell is 0 only where logic forbids it.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from logicprob.beliefs.correlated import TINY, Joint
from logicprob.beliefs.diagrams import ZERO, Decision, Diagram, decisions
from logicprob.solvers.problem import Array

_LEAST_LOG = -200.0
_BATCH = 1 << 15  # numbers worked on at once, to stay in the processor's cache


class State(NamedTuple):
    joint: Joint
    rows: dict[int, int]  # by variable
    log_chance: float = 0.0  # of the evidence that it has been updated on


def certainty() -> State:
    """The matrix with only the row `true`."""
    return State(np.diag([0.0, 1.0]), {})


def flip(values: Array) -> Array:
    """Swap each literal with its negation, along the last axis."""
    return values.reshape(*values.shape[:-1], -1, 2)[..., ::-1].reshape(values.shape)


def expectations(state: State, diagrams: Sequence[Diagram]) -> Array:
    """For each diagram g, with values at most 1, E[g ∧ l] for every literal l. Entry 1 is E[g] itself.

    Each decision on a literal v needs E[g ∧ v ∧ l], a third moment that the matrix does not hold. It is
    taken to have no three-way interaction. That is exact if any two of the three are independent given
    the third, or if logic rules out one of the cells of v and l.
    """
    joint, rows, _ = state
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
        ends = [(node, literal, child) for node, literal, child in branches if not isinstance(child, Decision)]
        for (node, _, child), cells in zip(ends, joint[np.array([end[1] for end in ends], dtype=np.intp)], strict=True):
            columns[node] = columns[node] + values(child) * cells
    return np.array([columns[d] if isinstance(d, Decision) else values(d) * marginals for d in diagrams])


def values(logs: Array | float) -> Array:
    """Out of logarithms, with nothing possible lost to underflow."""
    plain: Array = np.exp(np.maximum(logs, _LEAST_LOG)) * (logs > ZERO)
    return plain


def _layers(diagrams: Sequence[Diagram]) -> list[list[Decision]]:
    """Decisions grouped so that each comes after its branches."""
    height: dict[Diagram, int] = {}
    layers = defaultdict(list)
    for node in sorted(decisions(diagrams), key=lambda node: -node.variable):
        height[node] = 1 + max(height.get(node.low, 0), height.get(node.high, 0))
        layers[height[node]].append(node)
    return [layers[number] for number in sorted(layers)]


def _given_literal(joint: Joint, literals: NDArray[np.intp], columns: Array) -> Array:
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
