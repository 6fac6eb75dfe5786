"""Finding the tilt for one cluster: over all its worlds, or where those are too many, for its pairs alone."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from logicprob.beliefs.clusters import Cluster
from logicprob.beliefs.correlated import TINY
from logicprob.beliefs.counting import sum_out
from logicprob.beliefs.diagrams import Diagram, support
from logicprob.beliefs.layout import lay_out, regions
from logicprob.beliefs.network import Block, Network
from logicprob.beliefs.programs import event, scores
from logicprob.errors import LimitExceeded
from logicprob.solvers import trellis
from logicprob.solvers.linalg import one_thread
from logicprob.solvers.problem import Array
from logicprob.solvers.tilting import MAX_STEPS, Agreement, Fit, log_total, minimise
from logicprob.solvers.trellis import Score
from logicprob.syntax.canonical import TRUE
from logicprob.syntax.trees import Sentence

MAX_STATES = 1 << 14
MAX_UNKNOWNS = 10_000
_ROUGHLY = 1e-5  # the tolerance for regions, which are an approximation anyway
_HOLDING_STEPS = 12  # conditions that take longer to keep as they were have little room or none


class _Demand(NamedTuple):
    score: Score
    one_sided: bool


class _Met(NamedTuple):
    demands: list[_Demand]
    fit: Fit


# From demands, and scores to be measured, to the fit and those scores' averages.
_Solve = Callable[[list[_Demand], list[Score]], tuple[Fit, Array] | None]


class _Events:
    """The cluster's statements, and after them each condition that is decided within the cluster."""

    def __init__(self, network: Network, cluster: Cluster) -> None:
        own = {network.names[variable] for variable in cluster.variables}
        self.diagrams = [event(network, one.target, one.condition) for one in cluster.stated]
        self.demands, self.outer = list[_Demand](), list[_Demand]()
        conditions: dict[Sentence, None] = {}
        for number, one in enumerate(cluster.stated):
            found = [_Demand(score, len(set(one.said.chance)) > 1) for score in scores(number, one.said.chance)]
            self.demands += found
            if own.isdisjoint(one.condition_leaves):
                self.outer += found
            else:
                conditions[one.condition] = None
        self.conditions = [Score(len(self.diagrams) + number, 1, 0) for number in range(len(conditions))]
        self.diagrams += [event(network, condition, TRUE) for condition in conditions]

    def meet(self, solve: _Solve) -> _Met | None:
        """If there is room, each such condition keeps the chance that it would have without its statements."""
        holding = None
        if self.conditions and (before := solve(self.outer, self.conditions)) is not None:
            kept = zip(self.conditions, before[1], strict=True)
            demands = self.demands + [_Demand(Score(s.event, 1 - p, -p), False) for s, p in kept if 0 < p < 1 - 1e-12]
            if (found := solve(demands, [])) is not None and (holding := _Met(demands, found[0])).fit.room:
                return holding
        found = solve(self.demands, [])
        return holding if found is None or (holding and not found[0].room) else _Met(self.demands, found[0])


def _averages(
    layers: trellis.Trellis, tilted: Sequence[Score], tilt: Array, measured: list[Score], fixed: int
) -> Array:
    every = [*tilted, *measured]
    slope = log_total(trellis.scored(layers, every), len(every), fixed)(np.append(tilt, np.zeros(len(measured))))
    assert slope is not None
    return slope.gradient[len(tilted) :]


def _solver(layers: trellis.Trellis, fixed: int) -> _Solve:
    def solve(demands: list[_Demand], measured: list[Score]) -> tuple[Fit, Array] | None:
        tilted = [demand.score for demand in demands]
        objective = log_total(trellis.scored(layers, tilted), len(tilted), fixed)
        fit = minimise(objective, np.array([demand.one_sided for demand in demands], dtype=bool))
        return fit and (fit, _averages(layers, tilted, fit.tilt, measured, fixed) if measured else np.zeros(0))

    return solve


