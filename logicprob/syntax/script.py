"""Scripts as lines: a command word, and the rest, whose errors point into the whole line."""

import json
import os
import re
import shutil
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from math import inf, nextafter
from pathlib import Path
from typing import Any, TypeVar, cast

from logicprob.errors import LogicprobError, ParseError
from logicprob.syntax.names import is_plain
from logicprob.syntax.parser import parse, parse_question, parse_term
from logicprob.syntax.statements import Interval, Kind, Said
from logicprob.syntax.trees import Sentence, Term

T = TypeVar("T")
STATEMENTS = ("assume", "consider", "observe", "believe", "lemma")
QUESTIONS = ("prob", "bounds", "explain", "predict", "hypotheses", "rates", "expect", "suggest", "list", "watch")
SETTINGS = ("prior", "theory", "level", "solver", "discover")
_WORDS: dict[str, Any] = {"true": True, "false": False, "none": None, "q": "Q"}
_WORDS |= {word: word for word in ("default", "paper", "arithmetic", "auto", "exact", "newton", "scs")}
_NUMBER = r"(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?(?:/[0-9]+|\s?%)?"
_RANGE = rf"({_NUMBER})(?:\s*\.\.\s*({_NUMBER}))?(?=[\s(~¬∀∃])"
_FOR_EACH = re.compile(r"\bfor\s+each\s+([\w\s,']+)$", re.IGNORECASE)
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

    def subject(self) -> tuple[Sentence, Sentence | None, tuple[str, ...]]:
        """Read `φ [given ψ] [for each x, y]`."""
        if (suffix := _FOR_EACH.search(self.text, self.start, self.end)) is None:
            return *self._read(parse_question), ()
        each = variable_names(suffix[1])
        return *replace(self, end=suffix.start())._read(lambda text: parse_question(text, each)), each

    def withdrawn(self) -> tuple[Sentence | str, Sentence | None, tuple[str, ...]]:
        """Like `subject`, but a sentence whose variables are not named is left as text."""
        try:
            return self.subject()
        except ParseError:
            return self.plain(), None, ()

    def interval(self) -> tuple[Interval, "Line"]:
        """Read a probability, such as 0.3, 30% or 1/3, or a range of them, and return it with the rest."""
        match, rest = self.take(_RANGE, "a probability or a range, such as 0.3, 30%, 1/3 or 0.2..0.5")
        low, high = _probability(match[1]), _probability(match[2] or match[1])
        if not 0 <= low <= high <= 1:
            raise self.error("expected probabilities from 0 to 1, the lower first")
        return (low, high), rest

    def said(self) -> Said:
        """Read the statement that this line makes."""
        if self.command == "believe":
            chance, rest = self.interval()
            return Said("believe", *rest.subject(), chance)
        if self.command == "lemma":
            return Said("lemma", *self._read(parse_question))
        return Said(cast(Kind, self.command), self.sentence())

    def setting(self, folder: Path) -> tuple[str, Any]:
        """Read `NAME VALUE`. The name of a file is taken from `folder`."""
        match, rest = self.take(rf"(?i:({'|'.join(SETTINGS)}))\b\s*=?", f"a setting: {', '.join(SETTINGS)}")
        name, word = match[1].lower(), rest.plain().strip('"“”')
        if word.startswith(("{", "[")):
            try:
                return name, json.loads(word)
            except (ValueError, RecursionError):
                raise rest.error("expected a list or a table, written as in JSON") from None
        if word.isascii() and word.isdigit() and len(word) < 19:
            return name, int(word)
        if word.lower() in _WORDS:
            return name, _WORDS[word.lower()]
        return name, folder / word if name in ("prior", "theory") else word

    def _read(self, parser: Callable[[str], T]) -> T:
        try:
            return parser(self.text[self.start : self.end])
        except ParseError as error:
            raise ParseError(error.reason, self.text, self.number, self.start + error.column) from None


def variable_names(text: str) -> tuple[str, ...]:
    """Read `x`, `x y` or `x, y`."""
    names = tuple(dict.fromkeys(unicodedata.normalize("NFC", text).replace(",", " ").split()))
    if not names or not all(map(is_plain, names)):
        raise LogicprobError(f'expected names of variables, such as "x" or "x, y", not {text!r}')
    return names


def _probability(text: str) -> float:
    """Only what says 0 or 1 is read as 0 or 1, since those are axioms."""
    top, _, bottom = text.removesuffix("%").strip().partition("/")
    divisor = Decimal(bottom or 1) * (100 if text.endswith("%") else 1)
    if not divisor:
        return inf
    value = float(Decimal(top) / divisor)
    return min(max(value, nextafter(0, 1)), nextafter(1, 0)) if 0 < Decimal(top) < divisor else value


def read_lines(script: str, first: int = 1) -> Iterator[Line]:
    for number, text in enumerate(re.split(r"\r\n?|\n", unicodedata.normalize("NFC", script)), first):
        code = next(_BEFORE_COMMENT.finditer(text))[0].rstrip().removesuffix(".")
        if word := re.match(r"\s*(\w+|\S)", code):
            yield Line(number, text, word[1].lower(), word.end(), len(code))


@contextmanager
def located(source: str, line: Line) -> Iterator[None]:
    """Errors from within say where they arose."""
    try:
        yield
    except LogicprobError as error:
        if error.place is None:
            column = len(line.text) - len(line.text.lstrip()) + 1
            if isinstance(error, ParseError) and (start := line.text.find(error.source)) >= 0:
                column = start + error.column
            error.place = f"{source}:{line.number}:{column}"
        raise


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise LogicprobError(f"cannot read {path}: {error.strerror}") from None


def write_text(path: Path, text: str) -> None:
    """All of it or none: the old file stays whole until the new one is."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{os.urandom(6).hex()}.tmp"
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise LogicprobError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise LogicprobError(f"{name} is not UTF-8 text (see byte {error.start + 1}); save it as UTF-8") from None
