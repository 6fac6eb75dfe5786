"""From diagrams to a trellis: a state is what is left of each diagram once the earlier variables are decided."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from logicprob.beliefs.diagrams import ONE, ZERO, Coin, Decision, Diagram, TooLarge, Workbench, support
from logicprob.solvers.trellis import Layer, Trellis, pruned

Monomial = tuple[int, ...]

MAX_CELLS = 30_000_000  # edges, each counted once for every diagram that is under way there
_FEW = 6  # variables; in a larger region, only single ones are compared with other regions


def lay_out(
    order: Sequence[int],
    coins: Sequence[Coin],
    weights: Iterable[Diagram],
    events: Mapping[int, Diagram],
    max_states: int,
) -> Trellis:
    """A layer for each variable. `weights` are logarithms, and `events` have values 1, −1 and 0."""
    numbers = [None] * len(factors := list(weights)) + list(events)
    factors += events.values()
    place = {variable: number for number, variable in enumerate(order)}
    touching: list[list[int]] = [[] for _ in range(max(len(order), 1))]
    last = []
    for number, factor in enumerate(factors):
        places = [place[variable] for variable in support(factor)] or [0]
        last.append(max(places))
        for position in places:
            touching[position].append(number)
    bench, cells = Workbench(float("inf")), 0
    remains: list[list[Diagram]] = [[factor] for factor in factors]
    under_way: dict[int, int] = {}  # each diagram's column in the states
    states, trellis = np.zeros((1, 0), dtype=np.int32), []
    for position, touched in enumerate(touching):
        variable = order[position] if order else -1
        width = len(under_way)
        for number in touched:
            under_way.setdefault(number, len(under_way))
        if len(states) > max_states or (cells := cells + 2 * len(states) * len(under_way)) > MAX_CELLS:
            raise TooLarge
        edges = np.zeros((len(states), 2, len(under_way)), dtype=np.int32)
        edges[:, :, :width] = states[:, None]
        log_weight = np.tile(coins[variable] if order else (ONE, ZERO), (len(states), 1))
        settled = [number for number in touched if numbers[number] is not None]
        outcomes = np.zeros((len(states), 2, len(settled)), dtype=np.int8)
        for number in touched:
            now = edges[:, 0, under_way[number]]
            remains[number], following, values = _advance(bench, remains[number], variable)
            if numbers[number] is None:
                log_weight += values[now]
            else:
                outcomes[:, :, settled.index(number)] = values[now]
            edges[:, :, under_way[number]] = following[now]
        going_on = [number for number in under_way if last[number] > position]
        possible = log_weight > ZERO
        if not possible.any():
            return []
        following = np.zeros(possible.shape, dtype=np.intp)
        states, following[possible] = _distinct(edges[possible][:, [under_way[number] for number in going_on]])
        under_way = {number: column for column, number in enumerate(going_on)}
        trellis.append(Layer(following, log_weight, np.array([numbers[n] for n in settled], dtype=np.intp), outcomes))
    return pruned(trellis)


def _advance(bench: Workbench, remains: list[Diagram], variable: int) -> tuple[list[Diagram], np.ndarray, np.ndarray]:
    """What can be left after this variable, which of those each becomes, and the value of any that ends here."""
    after: dict[Diagram, int] = {}
    following, values = [], []
    for diagram in remains:
        if not isinstance(diagram, Decision) or diagram.variable > variable:
            branches = diagram, diagram
        elif diagram.variable == variable:
            branches = diagram.low, diagram.high
        else:
            branches = bench.restrict(diagram, {variable: False}), bench.restrict(diagram, {variable: True})
        following.append([after.setdefault(b if isinstance(b, Decision) else 0.0, len(after)) for b in branches])
        values.append([0.0 if isinstance(branch, Decision) else branch for branch in branches])
    return list(after), np.array(following), np.array(values)


def _distinct(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sorting a 64-bit hash of each row is many times faster than sorting the rows."""
    _, first, which = np.unique(rows @ _mixers(rows.shape[1]), return_index=True, return_inverse=True)
    return rows[first], which


@cache
def _mixers(count: int) -> np.ndarray:
    return np.random.default_rng(0).integers(1 << 63, size=count)


class Regions(NamedTuple):
    """Independent copies of small sets of variables, in one trellis. They stand for one world as far as they agree.

    The events after the given ones are the `copies`: each is the product of some variables, taken as ±1.
    """

    trellis: Trellis
    copies: list[Monomial]


def regions(
    coins: Sequence[Coin], weights: Sequence[Diagram], events: Sequence[Diagram], level: int, max_states: int
) -> Regions:
    """At level k, each diagram is whole in a region, and the copies are of up to 2k variables."""
    scopes = [support(diagram) for diagram in (*weights, *events)]
    homes = _homes(scopes)
    for size in range(2, level + 1):
        homes = _joined(homes, 4 * size)
    members = defaultdict(list)
    for number, home in enumerate(homes):
        members[home].append(number)
    bench, trellis, copies = Workbench(float("inf")), [], list[Monomial]()
    for home, numbers in members.items():
        order = sorted(home)
        own = {number - len(weights): events[number - len(weights)] for number in numbers if number >= len(weights)}
        small = [part for part in (sorted(scopes[number]) for number in numbers) if len(part) <= _FEW]
        sets = {m for part in small for size in range(2, 2 * level + 1) for m in combinations(part, size)}
        for monomial in [*((variable,) for variable in order), *sorted(sets)]:
            own[len(events) + len(copies)] = _parity(bench, monomial)
            copies.append(monomial)
        layers = lay_out(order, coins, [weights[n] for n in numbers if n < len(weights)], own, max_states)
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


def _parity(bench: Workbench, variables: Monomial) -> Diagram:
    even: Diagram = 1.0
    odd: Diagram = -1.0
    for variable in reversed(variables):
        even, odd = bench.decide(variable, odd, even), bench.decide(variable, even, odd)
    return even
