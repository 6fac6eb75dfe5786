"""Answering a question: proof first, and beliefs for what proof leaves open."""

from collections.abc import Callable
from math import exp, expm1, inf, log, nextafter
from typing import TYPE_CHECKING, NamedTuple, NoReturn, TypeVar

from cachetools import LRUCache

from logicprob.beliefs import consistency
from logicprob.beliefs.bounds import Bounds, open_bounds
from logicprob.beliefs.diagrams import Coin, coin
from logicprob.beliefs.evidence import Beliefs
from logicprob.beliefs.lessons import Lesson, Teacher
from logicprob.beliefs.levels import KEPT_BYTES, Effort, Method, Model, label
from logicprob.beliefs.prior import Leanings
from logicprob.beliefs.shaping import Unfit
from logicprob.errors import SolverError
from logicprob.logic.arithmetic import replace
from logicprob.logic.clauses import leaves, unsigned
from logicprob.logic.grounding import Situation, situation
from logicprob.logic.groups import Scope
from logicprob.logic.knowledge import Knowledge, contradiction
from logicprob.logic.prover import Prover
from logicprob.logic.statements import Statement
from logicprob.logic.values import proved_arguments
from logicprob.syntax.canonical import FALSE, TRUE, conjuncts, negate
from logicprob.syntax.trees import Node, Sentence

if TYPE_CHECKING:
    from logicprob.solvers.problem import Array

T = TypeVar("T")
_ALMOST_ZERO, _ALMOST_ONE = nextafter(0, 1), nextafter(1, 0)
_KEPT_MODELS = 8
_PROBED_LEAVES = 50
_SUSPICIOUS = log(1e-4)
_MOST_LOG_ODDS = 1e9


class Answer(NamedTuple):
    """A probability, and how it was reached: "proved", "refuted", "exact", "level 1" and so on."""

    value: float
    method: str
    log_odds: float
    effort: Effort


