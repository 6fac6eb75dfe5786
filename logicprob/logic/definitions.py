"""Definitions that nothing uses. `forall x. P(x) <-> φ` only names φ, so it is no news about anything else."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from logicprob.logic.clauses import Symbol, remembered, symbol
from logicprob.logic.groups import Scope
from logicprob.logic.statements import vocabulary
from logicprob.syntax.trees import Sentence, variable


def without_idle_definitions(scope: Scope, asked: Iterable[Sentence]) -> Scope:
    statements = dict.fromkeys(part.statement for part in scope.parts)
    definitions = {s: names for s in statements if s.kind == "assume" and (names := _defined(s.sentence))}
    if not definitions:
        return scope
    uses = Counter(name for form in (*asked, *(s.topic for s in statements)) for name in vocabulary(form).symbols)
    while idle := [s for s, names in definitions.items() if any(uses[name] == 1 for name in names)]:
        for statement in idle:
            del definitions[statement], statements[statement]
            uses.subtract(vocabulary(statement.topic).symbols)
    return replace(scope, parts=[part for part in scope.parts if part.statement in statements])


@remembered
def _defined(sentence: Sentence) -> list[Symbol]:
    """The predicates of which it could be the definition."""
    bound = set()
    while sentence.op == "forall":
        bound.add(variable(sentence.name))
        sentence = sentence.args[0]
    return [
        symbol(name)
        for name, meaning in ((sentence.args, sentence.args[::-1]) if bound and sentence.op == "iff" else ())
        if name.op == "atom"
        and name.name != "<"
        and set(name.args) == bound
        and symbol(name) not in vocabulary(meaning).symbols
    ]
