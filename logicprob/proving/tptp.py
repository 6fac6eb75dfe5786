"""TPTP files, in the FOF and CNF dialects, to sentences."""

import os
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, reduce
from importlib.resources import files
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from logicprob.errors import LimitExceeded, LogicprobError, ParseError
from logicprob.proving.problems import IMPLICIT, Problem
from logicprob.syntax.files import read_text
from logicprob.syntax.shorthands import distinct
from logicprob.syntax.trees import MAX_DIGITS, Sentence, Term, all_of, apply, collector_paused, numeral, variable, walk

MAX_OBJECTS = 300  # each pair of them needs an axiom
_GIVEN = ("axiom", "hypothesis", "definition", "assumption", "lemma", "theorem", "corollary", "plain", "unknown")
_ASKED = ("conjecture", "question")
_OTHER_ROLES = ("type", "interpretation", "logic", "fi_domain", "fi_functors", "fi_predicates")
_OTHER_DIALECT = re.compile(r"(tff|thf|tcf|tpi|input_clause|input_formula)\s*\(")
_TERMINALS = {"LANGUAGE": "fof, cnf or include", "TILDE": "a formula", "UPPER": "a term", "LOWER": "a name"}
_MARKS = {"RPAR": ")", "RSQB": "]", "LPAR": "(", "LSQB": "[", "COMMA": ",", "COLON": ":", "DOT": "."}


class Unsupported(LogicprobError):
    """TPTP that may well be valid, but is past first-order logic with equality."""


class _Refusal(Exception):
    """Carries a token, and the reason why it cannot be read."""


class _Beyond(_Refusal):
    """The same, where the file is not at fault."""


class _Term(NamedTuple):
    """A term, or an atom that is not yet known to be one."""

    token: Token
    args: tuple[Term, ...]
    free: frozenset[str]


class _Formula(NamedTuple):
    sentence: Sentence
    free: frozenset[str]


class _Statement(NamedTuple):
    name: str
    role: str
    sentence: Sentence


class _Include(NamedTuple):
    file: str
    selection: list[str] | None


def _unquoted(token: str) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if token[0] == "'" else token.removeprefix("`")


def _symbol(token: Token) -> str:
    """A name keeps its quotes if it could otherwise pass for a variable, a number or a distinct object."""
    name = _unquoted(token)
    if token.type in ("QUOTED", "BACK_QUOTED") and (not name[0].isalpha() or re.fullmatch(r"[A-Z]\w*", name)):
        name = f"'{name}'"
    return unicodedata.normalize("NFC", name)


def _as_term(term: _Term) -> Term:
    token = term.token
    if token.type == "UPPER":
        return variable(str(token))
    if token.type == "DEFINED":
        raise _Beyond(token, f"{token} is not supported as a term")
    if token.type != "NUMBER":
        return apply(_symbol(token), *term.args)
    if not re.fullmatch(r"[+-]?[0-9]+", token) or len(token) > MAX_DIGITS:
        raise _Beyond(token, f"only whole numbers of up to {MAX_DIGITS:,} digits are supported")
    return numeral(int(token)) if int(token) >= 0 else apply(str(int(token)))


def _all_different(terms: list[Term]) -> list[Sentence]:
    return [~Sentence("equals", None, pair) for pair in combinations(_few(terms), 2)]


def _few(terms: list[Term]) -> list[Term]:
    if len(terms) > MAX_OBJECTS:
        raise LimitExceeded(f"at most {MAX_OBJECTS} objects can be distinct; write the others as plain constants")
    return terms


def _free(parts: tuple[_Term | _Formula, ...]) -> frozenset[str]:
    return frozenset().union(*[part.free for part in parts])


