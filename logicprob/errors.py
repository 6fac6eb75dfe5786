"""Everything that logicprob raises on purpose."""

import reprlib
from collections.abc import Sequence
from typing import Any

_EXCERPT = 60  # characters shown on each side of a caret


class LogicprobError(Exception):
    """Base of every error that logicprob raises. One that arose in a file has a `place`: file:line:column."""

    place: str | None = None

    def __str__(self) -> str:
        return f"{self.place}: {self.args[0]}" if self.place else str(self.args[0])

    def brief(self) -> str:
        """Without the place, for someone who has just typed the line."""
        return str(self.args[0])


class ParseError(LogicprobError):
    """Text that is not a sentence, or is very likely a slip. `line` and `column` count from 1."""

    def __init__(self, reason: str, source: str, line: int, column: int) -> None:
        super().__init__(reason, source, line, column)
        self.reason, self.source, self.line, self.column = reason, source, line, column

    @classmethod
    def at(cls, text: str, offset: int, reason: str) -> "ParseError":
        start = text.rfind("\n", 0, offset) + 1
        source = text[start:].partition("\n")[0].rstrip("\r")
        return cls(reason, source, text.count("\n", 0, offset) + 1, offset - start + 1)

    def pointer(self) -> str:
        """The line, with a caret under the place."""
        start = max(0, self.column - 1 - _EXCERPT)
        shown = "".join(c if c.isprintable() else " " for c in self.source[start : self.column + _EXCERPT])
        caret = " " * (self.column - 1 - start) + "^"
        return f"  {shown}\n  {caret}"

    def brief(self) -> str:
        return f"{self.reason}\n{self.pointer()}"

    def __str__(self) -> str:
        return f"{self.place or f'line {self.line}, column {self.column}'}: {self.brief()}"


class ArgumentError(LogicprobError, TypeError):
    """A Python argument of the wrong kind."""

    @classmethod
    def of(cls, argument: str, wanted: str, value: object, advice: str = "") -> "ArgumentError":
        return cls(f"{argument} must be {wanted}, not {brief_repr(value)}" + f"; {advice}" * bool(advice))


def brief_repr(value: object) -> str:
    try:
        return reprlib.repr(value)
    except ValueError:  # Python will not print an int of over 4,300 digits
        return "something with thousands of digits"


class Contradiction(LogicprobError):
    """A refused statement. `conflict` is a minimal list of sentences that cannot all hold."""

    def __init__(self, message: str, conflict: Sequence[Any]) -> None:
        super().__init__(message, conflict)
        self.conflict = list(conflict)


class LimitExceeded(LogicprobError):
    """The input is past a stated limit. The message names the limit and the way out."""


class OpenEnded(LogicprobError):
    """Something must be counted or worked out, and no statement so far lists its range."""


class SolverError(LogicprobError):
    """A convex solve did not converge, so there is no answer to give."""
