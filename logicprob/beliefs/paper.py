"""The literal prior of §3.5: maximise Ψ = Σ 2^−K(φ) log P(φ) over the considered sentences and their pairs.

Each sentence counts with its negation, and each pair with its four cells. Alone, Ψ is greatest at a
singular matrix, which no update could leave, so a little entropy is added (§6.1.1).
"""

from contextlib import suppress
from itertools import combinations
from math import exp

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from logicprob.beliefs.correlated import TINY, Correlated, unsettled
from logicprob.beliefs.diagrams import ONE, ZERO, Diagram, TooLarge, Workbench
from logicprob.beliefs.moments import State
from logicprob.beliefs.network import FAIR, Block, Network
from logicprob.beliefs.prior import Prior
from logicprob.beliefs.tables import from_table, table
from logicprob.errors import LimitExceeded, SolverError
from logicprob.logic.grounding import Situation
from logicprob.logic.prover import Prover
from logicprob.solvers import alternating
from logicprob.solvers.problem import Array, Cells, Problem, Scoring, Solver
from logicprob.syntax.canonical import negate
from logicprob.syntax.complexity import size
from logicprob.syntax.trees import Sentence

MAX_ROWS = 2000
_FEW_ROWS = 30  # for Newton's method on every entry, which is accurate however light the weights
_MAX_ROOTS, _MAX_WORLDS = 12, 300
_BUDGET = 3_000_000
_RIDGE = 1e-5  # rows can be linearly dependent

Cell = tuple[int, ...]  # one literal or two, numbered as in `moments`, with `true` as row 0


def _bits(network: Network, variable: int) -> int:
    """A row that is only part of a considered sentence weighs nothing."""
    return min(size(network.names[variable]), 10**6) if variable in network.in_mind else 10**6