class Answerer:
    """Answers are a pure function of the statements. What is kept here only saves time."""

    def __init__(self, knowledge: Knowledge, method: Method, teacher: Teacher | None) -> None:
        self.knowledge, self.method, self.teacher = knowledge, method, teacher
        self.models: LRUCache[tuple[Situation, Leanings], Model] = LRUCache(_KEPT_MODELS)

    def weigh(
        self, scope: Scope, forms: list[Sentence], conditions: list[Sentence], read: Callable[[Beliefs, list[int]], T]
    ) -> tuple[T, Effort]:
        lesson = Lesson(scope) if self.teacher is None else self.teacher.lesson(scope, forms, conditions)
        observed = tuple(dict.fromkeys([*lesson.scope.forms("observe", "lemma"), *conditions]))
        setting = situation(
            self.knowledge.unrefuted(lesson.scope),
            [*forms, *lesson.proposals],
            observed,
            self.knowledge.theory.computed,
        )
        key = setting, lesson.leanings
        if key not in self.models:
            self.models[key] = Model(*key, self.method)
            while len(self.models) > 1 and sum(model.kept.currsize for model in self.models.values()) > KEPT_BYTES:
                self.models.popitem()
        try:
            return self.models[key].ask(observed, lesson, forms, read)
        except Unfit:
            if (found := consistency.conflict_with(self.knowledge, scope, [])) is not None:
                raise consistency.refusal(self.knowledge, [], found) from None
            raise SolverError(
                "no distribution was found that fits all the stated probabilities; they may contradict one another "
                "in a way that is past the budget for proof, so retract the latest, or widen them to ranges"
            ) from None

    def conflict(self, new: list[Statement]) -> list[Statement]:
        """A minimal list of statements that cannot all hold, given that the new ones have no chance."""
        scope = self.knowledge.groups.scope([statement.form for statement in new])
        by_numbers = scope.believed() and not self.knowledge.refutes(new)
        return (by_numbers and consistency.conflict_with(self.knowledge, scope, new)) or self.knowledge.proof(new)

    def refuse(self, new: list[Statement]) -> NoReturn:
        raise contradiction(new, self.conflict(new))

    def verdict(self, form: Sentence, given: list[Statement]) -> tuple[bool | None, Scope, Prover]:
        """Whether logic settles the form, and what was used to find out."""
        conditions = [part for g in given for part in conjuncts(g.form)]
        scope = self.knowledge.groups.scope([form, *conditions])
        prover = self.knowledge.prover(scope, conditions, [form, negate(form)])
        if given and prover.refute([]) is not None:
            self.refuse(given)
        return _verdict(prover, form), scope, prover

    def bounds(self, form: Sentence, given: list[Statement]) -> Bounds:
        truth, scope, _ = self.verdict(form, given)
        if truth is not None:
            return Bounds(float(truth), float(truth), _certain(truth).method)
        if given and scope.believed() and self.has_no_room(scope, [statement.form for statement in given]):
            self.refuse(given)
        return open_bounds(self.knowledge, form, [statement.form for statement in given], self.method.level)

    def has_no_room(self, scope: Scope, forms: list[Sentence]) -> bool:
        return consistency.is_impossible(scope, forms, self.knowledge.theory.computed)

    def probability(self, form: Sentence, given: list[Statement]) -> Answer:
        # A sentence and its negation are one question, so that their answers add up to exactly 1.
        asked, conditions = unsigned(form), [part for g in given for part in conjuncts(g.form)]
        if not given and (odds := self.lone_odds(asked)) is not None:
            return _open(coin(odds), asked is form, Effort("exact", rows=1))
        verdict, scope, prover = self.verdict(asked, given)
        if verdict is not None:
            return _certain(verdict == (asked is form))
        rest = _unsettled_part(prover, asked) if prover.is_first_order() else asked
        if self.teacher is not None and rest.op != "forall" and (values := proved_arguments(prover, rest)):
            rest = replace(rest, values, self.knowledge.theory.computed)
            scope = self.knowledge.groups.scope([asked, rest, *conditions])
        sides, effort = self.weigh(scope, [unsigned(rest)], conditions, lambda beliefs, row: beliefs.marginal(row[0]))
        truth = (rest.op != "not") == (asked is form)
        if effort.cramped:  # then what is nearly impossible may be wholly so
            if given and self.has_no_room(scope, conditions):
                self.refuse(given)
            likely = sides[truth] > sides[not truth]
            if min(sides) < _SUSPICIOUS and self.has_no_room(scope, [*conditions, negate(form) if likely else form]):
                return _certain(likely)
        return _open(sides, truth, effort._replace(cut_short=prover.cut_short))

    def lone_odds(self, form: Sentence) -> float | None:
        """Most facts of a long list are new atoms that nothing constrains, and need neither proof nor counting."""
        if isinstance(self.method.level, int) or not self.knowledge.groups.is_lone_atom(form):
            return None
        return 0.0 if self.teacher is None else self.teacher.lone_odds(form)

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
    total = sum(coin(answer.log_odds)[1] for answer in open_answers)
    roughest = max(open_answers, key=lambda answer: answer.method)
    return _open((log(max(-expm1(total), _ALMOST_ZERO)), total), not negated, roughest.effort)


def _certain(truth: bool) -> Answer:
    return Answer(1.0, "proved", inf, Effort()) if truth else Answer(0.0, "refuted", -inf, Effort())


def _open(sides: Coin, truth: bool, effort: Effort) -> Answer:
    # A side can be 0 with no proof of it, where beliefs have seen further than the prover did.
    log_odds = min(max(sides[truth] - sides[not truth], -_MOST_LOG_ODDS), _MOST_LOG_ODDS)
    method = "narrowed" if effort.narrowed else label(effort.level or "exact")
    return Answer(_side(sides, truth), method, log_odds, effort)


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
