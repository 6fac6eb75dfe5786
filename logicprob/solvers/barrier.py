"""Newton's method on the entries of the matrix, for a problem that scores its cells.

Weights can span many orders of magnitude, and plain Newton jams against the lightest cells. So they start
scaled down to 1, where the objective is self-concordant, and grow in stages.
"""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import qr, solve_triangular

from logicprob.errors import SolverError
from logicprob.solvers.linalg import cholesky, logdet, logdet_hessian, solve_definite, symmetric
from logicprob.solvers.problem import Array, Problem, Scoring

_GROWTH = 20
_STEPS_PER_STAGE = 100


def solve(problem: Problem, scoring: Scoring) -> Array:
    size = len(problem.linear)
    entries = np.nonzero(np.triu(problem.lower < problem.upper))
    count = len(entries[0])
    flat = np.concatenate([np.ravel_multi_index(pair, (size, size)) for pair in (entries, entries[::-1])])
    spread = sparse.csr_array((np.ones(2 * count), (flat, np.tile(np.arange(count), 2))), (size**2, count))
    slopes = scoring.cells.coefficients @ spread
    allowed = _null_space((scoring.zeros.coefficients @ spread).toarray())
    if not allowed.shape[1]:
        return scoring.start

    def cost(matrix: Array, weights: Array) -> float:
        factor, cells = cholesky(matrix), scoring.cells.at(matrix)
        if factor is None or cells.min() <= 0:
            return np.inf
        return float(np.vdot(problem.linear, matrix) - logdet(factor) - weights @ np.log(cells))

    def newton(matrix: Array, weights: Array) -> tuple[Array, float]:
        inverted, cells = np.linalg.inv(matrix).astype(float), scoring.cells.at(matrix)
        gradient = 2 * (problem.linear - inverted)[entries] - slopes.T @ (weights / cells)
        curvature = slopes.T @ sparse.diags_array(weights / cells**2) @ slopes
        hessian = 2 * logdet_hessian(inverted, entries) + curvature.toarray()
        step = -allowed @ solve_definite(allowed.T @ hessian @ allowed, allowed.T @ gradient)
        return symmetric(size, entries, step), -float(gradient @ step)

    def centre(matrix: Array, weights: Array) -> Array:
        for _ in range(_STEPS_PER_STAGE):
            step, decrement = newton(matrix, weights)
            if decrement < 1e-7:
                return matrix
            length, before = 1.0, cost(matrix, weights)
            safe = 1 / (1 + decrement**0.5)  # self-concordance vouches for this much, whatever rounding says
            while (after := cost(matrix + length * step, weights)) > before - length * decrement / 10:
                if length <= safe and after < np.inf:
                    break
                length /= 2
            matrix = matrix + length * step
        raise SolverError(f"Newton's method did not converge on a prior of {size} rows; consider fewer")

    matrix, share = scoring.start, 1 / scoring.weights.max()
    while share < 1:
        matrix = centre(matrix, np.maximum(share * scoring.weights, np.minimum(scoring.weights, 1)))
        share *= _GROWTH
    return centre(matrix, scoring.weights)


def _null_space(matrix: Array) -> Any:
    """A sparse basis: each vector moves one free entry, and the few that are tied to it."""
    count = matrix.shape[1]
    if not matrix.size:
        return sparse.eye_array(count, format="csr")
    triangle, order = qr(matrix, mode="r", pivoting=True)
    rank = int((np.abs(triangle.diagonal()) > 1e-9).sum())
    tied = -solve_triangular(triangle[:rank, :rank], triangle[:rank, rank:])
    basis = sparse.vstack([sparse.csr_array(tied.round(12)), sparse.eye_array(count - rank)], format="csr")
    return basis[np.argsort(order)]
