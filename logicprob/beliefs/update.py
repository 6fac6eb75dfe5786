"""Updating at level 1 (§2.4.3): Bayes on the marginals, least logdet divergence on the pairs.

The work is done in correlation scale, where a row of probability 1e-10 is as well conditioned as any.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from logicprob.beliefs.moments import TINY
from logicprob.solvers.linalg import cholesky, inverse
from logicprob.solvers.problem import Array, Problem, Solver

Mask = NDArray[np.bool_]

# Every correlation is shrunk by this share before a solve. Rows that logic makes equal or linearly
# dependent would otherwise give a singular matrix, which has no logdet.
RIDGE = 1e-3
_STIFFEST = 2 / RIDGE
_MAX_GROWTH = 10.0  # of a row's standard deviation, as far as the old precision is trusted


def condition(joint: Array, column: Array, excluded: Iterable[tuple[int, int]], solve: Solver) -> Array:
    """Condition on an event, given its column. `excluded` are pairs of literals that it rules out."""
    chance = column[1]
    if not chance > 0:
        return joint
    forbidden = joint == 0
    for first, second in excluded:
        forbidden[first, second] = forbidden[second, first] = True
    live = _unsettled(joint.diagonal())
    old, new = joint.diagonal().reshape(-1, 2)[live], _normalised(column)[live]
    deviation = np.sqrt(old.prod(axis=1))
    shift = np.where(old[:, 1] < 0.5, new[:, 1] - old[:, 1], old[:, 0] - new[:, 0])
    # The event's correlation with each row. What it explains leaves the covariance with it.
    explained = np.clip(shift / deviation * np.sqrt(chance / max(1 - chance, 1e-12)), -1, 1)
    precision = _precision(correlations(joint, live) - np.outer(explained, explained))
    kept = new.all(axis=1)
    growth = np.minimum(np.sqrt(new.prod(axis=1)) / deviation, _MAX_GROWTH)[kept]
    scaled = precision[kept][:, kept] * np.outer(growth, growth)
    if scaled.diagonal().max(initial=0) > _STIFFEST:  # a relation cannot be held more tightly than the ridge allows
        values, vectors = np.linalg.eigh(scaled)
        scaled = (vectors * np.clip(values, 1e-9, _STIFFEST)) @ vectors.T
    return _closest(scaled, _normalised(column), forbidden, solve)


def project(joint: Array, solve: Solver) -> Array:
    """The matrix itself if it is sum-of-squares coherent, else the closest that is, with the same marginals."""
    matrix = correlations(joint, _unsettled(joint.diagonal()))
    if cholesky(_ridged(matrix)) is not None:
        return joint
    return _closest(_precision(matrix), _normalised(joint.diagonal()), joint == 0, solve)


def correlations(joint: Array, live: NDArray[np.intp]) -> Array:
    (neither, second), (first, both) = ([joint[a::2, b::2][live][:, live] for b in (0, 1)] for a in (0, 1))
    deviation = np.sqrt(neither.diagonal() * both.diagonal())
    matrix: Array = (neither * both - first * second) / np.outer(deviation, deviation)
    return np.clip(matrix, -1, 1)


def _unsettled(marginals: Array) -> NDArray[np.intp]:
    return np.flatnonzero(marginals.reshape(-1, 2).all(axis=1))


def _normalised(column: Array) -> Array:
    pairs = column.reshape(-1, 2)
    shares: Array = np.maximum(pairs / pairs.sum(axis=1, keepdims=True), TINY) * (pairs > 0)
    return shares


def _ridged(matrix: Array) -> Array:
    return (1 - RIDGE) * matrix + RIDGE * np.eye(len(matrix))


def _precision(matrix: Array) -> Array:
    if not matrix.size:
        return matrix
    factor = cholesky(_ridged(matrix))
    if factor is not None and (precision := inverse(factor)).diagonal().max() <= _STIFFEST:
        return precision
    values, vectors = np.linalg.eigh(matrix)  # estimated moments need not be a covariance
    scaled = vectors / np.sqrt((1 - RIDGE) * np.maximum(values, 0) + RIDGE)
    return scaled @ scaled.T  # type: ignore[no-any-return]


def _closest(precision: Array, marginals: Array, forbidden: Mask, solve: Solver) -> Array:
    """The coherent matrix with these marginals that diverges least from the given precision."""
    live = _unsettled(marginals.ravel())
    cells = [[forbidden[a::2, b::2][live][:, live] for b in (0, 1)] for a in (0, 1)]
    logits = _respecting(np.log(marginals[live, 1] / marginals[live, 0]), cells)
    marginals = marginals.copy()
    marginals[live] = 1 / (1 + np.exp(np.outer(logits, [1, -1])))
    # The Fréchet bounds: no cell below 0. A forbidden cell pins the entry to its bound.
    most, least = (np.exp(-np.abs(logits[:, None] - logits) / 2), -np.exp(-np.abs(logits[:, None] + logits) / 2))
    at_most, at_least = cells[0][1] | cells[1][0], cells[0][0] | cells[1][1]
    lower = np.where(at_most, most, least)
    upper = np.where(at_least & ~at_most, least, most)
    found = solve(Problem(precision, _ridged(lower), _ridged(upper))) if len(live) > 1 else upper
    free = np.clip(found / (1 - RIDGE), (1 - RIDGE) * lower, (1 - RIDGE) * upper)
    matrix = np.zeros((len(marginals),) * 2)
    matrix[np.ix_(live, live)] = np.where(at_most | at_least, lower, free)
    return from_correlations(marginals, matrix, forbidden)


def _respecting(logits: Array, forbidden: list[list[Mask]]) -> Array:
    """Move the marginals a little, where Bayes has left a row likelier than one that it implies."""
    found = [(a, b, *np.nonzero(forbidden[a][b])) for a in (0, 1) for b in (0, 1)]
    first = np.concatenate([2 * rows + a for a, _, rows, _ in found])
    second = np.concatenate([2 * columns + b for _, b, _, columns in found])
    for _ in range(100):
        signed = np.outer(logits, [-1, 1]).ravel()
        excess = np.zeros(len(signed))
        np.maximum.at(excess, first, signed[first] + signed[second])
        if excess.max(initial=0) < 1e-9:
            break
        logits = logits + (excess[::2] - excess[1::2]) / 2
    return logits


def from_correlations(marginals: Array, matrix: Array, forbidden: Mask) -> Array:
    flat, deviation = marginals.ravel(), np.sqrt(marginals.prod(axis=1))
    joint, covariance = np.outer(flat, flat), matrix * np.outer(deviation, deviation)
    possible = (joint > 0) & ~forbidden
    for a in (0, 1):
        for b in (0, 1):
            joint[a::2, b::2] += covariance if a == b else -covariance
    np.maximum(joint, TINY, out=joint)
    joint *= possible
    np.fill_diagonal(joint, flat)
    return joint


def definite(joint: Array) -> Array:
    """Shrink the correlations just enough to undo what the ridge lets through: no negative eigenvalue."""
    live = _unsettled(joint.diagonal())
    found = correlations(joint, live)
    deficit = -np.linalg.eigvalsh(found).min(initial=0)
    if deficit < 1e-12:
        return joint
    matrix = np.zeros((len(joint) // 2,) * 2)
    matrix[np.ix_(live, live)] = found / (1 + deficit)
    return from_correlations(joint.diagonal().reshape(-1, 2), matrix, np.zeros(joint.shape, dtype=bool))
