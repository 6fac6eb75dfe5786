"""Newton's method on the multipliers of the bounds: the dual of a graphical lasso.

With multipliers Y, the best X is the inverse of the precision `linear + Y`. Y is positive where X rests on
its upper bound, negative on its lower, and zero elsewhere, so each step needs only the active entries.
"""

from dataclasses import dataclass, replace
from itertools import count
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.linalg import LinearOperator, cg

from logicprob.errors import SolverError
from logicprob.solvers import alternating, barrier
from logicprob.solvers.linalg import (
    Entries,
    cholesky,
    inverse,
    logdet,
    logdet_hessian,
    one_thread,
    sandwich,
    solve_definite,
)
from logicprob.solvers.problem import Array, Problem

TOLERANCE = 1e-5  # on the entries of X, which are correlations; a probability is off by a quarter of that at most
MAX_STEPS = 200
_NEAR = 1.2
_DIRECT_STEPS, _ASTRAY = 25, 2
_STAGES, _GROWTH = 6, 4.0
_ALWAYS_DIRECT = 200  # active entries; beyond this, conjugate gradients are tried first
_NEVER_DIRECT = 4000
_FEW_ROWS = 50
_STIFF = 100  # a precision that shows a nearly singular matrix
_EXCHANGES, _CAUTIOUS_TRIES = 8, 3


def solve(problem: Problem) -> Array:
    with one_thread():
        return _solve_dual(problem) if problem.scoring is None else barrier.solve(problem, problem.scoring)


@dataclass
class _Point:
    precision: Array
    multipliers: Array  # the upper triangle
    factor: Array | None = None  # of the precision, and its inverse, where these are at hand
    matrix: Array | None = None


@dataclass(frozen=True)
class _Face:
    """The entries that a step may move, each within a range of multipliers where its cost is linear."""

    entries: Entries
    values: Array  # multipliers, halved on the diagonal as `symmetric` wants them
    bound: Array
    least: Array
    most: Array


def _solve_dual(problem: Problem) -> Array:
    """Directly if that is quick. Otherwise from a version with a much weaker linear term, in stages."""
    matrix = _descend(problem, _start(problem), min(_DIRECT_STEPS, MAX_STEPS), TOLERANCE, _ASTRAY)
    if matrix is not None:
        return matrix
    if len(problem.linear) > _FEW_ROWS and np.median(problem.linear.diagonal()) > _STIFF:
        return alternating.solve_bounded(problem)  # most directions are stiff, so nearly every entry would be active
    point = None
    for strength in _GROWTH ** np.arange(-_STAGES, 1.0):
        weaker = replace(problem, linear=strength * problem.linear, penalty=strength * problem.penalty, unbounded=None)
        point = _start(weaker) if point is None else _Point(_GROWTH * point.precision, _GROWTH * point.multipliers)
        matrix = _descend(weaker, point, MAX_STEPS, TOLERANCE if strength == 1 else 1e-3)
    if matrix is None:
        raise SolverError(f'Newton\'s method did not converge on {len(problem.linear)} rows; try solver="scs"')
    return matrix


def _start(problem: Problem) -> _Point:
    """No variance starts far above its target, or the first steps would be wild."""
    factor = cholesky(problem.linear)
    matrix = None if factor is None else inverse(factor) if problem.unbounded is None else problem.unbounded
    targets, point = problem.upper.diagonal(), _Point(problem.linear, np.zeros(problem.linear.shape), factor, matrix)
    if matrix is not None and (matrix.diagonal() < _NEAR * targets).all():
        return point
    lift = np.maximum(1 / targets - (0 if matrix is None else 1 / matrix.diagonal()), 0)
    np.fill_diagonal(point.multipliers, lift / 2)
    return _Point(problem.linear + np.diag(lift), point.multipliers)


def _descend(problem: Problem, point: _Point, steps: int, tolerance: float, astray: float = inf) -> Array | None:
    """Move the point towards the optimum, and return the best matrix if it gets there.

    It gives up if it has gone `astray`: the error has grown, and so many times more entries are active.
    """
    factor, known = cholesky(point.precision) if point.factor is None else point.factor, point.matrix
    point.factor = point.matrix = None
    least_error = most_active = inf
    for _ in range(steps):
        if factor is None:
            break
        matrix, known = inverse(factor) if known is None else known, None
        face = _active_face(problem, point.multipliers, matrix)
        gradient = face.bound - matrix[face.entries]
        error = np.abs(gradient).max(initial=0)
        if error < tolerance:
            return matrix
        if error > least_error and len(gradient) > most_active:
            break
        least_error, most_active = min(least_error, error), min(most_active, astray * len(gradient) + _ALWAYS_DIRECT)
        accuracy = min(0.1, max(error**0.5, tolerance / error / 2))  # a last step need only reach the tolerance
        step = _newton_step(matrix, point.precision, face, gradient, accuracy)
        point.multipliers[face.entries], point.precision, factor = _line_search(
            point.precision, factor, face, gradient, step
        )
    return None


