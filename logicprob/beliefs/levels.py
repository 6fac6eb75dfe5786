"""Choosing between worlds and moments, and keeping priors from one question to the next."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Literal, TypeVar

from cachetools import LRUCache

from logicprob.beliefs.diagrams import TooLarge
from logicprob.beliefs.evidence import Beliefs, Likelihood, likelihoods
from logicprob.beliefs.lessons import Lesson
from logicprob.beliefs.network import Network
from logicprob.beliefs.prior import Leanings, Prior
from logicprob.beliefs.worlds import Worlds
from logicprob.errors import LimitExceeded
from logicprob.logic.grounding import Situation
from logicprob.solvers import SOLVERS
from logicprob.syntax.trees import Sentence

# numpy and scipy take longer to import than most exact answers take to find, so they wait until needed.
if TYPE_CHECKING:
    from logicprob.beliefs.moments import State
    from logicprob.solvers.problem import Solver

T = TypeVar("T")
Level = Literal["auto", "exact", 1]

AUTO_BUDGET = 100_000  # counting steps before "auto" turns to level 1
EXACT_BUDGET = 2_000_000
_FEW_IN_MIND = 16
_KEPT_BYTES = 150_000_000  # of matrices, for one prior


@dataclass(frozen=True)
class Method:
    prior: Prior
    level: Level
    solver: str

    @property
    def solve(self) -> "Solver":
        return import_module(SOLVERS[self.solver]).solve  # type: ignore[no-any-return]


def _bytes_kept(state: "State") -> int:
    """Counted as no more than the whole allowance, so that the latest matrix always stays."""
    return min(max(state.joint.nbytes, _KEPT_BYTES // 64), _KEPT_BYTES)


class Model:
    """The prior for one situation, at whichever levels have been asked for."""

    def __init__(self, situation: Situation, leanings: Leanings, method: Method) -> None:
        self.method = method
        self.network = Network(situation, method.prior, leanings)
        self.kept: LRUCache[Hashable, State] = LRUCache(_KEPT_BYTES, _bytes_kept)

    def ask(
        self,
        observed: tuple[Sentence, ...],
        lesson: Lesson,
        forms: list[Sentence],
        read: Callable[[Beliefs, list[int]], T],
    ) -> tuple[T, str]:
        """Condition on the observations and `read` the variables of these forms. Also names the level."""

        def attempt(base: Network, beliefs: Callable[[Network, list[Likelihood]], Beliefs]) -> tuple[T, str]:
            network = base.for_question()
            evidence = likelihoods(network, observed, lesson.scope.folds, EXACT_BUDGET)
            variables = [network.define(form) for form in forms]
            if lesson.correction is not None:
                evidence += lesson.correction(network, evidence, variables)
            posterior = beliefs(network, evidence)
            return read(posterior, variables), posterior.label

        if self.method.level != 1:
            # Level 1 is for many hypotheses. With few, it has little to add, so counting gets longer to try.
            patience = 1 if len(self.network.in_mind) > _FEW_IN_MIND else 6
            budget = patience * AUTO_BUDGET if self.method.level == "auto" else EXACT_BUDGET
            try:
                return attempt(self.exact_network, lambda network, evidence: Worlds(network, evidence, budget))
            except TooLarge:
                if self.method.level == "exact":
                    raise LimitExceeded(
                        f'there are too many worlds to count in {EXACT_BUDGET:,} steps; use level="auto" or level=1'
                    ) from None
        return attempt(self.network, self.relaxation)

    @cached_property
    def exact_network(self) -> Network:
        if not self.network.roots:
            return self.network
        from logicprob.beliefs import paper

        return paper.over_worlds(self.network, self.method.prior, self.method.solve)

    @cached_property
    def start(self) -> "State":
        from logicprob.beliefs import moments, paper

        if not self.network.roots:
            return moments.certainty()
        return paper.over_moments(self.network, self.method.prior, self.method.solve)

    def relaxation(self, network: Network, evidence: list[Likelihood]) -> Beliefs:
        from logicprob.beliefs.relaxation import Relaxation

        return Relaxation(network, evidence, self.start, self.method.solve, self.kept)
