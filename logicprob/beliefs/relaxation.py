"""Beliefs at level 1: which variables get rows, and how the observations reach the matrix."""

from collections import Counter
from collections.abc import Hashable, MutableMapping, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from logicprob.beliefs import moments, update
from logicprob.beliefs.diagrams import ONE, ZERO, Coin, Diagram, TooLarge, Workbench, coin, largest, support
from logicprob.beliefs.evidence import Likelihood, without
from logicprob.beliefs.network import Block, Network, connected, within_budget
from logicprob.beliefs.tables import table
from logicprob.errors import LimitExceeded
from logicprob.solvers.linalg import one_thread
from logicprob.solvers.problem import Array, Solver
from logicprob.syntax.trees import Sentence

MAX_ROWS = 6000
FEW = 10  # overlapping observations on so few rows are conditioned on as one, which has no order
_PRIVATE_BUDGET = 20_000
_BUDGET = 3_000_000


class State(NamedTuple):
    joint: Array
    rows: dict[int, int]  # by variable


class _Lump(NamedTuple):
    key: Hashable
    diagram: Diagram
    variables: frozenset[int]


class Relaxation:
    """Hypotheses, considered sentences, and whatever two observations or questions share, are rows.

    A variable that only one of them depends on is summed out of that one's likelihood instead.
    """

    label = "level 1"

    def __init__(
        self,
        network: Network,
        evidence: list[Likelihood],
        start: State,
        solve: Solver,
        kept: MutableMapping[Hashable, State],
    ) -> None:
        """`start` holds the rows whose prior is given. `kept` saves matrices between questions."""
        self.network, self.evidence, self.start, self.solve, self.kept = network, evidence, start, solve, kept
        self.bench = Workbench(_BUDGET)

    def marginal(self, variable: int) -> Coin:
        answer = len(self.network.names)
        blocks, lumps = self.arrange([], Likelihood("question", self.bench.agreement([variable], answer)))
        # The question is a row before the last observation arrives, and so is updated by Bayes itself.
        asking = [lump for lump in lumps if answer in lump.variables]
        lumps = [lump for lump in lumps if answer not in lump.variables]
        last = asking + lumps[-1:]
        variables = frozenset[int]().union(*[lump.variables for lump in last]) - {answer}
        with one_thread():
            state = self.state(blocks, lumps[:-1])
            both = self.relative(self.bench.product(lump.diagram for lump in last), state)
            sides = [self.bench.restrict(both, {answer: truth}) for truth in (False, True)]
            if len(variables) <= FEW:
                weights = self.local(state, sorted(variables))
                chances = [np.vdot(weights, moments.values(table(side, sorted(variables)))) for side in sides]
            else:
                chances = list(moments.expectations(*state, sides)[:, 1])
        false, true = np.maximum(chances, 1e-300)
        return coin(log(true) - log(false))

    def pairs(self, variables: Sequence[int]) -> list[list[Coin]]:
        with one_thread():
            joint, rows = self.state(*self.arrange(variables, None))
            chosen = np.array([0] + [rows[variable] for variable in variables])
            literals = (2 * chosen[:, None] + [0, 1]).ravel()
            joint = update.definite(joint[np.ix_(literals, literals)])
        both = np.clip(joint[3::2, 3::2], 0, 1)
        with np.errstate(divide="ignore"):
            return np.stack([np.log1p(-both), np.log(both)], axis=-1).tolist()  # type: ignore[no-any-return]

    def arrange(self, wanted: Sequence[int], question: Likelihood | None) -> tuple[list[Block], list[_Lump]]:
        """The blocks that get rows, and the likelihoods over those rows."""
        network, answer = self.network, {len(self.network.names)}
        events = self.evidence + ([] if question is None else [question])
        shared = set(network.ancestry([*network.in_mind, *wanted]))
        needs = [[b for b in network.ancestry(support(event.diagram) - answer) if b not in shared] for event in events]
        reduced: list[Likelihood] = []
        bundles = self.bundles(needs)
        counts = Counter(block for _, blocks in bundles for block in blocks)
        shared.update(block for block, count in counts.items() if count > 1)
        for positions, blocks in bundles:
            private = [block for block in blocks if block not in shared]
            keys, diagrams = zip(*[events[position] for position in positions], strict=True)
            try:
                factors = without(Workbench(_PRIVATE_BUDGET), network, private, list(diagrams))
            except TooLarge:
                shared.update(private)
                factors = list(diagrams)
            reduced += [Likelihood((keys, number), factor) for number, factor in enumerate(factors)]
        blocks = [block for block in dict.fromkeys(network.blocks.values()) if block in shared]
        if sum(len(block.variables) for block in blocks) > MAX_ROWS:
            raise LimitExceeded(f"this needs more than {MAX_ROWS:,} rows; consider fewer related sentences")
        left_over = [
            Likelihood((block.variables, number), diagram)
            for block in blocks
            if not block.parents and block.variables[0] not in self.start.rows
            for number, diagram in enumerate(_joined(block)[1])
        ]
        lumps: list[_Lump] = []
        for key, diagram in left_over + reduced:
            if variables := support(diagram):
                lump = _Lump(key, diagram, variables)
                lumps = self.merged(lumps, lump) or [*lumps, lump]
        return blocks, self.widened(lumps, {variable for block in blocks for variable in block.variables})

    def bundles(self, needs: list[list[Block]]) -> list[tuple[list[int], list[Block]]]:
        """Events that turn on the same facts about individuals arrive as one, when the last of them does."""
        names = self.network.names
        personal = [[b.variables[0] for b in blocks if _is_personal(names[b.variables[0]])] for blocks in needs]
        links = [[-1 - position, *variables] for position, variables in enumerate(personal)]
        bundled = [sorted(-1 - item for item in group if item < 0) for group in connected(links)]
        return [
            (positions, list(dict.fromkeys(block for position in positions for block in needs[position])))
            for positions in sorted(bundled, key=max)
        ]

    def merged(self, lumps: list[_Lump], new: _Lump) -> list[_Lump] | None:
        """The lumps with `new` joined to those that it overlaps, if there are any and the result is narrow."""
        touching = [lump for lump in lumps if not lump.variables.isdisjoint(new.variables)]
        union = new.variables.union(*[lump.variables for lump in touching])
        if not touching or len(union - {len(self.network.names)}) > FEW:
            return None
        keys, diagrams, _ = zip(*touching, new, strict=True)
        apart = [lump for lump in lumps if lump.variables.isdisjoint(new.variables)]
        return [*apart, _Lump(keys, self.bench.product(diagrams), union)]

    def widened(self, lumps: list[_Lump], rows: set[int]) -> list[_Lump]:
        """Widen the lumps to take in nearby constraints on three rows or more, which pairs cannot remember."""
        unused = [_Lump(variables, ONE, variables) for _, variables in self.network.wide_clauses if variables <= rows]
        while True:
            waiting, unused = unused, []
            for clause in waiting:
                joined = self.merged(lumps, clause)
                lumps, unused = (lumps, [*unused, clause]) if joined is None else (joined, unused)
            if len(unused) == len(waiting):
                return lumps

    def local(self, state: State, variables: list[int]) -> Array:
        """The joint distribution of a few rows, as the matrix and the constraints among them suggest it."""
        allowed = self.bench.product(clause for clause, own in self.network.wide_clauses if own.issubset(variables))
        rows = [state.rows[variable] for variable in variables]
        return moments.most_even(state.joint, rows, table(allowed, variables) > ZERO)

    def state(self, blocks: list[Block], lumps: list[_Lump]) -> State:
        """The prior over these blocks, updated on each lump in turn."""
        names = tuple(self.network.names[variable] for block in blocks for variable in block.variables)
        variables = tuple(variable for block in blocks for variable in block.variables)
        path = (names, variables, *[lump.key for lump in lumps])
        known = next((count for count in range(len(lumps), -1, -1) if path[: 2 + count] in self.kept), None)
        state = self.prior(blocks) if known is None else self.kept[path[: 2 + known]]
        self.kept[path[: 2 + (known or 0)]] = state
        for count in range(known or 0, len(lumps)):
            state = self.condition(state, lumps[count])
            self.kept[path[: 3 + count]] = state
        return state

    def prior(self, blocks: list[Block]) -> State:
        new = [block for block in blocks if block.variables[0] not in self.start.rows]
        matrix = moments.Extension(*self.start, room=sum(len(block.variables) for block in new))
        for block in new:
            bench, coins = (
                Workbench(_BUDGET),
                {variable: self.network.coins[variable] for variable in block.variables},
            )
            weight = bench.times(block.constraints[0] if block.parents else _joined(block)[0], block.scale)
            if len(coins) == 1:
                [(variable, sides)] = coins.items()
                chances = [bench.times(bench.restrict(weight, {variable: t}), sides[t]) for t in (False, True)]
                matrix.add(variable, matrix.columns(chances))
            else:
                weight = bench.times(weight, -largest(weight))
                literals = [bench.literal(variable, truth) for variable in coins for truth in (False, True)]
                matrix.add_together(coins, [bench.times(weight, literal) for literal in literals])
        return State(update.project(matrix.joint, self.solve), matrix.rows)

    def relative(self, diagram: Diagram, state: State) -> Diagram:
        """A likelihood with the settled rows filled in, scaled so that its greatest value is 1."""
        marginals = state.joint.diagonal().reshape(-1, 2)
        open_rows = [(variable, marginals[state.rows[variable]]) for variable in support(diagram) & state.rows.keys()]
        diagram = self.bench.restrict(diagram, {v: bool(sides[1]) for v, sides in open_rows if not sides.all()})
        top = largest(diagram)
        return ONE if top == ZERO else self.bench.times(diagram, -top)

    def condition(self, state: State, lump: _Lump) -> State:
        diagram = self.relative(lump.diagram, state)
        if not support(diagram):
            return state
        column = moments.expectations(*state, [diagram])[0]
        excluded = []
        if len(lump.variables) <= FEW:  # these rows need no estimate of third moments
            variables = sorted(lump.variables)
            literals = np.array([2 * state.rows[variable] + truth for variable in variables for truth in (0, 1)])
            pairs = moments.pair_table(self.local(state, variables) * moments.values(table(diagram, variables)))
            if pairs.any():
                column[literals] = pairs.diagonal()
                excluded = literals[np.argwhere(pairs == 0)].tolist()
        return State(update.condition(state.joint, column, excluded, self.solve), state.rows)


def _is_personal(name: Sentence) -> bool:
    return name.op in ("atom", "equals") and bool(name.args)


def _joined(block: Block) -> tuple[Diagram, list[Diagram]]:
    """A block with no parents keeps its constraints apart. This joins those that fit, and lists the rest."""
    bench = Workbench(0)
    return within_budget(bench, list(block.constraints), bench.product)
