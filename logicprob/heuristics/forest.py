"""Decision diagrams over fair coins, built many at once and a variable at a time.

The recursive diagrams of `beliefs` suit many small functions. A circuit needs millions of nodes, and breadth first,
in arrays, is ten times as fast. A diagram is a literal: twice a node's number, plus 1 if it is negated.
"""

from collections import defaultdict
from heapq import heappop, heappush

import numpy as np
from numpy.typing import NDArray

from logicprob.heuristics.gates import FALSE, TINY, TRUE
from logicprob.solvers.problem import Array

Ints = NDArray[np.int64]

ABANDONED = 2  # node 1 stands for a result that took too many steps
_VISIT = 600  # steps that cost as much as starting on a variable
_MASK = (1 << 31) - 1


class Forest:
    """Variable 0 is tested first. At most `steps` steps are taken in all."""

    def __init__(self, variables: int, steps: int) -> None:
        self.steps, self.count = steps, 2
        room = 2 + variables + steps  # memory is not touched until it is used
        self.levels, self.children = np.zeros(room, np.int32), np.zeros((room, 2), np.int32)
        self.chances = np.zeros(2 * room)  # by literal
        self.levels[:2], self.chances[TRUE] = variables, 1
        self.tables = [(np.array([np.iinfo(np.int64).max]), np.zeros(1, np.int32))] * variables
        self.variables = [int(self._make(level, np.array([FALSE]), np.array([TRUE]))[0]) for level in range(variables)]

    def odds(self, diagrams: Ints) -> Array:
        return np.column_stack([self.chances[diagrams ^ 1], self.chances[diagrams]])

    def apply(self, parity: Ints, left: Ints, right: Ints) -> Ints:
        """XOR where `parity` is 1, and AND elsewhere. If steps run short, the costliest are ABANDONED."""
        batch = _Batch(self)
        roots = batch.ask(parity, left, right, np.arange(len(left)))
        allowance, spent, layers = self.steps // 3, np.zeros(len(left), np.int64), []
        while batch.levels and self.steps > _VISIT:
            level, keys, owners, places, copies = batch.take()
            spent += np.bincount(owners, minlength=len(spent))
            live = spent[owners] <= (allowance if spent.sum() <= allowance else allowance // len(spent))
            live &= np.count_nonzero(live) <= self.steps - _VISIT
            keys, owners = keys[live], owners[live]
            self.steps -= len(keys) + _VISIT
            halves = self._split(keys >> 31 & _MASK, level), self._split(keys & _MASK, level)
            layers.append((level, places, copies, live, batch.ask((keys >> 62).repeat(2), *halves, owners.repeat(2))))
        results = np.concatenate(batch.answers)
        for level, places, copies, live, span in reversed(layers):
            made = np.full(len(live), ABANDONED)
            made[live] = self._make(level, results[span][::2], results[span][1::2])
            results[places] = made[copies]
        return results[roots]

    def _split(self, diagrams: Ints, level: int) -> Ints:
        """Each diagram with the variable false, then true."""
        nodes = diagrams >> 1
        below = self.children.take(nodes, axis=0) ^ (diagrams & 1)[:, None]
        return np.where((self.levels[nodes] == level)[:, None], below, diagrams[:, None]).ravel()

    def _make(self, level: int, low: Ints, high: Ints) -> Ints:
        """A node's low branch is never negated, so each function has one literal."""
        made = np.where(high == ABANDONED, high, low)
        real = np.flatnonzero((low != high) & (made != ABANDONED))
        sign = low[real] & 1
        keys, copies = np.unique((low[real] ^ sign) << 31 | (high[real] ^ sign), return_inverse=True)
        old_keys, old_nodes = self.tables[level]
        places = old_keys.searchsorted(keys)
        nodes, new = old_nodes[places], np.flatnonzero(old_keys[places] != keys)
        if len(new):
            start, self.count = self.count, self.count + len(new)
            nodes[new], keys = np.arange(start, self.count), keys[new]
            self.tables[level] = np.insert(old_keys, places[new], keys), np.insert(old_nodes, places[new], nodes[new])
            low, high = keys >> 31, keys & _MASK
            self.levels[start : self.count], self.children[start : self.count] = level, np.column_stack([low, high])
            chances = (self.odds(low ^ 1) + self.odds(high ^ 1)).ravel() / 2
            self.chances[2 * start : 2 * self.count] = np.maximum(chances, TINY)
        made[real] = 2 * nodes[copies] + sign
        return made


class _Batch:
    """Operations that wait for their first variable's turn. Each has a place in `answers`, and a gate that owns it."""

    def __init__(self, forest: Forest) -> None:
        self.forest, self.count = forest, 0
        self.answers: list[Ints] = []
        self.levels: list[int] = []
        self.waiting: defaultdict[int, list[Ints]] = defaultdict(list)

    def ask(self, parity: Ints, left: Ints, right: Ints, owners: Ints) -> slice:
        left, right = np.minimum(left, right), np.maximum(left, right)
        constant, alike = left <= TRUE, left ^ right <= 1
        settled = np.where(parity, left ^ right, np.where(constant, left * right, left * (left == right)))
        self.answers.append(np.where(constant | alike, settled, ABANDONED))
        span = slice(self.count, self.count + len(left))
        self.count = span.stop
        rest = np.flatnonzero(~(constant | alike))
        levels = np.minimum(self.forest.levels[left[rest] >> 1], self.forest.levels[right[rest] >> 1])
        order = levels.astype(np.min_scalar_type(self.forest.levels[0])).argsort(kind="stable")
        levels, rest = levels[order], rest[order]
        rows = np.array([parity[rest] << 62 | left[rest] << 31 | right[rest], owners[rest], rest + span.start])
        starts = np.flatnonzero(np.diff(levels, prepend=-1)).tolist()
        for level, start, end in zip(levels[starts].tolist(), starts, [*starts[1:], None], strict=False):
            if level not in self.waiting:
                heappush(self.levels, level)
            self.waiting[level].append(rows[:, start:end])
        return span

    def take(self) -> tuple[int, Ints, Ints, Ints, Ints]:
        """The next variable, its distinct operations and their owners, and which of them each place wants."""
        level = heappop(self.levels)
        keys, owners, places = np.concatenate(self.waiting.pop(level), axis=1)
        distinct, copies = np.unique(keys, return_inverse=True)
        charged = np.empty_like(distinct)
        charged[copies] = owners
        return level, distinct, charged, places, copies
