"""Likelihood weighting: draw each variable given its parents, and weigh each draw by the evidence.

It suits deep circuits of gates, on which belief propagation counts one cause many times over.
"""

import numpy as np

from logicprob.inference.graph import ZERO, Graph, TooLarge, product
from logicprob.solvers.problem import Array

DRAWS = 40_000
_EFFECTIVE = 2_000  # draws' worth that the evidence must leave


def weighted_draws(graph: Graph, variable: int) -> Array:
    """The estimated log weights of a Boolean variable's values. Raises `TooLarge` if the draws tell too little."""
    if graph.plates or any(len(block.variables) > 1 or block.pairs is not None for block in graph.blocks):
        raise TooLarge
    rng, drawn = np.random.default_rng(0), dict[int, np.ndarray]()
    for block in graph.blocks:
        [own], (scope, table) = block.variables, product(block.factors)
        totals = np.exp(np.moveaxis(table, scope.index(own), -1)).cumsum(axis=-1)
        rows = totals[tuple(drawn[parent] for parent in scope if parent != own)].T
        point, values = rng.random(DRAWS) * rows[-1], np.zeros(DRAWS, dtype=np.min_scalar_type(len(rows)))
        for bound in rows[:-1]:
            values += point >= bound
        drawn[own] = values
    logs = sum((table[tuple(drawn[own] for own in scope)] for scope, table in graph.evidence), np.zeros(DRAWS))
    if logs.max() == ZERO:
        raise TooLarge
    weights = np.exp(logs - logs.max())
    if weights.sum() ** 2 < _EFFECTIVE * (weights**2).sum():
        raise TooLarge
    return np.asarray(np.log(np.bincount(drawn[variable], weights, 2) + 0.5))  # what was never drawn may yet be
