"""The facade: a list of statements, and questions put to it."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from os import PathLike
from typing import TYPE_CHECKING

from logicprob.beliefs.answers import Answer, Answerer, in_turn
from logicprob.beliefs.diagrams import TooLarge
from logicprob.beliefs.levels import Level, Method
from logicprob.beliefs.prior import load_prior
from logicprob.errors import LimitExceeded, LogicprobError
from logicprob.learning import findings
from logicprob.learning.functions import Tables
from logicprob.learning.learner import Learner, is_run
from logicprob.logic.clauses import unsigned
from logicprob.logic.knowledge import MAX_DEPTH, Knowledge
from logicprob.logic.statements import Kind, Statement
from logicprob.logic.theories import load_theory
from logicprob.logic.values import possible_values
from logicprob.solvers import SOLVERS
from logicprob.syntax.canonical import TRUE, conjoin, conjuncts, from_form
from logicprob.syntax.parser import parse_term
from logicprob.syntax.sentences import SentenceLike, as_sentence
from logicprob.syntax.trees import Sentence, Term, collector_paused

if TYPE_CHECKING:
    from logicprob.solvers.problem import Array


@contextmanager
def _within_limits() -> Iterator[None]:
    """Forms and diagrams recurse as deep as they nest, which is far past Python's default."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, 6 * MAX_DEPTH))
    try:
        with collector_paused():
            yield
    except RecursionError:
        raise LimitExceeded(f"this nests over {MAX_DEPTH:,} deep; name some of its parts with <->") from None
    except TooLarge:
        raise LimitExceeded("these statements are too tangled to weigh; retract some of them") from None
    finally:
        sys.setrecursionlimit(usual)


