"""What is known of each individual, or each pair, as tables with a row for each and a column for each predicate.

An observation brings with it what the assumed rules make of it: if all dogs are animals, a stone is no dog.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from logicprob.logic.clauses import Symbol, symbol, unsigned
from logicprob.logic.direction import Directed
from logicprob.syntax.trees import Sentence, Term

Row = tuple[Term, ...]

MAX_COLUMNS = 1000  # in one table, for links to be looked for


class Column(NamedTuple):
    """A predicate, or a relation of two read backwards."""

    predicate: Symbol
    backwards: bool = False

    def atom(self, row: Row) -> Sentence:
        return Sentence("atom", self.predicate[0], row[::-1] if self.backwards else row)


def is_about_someone(leaf: Sentence) -> bool:
    return leaf.op == "atom" and bool(leaf.args) and isinstance(leaf.name, str)


class Sample:
    """Columns that share rows, even through others. `known` is 1, −1 or 0, and `drawn` has only the free draws."""

    def __init__(self) -> None:
        self.rows: dict[Row, int] = {}
        self.columns: dict[Column, int] = {}
        self.cells: dict[tuple[Row, Column], tuple[int, int]] = {}
        self.arrays = np.zeros((2, 4, 4), dtype=np.float32)
        self.times: list[int] = []  # how many individuals each row stands for

    def put(self, row: Row, column: Column, known: int, drawn: int, times: int) -> None:
        self.cells[row, column] = known, drawn
        if row not in self.rows:
            self.times.append(times)
        place = self.rows.setdefault(row, len(self.rows)), self.columns.setdefault(column, len(self.columns))
        if len(self.columns) <= MAX_COLUMNS:
            growth = [size * (n >= size) for n, size in zip(place, self.arrays.shape[1:], strict=True)]
            if any(growth):
                self.arrays = np.pad(self.arrays, [(0, 0), *((0, more) for more in growth)])
            self.arrays[:, place[0], place[1]] = known, drawn


class Samples:
    def __init__(self) -> None:
        self.rules: defaultdict[Symbol, list[Directed]] = defaultdict(list)  # whose atoms all have the same arguments
        self.truth: dict[Sentence, bool] = {}
        self.assumed: set[Sentence] = set()
        self.observed: defaultdict[Symbol, dict[Row, tuple[bool, int]]] = defaultdict(dict)
        self.counts: Counter[tuple[Symbol, bool]] = Counter()
        self.names: defaultdict[Symbol, Counter[Term]] = defaultdict(Counter)  # in each relation's observations
        self.homes: dict[Row | Column, Sample] = {}
        self.times: dict[Row, int] = {}

    def add_rule(self, rule: Directed) -> None:
        atoms = [unsigned(member) for member in rule.clause]
        row = atoms[0].args
        if all(is_about_someone(a) and a.args == row for a in atoms) and all(t.op == "variable" for t in row):
            for atom in atoms if len(set(row)) == len(row) else ():
                self.rules[symbol(atom)].append(rule)
            seen = dict.fromkeys(own for atom in atoms for own in self.rows_of(symbol(atom)))
            for own in seen:
                self.propagate(own, [rule])

    def rows_of(self, predicate: Symbol) -> Iterable[Row]:
        return list(sample.rows) if (sample := self.homes.get(Column(predicate))) else ()

    def add(self, literal: Sentence, observed: bool, times: int = 1) -> None:
        if not is_about_someone(atom := unsigned(literal)):
            return
        predicate, row, truth = symbol(atom), atom.args, atom is literal
        self.times.setdefault(row, times)
        if not observed:
            self.assumed.add(atom)
        elif row not in self.observed[predicate]:
            self.observed[predicate][row] = truth, times
            self.counts[predicate, truth] += times
            self.names[predicate].update(dict.fromkeys(row if len(row) > 1 else (), 1))
        self.truth[atom] = truth
        self.record(atom)
        self.propagate(row, self.rules.get(predicate, ()))

    def propagate(self, row: Row, rules: Sequence[Directed]) -> None:
        """Unit propagation within one row."""
        for clause, _ in (waiting := list(rules)):
            atoms = [Column(symbol(unsigned(member))).atom(row) for member in clause]
            live = [
                (a, m.op != "not") for a, m in zip(atoms, clause, strict=True) if self.truth.get(a) != (m.op == "not")
            ]
            if len(live) == 1 and (atom := live[0][0]) not in self.truth:
                self.truth[atom] = live[0][1]
                if self.assumed.issuperset(other for other in atoms if other is not atom):
                    self.assumed.add(atom)
                waiting += self.rules[symbol(atom)]
            for atom in filter(self.truth.__contains__, atoms):
                self.record(atom)

    def is_forced(self, atom: Sentence) -> bool:
        """Whether some rule makes it what it is, given what is known of the rule's antecedents."""
        return any(
            all(
                self.truth.get(Column(symbol(unsigned(m))).atom(atom.args)) == (m.op == "not")
                for m in clause
                if m is not heads[0]
            )
            for clause, heads in self.rules.get(symbol(atom), ())
            if len(heads) == 1 and symbol(unsigned(heads[0])) == symbol(atom)
        )

    def record(self, atom: Sentence) -> None:
        known, row = 1 if self.truth[atom] else -1, atom.args
        drawn = 0 if atom in self.assumed or self.is_forced(atom) else known
        self.sample(row, Column(symbol(atom))).put(row, Column(symbol(atom)), known, drawn, self.times.get(row, 1))
        if len(row) == 2 and row[0] is not row[1]:
            column = Column(symbol(atom), backwards=True)
            self.sample(row[::-1], column, Column(symbol(atom))).put(
                row[::-1], column, known, 0, self.times.get(row, 1)
            )

    def sample(self, *keys: Row | Column) -> Sample:
        """The one table that holds all of these, made by pouring the smaller into the largest."""
        found = list(dict.fromkeys(self.homes[key] for key in keys if key in self.homes))
        largest = max(found, key=lambda sample: len(sample.cells)) if found else Sample()
        for other in (other for other in found if other is not largest):
            for (row, column), values in other.cells.items():
                largest.put(row, column, *values, other.times[other.rows[row]])
                self.homes[row] = self.homes[column] = largest
        self.homes.update(dict.fromkeys(keys, largest))
        return largest
