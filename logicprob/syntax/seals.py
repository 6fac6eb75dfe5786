"""Terms that go beyond first-order logic on the natural numbers, and the seal that keeps provers sound on them.

A difference may be negative, a decimal is no natural number, and a count has sentences inside it. So an atom or
equation with such a term is *sealed*: it is written `f(its constants and free variables) = 1`, where the function
`f` is a `Seal` that holds the rest. To a prover that is one more unknown function. Only the model opens it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import Any

from logicprob.syntax.substitution import put_terms
from logicprob.syntax.trees import QUANTIFIERS, Node, Sentence, Term, apply, numeral, variable, walk


class Operator(Enum):
    """Names that nobody can type, so that `mod(a, b)` and `sum(2)` stay free for any use.

    As typed, `COUNT`, `SUM` and `DISTINCT` apply to *items*: sentences `condition -> ITEM(value)`, under any number
    of quantifiers. Once the cases are listed, `TOTAL` adds its arguments, and `WHEN(condition, value)` is the value
    or 0.
    """

    MINUS = "-"
    QUOTIENT = "/"
    MOD = "mod"
    COUNT = "count"
    SUM = "sum"
    DISTINCT = "distinct"
    ITEM = "item"
    TOTAL = "total"
    WHEN = "when"


AGGREGATES = (Operator.COUNT, Operator.SUM, Operator.DISTINCT)
BOOKKEEPING = frozenset([*AGGREGATES, Operator.ITEM, Operator.TOTAL, Operator.WHEN])  # these tie no statements together


@dataclass(frozen=True)
class Seal:
    """An atom or an equation, with the variables `#0`, `#1` and so on in the places of its arguments."""

    template: Sentence

    def __repr__(self) -> str:
        return f"Seal({self.template.digest})"


def is_natural(term: Term) -> bool:
    return term.op == "numeral" and isinstance(term.name, int) and term.name >= 0


def needs_seal(terms: Iterable[Node]) -> bool:
    return any(isinstance(n.name, Operator) or (n.op == "numeral" and not is_natural(n)) for n in walk(terms))


def is_sealed(node: Node) -> bool:
    return node.op == "equals" and isinstance(node.args[0].name, Seal)


def sealed(leaf: Sentence) -> Sentence:
    """The atom or equation itself, if it needs no seal."""
    if all(arg.op != "numeral" and not arg.args for arg in leaf.args) or not needs_seal(leaf.args):
        return leaf
    free = list(free_names(leaf))
    template = put_terms(leaf, {term.name: variable(f"#{place}") for place, term in enumerate(free)})
    return Sentence("equals", None, (apply(Seal(template), *free), numeral(1)))


@lru_cache(maxsize=1 << 12)
def unsealed(leaf: Sentence) -> Sentence:
    if not is_sealed(leaf):
        return leaf
    template: Sentence = leaf.args[0].name.template
    return put_terms(template, {f"#{place}": term for place, term in enumerate(leaf.args[0].args)})


def free_names(root: Node) -> dict[Term, None]:
    """Its constants and its free variables, in order."""
    found: dict[Term, None] = {}
    for node in walk([root], lambda node: node.op not in QUANTIFIERS):
        if node.op in QUANTIFIERS:
            found.update((term, None) for term in free_names(node.args[0]) if term is not variable(node.name))
        elif node.op in ("variable", "apply") and not node.args and not isinstance(node.name, Seal):
            found[node] = None
    return found


def walk_sealed(roots: Iterable[Node]) -> Iterator[Any]:
    """Like `walk`, but with what each seal holds in place of the seal."""
    for node in walk(roots):
        if isinstance(node.name, Seal):
            yield from walk_sealed([node.name.template])
        else:
            yield node


def item(value: Term, condition: Sentence) -> Sentence:
    return Sentence("implies", None, (condition, Sentence("atom", Operator.ITEM, (value,))))


def spelled_out(sentence: Sentence) -> Sentence:
    """With no seals, and with "-", "/" and "mod" as names, for a reader that knows what those mean."""
    done: dict[Node, Any] = {}
    for node in walk([sentence]):
        name = node.name.value if isinstance(node.name, Operator) else node.name
        done[node] = type(node)(node.op, name, tuple(done[arg] for arg in node.args))
        if isinstance(node, Sentence) and is_sealed(node):
            done[node] = spelled_out(unsealed(node))
    return done[sentence]  # type: ignore[no-any-return]
