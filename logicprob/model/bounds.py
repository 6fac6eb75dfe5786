"""What the statements alone allow, with no prior and no hidden independence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logicprob.inference import bounds
from logicprob.inference.bounds import Demand
from logicprob.inference.graph import Factor
from logicprob.inference.queries import Level
from logicprob.inference.satisfiability import Satisfiability
from logicprob.logic.graphs import reachable
from logicprob.logic.groups import Scope
from logicprob.logic.knowledge import Knowledge
from logicprob.model.cells import formula
from logicprob.model.circuit import YES, Circuit, Test, as_factor
from logicprob.model.grounding import Belief, Grounding
from logicprob.model.model import Model, Question
from logicprob.model.program import is_anyone
from logicprob.model.stated import ends, event, slack
from logicprob.syntax.canonical import TRUE, conjoin, negate
from logicprob.syntax.trees import Sentence, Term

_OBSERVATIONS = 200  # that are followed one by one; leaving the others unexamined only widens the bounds
_ANYTHING = Sentence("atom", ("something else",))  # stands for observations of which nothing is believed


class Bounds(NamedTuple):
    low: float
    high: float
    method: str


def label(level: Level | str) -> str:
    return level if isinstance(level, str) else f"level {level}"


class Worlds:
    """The clauses around a question, as factors that are zero where a world is ruled out."""

    def __init__(self, question: Question, grounding: Grounding) -> None:
        self.grounding, self.circuit = grounding, grounding.circuit.copy()
        self.observed, self.asked = ([self.test(f) for f in forms] for forms in (question.observed, question.asked))
        self.clauses = [as_factor(self.circuit.any_of(clause)) for clause in grounding.clauses]

    def test(self, form: Sentence) -> Test:
        return formula(self.circuit, form, self.grounding.cells.tests.__getitem__, {})

    def with_gates(self, factors: Sequence[Factor], events: Sequence[Factor] = ()) -> list[Factor]:
        return [*factors, *_gates(self.circuit, [*factors, *events])]

    def possible(self) -> list[bool | None]:
        """Whether the evidence leaves a world where the question is false, and one where it is true."""
        asked = self.circuit.gate(self.asked[0])
        factors = [*self.clauses, *map(as_factor, self.observed), Factor((asked,), np.zeros(2))]
        solver = Satisfiability(self.with_gates(factors))
        return [solver.allows(asked, truth) for truth in (0, 1)]

    def program(self, asked: Test, rounded: bool) -> tuple[list[Factor], list[Demand], Factor]:
        beliefs, circuit = self.grounding.beliefs, self.circuit
        demands = [Demand(event(circuit, b.target, b.condition), *ends(b.said.chance, rounded)) for b in beliefs]
        own = event(circuit, asked, circuit.all_of(self.observed))
        return self.with_gates(self.clauses, [own, *(demand.event for demand in demands)]), demands, own

    def is_infeasible(self, rounded: bool) -> bool:
        # What is believed of every bird says nothing of someone who is assumed to be none.
        optional = [not all(map(is_anyone, belief.values)) or self.is_row(belief) for belief in self.grounding.beliefs]
        return bounds.is_infeasible(*self.program(YES, rounded), optional)

    def is_row(self, belief: Belief) -> bool:
        """A table over listed states has rows for all its parents' states, even those that cannot go together."""
        names, scope = self.grounding.cells.names, (*belief.target.scope, *belief.condition.scope)
        return len(belief.condition.scope) > 0 and all(isinstance(names.get(cell), Term) for cell in scope)

    def is_rounded(self) -> bool:
        """Whether the stated numbers can all hold only if they are taken as rounded."""
        if not any(slack(end) for belief in self.grounding.beliefs for end in belief.said.chance):
            return False
        observed, self.observed = self.observed, []
        found, self.observed = self.is_infeasible(rounded=False), observed
        return found


def _gates(circuit: Circuit, factors: Sequence[Factor]) -> list[Factor]:
    inputs = {gate: own.scope for gate, own in circuit.gates.items()}
    needed = reachable((variable for own in factors for variable in own.scope), inputs)
    return [circuit.gates[variable] for variable in needed if variable in inputs]


def worlds(model: Model, scope: Scope, asked: Sentence, given: Sequence[Sentence], strict: bool = True) -> Worlds:
    question = model.posed(scope, [asked], given, strict)
    return Worlds(question, model.grounding(question))


def has_no_room(model: Model, scope: Scope, forms: Sequence[Sentence]) -> bool:
    """Whether the statements provably leave no chance for the observations and these forms together."""
    for strict in (False, True):
        found = worlds(model, scope, TRUE, forms, strict)
        if not found.is_infeasible(rounded=False) or (found.is_rounded() and not found.is_infeasible(rounded=True)):
            return False
        if not found.grounding.cells.kept_apart:
            break
    return True


def open_bounds(model: Model, form: Sentence, given: list[Sentence], level: Level) -> Bounds:
    """For a form that proof leaves open."""
    groups = model.knowledge.groups
    if not any(group.believes for group in groups.around([form, *given])):
        return Bounds(0.0, 1.0, "exact")
    # With no independence, an observation that shares no symbol may yet go with the form, or against it.
    seen = [part.form for part in groups.parts if part.role == "observe"]
    believed_of = [other for other in seen if any(group.believes for group in groups.around([other]))]
    scope = groups.scope([form, *given, *believed_of[-_OBSERVATIONS:]])
    others = set(seen).difference(scope.forms("observe"))
    evidence = conjoin([*given, _ANYTHING if _is_news(model.knowledge, others) else TRUE])
    found = worlds(model, Scope([part for part in scope.parts if part.role != "consider"], [], []), form, [evidence])
    low, high, reached = bounds.bounds(*found.program(found.asked[0], found.is_rounded()), level)
    return Bounds(low, high, label(reached))


def _is_news(knowledge: Knowledge, forms: set[Sentence]) -> bool:
    """Whether some of them might have been false, for all that is assumed."""

    def is_assumed(form: Sentence) -> bool:
        scope = knowledge.groups.scope([form])
        axioms = Scope([part for part in scope.facts() if part.role not in ("observe", "lemma")], [], [])
        return knowledge.prover(axioms, [], [negate(form)]).refute([negate(form)]) is not None

    return not all(map(is_assumed, sorted(forms, key=lambda form: form.digest)))
