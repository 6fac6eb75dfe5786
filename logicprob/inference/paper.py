"""The literal prior of §3.5: maximise Ψ = Σ 2^−K(φ) log P(φ) over the considered sentences and their pairs.

Each sentence counts with its negation, and each pair with its four cells. Alone, Ψ is greatest at a
singular matrix, which no update could leave, so a little entropy is added (§6.1.1).
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from logicprob.errors import LimitExceeded, SolverError
from logicprob.inference.correlated import TINY, Correlated, unsettled
from logicprob.inference.graph import ZERO, Block, Factor, Graph, TooLarge, aligned, sizes
from logicprob.inference.queries import count_pairs, joint
from logicprob.inference.search import Search
from logicprob.solvers import alternating
from logicprob.solvers.problem import Array, Cells, Problem, Scoring, Solver

MAX_ROWS = 2000
_FEW_ROWS = 30  # for Newton's method on every entry, which is accurate however light the weights
_MAX_TABLE, _MAX_WORLDS = 1 << 12, 300
_RIDGE = 1e-5  # rows can be linearly dependent

Cell = tuple[int, ...]  # one literal or two; literal 2r + t says that row r has the truth value t


class Objective(NamedTuple):
    """The `blocks` say which worlds are possible. Each of the `rows` is a Boolean variable, with its complexity.

    A cell's weight is 2^(−bits / temper). Some rows are `conjunctions` of literals of others.
    """

    blocks: list[Block]
    rows: dict[int, int]
    temper: float
    entropy: float
    conjunctions: Mapping[int, Sequence[tuple[int, bool]]]

    def weights(self) -> Array:
        """Of each pair of rows, and on the diagonal of each alone, as a multiple of the entropy's."""
        bits = np.array(list(self.rows.values()))
        lengths = bits[:, None] + bits + 3
        np.fill_diagonal(lengths, bits)
        return np.asarray(2.0 ** ((bits.min() - lengths) / self.temper) / self.entropy)

    def cells(self) -> dict[Cell, float]:
        weights, literals = self.weights(), range(2 * len(self.rows))
        cells = [(a,) for a in literals] + [(a, b) for a, b in combinations(literals, 2) if a // 2 != b // 2]
        return {cell: weights[cell[0] // 2, cell[-1] // 2] for cell in cells}


def over_worlds(objective: Objective, roots: Sequence[int], solve: Solver) -> Factor:
    """The distribution of the variables that decide all the rows. Raises `TooLarge` if they are many."""
    graph = Graph(objective.blocks)
    counts = sizes(graph.factors())
    if prod(counts[root] for root in roots) > _MAX_TABLE:
        raise TooLarge
    scope, table = joint(graph, roots)
    possible = table > ZERO
    if (count := int(possible.sum())) > _MAX_WORLDS:
        raise TooLarge
    holds = []
    for row in objective.rows:
        for truth in (0, 1):
            fixed = Factor((row,), np.where(np.arange(2) == truth, 0, ZERO))
            holds.append(aligned(joint(Graph(graph.blocks, [fixed]), roots), scope)[possible] > ZERO)
    cells = objective.cells()
    members = np.array([holds[cell[0]] & holds[cell[-1]] for cell in cells])
    scored = members.any(axis=1)
    # The probabilities of the worlds are the diagonal of a matrix, whose logdet is then their entropy term.
    diagonal = sparse.csr_array((np.ones(count), (range(count), np.arange(count) * (count + 1))), (count, count**2))
    scoring = Scoring(
        Cells(sparse.csr_array(members[scored].astype(float)) @ diagonal, np.zeros(scored.sum())),
        np.array(list(cells.values()))[scored],
        Cells(sparse.csr_array(np.ones((1, count))) @ diagonal, np.array([-1.0])),
        np.eye(count) / count,
    )
    free, logs = np.diag(np.full(count, np.inf)), np.full(table.shape, ZERO)
    found = solve(Problem(np.zeros((count, count)), -free, free, scoring=scoring))
    logs[possible] = np.log(np.maximum(found.diagonal(), TINY))
    return Factor(scope, logs)


def over_moments(objective: Objective, solve: Solver) -> Array:
    """The probability of each two literals of the rows."""
    if (count := len(objective.rows)) > MAX_ROWS:
        raise LimitExceeded(f'this prior takes {MAX_ROWS:,} related rows, not {count:,}; use prior="default"')
    if count <= _FEW_ROWS:
        with suppress(SolverError, TooLarge):  # Newton's method can jam on cells of tiny weight
            return _over_few_rows(objective, solve)
    return _over_many_rows(objective)


def _over_few_rows(objective: Objective, solve: Solver) -> Array:
    rows, cells = list(objective.rows), objective.cells()
    count, places = len(rows) + 1, tuple(np.array([(cell[0], cell[-1]) for cell in cells]).T)
    # Under random weights on the worlds, two cells have the same probability only if they are the same event.
    rng, counts = np.random.default_rng(0), sizes(Graph(objective.blocks).factors())
    noise = [Factor((variable,), rng.normal(0, 0.1, size)) for variable, size in counts.items()]
    generic = count_pairs(Graph(objective.blocks, noise), rows)
    chances = generic[places]
    possible = chances > 0
    order = np.argsort(chances, kind="stable")
    starts = np.append(True, np.diff(chances[order]) > 1e-11 * chances[order][1:])
    twins = np.empty(len(cells), dtype=np.intp)
    twins[order] = order[starts][np.cumsum(starts) - 1]
    # Local coherence: a cell with no world is 0, and cells with the same worlds are equal.
    same = sparse.eye_array(len(twins), format="csr")
    ties = (same - sparse.diags_array(possible.astype(float)) @ same[twins])[
        ~possible | (twins != np.arange(len(twins)))
    ]
    # The matrix holds E[st] for signs s, t = ±1, and each cell is affine in it. Any true distribution is a start.
    every = _affine(list(cells), count)
    signs = np.vstack([np.eye(2 * len(rows))[:2].sum(axis=0), np.kron(np.eye(len(rows)), [-1, 1])])
    scoring = Scoring(
        Cells(every.coefficients[possible], every.offsets[possible]),
        np.array(list(cells.values()))[possible] + 1,
        Cells(ties @ every.coefficients, ties @ every.offsets),
        signs @ generic @ signs.T + _RIDGE * np.eye(count),
    )
    lower, upper = (np.where(np.eye(count), 1 + _RIDGE, bound) for bound in (-np.inf, np.inf))
    found = every.at(solve(Problem(np.zeros((count, count)), lower, upper, scoring=scoring)))
    pairs = np.zeros(generic.shape)
    pairs[places] = pairs[places[::-1]] = np.maximum(found, TINY) * possible
    return pairs


def _over_many_rows(objective: Objective) -> Array:
    count, possible = len(objective.rows), _possible_pairs(objective)
    weights = (objective.weights() + 1) * (1 + np.eye(count))  # the solver meets each pair twice, and a row alone once
    cells = np.ascontiguousarray(possible.reshape(count, 2, count, 2).transpose(1, 3, 0, 2))
    matrix = alternating.solve_pairs(alternating.PairProblem(weights, cells, _twins(objective, possible)))
    means = matrix[0, 1:] / matrix[0, 0]
    covariance = matrix[1:, 1:] - np.outer(matrix[0, 1:], means)
    deviation = np.sqrt(covariance.diagonal())
    halves = np.maximum(1 + np.outer(means, [-1, 1]), TINY) * possible.diagonal().reshape(-1, 2)
    marginals = halves / halves.sum(axis=1, keepdims=True)
    live = unsettled(marginals)
    correlations = (covariance / np.outer(deviation, deviation))[np.ix_(live, live)]
    return Correlated(marginals, correlations, np.array(np.nonzero(~possible)))[np.arange(2 * count)]


def _possible_pairs(objective: Objective) -> NDArray[np.bool_]:
    """For each two literals, whether they can both hold, as far as propagation tells."""
    search, rows = Search(Graph(objective.blocks).factors(), np.inf), list(objective.rows)
    possible = np.zeros((2 * len(rows), 2 * len(rows)), dtype=bool)
    for literal in range(2 * len(rows)):
        if (left := search.consequences(rows[literal // 2], literal % 2)) is not None:
            possible[literal] = (np.array([left[row] for row in rows])[:, None] & [1, 2]).ravel()
    return possible & possible.T


def _twins(objective: Objective, possible: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Pairs of cells that are one event: with a literal that implies its other members, a conjunction is its last."""
    count, numbers = len(objective.rows), {variable: row for row, variable in enumerate(objective.rows)}
    places = np.arange(4 * count**2).reshape(2, 2, count, count).transpose(2, 0, 3, 1).reshape(2 * count, 2 * count)
    found = [np.empty((2, 0), np.intp)]
    for variable, literals in objective.conjunctions.items():
        if variable in numbers and all(member in numbers for member, _ in literals):
            number, members = 2 * numbers[variable] + 1, np.array([2 * numbers[v] + truth for v, truth in literals])
            unimplied = possible[members ^ 1]
            others = np.flatnonzero((unimplied.sum(axis=0) == 1) & possible[number])
            last = members[unimplied[:, others].argmax(axis=0)]
            found += [np.array([side[number, others], side[last, others]]) for side in (places, places.T)]
    return np.hstack(found)


def _affine(cells: list[Cell], count: int) -> Cells:
    """P(a ∧ b) = (1 ± E[s] ± E[t] ± E[st]) / 4, and P(a) = (1 ± E[s]) / 2. Sign 0 is that of `true`."""
    entries = []
    for number, cell in enumerate(cells):
        signed = [(0, 1), *((1 + literal // 2, 1 if literal % 2 else -1) for literal in cell)]
        entries += [(number, i * count + j, s * t / 2 ** len(cell)) for (i, s), (j, t) in combinations(signed, 2)]
    numbers, places, values = zip(*entries, strict=True)
    coefficients = sparse.csr_array((values, (numbers, places)), (len(cells), count**2))
    return Cells(coefficients, np.array([0.5 ** len(cell) for cell in cells]))
