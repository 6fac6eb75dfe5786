"""Belief and surprise over a run of observations, as a table and as a plot."""

from math import log2
from pathlib import Path

from logicprob.shell.plots import over_time, save_figure
from logicprob.syntax.printer import number

_COLUMN = 14


class Trace:
    """Prints a row for each step as it is recorded."""

    def __init__(self, title: str, beliefs: dict[str, float], width: int = 24) -> None:
        """`beliefs` are those before any observation, by label. `width` is room for an observation."""
        self.title, self.width = title, width
        self.beliefs = {label: [value] for label, value in beliefs.items()}
        self.surprises: list[float] = []
        self.row("observed", "bits", list(beliefs))
        self.row("nothing yet", "", [number(value) for value in beliefs.values()])

    def record(self, observation: str, probability: float, beliefs: dict[str, float]) -> None:
        self.surprises.append(abs(log2(probability)))
        for label, value in beliefs.items():
            self.beliefs[label].append(value)
        self.row(observation, f"{self.surprises[-1]:.2f}", [number(value) for value in beliefs.values()])

    def row(self, observation: str, bits: str, cells: list[str]) -> None:
        padded = (cell.ljust(max(_COLUMN, len(label))) for cell, label in zip(cells, self.beliefs, strict=True))
        print(f"  {observation:{self.width}} {bits:>6}   {'  '.join(padded)}".rstrip())

    def plot(self, path: Path) -> None:
        save_figure(over_time(self.title, self.beliefs, self.surprises), path)
