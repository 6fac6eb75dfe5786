"""Level 1 (§2.4.2): the probability of every pair of literals, and what that says of other events.

Literal 2r is "row r is false" and 2r + 1 is "row r is true". Row 0 is `true`. A Boolean variable has one row, and any
other a row for each value. Holding all four cells of each pair keeps small probabilities accurate. A cell is 0 only
where the factors forbid it.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from logicprob.inference.correlated import TINY, Joint
from logicprob.inference.graph import ZERO
from logicprob.solvers.problem import Array

_LEAST_LOG = -200.0
_SWEEPS, _FIT = 12, 1e-4  # of iterative scaling


class State(NamedTuple):
    joint: Joint
    literals: dict[int, list[int]]  # by variable: the literal that stands for each of its values
    log_chance: float = 0.0  # of the evidence that it has been updated on


def flip(values: Array) -> Array:
    """Swap each literal with its negation, along the last axis."""
    return values.reshape(*values.shape[:-1], -1, 2)[..., ::-1].reshape(values.shape)


def weights(logs: Array) -> Array:
    """Out of logarithms, with nothing possible lost to underflow."""
    plain: Array = np.exp(np.maximum(logs, _LEAST_LOG)) * (logs > ZERO)
    return plain


@cache
def membership(size: int) -> Array:
    """For each literal of a variable's rows, the values under which it holds."""
    return np.eye(2) if size == 2 else np.stack([1 - np.eye(size), np.eye(size)], axis=1).reshape(-1, size)


def expectations(state: State, variables: Sequence[int], columns: Array) -> Array:
    """E[g ∧ l] for every literal l, given `columns`: the same for g with these variables fixed, an axis for each.

    Each step needs E[g ∧ v ∧ l], a third moment that the matrix does not hold. It is taken to have no three-way
    interaction. That is exact if any two of the three are independent given the third, or if one cell is ruled out.
    """
    for variable in reversed(variables):
        flat = columns.reshape(-1, columns.shape[-1])
        literals = np.resize(state.literals[variable], len(flat))
        live, shares = np.flatnonzero(flat[:, 1]), np.zeros(flat.shape)
        shares[live] = _given_literal(state.joint, literals[live], flat[live]) if len(live) else 0
        columns = shares.reshape(columns.shape).sum(axis=-2)
    return columns


def most_even(state: State, variables: Sequence[int], allowed: NDArray[np.bool_]) -> Array:
    """The distribution of greatest entropy on the allowed values of a few variables, given their pairs.

    It is found by iterative scaling. Level 1 does not promise that it exists, so the marginals go last.
    """
    literals, axes = [np.array(state.literals[variable]) for variable in variables], range(len(variables))
    found = allowed.astype(float)

    def scale(kept: tuple[int, ...], wanted: Array) -> bool:
        nonlocal found
        now = found.sum(tuple(axis for axis in axes if axis not in kept), keepdims=True)
        wanted = wanted.reshape(now.shape)
        if (np.abs(now - wanted) <= _FIT * (len(kept) - 1) * wanted).all():
            return False
        if (possible := (found > 0) & (wanted > 0)).any():
            found = np.maximum(found / np.maximum(now, 1e-300) * wanted, TINY) * possible
        return True

    rows = [state.joint[own] for own in literals]
    for sweep in range(_SWEEPS + 1):
        moved = sweep == 0 or sum(scale((i, j), rows[i][:, literals[j]]) for i, j in combinations(axes, 2))
        for axis in axes:
            scale((axis,), rows[axis][:, 1])
        if not moved:
            break
    return found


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
