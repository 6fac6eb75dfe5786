"""A moment matrix held as marginals and correlations, which takes a quarter of the room that its cells do."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logicprob.solvers.problem import Array

Pairs = NDArray[np.intp]  # of literals: the first of each, and then the second

TINY = 1e-140  # the least that a possible cell holds, so that a product of two cannot underflow
_BAND = 1 << 14


@dataclass(frozen=True)
class Correlated:
    """Reads like the array of cells, by whole rows. `matrix` is over the unsettled rows."""

    marginals: Array
    matrix: Array
    forbidden: Pairs

    @property
    def nbytes(self) -> int:
        return self.matrix.nbytes + self.forbidden.nbytes

    def __len__(self) -> int:
        return self.marginals.size

    def diagonal(self) -> Array:
        return self.marginals.ravel()

    def __getitem__(self, wanted: Any) -> Array:
        literals, which = np.unique(wanted, return_inverse=True)
        flat, each = self.diagonal(), np.arange(len(literals))
        cells = np.outer(flat[literals], flat)
        if self.matrix.size:
            signed = np.outer(np.sqrt(self.marginals.prod(axis=1)), [-1, 1]).ravel()
            # A settled row has no deviation, so it does not matter which entry it reads.
            place = np.maximum(np.cumsum(self.marginals.all(axis=1)) - 1, 0).repeat(2)
            cells += self.matrix[place[literals]].take(place, 1) * signed[literals, None] * signed
        np.maximum(cells, TINY, out=cells)
        first, second = self.forbidden[:, np.isin(self.forbidden[0], literals)]
        cells[np.searchsorted(literals, first), second] = 0
        cells[flat[literals] == 0] = cells[:, flat == 0] = cells[each, literals ^ 1] = 0
        cells[each, literals] = flat[literals]
        found: Array = cells[which.reshape(np.shape(wanted))]
        return found


Joint = Array | Correlated


def among(joint: Joint, rows: Iterable[int]) -> Array:
    """The cells between the literals of these rows."""
    literals = np.array([2 * row + truth for row in rows for truth in (0, 1)], dtype=np.intp)
    return joint[literals].take(literals, 1)


def unsettled(marginals: Array) -> NDArray[np.intp]:
    return np.flatnonzero(marginals.reshape(-1, 2).all(axis=1))


def by_bands(size: int, rows: Callable[[slice], Array]) -> Array:
    """A square matrix, worked out a few rows at a time so that the steps between stay in the processor's cache."""
    matrix, height = np.empty((size, size)), 1 + _BAND // (size + 1)
    for start in range(0, size, height):
        matrix[start : start + height] = rows(slice(start, start + height))
    return matrix


def correlated(joint: Joint) -> Correlated:
    if isinstance(joint, Correlated):
        return joint
    cells, marginals = joint, joint.diagonal().reshape(-1, 2).copy()
    live = unsettled(marginals)
    deviation = np.sqrt(marginals[live].prod(axis=1))

    def rows(band: slice) -> Array:
        false, true = cells[2 * live[band]], cells[2 * live[band] + 1]
        covariance = (false[:, ::2] * true[:, 1::2] - true[:, ::2] * false[:, 1::2]).take(live, 1)
        found: Array = np.clip(covariance / (deviation[band, None] * deviation), -1, 1)
        return found

    zeros = np.array(np.divmod(np.flatnonzero(cells == 0), len(cells)))
    return Correlated(marginals, by_bands(len(live), rows), zeros)
