"""Cumulants of a layer's neurons, carried through linear maps and activations.

In a wide network each neuron is nearly Gaussian, and each order of cumulant is a correction that shrinks with width.
Order 1 keeps variances, order 2 covariances, and order 3 a third cumulant in factors and the trace of the fourth.
"""

from typing import Any, NamedTuple

import numpy as np

from logicprob.heuristics.activations import Expansion
from logicprob.solvers.problem import Array

_LEAST_VARIANCE = 1e-60


class Layer(NamedTuple):
    mean: Array
    covariance: Array  # only the diagonal, at order 1
    factors: tuple[Array, ...] = ()  # A, B, D: the third cumulant is Σᵣ Aᵢᵣ Bⱼᵣ Dₖᵣ, made symmetric
    fourth: float = 0.0  # κᵢᵢⱼⱼ is this times sizeᵢ sizeⱼ, and κᵢᵢᵢᵢ three times as much
    sizes: Array | float = 1.0  # the squared length of each neuron's weights
    mixing: float = 0.0  # the relative variance of a squared scale shared by all neurons, if that explains κᵢᵢⱼⱼ

    def shape(self) -> tuple[Array, Array, Array]:
        """Each neuron's standard deviation, skewness and excess kurtosis."""
        variance = self.covariance if self.covariance.ndim == 1 else self.covariance.diagonal()
        varies = variance > _LEAST_VARIANCE
        variance = np.where(varies, variance, _LEAST_VARIANCE)
        third = np.einsum("ir,ir,ir->i", *self.factors) if self.factors else 0
        fourth = 3 * self.fourth * np.square(self.sizes)
        return np.sqrt(variance), varies * third / variance**1.5, varies * fourth / variance**2


def first_layer(weights: Array, bias: Array, order: int) -> Layer:
    return Layer(bias, np.vecdot(weights, weights) if order == 1 else weights @ weights.T)


def linear(layer: Layer, weights: Array, bias: Array, pairs: bool) -> Layer:
    """Without `pairs`, only each neuron's own cumulants are wanted."""
    if layer.covariance.ndim == 1:
        covariance = np.square(weights) @ layer.covariance
    else:
        half = weights @ layer.covariance
        covariance = half @ weights.T if pairs else np.vecdot(half, weights)
    factors = tuple(weights.astype(factor.dtype) @ factor for factor in layer.factors)
    sizes = np.vecdot(weights, weights)
    return Layer(weights @ layer.mean + bias, covariance, factors, layer.fourth, sizes, layer.mixing)


def activate(layer: Layer, expand: Expansion, order: int) -> Layer:
    layer, spread, skew, kurtosis = _tempered(layer)
    terms = expand(layer.mean, spread)
    _, m1, m2, m3, m4 = terms[0] + terms[3] * skew / 6 + terms[4] * kurtosis / 24  # Edgeworth's series
    variance = np.maximum(m2 - m1 * m1, 0)
    if layer.covariance.ndim == 1:
        return Layer(m1, variance)
    # The first and second mean derivatives of f, and of (f − its mean)².
    slope, bend = terms[1, 1] / spread, terms[2, 1] / spread**2
    square_slope, square_bend = terms[1, 2] / spread - 2 * m1 * slope, terms[2, 2] / spread**2 - 2 * m1 * bend
    before = layer.covariance
    twice = before * before / 2 + layer.fourth / 4 * np.outer(layer.sizes, layer.sizes)
    lopsided = _slice(layer.factors) if layer.factors else np.zeros_like(before)

    def between(slope_i: Array, bend_i: Array, slope_j: Array, bend_j: Array) -> Array:
        """The covariance of two functions, one at each of two different neurons."""
        through_slope = slope_i[:, None] * before + bend_i[:, None] / 2 * lopsided
        through_bend = bend_i[:, None] * twice + slope_i[:, None] / 2 * lopsided.T
        return through_slope * slope_j + through_bend * bend_j

    covariance = _with_diagonal(between(slope, bend, slope, bend), variance)
    if order == 2:
        return Layer(m1, covariance)
    third = _with_diagonal(between(square_slope, square_bend, slope, bend), m3 - 3 * m1 * m2 + 2 * m1**3)
    fourth = _with_diagonal(
        between(square_slope, square_bend, square_slope, square_bend) - 2 * covariance**2,
        m4 - 4 * m1 * m3 + 6 * m1**2 * m2 - 3 * m1**4 - 3 * variance**2,
    )
    factors = _third_factors(layer, lopsided, slope, bend, third)
    trace = float(fourth.sum())
    pairings = float(variance.sum() ** 2 + 2 * np.vdot(covariance, covariance)) or 1
    return Layer(m1, covariance, factors, trace / (len(m1) * (len(m1) + 2)), mixing=trace / pairings)


def _tempered(layer: Layer) -> tuple[Layer, Array, Array, Array]:
    """The layer and its `shape`, shrunk where a neuron is so far from Gaussian that the series would diverge.

    That happens in narrow or very deep networks.
    """
    spread, skew, kurtosis = layer.shape()
    trust = (spread**2 > 2 * _LEAST_VARIANCE) / np.maximum(1, np.maximum(np.abs(skew), np.abs(kurtosis) / 2))
    if layer.covariance.ndim == 2:
        most = np.outer(spread, spread)
        layer = layer._replace(covariance=layer.covariance.clip(-most, most))
        if trust.min() < 1:
            factors = tuple(np.cbrt(trust)[:, None].astype(factor.dtype) * factor for factor in layer.factors)
            layer = layer._replace(factors=factors, sizes=np.sqrt(trust) * layer.sizes)
    return layer, spread, trust * skew, trust * kurtosis


def _third_factors(layer: Layer, lopsided: Array, slope: Array, bend: Array, third: Array) -> tuple[Array, ...]:
    """Three terms: the old cumulant, what a bend makes of two covariances, and what is left of κᵢᵢⱼ = `third`."""
    paths = _with_diagonal(slope[:, None] * layer.covariance, 0)
    left = (third - (slope**2)[:, None] * lopsided * slope - paths**2 * bend).T
    identity = np.eye(len(slope))
    added = (paths, _with_diagonal(3 * left, left.diagonal())), (np.diag(3 * bend), identity), (paths, identity)
    # This is only a correction, and most of the work, so single precision serves wherever its range does.
    kind: Any = np.float32 if 1e-12 < layer.covariance.max() < 1e12 and np.abs(bend).max() < 1e12 else np.float64
    kept = [[slope[:, None].astype(kind) * factor] for factor in layer.factors] or [[], [], []]
    return tuple(np.hstack([*old, *new], dtype=kind) for old, new in zip(kept, added, strict=True))


def _slice(factors: tuple[Array, ...]) -> Array:
    """The third cumulants κᵢᵢⱼ."""
    a, b, d = factors
    return ((a * b) @ d.T + (a * d) @ b.T + (b * d) @ a.T) / 3


def _with_diagonal(matrix: Array, diagonal: Array | float) -> Array:
    matrix = matrix.copy()
    np.fill_diagonal(matrix, diagonal)
    return matrix
