"""Scripts as lines: a command word, and the rest, whose errors point into the whole line."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from difflib import get_close_matches
from math import inf, nextafter
from pathlib import Path
from typing import Any, TypeVar, cast

from logicprob.errors import LogicprobError, ParseError
from logicprob.syntax import declarations
from logicprob.syntax.habits import translation
from logicprob.syntax.names import LIKELY_VARIABLE, QUOTED, is_plain
from logicprob.syntax.parser import (
    check_nesting,
    parse,
    parse_items,
    parse_open,
    parse_question,
    parse_set,
    parse_term_question,
)
from logicprob.syntax.seals import free_names
from logicprob.syntax.statements import Interval, Kind, Said, free_variables
from logicprob.syntax.trees import Sentence, Term

T = TypeVar("T")
STATEMENTS = ("assume", "consider", "observe", "believe", "lemma", "remember", "tally", "domain", "define", "close")
QUESTIONS = (
    "prob",
    "bounds",
    "follows",
    "explain",
    "predict",
    "likeliest",
    "rank",
    "hypotheses",
    "rates",
    "expect",
    "suggest",
    "list",
    "watch",
    "unwatch",
)
COMMANDS = (*STATEMENTS, *QUESTIONS, "retract", "set", "undo", "load", "save", "format", "end", "think", "help")
_NEVER_RUN_ON = frozenset(COMMANDS) - {
    "end",
    "domain",
    "define",
    "close",
    "likeliest",
    "rank",
    "follows",
}  # likely names too
CHOICES = {  # the settings, with the words that they take
    "prior": ("default", "paper"),
    "theory": ("none", "Q", "arithmetic"),
    "level": ("auto", "exact"),
    "solver": ("newton", "scs"),
    "discover": ("true", "false"),
    "memory": ("none",),
}
_WORDS: dict[str, Any] = {word.lower(): word for words in CHOICES.values() for word in words}
_WORDS |= {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False, "none": None}
_NUMBER = r"(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?(?:/[0-9]+|\s?%)?"
_RANGE = rf"({_NUMBER})(?:\s*\.\.\s*({_NUMBER}))?(?=[\s(~¬∀∃])"
_FOR_EACH = re.compile(r"(?>(.*)\bfor\s+each\s)([\w\s,']+)$", re.IGNORECASE | re.DOTALL)  # tries only the last
_BEFORE_COMMENT = re.compile(rf'(?:[^#"“]++|{QUOTED}|[^#])*+')
_NOT_CODE = re.compile(rf"{QUOTED}|#.*")
_HEAD_MARKS = re.compile(rf"{QUOTED}|[(){{}};]|[\w'’]+")
DECLARATION = re.compile(r'\s*(domain|define|close)\s+(?=[\w."“])')
_FIRST_WORD = re.compile(r"\s*(\w+|\S)")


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
            raise self.expected(expected)
        return match, replace(self, start=match.end())

    def finish(self) -> None:
        self.take("$", f"nothing after {self.command}")

    def error(self, reason: str, offset: int | None = None) -> ParseError:
        ahead = len(self.text) - len(self.text[self.start :].lstrip())
        found = ParseError.at(self.text, ahead if offset is None else offset, reason)
        return ParseError(reason, found.source, self.number + found.line - 1, found.column)

    def expected(self, what: str) -> ParseError:
        return self.error(f"expected {what}{translation(self.plain())}")

    def unknown(self) -> ParseError:
        near = get_close_matches(self.command[:20], COMMANDS, 1, 0.7)
        advice = (
            f"did you mean {near[0]}?" if near else "a line starts with assume, observe, prob or the like; see help"
        )
        return self.whole().expected(f"a command; {advice}")

    def sentence(self) -> Sentence:
        return self._read(parse)

    def question(self) -> tuple[Sentence, Sentence | None]:
        return self._read(parse_question)

    def term(self) -> tuple[Term, Sentence | None]:
        return self._read(parse_term_question)

    def items(self, is_term: Callable[[str, int], bool]) -> tuple[list[Sentence | Term], Sentence | None]:
        return self._read(lambda text: parse_items(text, is_term))

    def variables(self) -> tuple[tuple[str, ...], "Line"]:
        """Any of x, y and z that it has, with the names after `for each`; and the line without those."""
        suffix = _FOR_EACH.match(self.text, self.start, self.end)
        rest = self if suffix is None else replace(self, end=suffix.end(1))
        return (*likely_variables(rest.plain()), *(variable_names(suffix[2]) if suffix else ())), rest

    def ranked(self) -> tuple[Sentence, Sentence | None, tuple[str, ...]]:
        """Like `subject`, but `for each x` may be left out."""
        names, rest = self.variables()
        sentence, given = rest._read(lambda text: parse_question(text, names))
        free = [term.name for own in (sentence, given) if own is not None for term in free_names(own)]
        return sentence, given, tuple(dict.fromkeys(name for name in names if name in free))

    def subject(self) -> tuple[Sentence, Sentence | None, tuple[str, ...]]:
        """Read `φ [given ψ] [for each x, y]`."""
        if (suffix := _FOR_EACH.match(self.text, self.start, self.end)) is None:
            return *self._read(parse_question), ()
        each = variable_names(suffix[2])
        return *replace(self, end=suffix.end(1))._read(lambda text: parse_question(text, each)), each

    def withdrawn(self) -> tuple[Sentence | Said, Sentence | None, tuple[str, ...]]:
        """Like `subject`, but `for each` may be left out. It may also be a whole `domain`, `define` or `close`."""
        with suppress(ParseError):
            return self.subject()
        if word := DECLARATION.match(self.text, self.start, self.end):
            rest = replace(self, command=word[1], start=word.end())
            return rest.sentence() if word[1] == "domain" and "=" not in rest.plain() else rest.said(), None, ()
        names = LIKELY_VARIABLE.findall(self.plain())
        sentence, given = self._read(lambda text: parse_question(text, names))
        return sentence, given, free_variables(sentence, given, names)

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
        if self.command in ("domain", "define", "close"):
            return (
                self.domain()
                if self.command == "domain"
                else self.rule()
                if self.command == "define"
                else self.closing()
            )
        if self.command == "lemma":
            return Said("lemma", *self._read(parse_question))
        if self.command in ("remember", "tally"):
            match, rest = self.take(
                r"(?:([1-9][0-9]{0,6}|10{7})\s+times\s)?(?![0-9]+\s+times\s|\s)", "a count from 1 to ten million"
            )
            return Said(cast(Kind, self.command), rest.sentence(), times=int(match[1] or 1))
        return Said(cast(Kind, self.command), self.sentence())

    def share(self) -> tuple[float, "Line"]:
        """Read a probability from the front, if there is one."""
        if not re.match(r"[0-9.]", self.plain()):
            return 1.0, self
        (low, high), rest = self.interval()
        if low != high:
            raise self.error("expected one probability; only `believe` takes a range")
        return low, rest

    def bare_name(self, what: str) -> str:
        found = self.sentence() if self.plain() else None
        if found is None or found.op != "atom" or found.args:
            raise self.expected(what)
        return str(found.name)

    def domain(self) -> Said:
        """Read `Name = SET`."""
        match, rest = self.take(rf'({QUOTED}|[^\s="“]+)\s*=', "a name and a set, as in `domain Day = 1..365`")
        name = replace(self, end=match.end(1)).bare_name("the domain's name")
        return declarations.domain(name, lambda term: rest._read(lambda text: parse_set(text, term)))

    def closing(self) -> Said:
        """Read `[share] Name`."""
        share, rest = self.share()
        return declarations.closing(rest.bare_name("just a predicate's name, as in `close Meets`"), share)

    def rule(self) -> Said:
        """Read `[p] head; [p] head … [if body] [for each v]`."""
        names, rest = self.variables()
        heads, shares, mark = [], [], ";"
        while mark == ";":
            share, rest = rest.share()
            mark, end = _end_of_head(rest)
            heads.append(replace(rest, end=end)._read(lambda text: parse_open(text, names)))
            shares.append(share)
            rest = replace(rest, start=end + len(mark))
        return declarations.rule(
            heads, shares, rest._read(lambda text: parse_open(text, names)) if mark else None, names
        )

    def setting(self, folder: Path) -> tuple[str, Any]:
        """Read `NAME VALUE`. The name of a file is taken from `folder`."""
        match, rest = self.take(rf"(?i:({'|'.join(CHOICES)}))\b\s*=?", f"a setting: {', '.join(CHOICES)}")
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
        text = self.text[self.start : self.end]
        check_nesting(text)
        try:
            return parser(text)
        except ParseError as error:
            above = sum(len(row) + 1 for row in text.split("\n")[: error.line - 1])
            raise self.error(error.reason, self.start + above + error.column - 1) from None


def _end_of_head(line: Line) -> tuple[str, int]:
    """The `;` or `if` that follows the next head, and its place. With neither, it runs to the end."""
    depth = 0
    for match in _HEAD_MARKS.finditer(line.text, line.start, line.end):
        depth += (match[0] in "({") - (match[0] in ")}")
        if not depth and match[0].lower() in (";", "if") and line.text[line.start : match.start()].strip():
            return match[0], match.start()
    return "", line.end


def likely_variables(text: str) -> list[str]:
    return [word for word in re.findall(r"[\w'’]+", _NOT_CODE.sub(" ", text)) if LIKELY_VARIABLE.fullmatch(word)]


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


def read_lines(script: str) -> Iterator[Line]:
    return join_lines([script])


def join_lines(pieces: Iterable[str]) -> Iterator[Line]:
    """A command runs on inside open brackets, unless the next line starts with another."""
    rows = (row for piece in pieces for row in re.split(r"\r\n?|\n", piece.removesuffix("\n").removesuffix("\r")))
    waiting: list[str] = []
    first = depth = 0
    for number, row in enumerate(rows, 1):
        word = _FIRST_WORD.match(row)
        if waiting and word and word[1].lower() in _NEVER_RUN_ON and not row.startswith("(", word.end()):
            yield from _command(first, waiting)
            waiting = []
        if not waiting:
            first, depth = number, 0
        waiting.append(unicodedata.normalize("NFC", row))
        if (depth := depth + open_brackets(row)) <= 0:
            yield from _command(first, waiting)
            waiting = []
    yield from _command(first, waiting)


def open_brackets(text: str) -> int:
    code = _NOT_CODE.sub("", text)
    return code.count("(") + code.count("{") - code.count(")") - code.count("}")


def _command(number: int, rows: list[str]) -> Iterator[Line]:
    codes = [next(_BEFORE_COMMENT.finditer(row))[0] for row in rows]
    code = "\n".join(codes).rstrip().removesuffix(".")
    if word := _FIRST_WORD.match(code):
        yield Line(number, "\n".join([*codes[:-1], rows[-1]]), word[1].lower(), word.end(), len(code))


@contextmanager
def located(source: str, line: Line) -> Iterator[None]:
    """Errors from within say where they arose."""
    try:
        yield
    except LogicprobError as error:
        if error.place is None:
            inside = isinstance(error, ParseError) and error.source in line.text.split("\n")
            at: Any = error if inside else line.whole().error("")
            error.place = f"{source}:{at.line}:{at.column}"
        raise
