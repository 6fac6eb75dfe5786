"""Two ways to find, among many terms, the few that fit a given one."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Generic, TypeVar

from logicprob.proving.terms import VARIABLE, Symbol, Term

E = TypeVar("E")


class Tree(Generic[E]):
    """A perfect discrimination tree: each path spells a pattern, symbol by symbol, so a walk is a match."""

    __slots__ = ("entries", "symbols", "variables")

    def __init__(self) -> None:
        self.symbols: dict[Symbol, Tree[E]] = {}
        self.variables: dict[int, Tree[E]] = {}  # numbered in order of appearance
        self.entries: list[E] = []

    def leaf(self, pattern: Term) -> tuple[list[E], list[Term]]:
        """The entries filed under this pattern, for the caller to change, and its variables in order."""
        node, todo = self, [pattern]
        variables: list[Term] = []
        while todo:
            term = todo.pop()
            if term.head is VARIABLE:
                if term not in variables:
                    variables.append(term)
                node = node.variables.setdefault(variables.index(term), Tree())
            else:
                node = node.symbols.setdefault(term.head, Tree())
                todo += reversed(term.args)
        return node.entries, variables

    def matches(self, head: Symbol, args: tuple[Term, ...]) -> Iterator[tuple[E, tuple[Term, ...]]]:
        """Each entry whose pattern has `head(args)` as an instance, with the values of its variables."""
        if head not in self.symbols:
            return
        stack: list[tuple[Tree[E], tuple[Term, ...], tuple[Term, ...]]] = [(self.symbols[head], args, ())]
        while stack:
            node, todo, values = stack.pop()
            while todo:
                term, todo = todo[0], todo[1:]
                if node.variables:
                    for index, child in node.variables.items():
                        if index == len(values):
                            stack.append((child, todo, (*values, term)))
                        elif values[index] is term:
                            stack.append((child, todo, values))
                if term.head not in node.symbols:
                    break
                node = node.symbols[term.head]
                todo = term.args + todo
            else:
                for entry in node.entries:
                    yield entry, values


def _fingerprint(term: Term) -> tuple[int, int]:
    """A byte for the symbol at each of 16 positions near the top, and a mask of the positions that have one."""
    code = known = 0
    for position, arg in enumerate(term.args[:4]):
        if arg.head is not VARIABLE:
            shift = 32 * position
            for part in (arg, *arg.args[:3]):
                if part.head is not VARIABLE:
                    code |= (part.head.number % 255 + 1) << shift
                    known |= 255 << shift
                shift += 8
    return code, known


class Fingerprints(Generic[E]):
    """Entries filed by term. One bitwise test rules out most of the terms that clash with a query."""

    def __init__(self) -> None:
        self._entries: dict[Term, list[E]] = {}
        self._by_head: defaultdict[Symbol, list[tuple[int, int, tuple[Term, list[E]]]]] = defaultdict(list)

    def add(self, term: Term, entry: E) -> None:
        if term not in self._entries:
            entries = self._entries[term] = []
            self._by_head[term.head].append((*_fingerprint(term), (term, entries)))
        self._entries[term].append(entry)

    def near(self, head: Symbol, term: Term) -> list[tuple[Term, list[E]]]:
        """Those that may unify with the term, were `head` its head."""
        if head is VARIABLE:
            return list(self._entries.items())
        found = [filed for _, _, filed in self._by_head.get(VARIABLE, ())]
        if head in self._by_head:
            mine, mask = _fingerprint(term)
            found += [filed for code, known, filed in self._by_head[head] if code & mask == mine & known]
        return found

    def below(self, term: Term) -> list[tuple[Term, list[E]]]:
        """Those that may be instances of the term, which is not a variable."""
        mine, mask = _fingerprint(term)
        return [filed for code, _, filed in self._by_head[term.head] if code & mask == mine]
