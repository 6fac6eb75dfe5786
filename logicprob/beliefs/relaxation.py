"""Beliefs at level 1: a moment matrix, updated on one lump of evidence after another."""

from collections.abc import Hashable, Iterator, MutableMapping, Sequence
from math import log

import numpy as np

from logicprob.beliefs import update
from logicprob.beliefs.correlated import among
from logicprob.beliefs.diagrams import ONE, ZERO, Coin, Decision, Diagram, Workbench, coin, largest, support
from logicprob.beliefs.evidence import Level, Likelihood
from logicprob.beliefs.extension import extend, left_over
from logicprob.beliefs.lifting import Case, cases, within
from logicprob.beliefs.lumps import FEW, Lump, choose_rows, lump
from logicprob.beliefs.moments import State, expectations, values
from logicprob.beliefs.network import Block, Network
from logicprob.beliefs.tables import most_even, pair_table, table
from logicprob.errors import LimitExceeded
from logicprob.solvers.linalg import one_thread
from logicprob.solvers.problem import Array, Solver

MAX_ROWS = 6000
AUTO_ROWS = 320  # that "auto" spends, conjunctions included
_BUDGET = 3_000_000
_RULED_OUT = -1e5  # the log chance of what cannot be; finite, so that a lone case still answers


class Relaxation:
    def __init__(
        self,
        network: Network,
        evidence: list[Likelihood],
        level: Level,
        start: State,
        solve: Solver,
        kept: MutableMapping[tuple[Hashable, ...], State],
    ) -> None:
        """`start` holds the rows whose prior is given. `kept` saves matrices between questions."""
        self.network, self.evidence, self.start, self.solve, self.kept = network, evidence, start, solve, kept
        self.asked = self.level = level
        self.rows = 0
        self.bench = Workbench(_BUDGET)

    def marginal(self, variable: int) -> Coin:
        question = Likelihood("asked", self.bench.agreement([variable], self.network.answer))
        with one_thread():
            sides = [self.sides(*case) for case in self.arrange([*self.evidence, question], [])]
        false, true = np.logaddexp.reduce(sides)
        return coin(float(true - false))

    def sides(self, case: Case, blocks: list[Block], lumps: list[Lump]) -> Array:
        """The log weight of the case together with each answer."""
        answer = self.network.answer
        # The question is a row before the last lump arrives, and so is updated by Bayes itself.
        earlier = [other for other in lumps if answer not in other.variables]
        last = [other for other in lumps if answer in other.variables] + earlier[-1:]
        variables = sorted(frozenset[int]().union(*[other.variables for other in last]) - {answer})
        state = self.state(case, blocks, earlier[:-1])
        both, top = self.relative(self.bench.product(other.diagram for other in last), state)
        sides = [self.bench.restrict(both, {answer: truth}) for truth in (False, True)]
        if len(variables) <= FEW:
            weights = self.local(state, variables, case.values)
            chances = [np.vdot(weights, values(table(side, variables))) for side in sides]
        else:
            chances = list(expectations(state, sides)[:, 1])
        return np.log(np.maximum(chances, 1e-300)) + (case.log_prior + state.log_chance + top)

    def pairs(self, variables: Sequence[int]) -> Array:
        with one_thread():
            weights, matrices = [], []
            for case, blocks, lumps in self.arrange(self.evidence, variables):
                joint, rows, log_chance = self.state(case, blocks, lumps)
                weights.append(case.log_prior + log_chance)
                matrices.append(among(joint, [0, *(rows[variable] for variable in variables)]))
            shares = np.exp(weights - np.logaddexp.reduce(weights))
            return update.definite(np.tensordot(shares, matrices, 1))[3::2, 3::2]

    def arrange(
        self, events: list[Likelihood], wanted: Sequence[int]
    ) -> Iterator[tuple[Case, list[Block], list[Lump]]]:
        """For each case, the blocks that get rows and the lumps of evidence."""
        blocks, likelihoods = choose_rows(self.network, events, wanted, frugal=self.asked != 1)
        rows = {variable for block in blocks for variable in block.variables}
        if len(rows) > MAX_ROWS:
            raise LimitExceeded(f"this needs more than {MAX_ROWS:,} rows; consider fewer related sentences")
        new = [block for block in blocks if block.variables[0] not in self.start.rows]
        level, budget = (self.asked, MAX_ROWS) if isinstance(self.asked, int) else (2, AUTO_ROWS)
        most = min(4 ** min(level, 7) if level > 1 else 1, budget // max(len(rows), 1))
        found = cases(self.network, new, likelihoods, most)
        self.rows = len(found) * len(rows)
        self.level = self.asked if isinstance(self.asked, int) else 1 + (len(found) > 1)
        for case in found:
            self.bench = Workbench(_BUDGET)
            own = [within(self.bench, block, case) for block in new]
            given = left_over(own) + likelihoods
            if case.values:
                given = [Likelihood(key, self.bench.restrict(diagram, case.values)) for key, diagram in given]
            settled = sum(diagram for _, diagram in given if not isinstance(diagram, Decision))
            lumps = lump(self.bench, self.network, given, rows, case.values)
            yield Case(case.values, case.log_prior + settled), own, lumps

    def state(self, case: Case, blocks: list[Block], lumps: list[Lump]) -> State:
        """The prior over these blocks, updated on each lump in turn."""
        rows = tuple((variable, self.network.names[variable]) for block in blocks for variable in block.variables)
        path = ((rows, *case.values.items()), *[other.key for other in lumps])
        done = max((len(key) for key in self.kept if key == path[: len(key)]), default=0)
        if not done:
            prior = extend(self.start, self.network, blocks)
            done, self.kept[path[:1]] = 1, State(update.project(prior.joint, self.solve), prior.rows)
        state = self.kept[path[:done]]
        for count in range(done, len(path)):
            state = self.kept[path[: count + 1]] = self.condition(state, lumps[count - 1], case.values)
        return state

    def condition(self, state: State, evidence: Lump, pivots: dict[int, bool]) -> State:
        diagram, top = self.relative(evidence.diagram, state)
        if not support(diagram):
            return state._replace(log_chance=state.log_chance + top)
        column = expectations(state, [diagram])[0]
        chance, excluded = column[1], []
        if len(evidence.variables) <= FEW:  # these rows need no estimate of third moments
            variables = sorted(evidence.variables)
            literals = np.array([2 * state.rows[variable] + truth for variable in variables for truth in (0, 1)])
            pairs = pair_table(self.local(state, variables, pivots) * values(table(diagram, variables)))
            if pairs.any():
                column[literals], chance = pairs.diagonal(), pairs[0, 0] + pairs[1, 1]
                excluded = literals[np.argwhere(pairs == 0)].tolist()
        joint = update.condition(state.joint, column, excluded, self.solve)
        return State(joint, state.rows, state.log_chance + top + log(max(chance, 1e-300)))

    def relative(self, diagram: Diagram, state: State) -> tuple[Diagram, float]:
        """A likelihood with the settled rows filled in, scaled so that its greatest value is 1, and that scale."""
        marginals = state.joint.diagonal().reshape(-1, 2)
        sides = {variable: marginals[state.rows[variable]] for variable in support(diagram) & state.rows.keys()}
        diagram = self.bench.restrict(diagram, {v: bool(pair[1]) for v, pair in sides.items() if not pair.all()})
        top = largest(diagram)
        return (ONE, _RULED_OUT) if top == ZERO else (self.bench.times(diagram, -top), top)

    def local(self, state: State, variables: list[int], pivots: dict[int, bool]) -> Array:
        """The joint distribution of a few rows, as the matrix and the constraints among them suggest it."""
        within = {*variables, *pivots}
        allowed = self.bench.product(
            self.bench.restrict(c, pivots) for c, own in self.network.wide_clauses if own <= within
        )
        return most_even(
            state.joint, [state.rows[variable] for variable in variables], table(allowed, variables) > ZERO
        )
