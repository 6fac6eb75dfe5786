"""Scripts as lines: a command word, and the rest, whose errors point into the whole line."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from logicprob.errors import LogicprobError, ParseError
from logicprob.syntax.parser import parse, parse_question, parse_term
from logicprob.syntax.trees import Sentence, Term

T = TypeVar("T")
_BEFORE_COMMENT = re.compile(r'(?:"(?:[^"\\]|\\.)*"|“[^”]*”|[^#])*')


@dataclass(frozen=True)
class Line:
    """`text[start:end]` is what has yet to be read, with no comment and no final full stop."""

    number: int
    text: str
    command: str
    start: int
    end: int

    def plain(self) -> str:
        return self.text[self.start : self.end].strip()

    def words(self) -> list[str]:
        return self.plain().split()

    def whole(self) -> "Line":
        return replace(self, start=0)

    def take(self, pattern: str, expected: str) -> tuple[re.Match[str], "Line"]:
        """Read something from the front, and return it with the rest."""
        match = re.compile(rf"\s*(?:{pattern})").match(self.text, self.start, self.end)
        if match is None:
            raise self.error(f"expected {expected}")
        return match, replace(self, start=match.end())

    def error(self, reason: str) -> ParseError:
        column = len(self.text) - len(self.text[self.start :].lstrip()) + 1
        return ParseError(reason, self.text, self.number, column)

    def sentence(self) -> Sentence:
        return self._read(parse)

    def term(self) -> Term:
        return self._read(parse_term)

    def question(self) -> tuple[Sentence, Sentence | None]:
        return self._read(parse_question)

    def _read(self, parser: Callable[[str], T]) -> T:
        try:
            return parser(self.text[self.start : self.end])
        except ParseError as error:
            raise ParseError(error.reason, self.text, self.number, self.start + error.column) from None


def read_lines(script: str, first: int = 1) -> Iterator[Line]:
    for number, text in enumerate(re.split(r"\r\n?|\n", unicodedata.normalize("NFC", script)), first):
        code = next(_BEFORE_COMMENT.finditer(text))[0].rstrip().removesuffix(".")
        if word := re.match(r"\s*(\w+|\S)", code):
            yield Line(number, text, word[1].lower(), word.end(), len(code))


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise LogicprobError(f"cannot read {path}: {error.strerror}") from None


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise LogicprobError(f"{name} is not UTF-8 text (see byte {error.start + 1}); save it as UTF-8") from None
