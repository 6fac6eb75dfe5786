"""Functions of named individuals, such as `colour(rex) = black`: a value that has come up is likelier to again."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from math import log

from logicprob.beliefs.diagrams import log_sum
from logicprob.beliefs.prior import Boost, Prior, log_share
from logicprob.logic.clauses import Symbol, symbol
from logicprob.logic.identity import as_attribute
from logicprob.syntax.trees import Sentence, Term


def boosts(observed: Mapping[Sentence, int], prior: Prior) -> tuple[Boost, ...]:
    """For each function, and for each observed term as things stood before it. `observed` says how often."""

    def log_prior(value: Term) -> float:
        return log_share(value.name) if value.op == "numeral" else prior.log_identity

    def factors(counts: Counter[Term]) -> tuple[tuple[Term, float], ...]:
        novelty = _novelty(counts)
        return tuple((value, log_sum(0, log(count / novelty) - log_prior(value))) for value, count in counts.items())

    seen: defaultdict[Symbol, Counter[Term]] = defaultdict(Counter)
    surprise: defaultdict[Symbol, float] = defaultdict(float)
    past = []
    for form in filter(as_attribute, observed):
        term, value = as_attribute(form) or form.args
        counts = seen[symbol(term)]
        past.append(Boost(term, factors(counts)))
        if counts:
            support = log(counts[value]) if value in counts else log_prior(value)
            surprise[symbol(term)] += log(counts.total() + _novelty(counts)) - support
        counts[value] += observed[form]
    return (*past, *(Boost(function, factors(counts), surprise[function]) for function, counts in seen.items()))


def _novelty(counts: Counter[Term]) -> int:
    """How many sightings the prior counts for. Where values have come up only once, as capitals do, it is many."""
    return 1 + sum(count == 1 for count in counts.values()) ** 2
