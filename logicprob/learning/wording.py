"""Learned rules as sentences that people would write."""

from collections.abc import Iterable
from functools import reduce
from itertools import islice

from logicprob.syntax.names import fresh_names
from logicprob.syntax.trees import Sentence, Term, variable, walk


def anyone(arity: int, taken: Iterable[object] = ()) -> tuple[Term, ...]:
    return tuple(map(variable, islice(fresh_names(set(map(str, taken))), arity)))


def closed(body: Sentence) -> Sentence:
    """The body, for all values of its variables."""
    names = [node.name for node in walk([body]) if node.op == "variable"]
    return reduce(lambda inner, name: Sentence("forall", name, (inner,)), sorted(names, reverse=True), body)
