"""Watchlists: earlier proofs, and how much of each a search has found again. Those shares are its proof state."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from logicprob.proving.clauses import Clause
from logicprob.proving.features import Matrix
from logicprob.proving.subsumption import MultiIndex
from logicprob.proving.terms import LEFT, VARIABLE, Signature, Term, make

CHOICES = ("mean", "correlation", "variance", "random")
Written = list[Any]  # a clause as JSON: each literal is [sign, predicate, *terms], each term a number or [name, *terms]


def _written(term: Term) -> Any:
    if term.head is VARIABLE:
        return term.variables.bit_length() // 2
    return [term.head.name, *[_written(arg) for arg in term.args]]


def write_clause(clause: Clause) -> Written:
    return [[literal.head.positive, *_written(literal)] for literal in clause.literals]


def _term(written: Any, signature: Signature) -> Term:
    if isinstance(written, int):
        return LEFT[written]
    args = tuple([_term(arg, signature) for arg in written[1:]])
    return make(signature.function(written[0], len(args)), args)


def read_clause(written: Written, signature: Signature) -> list[Term]:
    literals = []
    for positive, name, *args in written:
        head = signature.equals if (name, len(args)) == ("=", 2) else signature.predicate(name, len(args))
        literals.append(make(head if positive else head.opposite, tuple([_term(arg, signature) for arg in args])))
    return literals


class Watchlists:
    def __init__(self, proofs: Sequence[Sequence[Written]], signature: Signature) -> None:
        self._index = MultiIndex()
        self._shares: dict[Clause, tuple[int, float]] = {}
        self._matched: set[Clause] = set()
        self.state = np.zeros(len(proofs), np.float32)
        for number, proof in enumerate(proofs):
            for written in proof:
                clause = Clause(read_clause(written, signature), "input", (), 0, 0)
                self._index.add(clause)
                self._shares[clause] = number, 1 / len(proof)

    def advance(self, literals: Sequence[Term]) -> None:
        """Count the watched clauses that this one subsumes."""
        for clause, _ in self._index.below(literals, cutting=False):
            if clause not in self._matched:
                self._matched.add(clause)
                number, share = self._shares[clause]
                self.state[number] += share

    def replay(self, givens: Sequence[Sequence[Term]]) -> Matrix:
        """The proof state of another search, at the start and after each of its given clauses."""
        self._matched.clear()
        self.state[:] = 0
        states = [self.state.copy()]
        for literals in givens:
            self.advance(literals)
            states.append(self.state.copy())
        return np.array(states)


def choose(means: Matrix, count: int, choice: str) -> list[int]:
    """Which proofs to watch, from the mean proof state of each search: a row a search, and a column a proof."""
    if choice == "random":
        return np.random.default_rng(0).permutation(means.shape[1])[:count].tolist()  # type: ignore[no-any-return]
    merit = means.var(axis=0) if choice == "variance" else means.mean(axis=0)
    best = [int(column) for column in np.argsort(-merit, kind="stable")]
    varied = [column for column in best if np.ptp(means[:, column]) > 0]
    if choice != "correlation" or len(varied) < 2 or count < 2:
        return best[:count]
    likeness = np.abs(np.corrcoef(means[:, varied], rowvar=False))
    chosen = [0]
    while len(chosen) < min(count, len(varied)):  # add the proof that is least like any so far
        nearest = likeness[chosen].max(axis=0)
        nearest[chosen] = np.inf
        chosen.append(int(nearest.argmin()))
    return [varied[position] for position in chosen]
