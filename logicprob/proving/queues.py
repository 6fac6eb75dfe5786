"""The waiting clauses, and which of them is given next when nothing has been learned."""

from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import cycle

from logicprob.proving.clauses import GOAL, Clause
from logicprob.proving.terms import VARIABLE, Term, subterms

_GOAL_SYMBOL, _VARIABLE, _OTHER_SYMBOL, _LITERAL = 2, 3, 4, 2  # costs
_ASIDE = 1.5  # the factor on the cost of a clause that does not descend from the goal
Heap = list[tuple[float, int, Clause]]


def take(heap: Heap) -> Clause | None:
    """The best clause in the heap that no other queue has given already."""
    while heap:
        clause = heappop(heap)[2]
        if clause.waiting:
            clause.waiting = False
            return clause
    return None


class Queues:
    """Of ten turns, seven go to the clause nearest the goal, two to the smallest and one to the oldest."""

    def __init__(self, inputs: Sequence[Clause]) -> None:
        self.goal = [literal for clause in inputs if clause.sources & GOAL for literal in clause.literals]
        self.goal_terms = set(subterms(self.goal))
        self.goal_symbols = {symbol for term in self.goal_terms for symbol in (term.head, term.head.opposite)}
        self._heaps: tuple[Heap, Heap, Heap] = [], [], []
        near, small, old = self._heaps
        self._turns = cycle([near, near, near, small, near, near, near, small, near, old])
        self._heap = next(self._turns)
        self.added = self.inferences = 0

    def _cost(self, term: Term) -> int:
        """A size in which the goal's own symbols and terms count for less."""
        if term.head is VARIABLE:
            return _VARIABLE
        cost = _GOAL_SYMBOL if term.head in self.goal_symbols else _OTHER_SYMBOL
        for arg in term.args:
            cost += arg.cost or self._cost(arg)
        if not term.variables and term in self.goal_terms:
            cost = (cost + 1) // 2
        term.cost = cost
        return cost

    def add(self, clause: Clause) -> int:
        """Returns its size."""
        cost: float = 0
        size = 0
        for literal in clause.literals:
            cost += (literal.cost or self._cost(literal)) + _LITERAL
            size += literal.size
        if not clause.sources & GOAL:
            cost *= _ASIDE
        clause.waiting = True
        self.added = age = self.added + 1
        near, small, old = self._heaps
        heappush(near, (cost if clause.depth else -1 / cost, age, clause))  # the input goes first
        heappush(small, (size, age, clause))
        heappush(old, (age, age, clause))
        return size

    def pop(self) -> Clause | None:
        return take(self._heap)

    def given(self, clause: Clause) -> None:
        """Hear that the clause last taken became active. One that was redundant does not use up a turn."""
        self._heap = next(self._turns)
