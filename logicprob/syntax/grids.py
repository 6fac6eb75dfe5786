"""A table, from a file or from Python, as heads over rows of text. What the cells say is read in facts.py."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from logicprob.errors import ArgumentError, LogicprobError
from logicprob.syntax.files import as_path, read_text
from logicprob.syntax.trees import numeral

TRUTHS: dict[str, bool | None] = {
    **dict.fromkeys(["yes", "y", "true", "t", "1", "1.0", "1,0"], True),
    **dict.fromkeys(["no", "n", "false", "f", "0", "0.0", "0,0"], False),
    **dict.fromkeys(["", "?", "unknown", "na", "n/a", "#n/a", "<na>", "nan", "null"], None),
}
NAME_HEADS = ("name", "individual", "id")

_MISSING = ("None", "nan", "NaN", "<NA>", "NaT")  # how Python, numpy and pandas print a value that is not there
_SEPARATORS = ",;\t|"
_SAMPLE = 20_000  # characters to tell the separator by
_KINDS = "a DataFrame, a path, a list of dicts, a list of rows, or a dict of dicts"


class Row(NamedTuple):
    place: str  # for messages
    cells: list[str]


def is_yes_or_no(cell: str) -> bool:
    return TRUTHS.get(cell.lower()) is not None


def read_grid(table: Any, name: str | None) -> list[Row]:
    """Rows of one length, the heads first, with none blank. `name` heads the column of names, if that was given."""
    if isinstance(table, str | PathLike):
        return _without_titles(_squared(_from_file(as_path(table))), name)
    if hasattr(table, "columns") and hasattr(table, "itertuples"):
        return _squared(_numbered(_from_frame(table, name)))
    if isinstance(table, Mapping) and all(isinstance(inner, Mapping) for inner in table.values()):
        return _squared(_numbered(_from_dicts(table, name)))
    listed: list[Any] = list(table) if isinstance(table, Iterable) and not isinstance(table, Mapping) else [None]
    if all(isinstance(row, Mapping) for row in listed):
        return _squared(_numbered(_from_records(listed)))
    if all(isinstance(row, Sequence) and not isinstance(row, str | bytes) for row in listed):
        return _without_titles(_squared(_numbered(listed)), name)
    raise ArgumentError.of("table", _KINDS, table)


def _squared(rows: Iterable[Row]) -> list[Row]:
    """Without the rows and columns that have nothing in them."""
    filled = [row for row in rows if any(row.cells)]
    used = sorted({column for row in filled for column, cell in enumerate(row.cells) if cell})
    return [Row(place, [cells[n] if n < len(cells) else "" for n in used]) for place, cells in filled]


def _without_titles(rows: list[Row], name: str | None) -> list[Row]:
    """The heads are above every yes and no: in the row that heads the names, or else in the first of the widest."""
    above = [row.cells for row in takewhile(lambda row: not any(map(is_yes_or_no, row.cells)), rows)]
    if len(above) < len(rows) and all(_width(cells) == 1 < _width(rows[len(above)].cells) for cells in above):
        return _squared(rows[len(above) :])  # only titles are above, so the heads are such as T and F, or are missing

    def rank(number: int) -> tuple[bool, int]:
        cells = above[number]
        return _width(cells) > 1 and any(cell == name or cell.lower() in NAME_HEADS for cell in cells), _width(cells)

    return _squared(rows[max(range(len(above)), key=rank, default=0) :])


def _width(cells: list[str]) -> int:
    return max(column for column, cell in enumerate(cells, 1) if cell)


def _from_file(path: Path) -> Iterator[Row]:
    if not (text := read_text(path)).strip():
        raise LogicprobError(f"{path} is empty")
    separator = max(_SEPARATORS, key=lambda separator: _fit(text[:_SAMPLE], separator))
    reader, line = _reader(text, separator, strict=True), 1
    try:
        for cells in reader:
            if cells and not (cells[0].startswith("#") and not any(cells[1:])):
                yield Row(f"{path}:{line}", list(map(_text, cells)))
            line = reader.line_num + 1
    except csv.Error as error:
        raise LogicprobError(
            f"{path}:{line}: cannot read this row ({error}); a quote must be closed at the end of its cell"
        ) from None


def _reader(text: str, separator: str, strict: bool) -> Any:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)


def _fit(sample: str, separator: str) -> tuple[int, int]:
    """How many cells of yes, no and unknown this separator gives, and how many in all."""
    cells = [cell for row in _reader(sample, separator, strict=False) for cell in row]
    return sum(_text(cell).lower() in TRUTHS for cell in cells), len(cells)


def _from_frame(frame: Any, name: str | None) -> list[Any]:
    if frame.index.nlevels > 1 or frame.columns.nlevels > 1:
        raise LogicprobError("this DataFrame has a MultiIndex; give it one level of heads, and one of names")
    heads, label = list(frame.columns), frame.index.name
    if label is None and frame.index.dtype.kind in "iu":  # it only counts the rows
        return [heads, *frame.itertuples(False, None)]
    return [[_key_head(label, heads, name), *heads], *frame.itertuples(True, None)]


def _from_dicts(table: Mapping[Any, Mapping[Any, Any]], name: str | None) -> list[Any]:
    """Ours have a dict for each individual. `DataFrame.to_dict()` has one for each column."""
    inner = list(dict.fromkeys(key for cells in table.values() for key in cells))
    if inner and not any(isinstance(key, str) for key in inner):  # no predicates, but the numbers of rows
        return _from_records([{head: cells.get(key) for head, cells in table.items()} for key in inner])
    if inner and name is None and all(_text(k)[:1].isupper() for k in table) and all(_text(k).islower() for k in inner):
        raise LogicprobError(
            f"cannot tell whether {next(iter(table))!r} is an individual or a predicate; if the outer keys are names, "
            'pass name="name", and if this came from DataFrame.to_dict(), pass the DataFrame itself'
        )
    heads, *rows = _from_records(list(table.values()))
    return [[_key_head(None, heads, name), *heads], *([key, *row] for key, row in zip(table, rows, strict=True))]


def _key_head(label: Any, heads: list[Any], name: str | None) -> Any:
    """What to head an index, or a dict's keys, with. They are the names, unless a column is."""
    texts = list(map(_text, heads))
    if name is None:
        return label if "name" in map(str.lower, texts) else "name"
    return "name" if name not in (*texts, _text(label)) else label


def _from_records(records: Sequence[Any]) -> list[Any]:
    heads = list(dict.fromkeys(head for record in records for head in record))
    return [heads, *([record.get(head) for head in heads] for record in records)]


def _numbered(rows: Iterable[Sequence[Any]]) -> Iterator[Row]:
    return (Row(f"row {n}" if n else "the heads", list(map(_text, cells))) for n, cells in enumerate(rows))


def _text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    if type(cell) is int:
        numeral(abs(cell))  # refuses one with more digits than can be printed
    text = str(cell)
    return "" if text in _MISSING and not isinstance(cell, str) else " ".join(text.split())
