"""Functions of named individuals, such as `colour(rex) = black`: a value that has come up is likelier to again."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from math import log

from logicprob.beliefs.diagrams import log_sum
from logicprob.beliefs.prior import Boost, Prior, log_share
from logicprob.logic.arithmetic import equation
from logicprob.logic.clauses import Symbol, symbol
from logicprob.logic.identity import as_attribute
from logicprob.syntax.trees import Sentence, Term

_RIVALS = 8


def boosts(observed: Mapping[Sentence, int], listed: Container[Symbol], prior: Prior) -> tuple[Boost, ...]:
    """For each function, and for each observed term as things stood before it. `observed` says how often.

    Where a function's values are `listed`, as a die's are, a repeat is no coincidence, and Laplace's rule holds.
    """

    def log_prior(value: Term) -> float:
        return log_share(value.name) if value.op == "numeral" else prior.log_identity

    def factors(function: Symbol) -> tuple[tuple[Term, float], ...]:
        counts = seen[function]
        if function in listed:
            return tuple((value, log(1 + count)) for value, count in counts.items())
        novelty = _novelty(counts)
        return tuple((value, log_sum(0, log(count / novelty) - log_prior(value))) for value, count in counts.items())

    seen: defaultdict[Symbol, Counter[Term]] = defaultdict(Counter)
    surprise: defaultdict[Symbol, float] = defaultdict(float)
    past = []
    for form in filter(as_attribute, observed):
        term, value = as_attribute(form) or form.args
        counts = seen[symbol(term)]
        past.append(Boost(term, factors(symbol(term))))
        if counts:
            support = log(counts[value]) if value in counts else log_prior(value)
            surprise[symbol(term)] += log(counts.total() + _novelty(counts)) - support
        counts[value] += observed[form]
    return (*past, *(Boost(function, factors(function), surprise[function]) for function in seen))


def rival_values(asked: Iterable[Sentence], observed: Mapping[Sentence, int]) -> tuple[Sentence, ...]:
    """For each attribute asked about, its function's commonest values. Out of view, they would not get their share."""
    rivals = []
    for term in dict.fromkeys(term for term, _ in filter(None, map(as_attribute, asked))):
        counts: Counter[Term] = Counter()
        for form, times in observed.items():
            if (other := as_attribute(form)) is not None and symbol(other[0]) == symbol(term):
                counts[other[1]] += times
        commonest = sorted(counts, key=lambda value: (-counts[value], value.digest))[:_RIVALS]
        rivals += [equation(term, value) for value in commonest if counts[value] > 1]
    return tuple(rivals)


def _novelty(counts: Counter[Term]) -> int:
    """How many sightings the prior counts for. Where values have come up only once, as capitals do, it is many."""
    return 1 + sum(count == 1 for count in counts.values()) ** 2
