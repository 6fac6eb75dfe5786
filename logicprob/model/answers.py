"""Answering a question: proof first, and the model for what proof leaves open."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import exp, expm1, inf, log, nextafter
from typing import NamedTuple, NoReturn

import numpy as np
from cachetools import LRUCache

from logicprob.errors import LimitExceeded, SolverError
from logicprob.inference.graph import ZERO, Graph
from logicprob.inference.queries import Level, Result
from logicprob.learning.samples import is_about_someone
from logicprob.logic.arithmetic import replace
from logicprob.logic.clauses import leaves, quantified_literals, symbol, terms, unsigned
from logicprob.logic.groups import Scope
from logicprob.logic.knowledge import contradiction
from logicprob.logic.prover import Prover
from logicprob.logic.statements import DECLARED, Part, Statement, may_bound_domain, vocabulary
from logicprob.model import consistency
from logicprob.model.bounds import Bounds, has_no_room, label, open_bounds, worlds
from logicprob.model.model import Model
from logicprob.model.network import Network
from logicprob.model.stated import Unfit
from logicprob.model.symmetry import by_symmetry
from logicprob.model.tables import Tables, as_network
from logicprob.proving.portfolio import Outcome, settle
from logicprob.solvers.problem import Array
from logicprob.syntax.canonical import FALSE, TRUE, conjoin, conjuncts, from_form, negate
from logicprob.syntax.trees import Node, Sentence

_ALMOST_ZERO, _ALMOST_ONE = nextafter(0, 1), nextafter(1, 0)
_PROBED_LEAVES = 50
_SUSPICIOUS = log(1e-4)
_MOST_LOG_ODDS = 1e9
_EFFORT, _PASSING = 1.0, 0.3  # for the search of `follows`, and for that on the way to a probability


class Effort(NamedTuple):
    """How an answer was reached. A proof has no level."""

    level: Level | str | None = None
    rows: int = 0
    cut_short: bool = False  # a budget ended the search for a proof, or for the instances that bear on it
    truncated: bool = False  # rules tie too many cells together, so some were left out or decided one at a time

    @property
    def method(self) -> str:
        if self.truncated:
            return "truncated"
        return "searched" if self.cut_short and self.level == "exact" else label(self.level or "exact")


class Answer(NamedTuple):
    """A probability, and how it was reached: "proved", "refuted", "exact", "level 1" and so on."""

    value: float
    method: str
    log_odds: float
    effort: Effort


class Verdict(NamedTuple):
    """Whether a form may be false and may be true, for all that was proved. `rest` has its proved leaves filled in."""

    possible: Sequence[bool]
    rest: Sentence
    cut_short: bool = False


class Answerer:
    """Answers are a pure function of the statements."""

    def __init__(self, model: Model) -> None:
        self.model, self.knowledge, self.inference = model, model.knowledge, model.inference
        self.tables: LRUCache[object, tuple[Tables | None, list[Sentence]]] = LRUCache(8)

    def by_cases(self, scope: Scope, form: Sentence, given: Sequence[Sentence]) -> tuple[list[bool], bool]:
        """Whether the ground clauses let the form be false, and true; and whether there is no more to know."""
        for strict in (False, True):
            found = worlds(self.model, scope, form, given, strict)
            possible, grounding = found.possible(), found.grounding
            if False not in possible or not grounding.cells.kept_apart:
                break
        program = grounding.program
        is_ground = all(rule.is_definition or rule.said or not rule.variables for rule in program.rules)
        is_ground &= not (program.odds or grounding.wanted or grounding.cut_short or grounding.truncated)
        # Other statements matter only by how many things they leave room for, which a theory of numbers settles.
        others = [part.form for part in scope.background if not self.knowledge.theory.axioms]
        is_ground &= not (others if program.ranges.everyone else any(map(may_bound_domain, others)))
        is_whole = grounding.cells.is_finite and is_ground and None not in possible
        return [side is not False or bool(grounding.wanted) for side in possible], is_whole

    def verdict(self, form: Sentence, given: Sequence[Sentence], new: Sequence[Statement] = ()) -> Verdict:
        """Listed ranges are settled by their cases, and the rest by the prover. The `new` count as said."""
        groups, possible = self.knowledge.groups, [True, True]
        forms = [form, *given, *(statement.form for statement in new)]
        if new or groups.closing or self.model.computed or any(group.equates for group in groups.around(forms)):
            scope = groups.scope(forms, whole=True)
            scope = Scope([*scope.parts, *consistency.parts_of(list(new))], scope.folds, scope.background)
            if self.model.computed or self.model.reader(scope).lists_anything():
                possible, is_whole = self.by_cases(scope, form, given)
                if is_whole or not any(possible) or not (all(possible) or given or new or groups.bounding):
                    return Verdict(possible, form)
        prover = self.knowledge.prover(groups.scope(forms), forms[1:], [form, negate(form)])
        sides = [negate(form), form]
        possible = [
            may and side is not FALSE and prover.refute([side]) is None
            for may, side in zip(possible, sides, strict=True)
        ]
        if all(possible) and prover.cut_short and not self.knowledge.theory.axioms:
            premises = (*(part.form for part in groups.scope(forms).facts()), *forms[1:])
            # With successors there is no finite countermodel to end the search, so that is left to `follows`.
            counts_up = any(("S", 1) in vocabulary(premise).symbols for premise in (*premises, form))
            if any(map(quantified_literals, premises)) and not counts_up:
                possible = [not _follows(premises, other, _PASSING).follows for other in sides[::-1]]
        rest = _unsettled_part(prover, form) if all(possible) and prover.is_first_order() else form
        return Verdict(possible, rest, prover.cut_short)

    def follows(self, asked: Statement) -> Outcome:
        """Whether it is a consequence of the facts. With no countermodel at hand, it is left to the search's odds."""
        possible = self.settled(asked, []).possible
        if not all(possible):
            truth = possible[unsigned(asked.form) is asked.form]
            return Outcome(truth, (), None, inf if truth else -inf)
        scope = self.knowledge.groups.scope([asked.form])
        if self.model.computed or any(part.statement.kind in ("domain", *DECLARED) for part in scope.parts):
            # The model finder knows nothing of domains and definitions.
            # A theory of numbers has no finite model, so only the ground clauses, or a search of the numbers, can tell.
            if self.by_cases(self.knowledge.groups.scope([asked.form], whole=True), asked.form, [])[1]:
                return Outcome(False, (), None, -inf)
            return Outcome(None, (), None, self.probability(asked, []).log_odds)
        return _follows(tuple(part.form for part in scope.facts()), asked.form, _EFFORT)

    def refutes(self, new: list[Statement]) -> bool:
        form = conjoin(statement.form for statement in new)
        return not self.knowledge.groups.is_harmless(form) and not any(self.verdict(TRUE, [], new).possible)

    def conflict(self, new: list[Statement]) -> list[Statement]:
        """A minimal list of statements that cannot all hold, given that the new ones have no chance."""
        if (found := self.knowledge.proof(new)) is not None:
            return found
        scope = self.knowledge.groups.scope([statement.form for statement in new], whole=True)
        parts = [part for part in scope.parts if part.role != "consider"] + consistency.parts_of(new)
        if not scope.believed() and (found := self.refuted_facts([part for part in parts if part.is_fact])):
            return found
        ways: list[Callable[[Scope], bool]] = [lambda own: not any(self.by_cases(own, TRUE, [])[0])]
        ways += [lambda own: has_no_room(self.model, own, [])] * bool(scope.believed())
        every = list(dict.fromkeys(part.statement for part in parts if part.role != "theory"))
        return next(filter(None, (consistency.conflict(parts, way) for way in ways)), every)

    def refuted_facts(self, facts: Sequence[Part]) -> list[Statement]:
        """Those that superposition needs to refute them all, if it can."""
        owners = {part.form: part.statement for part in facts}
        if self.knowledge.theory.axioms or not (outcome := _follows(tuple(owners), FALSE, _EFFORT)).follows:
            return []
        return list(dict.fromkeys(own for form, own in owners.items() if from_form(form) in outcome.used))

    def refuse(self, new: list[Statement]) -> NoReturn:
        raise contradiction(new, self.conflict(new))

    def settled(self, asked: Statement, given: list[Statement]) -> Verdict:
        """Raises `Contradiction` if the condition is refuted, or the question names more than there can be."""
        found = self.verdict(unsigned(asked.form), [part for g in given for part in conjuncts(g.form)])
        if not any(found.possible):
            if given and self.refutes(given):
                self.refuse(given)
            facts = self.knowledge.groups.scope([asked.form]).facts()
            if blamed := self.refuted_facts(facts):
                raise contradiction(blamed[-1:], blamed)
            counted = [p for p in facts if may_bound_domain(p.form) or any(t.op == "numeral" for t in terms(p.form))]
            blamed = [*dict.fromkeys(part.statement for part in counted), asked]
            advice = "the statements leave room for too few things; use `domain`, or a predicate, to list only some"
            raise contradiction([asked], blamed, advice)
        return found

    def bounds(self, asked: Statement, given: list[Statement]) -> Bounds:
        possible, conditions = self.settled(asked, given).possible, [statement.form for statement in given]
        if not all(possible):
            value, method, *_ = _certain(possible[unsigned(asked.form) is asked.form])
            return Bounds(value, value, method)
        scope = self.knowledge.groups.scope([asked.form, *conditions])
        if given and scope.believed() and has_no_room(self.model, scope, conditions):
            self.refuse(given)
        return open_bounds(self.model, asked.form, conditions, self.inference.level)

    def probability(self, asked: Statement, given: list[Statement]) -> Answer:
        # A sentence and its negation are one question, so that their answers add up to exactly 1.
        form, truth = unsigned(asked.form), unsigned(asked.form) is asked.form
        if not given and (odds := self.lone_odds(form)) is not None:
            return _open(odds if truth else -odds, Effort("exact", rows=1))
        if (found := self.by_tables(form, given)) is not None:
            false, true = found.values if truth else found.values[::-1]
            return (
                _certain(true > false)
                if min(false, true) == ZERO
                else _open(true - false, Effort(found.how, found.rows))
            )
        if (share := by_symmetry(self.model, asked.form, [statement.form for statement in given])) is not None:
            odds = 0 if share in (0, 1) else log(share.numerator) - log(share.denominator - share.numerator)
            return _certain(share == 1) if share in (0, 1) else _open(odds, Effort("exact"))
        possible, rest, cut_short = self.settled(asked, given)
        if not all(possible):
            return _certain(possible[truth])
        apart, rest = (0.0, rest) if given else self.lone_part(rest)
        conditions = [part for g in given for part in conjuncts(g.form)]
        (false, true), effort, network = self.weigh([rest], conditions, False, self.marginal)
        if min(false, true) == ZERO and network.grounding.cells.kept_apart:
            (false, true), effort, network = self.weigh([rest], conditions, True, self.marginal)
        if min(false, true) == ZERO or (network.is_cramped and (given or -abs(true - false) < _SUSPICIOUS)):
            # What the model gives no weight, or nearly none, may be impossible in a way that the prover missed.
            if given and self.is_impossible(conditions):
                self.refuse(given)
            if false == true == ZERO:
                raise LimitExceeded(
                    "the statements contradict one another, by a proof that is past the prover's budget; "
                    "retract the latest ones, or state the steps between as assumptions"
                )
            unlikely = negate(form) if true > false else form
            if -abs(true - false) < _SUSPICIOUS and self.is_impossible([*conditions, unlikely]):
                return _certain((true > false) == truth)
        if apart:
            false, true = np.logaddexp(false, true + log(-expm1(apart))), true + apart
        return _open(true - false if truth else false - true, effort._replace(cut_short=cut_short or effort.cut_short))

    def by_tables(self, form: Sentence, given: list[Statement]) -> Result | None:
        """If all that bears on it is a Bayesian network, the evidence is possible, and the worlds can be counted."""
        conditions, groups = [part for g in given for part in conjuncts(g.form)], self.knowledge.groups
        near = groups.around([form, *conditions])
        if groups.bounding or isinstance(self.inference.level, int) or not any(group.believes for group in near):
            return None
        if (key := tuple((group, len(group.parts)) for group in near)) not in self.tables:
            self.tables[key] = as_network([part for group in near for part in group.parts])
        tables, observed = self.tables[key]
        if tables is None or (posed := tables.graph(form, [*observed, *conditions])) is None:
            return None
        found = self.inference.marginal(*posed)
        return found if found.values.max() > ZERO and (found.how == "exact" or found.values.min() > ZERO) else None

    def is_impossible(self, forms: list[Sentence]) -> bool:
        scope = self.knowledge.groups.scope(forms, whole=True)
        if not any(self.by_cases(scope, TRUE, forms)[0]):
            return True
        return bool(scope.believed()) and has_no_room(self.model, scope, forms)

    def marginal(self, graph: Graph, variables: list[int]) -> Result:
        return self.inference.marginal(graph, variables[0])

    def weigh(
        self, asked: list[Sentence], given: list[Sentence], strict: bool, read: Callable[[Graph, list[int]], Result]
    ) -> tuple[Array, Effort, Network]:
        question = self.model.question(asked, given, strict)
        try:
            network = self.model.network(question)
        except Unfit:
            if not strict and self.model.grounding(question).cells.kept_apart:
                return self.weigh(asked, given, True, read)
            parts = [part for part in question.scope.parts if part.role != "consider"]
            if (found := consistency.conflict(parts, lambda own: has_no_room(self.model, own, []))) is not None:
                raise consistency.refusal(self.model, [], found) from None
            raise SolverError(
                "no distribution was found that fits all the stated probabilities; they may contradict one another "
                "in a way that is past the budget for proof, so retract the latest, or widen them to ranges"
            ) from None
        graph, variables = network.graph(question.observed, question.asked, isinstance(self.inference.level, int))
        values, how, rows = read(graph, variables)
        grounding = network.grounding
        truncated = grounding.truncated or question.view.is_partial or not network.rough.isdisjoint(graph.blocks)
        return values, Effort(how, rows, grounding.cut_short, truncated), network

    def lone_odds(self, form: Sentence) -> float | None:
        """Most facts of a long list are new atoms on which only a rate bears, and there the model has a closed form."""
        learner, groups = self.model.learner, self.knowledge.groups
        if isinstance(self.inference.level, int) or not groups.is_lone_atom(form) or form.name in self.model.computed:
            return None
        if learner is None or not is_about_someone(form):
            return 0.0
        return None if learner.links([symbol(form)]) else learner.log_odds(symbol(form))

    def lone_part(self, form: Sentence) -> tuple[float, Sentence]:
        """A row of a table is mostly lone atoms, which are independent. Their log chance, and what is left."""
        literals = conjuncts(form)
        if len(literals) < 2 or any(unsigned(literal).op != "atom" for literal in literals):
            return 0.0, form
        uses, total, rest = Counter(symbol(unsigned(literal)) for literal in literals), 0.0, list[Sentence]()
        for literal in literals:
            # One is always left, so that there is something to ask of the network.
            is_spare = uses[symbol(atom := unsigned(literal))] == 1 and (rest or literal is not literals[-1])
            if is_spare and (odds := self.lone_odds(atom)) is not None:
                total -= float(np.logaddexp(0, -odds if atom is literal else odds))
            else:
                rest.append(literal)
        return total, conjoin(rest)

    def moments(self, forms: list[Sentence]) -> Array:
        """P(φ ∧ ψ) for each two of the forms."""
        scope = self.knowledge.groups.scope(forms)
        prover = self.knowledge.prover(scope, [], [*forms, *map(negate, forms)])
        verdicts = {form: _truth(prover, form) for form in forms}
        undecided = [form for form, verdict in verdicts.items() if verdict is None]
        # Row 0 stands for whatever is refuted, and row 1 for whatever is proved.
        matrix = np.zeros((len(undecided) + 2,) * 2)
        if undecided:
            matrix[2:, 2:] = np.minimum(self.weigh(undecided, [], False, self.inference.pairs)[0], _ALMOST_ONE)
        np.fill_diagonal(matrix, [0, 1, *np.maximum(matrix.diagonal()[2:], _ALMOST_ZERO)])
        matrix[1] = matrix[:, 1] = matrix.diagonal().copy()
        rows = {form: number for number, form in enumerate(undecided, 2)}
        chosen = [rows.get(form, int(bool(verdicts[form]))) for form in forms]
        return matrix[np.ix_(chosen, chosen)]


