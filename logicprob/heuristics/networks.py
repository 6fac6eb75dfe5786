"""The expected output of a multilayer perceptron on standard Gaussian input, and the chance of a rare one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from logicprob.errors import LimitExceeded, LogicprobError
from logicprob.heuristics.activations import Activation, Expansion, expansion
from logicprob.heuristics.arguments import Arguments, Everything, Order, highest_order, real_array
from logicprob.heuristics.layers import Layer, activate, first_layer, linear
from logicprob.heuristics.tails import upper_tail
from logicprob.solvers.problem import Array

MAX_ORDER = 3


@dataclass(frozen=True, eq=False)
class Network:
    """`weights` are out-by-in, and the last layer is linear.

    The estimate is the mean of each output, or with `above`, the probability that each is above that.
    """

    weights: Sequence[ArrayLike]
    activation: Activation = "relu"
    biases: Sequence[ArrayLike] | None = None
    above: ArrayLike | None = None

    def estimate(self, arguments: Arguments) -> Array:
        order = MAX_ORDER if Everything() in arguments else highest_order(arguments)
        if order > MAX_ORDER:
            raise LogicprobError(f"a network's order is 1, 2 or 3, not {order}")
        try:
            with np.errstate(over="raise"):
                return self._propagate(self._steps(), order)
        except (FloatingPointError, OverflowError):
            raise LimitExceeded("the network's values are too large for a float; scale its weights down") from None

    def _propagate(self, steps: list[tuple[Array, Array]], order: int) -> Array:
        expand = expansion(self.activation)
        if self.above is None:
            if len(steps) == 1:
                return steps[0][1]
            weights, bias = steps.pop()
            return weights @ activate(_through(steps, expand, order), expand, order).mean + bias
        threshold = _per_neuron(self.above, len(steps[-1][0]), "the threshold")
        output = _through(steps, expand, order)
        spread, skew, _ = output.shape()
        return upper_tail((threshold - output.mean) / spread, skew, output.mixing)

    def _steps(self) -> list[tuple[Array, Array]]:
        matrices = [real_array(each, f"weights[{number}]") for number, each in enumerate(self.weights)]
        biases = [0] * len(matrices) if self.biases is None else self.biases
        if not matrices or len(biases) != len(matrices):
            raise LogicprobError("a network needs at least one layer of weights, and if it has biases, one for each")
        for number, matrix in enumerate(matrices):
            if matrix.ndim != 2 or not matrix.size:
                raise LogicprobError(f"weights[{number}] must be an out-by-in matrix, but has shape {matrix.shape}")
            if number and matrix.shape[1] != (width := len(matrices[number - 1])):
                raise LogicprobError(
                    f"weights[{number}] takes {matrix.shape[1]} inputs, but the layer before has {width} outputs; "
                    "each matrix is out-by-in"
                )
        return [(each, _per_neuron(biases[n], len(each), f"biases[{n}]")) for n, each in enumerate(matrices)]


def mlp_mean(
    weights: Sequence[ArrayLike],
    order: int = 3,
    activation: Activation = "relu",
    biases: Sequence[ArrayLike] | None = None,
) -> Array:
    """The expected value of each output."""
    return Network(weights, activation, biases).estimate(frozenset([Order(order)]))


def mlp_tail(
    weights: Sequence[ArrayLike],
    threshold: ArrayLike,
    order: int = 3,
    activation: Activation = "relu",
    biases: Sequence[ArrayLike] | None = None,
) -> Array:
    """The probability that each output is above the threshold, which is one number or one for each."""
    return Network(weights, activation, biases, threshold).estimate(frozenset([Order(order)]))


def _through(steps: list[tuple[Array, Array]], expand: Expansion, order: int) -> Layer:
    """The cumulants of each neuron after the last of these linear maps."""
    layer = first_layer(*steps[0], order if len(steps) > 1 else 1)
    for number, step in enumerate(steps[1:], 2):
        layer = linear(activate(layer, expand, order), *step, pairs=number < len(steps))
    return layer


def _per_neuron(values: ArrayLike, count: int, what: str) -> Array:
    array = real_array(values, what)
    if array.shape not in ((), (count,)):
        raise LogicprobError(f"{what} must be one number or {count}, but has shape {array.shape}")
    return np.full(count, array)
