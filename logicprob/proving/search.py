"""The given-clause loop."""

from collections.abc import Iterator, Sequence

from logicprob.proving.clauses import Clause
from logicprob.proving.inferences import Calculus
from logicprob.proving.queues import Queues
from logicprob.proving.simplifying import Simplifier, without_definitions
from logicprob.proving.terms import MAX_VARIABLES, Term

_PURE_ROUNDS = 10  # a long chain of rules would lose just two links a round
_MAX_GROWTH = 1000  # symbols that a clause may have beyond the largest in the input


def without_pure(clauses: list[Clause]) -> list[Clause]:
    """A predicate that has only one sign can be made true, so its clauses play no part in a refutation."""
    for _ in range(_PURE_ROUNDS):
        heads = {literal.head for clause in clauses for literal in clause.literals}
        pure = {head for head in heads if head.opposite not in heads and not head.equality}
        if not pure:
            break
        clauses = [clause for clause in clauses if not any(literal.head in pure for literal in clause.literals)]
    return clauses


def _size(clause: Clause) -> int:
    return sum(literal.size for literal in clause.literals)


class Search:
    """Only active clauses simplify and meet one another. The rest wait, and are taken one at a time."""

    def __init__(self, inputs: Sequence[Clause], queues: Queues) -> None:
        self.refutation: Clause | None = None
        self.complete = True  # until a clause is dropped for its size
        self._inputs, self._queues = inputs, queues
        self._simplifier, self._calculus = Simplifier(), Calculus()
        self._seen: set[frozenset[Term]] = set()
        self._max_size = _MAX_GROWTH + max(map(_size, inputs), default=0)

    def steps(self) -> Iterator[int]:
        """Yields 1 for each inference and 0 for other work, until there is a refutation or nothing left to do."""
        for clause in self._inputs:
            self._keep(without_definitions(clause))
            yield 0
        while self.refutation is None and (taken := self._queues.pop()):
            yield 0
            given = self._simplifier.fully(taken)
            if given is None:
                continue
            if not given.literals:
                self.refutation = given
                return
            self._queues.given(given)
            for clause in self._simplifier.activate(given):
                self._keep(clause, again=True)
            for clause in self._calculus.conclusions(given):
                self._keep(clause)
                if self.refutation is not None:
                    return
                yield 1

    def _keep(self, conclusion: Clause, again: bool = False) -> None:
        size = variables = 0
        for literal in conclusion.literals:
            size += literal.size
            variables |= literal.variables
        if size > self._max_size or variables.bit_length() >= 2 * MAX_VARIABLES:
            self.complete = False
            return
        clause = self._simplifier.quickly(conclusion)
        if clause is None:
            return
        if not clause.literals:
            self.refutation = clause
            return
        key = frozenset(clause.literals)
        if again or key not in self._seen:
            self._seen.add(key)
            self._queues.add(clause)
