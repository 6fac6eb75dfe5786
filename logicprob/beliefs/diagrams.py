"""Decision diagrams: functions of Boolean variables, stored with shared parts.

Values are logarithms, since 2,000 observations have a likelihood that no float can hold. A sentence is a
diagram whose values are ONE and ZERO.
"""

from collections.abc import Callable, Container, Iterable, Mapping
from math import exp, inf, log1p
from typing import Any

ONE, ZERO = 0.0, -inf
Coin = tuple[float, float]  # log probabilities of false and true


class Decision:
    """`low` if the variable is false, else `high`. Lower-numbered variables are tested first."""

    __slots__ = ("high", "low", "variable")

    def __init__(self, variable: int, low: "Diagram", high: "Diagram") -> None:
        self.variable, self.low, self.high = variable, low, high


Diagram = Decision | float
_released: Any = None


class TooLarge(Exception):
    """The work allowed has been used up."""


def log_sum(a: float, b: float) -> float:
    a, b = (a, b) if a > b else (b, a)
    return a if b == ZERO else a + log1p(exp(b - a))


def coin(log_odds: float) -> Coin:
    return -log_sum(0, log_odds), -log_sum(0, -log_odds)


def decisions(roots: Iterable[Diagram]) -> list[Decision]:
    found = [root for root in dict.fromkeys(roots) if isinstance(root, Decision)]
    seen = set(found)
    for node in found:
        for child in (node.low, node.high):
            if isinstance(child, Decision) and child not in seen:
                seen.add(child)
                found.append(child)
    return found


def support(diagram: Diagram) -> frozenset[int]:
    return frozenset([node.variable for node in decisions([diagram])])


def largest(diagram: Diagram) -> float:
    children = [diagram, *(child for node in decisions([diagram]) for child in (node.low, node.high))]
    return max(child for child in children if not isinstance(child, Decision))


class Workbench:
    """Builds diagrams, and raises `TooLarge` after `budget` steps."""

    def __init__(self, budget: float) -> None:
        self.budget = budget
        self.nodes: dict[tuple[int, Diagram, Diagram], Decision] = {}

    def spend(self, steps: float) -> None:
        self.budget -= steps
        if self.budget < 0:
            raise TooLarge

    def decide(self, variable: int, low: Diagram, high: Diagram) -> Diagram:
        self.budget -= 1  # as `spend` does, in the one place where a call would be felt
        if self.budget < 0:
            raise TooLarge
        if low == high:
            return low
        key = variable, low, high
        node = self.nodes.get(key)
        if node is None:
            node = self.nodes[key] = Decision(variable, low, high)
        return node

    def literal(self, variable: int, sign: bool) -> Diagram:
        return self.decide(variable, ZERO, ONE) if sign else self.decide(variable, ONE, ZERO)

    def agreement(self, variables: Iterable[int], answer: int) -> Diagram:
        """The sentence that `answer`, the last variable of all, is true just when all of these are."""
        diagram = self.literal(answer, True)
        for variable in sorted(set(variables), reverse=True):
            diagram = self.decide(variable, self.literal(answer, False), diagram)
        return diagram

    def combine(
        self, first: Diagram, second: Diagram, shortcut: Callable[[Diagram, Diagram], Diagram | None]
    ) -> Diagram:
        """Apply an operation pointwise. `shortcut` gives its result where it can, and always for two values."""
        done: dict[tuple[Diagram, Diagram], Diagram] = {}
        decide = self.decide

        def visit(f: Diagram, g: Diagram) -> Diagram:
            result = shortcut(f, g)
            if result is None:
                result = done.get((f, g))
            if result is None:
                if not isinstance(f, Decision) or (isinstance(g, Decision) and g.variable < f.variable):
                    assert isinstance(g, Decision)
                    result = decide(g.variable, visit(f, g.low), visit(f, g.high))
                elif not isinstance(g, Decision) or f.variable < g.variable:
                    result = decide(f.variable, visit(f.low, g), visit(f.high, g))
                else:
                    result = decide(f.variable, visit(f.low, g.low), visit(f.high, g.high))
                done[f, g] = result
            return result

        try:
            return visit(first, second)
        finally:
            visit = _released  # or it would hold itself, and all the steps, until the next garbage collection

    def times(self, first: Diagram, second: Diagram) -> Diagram:
        return self.combine(first, second, _product)

    def plus(self, first: Diagram, second: Diagram) -> Diagram:
        return self.combine(first, second, _sum)

    def product(self, factors: Iterable[Diagram]) -> Diagram:
        """Multiplies neighbours in pairs, so that no factor is dragged through a large diagram alone."""
        level = sorted(factors, key=lambda f: -f.variable if isinstance(f, Decision) else 0) or [ONE]
        while len(level) > 1:
            level = [self.times(*level[i : i + 2]) for i in range(0, len(level) - 1, 2)] + level[len(level) & ~1 :]
        return level[0]

    def rewrite(
        self,
        diagram: Diagram,
        variables: Container[int] = (),
        merge: Callable[[int, Diagram, Diagram], Diagram] | None = None,
        value: Callable[[float], Diagram] = float,
    ) -> Diagram:
        """Rebuild from the bottom, changing each value and merging the two branches of the given variables."""
        done: dict[Diagram, Diagram] = {}

        def visit(f: Diagram) -> Diagram:
            if not isinstance(f, Decision):
                return value(f)
            result = done.get(f)
            if result is None:
                join = merge if merge is not None and f.variable in variables else self.decide
                result = done[f] = join(f.variable, visit(f.low), visit(f.high))
            return result

        try:
            return visit(diagram)
        finally:
            visit = _released

    def complement(self, sentence: Diagram) -> Diagram:
        return self.rewrite(sentence, value=lambda v: ONE if v == ZERO else ZERO)

    def power(self, diagram: Diagram, exponent: int) -> Diagram:
        """Zero stays zero whatever the exponent: what is impossible is not divided by."""
        return self.rewrite(diagram, value=lambda v: v if v in (ZERO, ONE) else v * exponent)

    def restrict(self, diagram: Diagram, values: Mapping[int, bool]) -> Diagram:
        return self.rewrite(diagram, values, lambda variable, low, high: high if values[variable] else low)

    def exists(self, sentence: Diagram, variables: Container[int]) -> Diagram:
        return self.rewrite(sentence, variables, lambda _, low, high: self.combine(low, high, _disjunction))

    def average(self, diagram: Diagram, coins: Mapping[int, Coin]) -> Diagram:
        """The expected value, with each of these variables decided by its coin."""

        def merge(variable: int, low: Diagram, high: Diagram) -> Diagram:
            tails, heads = coins[variable]

            def mix(f: Diagram, g: Diagram) -> Diagram | None:
                if f == g:
                    return f
                return None if isinstance(f, Decision) or isinstance(g, Decision) else log_sum(f + tails, g + heads)

            return self.combine(low, high, mix)

        return self.rewrite(diagram, coins, merge)


def _product(f: Diagram, g: Diagram) -> Diagram | None:
    if isinstance(f, Decision):
        return f if g == ONE else ZERO if g == ZERO else None
    if isinstance(g, Decision):
        return g if f == ONE else ZERO if f == ZERO else None
    return f + g


def _sum(f: Diagram, g: Diagram) -> Diagram | None:
    return None if isinstance(f, Decision) or isinstance(g, Decision) else log_sum(f, g)


def _disjunction(f: Diagram, g: Diagram) -> Diagram | None:
    return f if g == ZERO or f == ONE or f is g else g if f == ZERO or g == ONE else None
