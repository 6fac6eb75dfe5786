"""What the trees see of a clause: counts of its parts, hashed to columns, and a few figures about its derivation.

A row of counts is held as one big integer, a byte for each column. The row of a term is then the sum of its
arguments' rows and a few more, so each shared term is looked at once, and adding rows is a single step.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logicprob.proving.clauses import GOAL, Clause
from logicprob.proving.queues import Queues
from logicprob.proving.terms import VARIABLE, Symbol, Term, subterms

_TALLIES = ("variable", "goal symbol", "other symbol", "goal term", "sk", "positive", "negative", "equation", "ground")
_BASE = 4093
COUNTS = len(_TALLIES) + _BASE  # columns
CONJECTURE = 127  # columns
FIGURES = 10  # columns
MAX_SIZE = 200  # symbols; the counts of a larger clause might not fit in bytes
_RULES = {"input": 0, "resolution": 1, "superposition": 2, "rewriting": 3}
Matrix = NDArray[np.float32]


@lru_cache(maxsize=1 << 16)
def sdbm(text: str, base: int) -> int:
    code = 0
    for character in text:
        code = (code * 65599 + ord(character)) % base
    return code


def _label(symbol: Symbol) -> str:
    return symbol.label if symbol.positive else "~" + symbol.label


class _Memo(dict[Any, int]):
    def __init__(self, compute: Callable[[Any], int]) -> None:
        self._compute = compute

    def __missing__(self, key: Hashable) -> int:
        value = self[key] = self._compute(key)
        return value


class Features:
    """Rows for the clauses of one problem: the figures, and then the chosen `columns` of counts."""

    def __init__(self, queues: Queues, inputs: Sequence[Clause], columns: Sequence[int]) -> None:
        self._goal_symbols, self._goal_terms = queues.goal_symbols, queues.goal_terms
        self._shifts = {column: 8 * position for position, column in enumerate(columns)}
        self._axioms = {each.sources: each.note.sentence.digest for each in inputs if each.sources != GOAL}
        self._terms, self._sources = _Memo(self._term), _Memo(self._ancestry)
        self._across, self._down = _Memo(self._horizontal), _Memo(self._vertical)
        self._goal_term, self._ground = self._one("goal term"), self._one("ground")
        self.conjecture = np.zeros(CONJECTURE, np.float32)
        self.conjecture[:2] = len(queues.goal), len(inputs)
        for term in subterms(queues.goal):
            self.conjecture[2 + sdbm(_label(term.head), CONJECTURE - 2)] += 1

    def _one(self, feature: str) -> int:
        column = _TALLIES.index(feature) if feature in _TALLIES else len(_TALLIES) + sdbm(feature, _BASE)
        return 1 << self._shifts[column] if column in self._shifts else 0

    def _horizontal(self, shape: tuple[Symbol, ...]) -> int:
        """A symbol, and that symbol with the heads of its arguments, together and one by one."""
        head = shape[0]
        if head is VARIABLE:
            return self._one("variable")
        label, *below = map(_label, shape)
        found = [f"({label})", "goal symbol"] if head in self._goal_symbols else [f"[{label}]", "other symbol"]
        if below:
            found += [f"({','.join([label, *below])})", *(f"{label}>{each}" for each in below)]
        if head.opposite is not head:
            found += ["positive" if head.positive else "negative", *["equation"] * head.equality]
        return sum(map(self._one, found + ["sk"] * label.startswith("sk")))

    def _vertical(self, walk: tuple[Symbol, ...]) -> int:
        return self._one(">".join(map(_label, walk)))

    def _term(self, term: Term) -> int:
        head, terms, down = term.head, self._terms, self._down
        row, shape = 0, [head]
        for arg in term.args:
            row += terms[arg]
            shape.append(arg.head)
            for inner in arg.args:
                row += down[head, arg.head, inner.head]
        if not term.variables:
            if head.opposite is not head:
                row += self._ground
            if term in self._goal_terms or head.opposite.terms.get(term.args) in self._goal_terms:
                row += self._goal_term
        return row + self._across[tuple(shape)]

    def _ancestry(self, sources: int) -> int:
        """The axioms that a clause descends from."""
        lowest = sources & -sources
        if sources != lowest:
            return self._sources[lowest] | self._sources[sources ^ lowest]
        return self._one(f"from {self._axioms[sources]}") if sources in self._axioms else 0

    def rows(self, clauses: Sequence[Clause]) -> Matrix:
        width, terms = len(self._shifts), self._terms
        packed: list[bytes] = []
        figures: list[int] = []
        for clause in clauses:
            sources = clause.sources
            row, size, largest, variables = self._sources[sources], 0, 0, 0
            for literal in clause.literals:
                row += terms[literal]
                size += literal.size
                variables |= literal.variables
                if literal.size > largest:
                    largest = literal.size
            packed.append(row.to_bytes(width + 1, "little"))  # a spare byte, for a count that overflows
            first, last = (clause.parents[0], clause.parents[-1]) if clause.parents else (clause, clause)
            length = len(clause.literals)
            figures += (
                length, size, largest, variables.bit_count(), clause.depth, sources & GOAL, sources.bit_count(),
                _RULES.get(clause.rule, 4), first.depth + last.depth, len(first.literals) + len(last.literals) - length,
            )  # fmt: skip
        matrix = np.empty((len(clauses), FIGURES + width), np.float32)
        matrix[:, :FIGURES] = np.array(figures, np.int32).reshape(-1, FIGURES)
        matrix[:, FIGURES:] = np.frombuffer(b"".join(packed), np.uint8).reshape(-1, width + 1)[:, :width]
        return matrix
