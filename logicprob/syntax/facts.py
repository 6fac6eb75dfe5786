"""Facts from a table: a row for each individual, and a column for each predicate."""

import csv
import io
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

from logicprob.errors import LogicprobError
from logicprob.syntax.files import read_text
from logicprob.syntax.trees import MAX_DIGITS, Sentence, atom

Row = tuple[str, list[str]]  # where it is, for messages, and its cells

_TRUTHS: dict[str, bool | None] = {
    **dict.fromkeys(["yes", "y", "true", "t", "1", "1.0", "1,0"], True),
    **dict.fromkeys(["no", "n", "false", "f", "0", "0.0", "0,0"], False),
    **dict.fromkeys(["", "?", "unknown", "na", "n/a", "#n/a", "nan", "null"], None),
}
_NAME_HEADS = ("name", "individual", "id")


def read_facts(table: Any, name: str | None, taken: Container[str]) -> list[Sentence]:
    """`name` is the head of the column of names. If there is none, the rows get names that are not `taken`."""
    rows = [(place, cells) for place, cells in _rows(table) if any(cells)]
    margin = min((next(n for n, cell in enumerate(cells) if cell) for _, cells in rows), default=0)
    rows = [(place, cells[margin:]) for place, cells in rows]
    # A title has the first cell to itself, above a wider table.
    start = next((number for number, (_, cells) in enumerate(rows) if any(cells[1:])), 0)
    if not rows:
        return []
    (top, heads), *body = rows[start:]
    body = [(place, cells + [""] * (len(heads) - len(cells))) for place, cells in body if cells != heads]
    naming = _naming_column(top, heads, [cells for _, cells in body], name)
    _check_heads(top, [head for column, head in enumerate(heads) if column != naming and head])
    fresh = (label for number in count(1) if (label := f"row{number}") not in taken)
    facts = []
    for place, cells in body:
        who = next(fresh) if naming is None else cells[naming]
        if not who:
            raise LogicprobError(f"{place}: this row has no name in column {margin + (naming or 0) + 1}")
        subject = (
            int(who) if who.isascii() and who.isdigit() and len(who) < MAX_DIGITS and who == str(int(who)) else who
        )
        for column, cell in enumerate(cells):
            if column != naming and (truth := _truth(place, heads, column, cell)) is not None:
                fact = atom(heads[column], subject)
                facts.append(fact if truth else ~fact)
    return facts


def _naming_column(place: str, heads: list[str], body: list[list[str]], name: str | None) -> int | None:
    if name is not None:
        if name not in heads:
            raise LogicprobError(f"{place}: no column is headed {name!r}")
        return heads.index(name)
    lowered = [head.lower() for head in heads]
    if named := [lowered.index(head) for head in _NAME_HEADS if head in lowered]:
        return named[0]
    worded = [n for n in range(len(heads)) if not any(cells[n].lower() in _TRUTHS for cells in body)]
    if heads[0] and body and all(cells[0].lower() in _TRUTHS for cells in body):
        return worded[0] if len(worded) == 1 else None
    if len(heads) == 1 and body:
        raise LogicprobError(f"{place}: found only one column; put commas, semicolons or tabs between the cells")
    return 0


def _check_heads(place: str, heads: list[str]) -> None:
    if heads and all(len(head) > 1 or head.isdigit() for head in heads) and all(h.lower() in _TRUTHS for h in heads):
        raise LogicprobError(f"{place}: expected a first row that names the predicates, found {heads[0]!r}")
    if len(set(heads)) < len(heads):
        raise LogicprobError(f"{place}: two columns are headed {max(heads, key=heads.count)!r}")


def _truth(place: str, heads: list[str], column: int, cell: str) -> bool | None:
    if cell and (column >= len(heads) or not heads[column]):
        raise LogicprobError(f"{place}: {cell[:60]!r} is in a column that has no predicate at its head")
    if cell.lower() not in _TRUTHS:
        raise LogicprobError(
            f"{place}: expected yes, no or an empty cell under {heads[column][:60]!r}, found {cell[:60]!r}; "
            "a column with other values needs a column of yes and no for each"
        )
    return _TRUTHS[cell.lower()]


def _rows(table: Any) -> Iterator[Row]:
    if isinstance(table, str | PathLike):
        return _from_file(Path(table))
    if hasattr(table, "columns") and hasattr(table, "itertuples"):
        # An index holds the names, unless it only counts the rows.
        named = table.index.name is not None or table.index.dtype.kind != "i"
        listed = [
            [*["name"] * named, *table.columns],
            *table.astype(object).where(table.notna(), None).itertuples(named, None),
        ]
    elif isinstance(table, Mapping) and all(isinstance(row, Mapping) for row in table.values()):
        listed = _from_records([{"name": who, **row} for who, row in table.items()])
    elif isinstance(table, Iterable) and not isinstance(table, Mapping):
        listed = list(table)
        if listed and all(isinstance(row, Mapping) for row in listed):
            listed = _from_records(listed)
    else:
        listed = [None]
    if not all(isinstance(row, Sequence) and not isinstance(row, str) for row in listed):
        raise LogicprobError("a table is a DataFrame, a path, a list of dicts, a list of rows, or a dict of dicts")
    return ((f"row {number}" if number else "the heads", list(map(_text, row))) for number, row in enumerate(listed))


def _from_records(records: Sequence[Any]) -> list[Any]:
    heads = list(dict.fromkeys(head for record in records for head in record))
    return [heads, *([record.get(head) for head in heads] for record in records)]


def _text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None or cell != cell else " ".join(str(cell).split())


def _from_file(path: Path) -> Iterator[Row]:
    if not (text := read_text(path)).strip():
        raise LogicprobError(f"{path} is empty")

    def split(separator: str, source: str) -> Any:
        return csv.reader(io.StringIO(source, newline=""), delimiter=separator, skipinitialspace=True)

    try:
        sample = text[:20_000]
        separator = max(
            ",;\t|", key=lambda s: sum(_text(c).lower() in _TRUTHS for row in split(s, sample) for c in row)
        )
        reader = split(separator, text)
        for cells in reader:
            if cells and not (cells[0].startswith("#") and not any(cells[1:])):
                yield f"{path}:{reader.line_num}", list(map(_text, cells))
    except csv.Error as error:
        raise LogicprobError(f"{path} is not a table: {error}") from None
