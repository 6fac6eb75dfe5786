"""Text to unsorted expressions through the Lark grammar, with errors that say what was expected."""

import re
from collections.abc import Iterator
from functools import cache, reduce
from importlib.resources import files
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args
from lark.lark import PostLex

from logicprob.errors import LimitExceeded, ParseError
from logicprob.syntax.habits import translation
from logicprob.syntax.names import RESERVED, quote

MAX_LENGTH = 1_000_000
_NAME = rf"(?!(?:{'|'.join(sorted(RESERVED))})\b)[A-Za-z_]\w*"
_FACT = re.compile(rf" *(~?){_NAME}(?:\((?:{_NAME}|\d+)(?:, ?(?:{_NAME}|\d+))*\))? *", re.ASCII)
_SETTING = re.compile(rf'({_NAME}|"[^"\\\n]*") (=) ({_NAME}|"[^"\\\n]*")', re.ASCII)
_SETTINGS = re.compile(rf" *{_SETTING.pattern}(?: & {_SETTING.pattern})* *", re.ASCII)
_SOFT_WORDS = {spelling: word for word in ("IN", "MOD", "IF") for spelling in (word, word.lower())} | {"∈": "IN"}
_OPERAND_ENDS = ("NAME", "QUOTED", "NUMERAL", "DECIMAL", "TRUE", "FALSE", "_CLOSE", "_UNBRACE")
_QUANTIFIERS = ("FORALL", "EXISTS", "UNIQUE")


class Expression(NamedTuple):
    """A term or a formula, not yet known which. `token` is its name or operator."""

    kind: str
    token: Token
    args: tuple["Expression", ...] = ()


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def sentence(self, *parts: Expression | None) -> tuple[Expression | None, ...]:
        return parts

    def question(self, asked: Expression, _: Token | None, given: Expression | None) -> Any:
        return asked, given

    def items(self, *parts: Any) -> Any:
        return *parts[:-2], parts[-1]

    def values(self, values: Expression) -> Any:
        return (values,)

    def connective(self, left: Expression, token: Token, right: Expression) -> Expression:
        return Expression("connective", token, (left, right))

    def comparison(self, *parts: Any) -> Expression:
        """Each side but the last is wrapped with the relation that follows it."""
        links = [Expression("link", token, (side,)) for side, token in zip(parts[::2], parts[1::2], strict=False)]
        return Expression("comparison", parts[1], (*links, parts[-1]))

    def membership(self, term: Expression, token: Token, values: Expression) -> Expression:
        return Expression("membership", token, (term, values))

    def range(self, low: Expression, token: Token, high: Expression) -> Expression:
        return Expression("range", token, (low, high))

    def listing(self, token: Token, *values: Expression) -> Expression:
        return Expression("listing", token, values)

    def item(self, value: Expression, _: Token | None, condition: Expression | None) -> Expression:
        return Expression("item", value.token, (value,) if condition is None else (value, condition))

    def aggregate(self, token: Token, _: Token, *items: Any) -> Expression:
        """With a dot, the items before it say what the variables range over."""
        return Expression("aggregate", token, items[:-1]) if items[-1] is None else Expression("binding", token, items)

    def negative(self, _: Token, token: Token) -> Expression:
        return Expression("negative", token)

    def operation(self, left: Expression, token: Token, right: Expression) -> Expression:
        return Expression("operation", token, (left, right))

    def negation(self, token: Token, body: Expression) -> Expression:
        return Expression("connective", token, (body,))

    def truth(self, token: Token) -> Expression:
        return Expression("connective", token)

    def numeral(self, token: Token) -> Expression:
        return Expression("numeral", token)

    def application(self, token: Token, *args: Expression) -> Expression:
        return Expression("application", token, args)

    def shorthand(self, token: Token, *args: Expression) -> Expression:
        return Expression("shorthand", token, args)

    def binder(self, *tokens: Token) -> tuple[Token, ...]:
        return tokens

    def within(self, *parts: Any) -> list[Expression]:
        *names, token, values = parts
        return [Expression("membership", token, (Expression("application", name), values)) for name in names]

    def quantified(self, binder: tuple[Token, ...], *rest: Any) -> Expression:
        names = [Expression("application", name) for name in (*binder[1:], *rest[:-1])]
        return Expression("quantified", binder[0], (*names, rest[-1]))

    def ranged(self, binder: tuple[Token, ...], token: Token, values: Expression, *rest: Any) -> Expression:
        later = [membership for part in rest[:-1] for membership in part]
        return Expression("quantified", binder[0], (*self.within(*binder[1:], token, values), *later, rest[-1]))


class _SoftWords(PostLex):
    """`in`, `mod` and `if` are operators just after an operand, where a name would be an error.

    After a quantifier's variables a name may stand, as in `forall x in(x, a)`. There `in` needs a set to follow it.
    """

    always_accept = ()

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        previous, is_binding = "", False
        for token in stream:
            word = _SOFT_WORDS.get(token) if token.type == "NAME" and previous in _OPERAND_ENDS else None
            ahead = next(stream, None) if word == "IN" and is_binding else None
            if word and (not is_binding or (ahead is not None and _starts_set(token, ahead))):
                token = token.update(type=word)
            for own in (token,) if ahead is None else (token, ahead):
                own = own.update(type="_BOUND") if is_binding and own.type == "_DOT" else own
                previous = own.type
                is_binding = previous in _QUANTIFIERS or (is_binding and previous in ("NAME", "QUOTED", "_COMMA"))
                yield own


