"""The same problem through cvxpy and SCS: slow, short, and independent of the Newton solver."""

import warnings
from typing import Any

import cvxpy as cp
import numpy as np
import scs

from logicprob.errors import SolverError
from logicprob.solvers.problem import Array, Problem, Scoring

ACCURACY = 1e-9  # what SCS needs for its answer to be within 1e-4 on nearly singular problems


def solve(problem: Problem) -> Array:
    return _bounded(problem) if problem.scoring is None else _scored(problem, problem.scoring)


def _bounded(problem: Problem) -> Array:
    """Posed as the dual. On the primal, SCS is slower, and often stalls when the answer is nearly singular."""
    size = len(problem.linear)
    multipliers = cp.Variable((size, size), symmetric=True)
    middle, radius = (problem.upper + problem.lower) / 2, (problem.upper - problem.lower) / 2
    price = cp.sum(cp.multiply(middle, multipliers) + cp.multiply(radius, cp.abs(multipliers)))
    capped = [cp.abs(cp.upper_tri(multipliers)) <= problem.penalty] if size > 1 else []
    _minimise(price - cp.log_det(problem.linear + multipliers), capped, size)
    return np.linalg.inv(problem.linear + np.asarray(multipliers.value, dtype=float))


def _scored(problem: Problem, scoring: Scoring) -> Array:
    size = len(problem.linear)
    matrix = cp.Variable((size, size), symmetric=True)
    flat = cp.vec(matrix, order="C")
    score = scoring.weights @ cp.log(scoring.cells.coefficients @ flat + scoring.cells.offsets)
    cost = cp.sum(cp.multiply(problem.linear, matrix)) - cp.log_det(matrix) - score
    fixed = np.nonzero(np.triu(problem.lower == problem.upper))
    constraints = [matrix[fixed] == problem.lower[fixed]] if len(fixed[0]) else []
    if len(scoring.zeros.offsets):
        constraints.append(scoring.zeros.coefficients @ flat + scoring.zeros.offsets == 0)
    _minimise(cost / scoring.weights.max() ** 0.5, constraints, size)
    return np.asarray(matrix.value, dtype=float)


def _run_scs(program: Any) -> None:
    """`program.solve`, step by step: SCS catches Ctrl-C itself, and cvxpy would report that as any other failure."""
    options = {"eps": ACCURACY, "max_iters": 500_000}
    data, chain, inverse = program.get_problem_data(cp.SCS, solver_opts=options)
    solution = chain.solve_via_data(program, data, solver_opts=options)
    if solution["info"]["status_val"] == scs.SIGINT:
        raise KeyboardInterrupt
    program.unpack_results(solution, chain, inverse)


def _minimise(cost: Any, constraints: list[Any], size: int) -> None:
    program = cp.Problem(cp.Minimize(cost), constraints)
    try:
        with warnings.catch_warnings(action="ignore"):  # the status below says the same, as an error
            _run_scs(program)
    except cp.SolverError as error:
        raise SolverError(f'SCS failed on {size} rows; try solver="newton"') from error
    if program.status != cp.OPTIMAL:
        raise SolverError(f'SCS ended as {program.status} on {size} rows; try solver="newton"')
