"""Linear programs over every distribution on a trellis's worlds. Such a distribution is a flow along its edges.

The solver only suggests multipliers. What they prove is then checked against every world, so its error can
widen a bound or miss a contradiction, and never the reverse.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from logicprob.solvers.problem import Array
from logicprob.solvers.trellis import Score, Trellis, cheapest

Row = tuple[Score, ...]  # a sum of scores

_ROUNDING = 1e-14
_OPTIONS = {"primal_feasibility_tolerance": 1e-9, "dual_feasibility_tolerance": 1e-9}


class Program(NamedTuple):
    """Over the distributions in which each of `at_least` averages 0 or more, and each of `exactly` averages 0."""

    trellis: Trellis
    events: int
    at_least: Sequence[Row]
    exactly: Sequence[Row]


class _Matrices:
    def __init__(self, program: Program) -> None:
        self.program = program
        balance, settled, state, edge = [], [], 0, 0
        for layer in program.trellis:
            possible = layer.log_weight > -np.inf
            edges = edge + np.arange(possible.sum())
            sources, targets = state + np.nonzero(possible)[0], state + len(possible) + layer.next[possible]
            balance += [(sources, edges, np.full(len(edges), -1.0)), (targets, edges, np.ones(len(edges)))]
            outcomes = layer.outcomes[possible]
            where, which = np.nonzero(outcomes)
            settled.append((2 * layer.events[which] + (outcomes[where, which] < 0), edge + where, np.ones(len(where))))
            state, edge = state + len(possible), edge + len(edges)
        self.balance = _sparse(balance, (state + 1, edge))[1:-1]  # at every state but the first and the last
        self.outcomes = _sparse(settled, (2 * program.events, edge))

    def rows(self, rows: Sequence[Row]) -> Any:
        entries = [
            (number, 2 * score.event + place, float(value))
            for number, row in enumerate(rows)
            for score in row
            for place, value in enumerate(score[1:])
        ]
        numbers, places, values = np.array(entries).reshape(-1, 3).T
        shape = len(rows), self.outcomes.shape[0]
        return _sparse([(numbers.astype(int), places.astype(int), values)], shape) @ self.outcomes

    def solve(self, cost: Array, below: Any, equal: Any, total: float, extra: int = 0) -> Any:
        """Minimise the cost, with the program's rows, `below` ≤ 0 and `equal` = total. `extra` unknowns are ≤ 1."""

        def widened(matrix: Any) -> Any:
            return sparse.hstack([matrix, sparse.csr_array((matrix.shape[0], extra))])

        upper = sparse.vstack([widened(-self.rows(self.program.at_least)), *below])
        fixed = sparse.vstack([widened(self.rows(self.program.exactly)), widened(self.balance), *equal])
        sides = np.append(np.zeros(fixed.shape[0] - len(equal)), [total] * len(equal))
        limits = np.column_stack([np.zeros(len(cost)), np.append(np.full(len(cost) - extra, np.inf), np.ones(extra))])
        return linprog(cost, upper, np.zeros(upper.shape[0]), fixed, sides, limits, options=_OPTIONS)


def _sparse(triples: Sequence[tuple[Any, Any, Any]], shape: tuple[int, int]) -> Any:
    rows, columns, values = map(np.concatenate, zip(*triples, strict=True))
    return sparse.csr_array((values, (rows, columns)), shape)


def applies(event: int) -> Row:
    return (Score(event, 1, 1),)


def _costs(program: Program, weighted: Sequence[tuple[Any, Row]], kind: type) -> Any:
    costs: Any = np.zeros((program.events, 3), kind)
    for weight, row in weighted:
        for event, if_true, if_false in row if weight else ():
            costs[event, 1] += weight * if_true
            costs[event, -1] += weight * if_false
    return costs


def _multipliers(program: Program, result: Any) -> list[tuple[float, Row]]:
    """Each row, with a weight that makes its average at most 0."""
    at_least = zip(np.minimum(result.ineqlin.marginals, 0).tolist(), program.at_least, strict=False)
    return [*at_least, *zip((-result.eqlin.marginals).tolist(), program.exactly, strict=False)]


def ranges(program: Program, event: int, always: int) -> tuple[float, float]:
    """Bounds on the chance that the event is true, given that it applies. The event `always` is true everywhere."""
    matrices = _Matrices(program)

    def least(reward: Score, given: int) -> float:
        cost = matrices.rows([(reward,)]).toarray()[0]
        result = matrices.solve(cost, [], [matrices.rows([applies(given)])], 1)
        if not result.success:
            return 0
        weighted = _multipliers(program, result)
        costs = _costs(program, [(1, (reward,)), *weighted], float)
        outside, inside = cheapest(program.trellis, costs, given)
        if outside < -_ROUNDING * np.abs(costs).sum():  # it can cost that much, against the chance of the condition
            likely = least(applies(given)[0], always)
            inside += outside * (1 - likely) / likely if likely > 0 else -np.inf
        return min(max(float(inside), 0), 1)

    return least(Score(event, 1, 0), event), 1 - least(Score(event, 0, 1), event)


def refutes(program: Program, needed: Sequence[int], always: int) -> bool:
    """Whether the rows provably leave one of these events no chance of applying.

    Distributions need no scale here, so if each event can apply at all, all can have a total of 1 at once.
    """
    matrices = _Matrices(program)
    # A proof that there is no distribution at all has room to spare, so it survives rounding where others may not.
    for events in (needed, [always]):
        chances = matrices.rows([applies(event) for event in events])
        below = sparse.hstack([-chances, sparse.csr_array(np.ones((len(events), 1)))])
        result = matrices.solve(np.append(np.zeros(chances.shape[1]), -1), [below], [], 0, extra=1)
        if result.success and result.fun < -0.5:
            return False
        if result.success:
            culprit = events[int(np.argmin(result.ineqlin.marginals[len(program.at_least) :]))]
            if _proves(program, _multipliers(program, result), culprit):
                return True
    return False


def _proves(program: Program, multipliers: list[tuple[float, Row]], event: int) -> bool:
    """A tiny probability must not pass for none, so this is checked in fractions."""
    largest = max((abs(weight) for weight, _ in multipliers), default=0) or 1
    for denominator in (10**4, 10**8, 10**30):
        weighted = [(Fraction(weight / largest).limit_denominator(denominator), row) for weight, row in multipliers]
        outside, inside = cheapest(program.trellis, _costs(program, weighted, object), event)
        if outside >= 0 and inside > 0:
            return True
    return False
