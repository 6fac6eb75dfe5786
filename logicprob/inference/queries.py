"""Choosing how to answer: count exactly while that is within budget, and otherwise approximate and say how."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from logicprob.errors import LimitExceeded
from logicprob.inference.elimination import eliminate, plan, simplified, sum_out, without_plates
from logicprob.inference.forward import weighted_draws
from logicprob.inference.frontier import sweep
from logicprob.inference.graph import ZERO, Factor, Graph, TooLarge, aligned, indicator, product
from logicprob.inference.propagation import belief
from logicprob.inference.sampling import estimate
from logicprob.inference.search import Search
from logicprob.solvers import SOLVERS
from logicprob.solvers.problem import Array, Solver

if TYPE_CHECKING:
    from logicprob.inference.relaxation import Relaxation

Level = Literal["auto", "exact"] | int
How = Level | Literal["sampled", "propagated"]


class Budget(NamedTuple):
    widest: int  # entries in one table of variable elimination
    steps: int  # of search


AUTO, EXACT = Budget(1 << 21, 1_200_000), Budget(1 << 24, 20_000_000)
NORMALISER = 1 << 16  # entries in one table, in working out what a block adds up to
_SMALL = 1 << 8  # entries; eliminating this much first shortens the work of any other method
_PAIRS = 40  # variables whose pairs "auto" counts one by one
_CLEAR = 1e-6  # a chance this far from 1 gives its complement accurately


class Result(NamedTuple):
    """`rows` counts variables, or the rows of a moment matrix."""

    values: Array
    how: How
    rows: int


@dataclass(frozen=True)
class Inference:
    level: Level
    solver: str
    kept: dict[Any, Any] = field(default_factory=dict, compare=False)  # moment matrices, which only save time

    @property
    def solve(self) -> Solver:
        return import_module(SOLVERS[self.solver]).solve  # type: ignore[no-any-return]

    def marginal(self, graph: Graph, variable: int) -> Result:
        """The log weights of a Boolean variable's being false and true. Both are zero if the evidence is impossible."""
        if not isinstance(self.level, int):
            needed = graph.ancestral([variable])
            rows = sum(len(block.variables) for block in needed.blocks)
            budget = EXACT if self.level == "exact" else AUTO
            for how, way in _CIRCUIT_WAYS if graph.is_ordered else _WAYS:
                with suppress(TooLarge):
                    if how == "exact" or self.level == "auto":
                        return Result(way(needed, variable, budget), how, rows)
            self.refuse_if_exact()
        return self.relax(graph, lambda found: found.marginal(variable))

    def pairs(self, graph: Graph, variables: Sequence[int]) -> Result:
        """For each two Boolean variables, the probability that both are true."""
        if self.level == "exact" or (self.level == "auto" and len(variables) <= _PAIRS):
            with suppress(TooLarge):
                return Result(count_pairs(graph, variables)[1::2, 1::2], "exact", len(variables))
            self.refuse_if_exact()
        return self.relax(graph, lambda found: found.pairs(variables))

    def refuse_if_exact(self) -> None:
        if self.level == "exact":
            raise LimitExceeded(
                f'there are too many worlds to count in {EXACT.steps:,} steps; use level="auto" or level=1'
            )

    def relax(self, graph: Graph, read: Callable[["Relaxation"], Array]) -> Result:
        from logicprob.inference.relaxation import Relaxation  # scipy is slow to import

        relaxation = Relaxation(graph, self.level if isinstance(self.level, int) else None, self.solve, self.kept)
        return Result(read(relaxation), relaxation.level, relaxation.rows)


def joint(graph: Graph, variables: Sequence[int], widest: float = AUTO.widest) -> Factor:
    """The log weights of these variables together, by elimination. Raises `TooLarge`."""
    factors, plates = without_plates(graph.ancestral(variables).factors(), graph.plates, variables, widest)
    if plates:
        raise TooLarge
    return product(sum_out(simplified(factors, variables), variables, widest))


def count_pairs(graph: Graph, variables: Sequence[int]) -> Array:
    """The probability of each two literals, where literal 2n + t says that variable n has the truth value t."""
    cells = np.zeros((len(variables), 2, len(variables), 2))
    for (m, first), (n, second) in combinations_with_replacement(enumerate(variables), 2):
        table = joint(graph, [first, second]).table
        chances = np.exp(table - np.logaddexp.reduce(table, None))
        cells[m, :, n] = np.diag(chances) if first == second else chances if first < second else chances.T
        cells[n, :, m] = cells[m, :, n].T
    return cells.reshape(2 * len(variables), -1)


def _eliminate(graph: Graph, variable: int, budget: Budget) -> Array:
    return np.zeros(2) + aligned(joint(graph, [variable], budget.widest), [variable])


def _search(graph: Graph, variable: int, budget: Budget) -> Array:
    def total(part: Graph) -> float:
        factors, plates = without_plates(part.factors(), part.plates, (), budget.widest)
        factors = simplified(factors, ())
        with suppress(TooLarge):
            if not plates:
                return float(product(sum_out(factors, (), budget.widest)).table)
        # Search gains only by pruning, so it is no use where no entry is zero.
        if plates or 2 * sum(table.min() == ZERO for scope, table in factors if len(scope) > 1) < _wide(factors):
            raise TooLarge
        return Search(factors, budget.steps).total()

    def side(truth: bool) -> float:
        fixed = Factor((variable,), indicator(np.arange(2) == truth))
        return total(Graph(graph.blocks, [*graph.evidence, fixed], graph.plates))

    true, both = side(True), total(graph.ancestral([]))
    is_clear = true - both < -_CLEAR if both > ZERO else False
    return np.array([both + np.log(-np.expm1(true - both)) if is_clear else side(False), true])


def _wide(factors: Sequence[Factor]) -> int:
    return sum(len(own.scope) > 1 for own in factors)


def _propagate(graph: Graph, variable: int, _: Budget) -> Array:
    factors, plates = without_plates(graph.factors(), graph.plates, [variable], NORMALISER)
    keep = {variable}.union(*(plate.variables for plate in plates))
    factors = simplified(factors, keep)
    if not plates:
        factors = eliminate(factors, plan(factors, keep, _SMALL)[0])
    if any(table.max() == ZERO for _, table in factors):
        return np.full(2, ZERO)
    return belief([*factors, Factor((variable,), np.zeros(2))], plates, variable)


# In the order that they are tried. Sampling gives up at once unless latent variables are what entangles the rest,
# and then search would only run out of steps.
_WAYS: list[tuple[How, Callable[[Graph, int, Budget], Array]]] = [
    ("exact", _eliminate),
    ("sampled", lambda graph, variable, _: estimate(graph, variable)),
    ("exact", _search),
    ("propagated", _propagate),
]
_CIRCUIT_WAYS: list[tuple[How, Callable[[Graph, int, Budget], Array]]] = [
    ("exact", lambda graph, variable, _: sweep(graph, variable)),
    ("exact", _eliminate),
    ("sampled", lambda graph, variable, _: weighted_draws(graph, variable)),
    *_WAYS[1:],
]
