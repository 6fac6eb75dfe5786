"""Answering a question: proof first, and beliefs for what proof leaves open."""

from collections.abc import Callable
from math import exp, expm1, log, nextafter
from typing import TYPE_CHECKING, NamedTuple, TypeVar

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

if TYPE_CHECKING:
    from logicprob.solvers.problem import Array

T = TypeVar("T")
_ALMOST_ZERO, _ALMOST_ONE = nextafter(0, 1), nextafter(1, 0)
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

    def weigh(
        self, scope: Scope, forms: list[Sentence], conditions: list[Sentence], read: Callable[[Beliefs, list[int]], T]
    ) -> tuple[T, str]:
        lesson = Lesson(scope) if self.teacher is None else self.teacher.lesson(scope, forms, conditions)
        observed = tuple(dict.fromkeys([*lesson.scope.forms("observe"), *conditions]))
        setting = situation(
            self.knowledge.unrefuted(lesson.scope),
            [*forms, *lesson.proposals],
            observed,
            self.knowledge.theory.computed,
        )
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
            return _certain(verdict == (asked is form))
        rest = _unsettled_part(prover, asked) if prover.is_first_order() else asked
        sides, level = self.weigh(scope, [unsigned(rest)], conditions, lambda beliefs, row: beliefs.marginal(row[0]))
        return Answer(_side(sides, (rest.op != "not") == (asked is form)), level)

    def moments(self, forms: list[Sentence]) -> "Array":
        """P(φ ∧ ψ) for each two of the forms."""
        import numpy as np

        scope = self.knowledge.groups.scope(forms)
        prover = self.knowledge.prover(scope, [], [*forms, *map(negate, forms)])
        verdicts = {form: _verdict(prover, form) for form in forms}
        undecided = [form for form, verdict in verdicts.items() if verdict is None]
        pairs, _ = self.weigh(scope, undecided, [], lambda beliefs, rows: beliefs.pairs(rows))
        # Row 0 stands for whatever is refuted, and row 1 for whatever is proved.
        matrix = np.zeros((len(undecided) + 2,) * 2)
        matrix[2:, 2:] = np.minimum(pairs, _ALMOST_ONE)
        np.fill_diagonal(matrix, [0, 1, *np.maximum(matrix.diagonal()[2:], _ALMOST_ZERO)])
        matrix[1] = matrix[:, 1] = matrix.diagonal().copy()
        rows = {form: number for number, form in enumerate(undecided, 2)}
        chosen = [rows.get(form, int(bool(verdicts[form]))) for form in forms]
        return matrix[np.ix_(chosen, chosen)]


def in_turn(answers: list[Answer], negated: bool) -> Answer:
    """The answer for a conjunction, or for its negation, from that for each part given those before."""
    open_answers = [answer for answer in answers if answer.value < 1]
    if not open_answers or not answers[-1].value:
        return _certain(bool(open_answers) == negated)
    total = sum(log(answer.value) for answer in open_answers)
    return Answer(_side((log(-expm1(total)), total), not negated), max(answer.method for answer in open_answers))


def _certain(truth: bool) -> Answer:
    return Answer(1.0, "proved") if truth else Answer(0.0, "refuted")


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


def _side(sides: Coin, truth: bool) -> float:
    """The smaller side is the accurate one, and the larger is what it leaves."""
    if sides[0] == sides[1]:
        return 0.5
    smaller = max(exp(min(sides)), _ALMOST_ZERO)
    return smaller if sides[truth] < sides[not truth] else min(1 - smaller, _ALMOST_ONE)
