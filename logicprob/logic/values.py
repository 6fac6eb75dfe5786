"""The values that a term might have, as far as the statements suggest any."""

from collections.abc import Sequence
from itertools import product

from logicprob.errors import LimitExceeded
from logicprob.logic.arithmetic import calculate, equation, rewrite
from logicprob.logic.clauses import is_named, symbol, variables
from logicprob.logic.constraints import clause_leaves
from logicprob.logic.knowledge import Knowledge
from logicprob.logic.prover import Prover
from logicprob.logic.ranges import range_theorems
from logicprob.syntax.trees import MAX_DIGITS, Node, Sentence, Term, apply, numeral, walk

_MODELS = 100  # values are read off at most this many models
_LABEL = apply(("asked",))  # a name of its own puts a term before the prover, and is equal to whatever the term is


def possible_values(knowledge: Knowledge, term: Term, suggested: Sequence[Term]) -> list[Term]:
    """Numerals and constants: those suggested, those that it equals in some model, and those mentioned with it."""
    computed = knowledge.theory.computed
    term = rewrite(term, {}, computed)
    if term.op == "numeral":
        return [term]
    if all(part.op == "numeral" or (part.args and part.name in ("S", *computed)) for part in walk([term])):
        raise LimitExceeded(f"the value has over {MAX_DIGITS:,} digits; ask how it compares with another, using prob")
    naming = Sentence("equals", None, (_LABEL, term))
    scope = knowledge.groups.scope([naming])
    theorems = range_theorems(clause_leaves(part.form for part in scope.facts()), frozenset(), computed)
    prover = knowledge.prover(scope, [naming, *theorems], [])
    found = dict.fromkeys(suggested)
    excluded: list[Sentence] = []
    while len(excluded) < _MODELS:
        if prover.refute(excluded) is not None:
            return list(found)  # there is no other
        names = [equal for equal in prover.equals(_LABEL) if equal is not term and _is_name(equal)]
        names = [name for name in names if name.op == "numeral"] or names  # that two dice match is no value
        if not names:
            break
        found |= dict.fromkeys(names)
        excluded += [~Sentence("equals", None, (_LABEL, name)) for name in names]
    if term.args and term.name in ("S", *computed) and not suggested:
        options = [[v.name for v in possible_values(knowledge, arg, []) if v.op == "numeral"] for arg in term.args]
        results = (calculate(term.name, list(values), computed) for values in product(*options))
        found |= dict.fromkeys(numeral(result) for result in results if result is not None)
    # What the statements say that this term, or another of its function, might equal.
    said = sorted(part for group in knowledge.groups.around([naming]) for part in group.parts)
    nodes = list(walk(part.form for part in said if part.role != "theory"))
    for left, right in (sides for node in nodes if node.op == "equals" for sides in (node.args, node.args[::-1])):
        alike = left is term or (left.op == "apply" and symbol(left) == symbol(term) and not suggested)
        if alike and _is_name(right):
            found[right] = None
    numerals = [node.name for node in (*nodes, *term.args) if node.op == "numeral"]
    if not found and numerals:
        return list(map(numeral, sorted({*range(10), *numerals[:10], *(value + 1 for value in numerals[:10])})))
    return list(found)[:_MODELS]


def proved_arguments(prover: Prover, node: Node) -> dict[Node, Node]:
    """Numerals for the arguments of functions and of `<` that are proved to be those: learning is about numerals."""
    outer = (part for part in walk([node]) if part.op == "apply" or part.name == "<")
    arguments = dict.fromkeys(a for part in outer for a in part.args if a.op != "numeral" and not variables(a))
    if not arguments or not prover.equations or prover.refute([]) is not None:
        return {}
    values = {term: equal for term in arguments for equal in prover.equals(term) if equal.op == "numeral"}
    return {term: value for term, value in values.items() if prover.refute([~equation(term, value)]) is not None}


def simplest(knowledge: Knowledge, term: Term) -> Term:
    naming = Sentence("equals", None, (_LABEL, term))
    prover = knowledge.prover(knowledge.groups.scope([naming]), [naming], [])
    return rewrite(term, proved_arguments(prover, term), knowledge.theory.computed)


def _is_name(term: Term) -> bool:
    return term.op == "numeral" or is_named(term)