def _cells(network: Network, prior: Prior, variables: list[int]) -> dict[Cell, tuple[Diagram, float]]:
    """Each cell's worlds, and its weight as a multiple of the entropy's."""
    bench = network.bench = Workbench(_BUDGET)
    allowed = bench.product(network.blocks[network.roots[0]].constraints)
    worlds, bits = {}, {}
    for row, variable in enumerate(variables, 1):
        form = network.names[variable]
        for truth in (False, True):
            worlds[2 * row + truth] = bench.times(allowed, network.spell(form, {}, truth))
            bits[2 * row + truth] = _bits(network, variable)
    pairs = [(a, b) for a, b in combinations(worlds, 2) if a // 2 != b // 2]
    lightest = min(bits.values())
    return {
        cell: (
            bench.product(worlds[literal] for literal in cell),
            exp(prior.log_weight(sum(bits[literal] + 3 for literal in cell) - 3 - lightest)) / prior.entropy,
        )
        for cell in [(literal,) for literal in worlds] + pairs
    }


def over_worlds(network: Network, prior: Prior, solve: Solver) -> Network:
    """The network with its roots distributed as Ψ would have them. Raises `TooLarge` if they are many."""
    roots, network = network.roots, network.for_question()
    if len(roots) > _MAX_ROOTS:
        raise TooLarge
    cells = _cells(network, prior, network.in_mind).values()
    members = np.array([table(worlds, roots).ravel() == ONE for worlds, _ in cells])
    possible, scored = members.any(axis=0), members.any(axis=1)
    count = int(possible.sum())
    if count > _MAX_WORLDS:
        raise TooLarge
    # The probabilities of the worlds are the diagonal of a matrix, whose logdet is then their entropy term.
    diagonal = sparse.csr_array((np.ones(count), (range(count), np.arange(count) * (count + 1))), (count, count**2))
    scoring = Scoring(
        Cells(sparse.csr_array(members[scored][:, possible].astype(float)) @ diagonal, np.zeros(scored.sum())),
        np.array([weight for _, weight in cells])[scored],
        Cells(sparse.csr_array(np.ones((1, count))) @ diagonal, np.array([-1.0])),
        np.eye(count) / count,
    )
    free = np.diag(np.full(count, np.inf))
    logs = np.full(members.shape[1], ZERO)
    found = solve(Problem(np.zeros((count, count)), -free, free, scoring=scoring))
    logs[possible] = np.log(np.maximum(found.diagonal(), TINY))
    block = Block(roots, frozenset(), (from_table(network.bench, logs, roots),))
    for variable in roots:
        network.blocks[variable], network.coins[variable] = block, FAIR
    return network


def over_moments(network: Network, situation: Situation, prior: Prior, solve: Solver) -> State:
    variables = sorted(v for block in network.ancestry(network.in_mind) for v in block.variables)
    if len(variables) > MAX_ROWS:
        raise LimitExceeded(f'this prior takes {MAX_ROWS:,} related rows, not {len(variables):,}; use prior="default"')
    rows = {variable: row for row, variable in enumerate(variables, 1)}
    if len(variables) <= _FEW_ROWS:
        with suppress(SolverError):  # Newton's method can jam on cells of tiny weight
            return State(_over_few_rows(network, prior, variables, solve), rows)
    return State(_over_many_rows(network, situation, prior, variables), rows)


def _over_few_rows(network: Network, prior: Prior, variables: list[int], solve: Solver) -> Array:
    network, count = network.for_question(), len(variables) + 1
    cells = _cells(network, prior, variables)
    # The matrix holds E[st] for signs s, t = ±1, and each cell is affine in it.
    every = _affine(list(cells), count)
    worlds = [diagram for diagram, _ in cells.values()]
    possible = np.array([diagram != ZERO for diagram in worlds])
    # Local coherence: a cell with no world is 0, and cells with the same worlds are equal.
    first: dict[Diagram, int] = {}
    twins = np.array([first.setdefault(diagram, number) for number, diagram in enumerate(worlds)])
    same = sparse.eye_array(len(twins), format="csr")
    ties = (same - sparse.diags_array(possible.astype(float)) @ same[twins])[
        ~possible | (twins != np.arange(len(twins)))
    ]

    # Equal chances for all worlds meet every constraint, so the solver starts there.
    fair = dict.fromkeys(network.roots, FAIR)
    chances = np.exp(np.array([network.bench.average(diagram, fair) for diagram in worlds]))
    signs = np.kron(np.eye(count), [-1, 1])
    start = signs @ _joint(list(cells), chances / chances[:2].sum(), count) @ signs.T + _RIDGE * np.eye(count)
    scoring = Scoring(
        Cells(every.coefficients[possible], every.offsets[possible]),
        np.array([weight for _, weight in cells.values()])[possible] + 1,
        Cells(ties @ every.coefficients, ties @ every.offsets),
        start,
    )
    lower, upper = (np.where(np.eye(count), 1 + _RIDGE, bound) for bound in (-np.inf, np.inf))
    found = every.at(solve(Problem(np.zeros((count, count)), lower, upper, scoring=scoring)))
    return _joint(list(cells), np.maximum(found, TINY) * possible, count)


def _over_many_rows(network: Network, situation: Situation, prior: Prior, variables: list[int]) -> Correlated:
    count, forms = len(variables), [network.names[variable] for variable in variables]
    literals = [literal for form in forms for literal in (negate(form), form)]
    bits = np.array([_bits(network, variable) for variable in variables])
    lengths = bits[:, None] + bits + 3
    np.fill_diagonal(lengths, bits)
    # The solver meets each pair twice, and a row alone once.
    weights = (np.exp(prior.log_weight(1) * (lengths - bits.min())) / prior.entropy + 1) * (1 + np.eye(count))
    possible = _possible_pairs(Prover(situation.theory + situation.assumed, literals, situation.computed), literals)
    cells = np.ascontiguousarray(possible.reshape(count, 2, count, 2).transpose(1, 3, 0, 2))
    matrix = alternating.solve_pairs(alternating.PairProblem(weights, cells, _twins(literals, possible)))
    means = matrix[0, 1:] / matrix[0, 0]
    covariance = matrix[1:, 1:] - np.outer(matrix[0, 1:], means)
    deviation = np.sqrt(covariance.diagonal())
    halves = np.maximum(1 + np.outer(means, [-1, 1]), TINY) * possible.diagonal().reshape(-1, 2)
    marginals = np.vstack([[0, 1], halves / halves.sum(axis=1, keepdims=True)])
    live = unsettled(marginals) - 1
    correlations = (covariance / np.outer(deviation, deviation))[np.ix_(live, live)]
    return Correlated(marginals, correlations, np.array(np.nonzero(~possible)) + 2)


def _possible_pairs(prover: Prover, literals: list[Sentence]) -> NDArray[np.bool_]:
    """For each two literals, whether they can both hold, as far as propagation tells."""
    places = {prover.literal(literal): place for place, literal in enumerate(literals)}
    possible: NDArray[np.bool_] = np.kron(np.eye(len(literals) // 2), [[0, 1], [1, 0]]) == 0
    for place, literal in enumerate(literals):
        implied = prover.propagate(literal)
        excluded = slice(None) if implied is None else [places[-number] for number in implied if -number in places]
        possible[place, excluded] = possible[excluded, place] = False
    return possible


def _twins(literals: list[Sentence], possible: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Pairs of cells that are one event: with a literal that implies its other members, a conjunction is its last."""
    count, numbers = len(literals) // 2, {literal: number for number, literal in enumerate(literals)}
    places = np.arange(4 * count**2).reshape(2, 2, count, count).transpose(2, 0, 3, 1).reshape(2 * count, 2 * count)
    found = [np.empty((2, 0), np.intp)]
    for form, number in numbers.items():
        if form.op == "conjunction" and all(member in numbers for member in form.args):
            members = np.array([numbers[member] for member in form.args])
            unimplied = possible[members ^ 1]
            others = np.flatnonzero((unimplied.sum(axis=0) == 1) & possible[number])
            last = members[unimplied[:, others].argmax(axis=0)]
            found += [np.array([side[number, others], side[last, others]]) for side in (places, places.T)]
    return np.hstack(found)


def _affine(cells: list[Cell], count: int) -> Cells:
    """P(a ∧ b) = (1 ± E[s] ± E[t] ± E[st]) / 4, and P(a) = (1 ± E[s]) / 2."""
    entries = []
    for number, cell in enumerate(cells):
        signed = [(0, 1), *((literal // 2, 1 if literal % 2 else -1) for literal in cell)]
        entries += [(number, i * count + j, s * t / 2 ** len(cell)) for (i, s), (j, t) in combinations(signed, 2)]
    numbers, places, values = zip(*entries, strict=True)
    coefficients = sparse.csr_array((values, (numbers, places)), (len(cells), count**2))
    return Cells(coefficients, np.array([0.5 ** len(cell) for cell in cells]))


def _joint(cells: list[Cell], values: Array, count: int) -> Array:
    joint = np.zeros((2 * count, 2 * count))
    for cell, value in zip(cells, values, strict=True):
        joint[cell[0], cell[-1]] = joint[cell[-1], cell[0]] = value
    joint[1, 1] = 1
    joint[1, :] = joint[:, 1] = joint.diagonal()
    return joint
