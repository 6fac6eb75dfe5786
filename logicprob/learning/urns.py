"""A rate that is itself uncertain (§6.1.2): the chance of a run of draws, with the rate integrated out."""

from math import exp, inf, lgamma, log
from typing import NamedTuple

from logicprob.beliefs.diagrams import log_sum


class Urn(NamedTuple):
    """The prior's shares for "all are true", "none is", and a uniform rate in between."""

    every: float = 0.2
    none: float = 0.2
    some: float = 0.6

    def log_chance(self, true: int, false: int) -> float:
        """Of one particular sequence with these counts."""
        mixed = log(self.some) + lgamma(true + 1) + lgamma(false + 1) - lgamma(true + false + 2)
        pure = self.every * (not false) + self.none * (not true)
        return log_sum(mixed, log(pure) if pure else -inf) - log(self.every + self.none + self.some)

    def log_odds(self, true: int, false: int) -> float:
        """That the next draw is true."""
        return self.log_chance(true + 1, false) - self.log_chance(true, false + 1)

    def rate(self, true: int, false: int) -> float:
        return 1 / (1 + exp(-self.log_odds(true, false)))
