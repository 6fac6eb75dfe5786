"""The values that a term might have, as far as the statements suggest any."""

from collections.abc import Sequence
from itertools import product

from logicprob.errors import LimitExceeded
from logicprob.logic.arithmetic import calculate, rewrite
from logicprob.logic.clauses import symbol
from logicprob.logic.knowledge import Knowledge
from logicprob.syntax.trees import MAX_DIGITS, Sentence, Term, apply, numeral, walk

_MODELS = 100  # values are read off at most this many models


def possible_values(knowledge: Knowledge, term: Term, suggested: Sequence[Term]) -> list[Term]:
    """Numerals and constants: those suggested, those that it equals in some model, and those mentioned with it."""
    computed = knowledge.theory.computed
    term = rewrite(term, {}, computed)
    if term.op == "numeral":
        return [term]
    if all(part.op == "numeral" or (part.args and part.name in ("S", *computed)) for part in walk([term])):
        raise LimitExceeded(f"the value has over {MAX_DIGITS:,} digits; ask how it compares with another, using prob")
    # A name of its own puts the term before the prover, and is equal to whatever the term is.
    label = apply(("asked",))
    naming = Sentence("equals", None, (label, term))
    scope = knowledge.groups.scope([naming])
    prover = knowledge.prover(scope, [naming], [])
    found = dict.fromkeys(suggested)
    excluded: list[Sentence] = []
    while len(excluded) < _MODELS:
        if prover.refute(excluded) is not None:
            return list(found)  # there is no other
        names = [equal for equal in prover.equals(label) if equal is not term and _is_name(equal)]
        names = [name for name in names if name.op == "numeral"] or names  # that two dice match is no value
        if not names:
            break
        found |= dict.fromkeys(names)
        excluded += [~Sentence("equals", None, (label, name)) for name in names]
    if term.args and term.name in ("S", *computed) and not suggested:
        options = [[v.name for v in possible_values(knowledge, arg, []) if v.op == "numeral"] for arg in term.args]
        results = (calculate(term.name, list(values), computed) for values in product(*options))
        found |= dict.fromkeys(numeral(result) for result in results if result is not None)
    # What the statements say that this term, or another of its function, might equal.
    nodes = list(walk(part.form for part in scope.parts if part.role != "theory"))
    for left, right in (sides for node in nodes if node.op == "equals" for sides in (node.args, node.args[::-1])):
        alike = left is term or (left.op == "apply" and symbol(left) == symbol(term) and not suggested)
        if alike and _is_name(right):
            found[right] = None
    numerals = [node.name for node in (*nodes, *term.args) if node.op == "numeral"]
    if not found and numerals:
        return list(map(numeral, sorted({*range(10), *numerals[:10], *(value + 1 for value in numerals[:10])})))
    return list(found)[:_MODELS]


def _is_name(term: Term) -> bool:
    return term.op == "numeral" or (term.op == "apply" and not term.args and isinstance(term.name, str))
