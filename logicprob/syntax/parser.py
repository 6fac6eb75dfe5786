"""Expressions to sentences: tell terms from formulas, bind variables, and catch likely slips."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from itertools import accumulate, combinations
from typing import NoReturn

from lark import Token

from logicprob.errors import ArgumentError, LimitExceeded, ParseError
from logicprob.syntax.grammar import MAX_LENGTH, Expression, read
from logicprob.syntax.names import LIKELY_VARIABLE, is_plain, quote, spelled, successors
from logicprob.syntax.trees import (
    MAX_DIGITS,
    NUMERAL_LIMIT,
    Sentence,
    Steps,
    Term,
    all_of,
    apply,
    collector_paused,
    numeral,
    unwind,
    variable,
)

MAX_BRACKETS = 10_000
MAX_SHORTHAND = 300  # arguments; the expansion has a clause for each pair


def parse(text: str) -> Sentence:
    """Read one sentence. Raises `ParseError`, with the place and what was expected there."""
    if not isinstance(text, str):
        several = isinstance(text, list | tuple | set | Iterator)
        advice = "pass several as separate arguments, as in observe(*sentences)" * several
        raise ArgumentError.of("a sentence", "given as text", text, advice)
    return _parse(text)


@lru_cache(maxsize=1 << 10)
def _parse(text: str) -> Sentence:
    return parse_open(text, ())


@collector_paused()
def parse_open(text: str, each: Iterable[str]) -> Sentence:
    """Read a sentence in which these names are variables."""
    text = unicodedata.normalize("NFC", text)
    return _Resolver(text, each).resolve(read(text, "sentence")[0])


@collector_paused()
def parse_question(text: str, each: Iterable[str] = ()) -> tuple[Sentence, Sentence | None]:
    """Read `φ` or `φ given ψ`."""
    text = unicodedata.normalize("NFC", text)
    asked, given = read(text, "question")
    return _Resolver(text, each).resolve(asked), None if given is None else _Resolver(text, each).resolve(given)


def parse_term(text: str) -> Term:
    text = unicodedata.normalize("NFC", text)
    resolver = _Resolver(text)
    term = unwind(resolver.term(read(text, "sentence")[0]))
    resolver.reject_slips()
    return term


def check_nesting(text: str) -> None:
    """Refuse at once what would take long to read, only to be found too deep to reason about."""
    if text.count("(") > MAX_BRACKETS:
        depths = accumulate(1 if mark == "(" else -1 for mark in re.findall(r"[()]", text[:MAX_LENGTH]))
        if any(depth > MAX_BRACKETS for depth in depths):
            raise LimitExceeded(f"brackets may nest {MAX_BRACKETS:,} deep; name some of the parts with <->")


def both_roles(name: str) -> str:
    return (
        f"{spelled(name)} is used both as a predicate and as a term; "
        "to say that two sentences agree, write <-> in place of =, or else rename one use"
    )


def _compare(relation: str, left: Term, right: Term) -> Sentence:
    if relation in (">", ">=", "≥"):
        left, right = right, left
    equal, less = Sentence("equals", None, (left, right)), Sentence("atom", "<", (left, right))
    return {"=": equal, "!=": ~equal, "≠": ~equal, "<": less, ">": less}.get(relation, less | equal)


class _Resolver:
    def __init__(self, text: str, each: Iterable[str] = ()) -> None:
        self.text = text
        self.scope = Counter(each)
        self.bound: set[str] = set()
        # First unquoted uses only: quotes say that a name is meant as written.
        self.predicates: dict[tuple[str, int], Token] = {}
        self.functions: dict[tuple[str, int], Token] = {}

    def fail(self, token: Token, reason: str) -> NoReturn:
        raise ParseError.at(self.text, token.start_pos or 0, reason)

    def resolve(self, expression: Expression) -> Sentence:
        sentence = unwind(self.sentence(expression))
        self.reject_slips()
        return sentence

    def reject_slips(self) -> None:
        for (name, arity), token in self.functions.items():
            if arity == 0 and name in self.bound:
                self.fail(
                    token,
                    f"{name} is unbound here, though a quantifier binds it elsewhere; widen the "
                    f"quantifier's reach with a dot, as in `forall {name}. …`, or with brackets, as in "
                    f"`forall {name} (…)`; or rename one of the two",
                )
            if arity == 0 and LIKELY_VARIABLE.fullmatch(name):
                self.fail(
                    token,
                    f"{name} is unbound; bind it, as in `forall {name}. …` or `exists {name}. …`, "
                    f"or write {quote(name)} for a constant",
                )
            if (name, arity) in self.predicates:
                self.fail(token, both_roles(name))

    def name(self, token: Token) -> str:
        if token.type == "NAME":
            if not is_plain(token):
                self.fail(token, f"expected a name; to use this one, put it in double quotes: {quote(token)}")
            return str(token)
        if token[0] == "“":
            return token[1:-1]
        try:
            return unicodedata.normalize("NFC", json.loads(token, strict=False))
        except ValueError:
            self.fail(token, r"expected \\ for a backslash in a quoted name")

    def sentence(self, expression: Expression) -> Steps[Sentence]:
        kind, token, args = expression
        if kind == "connective":
            parts = []
            for arg in args:
                parts.append((yield self.sentence(arg)))
            return Sentence(token.type.lower(), None, tuple(parts))
        if kind == "quantified":
            name = self.name(args[0].token)
            if self.scope and args[0].token in ("in", "IN"):
                self.fail(
                    args[0].token,
                    "a quantifier has no range; write `forall x. Person(x) -> …` or `exists x. Person(x) & …`",
                )
            self.bound.add(name)
            self.scope[name] += 1
            body = yield self.sentence(args[1])
            self.scope[name] -= 1
            if not self.scope[name]:
                del self.scope[name]
            return Sentence(token.type.lower(), name, (body,))
        if kind == "comparison":
            return _compare(str(token), *(yield from self.terms(args)))
        if kind == "shorthand":
            return (yield from self.shorthand(token, args))
        if kind != "application":
            self.fail(token, "expected a sentence, found a term; compare it with something, using = or <")
        name = self.name(token)
        if token.type == "NAME":
            if not args and name in self.scope:
                self.fail(token, f"expected a sentence, found the variable {name}")
            self.predicates.setdefault((name, len(args)), token)
        return Sentence("atom", name, (yield from self.terms(args)))

    def shorthand(self, token: Token, args: tuple[Expression, ...]) -> Steps[Sentence]:
        if len(args) > MAX_SHORTHAND:
            raise LimitExceeded(f"{token} takes at most {MAX_SHORTHAND} arguments; use numerals for more")
        if token.lower() == "distinct":
            terms = yield from self.terms(args)
            return all_of(~Sentence("equals", None, pair) for pair in combinations(terms, 2))
        options: list[Sentence] = []
        for arg in args:
            options.append((yield self.sentence(arg)))
        return all_of([reduce(Sentence.__or__, options), *(~(a & b) for a, b in combinations(options, 2))])

    def terms(self, args: tuple[Expression, ...]) -> Steps[tuple[Term, ...]]:
        terms = []
        for arg in args:
            terms.append((yield self.term(arg)))
        return tuple(terms)

    def term(self, expression: Expression) -> Steps[Term]:
        kind, token, args = expression
        if kind == "numeral":
            return numeral(int(token) if len(token) <= MAX_DIGITS else NUMERAL_LIMIT)
        if kind == "operation":
            return apply("*" if token.type == "TIMES" else str(token), *(yield from self.terms(args)))
        if kind == "connective" and not args:
            self.fail(token, f"expected a term; for a constant, put it in double quotes: {quote(token)}")
        if kind != "application":
            self.fail(token, "expected a term, found a sentence; two sentences are compared with <->")
        name = self.name(token)
        if not args and name in self.scope:
            return variable(name)
        if token.type == "NAME":
            if not args and (counted := successors(name, self.scope)):
                count, base = counted
                start = numeral(0) if base == "0" else variable(base)
                return reduce(lambda term, _: apply("S", term), range(count), start)
            self.functions.setdefault((name, len(args)), token)
        return apply(name, *(yield from self.terms(args)))
