"""Bayesian networks in the Bayesian Interchange Format, as statements.

Each variable is a constant that is assumed to be one of its states, and each entry of a table is a stated
probability. The file is checked here, so the statements that come out cannot contradict one another.
"""

import re
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import product
from math import fsum, prod
from pathlib import Path
from typing import NamedTuple

from logicprob.syntax import declarations
from logicprob.syntax.files import read_text
from logicprob.syntax.shorthands import equals, in_list
from logicprob.syntax.statements import Said
from logicprob.syntax.tokens import Tokens
from logicprob.syntax.trees import all_of, as_term

ROUNDING = 0.02  # by which a row may miss 1; it is then scaled
_TOKEN = re.compile(r'(?P<skip>\s+|//[^\n]*|/\*.*?\*/)|"[^"\n]*"|[^\s(){}\[\],;|"]+|.', re.DOTALL)
_MARKS = frozenset("(){}[],;|")
Case = tuple[str, ...]  # a state for each parent


class Table(NamedTuple):
    parents: list[str]
    rows: dict[Case, list[float]]


def read_network(path: Path) -> list[Said]:
    tokens = Tokens(read_text(path), _TOKEN, str(path))
    states: dict[str, list[str]] = {}
    tables: dict[str, Table] = {}
    while tokens.ahead:
        word = tokens.expect("network", "variable", "probability")
        if word == "network":
            _names(tokens, "{")
            _skip_properties(tokens)
            tokens.expect("}")
        elif word == "variable":
            _read_variable(tokens, states)
        else:
            _read_table(tokens, states, tables)
    _check(tokens, states, tables)
    every = [as_term(state) for state in dict.fromkeys(state for own in states.values() for state in own)]
    found = [declarations.domain(f"{path.stem}_state", lambda term: in_list(term, every))]
    found += [Said("assume", in_list(as_term(name), list(map(as_term, own)))) for name, own in states.items()]
    return found + [said for name, table in tables.items() for said in _beliefs(name, states[name], table)]


def _beliefs(name: str, states: Sequence[str], table: Table) -> Iterator[Said]:
    """A row's likeliest state has what the others leave. A row of zeros is for parents that cannot be."""
    for case, row in table.rows.items():
        settings = [equals(as_term(parent), as_term(state)) for parent, state in zip(table.parents, case, strict=True)]
        given, likeliest = all_of(settings) if settings else None, row.index(max(row))
        for place, (state, chance) in enumerate(zip(states, row, strict=True)):
            if place != likeliest and any(row):
                yield Said("believe", equals(as_term(name), as_term(state)), given, chance=(chance, chance))


def _skip_properties(tokens: Tokens) -> None:
    while tokens.accept("property"):
        while tokens.take() != ";":
            pass


def _names(tokens: Tokens, end: str) -> list[str]:
    """Up to the mark that ends them, with or without commas."""
    found = []
    while not tokens.accept(end):
        if tokens.ahead in _MARKS and tokens.ahead not in (",", "|"):
            raise tokens.expected(f"a name or '{end}'")
        if (word := tokens.take()) not in _MARKS:
            found.append(word.strip('"'))
    return found


def _read_variable(tokens: Tokens, states: dict[str, list[str]]) -> None:
    name = " ".join(_names(tokens, "{"))
    _skip_properties(tokens)
    for word in ("type", "discrete", "["):
        tokens.expect(word)
    size = _names(tokens, "]")
    tokens.expect("{")
    own = _names(tokens, "}")
    if name in states:
        raise tokens.error(f"{name} is declared twice")
    if not own or size != [str(len(set(own)))] or len(set(own)) < len(own):
        raise tokens.error(
            f"{name} should have {' '.join(size)} different states, and lists {', '.join(own) or 'none'}"
        )
    states[name] = own
    tokens.accept(";")
    _skip_properties(tokens)
    tokens.expect("}")


def _read_table(tokens: Tokens, states: dict[str, list[str]], tables: dict[str, Table]) -> None:
    tokens.expect("(")
    name, *parents = every = _names(tokens, ")") or [""]
    for other in (other for other in every if other not in states):
        raise tokens.error(f"the variable {other!r} has not been declared")
    if name in tables or len(set(every)) < len(every):
        raise tokens.error(
            f"{name} has two tables" if name in tables else f"the table of {name} names a variable twice"
        )
    size, cases = len(states[name]), list(product(*(states[parent] for parent in parents)))
    rows: dict[Case, list[float]] = {}
    default = None
    tokens.expect("{")
    _skip_properties(tokens)
    while (word := tokens.expect("(", "table", "default", "}")) != "}":
        if word == "table":  # the variable's own state changes slowest
            numbers = _numbers(tokens, name, size * len(cases))
            rows |= {case: _row(tokens, name, numbers[place :: len(cases)]) for place, case in enumerate(cases)}
        elif word == "default":
            default = _row(tokens, name, _numbers(tokens, name, size))
        else:
            case = tuple(_names(tokens, ")"))
            if len(case) != len(parents) or any(s not in states[p] for p, s in zip(parents, case, strict=True)):
                raise tokens.error(f"({', '.join(case)}) are not states of the parents of {name}")
            if case in rows:
                raise tokens.error(f"the table of {name} has two rows for ({', '.join(case)})")
            rows[case] = _row(tokens, name, _numbers(tokens, name, size))
        _skip_properties(tokens)
    if default is None and len(rows) < prod(len(states[parent]) for parent in parents):
        missing = next(case for case in cases if case not in rows)
        raise tokens.error(f"the table of {name} has no row for ({', '.join(missing)})")
    if not any(map(any, [*rows.values(), default or []])):
        raise tokens.error(f"every row in the table of {name} adds up to 0")
    tables[name] = Table(parents, {case: rows.get(case) or default or [] for case in cases})


def _numbers(tokens: Tokens, name: str, count: int) -> list[float]:
    try:
        found = [float(word) for word in _names(tokens, ";")]
    except ValueError:
        found = []
    if len(found) != count or not all(0 <= number <= 1 for number in found):
        raise tokens.error(f"expected {count} numbers from 0 to 1 in the table of {name}")
    return found


def _row(tokens: Tokens, name: str, numbers: list[float]) -> list[float]:
    total = fsum(numbers)
    if total and abs(total - 1) > ROUNDING:
        raise tokens.error(f"this row in the table of {name} adds up to {total:.6g}, not 1")
    return [number / total for number in numbers] if total and abs(total - 1) > 1e-12 else numbers


def _check(tokens: Tokens, states: dict[str, list[str]], tables: dict[str, Table]) -> None:
    if not states:
        raise tokens.expected("a variable")
    for name in (name for name in states if name not in tables):
        raise tokens.error(f"{name} has no table")
    for name in (state for own in states.values() for state in own if state in states):
        raise tokens.error(f"{name} is the name of a variable and of a state; rename one of them")
    try:
        TopologicalSorter({name: table.parents for name, table in tables.items()}).prepare()
    except CycleError as error:
        raise tokens.error(f"the network has a cycle: {' -> '.join(error.args[1])}") from None
