"""A proof as a TSTP derivation: the formulas that it uses, their clauses, and an inference on each line."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count
from typing import TYPE_CHECKING

from logicprob.proving.problems import IMPLICIT
from logicprob.syntax.trees import QUANTIFIERS, Node, Sentence, Steps, unwind, walk

if TYPE_CHECKING:
    from logicprob.proving.proofs import Source, Step

_CONNECTIVES = {"and": "&", "or": "|", "implies": "=>", "iff": "<=>", "xor": "<~>"}


def derivation(steps: Sequence["Step"], sources: Sequence["Source"]) -> str:
    names = _Names([part.name for source in sources for part in source.negates or [source]])
    lines, cited = [], {}
    for source in sources:
        cited[source], introduction = _introduce(source, names)
        lines += introduction
    labels = [names.fresh(f"c{number}") for number in range(len(steps))]
    symbols = cache(lambda source: _symbols([source.sentence]))
    for label, step in zip(labels, steps, strict=True):
        if step.source is None:
            role, origin = "plain", _inference(step.rule, "thm", [labels[parent] for parent in step.parents])
        else:
            role = "plain" if step.source.role == "axiom" else "negated_conjecture"
            follows = _symbols(step.literals) <= symbols(step.source)  # Skolem functions only keep it satisfiable
            origin = _inference("clausify", "thm" if follows else "esa", [cited[step.source]])
        clause = " | ".join(_text(literal, {}) for literal in step.literals) or "$false"
        lines.append(f"cnf({label}, {role}, {clause}, {origin}).")
    return "\n".join(lines)


class _Names:
    """No two lines may share a name. Formulas keep their own where they can, and all else gives way."""

    def __init__(self, inputs: list[str]) -> None:
        self._unused, self._taken = set(inputs), set(inputs)
        self._suffixes = count(1)

    def own(self, name: str) -> str:
        if name not in self._unused:
            return self.fresh(name)
        self._unused.remove(name)
        return name if re.fullmatch(r"0|[1-9][0-9]*", name) else _word(name)

    def fresh(self, stem: str) -> str:
        name = stem
        while name in self._taken:
            name = f"{stem}_{next(self._suffixes)}"
        self._taken.add(name)
        return _word(name)


def _introduce(source: "Source", names: _Names) -> tuple[str, list[str]]:
    """The name that its clauses are to cite, and the lines that lead up to that."""
    text = _formula(source.sentence)
    if source.negates:
        introduced = [_introduce(conjecture, names) for conjecture in source.negates]
        name, origin = names.fresh("negation"), _inference("negate", "cth", [name for name, _ in introduced])
        return name, [*(line for _, [line] in introduced), f"fof({name}, negated_conjecture, {text}, {origin})."]
    if source.name == IMPLICIT:
        name = names.fresh("built_in")
        return name, [f"fof({name}, axiom, {text}, introduced(tautology, [], []))."]
    name = names.own(source.name)
    return name, [f"fof({name}, {source.role}, {text})."]


def _inference(rule: str, status: str, parents: list[str]) -> str:
    return f"inference({rule}, [status({status})], [{', '.join(parents)}])"


def _symbols(sentences: Sequence[Sentence]) -> set[object]:
    return {node.name for node in walk(sentences) if node.op in ("atom", "apply")}


def _word(name: str | int) -> str:
    """A name as TPTP spells it."""
    text = str(name)
    if isinstance(name, int) or re.fullmatch(r'[a-z][A-Za-z0-9_]*|-[0-9]+|"([^"\\\n]|\\.)*"', text):
        return text
    bare = text[1:-1] if len(text) > 2 and text[0] == text[-1] == "'" else text
    return "'" + re.sub(r"['\\]", r"\\\g<0>", bare).replace("\n", r"\n") + "'"


def _formula(sentence: Sentence) -> str:
    """Variables keep their names if TPTP would take them all for variables."""
    bound = list(dict.fromkeys(node.name for node in walk([sentence]) if node.op in QUANTIFIERS))
    fit = all(re.fullmatch(r"[A-Z][A-Za-z0-9_]*", name) for name in bound)
    return _text(sentence, {} if fit else {name: f"X{number}" for number, name in enumerate(bound, 1)})


def _text(root: Node, variables: dict[str, str]) -> str:
    pieces: list[str] = []

    def write(node: Node) -> Steps[None]:
        for piece in _pieces(node, variables):
            if isinstance(piece, str):
                pieces.append(piece)
            else:
                yield write(piece)

    unwind(write(root))
    return "".join(pieces)


def _pieces(node: Node, variables: dict[str, str]) -> Iterator[str | Node]:
    """Its own text, with its arguments in their places. TPTP has no precedence, so each connective has brackets."""
    op, args = node.op, node.args
    if op in _CONNECTIVES:
        yield from ("(", *_between(f" {_CONNECTIVES[op]} ", _operands(node)), ")")
    elif op in QUANTIFIERS:
        yield from (f"{'!' if op == 'forall' else '?'}[{variables.get(node.name, node.name)}]: ", args[0])
    elif op == "equals":
        yield from _between(" = ", args)
    elif op == "not":
        yield from _between(" != ", args[0].args) if args[0].op == "equals" else ("~", args[0])
    elif op in ("true", "false"):
        yield f"${op}"
    elif op == "variable":
        yield variables.get(node.name, node.name)
    else:
        yield from (_word(node.name), "(", *_between(", ", args), ")") if args else (_word(node.name),)


def _operands(node: Node) -> list[Node]:
    """Those of a whole run of & or of |, which needs no brackets inside."""
    first, later = node.args[0], [node.args[1]]
    while first.op == node.op and node.op in ("and", "or"):
        later.append(first.args[1])
        first = first.args[0]
    return [first, *reversed(later)]


def _between(separator: str, nodes: Sequence[Node]) -> list[str | Node]:
    spaced: list[str | Node] = [piece for node in nodes for piece in (separator, node)]
    return spaced[1:]
