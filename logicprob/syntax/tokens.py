"""A file as a stream of tokens, for the readers of other tools' formats. Its errors say where they arose."""

import re

from logicprob.errors import ParseError


class Tokens:
    def __init__(self, text: str, pattern: re.Pattern[str], source: str) -> None:
        """The pattern matches every token, and in its group `skip` whatever stands between them."""
        self.text, self.source = text, source
        self.matches = (match for match in pattern.finditer(text) if match["skip"] is None)
        self.ahead, self.start, self.previous = "", 0, 0  # the next token, its place, and the place of the last
        self.advance()

    def advance(self) -> None:
        match, self.previous = next(self.matches, None), self.start
        self.ahead, self.start = ("", len(self.text.rstrip())) if match is None else (match[0], match.start())

    def take(self) -> str:
        if not (found := self.ahead):
            raise self.expected("more")
        self.advance()
        return found

    def accept(self, *wanted: str) -> bool:
        if found := self.ahead in wanted:
            self.advance()
        return found

    def expect(self, *wanted: str) -> str:
        if self.ahead not in wanted:
            raise self.expected(" or ".join(f"'{word}'" for word in wanted))
        return self.take()

    def expected(self, what: str) -> ParseError:
        return self.error(f"expected {what}, found {repr(self.ahead[:40]) if self.ahead else 'the end'}", self.start)

    def error(self, reason: str, offset: int | None = None) -> ParseError:
        """At the last token that was taken, unless a place is given."""
        found = ParseError.at(self.text, self.previous if offset is None else offset, reason)
        found.place = f"{self.source}:{found.line}:{found.column}"
        return found
