"""What discovery may add to one question. The learning layer fills these in."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from logicprob.beliefs.evidence import Likelihood
from logicprob.beliefs.network import Network
from logicprob.beliefs.prior import Leanings
from logicprob.logic.groups import Scope
from logicprob.syntax.trees import Sentence

# From the network, the observations, and the variables asked about, to further likelihoods.
Correction = Callable[[Network, list[Likelihood], list[int]], list[Likelihood]]


class Lesson(NamedTuple):
    """`scope` replaces the question's own, and `proposals` are brought into view with the question."""

    scope: Scope
    proposals: tuple[Sentence, ...] = ()
    leanings: Leanings = Leanings()
    correction: Correction | None = None


class Teacher(Protocol):
    def lone_odds(self, atom: Sentence) -> float | None:
        """The log odds of an atom on which no statement bears, unless it takes a whole lesson to find them."""

    def lesson(self, scope: Scope, asked: Sequence[Sentence], conditions: Sequence[Sentence]) -> Lesson: ...
