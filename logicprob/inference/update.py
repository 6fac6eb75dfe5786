"""Updating at level 1 (§2.4.3): Bayes on the marginals, least logdet divergence on the pairs.

The work is done in correlation scale, where a row of probability 1e-10 is as well conditioned as any.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from logicprob.inference.correlated import TINY, Correlated, Joint, Pairs, by_bands, correlated, unsettled
from logicprob.solvers.linalg import cholesky, inverse
from logicprob.solvers.problem import Array, Problem, Solver

# Every correlation is shrunk by this share before a solve. Rows that logic makes equal or linearly
# dependent would otherwise give a singular matrix, which has no logdet.
RIDGE = 1e-3
_STIFFEST = 2 / RIDGE
_MAX_GROWTH = 10.0  # of a row's standard deviation, as far as the old precision is trusted


def condition(joint: Joint, column: Array, excluded: Iterable[tuple[int, int]], solve: Solver) -> Joint:
    """Condition on an event, given its column. `excluded` are pairs of literals that it rules out."""
    chance = column[1]
    if not chance > 0:
        return joint
    before, marginals = correlated(joint), _normalised(column)
    live = unsettled(before.marginals)
    old, new = before.marginals[live], marginals[live]
    deviation = np.sqrt(old.prod(axis=1))
    shift = np.where(old[:, 1] < 0.5, new[:, 1] - old[:, 1], old[:, 0] - new[:, 0])
    # The event's correlation with each row. What it explains leaves the covariance with it.
    explained = np.clip(shift / deviation * np.sqrt(chance / max(1 - chance, 1e-12)), -1, 1)
    covariance, precision = _inverted(_ridged(before.matrix, explained))
    kept, gone = np.flatnonzero(new.all(axis=1)), np.flatnonzero(~new.all(axis=1))
    growth = np.minimum(np.sqrt(new.prod(axis=1)) / deviation, _MAX_GROWTH)[kept]
    precision = by_bands(len(kept), lambda band: precision[kept[band]].take(kept, 1) * growth[band, None] * growth)
    # The inverse of that, without inverting it: the covariance given the rows that are now settled.
    cross = covariance[gone].take(kept, 1)
    through = np.linalg.solve(covariance[np.ix_(gone, gone)], cross)
    unbounded: Array | None = by_bands(
        len(kept),
        lambda band: (covariance[kept[band]].take(kept, 1) - cross.T[band] @ through) / growth[band, None] / growth,
    )
    if precision.diagonal().max(initial=0) > _STIFFEST:  # a relation cannot be held more tightly than the ridge allows
        values, vectors = np.linalg.eigh(precision)
        precision, unbounded = (vectors * np.clip(values, 1e-9, _STIFFEST)) @ vectors.T, None
    marginals[before.marginals == 0] = 0
    ruled_out = np.array(list(excluded), dtype=np.intp).reshape(-1, 2).T
    return _closest(precision, marginals, np.hstack([before.forbidden, ruled_out, ruled_out[::-1]]), solve, unbounded)


def project(joint: Joint, solve: Solver) -> Joint:
    """The matrix itself if it is sum-of-squares coherent, else the closest that is, with the same marginals."""
    found = correlated(joint)
    ridged = _ridged(found.matrix, np.zeros(len(found.matrix)))
    if cholesky(ridged) is not None:
        return joint
    return _closest(_inverted(ridged)[1], _normalised(joint.diagonal()), found.forbidden, solve, None)


def _normalised(column: Array) -> Array:
    pairs = column.reshape(-1, 2)
    shares: Array = np.maximum(pairs / pairs.sum(axis=1, keepdims=True), TINY) * (pairs > 0)
    return shares


def _ridged(matrix: Array, explained: Array) -> Array:
    shrunk = by_bands(len(matrix), lambda band: (1 - RIDGE) * (matrix[band] - explained[band, None] * explained))
    np.fill_diagonal(shrunk, shrunk.diagonal() + RIDGE)
    return shrunk


def _inverted(ridged: Array) -> tuple[Array, Array]:
    """The matrix, mended if need be, and its inverse."""
    if not ridged.size:
        return ridged, ridged
    factor = cholesky(ridged)
    if factor is not None and (precision := inverse(factor)).diagonal().max() <= _STIFFEST:
        return ridged, precision
    values, vectors = np.linalg.eigh(ridged)  # estimated moments need not be a covariance
    roots = np.sqrt(np.maximum(values, RIDGE))
    return (wide := vectors * roots) @ wide.T, (narrow := vectors / roots) @ narrow.T


def _closest(
    precision: Array, marginals: Array, forbidden: Pairs, solve: Solver, unbounded: Array | None
) -> Correlated:
    """The coherent matrix with these marginals that diverges least from the given precision."""
    live = unsettled(marginals)
    place = np.full(len(marginals), -1)
    place[live] = np.arange(len(live))
    first, second = place[forbidden // 2]
    forbidden = forbidden[:, (first >= 0) & (second >= 0) & (first != second)]
    rows, truths = place[forbidden // 2], forbidden % 2
    logits = _respecting(np.log(marginals[live, 1] / marginals[live, 0]), *(2 * rows + truths))
    marginals = marginals.copy()
    marginals[live] = 1 / (1 + np.exp(np.outer(logits, [1, -1])))
    # The Fréchet bounds: no cell below 0. A forbidden cell pins the entry to its bound.
    roots = np.exp(logits / 2)
    upper, lower = _frechet(roots, roots, 1 - RIDGE), _frechet(roots, 1 / roots, RIDGE - 1)
    at_most, at_least = tuple(rows[:, truths[0] != truths[1]]), tuple(rows[:, truths[0] == truths[1]])
    lower[at_most] = upper[at_most]
    upper[at_least] = lower[at_least]
    matrix = solve(Problem(precision, lower, upper, unbounded=unbounded)) if len(live) > 1 else upper
    matrix = matrix / (1 - RIDGE)
    np.clip(matrix, lower, upper, out=matrix)
    matrix[tuple(rows)] = lower[tuple(rows)] / (1 - RIDGE)
    return Correlated(marginals, matrix, forbidden)


def _frechet(first: Array, second: Array, scale: float) -> Array:
    """The greatest correlation of literals with these square roots of their odds, times the scale."""
    bound = by_bands(
        len(first), lambda band: scale * np.minimum(first[band, None], second) / np.maximum(first[band, None], second)
    )
    np.fill_diagonal(bound, 1)
    return bound


def _respecting(logits: Array, first: NDArray[np.intp], second: NDArray[np.intp]) -> Array:
    """Move the marginals a little, where Bayes has left two literals that exclude each other too likely."""
    for _ in range(100):
        signed = np.outer(logits, [-1, 1]).ravel()
        excess = np.zeros(len(signed))
        np.maximum.at(excess, first, signed[first] + signed[second])
        if excess.max(initial=0) < 1e-9:
            break
        logits = logits + (excess[::2] - excess[1::2]) / 2
    return logits


def definite(cells: Array) -> Array:
    """Shrink the correlations just enough to undo what the ridge lets through: no negative eigenvalue."""
    found = correlated(cells)
    deficit = -np.linalg.eigvalsh(found.matrix).min(initial=0)
    if deficit > 1e-12:
        cells = Correlated(found.marginals, found.matrix / (1 + deficit), found.forbidden[:, :0])[np.arange(len(cells))]
    return (cells + cells.T) / 2
