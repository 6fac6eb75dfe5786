"""The sum-of-squares relaxation: a moment matrix, updated on one likelihood after another.

The graph's `rows` and their ancestors get rows of the matrix. Other variables are summed out of the evidence, where
that is cheap. Level k (§2.4.4) adds the conjunctions that matter most: a few *pivots* are chosen, and every row is
conjoined with each of up to 4^k ways for them to be. The lifted matrix then falls apart into one for each case.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product as combinations_of
from math import log, prod
from typing import Any, NamedTuple

import numpy as np

from logicprob.errors import LimitExceeded
from logicprob.inference import update
from logicprob.inference.correlated import among
from logicprob.inference.elimination import eliminate, plan, simplified, without_plates
from logicprob.inference.extension import FEW, Conditional, as_conditionals, extend, passing
from logicprob.inference.graph import ZERO, Block, Factor, Graph, aligned, indicator, product, restricted, sizes
from logicprob.inference.moments import State, expectations, membership, most_even, weights
from logicprob.solvers.linalg import one_thread
from logicprob.solvers.problem import Array, Solver

MAX_ROWS = 6000
AUTO_ROWS = 320  # that "auto" spends, conjunctions included
KEPT_BYTES = 150_000_000  # of matrices, saved from one question to the next
_PLATE = 1 << 18  # entries in one table, in summing out a plate
_ANSWER = 1 << 60  # a variable that agrees with the one asked about, and has no row


class _Case(NamedTuple):
    """What is left of the problem, once the pivots have values."""

    log_weight: float
    steps: list[Conditional | Block]
    unlisted: set[int]
    likelihoods: list[Factor]


class Relaxation:
    def __init__(self, graph: Graph, level: int | None, solve: Solver, kept: dict[Any, State]) -> None:
        """With no level, it is 2 if `AUTO_ROWS` are enough."""
        self.graph, self.asked, self.solve, self.kept = graph, level, solve, kept
        self.level, self.rows = level or 1, 0

    def marginal(self, variable: int) -> Array:
        question = Factor((variable, _ANSWER), indicator(np.eye(2)))
        with one_thread():
            return np.asarray(np.logaddexp.reduce([self.sides(case) for case in self.cases([question], [])]))

    def sides(self, case: _Case) -> Array:
        """The log weight of the case together with each answer."""
        # The question joins the last likelihood, and so is updated by Bayes' rule itself.
        earlier = [own for own in case.likelihoods if _ANSWER not in own.scope]
        last = [own for own in case.likelihoods if _ANSWER in own.scope]
        if earlier and prod(sizes([*last, earlier[-1]]).values()) <= 4 * FEW:
            last.append(earlier.pop())
        state, (scope, table) = self.state(case, earlier), product(last)
        local = self.local(state, case, scope[:-1])
        with np.errstate(divide="ignore"):
            sides = np.logaddexp.reduce((table + np.log(local)[..., None]).reshape(-1, 2))
        return np.asarray(sides + case.log_weight + state.log_chance)

    def pairs(self, variables: Sequence[int]) -> Array:
        with one_thread():
            logs, matrices = [], []
            for case in self.cases([], variables):
                joint, literals, log_chance = self.state(case, case.likelihoods)
                logs.append(case.log_weight + log_chance)
                matrices.append(among(joint, [0, *(literals[variable][0] // 2 for variable in variables)]))
            shares = np.exp(logs - np.logaddexp.reduce(logs))
            return update.definite(np.tensordot(shares, matrices, 1))[3::2, 3::2]

    def cases(self, questions: list[Factor], wanted: Sequence[int]) -> Iterator[_Case]:
        steps, likelihoods = _arranged(self.graph, questions, wanted)
        keep = {*self.graph.rows, *wanted, *sizes(likelihoods)}
        unlisted = passing(steps, keep)
        rows = sum(len(step.variables) if isinstance(step, Block) else step[0] not in unlisted for step in steps)
        if rows > MAX_ROWS:
            raise LimitExceeded(f"this needs more than {MAX_ROWS:,} rows; consider fewer related sentences")
        level, room = (self.asked, MAX_ROWS) if self.asked else (2, AUTO_ROWS)
        pivots = _pivots(steps, likelihoods, min(4 ** min(level, 7), room // max(rows, 1)) if level > 1 else 1)
        self.level, self.rows = self.asked or 1 + bool(pivots), 0
        for values in combinations_of(*map(range, pivots.values())):
            case = _within(steps, unlisted - pivots.keys(), likelihoods, dict(zip(pivots, values, strict=True)))
            if case.log_weight > ZERO or not any(values):
                self.rows += rows
                yield case

    def state(self, case: _Case, likelihoods: list[Factor]) -> State:
        """The prior, updated on each likelihood in turn."""
        keys = [hash((tuple(map(_content, case.steps)), *sorted(case.unlisted)))]
        for own in likelihoods:
            keys.append(hash((keys[-1], _content((0, own)))))
        done = max((count for count, key in enumerate(keys) if key in self.kept), default=None)
        if done is None:
            prior = extend(case.steps, case.unlisted)
            done, self.kept[keys[0]] = 0, State(update.project(prior.joint, self.solve), prior.literals)
        state = self.kept[keys[done]] = self.kept.pop(keys[done])
        for key, own in zip(keys[done + 1 :], likelihoods[done:], strict=True):
            state = self.kept[key] = self.condition(state, case, own)
        while len(self.kept) > 4096 or sum(old.joint.nbytes for old in self.kept.values()) > KEPT_BYTES:
            del self.kept[next(iter(self.kept))]
        return state

    def condition(self, state: State, case: _Case, likelihood: Factor) -> State:
        scope, table = likelihood
        local = self.local(state, case, scope)
        table = np.where(local > 0, table, ZERO)
        if (top := table.max()) == ZERO:
            return state._replace(log_chance=ZERO)
        chances = weights(likelihood.table - top).clip(max=1)
        column = expectations(state, scope[:-1], chances @ state.joint[np.array(state.literals[scope[-1]])])
        # These variables need no estimate of third moments.
        values = np.indices(table.shape).reshape(len(scope), -1)
        holds = np.vstack([membership(size)[:, own] for size, own in zip(table.shape, values, strict=True)])
        literals = np.concatenate(
            [np.arange(own[0] & ~1, own[-1] + 1) for own in map(state.literals.get, scope) if own]
        )
        posterior = (local * chances).ravel()
        pairs = (holds * posterior) @ holds.T
        if not column[1] > 0:
            column = state.joint.diagonal() * posterior.sum()
        column[literals] = pairs.diagonal()
        joint = update.condition(state.joint, column, literals[np.argwhere(pairs == 0)].tolist(), self.solve)
        return State(joint, state.literals, state.log_chance + top + log(max(posterior.sum(), 1e-300)))

    def local(self, state: State, case: _Case, variables: Sequence[int]) -> Array:
        """The joint distribution of a few variables, as the matrix and the zeros of their tables suggest it."""
        allowed = np.ones([len(state.literals[variable]) for variable in variables], dtype=bool)
        for step in case.steps:
            if not isinstance(step, Block) and len(step[1].scope) > 2 and set(step[1].scope).issubset(variables):
                allowed &= aligned(step[1], variables) > ZERO
        return most_even(state, variables, allowed)


def _content(step: Conditional | Block) -> int:
    if isinstance(step, Block):
        return hash((step.variables, b"" if step.pairs is None else step.pairs.tobytes()))
    return hash((step[0], step[1].scope, step[1].table.tobytes()))


def _arranged(
    graph: Graph, questions: list[Factor], wanted: Sequence[int]
) -> tuple[list[Conditional | Block], list[Factor]]:
    """The prior over the rows, and the evidence as likelihoods on them."""
    known_by_pairs = [variable for block in graph.blocks if block.pairs is not None for variable in block.variables]
    in_mind = [*graph.rows, *wanted, *known_by_pairs]
    needed = graph.ancestral([*in_mind, *sizes(questions)]).blocks
    ancestors = set(in_mind)
    for block in reversed(needed):
        if not ancestors.isdisjoint(block.variables):
            ancestors.update(block.variables, block.parents)
    steps, left_over = as_conditionals([block for block in needed if block.variables[0] in ancestors])
    keep = ancestors | {_ANSWER}
    rest = [own for block in needed if block.variables[0] not in ancestors for own in block.factors]
    rest, plates = without_plates([*rest, *graph.evidence], graph.plates, keep, _PLATE)
    if plates:
        raise LimitExceeded('so many individuals with these unknowns are too tangled for a level; use level="auto"')
    rest = simplified([*rest, *questions], keep)
    rest = eliminate(rest, plan(rest, keep, 16 * FEW)[0])
    remaining = {variable: size for variable, size in sizes(rest).items() if variable not in keep}
    steps += [(variable, Factor((variable,), np.full(size, -log(size)))) for variable, size in remaining.items()]
    return steps, _lumped(steps, [*left_over, *rest])


def _lumped(steps: Sequence[Conditional | Block], likelihoods: list[Factor]) -> list[Factor]:
    """Overlapping likelihoods are joined while they stay narrow, since then their order cannot matter.

    Each also takes in the nearby tables of three variables or more, which pairs cannot remember.
    """
    lumps: list[Factor] = []

    def join(new: Factor) -> bool:
        touching = [own for own in lumps if not set(own.scope).isdisjoint(new.scope)]
        counts = sizes([new, *touching])
        if not touching or prod(size for variable, size in counts.items() if variable != _ANSWER) > FEW:
            return False
        lumps[:] = [*(own for own in lumps if not any(own is other for other in touching)), product([*touching, new])]
        return True

    for own in likelihoods:
        if not join(own):
            lumps.append(own)
    tables = [step[1] for step in steps if not isinstance(step, Block) and len(step[1].scope) > 2]
    if prod(sizes(tables).values()) <= FEW:
        for scope, table in tables * 2:
            join(Factor(scope, np.zeros(table.shape)))
    return lumps


def _pivots(steps: Sequence[Conditional | Block], likelihoods: list[Factor], most: int) -> dict[int, int]:
    """The variables on which most depends, each after its parents, with their sizes: up to so many cases in all."""
    tables = dict(step for step in steps if not isinstance(step, Block)) if most > 1 else {}
    uses = Counter(variable for own in likelihoods if len(own.scope) > 1 for variable in own.scope)
    stake = defaultdict[int, float](float, uses)
    for variable, (scope, _) in reversed(tables.items()):
        for parent in (other for other in scope if other != variable):
            stake[parent] += 1 + stake[variable] / len(scope)
    counts, pivots = sizes(tables.values()), dict[int, int]()
    while ready := [
        variable
        for variable, (scope, _) in tables.items()
        if stake[variable] > 1
        and set(scope) - pivots.keys() == {variable}
        and counts[variable] * prod(pivots.values()) <= most
    ]:
        chosen = max(ready, key=stake.__getitem__)
        pivots[chosen] = counts[chosen]
    return pivots


def _within(
    steps: list[Conditional | Block], unlisted: set[int], likelihoods: list[Factor], values: dict[int, int]
) -> _Case:
    own_steps: list[Conditional | Block] = []
    rest = [restricted(own, values) for own in likelihoods]
    for step in steps:
        if isinstance(step, Block):
            own_steps.append(step)
        elif step[0] in values:
            rest.append(restricted(step[1], values))
            size = sizes([step[1]])[step[0]]
            own_steps.append((step[0], Factor((step[0],), indicator(np.arange(size) == values[step[0]]))))
        else:
            own_steps.append((step[0], restricted(step[1], values)))
    constant = sum(float(own.table) for own in rest if not own.scope)
    return _Case(constant, own_steps, unlisted, [own for own in rest if own.scope])
