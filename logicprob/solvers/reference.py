"""The same problem through cvxpy and SCS: slow, short, and independent of the Newton solver."""

import warnings

import cvxpy as cp
import numpy as np

from logicprob.errors import SolverError
from logicprob.solvers.problem import Array, Problem

ACCURACY = 1e-8  # what SCS needs for its answer to be within 1e-4 on nearly singular problems


def solve(problem: Problem) -> Array:
    size = len(problem.linear)
    matrix = cp.Variable((size, size), symmetric=True)
    flat = cp.vec(matrix, order="C")
    cost = cp.sum(cp.multiply(problem.linear, matrix)) - cp.log_det(matrix)
    if problem.scoring is None:
        above = np.triu_indices(size, 1)
        entries = matrix[above]
        outside = cp.maximum(entries - problem.upper[above], problem.lower[above] - entries, 0)
        cost += 2 * problem.penalty * cp.sum(outside) if size > 1 else 0
        constraints = [cp.diag(matrix) == problem.lower.diagonal()]
    else:
        cells, weights, zeros = problem.scoring.cells, problem.scoring.weights, problem.scoring.zeros
        cost = (cost - weights @ cp.log(cells.coefficients @ flat + cells.offsets)) / weights.max()
        fixed = np.nonzero(np.triu(problem.lower == problem.upper))
        constraints = [matrix[fixed] == problem.lower[fixed]]
        if len(zeros.offsets):
            constraints.append(zeros.coefficients @ flat + zeros.offsets == 0)
    program = cp.Problem(cp.Minimize(cost), constraints)
    try:
        with warnings.catch_warnings(action="ignore"):  # the status below says the same, as an error
            program.solve(solver=cp.SCS, eps=ACCURACY, max_iters=500_000)
    except cp.SolverError as error:
        raise SolverError(f'SCS failed on {size} rows; try solver="newton"') from error
    if program.status != cp.OPTIMAL:
        raise SolverError(f'SCS ended as {program.status} on {size} rows; try solver="newton"')
    return np.asarray(matrix.value, dtype=float)
