"""Definitions. `forall x. P(x) <-> φ` only names φ, so it matters only for the atoms of P that are in view."""

from collections import Counter
from collections.abc import Iterable
from functools import reduce

from logicprob.logic.arithmetic import Computed, normalise
from logicprob.logic.clauses import Symbol, remembered, symbol
from logicprob.logic.statements import Part, vocabulary
from logicprob.syntax.trees import Sentence, variable

Definitions = tuple[tuple[Sentence, Symbol], ...]  # each form with the predicate that it helps to define


def definitions(parts: list[Part], asked: Iterable[Sentence]) -> Definitions:
    """Those whose predicates are in no other general sentence, unless that is such a definition too."""
    waiting = {p.statement: symbol(s[0]) for p in parts if p.role == "assume" and (s := _sides(p.statement.sentence))}
    if not waiting:
        return ()
    forms = [*asked, *(statement.topic for statement in dict.fromkeys(part.statement for part in parts))]
    uses = Counter(name for form in forms if vocabulary(form).general for name in vocabulary(form).symbols)
    found = {}
    while free := [statement for statement, name in waiting.items() if uses[name] == 1]:
        for statement in free:
            found[statement] = waiting.pop(statement)
            uses.subtract(vocabulary(statement.topic).symbols)
    return tuple((part.form, found[part.statement]) for part in parts if part.statement in found)


@remembered
def meaning(sentence: Sentence, computed: Computed) -> tuple[Symbol, Sentence] | None:
    """If it is a definition: the predicate, and what that means, as a form whose index 0 is the last argument."""
    if (sides := _sides(sentence)) is None:
        return None
    name, body = sides
    form = normalise(reduce(lambda inner, arg: Sentence("forall", arg.name, (inner,)), name.args[::-1], body), computed)
    return symbol(name), reduce(lambda outer, _: outer.args[0], name.args, form)


@remembered
def _sides(sentence: Sentence) -> tuple[Sentence, Sentence] | None:
    """The atom that it defines, and the rest."""
    bound = set()
    while sentence.op == "forall":
        bound.add(variable(sentence.name))
        sentence = sentence.args[0]
    for name, body in (sentence.args, sentence.args[::-1]) if bound and sentence.op == "iff" else ():
        plain = name.op == "atom" and name.name != "<" and set(name.args) == bound and len(name.args) == len(bound)
        if plain and (body.op != "atom" or body.name == "<") and symbol(name) not in vocabulary(body).symbols:
            return name, body
    return None
