"""Beliefs at level 1: a moment matrix, updated on one lump of evidence after another."""

from collections.abc import Hashable, MutableMapping, Sequence
from math import log

import numpy as np

from logicprob.beliefs import update
from logicprob.beliefs.diagrams import ONE, ZERO, Coin, Diagram, Workbench, coin, largest, support
from logicprob.beliefs.evidence import Level, Likelihood
from logicprob.beliefs.extension import extend, left_over
from logicprob.beliefs.lumps import FEW, Lump, choose_rows, lump
from logicprob.beliefs.moments import State, expectations, values
from logicprob.beliefs.network import Block, Network
from logicprob.beliefs.tables import most_even, pair_table, table
from logicprob.errors import LimitExceeded
from logicprob.solvers.linalg import one_thread
from logicprob.solvers.problem import Array, Solver

MAX_ROWS = 6000
_BUDGET = 3_000_000


class Relaxation:
    def __init__(
        self,
        network: Network,
        evidence: list[Likelihood],
        level: int,
        start: State,
        solve: Solver,
        kept: MutableMapping[Hashable, State],
    ) -> None:
        """`start` holds the rows whose prior is given. `kept` saves matrices between questions."""
        self.network, self.evidence, self.start, self.solve, self.kept = network, evidence, start, solve, kept
        self.level: Level = level
        self.rows, self.bench = 0, Workbench(_BUDGET)

    def marginal(self, variable: int) -> Coin:
        answer = self.network.answer
        blocks, lumps = self.arrange(
            [*self.evidence, Likelihood("asked", self.bench.agreement([variable], answer))], []
        )
        # The question is a row before the last lump arrives, and so is updated by Bayes itself.
        earlier = [other for other in lumps if answer not in other.variables]
        last = [other for other in lumps if answer in other.variables] + earlier[-1:]
        variables = sorted(frozenset[int]().union(*[other.variables for other in last]) - {answer})
        with one_thread():
            state = self.state(blocks, earlier[:-1])
            both = self.relative(self.bench.product(other.diagram for other in last), state)
            sides = [self.bench.restrict(both, {answer: truth}) for truth in (False, True)]
            if len(variables) <= FEW:
                weights = self.local(state, variables)
                chances = [np.vdot(weights, values(table(side, variables))) for side in sides]
            else:
                chances = list(expectations(state, sides)[:, 1])
        false, true = np.maximum(chances, 1e-300)
        return coin(log(true) - log(false))

    def pairs(self, variables: Sequence[int]) -> Array:
        with one_thread():
            joint, rows = self.state(*self.arrange(self.evidence, variables))
            chosen = np.array([0] + [rows[variable] for variable in variables])
            literals = (2 * chosen[:, None] + [0, 1]).ravel()
            return update.definite(joint[np.ix_(literals, literals)])[3::2, 3::2]

    def arrange(self, events: list[Likelihood], wanted: Sequence[int]) -> tuple[list[Block], list[Lump]]:
        blocks, likelihoods = choose_rows(self.network, events, wanted)
        rows = {variable for block in blocks for variable in block.variables}
        self.rows = len(rows)
        if len(rows) > MAX_ROWS:
            raise LimitExceeded(f"this needs more than {MAX_ROWS:,} rows; consider fewer related sentences")
        new = [block for block in blocks if block.variables[0] not in self.start.rows]
        return new, lump(self.bench, self.network, left_over(new) + likelihoods, rows)

    def state(self, blocks: list[Block], lumps: list[Lump]) -> State:
        """The prior over these blocks, updated on each lump in turn."""
        rows = tuple((variable, self.network.names[variable]) for block in blocks for variable in block.variables)
        path = (rows, *[other.key for other in lumps])
        done = next((count for count in range(len(path), 0, -1) if path[:count] in self.kept), 0)
        if not done:
            prior = extend(self.start, self.network, blocks)
            done, self.kept[path[:1]] = 1, State(update.project(prior.joint, self.solve), prior.rows)
        state = self.kept[path[:done]]
        for count in range(done, len(path)):
            state = self.kept[path[: count + 1]] = self.condition(state, lumps[count - 1])
        return state

    def condition(self, state: State, evidence: Lump) -> State:
        diagram = self.relative(evidence.diagram, state)
        if not support(diagram):
            return state
        column = expectations(state, [diagram])[0]
        excluded = []
        if len(evidence.variables) <= FEW:  # these rows need no estimate of third moments
            variables = sorted(evidence.variables)
            literals = np.array([2 * state.rows[variable] + truth for variable in variables for truth in (0, 1)])
            pairs = pair_table(self.local(state, variables) * values(table(diagram, variables)))
            if pairs.any():
                column[literals] = pairs.diagonal()
                excluded = literals[np.argwhere(pairs == 0)].tolist()
        return State(update.condition(state.joint, column, excluded, self.solve), state.rows)

    def relative(self, diagram: Diagram, state: State) -> Diagram:
        """A likelihood with the settled rows filled in, scaled so that its greatest value is 1."""
        marginals = state.joint.diagonal().reshape(-1, 2)
        sides = {variable: marginals[state.rows[variable]] for variable in support(diagram) & state.rows.keys()}
        diagram = self.bench.restrict(diagram, {v: bool(pair[1]) for v, pair in sides.items() if not pair.all()})
        top = largest(diagram)
        return ONE if top == ZERO else self.bench.times(diagram, -top)

    def local(self, state: State, variables: list[int]) -> Array:
        """The joint distribution of a few rows, as the matrix and the constraints among them suggest it."""
        allowed = self.bench.product(clause for clause, own in self.network.wide_clauses if own.issubset(variables))
        return most_even(
            state.joint, [state.rows[variable] for variable in variables], table(allowed, variables) > ZERO
        )
