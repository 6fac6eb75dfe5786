"""Facts from a table: a row for each individual, and a column for each predicate.

One column may hold the names, and some only number the rows or remark on them. Where a column could be one of these
or could be data, the table is refused, since a wrong guess would be learned from in silence.
"""

import re
from collections.abc import Container
from itertools import count, islice
from typing import Any, NamedTuple

from logicprob.errors import ArgumentError, LogicprobError
from logicprob.syntax.grids import NAME_HEADS, TRUTHS, is_yes_or_no, read_grid
from logicprob.syntax.trees import MAX_DIGITS, Sentence, atom

_NUMBERING = ("id", "index", "#")
_REMARKS = ("note", "notes", "remark", "remarks", "comment", "comments")
_UNHEADED = re.compile(r"(Unnamed: [0-9]+)?")  # pandas puts this in place of an empty head


class Column(NamedTuple):
    head: str
    cells: list[str]


def read_facts(table: Any, name: str | None, taken: Container[str]) -> list[Sentence]:
    """`name` is the head of the column of names. If there is none, the rows get names that are not `taken`."""
    if not isinstance(name, str | None):
        raise ArgumentError.of("name", "the head of a column, as text", name)
    if not (rows := read_grid(table, name)):
        return []
    top, heads = rows[0]
    body = [row for row in rows if row.cells != heads]  # files that were joined repeat their heads
    places = [row.place for row in body]
    columns = [Column(head, [row.cells[n] for row in body]) for n, head in enumerate(heads)]
    naming = _naming_column(top, columns, name)
    data = [column for column in columns if column is not naming and not _is_aside(column, column is columns[0])]
    _check_heads(top, data, naming)
    if naming is None:
        names = list(islice((label for number in count(1) if (label := f"row{number}") not in taken), len(body)))
    else:
        names = naming.cells
        _check_names(places, naming, columns, name)
    facts = []
    for number, (place, subject) in enumerate(zip(places, map(_subject, names), strict=True)):
        for head, cells in data:
            if (truth := _truth(place, head, cells[number])) is not None:
                facts.append(atom(head, subject) if truth else ~atom(head, subject))
    return facts


def _naming_column(place: str, columns: list[Column], name: str | None) -> Column | None:
    heads = [column.head for column in columns]
    if name is not None:
        if name not in heads:
            raise LogicprobError(f"{place}: no column is headed {name!r}")
        return columns[heads.index(name)]
    if headed := [column for head in NAME_HEADS for column in columns if column.head.lower() == head]:
        return headed[0]
    first, *rest = columns
    if not rest and not all(cell.lower() in TRUTHS for cell in first.cells):
        raise LogicprobError(f"{place}: found only one column; put commas, semicolons or tabs between the cells")
    if rest and _is_numbering(first, True):
        return rest[0] if _could_be_names(rest[0], rest[1:]) and not _is_aside(rest[0], False) else first
    return first if _could_be_names(first, rest) else None


def _could_be_names(column: Column, others: list[Column]) -> bool:
    """Not if it is a column of yes and no with a few odd cells, nor if it has values, which rows share."""
    cells, known = column.cells, sum(cell.lower() in TRUTHS for cell in column.cells)
    if known == len(cells) or any(map(_spells_yes_or_no, cells)):
        return False
    if 2 * known > len(cells) and not all(map(str.isdigit, cells)):
        return False
    # One individual may have several rows, but they would not fill in the same column.
    filling = ([who for who, cell in zip(cells, other.cells, strict=True) if who and cell] for other in others)
    return all(len(set(names)) == len(names) for names in filling)


def _spells_yes_or_no(cell: str) -> bool:
    """A letter or a digit alone may just as well be a name."""
    return len(cell) > 1 and is_yes_or_no(cell)


def _is_numbering(column: Column, first: bool) -> bool:
    """Such as the index that pandas and R write first, with no head."""
    if _UNHEADED.fullmatch(column.head):
        return first and not any(map(_spells_yes_or_no, column.cells))
    return column.head.lower() in _NUMBERING and not any(cell.isalpha() and is_yes_or_no(cell) for cell in column.cells)


def _is_aside(column: Column, first: bool) -> bool:
    remarks = column.head.lower() in (*_REMARKS, *NAME_HEADS) and not any(map(is_yes_or_no, column.cells))
    return remarks or _is_numbering(column, first)


def _check_heads(place: str, data: list[Column], naming: Column | None) -> None:
    heads = [column.head for column in data if column.head]
    if heads and all(head.lower() in TRUTHS for head in heads):
        # Letters such as T and F are fair names for predicates, unless the cells under them are spelled so too.
        below = {cell for column in data for cell in column.cells}
        labelled = naming is not None and naming.head.lower() in ("", *NAME_HEADS)
        if all(len(head) > 1 or head.isdigit() or (head in below and not labelled) for head in heads):
            raise LogicprobError(f"{place}: expected a first row that names the predicates, found {heads[0]!r}")
    if len(set(heads)) < len(heads):
        raise LogicprobError(f"{place}: two columns are headed {max(heads, key=heads.count)!r}")


def _check_names(places: list[str], naming: Column, columns: list[Column], name: str | None) -> None:
    ids = next((column for column in columns if column.head.lower() == "id" and name is None), naming)
    owners: dict[str, str] = {}
    for place, who, its_id in zip(places, naming.cells, ids.cells, strict=True):
        if not who:
            raise LogicprobError(f"{place}: this row has no name under {naming.head[:60]!r}")
        if owners.setdefault(who, its_id) != its_id:
            raise LogicprobError(
                f"{place}: {who[:60]!r} has two ids; make the names differ, or drop one of the columns"
            )


def _subject(name: str) -> str | int:
    return int(name) if len(name) < MAX_DIGITS and re.fullmatch(r"0|[1-9][0-9]*", name) else name


def _truth(place: str, head: str, cell: str) -> bool | None:
    if cell and not head:
        raise LogicprobError(f"{place}: {cell[:60]!r} is in a column that has no predicate at its head")
    if cell.lower() not in TRUTHS:
        raise LogicprobError(
            f"{place}: expected yes, no or an empty cell under {head[:60]!r}, found {cell[:60]!r}; "
            "head a column of names with `name` and one of remarks with `notes`, "
            "and give other values a column of yes and no each"
        )
    return TRUTHS[cell.lower()]
