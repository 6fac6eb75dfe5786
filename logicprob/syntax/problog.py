"""ProbLog programs without function symbols or built-ins, as statements and queries.

A fact, a rule or an annotated disjunction is a `define`, and `evidence` is an observation. Names stay as they are.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import count
from pathlib import Path
from typing import NamedTuple

from logicprob.errors import LogicprobError
from logicprob.syntax import declarations
from logicprob.syntax.files import read_text
from logicprob.syntax.statements import Said
from logicprob.syntax.tokens import Tokens
from logicprob.syntax.trees import Sentence, Term, all_of, as_term, atom, numeral, variable

_NUMBER = re.compile(r"[0-9]{1,100}(?:\.[0-9]{1,400})?(?:[eE][-+]?[0-9]{1,3})?")
_TOKEN = re.compile(
    rf"""(?P<skip>\s+|%[^\n]*|/\*.*?\*/)|{_NUMBER.pattern}|\w+|'(?:[^'\\\n]|\\.|'')*'|"[^"\n]*"|::|:-|<-|\\\+|=\.\.|"""
    r"[-+*<>=\\@^]+|.",
    re.DOTALL,
)
_OPERATOR = re.compile(r"[-+*<>=\\@^/!]+|=\.\.|is|mod")
_TRUTHS = {"true": "true", "fail": "false", "false": "false"}


class Query(NamedTuple):
    """An atom or its negation, which may have variables, and the line that asks it."""

    sentence: Sentence
    line: int


class Program(NamedTuple):
    statements: list[Said]
    queries: list[Query]


def read_program(path: Path) -> Program:
    return _Reader(Tokens(read_text(path), _TOKEN, str(path))).program()