class Reasoner:
    """Gives probabilities to first-order sentences: 1 or 0 for what is proved, beliefs for the rest.

    prior: "default", "paper", or the path of a TOML file.
    theory: "Q" (Robinson arithmetic), "arithmetic" (with ^ and <), or the path of a file of axioms.
    level: "exact" counts worlds, 1 is the sum-of-squares relaxation, and "auto" counts while it can.
    solver: "newton", or "scs" for the same problems through cvxpy.
    discover: propose generalisations and learn rates unasked. The paper's prior does neither.
    """

    def __init__(
        self,
        prior: str | PathLike[str] = "default",
        theory: str | PathLike[str] | None = None,
        level: Level = "auto",
        solver: str = "newton",
        discover: bool = True,
    ) -> None:
        if level not in ("auto", "exact", 1) or isinstance(level, bool):
            raise LogicprobError(f'level must be "auto", "exact" or 1, not {level!r}')
        if solver not in SOLVERS:
            raise LogicprobError(f"solver must be {' or '.join(SOLVERS)}, not {solver!r}")
        if not isinstance(discover, bool):
            raise LogicprobError(f"discover must be true or false, not {discover!r}")
        self._method = Method(load_prior(prior), level, solver)
        self._discover = discover and self._method.prior.objective == "cases"
        with _within_limits():
            knowledge = Knowledge(load_theory(theory))
        self._tables = Tables(knowledge.theory.computed)
        self._adopt(knowledge)

    def _adopt(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._learner = Learner(knowledge, self._method.prior, self._tables) if self._discover else None
        self._answerer = Answerer(knowledge, self._method, self._learner)

    @_within_limits()
    def assume(self, *sentences: SentenceLike) -> None:
        """Take these as axioms: certain, and not evidence. Raises `Contradiction` if they are refuted."""
        statements = self._read("assume", sentences)
        self._knowledge.check(statements)
        self._knowledge.add(statements)

    @_within_limits()
    def consider(self, *sentences: SentenceLike) -> None:
        """Keep these in mind. A quantified sentence then learns from evidence, and informs other answers."""
        self._knowledge.add(self._read("consider", sentences))

    @_within_limits()
    def observe(self, *sentences: SentenceLike) -> float:
        """Condition on these, and return the probability that they had together just before."""
        statements = self._read("observe", sentences)
        form = conjoin(statement.form for statement in statements)
        expected = self._probability(form, []).value
        if expected == 0:
            self._knowledge.refuse(statements)
        self._knowledge.add(statements)
        return expected

    @_within_limits()
    def retract(self, sentence: SentenceLike) -> None:
        """Withdraw whatever was assumed, considered or observed of this sentence."""
        self._adopt(self._knowledge.without(as_sentence(sentence)))

    def prob(self, sentence: SentenceLike, given: SentenceLike | None = None) -> float:
        """The probability of the sentence, as if `given` had been observed."""
        return self.answer(sentence, given).value

    @_within_limits()
    def answer(self, sentence: SentenceLike, given: SentenceLike | None = None) -> Answer:
        """What `prob` returns, with how it was reached."""
        asked, *conditions = self._read("observe", (sentence,) if given is None else (sentence, given))
        return self._probability(asked.form, conditions)

    @_within_limits()
    def moments(self, sentences: Iterable[SentenceLike]) -> "Array":
        """The matrix of P(φ ∧ ψ) over `true` and these sentences."""
        listed = (sentences,) if isinstance(sentences, str) else tuple(sentences)
        forms = [TRUE, *(statement.form for statement in self._read("consider", listed))]
        return self._answerer.moments(forms)

    @_within_limits()
    def predict(self, term: str | int | Term) -> dict[int | str, float]:
        """The likely values of a term, likeliest first: an int for a numeral, and the name for a constant."""
        subject = term if isinstance(term, Term) else parse_term(str(term))
        learned = [] if self._learner is None else self._learner.likely(subject)
        values = possible_values(self._knowledge, subject, learned)
        equations = {value.name: Sentence("equals", None, (subject, value)) for value in values}
        together = self.copy()
        together.consider(*equations.values())  # so that they are weighed against one another
        chances = {value: together.prob(equation) for value, equation in equations.items()}
        return dict(sorted(((value, p) for value, p in chances.items() if p > 0), key=lambda pair: -pair[1]))

    @_within_limits()
    def hypotheses(self) -> list[tuple[Sentence, float]]:
        """What was considered and what was discovered, with probabilities, likeliest first."""
        considered = [sentence for kind, sentence in self.statements() if kind == "consider"]
        found = [] if self._learner is None else findings.generalisations(self._learner)
        distinct = {s.form: s.sentence for s in reversed(self._read("consider", (*considered, *found)))}
        weighed = [(sentence, self.prob(sentence)) for sentence in reversed(distinct.values())]
        return sorted((pair for pair in weighed if pair[1] > 0 or pair[0] in considered), key=lambda pair: -pair[1])

    @_within_limits()
    def rates(self) -> list[findings.Rate]:
        """How often each observed predicate holds, overall and in the contexts that make a difference."""
        return [] if self._learner is None else list(findings.rates(self._learner))

    @_within_limits()
    def copy(self) -> "Reasoner":
        """An independent reasoner with the same settings and statements."""
        other = copy(self)
        other._adopt(Knowledge(self._knowledge.theory, self._knowledge.statements.values()))
        return other

    def statements(self) -> list[tuple[str, Sentence]]:
        """What has been said and not retracted, in order: ("assume", φ), ("observe", ψ) and so on."""
        return [(statement.kind, statement.sentence) for statement in self._knowledge.statements.values()]

    def _probability(self, form: Sentence, conditions: list[Statement]) -> Answer:
        """Where the parts of a conjunction would teach one another, they are taken one after another."""
        if self._learner is None or not is_run(parts := conjuncts(unsigned(form))):
            return self._answerer.probability(form, conditions)
        trial, answers = self.copy(), []
        trial._knowledge.check(conditions)
        trial._knowledge.add(conditions)
        for part in parts:
            answers.append(trial._answerer.probability(part, []))
            if answers[-1].value == 0:
                break
            trial._knowledge.add(trial._read("observe", (from_form(part),)))
        return in_turn(answers, negated=form.op == "not")

    def _read(self, kind: Kind, sentences: tuple[SentenceLike, ...]) -> list[Statement]:
        return self._knowledge.read(kind, [as_sentence(sentence) for sentence in sentences])
