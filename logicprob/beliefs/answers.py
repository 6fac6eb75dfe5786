"""Answering a question: proof first, and beliefs for what proof leaves open."""

from collections.abc import Callable
from math import exp, nextafter
from typing import NamedTuple, TypeVar

from cachetools import LRUCache

from logicprob.beliefs.diagrams import Coin
from logicprob.beliefs.evidence import Beliefs
from logicprob.beliefs.lessons import Lesson, Teacher
from logicprob.beliefs.levels import Method, Model
from logicprob.beliefs.prior import Leanings
from logicprob.logic.arithmetic import replace
from logicprob.logic.clauses import leaves, unsigned
from logicprob.logic.grounding import Situation, situation
from logicprob.logic.groups import Scope
from logicprob.logic.knowledge import Knowledge
from logicprob.logic.prover import Prover
from logicprob.logic.statements import Statement
from logicprob.syntax.canonical import FALSE, TRUE, conjuncts, negate
from logicprob.syntax.trees import Node, Sentence

T = TypeVar("T")
_KEPT_MODELS = 8
_PROBED_LEAVES = 50


class Answer(NamedTuple):
    """A probability, and how it was reached: "proved", "refuted", "exact" or "level 1"."""

    value: float
    method: str


class Answerer:
    """Answers are a pure function of the statements. What is kept here only saves time."""

    def __init__(self, knowledge: Knowledge, method: Method, teacher: Teacher | None) -> None:
        self.knowledge, self.method, self.teacher = knowledge, method, teacher
        self.models: LRUCache[tuple[Situation, Leanings], Model] = LRUCache(_KEPT_MODELS)

    def believe(
        self, scope: Scope, forms: list[Sentence], conditions: list[Sentence], read: Callable[[Beliefs, list[int]], T]
    ) -> tuple[T, str]:
        lesson = Lesson(scope) if self.teacher is None else self.teacher.lesson(scope, forms, conditions)
        observed = tuple(dict.fromkeys([*lesson.scope.forms("observe"), *conditions]))
        setting = situation(lesson.scope, [*forms, *lesson.proposals], observed, self.knowledge.theory.computed)
        key = setting, lesson.leanings
        if key not in self.models:
            self.models[key] = Model(*key, self.method)
        return self.models[key].ask(observed, lesson, forms, read)

    def probability(self, form: Sentence, given: list[Statement]) -> Answer:
        # A sentence and its negation are one question, so that their answers add up to exactly 1.
        asked, conditions = unsigned(form), [part for g in given for part in conjuncts(g.form)]
        scope = self.knowledge.groups.scope([asked, *conditions])
        prover = self.knowledge.prover(scope, conditions, [asked, negate(asked)])
        if given and prover.refute([]) is not None:
            self.knowledge.refuse(given)
        verdict = _verdict(prover, asked)
        if verdict is not None:
            return Answer(1.0, "proved") if verdict == (asked is form) else Answer(0.0, "refuted")
        rest = _unsettled_part(prover, asked) if prover.is_first_order() else asked
        sides, level = self.believe(scope, [unsigned(rest)], conditions, lambda beliefs, row: beliefs.marginal(row[0]))
        return Answer(_uncertain(sides, (rest.op != "not") == (asked is form)), level)

    def moments(self, forms: list[Sentence]) -> list[list[float]]:
        """P(φ ∧ ψ) for each two of the forms."""
        scope = self.knowledge.groups.scope(forms)
        prover = self.knowledge.prover(scope, [], [*forms, *map(negate, forms)])
        verdicts = [_verdict(prover, form) for form in forms]
        undecided = list(dict.fromkeys(f for f, verdict in zip(forms, verdicts, strict=True) if verdict is None))
        pairs, _ = self.believe(scope, undecided, [], lambda beliefs, rows: beliefs.pairs(rows))
        place = {form: number for number, form in enumerate(undecided)}

        def entry(first: int, second: int) -> float:
            if False in (verdicts[first], verdicts[second]):
                return 0.0
            open_forms = [forms[number] for number in (first, second) if verdicts[number] is None]
            if not open_forms:
                return 1.0
            sides = pairs[place[open_forms[0]]][place[open_forms[-1]]]
            return 0.0 if first != second and sides[1] == float("-inf") else _uncertain(sides, True)

        return [[entry(first, second) for second in range(len(forms))] for first in range(len(forms))]


def _verdict(prover: Prover, form: Sentence) -> bool | None:
    if prover.refute([negate(form)]) is not None:
        return True
    return False if prover.refute([form]) is not None else None


def _unsettled_part(prover: Prover, form: Sentence) -> Sentence:
    """The form with its proved and refuted leaves filled in, since proof sees further than beliefs do."""
    if form.op != "conjunction" or len(leaves(form)) > _PROBED_LEAVES:
        return form
    verdicts = {leaf: _verdict(prover, leaf) for leaf in leaves(form)}
    values: dict[Node, Node] = {leaf: TRUE if v else FALSE for leaf, v in verdicts.items() if v is not None}
    return replace(form, values, frozenset()) if values else form


def _uncertain(sides: Coin, truth: bool) -> float:
    """A probability strictly between 0 and 1. The smaller side is the accurate one."""
    smaller = max(exp(min(sides)), nextafter(0, 1))
    if sides[0] == sides[1]:
        return 0.5
    return smaller if sides[truth] < sides[not truth] else min(1 - smaller, nextafter(1, 0))
