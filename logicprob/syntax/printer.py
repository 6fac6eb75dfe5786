"""Trees to text that parses back to the same tree, with no more brackets than it needs."""

from math import log10

from logicprob.syntax.names import LIKELY_VARIABLE, is_plain, quote, successors
from logicprob.syntax.trees import QUANTIFIERS, Node, Steps, unwind, walk

# operator: (text, binding strength, groups to the right)
_CONNECTIVES = {
    "iff": ("<->", 1, False),
    "implies": ("->", 2, True),
    "xor": ("xor", 3, False),
    "or": ("|", 4, False),
    "and": ("&", 5, False),
}
_NEGATION = 6
_OPERATORS = {"+": ("+", 7, False), "*": ("*", 8, False), "^": ("^", 9, True)}


_LATEX = {"<->": "leftrightarrow", "->": "to", "xor": "oplus", "|": "lor", "&": "land", "~": "lnot", "!=": "neq"}
_LATEX |= {"*": "cdot", "^": "uparrow", "forall": "forall", "exists": "exists", "true": "top", "false": "bot"}
_LATEX_TEXT = {ord(c): f"\\{c}" for c in "#$%&_{} "} | {ord(c): f"{{{c}}}" for c in "<>'"}
_LATEX_TEXT |= {ord("\\"): r"{\backslash}", ord("^"): r"{\wedge}", ord("~"): r"{\sim}"}


def show(root: Node) -> str:
    return _Printer(root).text()


def latex(root: Node) -> str:
    return f"${_Typesetter(root).text()}$"


class _Printer:
    def __init__(self, root: Node) -> None:
        nodes = list(walk([root]))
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
        put = self.pieces.append
        infix = _infix(node)
        if infix is not None:
            (text, own, to_right), (left, right) = infix
            put("(" * (own < strength))
            yield self.write(left, own + to_right)
            put(f" {self.sign(text)} ")
            yield self.write(right, own + (not to_right))
            put(")" * (own < strength))
        elif node.op == "not":
            put(self.sign("~"))
            yield self.write(node.args[0], _NEGATION + 1)
        elif node.op in QUANTIFIERS:
            op, names = node.op, []
            while node.op == op:
                names.append(self.spell(node))
                node = node.args[0]
            put("(" * (strength > 0) + f"{self.sign(op)} {', '.join(names)}{self.sign('. ')}")
            yield self.write(node, 0)
            put(")" * (strength > 0))
        else:
            put(self.spell(node))
            for position, arg in enumerate(node.args):
                put(", " if position else "(")
                yield self.write(arg, 0)
            put(")" * bool(node.args))

    def spell(self, node: Node) -> str:
        name = node.op if node.name is None else node.name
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

    def spell(self, node: Node) -> str:
        text = super().spell(node)
        if node.name is None:
            return self.sign(text)
        return ("{%s}" if len(text) == 1 else r"\mathrm{%s}") % text.translate(_LATEX_TEXT)


def _infix(node: Node) -> tuple[tuple[str, int, bool], tuple[Node, ...]] | None:
    if node.op in _CONNECTIVES:
        return _CONNECTIVES[node.op], node.args
    if node.op == "equals":
        return ("=", _NEGATION, False), node.args
    if node.op == "not" and node.args[0].op == "equals":
        return ("!=", _NEGATION, False), node.args[0].args
    if len(node.args) == 2 and node.op == "atom" and node.name == "<":
        return ("<", _NEGATION, False), node.args
    if len(node.args) == 2 and node.op == "apply" and node.name in _OPERATORS:
        return _OPERATORS[node.name], node.args
    return None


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
