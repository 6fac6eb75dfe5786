"""The total weight of a directed graph's Hamiltonian cycles (A.2)."""

from dataclasses import dataclass
from math import exp, inf, lgamma, log, prod

import numpy as np
from numpy.typing import ArrayLike

from logicprob.errors import LimitExceeded, LogicprobError
from logicprob.heuristics.arguments import Argument, Arguments, Everything, of_kind, real_array, require_whole
from logicprob.solvers.problem import Array


@dataclass(frozen=True)
class Outgoing(Argument):
    """A cycle leaves each vertex once."""


@dataclass(frozen=True)
class Incoming(Argument):
    """A cycle enters each vertex once."""


@dataclass(frozen=True)
class Unique(Argument):
    """`Outgoing` and `Incoming` are correlated, since a repeated edge breaks both (A.2.4)."""


@dataclass(frozen=True, init=False)
class Cycle(Argument):
    """Work out the weight of the cycle through the vertices in this order (A.2.5)."""

    vertices: tuple[int, ...]

    def __init__(self, *vertices: int) -> None:
        for vertex in vertices:
            require_whole(vertex, 0, "a vertex")
        start = vertices.index(min(vertices)) if vertices else 0
        object.__setattr__(self, "vertices", vertices[start:] + vertices[:start])


@dataclass(frozen=True, eq=False)
class HamiltonianCycles:
    """`weights[u][v]` is the weight of the edge from u to v, and 0 if there is none. Loops are ignored."""

    weights: ArrayLike

    def estimate(self, arguments: Arguments) -> float:
        weights = real_array(self.weights, "the weights")
        if weights.ndim != 2 or not weights.shape[0] == weights.shape[1] >= 2:
            raise LogicprobError(f"the weights must be a square matrix of 2 rows or more, not of shape {weights.shape}")
        if Everything() in arguments:
            arguments |= {Outgoing(), Incoming(), Unique()}
        size = len(weights)
        weights = weights * (1 - np.eye(size))
        cycles = [cycle.vertices for cycle in of_kind(arguments, Cycle)]
        for cycle in cycles:
            if sorted(cycle) != list(range(size)):
                raise LogicprobError(f"a cycle must visit each of 0 to {size - 1} once, which {cycle} does not")
        try:
            total = _total(weights, arguments)
        except OverflowError:
            raise LimitExceeded("the total is too large for a float; divide the weights by a constant") from None
        seen = sum(prod(weights[cycle, np.roll(cycle, -1)].tolist()) for cycle in cycles)
        return float(seen + total * (1 - len(cycles) / prod(range(1, size))))


def _total(weights: Array, arguments: Arguments) -> float:
    size = len(weights)
    orderings = lgamma(size)
    naive = _parts(np.full(size, weights.sum() / size), np.full(size, np.abs(weights).sum() / size))
    leaving, entering = (_parts(weights.sum(axis), np.abs(weights).sum(axis)) for axis in (1, 0))
    if {Outgoing(), Incoming()} <= arguments:
        # Equation 3, for positive and for negative cycles apart.
        shared = _log_unique(np.abs(weights)) - _log_unique(1 - np.eye(size)) if Unique() in arguments else 0
        logs = [a + b - c - shared if c > -inf else -inf for a, b, c in zip(leaving, entering, naive, strict=True)]
    else:
        logs = leaving if Outgoing() in arguments else entering if Incoming() in arguments else naive
    return exp(orderings + logs[0]) - exp(orderings + logs[1])


def _parts(sums: Array, magnitudes: Array) -> list[float]:
    """Draw one edge from each group of n − 1: logs of the mean positive part, and negative part, of their product."""
    if not magnitudes.all():
        return [-inf, -inf]
    whole, balance = float(np.log(magnitudes / (len(sums) - 1)).sum()), float(np.prod(sums / magnitudes))
    return [whole + log(share) if share > 0 else -inf for share in ((1 + balance) / 2, (1 - balance) / 2)]


def _log_unique(weights: Array) -> float:
    """Of n edges drawn by weight, none is drawn twice, presuming that each edge's fate is independent."""
    size, chances = len(weights), weights[weights > 0] / (weights.sum() or 1)
    if len(chances) < size:  # too few edges for any cycle, so there is nothing to correct
        return 0.0
    return float(((size - 1) * np.log1p(-chances.clip(max=1 - 1e-16)) + np.log1p((size - 1) * chances)).sum())
