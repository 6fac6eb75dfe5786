"""DIMACS CNF files. Variable 7 becomes the atom `p7`."""

import re
from collections.abc import Iterable, Iterator
from functools import reduce
from pathlib import Path

from logicprob.errors import LogicprobError
from logicprob.logic.clauses import remembered
from logicprob.syntax.files import read_text
from logicprob.syntax.trees import Sentence, atom, collector_paused

_HEADER = re.compile(r"p\s+cnf\s+([0-9]{1,18})\s+([0-9]{1,18})", re.IGNORECASE)
_LITERAL = re.compile(r"[-+]?[0-9]{1,18}")


@collector_paused()
def read_dimacs(path: Path) -> list[Sentence]:
    """One sentence for each clause. The empty clause is `false`."""
    return [_any_of(map(as_literal, clause)) for clause in read_clauses(path)]


@remembered
def as_literal(number: int) -> Sentence:
    return atom(f"p{number}") if number > 0 else ~atom(f"p{-number}")


def read_clauses(path: Path) -> list[list[int]]:
    """The clauses as signed numbers. The header must be right, so that a file cut short is noticed."""
    lines = _content(read_text(Path(path)))
    first, text = next(lines, (1, ""))
    if (header := _HEADER.fullmatch(text)) is None:
        raise _error(path, first, "expected the header `p cnf VARIABLES CLAUSES`")
    variables, promised = map(int, header.groups())
    clauses: list[list[int]] = [[]]
    for number, text in lines:
        for word in text.split():
            if not _LITERAL.fullmatch(word):
                raise _error(path, number, f"expected a variable's number, or 0 to end the clause, not {word[:40]!r}")
            if abs(literal := int(word)) > variables:
                raise _error(path, number, f"variable {abs(literal)} is past the {variables} that the header declares")
            if literal:
                clauses[-1].append(literal)
            else:
                clauses.append([])
    if not clauses[-1]:  # the last clause may go without its 0
        clauses.pop()
    if len(clauses) != promised:
        raise _error(path, first, f"the header declares {promised} clauses, but the file has {len(clauses)}")
    return clauses


def _content(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, without comments, up to the `%` with which SATLIB's files end."""
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1):
        if line.startswith("%"):
            return
        if line and line[0] not in "cC":
            yield number, line


def _any_of(literals: Iterable[Sentence]) -> Sentence:
    parts = list(literals)
    return reduce(Sentence.__or__, parts) if parts else Sentence("false")


def _error(path: Path, line: int, reason: str) -> LogicprobError:
    return LogicprobError(f"{path}, line {line}: {reason}")
