"""Hermite coefficients of an activation f and its powers, under each neuron's own Gaussian.

Entry [k, p] of an expansion is E[f(Z)ᵖ Heₖ((Z − μ)/σ)], which is also σᵏ times the mean k-th derivative of fᵖ.
"""

from collections.abc import Callable
from functools import partial
from math import factorial, perm, pi, sqrt

import numpy as np
from numpy.polynomial.hermite_e import hermevander
from scipy.special import expit, ndtr

from logicprob.errors import LogicprobError
from logicprob.solvers.problem import Array

Activation = str | Callable[[Array], Array]
Expansion = Callable[[Array, Array], Array]  # from means and standard deviations

DEGREE = 4  # of both k and p
NAMED: dict[str, Callable[[Array], Array]] = {
    "abs": np.abs,
    "gelu": lambda z: z * ndtr(z),
    "identity": lambda z: z,
    "leaky_relu": lambda z: np.maximum(z, z / 100),
    "sigmoid": expit,
    "silu": lambda z: z * expit(z),
    "softplus": lambda z: np.logaddexp(0, z),
    "tanh": np.tanh,
}


def expansion(activation: Activation) -> Expansion:
    if callable(activation):
        return partial(_by_quadrature, activation)
    name = str(activation).lower()
    if name == "relu":
        return _relu
    if name not in NAMED:
        raise LogicprobError(f"unknown activation {activation!r}; use relu, {', '.join(NAMED)} or a function of arrays")
    return partial(_by_quadrature, NAMED[name])


def _relu(mean: Array, spread: Array) -> Array:
    z = np.clip(mean, -40 * spread, 40 * spread) / spread
    density, above = np.exp(-z * z / 2) / sqrt(2 * pi), ndtr(z)
    powers = [above, mean * above + spread * density]
    for p in range(2, DEGREE + 1):
        powers.append(mean * powers[-1] + (p - 1) * spread**2 * powers[-2])
    kinks = hermevander(-z, DEGREE).T * density  # past the p-th derivative, only the kink is left

    def entry(k: int, p: int) -> Array:
        value: Array = perm(p, k) * spread**k * powers[p - k] if k <= p else factorial(p) * spread**p * kinks[k - p - 1]
        return value

    return np.array([[entry(k, p) for p in range(DEGREE + 1)] for k in range(DEGREE + 1)])


def _by_quadrature(function: Callable[[Array], Array], mean: Array, spread: Array) -> Array:
    """On an even grid, which copes with a kink far better than Gauss–Hermite nodes do."""
    grid = np.linspace(-9, 9, 1200)
    weights = np.exp(-grid * grid / 2)
    basis = hermevander(grid, DEGREE).T * weights / weights.sum()
    values = np.asarray(function(mean + spread * grid[:, None]), dtype=float)
    if values.shape != (len(grid), len(mean)) or not np.isfinite(values).all():
        raise LogicprobError("an activation must map an array to finite numbers, in an array of the same shape")
    squares = values * values
    return np.stack(
        [basis @ power for power in (np.ones_like(values), values, squares, squares * values, squares**2)], 1
    )
