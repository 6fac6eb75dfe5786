"""Links: contexts, such as "is a raven", in which a predicate has a rate of its own.

A link's prior depends only on how many like it there could be. The data choose which get attention.
"""

from collections.abc import Iterable
from itertools import combinations
from math import log
from typing import NamedTuple

from logicprob.learning.tally import Context, Feature, Sample, Tally
from logicprob.learning.urns import Urn
from logicprob.logic.clauses import Symbol, remembered

_LEAST_GAIN = log(1.5)  # a link that explains the data no better than this makes no odds
_LEAST_POSTERIOR = log(0.05)
_EXCEPTIONLESS = log(8)  # "always" is one clause however it is read, where "mostly" is one of many
_APART = log(4)  # that a relation has rates of its own backwards and on the diagonal
_FEW_ROWS = 4
_KEPT = 3
_PAIRED = 80  # features, the most telling alone, that are also tried two at a time
_log_chance = remembered(Urn().log_chance)


class Link(NamedTuple):
    context: Context
    log_prior: float  # odds against there being no link
    log_posterior: float = 0.0


def _prior_odds(size: int, neighbours: int) -> float:
    return -log(2 * max(neighbours, 1) if size == 1 else max(neighbours * (neighbours - 1), 4))


def own_links(tally: Tally, predicate: Symbol, usable: Iterable[Feature]) -> list[Link]:
    """A relation's links with itself. That Ann is Bob's parent says little of Bob being Ann's, or of Ann her own."""
    links = []
    for feature in dict.fromkeys(usable):
        if feature.predicate == predicate and (feature.backwards or feature.place is not None):
            gain = _gain(tally.counts(predicate, (feature,)), tally.counts(predicate))
            if feature.place is not None and not isinstance(feature.place[1], int):  # a column, such as Likes(x, pizza)
                prior = _prior_odds(1, len(tally.places.get(predicate, ())))
                links += [Link((feature,), prior, prior + gain)] * _deserves_attention(prior, gain)
            else:
                # Read backwards, each pair is counted from both ends, so half of the gain is not real.
                prior = _APART - max(gain, 0) / 2 * feature.backwards
                links.append(Link((feature,), prior, prior + gain))
    return sorted(links, key=lambda link: -link.log_posterior)[: 2 * _KEPT]


def best_links(tally: Tally, predicate: Symbol, usable: Iterable[Feature] | None = None) -> list[Link]:
    """The contexts of one or two other predicates that best explain what was observed, the best first."""
    sample = Sample(tally, predicate)
    true, false, size = sample.true, sample.false, sample.size if sample.repeats else int.bit_count
    everywhere = size(true), size(false)
    if not all(everywhere) or sum(everywhere) < _FEW_ROWS:
        return []
    # Among very many predicates, a few rows cannot single one out, however well it fits them.
    if not _deserves_attention(_prior_odds(1, sample.least_neighbours()), _gain((everywhere[0], 0), everywhere)):
        return []
    neighbours = sample.neighbours()
    chosen = neighbours if usable is None else set(usable).intersection(neighbours)
    having = {feature: sample.having(feature) for feature in chosen}
    features = [(feature, rows & true, rows & false) for feature, rows in having.items()]
    candidates: list[tuple[Context, int, int]] = [((feature,), t, f) for feature, t, f in features]
    if len(features) > _PAIRED:
        features.sort(key=lambda one: (-_gain((size(one[1]), size(one[2])), everywhere), str(one[0])))
    if sum(everywhere) >= 2 * _FEW_ROWS:
        candidates += [((a, b), t & u, f & g) for (a, t, f), (b, u, g) in combinations(features[:_PAIRED], 2)]
    priors = {n: _prior_odds(n, len({feature.predicate for feature in neighbours})) for n in (1, 2)}
    links = []
    for context, t, f in candidates:
        gain = _gain((size(t), size(f)), everywhere)
        prior = priors[len(context)] + _EXCEPTIONLESS * (len(context) == 2 and not (t and f))
        if _deserves_attention(prior, gain):
            links.append(Link(tuple(sorted(context, key=str)), prior, prior + gain))
    return sorted(links, key=lambda link: (-link.log_posterior, str(link.context)))[:_KEPT]


def _gain(inside: tuple[int, int], everywhere: tuple[int, int]) -> float:
    """The log Bayes factor for two rates over one."""
    outside = everywhere[0] - inside[0], everywhere[1] - inside[1]
    return _log_chance(*inside) + _log_chance(*outside) - _log_chance(*everywhere)


def _deserves_attention(prior: float, gain: float) -> bool:
    return gain > _LEAST_GAIN and prior + gain > _LEAST_POSTERIOR
