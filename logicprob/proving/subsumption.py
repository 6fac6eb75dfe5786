"""Subsumption, with a multi-index: one small index for each code, the set of signed predicates in a clause.

A clause can subsume only those whose code includes its own. Within a code, a mask of which symbols stand
where rules out most of the rest, and only what remains is matched literal by literal.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

from logicprob.proving.clauses import Clause
from logicprob.proving.terms import VARIABLE, Bindings, Term, match

_MAX_TRIES = 500  # matching long clauses can take exponential time, and giving up only keeps a spare clause
_Option = tuple[Term, tuple[Term, ...], bool]  # a literal, its arguments one way round, and whether its sign differs


def _paths(term: Term, place: int) -> int:
    place = (place * 31 + term.head.number) % 8191
    mask = 1 << place % 239
    for arg in term.args:
        place += 57
        if arg.head is not VARIABLE:
            mask |= _paths(arg, place)
    return mask


def _summary(literals: Sequence[Term]) -> tuple[int, int, int]:
    """The code, the code with all signs changed, and the mask of paths, which takes no notice of signs."""
    code = opposite = paths = 0
    for literal in literals:
        head = literal.head
        if not literal.paths:
            place = min(head.number, head.opposite.number)
            literal.paths = 1 << 239
            for arg in literal.args:
                place += 0 if head.equality else 101
                if arg.head is not VARIABLE:
                    literal.paths |= _paths(arg, place)
        code |= head.bit
        opposite |= head.opposite.bit
        paths |= literal.paths
    return code, opposite, paths


def embedding(general: Sequence[Term], special: Sequence[Term], cutting: bool) -> Term | bool:
    """True if an instance of the general clause lies within the special one, literal for literal.

    With `cutting`, it may do so but for the sign of one literal. That literal is then needless, and is returned.
    """
    choices: list[tuple[int, int, int, tuple[Term, ...], list[_Option]]] = []
    for pattern in general:
        head, paths = pattern.head, pattern.paths
        opposite = head.opposite if cutting else head
        options = [
            (literal, literal.args, literal.head is not head)
            for literal in special
            if (literal.head is head or literal.head is opposite) and paths & literal.paths == paths
        ]
        if not options:
            return False
        if head.equality:
            options += [(literal, args[::-1], differs) for literal, args, differs in options]
        choices.append((len(options), -pattern.size, len(choices), pattern.args, options))
    choices.sort()
    stack: list[tuple[Bindings, tuple[Term, ...], Term | Literal[True]]] = [({}, (), True)]
    for _ in range(_MAX_TRIES):
        if not stack:
            break
        bindings, used, outcome = stack.pop()
        if len(used) == len(choices):
            return outcome
        _, _, _, patterns, options = choices[len(used)]
        for literal, args, differs in options:
            if literal not in used and (outcome is True or not differs):
                extended = bindings.copy()
                if match(patterns, args, extended):
                    stack.append((extended, (*used, literal), literal if differs else outcome))
    return False


class MultiIndex:
    def __init__(self) -> None:
        self._by_code: dict[int, dict[Clause, int]] = {}

    def add(self, clause: Clause) -> None:
        code, _, paths = _summary(clause.literals)
        self._by_code.setdefault(code, {})[clause] = paths

    def remove(self, clause: Clause) -> None:
        code = _summary(clause.literals)[0]
        del self._by_code[code][clause]
        if not self._by_code[code]:
            del self._by_code[code]

    def above(self, literals: Sequence[Term]) -> Iterator[tuple[Clause, Term | bool]]:
        """The clauses that subsume this one or cut a literal from it, each with its `embedding`."""
        mine, opposite, paths = _summary(literals)
        either, length = mine | opposite, len(literals)
        for code in [code for code in self._by_code if code & either == code and (code & ~mine).bit_count() < 2]:
            for clause in [clause for clause, its in self._by_code[code].items() if its & paths == its]:
                if len(clause.literals) <= length and (found := embedding(clause.literals, literals, True)):
                    yield clause, found

    def below(self, literals: Sequence[Term], cutting: bool) -> list[tuple[Clause, Term | bool]]:
        """The clauses that this one subsumes or, with `cutting`, cuts a literal from."""
        mine, opposite, paths = _summary(literals)
        codes = [code for code in self._by_code if code & mine == mine or (cutting and code & opposite)]
        if cutting:
            codes = [code for code in codes if (mine & ~code).bit_count() < 2]
        return [
            (clause, found)
            for code in codes
            for clause, its in self._by_code[code].items()
            if its & paths == paths
            and len(literals) <= len(clause.literals)
            and (found := embedding(literals, clause.literals, cutting))
        ]