def exactly(network: Network, cluster: Cluster) -> Block | Mapping[int, float]:
    """The tilted block, or else how its parents' log odds would change if they were free to. Raises `TooLarge`."""
    bench, parents, events = network.bench, sorted(cluster.parents), _Events(network, cluster)
    earlier = network.ancestry(parents)
    hidden = {v: network.coins[v] for block in earlier for v in block.variables if v not in cluster.parents}
    around = sum_out(bench, [factor for block in earlier for factor in block.factors], hidden)
    inner = [factor for block in cluster.blocks for factor in block.factors]
    watched = [Score(len(events.diagrams) + number, *side) for number in range(len(parents)) for side in np.eye(2)]
    diagrams = events.diagrams + [bench.decide(parent, -1.0, 1.0) for parent in parents]
    layers = lay_out(
        [*parents, *cluster.variables], network.coins, around + inner, dict(enumerate(diagrams)), MAX_STATES
    )
    if not layers:
        return {}
    with one_thread():
        met = events.meet(_solver(layers, len(parents)))
        if parents and (met is None or not met.fit.room):
            freed = _solver(layers, 0)(events.demands, watched)
            if freed is not None and (met is None or freed[0].room):
                change = np.log(
                    np.maximum(freed[1], TINY) / np.maximum(_averages(layers, [], np.zeros(0), watched, 0), TINY)
                )
                return dict(zip(parents, (change[::2] - change[1::2]).tolist(), strict=True))
    if met is None:
        return {}
    network.cramped |= not met.fit.room
    constraints = tuple(constraint for block in cluster.blocks for constraint in block.constraints)
    weights = [weight for block in cluster.blocks for weight in (*block.weights, block.scale)]
    weights += _weights(network, events.diagrams, met)
    if not parents:
        pairs = cache(lambda: _pairs(network, cluster.variables, [*constraints, *weights]))
        return Block(cluster.variables, cluster.parents, constraints, weights=tuple(weights), pairs=pairs)
    totals = sum_out(bench, [*constraints, *weights], {v: network.coins[v] for v in cluster.variables})
    return Block(
        cluster.variables, cluster.parents, constraints, bench.power(bench.product(totals), -1), tuple(weights)
    )


def _weights(network: Network, events: list[Diagram], met: _Met) -> list[Diagram]:
    """The tilt, as one diagram for each set of variables."""
    bench, factors = network.bench, dict[frozenset[int], list[Diagram]]()
    for (score, _), tilt in zip(met.demands, met.fit.tilt.tolist(), strict=True):
        values = {0.0: 0.0, 1.0: tilt * float(score.if_true), -1.0: tilt * float(score.if_false)}
        factor = bench.rewrite(events[score.event], value=values.__getitem__)
        factors.setdefault(support(factor), []).append(factor)
    return [bench.product(same) for same in factors.values()]


def _pairs(network: Network, variables: tuple[int, ...], weights: list[Diagram]) -> Array:
    literals = {n: network.bench.decide(variable, -1.0, 1.0) for n, variable in enumerate(variables)}
    sides = [Score(number, *side) for number in literals for side in ((0, 1), (1, 0))]
    layers = trellis.scored(lay_out(variables, network.coins, weights, literals, 2 * MAX_STATES), sides)
    chosen = trellis.choices(layers, np.zeros(len(sides)))[1]
    return trellis.products(layers, chosen, trellis.flows(layers, chosen, np.ones(1))[0], len(sides))[0]


def by_regions(network: Network, cluster: Cluster) -> Block | Mapping[int, float]:
    """Level 1 for a cluster with no parents: each statement holds in its own region, and all share one matrix."""
    events = _Events(network, cluster)
    weights = [factor for block in cluster.blocks for factor in block.factors]
    layers, copies = regions(network.coins, weights, events.diagrams, 1, MAX_STATES)
    rows = {variable: row for row, variable in enumerate(cluster.variables, 1)}
    entries = [(rows[copy[0]] * (len(copy) > 1), rows[copy[-1]]) for copy in copies]
    ties = [Score(len(events.diagrams) + number, 1, -1) for number in range(len(copies))]
    size = len(rows) + 1
    if len(events.demands) + len(ties) > MAX_UNKNOWNS:
        raise LimitExceeded(
            f"{len(cluster.stated):,} stated probabilities on {len(rows):,} atoms all bear on one another, which takes "
            f"over {MAX_UNKNOWNS:,} unknowns; state fewer, or give the conditions an order with no cycle"
        )
    matrices = {}

    def solve(demands: list[_Demand], measured: list[Score]) -> tuple[Fit, Array] | None:
        tilted = [demand.score for demand in demands] + ties
        objective = Agreement(log_total(trellis.scored(layers, tilted), len(tilted)), len(tilted), entries, size)
        holds = len(demands) > len(events.demands)
        one_sided = np.array([demand.one_sided for demand in demands] + [False] * (len(ties) + size))
        if (fit := minimise(objective, one_sided, _ROUGHLY, _HOLDING_STEPS if holds else MAX_STEPS)) is None:
            return None
        matrices[id(fit)] = objective.matrix(fit.tilt)
        return fit, _averages(layers, tilted, fit.tilt[: len(tilted)], measured, 0) if measured else np.zeros(0)

    with one_thread():
        met = events.meet(solve) if layers else None
    if met is None:
        return {}
    # Literal 2r + t is (1 ± s)/2, for the sign s of row r.
    literals = np.hstack([np.ones((2 * len(rows), 1)), np.kron(np.eye(len(rows)), [[-1], [1]])]) / 2
    matrix = matrices[id(met.fit)]
    np.fill_diagonal(matrix, 1)
    pairs = np.maximum(literals @ matrix @ literals.T, TINY) * (1 - np.kron(np.eye(len(rows)), [[0, 1], [1, 0]]))
    return Block(cluster.variables, cluster.parents, (), pairs=lambda: pairs, countable=False)
