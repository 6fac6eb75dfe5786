"""Expressions to sentences: tell terms from formulas, bind variables, and catch likely slips."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import accumulate
from typing import NoReturn

from lark import Token

from logicprob.errors import ArgumentError, LimitExceeded, ParseError
from logicprob.syntax import shorthands
from logicprob.syntax.grammar import MAX_LENGTH, Expression, read
from logicprob.syntax.names import LIKELY_VARIABLE, is_plain, quote, spelled, successors
from logicprob.syntax.seals import AGGREGATES, Operator, is_natural, item, sealed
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
MAX_RANGE = 10_000  # values in one set
_OPERATIONS = {"TIMES": "*", "MINUS": Operator.MINUS, "SLASH": Operator.QUOTIENT, "MOD": Operator.MOD}
_AGGREGATES = {operator.value: operator for operator in AGGREGATES}
Bindings = list[tuple[str, Sentence | None]]  # variables, each with the sentence that puts it in its set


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
    return _Resolver(text).resolve_term(read(text, "sentence")[0])


def parse_term_question(text: str) -> tuple[Term, Sentence | None]:
    """Read `t` or `t given ψ`."""
    text = unicodedata.normalize("NFC", text)
    asked, given = read(text, "question")
    return _Resolver(text).resolve_term(asked), None if given is None else _Resolver(text).resolve(given)


def parse_items(text: str, is_term: Callable[[str, int], bool]) -> tuple[list[Sentence | Term], Sentence | None]:
    """Read `a, b, … given ψ`. `is_term` tells by its name and arity whether something like `f(a)` is one."""
    text = unicodedata.normalize("NFC", text)
    *items, given = read(text, "items")
    found: list[Sentence | Term] = []
    for own in items:
        resolver = _Resolver(text)
        named = own.kind == "application" and is_term(resolver.name(own.token), len(own.args))
        counted = own.kind in ("aggregate", "binding") and own.token.type == "NAME"
        is_number = counted or own.kind in ("numeral", "negative", "operation")
        found.append(resolver.resolve_term(own) if named or is_number else resolver.resolve(own))
    return found, None if given is None else _Resolver(text).resolve(given)


def parse_set(text: str, term: Term) -> Sentence:
    """Read a set, as the sentence that the term is in it."""
    text = unicodedata.normalize("NFC", text)
    resolver = _Resolver(text)
    found = unwind(resolver.membership(term, read(text, "values")[0]))
    resolver.reject_slips()
    return found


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

    def resolve_term(self, expression: Expression) -> Term:
        term = unwind(self.term(expression))
        self.reject_slips()
        return term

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
            return (yield from self.quantified(token, args))
        if kind == "comparison":
            sides = yield from self.terms((*(link.args[0] for link in args[:-1]), args[-1]))
            return shorthands.chain([str(link.token) for link in args[:-1]], sides)
        if kind == "membership":
            return (yield from self.membership((yield self.term(args[0])), args[1]))
        if kind == "shorthand":
            return (yield from self.shorthand(token, args))
        if kind in ("aggregate", "binding") and token.lower() == "distinct":
            return shorthands.marked(
                "distinct{}", shorthands.equals((yield from self.aggregate(expression)), numeral(1))
            )
        if kind in ("aggregate", "binding"):
            yield from self.aggregate(expression)  # it may have a worse fault
        if kind != "application":
            self.fail(token, "expected a sentence, found a term; compare it with something, using = or <")
        name = self.name(token)
        if token.type == "NAME":
            if not args and name in self.scope:
                self.fail(token, f"expected a sentence, found the variable {name}")
            self.predicates.setdefault((name, len(args)), token)
        return sealed(Sentence("atom", name, (yield from self.terms(args))))

    def quantified(self, token: Token, args: tuple[Expression, ...]) -> Steps[Sentence]:
        bindings = yield from self.bind(args[:-1])
        body = yield self.sentence(args[-1])
        self.release(bindings)
        if token.type != "UNIQUE":
            return _under(token.type.lower(), bindings, body)
        if bindings[0][1] is None:
            if len(bindings) > 1:
                self.fail(token, "with several variables, exists! needs a set, as in `exists! x, y in Person. …`")
            return shorthands.exactly_one(bindings[0][0], body)
        cases = Term("apply", Operator.COUNT, (_under("forall", bindings, item(numeral(1), body)),))
        return shorthands.marked("exists! in", shorthands.equals(cases, numeral(1)))

    def bind(self, binders: Sequence[Expression]) -> Steps[Bindings]:
        """Bring variables into scope. In `x, y in S`, both are in the set."""
        found: Bindings = []
        for place, binder in enumerate(binders):
            subject = binder.args[0] if binder.kind == "membership" else binder
            if subject.kind != "application" or subject.args:
                self.fail(subject.token, "expected a variable and its set before the dot, such as `p in Suspect`")
            name = self.name(subject.token)
            values = next((later.args[1] for later in binders[place:] if later.kind == "membership"), None)
            found.append((name, None if values is None else (yield from self.membership(variable(name), values))))
            self.bound.add(name)
            self.scope[name] += 1
        return found

    def release(self, bindings: Bindings) -> None:
        self.scope -= Counter(name for name, _ in bindings)

    def membership(self, term: Term, values: Expression) -> Steps[Sentence]:
        kind, token, args = values
        if kind == "application" and not args:
            return shorthands.in_domain(term, self.name(token))
        if kind not in ("listing", "range"):
            self.fail(token, "expected a set: the name of a domain, a list such as {a, b}, or a range such as 1..6")
        found = yield from self.terms(args)
        size = len(found)
        if kind == "range" and not all(is_natural(end) for end in found if end.op == "numeral"):
            self.fail(token, "the ends of a range are whole numbers from 0 up")
        if kind == "range" and all(end.op == "numeral" for end in found):
            size = found[1].name - found[0].name + 1
        if size < 1:
            self.fail(token, "this range is empty; put the lower end first" if found else "this set is empty")
        if size > MAX_RANGE:
            raise LimitExceeded(f"a range may have {MAX_RANGE:,} values, and this has more; split it into its digits")
        return shorthands.in_list(term, found) if kind == "listing" else shorthands.in_range(term, *found)

    def aggregate(self, expression: Expression) -> Steps[Term]:
        kind, token, args = expression
        if (operator := _AGGREGATES.get(token.lower())) is None:
            self.fail(token, "expected count, sum or distinct before the braces")
        binders, items = (args[:-1], args[-1:]) if kind == "binding" else ((), args)
        for binder in (binder for binder in binders if len(binder.args) > 1):
            self.fail(binder.args[1].token, "a condition goes last, as in `sum{i in Item. weight(i) if Packed(i)}`")
        bindings, found = (yield from self.bind([binder.args[0] for binder in binders])), []
        for own in items:
            value = numeral(1) if operator is Operator.COUNT else (yield self.term(own.args[0]))
            conditions = []
            for condition in own.args[operator is not Operator.COUNT :]:
                conditions.append((yield self.sentence(condition)))
            found.append(_under("forall", bindings, item(value, all_of(conditions))))
        self.release(bindings)
        return Term("apply", operator, tuple(found))

    def shorthand(self, token: Token, args: tuple[Expression, ...]) -> Steps[Sentence]:
        if len(args) > MAX_SHORTHAND:
            raise LimitExceeded(f"{token} takes at most {MAX_SHORTHAND} arguments; use numerals for more")
        if token.lower() == "distinct":
            return shorthands.distinct((yield from self.terms(args)))
        options: list[Sentence] = []
        for arg in args:
            options.append((yield self.sentence(arg)))
        return shorthands.one_of(options)

    def terms(self, args: tuple[Expression, ...]) -> Steps[tuple[Term, ...]]:
        terms = []
        for arg in args:
            terms.append((yield self.term(arg)))
        return tuple(terms)

    def term(self, expression: Expression) -> Steps[Term]:
        kind, token, args = expression
        if kind in ("numeral", "negative"):
            value = Fraction(token if len(token) <= MAX_DIGITS else NUMERAL_LIMIT)
            return numeral(-value if kind == "negative" else value)
        if kind == "operation":
            left, right = yield from self.terms(args)
            if token.type in ("SLASH", "MOD") and right is numeral(0):
                self.fail(args[1].token, "division by zero")
            return apply(_OPERATIONS.get(token.type, str(token)), left, right)
        if kind in ("aggregate", "binding") and token.lower() != "distinct":
            return (yield from self.aggregate(expression))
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


def _under(op: str, bindings: Bindings, body: Sentence) -> Sentence:
    for name, membership in reversed(bindings):
        body = shorthands.quantified(op, name, membership, body)
    return body