def _starts_set(word: Token, ahead: Token) -> bool:
    is_bracket = ahead.type == "_OPEN" and ahead.start_pos != word.end_pos
    return is_bracket or ahead.type in ("NAME", "QUOTED", "NUMERAL", "DECIMAL", "MINUS", "BRACE")


def grammar_text() -> str:
    return files("logicprob.grammar").joinpath("sentences.lark").read_text(encoding="utf-8")


@cache
def _lark() -> Lark:
    starts = ["sentence", "question", "items", "values"]
    return Lark(
        grammar_text(), parser="lalr", lexer="basic", start=starts, transformer=_Builder(), postlex=_SoftWords()
    )


def _as_fact(match: re.Match[str]) -> Expression:
    """What the grammar gives for a plain fact. Facts come by the thousand, and this is several times quicker."""
    tokens = [Token("NAME", word[0], word.start()) for word in re.finditer(r"\w+", match[0])]
    args = tuple([Expression("numeral" if token.isdigit() else "application", token) for token in tokens[1:]])
    fact = Expression("application", tokens[0], args)
    return Expression("connective", Token("NOT", "~", match.start(1)), (fact,)) if match[1] else fact


def _as_settings(text: str) -> Expression:
    """The same for `a = b & c = d`, which is how a network is asked about."""
    found = []
    for match in _SETTING.finditer(text):
        left, right = (
            Expression("application", Token("QUOTED" if match[n][0] == '"' else "NAME", match[n], match.start(n)))
            for n in (1, 3)
        )
        sign = Token("RELATION", "=", match.start(2))
        found.append(Expression("comparison", sign, (Expression("link", sign, (left,)), right)))
    return reduce(lambda first, second: Expression("connective", Token("AND", "&"), (first, second)), found)


def read(text: str, start: str) -> Any:
    if len(text) > MAX_LENGTH:
        raise LimitExceeded(f"a sentence may have {MAX_LENGTH:,} characters; say it as several statements")
    if start != "values" and (fact := _FACT.fullmatch(text)):
        return _as_fact(fact), None
    if start != "values" and _SETTINGS.fullmatch(text):
        return _as_settings(text), None
    try:
        return _lark().parse(text, start=start)
    except UnexpectedCharacters as error:
        offset = error.pos_in_stream or 0
        if text[offset] in '"“':
            raise ParseError.at(text, offset, "expected a closing quote for this name") from None
        found, accepts = text[offset], _accepted_before(text[:offset], start)
    except UnexpectedToken as error:
        found, accepts = str(error.token), error.accepts
        offset = (error.token.start_pos or 0) if found else len(text.rstrip())
    reason = f"expected {_describe(accepts)}, found {repr(found) if found else 'the end'}"
    raise ParseError.at(text, offset, reason + (translation(text) or _hint(text, offset, found)))


def _accepted_before(text: str, start: str) -> set[str]:
    parser: Any = _lark().parse_interactive(text, start=start)
    parser.exhaust_lexer()
    return set(parser.accepts())


_TERMINALS = {
    "NOT": "a sentence",
    "NUMERAL": "a term",
    "NAME": "a name",
    "AND": "a connective",
    "RELATION": "a comparison",
    "_BOUND": "'.'",
    "_DOT": "'.'",
    "_OPEN": "'('",
    "_COMMA": "','",
    "_CLOSE": "')'",
    "_UNBRACE": "'}'",
    "$END": "the end",
}


_HABITS = {
    "&&": "write a single &",
    "||": "write a single |",
    "==": "write a single =",
    "given": 'a condition goes with a question only: `prob A given B`, or in Python prob("A", given="B")',
}


def _describe(accepts: set[str]) -> str:
    if "NUMERAL" in accepts:  # a name or a bracket would only be the start of the sentence or term
        accepts = accepts - {"NAME", "_OPEN"}
    words = list(dict.fromkeys(word for terminal, word in _TERMINALS.items() if terminal in accepts))
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _hint(text: str, offset: int, found: str) -> str:
    if habit := _HABITS.get(text[max(0, offset - 1) : offset + 1]) or _HABITS.get(found):
        return f"; {habit}"
    if found in RESERVED:
        return f"; to use this reserved word as a name, put it in double quotes: {quote(found)}"
    for word in re.finditer(r"\w[^\s(),&|~=<>]*", text):
        if word.start() < offset < word.end() and text[word.start() : offset] not in RESERVED:
            return f"; if this is one name, put it in double quotes: {quote(word[0])}"
    previous = re.search(r"(\w+)\s*$", text[max(0, offset - 20) : offset])
    if previous and previous[1] in RESERVED and found in ("(", ")", ","):
        return f"; to use the reserved word as a name, put it in double quotes: {quote(previous[1])}"
    return ""
