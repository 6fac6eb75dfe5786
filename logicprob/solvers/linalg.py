"""The dense linear algebra that the solvers share."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import lapack
from threadpoolctl import ThreadpoolController

from logicprob.solvers.problem import Array

Entries = tuple[NDArray[np.intp], ...]

_SPARSE = 25  # with fewer than one entry in this many, dense products are a waste
_TILE = 128
_CHUNK = 32  # rows gathered at once, to stay in the processor's cache


def cholesky(matrix: Array) -> Array | None:
    """The lower factor, or None if the matrix is not positive definite."""
    factor, failed = lapack.dpotrf(matrix.T, lower=True)
    return None if failed else factor


def logdet(factor: Array) -> float:
    return 2 * float(np.log(factor.diagonal()).sum())


def inverse(factor: Array) -> Array:
    whole: Array = lapack.dpotri(factor, lower=True)[0].T  # only its upper triangle is filled in
    for start in range(0, len(whole), _TILE):  # by strips, which the processor's cache can transpose
        strip = slice(start, start + _TILE)
        whole[strip, :start] = whole[:start, strip].T
        whole[strip, strip] += np.triu(whole[strip, strip], 1).T
    return whole


def solve_definite(matrix: Array, vector: Array) -> Array:
    """Solve a system that is positive definite but for rounding, whatever the scales of its rows."""
    scale = 1 / np.sqrt(matrix.diagonal())
    scaled, jitter = matrix * scale * scale[:, None], 1e-15
    while (factor := cholesky(scaled)) is None and jitter < 1:
        jitter *= 100
        scaled[np.diag_indices_from(scaled)] += jitter
    solution: Array = scale * lapack.dpotrs(factor, scale * vector, lower=True)[0]
    return solution


def logdet_hessian(inverted: Array, entries: Entries) -> Array:
    """Half the Hessian of −logdet along the directions eᵢeⱼᵀ + eⱼeᵢᵀ, given the matrix's inverse."""
    rows, columns = entries
    by_row, by_column = inverted[rows], inverted[columns]
    crossed = by_row.take(columns, axis=1)
    hessian: Array = by_row.take(rows, axis=1) * by_column.take(columns, axis=1) + crossed * crossed.T
    return hessian


def symmetric(size: int, entries: Entries, values: Array) -> Array:
    """Σ values · (eᵢeⱼᵀ + eⱼeᵢᵀ), so a value on the diagonal counts twice."""
    matrix = np.zeros((size, size), dtype=values.dtype)
    matrix[entries] = values
    matrix[entries[::-1]] += values
    return matrix


def sandwich(outer: NDArray[np.floating[Any]], entries: Entries, values: Array) -> Array:
    """The same entries of outer · D · outer, where D is the symmetric matrix with these values."""
    size, (rows, columns), values = len(outer), entries, values.astype(outer.dtype)
    if len(values) > size**2 // _SPARSE:
        product: Array = (outer @ symmetric(size, entries, values) @ outer)[entries]
        return product
    half = sparse.csr_array((np.tile(values, 2), (np.append(rows, columns), np.append(columns, rows))), outer.shape)
    inner = np.ascontiguousarray((half @ outer).T)
    chunks = (slice(start, start + _CHUNK) for start in range(0, len(values), _CHUNK))
    return np.concatenate([np.vecdot(outer[rows[chunk]], inner[columns[chunk]]) for chunk in chunks])


@cache
def _threads() -> Any:
    return ThreadpoolController()


def one_thread() -> AbstractContextManager[Any]:
    """numpy and scipy each bring a thread pool, and the two fight; one thread also makes runs repeat."""
    return _threads().limit(limits=1, user_api="blas")  # type: ignore[no-any-return]
