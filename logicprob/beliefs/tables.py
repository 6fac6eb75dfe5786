"""Distributions over a few variables, as arrays with an axis for each."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from logicprob.beliefs.correlated import TINY, Joint, among
from logicprob.beliefs.diagrams import Decision, Diagram, Workbench
from logicprob.solvers.problem import Array

_SWEEPS, _FIT = 12, 1e-4


def table(diagram: Diagram, variables: Sequence[int]) -> Array:
    """`variables` are in order, and include all that the diagram tests."""
    level = [diagram]
    for variable in variables:
        level = [
            branch
            for f in level
            for branch in ((f.low, f.high) if isinstance(f, Decision) and f.variable == variable else (f, f))
        ]
    return np.array(level, dtype=float).reshape((2,) * len(variables))


def from_table(bench: Workbench, values: Array, variables: Sequence[int]) -> Diagram:
    level: list[Diagram] = [float(value) for value in values.ravel()]
    for variable in reversed(variables):
        level = [bench.decide(variable, low, high) for low, high in zip(level[::2], level[1::2], strict=True)]
    return level[0]


def most_even(joint: Joint, rows: Sequence[int], allowed: NDArray[np.bool_]) -> Array:
    """The distribution of greatest entropy on the allowed states of a few rows, given their pairs.

    It is found by iterative scaling. Level 1 does not promise that it exists, so the marginals go last.
    """
    target, holds = among(joint, rows), _holds(len(rows))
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
