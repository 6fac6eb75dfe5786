"""Worlds as paths through a layered graph, so that sums and minima over all of them take one pass.

Each layer decides one variable. A state stands for all the partial worlds that have the same future. Along
its path, a world settles each *event* once: as true (1), as false (−1), or as not applying (0).
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from logicprob.solvers.problem import Array


class Layer(NamedTuple):
    """Each array has a row for each state, and a column for each value of the variable."""

    next: NDArray[np.intp]
    log_weight: Array  # −inf where that value is impossible
    events: NDArray[np.intp]  # those that some edge here settles
    outcomes: NDArray[np.int8]  # with a third axis, for those events


Trellis = list[Layer]  # from one state to one state, with no dead end; two in a row are independent


class Score(NamedTuple):
    """A number that depends on how one event comes out. It is 0 where the event does not apply."""

    event: int
    if_true: Any
    if_false: Any


class Scored(NamedTuple):
    """A layer, with the scores that it settles."""

    layer: Layer
    columns: NDArray[np.intp]
    values: Array


def pruned(trellis: Trellis) -> Trellis:
    """Without the states that lead nowhere. If there is no world at all, it is empty."""
    alive: Any = np.ones(1, dtype=bool)
    kept = []
    for layer in reversed(trellis):
        log_weight = np.where(alive[layer.next], layer.log_weight, -np.inf)
        possible = log_weight > -np.inf
        following, alive = np.where(possible, (np.cumsum(alive) - 1)[layer.next], 0), possible.any(axis=1)
        if not alive.any():
            return []
        outcomes = layer.outcomes * possible[:, :, None]
        kept.append(Layer(following[alive], log_weight[alive], layer.events, outcomes[alive]))
    return kept[::-1]


def applying(trellis: Trellis) -> set[int]:
    """The events that apply in some world."""
    return {int(event) for layer in trellis for event in layer.events[layer.outcomes.any(axis=(0, 1))]}


def scored(trellis: Trellis, scores: Sequence[Score]) -> list[Scored]:
    by_event: dict[int, list[int]] = {}
    for column, score in enumerate(scores):
        by_event.setdefault(score.event, []).append(column)
    worth = np.array([(0, score.if_true, score.if_false) for score in scores], dtype=float).reshape(-1, 3)
    found = []
    for layer in trellis:
        pairs = [(place, column) for place, e in enumerate(layer.events.tolist()) for column in by_event.get(e, ())]
        places, columns = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
        found.append(Scored(layer, columns, worth[columns, layer.outcomes[:, :, places]]))
    return found


def choices(layers: Sequence[Scored], tilt: Array) -> tuple[Array, list[Array]]:
    """With weights times exp(tilt · scores): the log total from each first state, and each edge's chance."""
    total, found = np.zeros(1), []
    for layer, columns, values in reversed(layers):
        onward = layer.log_weight + values @ tilt[columns] + total[layer.next]
        total = np.logaddexp.reduce(onward, axis=1)
        found.append(np.exp(onward - total[:, None]))
    return total, found[::-1]


def flows(layers: Sequence[Scored], chosen: Sequence[Array], start: Array) -> tuple[list[Array], Array]:
    """The probability of passing along each edge, and of ending in each state."""
    found = []
    for (layer, _, _), chances in zip(layers, chosen, strict=False):
        found.append(start[:, None] * chances)
        start = np.bincount(layer.next.ravel(), found[-1].ravel()).astype(float)
    return found, start


def means(layers: Sequence[Scored], passing: Sequence[Array], count: int) -> tuple[Array, Array]:
    """The expected value of each score, and of its size."""
    mean, size = np.zeros(count), np.zeros(count)
    for (_, columns, values), flow in zip(layers, passing, strict=False):
        flat = values.reshape(flow.size, len(columns))
        mean[columns] += flow.ravel() @ flat
        size[columns] += flow.ravel() @ np.abs(flat)
    return mean, size


def products(
    layers: Sequence[Scored], chosen: Sequence[Array], passing: Sequence[Array], count: int
) -> tuple[Array, Array]:
    """The expected product of each two scores, and each score's expected value from each first state."""
    half, ahead = np.zeros((count, count)), np.zeros((1, count))
    for (layer, columns, values), chances, flow in reversed(list(zip(layers, chosen, passing, strict=True))):
        later = ahead[layer.next]
        later[:, :, columns] += values / 2
        weighted = (values * flow[:, :, None]).reshape(flow.size, len(columns))
        half[columns] += weighted.T @ later.reshape(flow.size, count)
        later[:, :, columns] += values / 2
        ahead = np.einsum("sb,sbk->sk", chances, later)
    return half + half.T, ahead


def cheapest(trellis: Trellis, costs: NDArray[Any], marked: int) -> tuple[Any, Any]:
    """The least total cost among worlds in which the `marked` event does not apply, and among those where it does.

    `costs[event, outcome]` may be fractions, and the result is then exact.
    """
    without, within = np.zeros(1, costs.dtype), np.full(1, np.inf, costs.dtype)
    for layer in reversed(trellis):
        cost = np.where(layer.log_weight > -np.inf, costs[layer.events, layer.outcomes].sum(axis=2), np.inf)
        here = layer.outcomes[:, :, layer.events == marked].any(axis=2)
        if_not, if_so = cost + without[layer.next], cost + within[layer.next]
        without, within = np.where(here, np.inf, if_not).min(axis=1), np.where(here, if_not, if_so).min(axis=1)
    return without[0], within[0]
