"""The observed values of functions on numerals, and which functions are learned together."""

from collections import defaultdict
from collections.abc import Iterable

from logicprob.learning.equations import Fact, function_of
from logicprob.logic.clauses import Symbol
from logicprob.logic.rewriting import Cell

_FAMILY = 4  # functions that may be defined in terms of one another


class Entries:
    """Filed so that a question about one function need not look at the rest."""

    def __init__(self) -> None:
        self.cells: set[Cell] = set()
        self.numbered: defaultdict[Symbol, list[tuple[int, Fact]]] = defaultdict(list)
        self.numerals: defaultdict[Symbol, dict[int, None]] = defaultdict(dict)
        self.functions: defaultdict[int, dict[Symbol, None]] = defaultdict(dict)  # by numeral

    def add(self, fact: Fact) -> None:
        cell, value = fact
        if cell not in self.cells:
            self.cells.add(cell)
            self.numbered[function := function_of(cell)].append((len(self.cells), fact))
            for number in (*cell[1], value):
                self.numerals[function][number] = self.functions[number][function] = None

    def of(self, functions: Iterable[Symbol]) -> list[Fact]:
        """In the order that they came."""
        return [fact for _, fact in sorted(entry for name in functions for entry in self.numbered.get(name, ()))]


def family_facts(entries: Entries, function: Symbol) -> tuple[Fact, ...]:
    """Functions whose facts share numerals are learned together, unless there are too many."""
    family = [function]
    for member in family:
        for other in (other for number in entries.numerals.get(member, ()) for other in entries.functions[number]):
            if other not in family:
                family.append(other)
                if len(family) > _FAMILY:
                    return tuple(entries.of([function]))
    return tuple(entries.of(family))
