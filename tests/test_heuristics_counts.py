from itertools import permutations
from math import factorial, log

import numpy as np
import pytest
from pytest import approx

import logicprob as lp
from logicprob import heuristics as h

TOURS = np.array([(0, *rest) for rest in permutations(range(1, 7))])
DEGREES = [h.Outgoing(), h.Incoming()]


def total_weight(weights):
    return weights[TOURS, np.roll(TOURS, -1, axis=1)].prod(axis=1).sum()


def test_twin_primes():
    for limit, integral, count in ((10**6, 8248, 8169), (10**8, 440_368, 440_312)):
        twins = h.PrimeTuples((0, 2), limit)
        assert h.estimate(twins) == approx(limit / log(limit) ** 2)
        assert h.estimate(twins, h.Sieve()) / h.estimate(twins, h.Modulo(2)) == approx(0.6601618, abs=5e-8)
        assert round(h.estimate(twins, h.Sieve(), h.Density())) == integral
        assert 0.115 < 1 - h.estimate(twins, h.Sieve()) / count < 0.155


def test_other_tuples():
    assert h.estimate(h.PrimeTuples((0, 2, 6), 10**8), h.Everything()) == approx(55_600, rel=0.005)
    assert 0.1 < h.estimate(h.PrimeTuples((0, 2, 6, 8, 12, 18, 20, 26), 10**6), h.Everything()) < 5  # only x = 11
    assert h.estimate(h.PrimeTuples((0, 1), 10**6), h.Modulo(2)) == 0
    assert h.estimate(h.PrimeTuples((0, 2, 4), 10**6), h.Modulo(6), h.Checked(3)) == 1
    cases = [h.Checked(x) for x in range(1, 101)]
    assert h.estimate(h.PrimeTuples((0, 2), 100), *cases) == 8
    assert h.estimate(h.PrimeTuples((0, 2), 100), h.Everything(), *cases) == approx(8)


def test_fermat():
    chances = [h.estimate(h.SumOfPowers(n)) for n in range(2, 30)]
    assert chances[:4] == approx([1, 1, 0.02769, 0.001417], rel=2e-4)
    assert sum(chances[4:]) == approx(0.0000545, rel=1e-3)
    arguments = [h.Checked(6), h.Coprime(), h.Density(), h.Modulo(5)]
    revised = [100 * h.estimate(h.SumOfPowers(4), *arguments[:count]) for count in range(1, 5)]
    assert round(revised[0], 3) == 2.316 and [round(each, 1) for each in revised[1:]] == [1.4, 1.7, 2.2]


def test_more_terms():
    assert h.estimate(h.SumOfPowers(4, terms=3)) == 1  # Euler's conjecture fails
    assert 0 < h.estimate(h.SumOfPowers(7, terms=3)) < h.estimate(h.SumOfPowers(6, terms=3)) < 0.01
    assert h.estimate(h.SumOfPowers(5, terms=32), h.Checked(1)) == 1


def test_cycle_estimates_follow_their_formulas():
    weights = np.random.default_rng(0).exponential(size=(7, 7)) * (1 - np.eye(7))
    cycles = h.HamiltonianCycles(weights + np.eye(7))
    naive = 720 * (weights.sum() / 42) ** 7
    leaving, entering = (720 * np.prod(weights.sum(axis) / 6) for axis in (1, 0))
    estimates = [h.estimate(cycles, *arguments) for arguments in ([], DEGREES[:1], DEGREES[1:], DEGREES)]
    assert estimates == approx([naive, leaving, entering, leaving * entering / naive])


def test_cycle_estimates_are_exact_where_they_should_be():
    for arguments in ([], DEGREES[:1], DEGREES, [h.Everything()]):
        assert h.estimate(h.HamiltonianCycles(np.full((7, 7), -2)), *arguments) == approx(-128 * factorial(6))
        assert h.estimate(h.HamiltonianCycles(np.zeros((3, 3))), *arguments) == 0
    weights = np.random.default_rng(0).normal(size=(7, 7))
    every = [h.Cycle(*tour) for tour in TOURS] + [h.Cycle(*np.roll(TOURS[5], 2))]
    assert h.estimate(h.HamiltonianCycles(weights), *DEGREES, *every) == approx(total_weight(weights))


def test_equation_3_needs_the_correction_for_repeated_edges():
    graphs = np.random.default_rng(0).exponential(size=(40, 7, 7))
    naive, leaving, both, corrected = (
        np.median([abs(log(h.estimate(h.HamiltonianCycles(each), *arguments) / total_weight(each))) for each in graphs])
        for arguments in ([], DEGREES[:1], DEGREES, [*DEGREES, h.Unique()])
    )
    assert corrected < leaving < both < naive


def test_the_order_of_arguments_and_irrelevant_ones_change_nothing():
    arguments = [h.Modulo(6), h.Modulo(2), h.Sieve(7), h.Density(), h.Checked(5), *DEGREES]
    for quantity in (h.PrimeTuples((0, 4), 1e9), h.SumOfPowers(5), h.HamiltonianCycles(np.arange(9).reshape(3, 3))):
        again = h.estimate(quantity, *reversed(arguments), *arguments, h.Modulo(3), h.Order(2))
        assert again == h.estimate(quantity, *arguments) != h.estimate(quantity)


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: h.PrimeTuples((), 100),
        lambda: h.PrimeTuples((0, 2.5), 100),
        lambda: h.PrimeTuples((0, 2), 1),
        lambda: h.SumOfPowers(1),
        lambda: h.Modulo(0),
        lambda: h.estimate(h.SumOfPowers(4), h.Sieve()),
        lambda: h.estimate(h.SumOfPowers(4), h.Checked(10**9)),
        lambda: h.estimate(h.HamiltonianCycles([[1, 2, 3]])),
        lambda: h.estimate(h.HamiltonianCycles(np.ones((3, 3))), h.Cycle(0, 1)),
        lambda: h.estimate(h.HamiltonianCycles(np.ones((300, 300)))),
    ],
)
def test_bad_quantities_are_refused(attempt):
    with pytest.raises(lp.LogicprobError):
        attempt()
