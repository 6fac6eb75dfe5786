"""From factors to a trellis: variables are decided in turn, and a state is the values that later factors need."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from heapq import heappop, heappush
from itertools import combinations, count, product
from typing import NamedTuple

import numpy as np

from logicprob.inference.graph import ZERO, Factor, TooLarge, sizes
from logicprob.solvers.trellis import Layer, Trellis, pruned

Event = Factor  # whose table holds 1 where it comes true, −1 where it comes false, and 0 where it does not apply
Monomial = tuple[tuple[int, int], ...]  # a product of signs: for each variable and value, 1 if it has that value, or −1

_FEW = 6  # variables; in a larger region, only single ones are compared with other regions


def lay_out(
    weights: Sequence[Factor], events: Mapping[int, Event], max_states: int, first: Sequence[int] = ()
) -> Trellis:
    """A layer for each variable, starting with the `first`. It is empty if no world has any weight."""
    tables = [*weights, *events.values()]
    numbers = [None] * len(weights) + list(events)
    counts = sizes(tables) or {-1: 1}
    order = _order([own.scope for own in tables], first) or [-1]
    place = {variable: number for number, variable in enumerate(order)}
    ending, needed_until = defaultdict(list), dict(place)
    for number, (scope, _) in enumerate(tables):
        ending[end := max((place[variable] for variable in scope), default=0)].append(number)
        needed_until |= {variable: max(needed_until[variable], end) for variable in scope}
    frontier: dict[int, np.ndarray] = {}  # each variable's value in each state
    states, trellis = 1, []
    for position, variable in enumerate(order):
        if states > max_states:
            raise TooLarge
        shape = states, counts[variable]
        values = {other: own[:, None] for other, own in frontier.items()} | {variable: np.arange(shape[1])[None]}
        settled = [number for number in ending[position] if numbers[number] is not None]
        log_weight, outcomes = np.zeros(shape), np.zeros((*shape, len(settled)), dtype=np.int8)
        for number in ending[position]:
            entries = tables[number].table[tuple(values[other] for other in tables[number].scope)]
            if numbers[number] is None:
                log_weight += entries
            else:
                outcomes[:, :, settled.index(number)] = entries
        possible = log_weight > ZERO
        if not possible.any():
            return []
        kept = {v: np.broadcast_to(own, shape)[possible] for v, own in values.items() if needed_until[v] > position}
        # Sorting a 64-bit hash of each state is many times faster than sorting the states.
        hashes = np.zeros(possible.sum(), dtype=np.int64)
        for own in kept.values():
            hashes = hashes * 6364136223846793005 + own
        following = np.zeros(shape, dtype=np.intp)
        _, examples, following[possible] = np.unique(hashes, return_index=True, return_inverse=True)
        frontier, states = {other: own[examples] for other, own in kept.items()}, len(examples)
        trellis.append(Layer(following, log_weight, np.array([numbers[n] for n in settled], dtype=np.intp), outcomes))
    return pruned(trellis)


def _order(scopes: Sequence[tuple[int, ...]], first: Sequence[int]) -> list[int]:
    """The factor that is nearest to being finished is finished next, so that few variables are needed at once."""
    using = defaultdict(list)
    for number, scope in enumerate(scopes):
        for variable in scope:
            using[variable].append(number)
    missing, ticks = [set(scope) for scope in scopes], count()
    order: dict[int, None] = {}
    queue: list[tuple[int, int, int]] = []

    def take(variable: int) -> None:
        order[variable] = None
        for number in using[variable]:
            missing[number].discard(variable)
            heappush(queue, (len(missing[number]), next(ticks), number))

    for variable in first:
        take(variable)
    for start in sorted(using):
        while queue or start not in order:
            for variable in sorted(missing[heappop(queue)[2]])[:1] if queue else [start]:
                take(variable)
    return list(order)


class Regions(NamedTuple):
    """Independent copies of small sets of variables, in one trellis. They stand for one world as far as they agree.

    The events after the given ones are the `copies`, each a monomial of one region.
    """

    trellis: Trellis
    copies: list[Monomial]


def regions(weights: Sequence[Factor], events: Sequence[Event], level: int, max_states: int) -> Regions:
    """At level k, each table is whole in a region, and the copies are of up to 2k variables."""
    tables = [*weights, *events]
    counts, homes = sizes(tables), _homes([frozenset(own.scope) for own in tables])
    for size in range(2, level + 1):
        homes = _joined(homes, 4 * size)
    members = defaultdict(list)
    for number, home in enumerate(homes):
        members[home].append(number)
    trellis, copies = [], list[Monomial]()
    for home, numbers in members.items():
        own = {number - len(weights): tables[number] for number in numbers if number >= len(weights)}
        small = [tables[number].scope for number in numbers if len(tables[number].scope) <= _FEW]
        sets = {chosen for scope in small for size in range(2, 2 * level + 1) for chosen in combinations(scope, size)}
        for scope in [*((variable,) for variable in sorted(home)), *sorted(sets)]:
            for values in product(*(range(1, counts[variable]) for variable in scope)):
                signs = np.ones(())
                for variable, value in zip(scope, values, strict=True):
                    signs = np.multiply.outer(signs, np.where(np.arange(counts[variable]) == value, 1, -1))
                own[len(events) + len(copies)] = Factor(scope, signs)
                copies.append(tuple(zip(scope, values, strict=True)))
        layers = lay_out([weights[number] for number in numbers if number < len(weights)], own, max_states)
        if not layers:
            return Regions([], [])
        trellis += layers
    return Regions(trellis, copies)


def _homes(scopes: list[frozenset[int]]) -> list[frozenset[int]]:
    """For each set, a largest one that holds it."""
    holding: defaultdict[int, list[frozenset[int]]] = defaultdict(list)
    home = {}
    for scope in sorted(dict.fromkeys(scopes), key=len, reverse=True):
        home[scope] = next((other for other in holding[min(scope, default=-1)] if scope <= other), scope)
        for variable in scope if home[scope] is scope else ():
            holding[variable].append(scope)
    return [home[scope] for scope in scopes]


def _joined(homes: list[frozenset[int]], most: int) -> list[frozenset[int]]:
    """Overlapping sets united, up to so many variables."""
    unions: list[set[int]] = []
    place = {}
    for home in sorted(set(homes), key=lambda scope: sorted(scope, reverse=True)):
        fitting = [union for union in unions if not union.isdisjoint(home) and len(union | home) <= most]
        if not fitting:
            unions.append(set())
        place[home] = max(fitting, key=lambda union: len(union & home), default=unions[-1])
        place[home] |= home
    return [frozenset(place[home]) for home in homes]
