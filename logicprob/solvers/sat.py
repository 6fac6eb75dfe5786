"""A SAT solver that keeps to its budget, and that Ctrl-C can stop."""

from collections.abc import Iterable, Sequence

from pysat.solvers import Minisat22

_SLICE = 500  # conflicts between chances to be interrupted


class Solver:
    """MiniSat. Glucose looks at its budget only when it restarts, and may put that off for a million conflicts."""

    def __init__(self) -> None:
        self.inner = Minisat22()

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        self.inner.append_formula(clauses)

    def solve(self, assumed: Sequence[int] = (), conflicts: float = _SLICE) -> bool | None:
        """Whether the clauses can hold with these literals. None if so many conflicts did not settle it."""
        for _ in range(max(1, round(conflicts / _SLICE))):
            self.inner.conf_budget(_SLICE)
            # Otherwise python-sat takes over Ctrl-C, and a second one crashes Python.
            if (found := self.inner.solve_limited(assumed, expect_interrupt=True)) is not None:
                return bool(found)
        return None
