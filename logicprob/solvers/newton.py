"""Newton's method on the multipliers of the bounds: the dual of a graphical lasso.

With multipliers Y, the best X is the inverse of the precision `linear + Y`. Y is positive where X rests on
its upper bound, negative on its lower, and zero elsewhere, so each step needs only the active entries.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.linalg import LinearOperator, cg

from logicprob.errors import SolverError
from logicprob.solvers import barrier
from logicprob.solvers.linalg import (
    Entries,
    cholesky,
    inverse,
    logdet,
    logdet_hessian,
    one_thread,
    solve_definite,
    symmetric,
)
from logicprob.solvers.problem import Array, Problem

TOLERANCE = 1e-7  # on the entries of X
MAX_STEPS = 500
_ALWAYS_DIRECT = 200  # active entries; beyond this, conjugate gradients are tried first
_NEVER_DIRECT = 4000
_EXCHANGES = 8


def solve(problem: Problem) -> Array:
    with one_thread():
        return _solve_dual(problem) if problem.scoring is None else barrier.solve(problem, problem.scoring)


@dataclass(frozen=True)
class _Face:
    """The entries that a step may move, each within a range of multipliers where its cost is linear."""

    entries: Entries
    values: Array  # multipliers, halved on the diagonal as `symmetric` wants them
    bound: Array
    least: Array
    most: Array


def _solve_dual(problem: Problem) -> Array:
    size = len(problem.linear)
    multipliers = np.zeros((size, size))
    precision, factor = problem.linear, cholesky(problem.linear)
    for _ in range(MAX_STEPS):
        if factor is None:
            break
        matrix = inverse(factor)
        face = _active_face(problem, multipliers, matrix)
        gradient = face.bound - matrix[face.entries]
        error = np.abs(gradient).max(initial=0)
        if error < TOLERANCE:
            return matrix
        step = _newton_step(matrix, precision, face, gradient, accuracy=min(0.1, error**0.5))
        values, precision, factor = _line_search(precision, factor, face, gradient, step)
        multipliers[face.entries] = values
    raise SolverError(f'Newton\'s method did not converge on {size} rows; try solver="scs"')


def _active_face(problem: Problem, multipliers: Array, matrix: Array) -> _Face:
    rows, columns = np.nonzero((multipliers != 0) | (matrix > problem.upper) | (matrix < problem.lower))
    entries = rows[rows <= columns], columns[rows <= columns]
    values, now = multipliers[entries], matrix[entries]
    lower, upper = problem.lower[entries], problem.upper[entries]
    high = (values > 0) | ((values == 0) & (now > upper))
    limit = np.where(entries[0] == entries[1], np.inf, problem.penalty)
    bound = np.where(high, upper, lower)
    least, most = np.where(high & (lower < upper), 0, -limit), np.where(high | (lower == upper), limit, 0)
    # An entry that pays the full penalty and is still outside its bounds stays as it is.
    free = ~(((values == most) & (now > bound)) | ((values == least) & (now < bound)))
    return _Face((entries[0][free], entries[1][free]), values[free], bound[free], least[free], most[free])


def _newton_step(matrix: Array, precision: Array, face: _Face, gradient: Array, accuracy: float) -> Array:
    """Minimise the quadratic model within the face, by pinning entries that leave it and solving again."""
    system = _System(matrix, precision, face.entries, accuracy)
    least, most = face.least - face.values, face.most - face.values
    step = system.solve(-gradient, np.ones(len(gradient), dtype=bool))
    first = step
    low = high = np.zeros(len(step), dtype=bool)
    slope = np.zeros(len(step))
    for _ in range(_EXCHANGES):
        now_low, now_high = (step < least) | (low & (slope > 0)), (step > most) | (high & (slope < 0))
        if np.array_equal(low, now_low) and np.array_equal(high, now_high):
            break
        low, high = now_low, now_high
        pinned = np.where(low, least, np.where(high, most, 0))
        step = pinned + system.solve(-gradient - system.times(pinned), ~(low | high))
        slope = gradient + system.times(step)
    inside: Array = np.clip(step, least, most)
    # The exchange can cycle. The plain step, cut back to the face by the line search, always descends.
    return inside if gradient @ inside + inside @ system.times(inside) / 2 < 0 else first


class _System:
    """The Hessian D ↦ XDX on the active entries."""

    def __init__(self, matrix: Array, precision: Array, entries: Entries, accuracy: float) -> None:
        self.matrix, self.precision, self.entries, self.accuracy = matrix, precision, entries, accuracy
        self.count = len(entries[0])
        self.dense = logdet_hessian(matrix, entries) if self.count <= _ALWAYS_DIRECT else None

    def times(self, step: Array) -> Array:
        return _sandwich(self.matrix, self.entries, step) if self.dense is None else self.dense @ step

    def solve(self, target: Array, free: NDArray[np.bool_]) -> Array:
        step = np.zeros(self.count)
        if not free.any():
            return step
        if self.dense is None:
            step[free], unfinished = self.iterate(target[free], tuple(index[free] for index in self.entries))
            if not unfinished or self.count > _NEVER_DIRECT:
                return step
            self.dense = logdet_hessian(self.matrix, self.entries)
        step[free] = solve_definite(self.dense[free][:, free], target[free])
        return step

    def iterate(self, target: Array, entries: Entries) -> tuple[Array, int]:
        """Conjugate gradients. D ↦ KDK would invert the Hessian if every entry were active."""
        shape, size = (len(target), len(target)), len(self.matrix)
        share = np.where(entries[0] == entries[1], 0.5, 1)
        hessian = LinearOperator(shape, lambda d: _sandwich(self.matrix, entries, d), dtype=float)
        guess = LinearOperator(shape, lambda d: share * _sandwich(self.precision, entries, share * d), dtype=float)
        # Stop at about the cost of solving directly.
        patience = 20 + min(self.count, _NEVER_DIRECT) ** 3 // (12 * size**3)
        return cg(hessian, target, rtol=self.accuracy, maxiter=min(patience, 1000), M=guess)  # type: ignore[no-any-return]


def _sandwich(outer: Array, entries: Entries, values: Array) -> Array:
    product: Array = (outer @ symmetric(len(outer), entries, values) @ outer)[entries]
    return product


def _line_search(
    precision: Array, factor: Array, face: _Face, gradient: Array, step: Array
) -> tuple[Array, Array, Array | None]:
    before = logdet(factor)
    for halvings in range(60):
        values = np.clip(face.values + step / 2**halvings, face.least, face.most)
        change = values - face.values
        moved = precision + symmetric(len(precision), face.entries, change)
        moved_factor = cholesky(moved)
        if moved_factor is not None:
            gain = logdet(moved_factor) - before - 2 * face.bound @ change
            promised = -2 * gradient @ change
            # Very near the answer, rounding hides the gain, and a full step is safe.
            if gain >= 1e-4 * promised > 0 or (halvings == 0 and 0 < promised < 1e-6):
                return values, moved, moved_factor
    return face.values, precision, None
