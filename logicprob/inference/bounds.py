"""What stated probabilities alone allow, with no prior: linear programs over every distribution on the worlds."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import log2
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from logicprob.errors import LimitExceeded
from logicprob.inference.graph import Factor, TooLarge
from logicprob.inference.layout import Event, Monomial, lay_out, regions
from logicprob.inference.queries import Level
from logicprob.solvers.trellis import Score, applying

if TYPE_CHECKING:
    from logicprob.solvers.flows import Program, Row

AUTO_STATES, EXACT_STATES = 1 << 11, 1 << 15
_ALWAYS, _ASKED, _STATED = range(3)  # the numbers of the events; those that are stated come last


class Demand(NamedTuple):
    """Where the event applies, it comes true with a chance from `low` to `high`."""

    event: Event
    low: Fraction
    high: Fraction

    def scores(self, number: int) -> list[Score]:
        """For a point, one score that must average 0. For an interval, those that must average at least 0."""
        _, low, high = self
        if low == high:
            return [Score(number, 1 - low, -low)] if 0 < low < 1 else []
        return [Score(number, 1 - low, -low)] * (low > 0) + [Score(number, high - 1, high)] * (high < 1)


@lru_cache(maxsize=1 << 14)
def _row(score: Score) -> "Row":
    """Scaled, so that a solver does not take the small side for zero."""
    scale = Fraction(2) ** round(-log2(abs(score.if_true * score.if_false)) / 2)
    return (Score(score.event, score.if_true * scale, score.if_false * scale),)


def _program(
    allowed: Sequence[Factor], demands: Sequence[Demand], asked: Event, level: int | None, max_states: int
) -> "Program":
    """Over whole worlds or, at a `level`, over regions that need only agree on their moments. Raises `TooLarge`."""
    from logicprob.solvers.flows import Program  # scipy's optimisers are slow to import

    events = [Factor((), np.ones(())), asked, *(demand.event for demand in demands)]
    if level is None:
        layers, copies = lay_out(allowed, dict(enumerate(events)), max_states), list[Monomial]()
    else:
        layers, copies = regions(allowed, events, level, max_states)
    at_least, equal = list["Row"](), list["Row"]()
    for number, demand in enumerate(demands, _STATED):
        (equal if demand.low == demand.high else at_least).extend(map(_row, demand.scores(number)))
    first: dict[Monomial, int] = {}
    for number, monomial in enumerate(copies, len(events)):
        if first.setdefault(monomial, number) != number:
            equal.append((Score(number, 1, -1), Score(first[monomial], -1, 1)))
    return Program(layers, len(events) + len(copies), at_least, equal)


def bounds(
    allowed: Sequence[Factor], demands: Sequence[Demand], asked: Event, level: Level
) -> tuple[float, float, Level]:
    """The least and greatest chance of the event where it applies, and the level at which they were found."""
    from logicprob.solvers.flows import ranges

    for attempt in [None, 2, 1] if level == "auto" else [None if level == "exact" else level]:
        try:
            found = _program(allowed, demands, asked, attempt, AUTO_STATES if level == "auto" else EXACT_STATES)
        except TooLarge:
            continue
        low, high = (float(f"{end:.12g}") for end in ranges(found, _ASKED, _ALWAYS)) if found.trellis else (0.0, 1.0)
        return min(low, high), max(low, high), attempt or "exact"
    if level == "exact":
        raise LimitExceeded(
            f'exact bounds may take {EXACT_STATES:,} states at once, and these take more; use level="auto"'
        )
    return 0.0, 1.0, 1


def is_infeasible(
    allowed: Sequence[Factor], demands: Sequence[Demand], evidence: Event, optional: Sequence[bool]
) -> bool:
    """Whether the demands provably cannot hold while the evidence, and each of their events, may apply.

    The event of an `optional` demand need not, if it applies in no world at all.
    """
    from logicprob.solvers.flows import refutes

    for level in (None, 1):
        try:
            found = _program(allowed, demands, evidence, level, AUTO_STATES)
        except TooLarge:
            continue
        possible = applying(found.trellis)
        needed = [_ASKED, *(n for n, excused in enumerate(optional, _STATED) if n in possible or not excused)]
        return not possible.issuperset(needed) or refutes(found, needed, _ALWAYS)
    return False