def _active_face(problem: Problem, multipliers: Array, matrix: Array) -> _Face:
    active = np.flatnonzero((multipliers != 0) | (matrix > problem.upper) | (matrix < problem.lower))
    rows, columns = np.divmod(active, len(matrix))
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
    if not (low.any() or high.any()):
        return inside
    good = system.model(gradient, inside) < min(0, system.model(gradient, step) / 2)
    return inside if good else _cautious_step(system, gradient, least, most)


def _cautious_step(system: "_System", gradient: Array, least: Array, most: Array) -> Array:
    """For when the exchange goes in circles: never leave the face, never free an entry, and always descend."""
    step, free, value = np.zeros(len(gradient)), np.ones(len(gradient), dtype=bool), 0.0
    for tries in count():
        if tries > _CAUTIOUS_TRIES and value < 0:
            break
        move = system.solve(-gradient - system.times(step), free)
        room = np.divide(np.where(move < 0, least, most) - step, move, out=np.full(len(move), np.inf), where=move != 0)
        if (first := room.min()) >= 1:
            return step + move
        for length in [*(length for length in 0.5 ** np.arange(14) if length > first), first]:
            trial = np.clip(step + length * move, least, most)
            if system.model(gradient, trial) < value:
                break
        step, free, value = trial, free & (room > length), system.model(gradient, trial)
    return step


class _System:
    """The Hessian D ↦ XDX on the active entries."""

    def __init__(self, matrix: Array, precision: Array, entries: Entries, accuracy: float) -> None:
        self.matrix, self.precision, self.entries, self.accuracy = matrix, precision, entries, accuracy
        self.count = len(entries[0])
        self.dense = logdet_hessian(matrix, entries) if self.count <= _ALWAYS_DIRECT else None

    def times(self, step: Array) -> Array:
        return sandwich(self.matrix, self.entries, step) if self.dense is None else self.dense @ step

    def model(self, gradient: Array, step: Array) -> float:
        return float(step @ (gradient + self.times(step) / 2))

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
        # Single precision is twice as fast, and enough for a step unless the matrix is nearly singular.
        kind: type[np.floating[Any]] = np.float32 if self.precision.diagonal().max() < _STIFF else np.float64
        matrix, precision = self.matrix.astype(kind), self.precision.astype(kind)
        share = np.where(entries[0] == entries[1], 0.5, 1)
        hessian = LinearOperator(shape, lambda d: sandwich(matrix, entries, d), dtype=float)
        guess = LinearOperator(shape, lambda d: share * sandwich(precision, entries, share * d), dtype=float)
        # Stop at about the cost of solving directly. On few rows, an iteration is mostly the overhead of its calls.
        patience = 20 + min(self.count, _NEVER_DIRECT) ** 3 // (12 * max(size, 100) ** 3)
        return cg(hessian, target, rtol=self.accuracy, maxiter=min(patience, 1000), M=guess)  # type: ignore[no-any-return]


def _line_search(
    precision: Array, factor: Array, face: _Face, gradient: Array, step: Array
) -> tuple[Array, Array, Array | None]:
    before = logdet(factor)
    for halvings in range(60):
        values = np.clip(face.values + step / 2**halvings, face.least, face.most)
        # A multiplier that rounding leaves a hair inside its limit would block every later step.
        values = np.where(np.abs(values - face.least) < 1e-9, face.least, values)
        values = np.where(np.abs(values - face.most) < 1e-9, face.most, values)
        change = values - face.values
        moved = precision.copy()
        moved[face.entries] += change
        moved[face.entries[::-1]] += change
        moved_factor = cholesky(moved)
        if moved_factor is not None:
            gain = logdet(moved_factor) - before - 2 * face.bound @ change
            promised = -2 * gradient @ change
            # Very near the answer, rounding hides the gain, and a full step is safe.
            if gain >= 1e-4 * promised > 0 or (halvings == 0 and 0 < promised < 1e-6):
                return values, moved, moved_factor
    return face.values, precision, None
