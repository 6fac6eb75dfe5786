"""The evaluator: it looks for a solution of a system by following its plan, within a budget of steps.

It is three-valued. A search is *complete* only if it tried every value that could work and settled each, so that
finding nothing proves that there is nothing. An inner search with no bound may give up, which leaves the outer
point *doubtful*: no witness within a budget is no counterexample.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from math import gcd, inf

from logicprob.arithmetic.budget import Budget, OutOfSteps, TooLarge
from logicprob.arithmetic.integers import divisors, last_where, root_floors
from logicprob.arithmetic.plans import Bound, Plan, Step, plan_for
from logicprob.arithmetic.reading import Rules
from logicprob.arithmetic.sumsets import Sumsets
from logicprob.arithmetic.systems import Condition, Literal, System
from logicprob.arithmetic.values import Calculator, Point

Interval = tuple[int, float]  # both ends are included, and the upper may be infinite
_INNER_SHARE = 12  # an inner search with no bound gets this fraction of the allowance
_MOST_DOUBTS = 6  # points left unsettled before a search stops
_CUT = 30  # values that are tried of an endless range
_MOST_DOUBLINGS = 200  # in looking for the place where a growing polynomial changes sign


@dataclass
class Search:
    """How far a search went. It tried `cases` points, among them all that are within `side` of the box's corner.

    In `shared` of the cases an inner system had the same witness as in the case before.
    """

    solution: Point | None = None
    complete: bool = False
    side: int = 0
    cases: int = 0
    shared: int = 0
    doubtful: list[Point] = field(default_factory=list)

    @property
    def settled(self) -> int:
        return self.cases - len(self.doubtful)


def shell(intervals: list[Interval], inner: int, outer: int) -> Iterator[list[range]]:
    """Disjoint blocks of the points that are within `outer` of the corner, and not within `inner`."""

    def part(interval: Interval, start: int, stop: int) -> range:
        return range(interval[0] + start, int(min(interval[0] + stop - 1, interval[1])) + 1)

    if not intervals and not inner:
        yield []
    for axis, interval in enumerate(intervals):
        block = [part(each, 0, inner) for each in intervals[:axis]]
        block += [part(interval, inner, outer), *(part(each, 0, outer) for each in intervals[axis + 1 :])]
        if all(block):
            yield block


def covers(intervals: list[Interval], side: int) -> bool:
    """Whether no point of the box is as far as `side` from its corner."""
    empty = any(high < low for low, high in intervals)
    return empty or (side > 0 and all(high < low + side for low, high in intervals))


class Evaluator:
    def __init__(self, rules: Rules, budget: Budget) -> None:
        self.budget = budget
        self.calculator = Calculator(rules, budget, self._solution)
        self._sumsets = Sumsets(self.calculator)
        self._witnesses: dict[System, Point] = {}
        self._reuses = 0  # of a witness
        self._cuts = 0  # of an endless range, where a degenerate point left a variable with no bound

    def search(self, system: System, point: Point, search: Search) -> None:
        """Go on with the search, which keeps its progress if the budget runs out. The point has the free variables."""
        plan, point = plan_for(system), dict(point)
        truth = self.all_hold(plan.before, point)
        if truth is False:
            search.complete = True
            return
        with suppress(TooLarge):
            intervals = [self.interval(step, point) for step in plan.box]
            while not covers(intervals, search.side):
                self.budget.spend(5)
                outer = search.side + 1 + search.side // 8 if len(intervals) > 1 else 2 * search.side + 16
                for block in shell(intervals, search.side, outer):
                    for values in product(*block) if len(block) != 1 else zip(block[0]):
                        if self.try_point(plan, point, values, search, truth):
                            return
                        search.side += len(block) == 1
                search.side = outer
            search.complete = not search.doubtful

    def try_point(self, plan: Plan, point: Point, values: Iterable[int], search: Search, truth: bool | None) -> bool:
        """Try one point of the box, and say whether the search is over."""
        self.budget.spend(2)
        for step, value in zip(plan.box, values, strict=True):
            point[step.variable] = value
        reuses, cuts, left = self._reuses, self._cuts, self.budget.left
        try:
            found = self._extend(plan.within, plan.steps, point)
        except OutOfSteps:
            if left > self.budget.allowance // _INNER_SHARE:  # it was this point that used them up
                search.cases += 1
                search.doubtful.append({step.variable: point[step.variable] for step in plan.box})
            raise
        search.shared += self._reuses > reuses
        search.cases += 1
        if found and truth:
            search.solution = dict(point)
        elif found is not False and not (search.doubtful and self._cuts > cuts):  # cuts are cheap, and stop nothing
            search.doubtful.append({step.variable: point[step.variable] for step in plan.box})
        return search.solution is not None or len(search.doubtful) >= _MOST_DOUBTS

    def _extend(self, checks: tuple[Condition, ...], steps: tuple[Step, ...], point: Point) -> bool | None:
        """Whether the checks hold and the remaining variables can be found. If so, the point is left holding them."""
        truth = self.all_hold(checks, point)
        if truth is False or not steps:
            return truth
        step, settled = steps[0], True
        try:
            values, all_of_them = self._candidates(step, point)
        except TooLarge:
            return None
        for value in values:
            self.budget.spend(1)
            point[step.variable] = value
            if found := self._extend(step.checks, steps[1:], point):
                return truth
            settled &= found is False
        return False if settled and all_of_them else None

    def all_hold(self, conditions: Iterable[Condition], point: Point) -> bool | None:
        truth: bool | None = True
        for condition in conditions:
            try:
                if isinstance(condition, Literal):
                    if not self.calculator.holds(condition, point):
                        return False
                elif self._is_solvable(condition.system, point):
                    return False
            except TooLarge:
                truth = None
        return truth

    def _is_solvable(self, system: System, point: Point) -> bool:
        """The last witness is tried first, since neighbouring points often share one."""
        if not system.variables:
            if (truth := self.all_hold(system.conditions, point)) is None:
                raise TooLarge
            return truth
        if (truth := self._sumsets.is_solvable(system, point)) is not None:
            return truth
        if system in self._witnesses and self.all_hold(system.conditions, point | self._witnesses[system]):
            self._reuses += 1
            return True
        if (solution := self._solution(system, point)) is not None:
            self._witnesses[system] = {name: solution[name] for name in system.variables}
        return solution is not None

    def _solution(self, system: System, point: Point) -> Point | None:
        search = Search()
        if all(step.ceilings for step in plan_for(system).box):
            self.search(system, point, search)
        else:
            with self.budget.at_most(self.budget.allowance // _INNER_SHARE):
                self.search(system, point, search)
        if search.solution is None and not search.complete:
            raise TooLarge
        return search.solution

    def _candidates(self, step: Step, point: Point) -> tuple[Iterable[int], bool]:
        """Values to try, and whether no other could work. A source fails where its coefficients happen to be 0."""
        if step.equation and (roots := self.roots(step.equation, step.variable, point)) is not None:
            return roots, True
        if multiple := gcd(*(self.calculator.value(each, point) for each in step.multiples)):
            return divisors(multiple, self.budget), True
        low, high = self.interval(step, point)
        self._cuts += high == inf
        return (range(low, int(high) + 1), True) if high < inf else (range(low, low + _CUT), False)

    def interval(self, step: Step, point: Point) -> Interval:
        """It holds every value that the step's inequalities allow."""
        low, high = step.least, inf
        for floor in step.floors:
            if roots := self.roots(floor, step.variable, point):
                low = max(low, roots[0])
        for ceiling in step.ceilings:
            if (roots := self.roots(ceiling, step.variable, point)) is not None:
                last = max(roots, default=-1)
                if self.calculator.sign(ceiling.polynomial, point | {step.variable: last + 1}) < 0:
                    high = min(high, last)
                if len(roots) > 1 and self.calculator.sign(ceiling.polynomial, point | {step.variable: low}) < 0:
                    low = min((root for root in roots if root >= low), default=low)
        return low, high

    def roots(self, bound: Bound, name: str, point: Point) -> list[int] | None:
        """The floors of its roots in this variable, or None if that is unknown or every number is one."""
        if bound.coefficients is not None:
            self.budget.spend(2)
            values = {k: c for k, each in bound.coefficients.items() if (c := self.calculator.value(each, point))}
            return root_floors(values, self.budget) if values else None

        def sign(value: int) -> int:
            return self.calculator.sign(bound.polynomial, point | {name: value})

        final = 1 if bound.polynomial.grows_with({name}) else -1
        if sign(0) == final:
            return []
        high = next((1 << bits for bits in range(_MOST_DOUBLINGS) if sign(1 << bits) == final), None)
        return None if high is None else [last_where(lambda value: sign(value) != final, high // 2, high)]
