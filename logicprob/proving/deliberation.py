"""When to stop thinking and act: the net expected value of computation (Horvitz and Klein 1995, §7)."""

from collections.abc import Callable, Mapping
from math import inf
from numbers import Real
from typing import NamedTuple

import numpy as np

from logicprob.errors import LogicprobError
from logicprob.proving.matrix import Search
from logicprob.proving.profiles import CHECKPOINTS, Profile
from logicprob.solvers.problem import Array

_NOTHING = 1e-12  # a gain this small is rounding


class Decision(NamedTuple):
    """`utility` is what is expected of the action, less the cost of the steps taken."""

    action: str
    belief: float
    utility: float
    steps: int
    share: float


class Deliberator:
    """Decides how long to search, for problems like those of the profile.

    actions: for each, its utility if the claim is true, and if it is false.
    cost: of delay, for each step, or as a function from the steps taken to the whole cost.
    deadline: the steps after which it must act.
    """

    def __init__(
        self,
        profile: Profile,
        actions: Mapping[str, tuple[float, float]],
        cost: float | Callable[[int], float] = 0.0,
        deadline: float = inf,
    ) -> None:
        if not actions or not all(np.shape(pair) == (2,) and all(map(_is_finite, pair)) for pair in actions.values()):
            raise LogicprobError("give each action two finite utilities: if the claim is true, and if it is false")
        if not callable(cost) and not (_is_finite(cost) and cost >= 0):
            raise LogicprobError(f"cost must be a function or a number from 0 up, not {cost!r}")
        if deadline != inf and not (_is_finite(deadline) and deadline >= 0):
            raise LogicprobError(f"deadline must be a number of steps from 0 up, not {deadline!r}")
        self.profile, self.deadline = profile, deadline
        self._names, self._utilities = list(actions), np.array(list(actions.values()), dtype=float)
        self._cost = cost if callable(cost) else lambda steps: cost * steps
        self._gains = self._work_back()

    def decide(self, search: Search) -> Decision:
        """Search on while that is expected to pay, and then act."""
        settled = any((utilities == self._utilities.max(axis=0)).all() for utilities in self._utilities)
        while not settled and search.verdict is None and search.steps + 1 <= self.deadline:
            later = (steps for steps in CHECKPOINTS if steps > search.steps)
            pause = int(min(next(later, 2 * search.steps), self.deadline))
            if self._cost(pause) > self._cost(search.steps) and self.net_value(search) <= _NOTHING:
                break
            search.advance(pause - search.steps)
        return self.act(search)

    def act(self, search: Search) -> Decision:
        """The best action now, with no more thought (equation 6)."""
        belief = self.profile.belief(search)
        expected = self._utilities @ (belief, 1 - belief)
        utility = float(expected.max()) - self._cost(search.steps)
        return Decision(self._names[expected.argmax()], belief, utility, search.steps, search.share)

    def net_value(self, search: Search) -> float:
        """What searching on is expected to gain over acting now, net of delay.

        This is equation 10, except that it need not commit to a length: it may stop whenever that seems best.
        """
        if search.verdict is not None or search.steps + 1 > self.deadline:
            return 0.0
        column, band = self.profile.standing(search)
        return self._gains[column][band]

    def _work_back(self) -> dict[int, list[float]]:
        """The net value in each band of each checkpoint, found by replaying the measured runs from the last back."""
        profile = self.profile
        payoffs = self._utilities.T[1 - profile.verdicts]  # a row for each run, and a column for each action

        def guessing(column: int, steps: float) -> Array:
            expected = np.outer(profile.beliefs[:, column], self._utilities[:, 0] - self._utilities[:, 1])
            choices = (expected + self._utilities[:, 1]).argmax(axis=1)
            return np.asarray(payoffs[np.arange(len(payoffs)), choices] - self._cost(int(steps)))

        last = int(profile.checkpoints.searchsorted(self.deadline, side="right")) - 1
        end = min(self.deadline, profile.checkpoints[-1])
        finishing = payoffs.max(axis=1) - [self._cost(steps) for steps in profile.lengths.tolist()]
        earned = np.where(profile.lengths <= end, finishing, guessing(last, end))  # by going on from here
        gains: dict[int, list[float]] = {}
        for column in range(last, -1, -1):
            steps = int(profile.checkpoints[column])
            acting, gains[column] = guessing(column, steps), []
            for peers in profile.bands(column):
                # Once every measured run has ended, nothing suggests that the end of this one is near.
                gain = (earned - acting)[peers].mean() if len(peers) else self._cost(steps) - self._cost(steps + 1)
                gains[column].append(float(gain))
                if gain <= _NOTHING:
                    earned[peers] = acting[peers]
        return gains


def _is_finite(value: object) -> bool:
    return isinstance(value, Real) and abs(float(value)) < inf
