"""Alternating directions, for what is too large or too nearly singular for Newton's method.

One copy of the matrix takes care of the logdet, by an eigendecomposition, and another of the rest, entry by entry.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import eigh
from scipy.sparse.csgraph import connected_components

from logicprob.errors import SolverError
from logicprob.solvers.linalg import Entries, one_thread
from logicprob.solvers.problem import Array, Problem

Singles = NDArray[np.float32]  # cells need no more precision, and there are millions of them

TOLERANCE = 1e-3  # on the entries of M, which is a quarter of that on probabilities
MAX_STEPS = 1500
_STIFFNESS, _LEAST_STIFFNESS = 0.6, 60.0  # the penalty on a cell, as a multiple of its weight, for each row and in all
_BALANCE = 0.15  # the penalty on an entry of the definite copy, against that on a cell
_OVERSHOOT = 1.7
_MEMORY = 8
_BOUNDED_TOLERANCE, _BOUNDED_STEPS, _RETUNE = 5e-5, 20_000, 25


class PairProblem(NamedTuple):
    """Maximise Σ weights · log(cells of M) + 2 logdet M, where M holds E[st] for signs s, t, and row 0 is `true`.

    A cell is [truth of i, truth of j, i, j]. Those with i = j stand for one row alone.
    """

    weights: Array  # for each two rows
    possible: NDArray[np.bool_]  # for each cell
    twins: NDArray[np.intp]  # pairs of cells that must be equal, by their places in the flattened array


def solve_bounded(problem: Problem) -> Array:
    """A problem with no scoring."""
    matrix, stiffness = np.clip(np.eye(len(problem.linear)), problem.lower, problem.upper), 10.0
    multipliers, limit = np.zeros(matrix.shape), np.where(np.eye(len(matrix)), np.inf, problem.penalty)
    for step in range(1, _BOUNDED_STEPS):
        cone = _best_definite(matrix - (multipliers + problem.linear) / stiffness, 2 * stiffness)
        target = _OVERSHOOT * cone + (1 - _OVERSHOOT) * matrix + multipliers / stiffness
        multipliers = np.clip(stiffness * (target - np.clip(target, problem.lower, problem.upper)), -limit, limit)
        before, matrix = matrix, target - multipliers / stiffness
        gap, move = np.abs(matrix - cone).max(), 10 * np.abs(matrix - before).max()
        if max(gap, move) < _BOUNDED_TOLERANCE:
            return cone
        if not step % _RETUNE:  # so that neither kind of error lags far behind the other
            stiffness *= 2 if gap > 3 * move else 0.5 if move > 3 * gap else 1
    raise SolverError(f'an update did not converge on {len(matrix)} rows; try solver="scs"')


def solve_pairs(problem: PairProblem) -> Array:
    """M is positive definite, and meets the other constraints to the tolerance."""
    with one_thread():
        return _alternate(problem)


def _alternate(problem: PairProblem) -> Array:
    size, weights = len(problem.weights), problem.weights
    stiffness = max(_STIFFNESS * size, _LEAST_STIFFNESS)
    # Weights are nearly products, so scaling the rows makes every entry about as stiff as every other.
    scales = np.sqrt(weights.mean(axis=1) / np.sqrt(weights.mean()))
    scales = np.append(np.linalg.norm(scales), scales) * _BALANCE**0.25
    scaling = np.outer(scales, scales)
    pull, hold = weights / 4, scaling**2
    matrix, twins = np.eye(size + 1), _events(problem.twins)
    targets = np.append(_cells(matrix), matrix).astype(np.float32)
    cell_target, cone_target = (
        targets[: 4 * size**2].reshape(2, 2, size, size),
        targets[4 * size**2 :].reshape(hold.shape),
    )
    mixer = _Anderson(np.append(np.broadcast_to(np.sqrt(weights), cell_target.shape), scaling).astype(np.float32))
    for _ in range(MAX_STEPS):
        cells = _best_cells(problem, twins, cell_target, stiffness)
        cone: Array = _best_definite(cone_target * scaling, stiffness) / scaling
        # The matrix that is nearest to both reflections.
        (neither, second), (first, both) = 2 * cells - cell_target
        mirrored, matrix = hold * (2 * cone - cone_target), np.empty(hold.shape)
        matrix[1:, 1:] = (pull * (neither + both - first - second) + mirrored[1:, 1:]) / (pull + hold[1:, 1:])
        means = np.vecdot(pull, first + both - neither - second) + mirrored[0, 1:]
        matrix[0, 1:] = matrix[1:, 0] = means / (pull.sum(axis=1) + hold[0, 1:])
        np.fill_diagonal(matrix, 1)
        gaps = np.concatenate([(_cells(matrix) - cells).ravel(), (matrix - cone).ravel()], dtype=np.float32)
        if max(gaps.max(), -gaps.min()) < TOLERANCE:
            return cone
        targets += mixer.move(gaps)
    raise SolverError(f'the prior did not converge on {size} rows; use prior="default"')


def _cells(matrix: Array) -> Singles:
    means, pairs = (matrix[0, 1:] / 4).astype(np.float32), (matrix[1:, 1:] / 4).astype(np.float32)
    cells, signed = np.empty((2, 2, *pairs.shape), np.float32), (-means, means)
    for a, b in np.ndindex(2, 2):
        (np.add if a == b else np.subtract)(0.25 + signed[a][:, None] + signed[b], pairs, out=cells[a, b])
    return cells


def _events(pairs: NDArray[np.intp]) -> Entries:
    """The cells that have a twin, and for each a number that it shares with all its twins."""
    places, ends = np.unique(pairs.ravel(), return_inverse=True)
    links = sparse.coo_array((np.ones(pairs.shape[1]), tuple(ends.reshape(2, -1))), (len(places),) * 2)
    return places, connected_components(links)[1]


def _best_cells(problem: PairProblem, twins: Entries, target: Singles, stiffness: float) -> Singles:
    """Each maximises its weight times its log, less the penalty for its distance from the target."""
    places, events = twins
    if len(places):
        target, weights = target.copy(), np.broadcast_to(problem.weights, target.shape).flat[places]
        pooled = np.bincount(events, weights * target.flat[places]) / np.bincount(events, weights)
        target.flat[places] = pooled[events]
    cells: Singles = np.square(target)
    cells += 4 / stiffness
    np.sqrt(cells, out=cells)
    cells += target
    cells *= problem.possible
    cells /= 2
    return cells


def _best_definite(target: Array, stiffness: float) -> Array:
    values, vectors = eigh(target, driver="evd", check_finite=False)
    vectors *= np.sqrt((values + np.sqrt(values**2 + 8 / stiffness)) / 2)
    return vectors @ vectors.T  # type: ignore[no-any-return]


class _Anderson:
    """Mixes the last few moves so that their gaps cancel, which about halves the number of steps."""

    def __init__(self, norms: Singles) -> None:
        self.norms, self.count = norms, 0
        self.changes, self.moves = np.zeros((2, _MEMORY, len(norms)), np.float32)
        self.gram = np.zeros((_MEMORY, _MEMORY))
        self.last: tuple[Any, Any] | None = None

    def move(self, gaps: Singles) -> Any:
        residual, plain = gaps * self.norms, gaps * _OVERSHOOT
        correction: Any = 0
        if self.last is not None:
            slot, used = self.count % _MEMORY, min(self.count + 1, _MEMORY)
            self.count += 1
            np.subtract(residual, self.last[0], out=self.changes[slot])
            np.subtract(plain, self.last[1], out=self.moves[slot])
            self.gram[slot, :used] = self.gram[:used, slot] = self.changes[:used] @ self.changes[slot]
            gram = self.gram[:used, :used]
            mix = np.linalg.solve(gram + np.diag(1e-4 * gram.diagonal() + 1e-30), self.changes[:used] @ residual)
            correction = mix.astype(np.float32) @ self.moves[:used]
        self.last = residual, correction
        return plain - correction
