"""The Beta-Bernoulli model with a spike-and-slab prior: a rate is 1, or 0, or else uniform in between (§6.1.2)."""

from functools import lru_cache
from math import exp, expm1, inf, lgamma, log

import numpy as np

from logicprob.learning.prior import Prior, log_sum
from logicprob.solvers.problem import Array
from logicprob.syntax.complexity import shared_size
from logicprob.syntax.trees import Sentence, variable


@lru_cache(maxsize=64)
def log_spike(arity: int, prior: Prior) -> float:
    """The log odds of "all are", or of "none is", against the slab. Each is then as likely as any law of its length."""
    law = Sentence("atom", "P", tuple(map(variable, range(arity))))
    for _ in range(arity):
        law = Sentence("forall", None, (law,))
    return -log(expm1(-prior.log_weight(shared_size(law))))


def log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)


def log_chance(true: int, false: int, spike: float, unlisted: float = 0) -> float:
    """Of one particular sequence with these counts, up to a constant. `unlisted` cases count as false ones."""
    slab = log_beta(true + 1, false + 1 + unlisted) - log_beta(1, 1 + unlisted)
    return log_sum(slab, log_sum(-inf if false else spike - unlisted * log(2), -inf if true else spike))


def next_chance(true: int, false: int, spike: float, unlisted: float = 0) -> float:
    return exp(log_chance(true + 1, false, spike, unlisted) - log_chance(true, false, spike, unlisted))


@lru_cache(maxsize=4)
def _log_factorials(size: int) -> Array:
    return np.append(0, np.cumsum(np.log(np.arange(1, size))))


def log_chances(true: Array, false: Array, spike: float) -> Array:
    """The same for arrays of counts, and normalised."""
    t, f = true.astype(np.intp), false.astype(np.intp)
    logs = _log_factorials(1 << int((t + f).max(initial=0) + 2).bit_length())
    slab = logs[t] + logs[f] - logs[t + f + 1]
    pure = (t == 0) | (f == 0)
    slab[pure] = np.log(np.exp(slab[pure]) + exp(spike) * (1 + (t[pure] == f[pure])))
    return np.asarray(slab - log(1 + 2 * exp(spike)))


@lru_cache(maxsize=256)
def quadrature(nodes: int, unlisted: float = 0) -> tuple[Array, Array]:
    """Rates and their weights, by which a polynomial of degree below 2 × nodes is averaged exactly over the slab.

    This is Gauss-Jacobi quadrature for Beta(1, 1 + unlisted), by the method of Golub and Welsch.
    """
    n, a = np.arange(1, nodes), float(unlisted)
    diagonal = np.append(-a / (a + 2), -a * a / ((2 * n + a) * (2 * n + a + 2)))
    beside = 2 * n * (n + a) / (2 * n + a) / np.sqrt((2 * n + a) ** 2 - 1)
    roots, vectors = np.linalg.eigh(np.diag(diagonal) + np.diag(beside, -1))
    rates = (1 + roots) / 2
    if not unlisted:
        return rates, np.log(vectors[0] ** 2)
    # The far weights are too small for an eigenvector to hold, so they come from the polynomials' recurrence.
    before, now, scale, total = np.zeros(nodes), np.ones(nodes), np.zeros(nodes), np.ones(nodes)
    for k in range(nodes - 1):
        before, now = now, ((roots - diagonal[k]) * now - (beside[k - 1] if k else 0) * before) / beside[k]
        size = np.sqrt(total + now**2)
        before, now, scale, total = before / size, now / size, scale + np.log(size), np.ones(nodes)
    return rates, -2 * scale