def _bind(op: str, names: list[str], body: Sentence) -> Sentence:
    return reduce(lambda inner, name: Sentence(op, name, (inner,)), reversed(names), body)


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def start(self, *items: _Statement | _Include) -> tuple[_Statement | _Include, ...]:
        return items

    def statement(self, language: Token, name: Token, role: Token, formula: _Formula) -> _Statement:
        if formula.free and language == "fof":
            raise _Refusal(name, f"{min(formula.free)} is unbound in {name}; bind it with ! or ?")
        return _Statement(_unquoted(name), str(role), _bind("forall", sorted(formula.free), formula.sentence))

    def role(self, role: Token) -> Token:
        if role in _OTHER_ROLES:
            raise _Beyond(role, f"the role {role} is not supported")
        if role not in (*_GIVEN, *_ASKED, "negated_conjecture"):
            raise _Refusal(role, f"expected a role such as axiom, conjecture or negated_conjecture, found {role}")
        return role

    def include(self, file: Token, selection: list[str] | None = None) -> _Include:
        return _Include(_unquoted(file), selection)

    def selection(self, *names: Token) -> list[str]:
        return [_unquoted(name) for name in names]

    def binary(self, left: _Formula, connective: Token, right: _Formula) -> _Formula:
        op = {"<=>": "iff", "<~>": "xor", "~|": "or", "~&": "and"}.get(connective, "implies")
        parts = (right.sentence, left.sentence) if connective == "<=" else (left.sentence, right.sentence)
        sentence = Sentence(op, None, parts)
        return _Formula(~sentence if connective[0] == "~" else sentence, left.free | right.free)

    def conjunction(self, *parts: _Formula) -> _Formula:
        return _Formula(all_of(part.sentence for part in parts), _free(parts))

    def disjunction(self, *parts: _Formula) -> _Formula:
        return _Formula(reduce(Sentence.__or__, (part.sentence for part in parts)), _free(parts))

    def negation(self, body: _Formula) -> _Formula:
        return _Formula(~body.sentence, body.free)

    def quantified(self, quantifier: Token, *rest: Any) -> _Formula:
        names, body = [str(name) for name in rest[:-1]], rest[-1]
        return _Formula(_bind("forall" if quantifier == "!" else "exists", names, body.sentence), body.free - {*names})

    def equation(self, left: _Term, relation: Token, right: _Term) -> _Formula:
        equal = Sentence("equals", None, (_as_term(left), _as_term(right)))
        return _Formula(equal if relation == "=" else ~equal, left.free | right.free)

    def atom(self, term: _Term) -> _Formula:
        token, args, free = term
        if token.type in ("LOWER", "QUOTED", "BACK_QUOTED"):
            return _Formula(Sentence("atom", _symbol(token), args), free)
        if token in ("$true", "$false") and not args:
            return _Formula(Sentence(token[1:]), free)
        if token == "$distinct":
            return _Formula(distinct(_few(list(args))), free)
        if token.type == "DEFINED":
            raise _Beyond(token, f"{token} is not supported; only $true, $false and $distinct are")
        raise _Refusal(token, f"expected a formula, found the term {token}; a predicate starts in lower case")

    def term(self, token: Token, *args: _Term) -> _Term:
        free = frozenset([str(token)]) if token.type == "UPPER" else _free(args)
        return _Term(token, tuple(map(_as_term, args)), free)


@cache
def _lark() -> Lark:
    grammar = files("logicprob.grammar").joinpath("tptp.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", transformer=_Builder())


def _parse(path: Path) -> Any:
    text = read_text(path)
    try:
        return _lark().parse(text)
    except _Refusal as refusal:
        token, reason = refusal.args
        offset, beyond = token.start_pos, isinstance(refusal, _Beyond)
    except UnexpectedInput as error:
        ended = isinstance(error, UnexpectedToken) and not error.token
        offset = len(text.rstrip()) if ended else error.pos_in_stream or 0
        accepts = error.accepts if isinstance(error, UnexpectedToken) else getattr(error, "allowed", ())
        ahead = text[offset : offset + 40]
        reason, beyond = _complaint(ahead, set(accepts)), bool(_OTHER_DIALECT.match(ahead))
    raise (Unsupported if beyond else LogicprobError)(f"in {path}, {ParseError.at(text, offset, reason)}")


def _complaint(ahead: str, accepts: set[str]) -> str:
    if dialect := _OTHER_DIALECT.match(ahead):
        return f"TPTP's {dialect[1]} dialect is not supported; only fof and cnf are"
    kinds = [word for terminal, word in _TERMINALS.items() if terminal in accepts][:1]
    expected = " or ".join(kinds or [repr(mark) for terminal, mark in _MARKS.items() if terminal in accepts])
    found = re.match(r"\w+|[&|<=>~]+|\S", ahead)
    hint = "; a mixture of connectives needs brackets" if found and found[0][0] in "&|<=" and not kinds else ""
    return f"expected {expected or 'a quoted name'}, found {repr(found[0]) if found else 'the end'}{hint}"


def _locate(file: str, including: tuple[Path, ...]) -> Path:
    library = [Path(os.environ["TPTP"])] if os.environ.get("TPTP") else []
    for folder in [*(path.parent for path in reversed(including)), *library]:
        if os.path.isfile(folder / file):
            return folder / file
    raise LogicprobError(f"{including[-1]} includes {file}, which is neither in its folder nor under $TPTP")


def _statements(path: Path, including: tuple[Path, ...] = ()) -> Iterator[_Statement]:
    if any(path.samefile(outer) for outer in including):
        raise LogicprobError(f"{path} includes itself")
    for item in _parse(path):
        if isinstance(item, _Statement):
            yield item
            continue
        included = list(_statements(_locate(item.file, (*including, path)), (*including, path)))
        if missing := set(item.selection or ()) - {statement.name for statement in included}:
            raise LogicprobError(f"{path} includes {min(missing)} from {item.file}, which has no such formula")
        yield from (each for each in included if item.selection is None or each.name in item.selection)


@collector_paused()
def read_tptp(path: Path) -> Problem:
    problem = Problem()
    for name, role, sentence in _statements(path):
        (problem.conjectures if role in _ASKED else problem.axioms).append(sentence)
        (problem.goal_names if role in _ASKED else problem.names).setdefault(sentence, name)
        if role == "negated_conjecture":
            problem.denials.add(sentence)
    nodes = list(walk([*problem.axioms, *problem.conjectures]))
    objects = [node for node in nodes if node.op == "apply" and node.name[0] in '"-']
    if objects:  # numerals differ from one another unasked
        for sentence in _all_different(objects + [node for node in nodes if node.op == "numeral"]):
            problem.axioms.append(sentence)
            problem.names.setdefault(sentence, IMPLICIT)
    return problem
