"""The values that a term might have, as far as the statements suggest any."""

from collections.abc import Sequence

from logicprob.logic.arithmetic import rewrite
from logicprob.logic.knowledge import Knowledge
from logicprob.syntax.trees import Sentence, Term, apply, numeral, walk

_MODELS = 100  # values are read off at most this many models


def possible_values(knowledge: Knowledge, term: Term, suggested: Sequence[Term]) -> list[Term]:
    """Numerals and constants: those suggested, and those that it equals in some model. Failing all, the digits."""
    term = rewrite(term, {}, knowledge.theory.computed)
    if term.op == "numeral":
        return [term]
    # A name of its own puts the term before the prover, and is equal to whatever the term is.
    label = apply(("asked",))
    naming = Sentence("equals", None, (label, term))
    scope = knowledge.groups.scope([naming])
    prover = knowledge.prover(scope, [naming], [])
    found = dict.fromkeys(suggested)
    excluded: list[Sentence] = []
    while len(excluded) < _MODELS and prover.refute(excluded) is None:
        names = [equal for equal in prover.equals(label) if equal is not term and _is_name(equal)]
        if not names:
            break
        found |= dict.fromkeys(names)
        excluded += [~Sentence("equals", None, (label, name)) for name in names]
    for part in scope.parts:
        sides = [leaf.args for leaf in _equations(part.form) if term in leaf.args]
        found |= dict.fromkeys(side for pair in sides for side in pair if side is not term and _is_name(side))
    return list(found) or [numeral(digit) for digit in range(10)]


def _is_name(term: Term) -> bool:
    return term.op == "numeral" or (term.op == "apply" and not term.args and isinstance(term.name, str))


def _equations(form: Sentence) -> list[Sentence]:
    return [node for node in walk([form]) if node.op == "equals"]
