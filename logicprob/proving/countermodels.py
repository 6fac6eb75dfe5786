"""Finite models, by reduction to SAT in the manner of MACE and Paradox.

Clauses are *flattened*, so that each literal is one cell of a table: P(x, y), f(x, y) = z, or x = y. A flat clause
with many variables is *split* in two by a new predicate. For a given size every clause is then instantiated, with
a propositional variable for each cell, and clauses are added to say that each function has one value. Constants
take their values in order, which breaks the symmetry among things. A model is checked by evaluating the sentences.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

import numpy as np
from pysat.solvers import Solver

from logicprob.errors import LimitExceeded
from logicprob.proving.clausify import Clausifier
from logicprob.proving.depth import deep_terms
from logicprob.proving.structures import Structure, Symbol
from logicprob.proving.terms import VARIABLE, Signature, Term
from logicprob.syntax.trees import Sentence, walk

_SPLIT_FROM = 4  # variables in a clause
_PROPAGATIONS_A_STEP = 5
_MOST_SIZES = 64
_SHARE = 0.3  # of a search's steps, that one size may take


class _Table(NamedTuple):
    """`kind` is "function", "predicate", "equality" or "split". A function's last dimension is its value."""

    kind: str
    name: str | int
    dimensions: int


class _Literal(NamedTuple):
    table: _Table
    positive: bool
    variables: tuple[int, ...]


_Clause = list[_Literal]
_EQUALITY = _Table("equality", "=", 2)


def _flattened(literals: Sequence[Term]) -> _Clause:
    """Each term gets a variable v, and the clause gains the literal that the term's value is not v."""
    numbers: dict[Term, int] = {}
    flat: _Clause = []

    def cell(term: Term, value: int, positive: bool) -> _Literal:
        table = _Table("function", term.head.name, len(term.args) + 1)
        return _Literal(table, positive, (*map(variable, term.args), value))

    def variable(term: Term) -> int:
        if term not in numbers:
            numbers[term] = number = len(numbers)
            if term.head is not VARIABLE:
                flat.append(cell(term, number, False))
        return numbers[term]

    for literal in literals:
        head = literal.head
        if head.equality:
            other, term = sorted(literal.args, key=lambda side: side.head is not VARIABLE and side not in numbers)
            if term.head is not VARIABLE and term not in numbers:
                flat.append(cell(term, variable(other), head.positive))
                continue
        table = _EQUALITY if head.equality else _Table("predicate", head.name, head.arity)
        flat.append(_Literal(table, head.positive, tuple(map(variable, literal.args))))
    return flat


def _variables(clause: _Clause) -> list[int]:
    return sorted({variable for literal in clause for variable in literal.variables})


def _split(clause: _Clause, serial: int) -> Iterator[_Clause]:
    """Variable elimination: the literals with the least connected variable become a clause of their own."""
    while len(variables := _variables(clause)) >= _SPLIT_FROM:
        parts = ([literal for literal in clause if variable in literal.variables] for variable in variables)
        inner = set(_variables(min(parts, key=lambda part: len(_variables(part)))))
        if len(inner) == len(variables):
            break
        part = [literal for literal in clause if inner.issuperset(literal.variables)]
        rest = [literal for literal in clause if not inner.issuperset(literal.variables)]
        shared = tuple(variable for variable in _variables(rest) if variable in inner)
        link = _Table("split", f"{serial}.{len(variables)}", len(shared))
        yield [*part, _Literal(link, True, shared)]
        clause = [*rest, _Literal(link, False, shared)]
    yield clause


