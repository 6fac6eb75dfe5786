"""Capture-free substitution."""

from collections.abc import Mapping

from logicprob.syntax.names import fresh_names
from logicprob.syntax.trees import QUANTIFIERS, N, Node, Sentence, Steps, Term, rebuild, unwind, variable, walk


def put_terms(root: N, values: Mapping[str, Term]) -> N:
    """Put each term for the free uses of its name, renaming any quantifier that would capture part of one."""
    incoming = {node.name for node in walk(values.values()) if not node.args}
    fresh = fresh_names({node.name for node in walk([root])} | incoming | values.keys())

    def visit(node: Node, values: Mapping[str, Term], done: dict[Node, Node]) -> Steps[Node]:
        if node in done:
            return done[node]
        if node.op in ("variable", "apply") and not node.args:
            return values.get(node.name, node)
        if node.op in QUANTIFIERS:
            name = next(fresh) if node.name in incoming else node.name
            body = yield visit(node.args[0], {**values, node.name: variable(name)}, {})
            done[node] = Sentence(node.op, name, (body,))
        else:
            args = []
            for arg in node.args:
                args.append((yield visit(arg, values, done)))
            done[node] = rebuild(node, args)
        return done[node]

    return unwind(visit(root, values, {}))  # type: ignore[return-value]
