"""I-projection: the distribution of least divergence from a block's own, given its parents, that meets some demands.

It is the old one times exp(tilt · scores). The tilt is found over all the block's worlds or, where those are too
many, for its pairs alone.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from logicprob.errors import LimitExceeded
from logicprob.inference.bounds import Demand
from logicprob.inference.correlated import TINY
from logicprob.inference.graph import Factor, sizes
from logicprob.inference.layout import Event, lay_out, regions
from logicprob.solvers import trellis
from logicprob.solvers.linalg import one_thread
from logicprob.solvers.problem import Array
from logicprob.solvers.tilting import MAX_STEPS, Agreement, Fit, log_total, minimise
from logicprob.solvers.trellis import Score

MAX_STATES = 1 << 14
MAX_UNKNOWNS = 10_000
_ROUGHLY = 1e-5  # the tolerance for regions, which are an approximation anyway
_HOLDING_STEPS = 12  # conditions that take longer to keep as they were have little room or none


class Problem(NamedTuple):
    """`conditions` are events that should keep the chance that they have under the `outer` demands alone."""

    factors: Sequence[Factor]
    demands: Sequence[Demand]
    outer: Sequence[bool]
    conditions: Sequence[Event]

    @property
    def events(self) -> list[Event]:
        return [*(demand.event for demand in self.demands), *self.conditions]


class Tilted(NamedTuple):
    """Factors to multiply by. Without `room`, they meet the demands only by taking some world's weight to zero."""

    factors: list[Factor]
    room: bool


class _Target(NamedTuple):
    score: Score
    one_sided: bool


# From targets, and scores to be measured, to the fit and those scores' averages.
_Solve = Callable[[list[_Target], list[Score]], tuple[Fit, Array] | None]


def _meet(problem: Problem, solve: _Solve) -> tuple[list[_Target], Fit] | None:
    """The conditions are held as they were if that leaves room."""
    own = [[_Target(s, d.low < d.high) for s in d.scores(number)] for number, d in enumerate(problem.demands)]
    targets = [target for some in own for target in some]
    conditions = [Score(len(own) + number, 1, 0) for number in range(len(problem.conditions))]
    outer = [target for some, is_outer in zip(own, problem.outer, strict=True) if is_outer for target in some]
    holding = None
    if conditions and (before := solve(outer, conditions)) is not None:
        kept = zip(conditions, before[1], strict=True)
        every = targets + [_Target(Score(s.event, 1 - p, -p), False) for s, p in kept if 0 < p < 1 - 1e-12]
        if (found := solve(every, [])) is not None and (holding := (every, found[0]))[1].room:
            return holding
    found = solve(targets, [])
    return holding if found is None or (holding and not found[0].room) else (targets, found[0])


def _averages(layers: trellis.Trellis, tilted: list[Score], tilt: Array, measured: list[Score], fixed: int) -> Array:
    every = [*tilted, *measured]
    slope = log_total(trellis.scored(layers, every), len(every), fixed)(np.append(tilt, np.zeros(len(measured))))
    assert slope is not None
    return slope.gradient[len(tilted) :]


def exactly(problem: Problem, parents: Factor) -> Tilted | None:
    """`parents` is their joint distribution, which stays as it is. None if no tilt will do. Raises `TooLarge`."""
    events, fixed = problem.events, len(parents.scope)
    layers = lay_out([parents, *problem.factors], dict(enumerate(events)), MAX_STATES, parents.scope)

    def solve(targets: list[_Target], measured: list[Score]) -> tuple[Fit, Array] | None:
        tilted = [target.score for target in targets]
        objective = log_total(trellis.scored(layers, tilted), len(tilted), fixed)
        fit = minimise(objective, np.array([target.one_sided for target in targets], dtype=bool))
        return fit and (fit, _averages(layers, tilted, fit.tilt, measured, fixed) if measured else np.zeros(0))

    with one_thread():
        met = _meet(problem, solve) if layers else None
    if met is None:
        return None
    factors = []
    for ((number, if_true, if_false), _), tilt in zip(met[0], met[1].tilt.tolist(), strict=True):
        scope, outcomes = events[number]
        factors.append(Factor(scope, np.asarray(tilt * np.array([0, if_true, if_false], float)[outcomes.astype(int)])))
    return Tilted(factors, met[1].room)


def by_regions(problem: Problem, variables: Sequence[int]) -> Array | None:
    """The pairs of some Boolean variables with no parents: each demand holds in its region, on one matrix."""
    events = problem.events
    layers, copies = regions(problem.factors, events, 1, MAX_STATES)
    rows = {variable: row for row, variable in enumerate(variables, 1)}
    if len(problem.demands) + len(copies) > MAX_UNKNOWNS or set(sizes(problem.factors).values()) != {2}:
        raise LimitExceeded(
            f"{len(problem.demands):,} stated probabilities on {len(rows):,} atoms and terms all bear on one another, "
            "and are too many to fit together; state fewer, or give the conditions an order with no cycle"
        )
    entries = [(rows[copy[0][0]] * (len(copy) > 1), rows[copy[-1][0]]) for copy in copies]
    ties = [Score(len(events) + number, 1, -1) for number in range(len(copies))]
    size, matrices = len(rows) + 1, {}

    def solve(targets: list[_Target], measured: list[Score]) -> tuple[Fit, Array] | None:
        tilted = [target.score for target in targets] + ties
        objective = Agreement(log_total(trellis.scored(layers, tilted), len(tilted)), len(tilted), entries, size)
        holds = any(target.score.event >= len(problem.demands) for target in targets)
        one_sided = np.array([target.one_sided for target in targets] + [False] * (len(ties) + size))
        if (fit := minimise(objective, one_sided, _ROUGHLY, _HOLDING_STEPS if holds else MAX_STEPS)) is None:
            return None
        matrices[id(fit)] = objective.matrix(fit.tilt)
        return fit, _averages(layers, tilted, fit.tilt[: len(tilted)], measured, 0) if measured else np.zeros(0)

    with one_thread():
        met = _meet(problem, solve) if layers else None
    if met is None:
        return None
    # Literal 2r + t is (1 ± s)/2, for the sign s of row r.
    literals = np.hstack([np.ones((2 * len(rows), 1)), np.kron(np.eye(len(rows)), [[-1], [1]])]) / 2
    matrix = matrices[id(met[1])]
    np.fill_diagonal(matrix, 1)
    pairs: Array = np.maximum(literals @ matrix @ literals.T, TINY) * (1 - np.kron(np.eye(len(rows)), [[0, 1], [1, 0]]))
    return pairs
