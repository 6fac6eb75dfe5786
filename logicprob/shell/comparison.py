"""Estimates beside the truth as arguments are added, as tables and as a plot."""

from collections.abc import Mapping
from pathlib import Path

from logicprob.shell.plots import new_figure, save_figure


class Comparison:
    """Prints a table for each quantity as it is recorded."""

    def __init__(self) -> None:
        self.tables: list[tuple[str, Mapping[str, float], float, str]] = []

    def record(self, quantity: str, estimates: Mapping[str, float], truth: float, source: str = "true value") -> None:
        """`estimates` are labelled by their arguments. `source` says how the truth is known."""
        self.tables.append((quantity, estimates, truth, source))
        print(f"\n{quantity}")
        for label, value in {**estimates, source: truth}.items():
            print(f"  {label:36} {value:12.6g}")

    def plot(self, path: Path) -> None:
        figure = new_figure(8, 2.2 * len(self.tables))
        panels = figure.subplots(len(self.tables), squeeze=False)[:, 0]
        for panel, (quantity, estimates, truth, source) in zip(panels, self.tables, strict=True):
            panel.plot(list(estimates.values()), list(estimates), marker="o")
            panel.axvline(truth, color="grey", linestyle="--", label=source)
            panel.set_title(quantity, loc="left", fontsize="medium")
            panel.invert_yaxis()
            panel.legend(frameon=False)
        save_figure(figure, path)