class ModelFinder:
    """For models of all these sentences. `ruled_out` holds the sizes at which there was shown to be none.

    Numerals that are mentioned denote different things. With `S` as well they go on for ever, so no size will do.
    """

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._sentences = sentences
        nodes = list(walk(sentences))
        self._functions = [(node.name, len(node.args)) for node in nodes if node.op in ("apply", "numeral")]
        self._predicates = [(node.name, len(node.args)) for node in nodes if node.op == "atom"]
        self._numerals = sorted(node.name for node in nodes if node.op == "numeral")
        self._infinite = bool(self._numerals) and ("S", 1) in self._functions
        self.smallest = max(1, len(self._numerals))
        self.ruled_out: set[int] = set()
        self.spent = 0
        clausifier = Clausifier(Signature(), {node.name for node in nodes})
        with deep_terms():
            flat = [_flattened(clause) for sentence in sentences for clause in clausifier.clauses(sentence, True)]
        self._clauses = [(part, _variables(part)) for serial, each in enumerate(flat) for part in _split(each, serial)]
        tables = [_Table("function", numeral, 1) for numeral in self._numerals]
        tables += [literal.table for clause, _ in self._clauses for literal in clause]
        self._tables = list(dict.fromkeys(tables))

    def cost(self, size: int) -> int:
        """The steps that it takes to write the problem down: one for each clause."""
        instances = sum(size ** len(variables) for _, variables in self._clauses)
        return int(instances + sum(size ** (table.dimensions + (table.kind == "function")) for table in self._tables))

    def search(self, steps: float, sizes: int = _MOST_SIZES) -> Structure | None:
        """Try so many sizes, from the smallest. None gets all the steps, since a larger size may be easier."""
        limit = self.spent + steps
        for size in range(self.smallest, self.smallest + sizes):
            if (found := self.find(size, min(_SHARE * steps, limit - self.spent))) is not None:
                return found
        return None

    def find(self, size: int, steps: float) -> Structure | None:
        """A checked model of this size, if one is found in so many steps. A step takes about a microsecond."""
        if self._infinite or size < self.smallest or size in self.ruled_out or (cost := self.cost(size)) > steps:
            return None
        starts, top = {}, 1
        for table in self._tables:
            starts[table], top = top, top + size**table.dimensions
        with Solver("minisat22") as solver:  # it is the quickest to start, and keeps closely to a budget
            for clause in self._propositional(size, starts):
                solver.add_clause(clause)
            solver.prop_budget(int(min(_PROPAGATIONS_A_STEP * steps, 1 << 62)))
            satisfiable = solver.solve_limited(expect_interrupt=True)  # or python-sat takes over Ctrl-C
            self.spent += cost + solver.accum_stats()["propagations"] // _PROPAGATIONS_A_STEP
            values = np.zeros(top, bool)
            values[[number for number in solver.get_model() or () if number > 0]] = True
        if satisfiable is False:
            self.ruled_out.add(size)
        if not satisfiable:
            return None
        structure = self._structure(size, starts, values)
        with suppress(LimitExceeded), deep_terms():  # a model that is too large to check does not count
            if all(map(structure.satisfies, self._sentences)):
                return structure
        return None

    def _propositional(self, size: int, starts: dict[_Table, int]) -> Iterator[Sequence[int]]:
        things = range(size)
        if _EQUALITY in starts:
            yield from ([(starts[_EQUALITY] + size * x + y) * (1 if x == y else -1)] for x in things for y in things)
        functions = [table for table in self._tables if table.kind == "function"]
        constants = [starts[table] for table in functions if table.dimensions == 1]
        yield from ([start + place] for place, start in enumerate(constants[: len(self._numerals)]))
        for place, start in enumerate(constants):  # one takes the value d only if an earlier one took d - 1
            yield from ([-(start + d), *(earlier + d - 1 for earlier in constants[:place])] for d in things[1:])
        for table in functions:
            for first in range(starts[table], starts[table] + size**table.dimensions, size):
                yield range(first, first + size)
                yield from combinations(range(-first, -first - size, -1), 2)
        for clause, variables in self._clauses:
            columns = [_instances(literal, variables, size, starts[literal.table]) for literal in clause]
            yield from zip(*columns, strict=True) if columns else [()]

    def _structure(self, size: int, starts: dict[_Table, int], values: np.ndarray) -> Structure:
        def cells(kind: str, symbol: Symbol, dimensions: int) -> np.ndarray:
            """A symbol that no clause mentions may be anything."""
            start, shape = starts.get(_Table(kind, symbol[0], dimensions)), (size,) * dimensions
            return np.zeros(shape, bool) if start is None else values[start : start + size**dimensions].reshape(shape)

        functions = {f: cells("function", f, f[1] + 1).argmax(-1) for f in dict.fromkeys(self._functions)}
        return Structure(size, functions, {p: cells("predicate", p, p[1]) for p in dict.fromkeys(self._predicates)})


def _instances(literal: _Literal, variables: list[int], size: int, start: int) -> list[int]:
    """Its propositional literal at each value of the clause's variables, in lexicographic order."""
    sign = 1 if literal.positive else -1
    column = [sign * start]
    for variable in variables if size > 1 else ():
        stride = sign * sum(size**place for place, each in enumerate(reversed(literal.variables)) if each == variable)
        offsets = [stride * value for value in range(size)]
        column = [cell + offset for cell in column for offset in offsets]
    return column
