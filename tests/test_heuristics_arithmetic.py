import operator
import random
from itertools import combinations, pairwise, product

import numpy as np
import pytest
import sympy
from numpy.polynomial.hermite_e import hermegauss

import logicprob as lp
from logicprob.heuristics import Covariances, Everything, MaxEntropy, Order, Track, cumulants, estimate, random_input

X, Y, Z = INPUTS = [random_input(name) for name in "xyz"]


def random_circuit(seed, inputs, gates=7):
    """The same steps on any kind of input. The degree stays below 12."""
    rng, wires, degrees = random.Random(seed), [*inputs, 0.5 * inputs[0], inputs[1] - 1.5], [1] * 5
    for _ in range(gates):
        a, b = rng.randrange(len(wires) - 3, len(wires)), rng.randrange(len(wires))
        multiply = rng.random() < 0.5 and degrees[a] + degrees[b] < 12
        wires.append((operator.mul if multiply else operator.add)(wires[a], wires[b]))
        degrees.append(degrees[a] + degrees[b] if multiply else max(degrees[a], degrees[b]))
    return wires


def chain(length):
    links = [random_input("z0")]
    for n in range(1, length):
        links.append(0.9 * links[-1] + 0.19**0.5 * random_input(f"z{n}"))
    return links, [Track(*pair) for pair in pairwise(links)]


class Gaussian:
    """Covariance propagation by other means: a mean, and weights on independent sources of noise."""

    def __init__(self, mean, noise):
        self.mean, self.noise = mean, noise

    def __add__(self, other):
        return Gaussian(self.mean + other.mean, self.noise + other.noise)

    def __sub__(self, number):
        return Gaussian(self.mean - number, self.noise)

    def __rmul__(self, number):
        return Gaussian(number * self.mean, number * self.noise)

    def __mul__(self, other):
        shared, noise = self.noise @ other.noise, self.mean * other.noise + other.mean * self.noise
        source = self.sources.setdefault(frozenset([self, other]), 3 + len(self.sources))
        noise[source] += np.sqrt(shared**2 + (self.noise @ self.noise) * (other.noise @ other.noise))
        return Gaussian(self.mean * other.mean + shared, noise)


@pytest.mark.parametrize("seed", range(20))
def test_everything_tracked_is_exact(seed):
    nodes, weights = hermegauss(6)
    values = random_circuit(seed, list(np.array(list(product(nodes, repeat=3))).T))[-1]
    truth = np.average(values, weights=np.prod(list(product(weights, repeat=3)), axis=1))
    assert estimate(random_circuit(seed, INPUTS)[-1], Everything()) == pytest.approx(truth, abs=1e-9)


@pytest.mark.parametrize("seed", range(10))
def test_mean_and_covariance_propagation(seed):
    Gaussian.sources = {}
    wires = random_circuit(seed, INPUTS)
    truth = random_circuit(seed, [Gaussian(0, noise) for noise in np.eye(3, 12)])[-1]
    assert estimate(wires[-1]) == pytest.approx(random_circuit(seed, [0, 0, 0])[-1])
    for arguments in ([Covariances()], [Track(*pair) for pair in combinations(wires, 2)]):
        assert estimate(wires[-1] ** 2, *arguments) == pytest.approx(truth.mean**2 + truth.noise @ truth.noise)


def test_order_2_is_not_covariance_propagation():
    assert [estimate((X * X) ** 2, each) for each in (Order(1), Order(2), Order(3), Covariances())] == [0, 1, 3, 3]


def test_maximum_entropy_mends_a_negative_variance():
    (a, b, c, d, e), neighbours = chain(5)
    for square, sparse, mended in (((a - 2 * b + c) ** 2, -1.2, 0.42), ((a - b + c - d + e) ** 2, -2.2, 1.0562)):
        assert estimate(square, *neighbours) == pytest.approx(sparse)
        assert estimate(square, *neighbours, MaxEntropy()) == pytest.approx(mended, abs=2e-5)


def test_no_square_of_tracked_wires_is_negative_after_completion():
    rng = np.random.default_rng(0)
    for _ in range(6):
        wires = [
            sum(weight * each for weight, each in zip(row, INPUTS, strict=True)) for row in rng.normal(size=(6, 3))
        ]
        tracks = [Track(wires[n - 1], wires[n]) for n in range(6)] + [Track(wires[0], wires[rng.integers(2, 5)])]
        matrix = [[estimate(a * b, *tracks, MaxEntropy()) for b in wires[:4]] for a in wires[:4]]
        assert np.linalg.eigvalsh(matrix)[0] > -1e-4


def test_a_missing_sixth_cumulant():
    x = random_input("x", (0, 1, 0, 100, 0, 50_000))
    for argument in (Order(5), Track(x, x, x, x, x)):
        assert (estimate(x**6, argument), estimate((100 * x - x**3) ** 2, argument)) == (1515, -9085)
    assert estimate(x**6, Everything()) == 51_515


def test_sympy_expressions():
    x, y = sympy.symbols("x y")
    polynomial = (x * y - x / 2 + sympy.sqrt(2)) ** 4
    moments = [1, 0, 1, 0, 3]
    truth = sum(factor * moments[i] * moments[j] for (i, j), factor in sympy.Poly(polynomial, x, y).terms())
    assert estimate(polynomial, Everything()) == pytest.approx(float(truth))
    assert estimate(sympy.Poly(x**2 + 1), Covariances()) == 2
    assert (estimate((x + y) * (x + 1)), estimate((x + y) * (x + 1), Track(x + y, x + 1))) == (0, 1)
    for bad in (1 / x, sympy.sin(x), sympy.I * x, sympy.oo, x > 0, [x]):
        with pytest.raises(lp.LogicprobError):
            estimate(bad)


@pytest.mark.parametrize("seed", range(4))
def test_the_properties_of_section_4(seed):
    *_, a, b, c = random_circuit(seed, INPUTS, gates=5)
    u, v = random_input("u") + 2, random_input("v")
    tracks = [Track(a, X), Track(X, b)]
    for arguments in ([], [Covariances()], [Order(3)], tracks, [*tracks, MaxEntropy()], [Everything()]):
        value = estimate(a * b, *arguments)
        assert estimate(2.5, *arguments) == 2.5
        assert estimate(2 * (a * b) - 3 * c, *arguments) == pytest.approx(2 * value - 3 * estimate(c, *arguments))
        assert estimate(a * b, *reversed(arguments), *arguments, Track(u, v, v)) == pytest.approx(value, rel=1e-5)
        assert estimate(a * b * u, *arguments) == pytest.approx(value * 2)
    assert estimate(c * c) >= 0 and estimate(c * c, Covariances()) >= 0


def test_depth_is_no_limit_but_work_is(monkeypatch):
    assert estimate(sum([X] * 3000) * X, Covariances()) == 3000
    monkeypatch.setattr(cumulants, "STEPS", 1000)
    with pytest.raises(lp.LimitExceeded, match="lower Order"):
        estimate((X * Y + Z) ** 16, Everything())
