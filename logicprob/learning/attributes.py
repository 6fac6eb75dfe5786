"""Functions of named individuals, such as `colour(rex) = black`: a value that has come up is likelier to again."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from math import lgamma, log

from logicprob.beliefs.diagrams import log_sum
from logicprob.beliefs.prior import Boost, Prior, log_share
from logicprob.logic.arithmetic import as_numerals, equation
from logicprob.logic.clauses import Symbol, symbol, terms
from logicprob.logic.groups import Scope
from logicprob.logic.identity import as_attribute
from logicprob.logic.idle import Sightings
from logicprob.logic.statements import vocabulary
from logicprob.syntax.trees import Sentence, Term

_RIVALS = 8


def boosts(
    observed: Mapping[Sentence, int], earlier: Sightings, listed: Container[Symbol], prior: Prior, ordered: bool
) -> tuple[Boost, ...]:
    """For each function, and for each observed term as things stood before it. `observed` says how often.

    Where a function's values are `listed`, as a die's are, a repeat is no coincidence, and Laplace's rule holds.
    `ordered` says whether `<` has its usual meaning.
    """

    def log_prior(value: Term) -> float:
        return log_share(value.name) if value.op == "numeral" else prior.log_identity

    def factors(function: Symbol) -> tuple[tuple[Term, float], ...]:
        counts = seen[function]
        if function in listed:
            return tuple((value, log(1 + count)) for value, count in counts.items())
        novelty = _novelty(counts)
        return tuple((value, log_sum(0, log(count / novelty) - log_prior(value))) for value, count in counts.items())

    def surprise(counts: Counter[Term]) -> float:
        """Of all the sightings, in any order."""
        novelty = _novelty(counts)
        support = sum(lgamma(count) + log_prior(value) for value, count in counts.items())
        return lgamma(counts.total() + novelty) - lgamma(1 + novelty) - support

    seen, found = _copied(earlier), []
    for term, value, times in _attributes(observed):
        found.append(Boost(term, factors(symbol(term))))
        seen[symbol(term)][value] += times
    for function, counts in seen.items():
        in_view = surprise(counts) - surprise(earlier.get(function, Counter()))
        numbers = tuple((value.name, count) for value, count in counts.items() if ordered and value.op == "numeral")
        found.append(Boost(function, factors(function), max(in_view, 0), numbers))
    return tuple(found)


def rival_values(asked: Iterable[Sentence], observed: Mapping[Sentence, int], earlier: Sightings) -> list[Sentence]:
    """For each attribute asked about, its function's commonest values. Out of view, they would not get their share."""
    inner = (term for leaf in asked if leaf.op != "forall" for term in terms(leaf))
    open_terms = dict.fromkeys(term for term in inner if term.depth == 1 and as_numerals(term) is None)
    if not open_terms:
        return []
    seen = _copied(earlier)
    for term, value, times in _attributes(observed):
        seen[symbol(term)][value] += times
    rivals = []
    for term in open_terms:
        counts = seen[symbol(term)]
        repeated = sorted((value for value in counts if counts[value] > 1), key=lambda v: (-counts[v], v.digest))
        rivals += [equation(term, value) for value in repeated[:_RIVALS]]
    return rivals


def sightings_in_view(scope: Scope, asked: Iterable[Sentence]) -> dict[Sentence, int]:
    """Those of the individuals asked about come last. Or a later value, learned from theirs, might explain theirs."""
    names = {name for form in asked for name in vocabulary(form).constants}
    seen = {part.form: part.statement.said.times for part in scope.parts if part.role == "observe"}
    named = {form: not names.isdisjoint(pair[0].args) for form in seen if (pair := as_attribute(form))}
    return {form: seen[form] for form in sorted(named, key=named.__getitem__)}


def _attributes(observed: Mapping[Sentence, int]) -> Iterator[tuple[Term, Term, int]]:
    return ((*attribute, times) for form, times in observed.items() if (attribute := as_attribute(form)))


def _copied(sightings: Sightings) -> defaultdict[Symbol, Counter[Term]]:
    return defaultdict(Counter, {function: counts.copy() for function, counts in sightings.items() if counts})


def _novelty(counts: Counter[Term]) -> int:
    """How many sightings the prior counts for. Where values have come up only once, as capitals do, it is many."""
    return 1 + sum(count == 1 for count in counts.values()) ** 2
