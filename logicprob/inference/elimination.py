"""Variable elimination: multiply the factors that share a variable, sum it out, and go on to the next."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Sequence
from heapq import heapify, heappop, heappush
from itertools import count
from math import log2

import numpy as np

from logicprob.inference.graph import ZERO, Factor, Plate, TooLarge, product, renamed, restricted, sizes

_QUICK = 50_000  # entries; a plan that makes no more is not worth improving on
_UNROLLED = 40  # copies of a plate that may be written out one by one


def plan(factors: Sequence[Factor], keep: Container[int], widest: float) -> tuple[list[int], bool]:
    """An order in which to eliminate variables, and whether it takes all of them but those to `keep`.

    It stops where the next step would make a table of over `widest` entries.
    """
    order, cost, complete = _greedy(factors, keep, widest, min_fill=False)
    if widest > _QUICK and (cost > 10 * _QUICK or not complete):
        other, other_cost, other_complete = _greedy(factors, keep, widest, min_fill=True)
        if other_complete and (not complete or other_cost < cost):
            return other, True
    return order, complete


def _greedy(
    factors: Sequence[Factor], keep: Container[int], widest: float, min_fill: bool
) -> tuple[list[int], float, bool]:
    """Next is the variable that makes the smallest table or, with `min_fill`, joins the fewest strangers."""
    bits = {variable: log2(size) for variable, size in sizes(factors).items()}
    near: dict[int, set[int]] = {variable: set() for variable in bits}
    for own in factors:
        for variable in own.scope:
            near[variable].update(own.scope)
    width = {variable: sum([bits[other] for other in own]) for variable, own in near.items()}
    limit = log2(widest) + 1e-6

    def score(variable: int) -> float:
        if width[variable] > limit:
            return 1e9
        own = near[variable]
        return round(width[variable], 6) + (100 * sum([len(own - near[other]) for other in own]) if min_fill else 0)

    scores = {variable: score(variable) for variable in near if variable not in keep}
    queue = [(value, -variable) for variable, value in scores.items()]
    heapify(queue)
    order, cost = [], 0.0
    while queue:
        value, negated = heappop(queue)
        if scores.get(variable := -negated) != value:
            continue
        if width[variable] > limit:
            break
        order.append(variable)
        cost += 2 ** width[variable]
        del scores[variable]
        neighbours = near.pop(variable) - {variable}
        for other in neighbours:
            new = neighbours - near[other]
            near[other] |= new
            near[other].remove(variable)
            width[other] += sum([bits[added] for added in new]) - bits[variable]
        for other in neighbours & scores.keys():
            scores[other] = score(other)
            heappush(queue, (scores[other], -other))
    return order, cost, not scores


def eliminate(factors: Iterable[Factor], order: Sequence[int]) -> list[Factor]:
    """The factors that are left once these variables are summed out, in this order."""
    place = {variable: number for number, variable in enumerate(order)}
    end = len(order)
    buckets: list[list[Factor]] = [[] for _ in range(end + 1)]
    for own in factors:
        buckets[min([place.get(variable, end) for variable in own.scope], default=end)].append(own)
    for number, variable in enumerate(order):
        (scope, table), buckets[number] = product(buckets[number]), []
        axis = scope.index(variable)
        rest = scope[:axis] + scope[axis + 1 :]
        summed = Factor(rest, _log_sum(table, axis))
        buckets[min([place.get(other, end) for other in rest], default=end)].append(summed)
    return buckets[end]


def _log_sum(table: np.ndarray, axis: int) -> np.ndarray:
    if table.size < 1000:
        return np.asarray(np.logaddexp.reduce(table, axis))
    top = np.maximum(table.max(axis, keepdims=True), -1e300)
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(np.exp(table - top).sum(axis)) + top.squeeze(axis))


def conditional(own: Factor, variable: int) -> Factor:
    """Scaled to add up to 1 over this variable, wherever it is not all zero."""
    totals = np.logaddexp.reduce(own.table, own.scope.index(variable), keepdims=True)
    return Factor(own.scope, own.table - np.where(totals > ZERO, totals, 0))


def sum_out(factors: Sequence[Factor], keep: Container[int], widest: float) -> list[Factor]:
    """Factors on the kept variables alone, whose product is the marginal. Raises `TooLarge`."""
    order, complete = plan(factors, keep, widest)
    if not complete:
        raise TooLarge
    return eliminate(factors, order)


def simplified(factors: Sequence[Factor], keep: Container[int]) -> list[Factor]:
    """With each variable fixed that some factor leaves only one value, again and again: unit propagation."""
    found = list(factors)
    using = defaultdict(list)
    for number, own in enumerate(found):
        for variable in own.scope:
            using[variable].append(number)
    waiting = [number for number, own in enumerate(found) if len(own.scope) == 1]
    for number in waiting:
        scope, table = found[number]
        possible = table > ZERO
        if not scope or possible.all():
            continue
        places = [set(indices.tolist()) for indices in possible.nonzero()]
        values = {v: own.pop() for v, own in zip(scope, places, strict=True) if len(own) == 1 and v not in keep}
        for other in dict.fromkeys(other for variable in values for other in using[variable]):
            found[other] = restricted(found[other], values)
            waiting.append(other)
    return found


def without_plates(
    factors: Sequence[Factor], plates: Collection[Plate], keep: Container[int], widest: float, unroll: bool = True
) -> tuple[list[Factor], list[Plate]]:
    """Lifted inference: a plate's variables are summed out once, and the result raised to the number of copies.

    Where that takes too wide a table, a few copies are written out instead. Also returns the plates that remain.
    """
    if not plates:
        return list(factors), []
    home = {variable: plate for plate in plates for variable in plate.variables}
    inside: dict[Plate | None, list[Factor]] = {plate: [] for plate in (None, *plates)}
    for own in factors:
        inside[next((home[variable] for variable in own.scope if variable in home), None)].append(own)
    found, remaining, fresh = inside[None], [], count(max(sizes(factors), default=0) + 1)
    for plate in plates:
        shared = sizes(inside[plate]).keys() - plate.variables
        own_factors = simplified(inside[plate], shared)
        is_few = unroll and plate.copies <= _UNROLLED
        order, complete = plan(own_factors, shared, widest**0.75 if is_few else widest)
        if complete:
            found += [Factor(scope, table * plate.copies) for scope, table in eliminate(own_factors, order)]
        elif is_few:
            for _ in range(plate.copies):
                names = {variable: variable for variable in shared} | dict(zip(plate.variables, fresh, strict=False))
                found += [renamed(own, names.__getitem__) for own in own_factors]
        else:
            # What is left with no variable of the plate's own is the same in each copy.
            found += [
                Factor(scope, table * (plate.copies if shared.issuperset(scope) else 1)) for scope, table in own_factors
            ]
            remaining.append(plate)
    return found, remaining
