"""The values that a term might have, as far as proof and the statements suggest any."""

from logicprob.errors import LimitExceeded
from logicprob.logic.clauses import symbol
from logicprob.logic.knowledge import Knowledge
from logicprob.logic.ranges import is_value
from logicprob.syntax.trees import MAX_DIGITS, Sentence, Term, apply, numeral, walk

MOST_VALUES = 100
LABEL = apply(("asked",))  # a name of its own puts a term before the prover, and is equal to whatever the term is


def suggested_values(knowledge: Knowledge, term: Term, learned: list[Term]) -> list[Term]:
    """For a term with no listed range: those learned, those that it equals in some model, and those said with it."""
    computed = knowledge.theory.computed
    if all(part.op == "numeral" or (part.args and part.name in ("S", *computed)) for part in walk([term])):
        raise LimitExceeded(f"the value has over {MAX_DIGITS:,} digits; ask how it compares with another, using prob")
    naming = Sentence("equals", None, (LABEL, term))
    prover = knowledge.prover(knowledge.groups.scope([naming]), [naming], [])
    found = dict.fromkeys(learned)
    excluded: list[Sentence] = []
    while len(excluded) < MOST_VALUES:
        if prover.refute(excluded) is not None:
            return list(found)  # there is no other
        names = [equal for equal in prover.equals(LABEL) if equal is not term and is_value(equal)]
        names = [name for name in names if name.op == "numeral"] or names  # that two dice match is no value
        if not names:
            break
        found |= dict.fromkeys(names)
        excluded += [~Sentence("equals", None, (LABEL, name)) for name in names]

    # What the statements say that this term, or another of its function, might equal.
    said = sorted(part for group in knowledge.groups.around([naming]) for part in group.parts)
    nodes = list(walk(part.form for part in said if part.role != "theory"))
    for left, right in (sides for node in nodes if node.op == "equals" for sides in (node.args, node.args[::-1])):
        alike = left is term or (left.op == "apply" and symbol(left) == symbol(term) and not learned)
        if alike and is_value(right):
            found[right] = None
    numerals = [node.name for node in (*nodes, *term.args) if node.op == "numeral"]
    if not found and numerals:
        return list(map(numeral, sorted({*range(10), *numerals[:10], *(value + 1 for value in numerals[:10])})))
    return list(found)[:MOST_VALUES]
