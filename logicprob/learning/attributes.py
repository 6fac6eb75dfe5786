"""Functions of named individuals, such as `colour(rex) = black`, by the Chinese restaurant process.

A value that has come up is likelier to again. Where the function's values are listed, this is Laplace's rule.
"""

from collections import Counter
from collections.abc import Sequence
from math import exp, lgamma, log

from logicprob.learning.prior import Forecast, Prior, log_share
from logicprob.syntax.trees import Term


def concentration(counts: Counter[Term], listed: int | None) -> int:
    """How many sightings the prior counts for. Where values have come up only once, as capitals do, it is many."""
    return listed or 1 + sum(count == 1 for count in counts.values()) ** 2


def shares(counts: Counter[Term], values: Sequence[Term]) -> list[float]:
    """The chance that a new value is each of these, if it is a numeral: most lie in the span of those seen."""
    seen = [value.name for value in counts if value.op == "numeral"]
    span = range(min(seen), max(seen) + 1) if len(seen) > 1 else range(0)
    width, weight = span.stop - span.start, len(seen) * bool(span)

    def share(number: int) -> float:
        return (exp(max(log_share(number), -700)) + (weight / width if number in span else 0)) / (weight + 1)

    return [share(value.name) if value.op == "numeral" else 0 for value in values]


def log_likelihood(counts: Counter[Term], prior: Prior) -> float:
    """Of all the sightings of a function whose values are names."""
    base = exp(prior.log_identity)
    return sum(count * log(hindsight(counts, value, base, None)) for value, count in counts.items())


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
