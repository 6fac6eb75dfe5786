from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

import logicprob as lp
from logicprob.heuristics import Everything, Modulo, Network, Order, estimate, mlp_mean, mlp_tail
from logicprob.heuristics.tails import upper_tail


def network(*widths, seed=0):
    rng = np.random.default_rng(seed)
    return [rng.normal(size=(rows, n)) * np.sqrt(2 / n) for n, rows in pairwise(widths)]


def relu(values):
    return np.maximum(values, 0)


def sample(weights, count, activation=relu, biases=None):
    values = np.random.default_rng(1).standard_normal((weights[0].shape[1], count), np.float32)
    for number, matrix in enumerate(weights):
        values = matrix.astype(np.float32) @ (activation(values) if number else values)
        values += biases[number][:, None] if biases else 0
    return values


def test_each_order_is_better_than_the_last():
    weights = network(*[64] * 6)
    truth = sample(weights, 200_000).mean(axis=1)
    errors = [np.mean((mlp_mean(weights, order) - truth) ** 2) for order in (1, 2, 3)]
    assert errors[0] > 3 * errors[1] and 2e-4 < errors[1] < 1e-3 and errors[2] < 5e-5


@pytest.mark.parametrize("order", [1, 2, 3])
def test_one_hidden_layer_is_exact(order):
    first, last = weights = network(5, 7, 3)
    lengths = np.linalg.norm(first, axis=1)
    assert mlp_mean(weights, order) == pytest.approx(last @ lengths / np.sqrt(2 * np.pi))
    assert mlp_mean(weights, order, np.cos) == pytest.approx(last @ np.exp(-(lengths**2) / 2))
    assert mlp_mean([first], order, biases=[2]).tolist() == [2] * 7


@pytest.mark.parametrize(("name", "function"), [("tanh", np.tanh), ("abs", np.abs)])
def test_other_activations_with_biases(name, function):
    weights = network(30, 48, 40, 48, 10)
    biases = [np.linspace(-0.5, 1, len(matrix)) for matrix in weights]
    outputs = sample(weights, 100_000, function, biases)
    errors = (mlp_mean(weights, 3, name, biases) - outputs.mean(axis=1)) / outputs.std(axis=1)
    assert np.abs(errors).max() < 0.015


def test_quadrature_agrees_with_the_closed_form():
    weights = network(*[32] * 5)
    assert mlp_mean(weights, activation=relu) == pytest.approx(mlp_mean(weights), abs=1e-4)


@pytest.mark.parametrize("scale", [1e-6, 0.3, 1e5])
def test_relu_networks_scale_with_their_weights(scale):
    weights = network(*[32] * 5)
    assert mlp_mean([scale * matrix for matrix in weights]) / scale**4 == pytest.approx(mlp_mean(weights), abs=1e-5)


def test_narrow_and_dead_networks_stay_sensible():
    for seed in range(5):
        outputs = sample(weights := network(*[12] * 9, seed=seed), 10_000)
        assert np.mean((mlp_mean(weights) - outputs.mean(axis=1)) ** 2) < 0.05 * np.mean(outputs**2)
    weights[2][:] = 0
    assert np.abs(mlp_mean(weights)).max() < 1e-20 and mlp_tail(weights, 0.1).max() < 1e-20


def test_rare_outputs():
    weights = network(*[96] * 4)
    thresholds = np.quantile(sample(weights, 100_000), 1 - 1e-3, axis=1)
    misses = [np.abs(np.log2(mlp_tail(weights, thresholds, order) / 1e-3)) for order in (2, 3)]
    assert misses[1].max() < 1 < misses[0].max()
    assert mlp_tail([[[3, 4]]], 40)[0] / stats.norm.sf(8) == pytest.approx(1)


def test_the_tail_is_that_of_a_normal_inverse_gaussian():
    model = stats.norminvgauss(30, 6)
    mean, variance, skew, kurtosis = model.stats("mvsk")
    z = np.array([-2, 0, 2, 5])
    chances = upper_tail(z, skew, (kurtosis - 4 / 3 * skew**2) / 3)
    assert chances == pytest.approx(model.sf(mean + z * variance**0.5), rel=0.01)


def test_the_properties_of_section_4():
    *hidden, last = weights = network(*[16] * 4)
    means = mlp_mean(weights)
    assert mlp_mean([*hidden, [2 * last[0] - last[1]]]) == pytest.approx(2 * means[0] - means[1])
    assert mlp_mean([*hidden, 0 * last], biases=[0, 0, 7]).tolist() == [7] * 16
    for arguments in ([Order(3), Order(2), Order(3), Modulo(2)], [Everything()]):
        assert estimate(Network(weights), *arguments).tolist() == means.tolist()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"weights": []}, "at least one layer"),
        ({"weights": [np.ones((3, 2)), np.ones((3, 2))]}, "out-by-in"),
        ({"weights": [[1, 2]]}, "out-by-in"),
        ({"weights": [[[np.nan]]]}, "finite"),
        ({"weights": [[["a"]]]}, "real numbers"),
        ({"weights": [[[1e200]]] * 3}, "too large"),
        ({"order": 4}, "1, 2 or 3"),
        ({"order": 0}, "whole number"),
        ({"activation": "rleu"}, "unknown activation"),
        ({"biases": [[1, 2, 3], 0]}, "one number or 2"),
    ],
)
def test_bad_networks_are_refused(arguments, message):
    with pytest.raises(lp.LogicprobError, match=message):
        mlp_mean(**{"weights": network(2, 2, 2)} | arguments)
