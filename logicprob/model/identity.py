"""Which terms may name the same thing.

Terms are put in order, and each either names something new or copies an earlier one that it is equated with.
Once those earlier ones are joined to one another (a chordal completion), every way for the equations to be can arise.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from itertools import combinations

from logicprob.logic.clauses import is_witness, remembered, terms
from logicprob.syntax.trees import Node, Term

Pair = frozenset[Term]


@remembered
def is_invented(term: Node) -> bool:
    """Whether it has in it a witness, or someone else whom nobody has named."""
    return any(map(is_witness, terms(term)))


def earlier_equals(
    pairs: Iterable[Pair], is_fixed: Callable[[Term], bool], may_be_equal: Callable[[Term, Term], bool]
) -> dict[Term, list[Term]]:
    """For each term, those that it may copy. A fixed term, such as a numeral, copies nothing."""
    near: defaultdict[Term, set[Term]] = defaultdict(set)
    for first, second in pairs:
        near[first].add(second)
        near[second].add(first)
    order = _by_maximum_cardinality(near, is_fixed)
    found = {}
    for term in reversed(order):
        if not is_fixed(term):
            earlier = found[term] = sorted((t for t in near[term] if order[t] < order[term]), key=order.__getitem__)
            for first, second in combinations(earlier, 2) if earlier and not is_fixed(earlier[-1]) else ():
                if may_be_equal(first, second):
                    near[second].add(first)
    return found


def _by_maximum_cardinality(near: dict[Term, set[Term]], is_fixed: Callable[[Term], bool]) -> dict[Term, int]:
    """Simple terms first, and of those the one with most neighbours placed: a chordal graph then needs no new edge."""
    placed: dict[Term, int] = {}
    counts = dict.fromkeys(near, 0)
    by_digest = {term.digest: term for term in near}
    queue: list[tuple[bool, bool, int, int, int]] = []

    def offer(term: Term) -> None:
        heappush(queue, (not is_fixed(term), is_invented(term), term.depth, -counts[term], term.digest))

    for term in near:
        offer(term)
    while queue:
        if (term := by_digest[heappop(queue)[-1]]) not in placed:
            placed[term] = len(placed)
            for other in near[term] - placed.keys():
                counts[other] += 1
                offer(other)
    return placed
