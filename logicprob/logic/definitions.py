"""Definitions: `forall x. P(x) <-> φ` makes P short for φ."""

from functools import reduce
from typing import NamedTuple

from logicprob.logic.arithmetic import Computed, normalise
from logicprob.logic.clauses import remembered
from logicprob.logic.quantifiers import instance
from logicprob.syntax.trees import Sentence, variable


class Definition(NamedTuple):
    """The `head` is an atom whose arguments are named variables, or else a ground atom. The `body` is a form."""

    head: Sentence
    body: Sentence


@remembered
def as_definition(sentence: Sentence, computed: Computed) -> Definition | None:
    """If the sentence, as it was typed, is one. With a bare atom on each side, neither defines the other."""
    bound = []
    while sentence.op == "forall":
        bound.append(sentence.name)
        sentence = sentence.args[0]
    for head, body in (sentence.args, sentence.args[::-1]) if sentence.op == "iff" else ():
        bare = body.args[0] if body.op == "not" else body
        is_plain = not bound or sorted(head.args, key=str) == sorted(map(variable, bound), key=str)
        if head.op == "atom" and head.name != "<" and is_plain and (bare.op != "atom" or bare.name == "<"):
            head, body = (opened(side, tuple(bound), computed) for side in (head, body))
            return Definition(head, body)
    return None


def opened(sentence: Sentence, names: tuple[str, ...], computed: Computed) -> Sentence:
    """The form of a sentence with free variables. They are renamed `each0`, `each1` and so on."""
    form = normalise(reduce(lambda body, name: Sentence("forall", name, (body,)), reversed(names), sentence), computed)
    return reduce(lambda outer, place: instance(outer, variable(f"each{place}"), computed), range(len(names)), form)
