"""The waiting clauses, and which of them is given next when nothing has been learned."""

from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import cycle

from logicprob.proving.clauses import GOAL, Clause
from logicprob.proving.terms import VARIABLE, Term, subterms

import os
P = dict(goal=2, other=4, var=3, gterm=1, side=1.5, lit=2, turns="0001000102", init=1, depth=0)
P.update(eval("dict(%s)" % os.environ.get("P", "")))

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
    """Takes turns between clauses that are near the goal, those that are small, and those that are old."""

    def __init__(self, inputs: Sequence[Clause]) -> None:
        self.goal = [literal for clause in inputs if clause.sources & GOAL for literal in clause.literals]
        goals = subterms(self.goal)
        self.goal_symbols = {symbol for term in goals for symbol in (term.head, term.head.opposite)}
        self.goal_terms = set(goals)
        self._heaps: tuple[Heap, Heap, Heap] = [], [], []
        self._turns = cycle([self._heaps[int(turn)] for turn in P["turns"]])
        self._heap = next(self._turns)
        self.added = self.inferences = 0

    def cost(self, term: Term) -> int:
        """A size in which the goal's own symbols and terms count for less."""
        if term.head is VARIABLE:
            return P["var"]
        cost = P["goal"] if term.head in self.goal_symbols else P["other"]
        for arg in term.args:
            cost += arg.cost or self.cost(arg)
        if P["gterm"] and term in self.goal_terms and not term.variables:
            cost = (cost + 1) // 2
        term.cost = cost
        return cost

    def add(self, clause: Clause) -> int:
        """Returns its size."""
        cost = size = 0
        for literal in clause.literals:
            cost += (literal.cost or self.cost(literal)) + P["lit"]
            size += literal.size
        cost += P["depth"] * clause.depth
        if not clause.depth and P["init"]:
            cost -= 1000
        clause.waiting = True
        self.added = age = self.added + 1
        near, small, old = self._heaps
        heappush(near, (cost if clause.sources & GOAL else cost * P["side"], age, clause))
        heappush(small, (size, age, clause))
        heappush(old, (age, age, clause))
        return size

    def pop(self) -> Clause | None:
        return take(self._heap)

    def given(self, clause: Clause) -> None:
        """Hear that the clause last taken became active. One that was redundant does not use up a turn."""
        self._heap = next(self._turns)