@lru_cache(maxsize=256)
def _follows(premises: tuple[Sentence, ...], conclusion: Sentence, effort: float) -> Outcome:
    """By the model finder and superposition, which see further than instances do where there are equations."""
    return settle(tuple(map(from_form, premises)), from_form(conclusion), effort)


def _certain(truth: bool) -> Answer:
    return Answer(1.0, "proved", inf, Effort()) if truth else Answer(0.0, "refuted", -inf, Effort())


def from_log_odds(log_odds: float) -> float:
    """Never 0 or 1. The smaller side is the accurate one, and the larger is what it leaves."""
    smaller = max(exp(-abs(log_odds)) / (1 + exp(-abs(log_odds))), _ALMOST_ZERO)
    return smaller if log_odds < 0 else min(1 - smaller, _ALMOST_ONE)


def _open(log_odds: float, effort: Effort) -> Answer:
    log_odds = 0.0 if abs(log_odds) < 1e-13 else min(max(float(log_odds), -_MOST_LOG_ODDS), _MOST_LOG_ODDS)
    return Answer(from_log_odds(log_odds), effort.method, log_odds, effort)


def _truth(prover: Prover, form: Sentence) -> bool | None:
    if prover.refute([negate(form)]) is not None:
        return True
    return False if prover.refute([form]) is not None else None


def _unsettled_part(prover: Prover, form: Sentence) -> Sentence:
    """The form with its proved and refuted leaves filled in, since proof sees further than grounding does."""
    if form.op != "conjunction" or len(leaves(form)) > _PROBED_LEAVES:
        return form
    truths = {leaf: _truth(prover, leaf) for leaf in leaves(form)}
    values: dict[Node, Node] = {leaf: TRUE if truth else FALSE for leaf, truth in truths.items() if truth is not None}
    return replace(form, values, frozenset()) if values else form