class _Reader:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.rules: dict[Said, None] = {}
        self.evidence: list[Said] = []
        self.queries: list[Query] = []
        self.used: dict[tuple[str, int], int] = {}  # each predicate, with where it first stands
        self.names: list[str] = []  # the variables of this clause
        self.anonymous: Iterator[int] = count(1)

    def program(self) -> Program:
        while self.tokens.ahead:
            self.names, self.anonymous = [], count(1)
            self.clause()
        defined = {(head.name, len(head.args)) for said in self.rules for head in said.heads}
        for (name, arity), place in self.used.items():
            if (name, arity) not in defined:
                raise self.tokens.error(f"{name}/{arity} has no clause, and built-ins are not supported", place)
        return Program([*self.rules, *self.evidence], self.queries)

    def clause(self) -> None:
        tokens, start = self.tokens, self.tokens.start
        if tokens.ahead == ":-":
            tokens.take()
            raise tokens.error(f"directives such as {tokens.ahead} are not supported")
        if tokens.ahead in ("query", "evidence"):
            self.question_or_evidence()
        else:
            shares, heads = [self.probability()], [self.head()]
            while tokens.accept(";"):
                shares.append(self.probability())
                heads.append(self.head())
            body = self.disjunction() if tokens.accept(":-", "<-") else None
            try:
                self.add(declarations.rule(heads, shares, body, self.names))
            except LogicprobError as error:
                raise tokens.error(error.brief(), start) from None
        tokens.expect(".")

    def add(self, said: Said) -> None:
        """To ProbLog a repeated clause is one more cause. Here repeating adds nothing, so it is made to differ."""
        while said in self.rules and said.shares != (1,):
            said = said._replace(given=Sentence("true") if said.given is None else said.given & Sentence("true"))
        self.rules[said] = None

    def question_or_evidence(self) -> None:
        tokens = self.tokens
        word, line = tokens.take(), tokens.text.count("\n", 0, tokens.previous) + 1
        tokens.expect("(")
        found = self.literal()
        if word == "evidence" and tokens.accept(",") and tokens.expect("true", "false") == "false":
            found = ~found
        tokens.expect(")")
        if tokens.ahead in (":-", "<-"):
            raise tokens.error(f"{word} with a body is not supported", tokens.start)
        if word == "query":
            self.queries.append(Query(found, line))
        elif self.names:
            raise tokens.error("evidence with variables is not supported")
        else:
            self.evidence.append(Said("observe", found))

    def probability(self) -> float:
        tokens = self.tokens
        if not _NUMBER.fullmatch(tokens.ahead):
            return 1.0
        value = Fraction(tokens.take())
        if tokens.accept("/"):
            if not _NUMBER.fullmatch(tokens.ahead) or not Fraction(tokens.ahead):
                raise tokens.expected("a number other than 0")
            value /= Fraction(tokens.take())
        self.refuse_operator()
        if value > 1:
            raise tokens.error("a probability is at most 1")
        tokens.expect("::")
        return float(value)

    def head(self) -> Sentence:
        tokens = self.tokens
        if tokens.ahead == "\\+":
            raise tokens.error("negated heads are not supported", tokens.start)
        word = tokens.ahead
        found = self.atom()
        if tokens.ahead == "::":
            raise tokens.error(f"a probability must be a number or a fraction; {word} is not supported there")
        return found

    def disjunction(self) -> Sentence:
        options = [self.conjunction()]
        while self.tokens.accept(";"):
            options.append(self.conjunction())
        return reduce(Sentence.__or__, options)

    def conjunction(self) -> Sentence:
        parts = [self.literal()]
        while self.tokens.accept(","):
            parts.append(self.literal())
        return all_of(parts)

    def literal(self) -> Sentence:
        tokens = self.tokens
        if tokens.accept("\\+", "not"):
            return self.negation()
        if tokens.accept("("):
            found = self.disjunction()
            tokens.expect(")")
            return found
        return Sentence(_TRUTHS[tokens.take()]) if tokens.ahead in _TRUTHS else self.atom()

    def negation(self) -> Sentence:
        """A variable that first stands under it is local to it: nothing at all makes the goal true."""
        known = len(self.names)
        goal = self.literal()
        local, self.names = self.names[known:], self.names[:known]
        return ~reduce(lambda body, name: Sentence("exists", name, (body,)), reversed(local), goal)

    def atom(self) -> Sentence:
        tokens, start = self.tokens, self.tokens.start
        self.refuse_operator()
        subject, args = self.term(), list[Term]()
        if tokens.accept("("):
            while not args or tokens.accept(","):
                args.append(self.term())
                if tokens.ahead == "(":
                    raise tokens.error(f"function symbols such as {args[-1]}(…) are not supported")
                self.refuse_operator()
            tokens.expect(")")
        self.refuse_operator()
        if subject.op != "apply" and tokens.ahead != "::":
            raise tokens.error(f"expected a predicate, found {subject}", start)
        self.used.setdefault((str(subject.name), len(args)), start)
        return atom(str(subject.name), *args)

    def term(self) -> Term:
        tokens = self.tokens
        word = tokens.ahead
        if word == "[":
            raise tokens.error("lists are not supported", tokens.start)
        if word.isascii() and word.isdigit():
            return numeral(int(tokens.take()))
        if _NUMBER.fullmatch(word) or word == "-":
            raise tokens.error("negative numbers and decimals are not supported as arguments", tokens.start)
        if len(word) > 1 and word[0] in "'\"":
            return as_term(re.sub(r"\\(.)|'(')", lambda match: match[1] or match[2], tokens.take()[1:-1]))
        if not word.isidentifier():
            raise tokens.expected("a name, a number or a variable")
        tokens.take()
        if word[0] != "_" and not word[0].isupper():
            return as_term(word)
        name = f"_{next(self.anonymous)}'" if word == "_" else word
        self.names += [name] * (name not in self.names)
        return variable(name)

    def refuse_operator(self) -> None:
        if _OPERATOR.fullmatch(self.tokens.ahead) and self.tokens.ahead != "<-":
            raise self.tokens.error(f"built-ins such as {self.tokens.ahead} are not supported", self.tokens.start)
