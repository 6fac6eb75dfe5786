"""Functions of named individuals, such as `colour(rex) = black`, by the Chinese restaurant process.

A value that has come up is likelier to again. Where the function's values are listed, this is Laplace's rule.
"""

from collections import Counter
from math import exp, lgamma

from logicprob.learning.prior import Forecast
from logicprob.syntax.trees import Term


def concentration(counts: Counter[Term], listed: int | None) -> int:
    """How many sightings the prior counts for. Where values have come up only once, as capitals do, it is many."""
    return listed or 1 + sum(count == 1 for count in counts.values()) ** 2


def forecast(counts: Counter[Term], listed: int | None) -> Forecast:
    """For a term that has not been observed."""
    total = counts.total() + (weight := concentration(counts, listed))
    return Forecast({value: count / total for value, count in counts.items()}, weight / total)


def hindsight(counts: Counter[Term], value: Term, base: float, listed: int | None) -> float:
    """The chance that an observed value had before it came: its geometric mean over all the orders of the sightings.

    So the sightings together are as likely as the process makes them. `base` is the value's chance if none is seen.
    """
    weight, own, total = concentration(counts, listed), counts[value], counts.total()
    start = max(weight * base, 1e-300)
    return exp((lgamma(own + start) - lgamma(start)) / own - (lgamma(total + weight) - lgamma(weight)) / total)
