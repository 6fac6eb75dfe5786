"""The least and greatest probability that the statements allow, with no prior and no hidden independence."""

from typing import NamedTuple

from logicprob.beliefs.diagrams import TooLarge
from logicprob.beliefs.evidence import Level
from logicprob.beliefs.levels import label
from logicprob.beliefs.network import plain_network
from logicprob.errors import LimitExceeded
from logicprob.logic.groups import Scope
from logicprob.logic.knowledge import Knowledge
from logicprob.syntax.canonical import TRUE, conjoin, negate
from logicprob.syntax.trees import Sentence

AUTO_STATES, EXACT_STATES = 1 << 11, 1 << 15
_OBSERVATIONS = 200  # that are followed one by one; leaving the others unexamined only widens the bounds
_ANYTHING = Sentence("atom", ("something else",))  # stands for observations of which nothing is believed


class Bounds(NamedTuple):
    low: float
    high: float
    method: str


def open_bounds(knowledge: Knowledge, form: Sentence, given: list[Sentence], level: Level) -> Bounds:
    """For a form that proof leaves open."""
    groups = knowledge.groups
    if not any(group.believes for group in groups.around([form, *given])):
        return Bounds(0.0, 1.0, "exact")
    from logicprob.beliefs.programs import ALWAYS, ASKED, program
    from logicprob.solvers.flows import ranges

    # With no independence, an observation that shares no symbol may yet go with the form, or against it.
    seen = [part.form for part in groups.parts if part.role == "observe"]
    believed_of = [other for other in seen if any(group.believes for group in groups.around([other]))]
    scope = groups.scope([form, *given, *believed_of[-_OBSERVATIONS:]])
    observed = scope.forms("observe")
    others = set(seen).difference(observed)
    evidence = conjoin([*observed, *given, _ANYTHING if _is_news(knowledge, others) else TRUE])
    network = plain_network(Scope(scope.parts, [], []), [form], evidence, knowledge.theory.computed)
    for attempt in [None, 2, 1] if level == "auto" else [None if level == "exact" else level]:
        try:
            found = program(network, form, evidence, attempt, AUTO_STATES if level == "auto" else EXACT_STATES)
        except TooLarge:
            continue
        low, high = (float(f"{end:.12g}") for end in ranges(found, ASKED, ALWAYS)) if found.trellis else (0.0, 1.0)
        return Bounds(min(low, high), max(low, high), label(attempt or "exact"))
    if level == "exact":
        raise LimitExceeded(
            f'exact bounds may take {EXACT_STATES:,} states at once, and these take more; use level="auto"'
        )
    return Bounds(0.0, 1.0, label(1))


def _is_news(knowledge: Knowledge, forms: set[Sentence]) -> bool:
    """Whether some of them might have been false, for all that is assumed."""

    def is_assumed(form: Sentence) -> bool:
        scope = knowledge.groups.scope([form])
        axioms = Scope([part for part in scope.facts() if part.role not in ("observe", "lemma")], [], [])
        return knowledge.prover(axioms, [], [negate(form)]).refute([negate(form)]) is not None

    return not all(map(is_assumed, sorted(forms, key=lambda form: form.digest)))
