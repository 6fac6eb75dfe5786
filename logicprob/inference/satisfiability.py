"""Whether some values of the variables leave no factor zero, by a SAT solver on a one-hot encoding."""

from collections.abc import Sequence
from itertools import accumulate, combinations

import numpy as np

from logicprob.inference.graph import ZERO, Factor, sizes
from logicprob.solvers.sat import Solver

MAX_CONFLICTS = 100_000
_PAIRWISE = 8  # values, beyond which "at most one" is a ladder


class Satisfiability:
    def __init__(self, factors: Sequence[Factor]) -> None:
        counts = sizes(factors)
        *starts, free = accumulate(counts.values(), initial=1)
        self.first, self.solver = dict(zip(counts, starts, strict=True)), Solver()
        clauses = []
        for variable, size in counts.items():
            own = list(range(self.first[variable], self.first[variable] + size))
            clauses.append(own)
            if size <= _PAIRWISE:
                clauses += [[-a, -b] for a, b in combinations(own, 2)]
            else:
                for rung, value in enumerate(own[:-1], free):
                    clauses += [[-value, rung], [-rung, rung + 1], [-rung, -value - 1]]
                free += size
        for scope, table in factors:
            clauses += self.encoded(scope, table > ZERO)
        self.solver.add(clauses)

    def encoded(self, scope: Sequence[int], allowed: np.ndarray) -> list[list[int]]:
        """For each case of the other variables, a clause that lists the values left to the last."""
        if not scope:
            return [] if allowed else [[]]
        starts = [self.first[variable] for variable in scope]
        narrowed = ~allowed.all(axis=-1)
        cases, rows = np.argwhere(narrowed), allowed[narrowed]
        denials = (-(cases + starts[:-1])).tolist()
        return [case + (np.flatnonzero(row) + starts[-1]).tolist() for case, row in zip(denials, rows, strict=True)]

    def allows(self, variable: int | None = None, value: int = 0) -> bool | None:
        """With a variable fixed, if one is given. None if the budget ran out."""
        return self.solver.solve([] if variable is None else [self.first[variable] + value], MAX_CONFLICTS)
