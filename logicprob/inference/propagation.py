"""Loopy belief propagation: factors and variables pass messages until they agree. It is exact on a tree."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from logicprob.inference.graph import Factor, Plate, TooLarge, sizes
from logicprob.solvers.problem import Array

_ROUNDS, _TOLERANCE = 400, 1e-5
_LEAST = -600.0  # a message is never quite zero, so that it can be divided out of a belief again


class _Batch:
    """Factors of one shape, whose messages are worked out together."""

    def __init__(self, factors: list[Factor], start: dict[int, int], copies: dict[int, int]) -> None:
        self.tables = np.maximum(np.array([own.table for own in factors]), 1e3 * _LEAST)
        self.places, self.weights = [], []
        for axis, size in enumerate(self.tables.shape[1:]):
            self.places.append(np.array([start[own.scope[axis]] for own in factors])[:, None] + np.arange(size))
            # A variable outside a plate hears from each copy of a factor within it.
            heard = [max(copies.get(v, 1) for v in own.scope) / copies.get(own.scope[axis], 1) for own in factors]
            self.weights.append(np.array(heard)[:, None])
        self.messages = [np.zeros(places.shape) for places in self.places]

    def update(self, beliefs: Array, step: float) -> None:
        axes = range(1, self.tables.ndim)
        incoming = [beliefs[places] - message for places, message in zip(self.places, self.messages, strict=True)]
        joint = self.tables
        for axis, message in zip(axes, incoming, strict=True):
            joint = joint + np.expand_dims(message, tuple(other for other in axes if other != axis))
        for axis, places in zip(axes, self.places, strict=True):
            new = np.logaddexp.reduce(joint, tuple(other for other in axes if other != axis)) - incoming[axis - 1]
            new = np.maximum(new - new.max(axis=1, keepdims=True), _LEAST)
            old = self.messages[axis - 1]
            new = np.logaddexp(new + np.log(step), old + np.log1p(-step)) if len(axes) > 1 else new
            np.add.at(beliefs, places, (new - old) * self.weights[axis - 1])
            self.messages[axis - 1] = new


def belief(factors: Sequence[Factor], plates: Sequence[Plate], variable: int) -> Array:
    """The log weight of each of the variable's values. Raises `TooLarge` if the messages do not settle."""
    counts = sizes(factors)
    starts = np.cumsum([0, *counts.values()])
    start = dict(zip(counts, starts.tolist(), strict=False))
    copies = {own: plate.copies for plate in plates for own in plate.variables}
    shapes = defaultdict(list)
    for own in factors:
        if own.scope:
            shapes[own.table.shape].append(own)
    batches = [_Batch(alike, start, copies) for alike in shapes.values()]
    beliefs, before, lengths = np.zeros(starts[-1]), np.zeros(starts[-1]), np.diff(starts)
    for number in range(_ROUNDS):
        step = 0.6 / (1 + number // 50)  # smaller steps calm messages that swing
        for batch in batches:
            batch.update(beliefs, step)
        chances = np.exp(beliefs - np.logaddexp.reduceat(beliefs, starts[:-1]).repeat(lengths))
        if np.abs(chances - before).max() < _TOLERANCE * step:
            return beliefs[start[variable] : start[variable] + counts[variable]]
        before = chances
    raise TooLarge
