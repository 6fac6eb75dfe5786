"""Deterministic functions of variables, as tables.

A function of few variables is one table. Where that would grow too large, its parts become *gates*: variables of
their own, each a function of earlier ones. So a long conjunction or sum is a chain of partial results.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from logicprob.errors import LimitExceeded
from logicprob.inference.graph import Factor, aligned, indicator

NARROW, WIDE = 1 << 6, 1 << 10  # entries in one table of truth values, and of other values
MAX_ENTRIES = 30_000_000


class Value(NamedTuple):
    """For each value of the variables in its scope, the `table` has the number of one of the `options`."""

    scope: tuple[int, ...]
    table: Any
    options: tuple[Any, ...] = (False, True)

    def __invert__(self) -> "Value":
        return Value(self.scope, ~self.table)


def constant(option: object) -> Value:
    return Value((), np.zeros((), dtype=np.intp), (option,))


Test = Value  # whose table holds truth values
YES, NO = Value((), np.array(True)), Value((), np.array(False))


def as_test(scope: tuple[int, ...], table: Any) -> Test:
    trues = np.count_nonzero(table)
    return NO if not trues else YES if trues == table.size else Value(scope, table)


def is_true(variable: int) -> Test:
    return Value((variable,), _IDENTITY)


def negation(test: Test) -> Test:
    return NO if test is YES else YES if test is NO else ~test


def as_factor(test: Test) -> Factor:
    return Factor(test.scope, indicator(test.table))


def together(parts: Sequence[Value | Factor]) -> tuple[tuple[int, ...], list[Any]]:
    """Their joint scope, and their tables shaped to broadcast over it."""
    scope = tuple(sorted({variable for part in parts for variable in part.scope}))
    return scope, [aligned(Factor(part.scope, part.table), scope) for part in parts]


_IDENTITY = np.array([False, True])


class Circuit:
    def __init__(self) -> None:
        self.sizes: list[int] = []
        self.gates: dict[int, Factor] = {}  # each has the gate itself as its last variable
        self.known: dict[object, int] = {}
        self.under: dict[int, frozenset[int]] = {}

    def copy(self) -> "Circuit":
        other = Circuit()
        vars(other).update({name: copy(value) for name, value in vars(self).items()})
        return other

    def variable(self, size: int) -> int:
        self.sizes.append(size)
        return len(self.sizes) - 1

    def size(self, parts: Iterable[Value]) -> int:
        return prod(self.sizes[variable] for variable in {variable for part in parts for variable in part.scope})

    def gate(self, value: Value) -> int:
        """A variable that has this value."""
        scope, table, options = value
        if len(scope) == 1 and len(table) == len(options) and (table == np.arange(len(table))).all():
            return scope[0]
        if (key := (scope, table.tobytes(), len(options))) not in self.known:
            _check(table.size * len(options))
            gate = self.known[key] = self.variable(len(options))
            self.gates[gate] = Factor((*scope, gate), indicator(table[..., None] == np.arange(len(options))))
        return self.known[key]

    def named(self, value: Value) -> Value:
        """The same, as a function of at most one variable."""
        if len(value.scope) < 2:
            return value
        table = _IDENTITY if value.table.dtype == bool else np.arange(len(value.options))
        return Value((self.gate(value),), table, value.options)

    def inputs(self, scope: Iterable[int]) -> frozenset[int]:
        """The variables, other than gates, on which these depend."""
        found: set[int] = set()
        for variable in scope:
            if variable in self.gates and variable not in self.under:
                self.under[variable] = self.inputs(self.gates[variable].scope[:-1])
            found.update(self.under.get(variable, (variable,)))
        return frozenset(found)

    def narrowed(self, parts: Sequence[Value], limit: int) -> list[Value]:
        """With the widest made into gates, until one table of them all is within the limit or no larger than theirs."""
        found = list(parts)
        while self.size(found) > max(limit, *(part.table.size for part in found)):
            wide = [place for place, part in enumerate(found) if len(part.scope) > 1]
            if not wide:
                break
            place = max(wide, key=lambda place: found[place].table.size)
            found[place] = self.named(found[place])
        _check(self.size(found))
        return found

    def all_of(self, tests: Iterable[Test], limit: int = NARROW) -> Test:
        open_tests = [test for test in tests if test is not YES]
        if any(test is NO for test in open_tests):
            return NO
        found, *rest = sorted(open_tests, key=lambda test: test.scope[::-1]) or [YES]
        for test in rest:
            scope, (first, second) = together(self.narrowed([found, test], limit))
            found = as_test(scope, first & second)
            if found is NO:
                break
        return found

    def any_of(self, tests: Iterable[Test], limit: int = NARROW) -> Test:
        return negation(self.all_of(map(negation, tests), limit))

    def apply(self, function: Callable[..., Any], parts: Sequence[Value]) -> Value:
        """The function of the parts' options."""
        _check(prod(len(part.options) for part in parts))
        numbers: dict[Any, int] = {}
        results = [numbers.setdefault(function(*own), len(numbers)) for own in product(*(p.options for p in parts))]
        if len(numbers) == 1:
            return constant(next(iter(numbers)))
        scope, tables = together(self.narrowed(parts, WIDE))
        table = np.reshape(results, [len(part.options) for part in parts])[tuple(t.astype(np.intp) for t in tables)]
        used, places = np.unique(table, return_inverse=True)
        options = tuple(map(list(numbers).__getitem__, used.tolist()))
        return Value(scope, places.reshape(table.shape), options) if len(options) > 1 else constant(options[0])

    def holds(self, function: Callable[..., bool], parts: Sequence[Value]) -> Test:
        scope, table, options = self.apply(function, parts)
        return as_test(scope, np.array(options)[table])

    def same(self, first: Value, second: Value) -> Test:
        """Whether the two have the same option."""
        places = {option: place for place, option in enumerate(second.options)}
        matching = np.array([places.get(option, -1) for option in first.options])
        if matching.max() < 0:
            return NO
        scope, (left, right) = together(self.narrowed([first, second], WIDE))
        return as_test(scope, np.asarray(matching[left] == right))

    def select(self, selector: Value, branches: Sequence[Value]) -> Value:
        """The branch whose number is the selector's option: a multiplexer."""
        fixed = [branch.options[0] for branch in branches]
        found = self.apply(fixed.__getitem__, [selector])
        for number, branch in enumerate(branches):
            if branch.scope:
                chosen = self.holds(number.__eq__, [selector])
                found = self.apply(lambda taken, new, old: new if taken else old, [chosen, branch, found])
        return found


def _check(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise LimitExceeded(
            f"one step of this would take {entries:,} combinations of values, and the limit is {MAX_ENTRIES:,}; "
            "give its terms smaller ranges"
        )
