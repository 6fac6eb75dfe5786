"""Trees to text that parses back to the same tree, with no more brackets than it needs."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import count
from math import log10
from typing import Any

from logicprob.syntax import shorthands
from logicprob.syntax.names import LIKELY_VARIABLE, is_plain, quote, spelled, successors
from logicprob.syntax.seals import AGGREGATES, Operator, unsealed, walk_sealed
from logicprob.syntax.trees import QUANTIFIERS, Node, Sentence, Steps, Term, unwind

Piece = str | tuple[Node, int]  # text, or a node with the strength that its place asks of it

# operator: (text, binding strength, groups to the right)
_CONNECTIVES = {
    "iff": ("<->", 1, False),
    "implies": ("->", 2, True),
    "xor": ("xor", 3, False),
    "or": ("|", 4, False),
    "and": ("&", 5, False),
}
_NEGATION, _SIGNED, _TIGHTEST = 6, 9, 10
_OPERATORS: dict[object, tuple[str, int, bool]] = {"+": ("+", 7, False), "*": ("*", 8, False), "^": ("^", 9, True)}
_OPERATORS |= {Operator.MINUS: ("-", 7, False), Operator.QUOTIENT: ("/", 8, False), Operator.MOD: ("mod", 8, False)}


_LATEX = {"<->": "leftrightarrow", "->": "to", "xor": "oplus", "|": "lor", "&": "land", "~": "lnot", "!=": "neq"}
_LATEX |= {"*": "cdot", "^": "uparrow", "forall": "forall", "exists": "exists", "true": "top", "false": "bot"}
_LATEX |= {"<=": "leq", ">=": "geq", "in": "in", "mod": "bmod", "{": "{", "}": "}", "exists!": "exists!"}
_LATEX_TEXT = {ord(c): f"\\{c}" for c in "#$%&_{} "} | {ord(c): f"{{{c}}}" for c in "<>'"}
_LATEX_TEXT |= {ord("\\"): r"{\backslash}", ord("^"): r"{\wedge}", ord("~"): r"{\sim}"}


def show(root: Node) -> str:
    return _Printer(root).text()


def latex(root: Node) -> str:
    return f"${_Typesetter(root).text()}$"


class _Printer:
    def __init__(self, root: Node) -> None:
        nodes = list(walk_sealed([root]))
        self.bound = {node.name for node in nodes if node.op in QUANTIFIERS}
        self.predicates = {(node.name, len(node.args)) for node in nodes if node.op == "atom"}
        self.root, self.pieces = root, list[str]()

    def text(self) -> str:
        unwind(self.write(self.root, 0))
        return "".join(self.pieces)

    def sign(self, text: str) -> str:
        return text

    def write(self, node: Node, strength: int) -> Steps[None]:
        """Write `node` where anything that binds less tightly than `strength` needs brackets."""
        own, pieces = self.layout(unsealed(node) if isinstance(node, Sentence) else node)
        self.pieces.append("(" * (own < strength))
        for piece in pieces:
            if isinstance(piece, str):
                self.pieces.append(piece)
            else:
                yield self.write(*piece)
        self.pieces.append(")" * (own < strength))

    def layout(self, node: Any) -> tuple[int, list[Piece]]:
        """How tightly it binds, and what it is written with."""
        if isinstance(node, Sentence) and (found := self.comparison(node) or self.shorthand(node)):
            return found
        is_operation = node.op == "apply" and len(node.args) == 2
        if infix := _OPERATORS.get(node.name) if is_operation else _CONNECTIVES.get(node.op):
            (text, own, to_right), (left, right) = infix, node.args
            return own, [(left, own + to_right), f" {self.sign(text)} ", (right, own + (not to_right))]
        if node.op == "not":
            return _TIGHTEST, [self.sign("~"), (node.args[0], _NEGATION + 1)]
        if node.op in QUANTIFIERS:
            binders, body = self.binders(node)
            return 0, [f"{self.sign(node.op)} ", *binders, (body, 0)]
        if node.name in AGGREGATES:
            return _TIGHTEST, self.aggregate(node)
        own = _SIGNED if node.op == "numeral" and node.name < 0 else _TIGHTEST
        return own, [self.spell(node), *(["(", *_listed(node.args), ")"] if node.args else [])]

    def comparison(self, sentence: Sentence) -> tuple[int, list[Piece]] | None:
        links = shorthands.parts(sentence) if shorthands.kind_of(sentence) == "chain" else [sentence]
        pieces: list[Piece] = []
        for relation, left, right in filter(None, map(shorthands.as_comparison, links)):
            pieces[-1:] = [(left, 0), f" {self.sign(relation)} ", (right, 0)]
        return (_NEGATION, pieces) if pieces else None

    def shorthand(self, sentence: Sentence) -> tuple[int, list[Piece]] | None:
        kind = shorthands.kind_of(sentence)
        if kind in ("distinct", "one_of"):
            parts = shorthands.distinct_terms(sentence) if kind == "distinct" else shorthands.options_of(sentence)
            return _TIGHTEST, [self.word(kind), "(", *_listed(parts), ")"]
        if kind == "distinct{}":
            return _TIGHTEST, self.aggregate(unsealed(sentence.args[0]).args[0])
        if kind == "exists!":
            [inner] = shorthands.parts(sentence)
            return 0, [f"{self.sign(kind)} {self.spell(inner)}{self.sign('. ')}", (inner.args[0].args[0], 0)]
        if kind == "exists! in":
            binders, item = self.binders(unsealed(sentence.args[0]).args[0].args[0])
            return 0, [f"{self.sign('exists!')} ", *binders, (item.args[0], 0)]
        found = shorthands.as_membership(sentence)
        return None if found is None else (_NEGATION, [(found[0], 0), *self.within(sentence)])

    def within(self, membership: Sentence | None) -> list[Piece]:
        """` in` and the set, if there is one."""
        if membership is None or (found := shorthands.as_membership(membership)) is None:
            return []
        kind, values, sign = shorthands.kind_of(membership), found[1], f" {self.sign('in')} "
        if kind == "in range":
            return [sign, (values[0], 0), "..", (values[1], 0)]
        if kind == "in list":
            return [sign, self.sign("{"), *_listed(values), self.sign("}")]
        return [sign, self.word(spelled(values[0]))]

    def binders(self, node: Sentence) -> tuple[list[Piece], Sentence]:
        """The variables of like quantifiers up to the dot, and the body. Either all of them have sets, or none has."""
        op, pieces, previous = node.op, list[Piece](), None
        while node.op == op:
            membership, body = shorthands.as_quantified(node)
            within = self.within(membership)
            if previous is not None and bool(within) != bool(previous):
                break
            if within and within == previous:
                del pieces[-len(within) :]
            pieces += [", " * bool(pieces) + self.spell(node), *within]
            node, previous = body, within
        return [*pieces, self.sign(". ")], node

    def aggregate(self, term: Term) -> list[Piece]:
        pieces: list[Piece] = [self.word(term.name.value), self.sign("{")]
        for place, item in enumerate(term.args):
            pieces.append(", " * bool(place))
            while item.op == "forall":
                binders, item = self.binders(item)
                pieces += binders
            condition, value = item.args[0], item.args[1].args[0]
            if term.name is Operator.COUNT:
                pieces.append((condition, 0))
            else:
                pieces += [(value, 0)] if condition.op == "true" else [(value, 0), self.word(" if "), (condition, 0)]
        return [*pieces, self.sign("}")]

    def word(self, text: str) -> str:
        return text

    def spell(self, node: Node) -> str:
        name = node.op if node.name is None else node.name
        if isinstance(name, Fraction):
            return _digits(name)
        if node.name is None or not isinstance(name, str):
            return str(name)
        return name if is_plain(name) and not self.looks_like_a_slip(node) else quote(name)

    def looks_like_a_slip(self, node: Node) -> bool:
        """Quotes tell the parser that such a name is meant."""
        if node.op == "apply" and (node.name, len(node.args)) in self.predicates:
            return True
        if node.args or node.op == "variable":
            return False
        if node.name in self.bound:
            return True
        return node.op == "apply" and bool(LIKELY_VARIABLE.fullmatch(node.name) or successors(node.name, self.bound))


class _Typesetter(_Printer):
    def sign(self, text: str) -> str:
        return f"\\{_LATEX[text]} " if text in _LATEX else text.replace(" ", r"\;")

    def word(self, text: str) -> str:
        return ("{%s}" if len(text) == 1 else r"\mathrm{%s}") % text.translate(_LATEX_TEXT)

    def spell(self, node: Node) -> str:
        text = super().spell(node)
        return self.sign(text) if node.name is None else self.word(text)


def _listed(nodes: Iterable[Node]) -> list[Piece]:
    pieces: list[Piece] = []
    for node in nodes:
        pieces += [", ", (node, 0)]
    return pieces[1:]


def _digits(value: Fraction) -> str:
    places = next(places for places in count(1) if 10**places % value.denominator == 0)
    whole, rest = divmod(int(abs(value) * 10**places), 10**places)
    return f"{'-' * (value < 0)}{whole}.{rest:0{places}}"


def excerpt(root: Node) -> str:
    return shorten(show(root))


def shorten(text: str, length: int = 200) -> str:
    """For messages, which a very long sentence would drown."""
    return text if len(text) <= length else text[: length - 1] + "…"


def decimal(probability: float) -> str:
    """Four digits, or as many more as it takes to keep what is not certain from looking like 1."""
    nines = int(-log10(1 - probability)) if probability < 1 else 0
    return f"{probability:.{min(max(4, nines + 2), 16)}g}"


def number(probability: float) -> str:
    """For people to read: never 0 or 1 for what is not certain."""
    if 0.99999 < probability < 1:
        return f"1 - {1 - probability:.1e}" if probability < 1 - 1e-15 else "over 1 - 1e-15"
    return decimal(probability)
