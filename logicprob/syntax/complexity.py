"""The description length K of §3.2, with every symbol's index taken as 0."""

from functools import lru_cache

from logicprob.syntax.seals import Seal
from logicprob.syntax.trees import QUANTIFIERS, Node, Term, walk


def size(root: Node) -> int:
    """K of a term or a sentence, in bits."""
    sizes: dict[Node, int] = {}
    for node in walk([root]):
        sizes[node] = _own_bits(node) + sum(sizes[arg] for arg in node.args)
    return sizes[root]


@lru_cache(maxsize=1 << 12)
def shared_size(form: Node) -> int:
    """K with each distinct subsentence paid for once, since a canonical form spells `<->` out twice."""
    nodes = walk([form], lambda node: not isinstance(node, Term))
    return sum(
        _own_bits(node) + sum(size(arg) for arg in node.args if isinstance(arg, Term))
        for node in nodes
        if not isinstance(node, Term)
    )


def _own_bits(node: Node) -> int:
    arity = len(node.args)
    if node.op == "numeral":
        return 4 * len(str(node.name)) - 1  # one digit costs what any constant does
    if isinstance(node.name, Seal):
        return size(node.name.template)
    if node.op == "apply":
        return 3 + arity
    if node.op == "atom":
        return 5 + arity
    if node.op in QUANTIFIERS:
        return 4
    if node.op == "not":
        return 0
    return 3 * max(1, arity - 1) if node.op == "conjunction" else 3
