"""Small tables, for a terminal and for a notebook. Whatever is in a cell stays text."""

from html import escape
from typing import NamedTuple

from logicprob.syntax.printer import number
from logicprob.syntax.trees import Sentence


class Table(NamedTuple):
    title: str
    heads: list[str]
    rows: list[list[str]]


def as_text(table: Table) -> str:
    rows = [table.heads] * bool(table.heads) + table.rows
    widths = [min(max(map(len, column)), 60) for column in zip(*rows, strict=True)]
    lines = ["  " + "   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) for row in rows]
    return "\n".join(line.rstrip() for line in [table.title] * bool(table.title) + lines)


def as_html(table: Table) -> str:
    def text(cell: str) -> str:
        return f"<code>{escape(cell)}</code>"  # notebooks look for mathematics everywhere but in code

    head = "".join(f"<th>{escape(cell)}</th>" for cell in table.heads)
    rows = ["".join(f'<td style="text-align: left">{text(cell)}</td>' for cell in row) for row in table.rows]
    body = "".join(f"<tr>{row}</tr>" for row in [head] * bool(head) + rows)
    return f"<p>{text(table.title)}</p>" * bool(table.title) + f"<table>{body}</table>" * bool(body)


class Ranking(list[tuple[Sentence, float]]):
    """Sentences with their probabilities. A notebook shows them as a table."""

    def _repr_html_(self) -> str:
        return as_html(Table("", ["hypothesis", "probability"], [[str(said), number(p)] for said, p in self]))
