"""Links: contexts, such as "is a raven", in which a predicate has a rate of its own.

A link's prior depends only on how many like it there could be. The data choose which get attention.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from math import log
from typing import NamedTuple

from logicprob.learning.tally import Context, Feature, Tally
from logicprob.learning.urns import Urn
from logicprob.logic.clauses import Symbol

_LEAST_GAIN = log(1.5)  # a link that explains the data no better than this makes no odds
_LEAST_POSTERIOR = log(0.05)
_EXCEPTIONLESS = log(8)  # "always" is one clause however it is read, where "mostly" is one of many
_FEW_ROWS = 4
_KEPT = 3
_log_chance = lru_cache(maxsize=1 << 16)(Urn().log_chance)


class Link(NamedTuple):
    context: Context
    log_prior: float  # odds against there being no link
    log_posterior: float = 0.0


def _prior_odds(size: int, neighbours: int) -> float:
    return -log(2 * max(neighbours, 1) if size == 1 else max(neighbours * (neighbours - 1), 4))


def best_links(tally: Tally, predicate: Symbol, usable: Iterable[Feature]) -> list[Link]:
    """The contexts of one or two usable features that best explain what was observed, the best first."""
    true, false = tally.observed(predicate)
    trues, falses = true.bit_count(), false.bit_count()
    if not trues or not falses or trues + falses < _FEW_ROWS:
        return []
    neighbours = tally.neighbours(predicate)
    count = len({feature.predicate for feature in neighbours})
    features = [(f, tally.known[f] & true, tally.known[f] & false) for f in set(usable).intersection(neighbours)]
    candidates: list[tuple[Context, int, int]] = [((feature,), t, f) for feature, t, f in features]
    if trues + falses >= 2 * _FEW_ROWS:
        plain = [item for item in features if not item[0].backwards]
        candidates += [((a, b), t & u, f & g) for (a, t, f), (b, u, g) in combinations(plain, 2)]
    unlinked, priors = _log_chance(trues, falses), {size: _prior_odds(size, count) for size in (1, 2)}
    links = []
    for context, t, f in candidates:
        t, f = t.bit_count(), f.bit_count()
        gain = _log_chance(t, f) + _log_chance(trues - t, falses - f) - unlinked
        if gain > _LEAST_GAIN:
            # Read backwards, each pair is counted from both ends, so half of the gain is not real.
            prior = priors[len(context)] - gain / 2 * context[0].backwards
            prior += _EXCEPTIONLESS * (len(context) == 2 and not (t and f))
            if prior + gain > _LEAST_POSTERIOR:
                links.append(Link(tuple(sorted(context, key=str)), prior, prior + gain))
    return sorted(links, key=lambda link: (-link.log_posterior, str(link.context)))[:_KEPT]
