"""Diagrams over a few variables, to and from arrays with an axis for each variable."""

from collections.abc import Sequence

import numpy as np

from logicprob.beliefs.diagrams import Decision, Diagram, Workbench
from logicprob.solvers.problem import Array


def table(diagram: Diagram, variables: Sequence[int]) -> Array:
    """`variables` are in order, and include all that the diagram tests."""
    level = [diagram]
    for variable in variables:
        level = [
            branch
            for f in level
            for branch in ((f.low, f.high) if isinstance(f, Decision) and f.variable == variable else (f, f))
        ]
    return np.array(level, dtype=float).reshape((2,) * len(variables))


def from_table(bench: Workbench, values: Array, variables: Sequence[int]) -> Diagram:
    level: list[Diagram] = [float(value) for value in values.ravel()]
    for variable in reversed(variables):
        level = [bench.decide(variable, low, high) for low, high in zip(level[::2], level[1::2], strict=True)]
    return level[0]
