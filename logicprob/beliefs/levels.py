"""Choosing between worlds and moments, and keeping priors from one question to the next."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from cachetools import LRUCache

from logicprob.beliefs.diagrams import Diagram, TooLarge
from logicprob.beliefs.evidence import Beliefs, Level, Likelihood, likelihoods
from logicprob.beliefs.lessons import Lesson
from logicprob.beliefs.narrowing import views
from logicprob.beliefs.network import Network
from logicprob.beliefs.prior import Leanings, Prior
from logicprob.beliefs.shaping import Shifts, shaped
from logicprob.beliefs.worlds import Budget, Worlds
from logicprob.errors import LimitExceeded
from logicprob.logic.grounding import Situation
from logicprob.solvers import SOLVERS
from logicprob.syntax.trees import Sentence

# numpy and scipy take longer to import than most exact answers take to find, so they wait until needed.
if TYPE_CHECKING:
    from logicprob.beliefs.moments import State
    from logicprob.solvers.problem import Solver

T = TypeVar("T")

# Level 1 is for many hypotheses. With few, it has little to add, so "auto" counts for longer before it turns to it.
MANY_BUDGET, FEW_BUDGET = Budget(100_000, 50_000), Budget(600_000, 3_000_000)
EXACT_BUDGET = Budget(2_000_000, 10_000_000)
_WIDE_BUDGET = Budget(100_000, 600_000)  # for a view that can be narrowed
_FEW_IN_MIND = 16
_FEW_UPDATES = 200
KEPT_BYTES = 150_000_000  # of matrices, for one prior


@dataclass(frozen=True)
class Method:
    prior: Prior
    level: Level
    solver: str

    @property
    def solve(self) -> "Solver":
        return import_module(SOLVERS[self.solver]).solve  # type: ignore[no-any-return]


class Effort(NamedTuple):
    """How an answer was reached. A proof has no level."""

    level: Level | None = None
    rows: int = 0
    cut_short: bool = False  # a budget ended the search for a proof
    narrowed: bool = False  # far instances of rules were left out of view
    cramped: bool = False  # stated probabilities leave some possible world no weight
    tried: bool = False  # a claim of arithmetic was tried on numerals


def label(level: Level) -> str:
    return level if isinstance(level, str) else f"level {level}"


def _bytes_kept(state: "State") -> int:
    """Counted as no more than the whole allowance, so that the latest matrix always stays."""
    return min(max(state.joint.nbytes, KEPT_BYTES // 4096), KEPT_BYTES)


class Model:
    """The prior for one situation, at whichever levels have been asked for."""

    def __init__(self, situation: Situation, leanings: Leanings, method: Method) -> None:
        self.situation, self.leanings, self.method = situation, leanings, method
        self.network = Network(situation, method.prior, leanings, {})
        self.kept: LRUCache[tuple[Hashable, ...], State] = LRUCache(KEPT_BYTES, _bytes_kept)

    def ask(
        self,
        observed: tuple[Sentence, ...],
        lesson: Lesson,
        forms: list[Sentence],
        read: Callable[[Beliefs, list[int]], T],
    ) -> tuple[T, Effort]:
        """Condition on the observations and `read` the variables of these forms."""

        def attempt(
            base: Network, loose: list[Diagram], beliefs: Callable[[Network, list[Likelihood]], Beliefs]
        ) -> tuple[T, Effort]:
            network = base.for_question()
            network.loose = loose
            evidence = likelihoods(network, observed, lesson.scope.folds, EXACT_BUDGET.summing)
            variables = [network.define(form) for form in forms]
            if lesson.correction is not None:
                evidence += lesson.correction(network, evidence, variables)
            posterior = beliefs(network, evidence)
            result, narrowed = read(posterior, variables), len(loose) < len(base.loose)
            effort = Effort(posterior.level, posterior.rows, narrowed=narrowed, cramped=network.cramped)
            return result, effort._replace(tried=bool(self.leanings.trials))

        if self.method.level == "exact":
            with suppress(TooLarge):
                return attempt(self.exact_network, self.exact_network.loose, partial(Worlds, budget=EXACT_BUDGET))
            raise LimitExceeded(
                f'there are too many worlds to count in {EXACT_BUDGET.search:,} steps; use level="auto" or level=1'
            )
        if self.method.level == "auto":
            usual = MANY_BUDGET if len(self.network.in_mind) > _FEW_IN_MIND else FEW_BUDGET
            with suppress(TooLarge):
                *wider, narrowest = views(self.exact_network, forms)
                for loose in wider:
                    with suppress(TooLarge):
                        return attempt(self.exact_network, loose, partial(Worlds, budget=_WIDE_BUDGET))
                return attempt(self.exact_network, narrowest, partial(Worlds, budget=usual))
        base = self.exact_network if self.network.stated else self.network
        *wider, narrowest = views(base, forms)
        return attempt(base, next((view for view in wider if len(view) <= _FEW_UPDATES), narrowest), self.relaxation)

    @cached_property
    def exact_network(self) -> Network:
        return shaped(self.unshaped)

    def unshaped(self, shifts: Shifts) -> Network:
        network = Network(self.situation, self.method.prior, self.leanings, shifts) if shifts else self.network
        if not network.roots:
            return network
        from logicprob.beliefs import paper

        return paper.over_worlds(network, self.method.prior, self.method.solve)

    @cached_property
    def start(self) -> "State":
        from logicprob.beliefs import moments, paper

        if not self.network.roots or self.network.stated:
            return moments.certainty()
        return paper.over_moments(self.network, self.situation, self.method.prior, self.method.solve)

    def relaxation(self, network: Network, evidence: list[Likelihood]) -> Beliefs:
        from logicprob.beliefs.relaxation import Relaxation

        return Relaxation(network, evidence, self.method.level, self.start, self.method.solve, self.kept)
