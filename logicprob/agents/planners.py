"""The three agents of §5.1. Each puts a sentence to its environment, and observes whether it is true."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from functools import cache
from math import comb, isfinite
from numbers import Real
from typing import NamedTuple

from logicprob.agents.questions import Sentences, best_question, entropy, listed, with_in_mind
from logicprob.errors import LimitExceeded, LogicprobError
from logicprob.reasoner import Reasoner
from logicprob.syntax.printer import excerpt
from logicprob.syntax.sentences import SentenceLike, as_sentence
from logicprob.syntax.trees import Sentence, all_of

History = tuple[tuple[Sentence, bool], ...]  # each question so far, with its answer
Environment = Callable[[Sentence], bool]
Candidates = Sentences | Callable[[History], Sentences]
Utility = Callable[[History], float | Mapping[SentenceLike, float]]
Belief = Callable[[Sentence], float]

MAX_STATES = 200_000
_NOTHING = 1e-9  # a gain this small is rounding


class Plan(NamedTuple):
    """The question to ask now, or None to stop, and what is expected at the end if the rest is played well."""

    question: Sentence | None
    value: float


class Agent(ABC):
    """`candidates` are the questions that it may ask, or a function from its history to those."""

    def __init__(self, reasoner: Reasoner, candidates: Candidates | None, horizon: int) -> None:
        if not isinstance(horizon, int) or isinstance(horizon, bool) or horizon < 0:
            raise LogicprobError(f"horizon must be a whole number of steps, not {horizon!r}")
        self.reasoner, self.horizon = reasoner, horizon
        self.candidates = candidates if candidates is None or callable(candidates) else listed(candidates)
        self.history: History = ()

    @abstractmethod
    def plan(self) -> Plan:
        """What it would do now. Nothing changes."""

    def step(self, environment: Environment) -> tuple[Sentence, bool] | None:
        """Ask one question and observe the answer. Returns both, or None once it has finished."""
        if len(self.history) >= self.horizon or (question := self.plan().question) is None:
            return None
        answer = environment(question)
        if answer not in (True, False):
            raise LogicprobError(f"the environment must answer True or False to {excerpt(question)}, not {answer!r}")
        self.reasoner.observe(question if answer else ~question)
        self.history += ((question, bool(answer)),)
        return self.history[-1]

    def run(self, environment: Environment) -> History:
        while self.step(environment):
            pass
        return self.history

    def _options(self, history: History) -> list[Sentence]:
        return listed(self.candidates(history)) if callable(self.candidates) else self.candidates or []


class GreedyLearner(Agent):
    """Asks whatever tells most about `about` at once. The value of its plan is the bits left after one answer."""

    def __init__(
        self, reasoner: Reasoner, about: Sentences, candidates: Candidates | None = None, horizon: int = 20
    ) -> None:
        super().__init__(reasoner, candidates, horizon)
        self.about = listed(about)

    def plan(self) -> Plan:
        doubt = sum(map(entropy, map(with_in_mind(self.reasoner, self.about).prob, self.about)))
        options = None if self.candidates is None else self._options(self.history)
        ranked = best_question(self.reasoner, self.about, options) if len(self.history) < self.horizon else []
        if not ranked or ranked[0][1] <= _NOTHING:
            return Plan(None, doubt)
        return Plan(ranked[0][0], max(0.0, doubt - ranked[0][1]))


class _Planner(Agent):
    """Backward induction over every question and answer up to the horizon."""

    may_stop: bool

    @abstractmethod
    def _worth(self, history: History, belief: Belief) -> float:
        """Of ending there."""

    def _ignores_order(self) -> bool:
        return False

    def _best(self, reasoner: Reasoner) -> Plan:
        self._check_size()
        plans: dict[Hashable, tuple[Plan, float]] = {}

        @cache
        def chance(sentence: Sentence, answers: frozenset[tuple[Sentence, bool]]) -> float:
            given = [question if answer else ~question for question, answer in answers]
            return reasoner.prob(sentence, all_of(given) if given else None)

        def best(history: History) -> tuple[Plan, float]:
            """Also the questions that it expects to need, so that a tie goes to the shorter plan."""
            answers = frozenset(history[len(self.history) :])
            key = answers if self._ignores_order() else history
            if key not in plans:
                options = self._options(history) if len(history) < self.horizon else []
                chances = {question: chance(question, answers) for question in options}
                choices = [ask(history, q, p) for q, p in chances.items() if 0 < p < 1 or not self._ignores_order()]
                if self.may_stop or not choices:
                    choices.insert(0, (Plan(None, self._worth(history, lambda s: chance(s, answers))), 0.0))
                top = max(plan.value for plan, _ in choices)
                plans[key] = min((c for c in choices if c[0].value >= top - _NOTHING), key=lambda c: round(c[1], 9))
            return plans[key]

        def ask(history: History, question: Sentence, yes: float) -> tuple[Plan, float]:
            sides = [(p, *best((*history, (question, answer)))) for answer, p in ((True, yes), (False, 1 - yes)) if p]
            return Plan(question, sum(p * plan.value for p, plan, _ in sides)), 1 + sum(p * n for p, _, n in sides)

        return best(self.history)[0]

    def _check_size(self) -> None:
        width, depth, states = len(self._options(self.history)), self.horizon - len(self.history), 0
        for steps in range(1, 1 + (min(depth, width) if self._ignores_order() or not width else depth)):
            states += 2**steps * (comb(width, steps) if self._ignores_order() else width**steps)
            if states > MAX_STATES:
                raise LimitExceeded(
                    f"{width} questions over {depth} steps make over {MAX_STATES:,} states to plan for; "
                    "offer fewer, shorten the horizon, or use GreedyLearner"
                )


class PatientLearner(_Planner):
    """Minimises the bits of doubt about `about` that it expects to be left with, which are its plan's value."""

    may_stop = True

    def __init__(self, reasoner: Reasoner, about: Sentences, candidates: Candidates, horizon: int) -> None:
        super().__init__(reasoner, candidates, horizon)
        self.about = listed(about)

    def plan(self) -> Plan:
        question, value = self._best(with_in_mind(self.reasoner, self.about))
        return Plan(question, abs(value))

    def _worth(self, history: History, belief: Belief) -> float:
        return -sum(entropy(belief(subject)) for subject in self.about)

    def _ignores_order(self) -> bool:
        return not callable(self.candidates)


class UtilityMaximiser(_Planner):
    """Maximises the expected `utility` of its whole history. It acts until the horizon, or until it has no option.

    A utility is a number, or a mapping from sentences to what each pays if it is true.
    """

    may_stop = False

    def __init__(self, reasoner: Reasoner, utility: Utility, candidates: Candidates, horizon: int) -> None:
        super().__init__(reasoner, candidates, horizon)
        self.utility = utility

    def plan(self) -> Plan:
        return self._best(self.reasoner)

    def _worth(self, history: History, belief: Belief) -> float:
        worth = self.utility(history)
        if isinstance(worth, Mapping):
            worth = sum(payoff * belief(as_sentence(sentence)) for sentence, payoff in worth.items())
        if not isinstance(worth, Real) or not isfinite(worth):
            raise LogicprobError(f"a utility is a finite number, or a mapping from sentences to those, not {worth!r}")
        return float(worth)
