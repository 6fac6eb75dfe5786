"""How many solutions a system is expected to have, by the presumption of independence.

Points are sampled in shells of doubling size, and each is weighed by its chance of being a solution if the
conditions were independent: an equation weighs 1/|Δ|, where Δ is its step in the variable that is solved for; a
prime weighs 1/ln t; a divisor d weighs 1/d; and an inner system with r solutions expected is unsolvable with
chance exp(-r). Local factors correct for residues. That gives the solutions expected within the search and beyond.
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from math import exp, inf, prod
from random import Random
from statistics import fmean

from logicprob.arithmetic.budget import TooLarge
from logicprob.arithmetic.evaluator import Evaluator, Interval, covers, shell
from logicprob.arithmetic.odds import Expected
from logicprob.arithmetic.plans import Plan, Step, plan_for
from logicprob.arithmetic.polynomials import Polynomial
from logicprob.arithmetic.systems import Condition, Literal, System, Unsolvable
from logicprob.arithmetic.values import Point

_ROUNDS, _SAMPLES = 25, 4  # in each shell
_INNER_SAMPLES = 12  # of the witnesses in a bounded range
_SHELLS = 16  # past the search; more are sampled if the claim has large coefficients
_MOST_SHELLS = 100
_TREND_POINTS = 5  # at doubling distances
_MARGIN = 1.5  # by which a trend must overshoot, so that one that only tends to 0 does not count
_LEAST_LOG = 7.2  # the local factors to 47 can multiply the chance of a prime by this, which must not take it past 1
_CLEAR_GROWTH = 3  # from four shells to the next four
_PLENTY = 50  # expected witnesses


class Sampler:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self._calculator = evaluator, evaluator.calculator
        self._random = Random(0)
        self._promising: list[Point] = []

    def expected(self, system: System, side: int, local_factor: float) -> Expected | None:
        """For a search that got so far. None where nothing can be said of how the values are spread."""
        plan = plan_for(system)
        if "call" in system.ops:
            return self._by_trend(system, plan, side)
        intervals = [self._evaluator.interval(step, {}) for step in plan.box]
        sizes = (c.bit_length() for each in system.all_literals() for arg in each.args for _, c in arg.terms)
        searched = side.bit_length()
        more = min(max(_SHELLS, max(sizes, default=0) - searched + 4), _MOST_SHELLS)
        edges = [side >> k for k in range(searched, -1, -1)] + [max(side, 1) << k for k in range(bool(side), more)]
        shells = [(inner, outer) for inner, outer in pairwise(edges) if not covers(intervals, inner)]
        counts = self._counts(plan, intervals, shells)
        finished = len(counts) == len(shells) and covers(intervals, edges[-1])
        if not finished and len(counts) < 4:
            return None
        beyond = sum(counts[searched:]) + (0 if finished else _tail(counts))
        promising = [point for point in self._promising if point.keys() == {step.variable for step in plan.box}]
        return Expected(local_factor * sum(counts[:searched]), local_factor * beyond, promising)

    def _counts(self, plan: Plan, intervals: list[Interval], shells: list[tuple[int, int]]) -> list[float]:
        """Solutions expected in each shell, as far out as the numbers allow.

        The shells are sampled in rounds, so that running out of steps costs precision rather than reach.
        """
        estimates: list[list[float]] = [[] for _ in shells]
        with self._evaluator.budget.at_most(self._evaluator.budget.left * 3 // 4):
            for _ in range(_ROUNDS):
                for index, (inner, outer) in enumerate(shells[: len(estimates)]):
                    try:
                        estimates[index].append(self._in_shell(plan, {}, intervals, inner, outer, _SAMPLES))
                    except TooLarge:
                        del estimates[index:]
                        break
        return [fmean(each) for each in estimates if each]

    def peaks(self, system: System) -> Iterator[Point]:
        """With one variable, the places where an inequality between powers comes nearest to holding.

        It may hold at a single point there, which no sample would hit. Each is found by ternary search.
        """
        for literal in system.asserted("nonnegative") if len(system.variables) == 1 else ():
            if literal.args[0].ops == {"variable", "power"}:
                gap = partial(self._gap, literal.args[0], system.variables[0])
                grid = [(gap(3**k >> k), 3**k >> k) for k in range(_MOST_SHELLS)]
                for (before, low), (here, _), (after, high) in zip(grid, grid[1:], grid[2:], strict=False):
                    if before < here > after:
                        while (third := (high - low) // 3) > 0:
                            low, high = (
                                (low + third, high) if gap(low + third) < gap(high - third) else (low, high - third)
                            )
                        yield from ({system.variables[0]: value} for value in range(low, high + 1))

    def _gap(self, polynomial: Polynomial, name: str, value: int) -> float:
        plus, minus = self._calculator.log_sides(polynomial, {name: value})
        return plus - minus

    def _by_trend(self, system: System, plan: Plan, side: int) -> Expected | None:
        """Calls cannot be sampled past the search. But the sides of a comparison may be seen to be closing in."""
        if len(system.variables) != 1 or len(plan.box) != 1 or side < 1 << _TREND_POINTS:
            return None
        low, high = self._evaluator.interval(plan.box[0], {})
        points = [{system.variables[0]: low + ((side - 1) >> k)} for k in reversed(range(_TREND_POINTS))]
        count = inf
        for condition in system.conditions:
            if self._evaluator.all_hold([condition], points[-1]):
                continue
            if high < inf or isinstance(condition, Unsolvable) or condition.kind not in ("nonnegative", "zero"):
                return None
            sides = [self._calculator.log_sides(condition.args[0], point) for point in points]
            if min(map(min, sides)) == -inf:
                return None
            gaps = [plus - minus for plus, minus in sides]
            rates = [gap / sum(point.values()) for gap, point in zip(gaps, points, strict=True)]  # of growth
            if not _will_cross(gaps) and not _will_cross(rates):
                return None
            count = min(count, 1 if condition.kind == "zero" else inf)  # sides that cross may or may not meet
        return Expected(0, count, [])

    def _in_shell(
        self, plan: Plan, point: Point, intervals: list[Interval], inner: int, outer: int, samples: int
    ) -> float:
        blocks = list(shell(intervals, inner, outer))
        sizes = [float(min(prod(each.stop - each.start for each in block), 1 << 600)) for block in blocks]
        total = 0.0
        for block in self._random.choices(blocks, sizes, k=samples) if blocks else ():
            self._evaluator.budget.spend(10)
            drawn = {
                step.variable: self._random.randrange(each.start, each.stop)
                for step, each in zip(plan.box, block, strict=True)
            }
            weight = self._weight(plan.before + plan.within, plan.steps, point | drawn)
            if weight > 0.5 and not point:
                self._promising.append(drawn)
            total += weight
        return total * sum(sizes) / samples

    def _weight(self, checks: tuple[Condition, ...], steps: tuple[Step, ...], point: Point) -> float:
        """An unbiased estimate of the number of solutions that extend the point, from one draw of each variable."""
        weight = 1.0
        for condition in checks:
            if not (weight := weight * self._chance(condition, point)):
                return 0
        if not steps:
            return weight
        step, checks = steps[0], steps[0].checks
        name = step.variable
        if step.equation:
            if not (roots := self._evaluator.roots(step.equation, name, point)):
                return 0
            polynomial = step.equation.polynomial
            point[name] = root = self._random.choice(roots)
            change = self._calculator.value(polynomial, point | {name: root + 1}) - self._calculator.value(
                polynomial, point
            )
            weight *= len(roots) / max(1, abs(change))
            checks = tuple(
                c
                for c in checks
                if not (
                    isinstance(c, Literal)
                    and c.kind == "zero"
                    and c.positive
                    and c.args[0] in (polynomial, -polynomial)
                )
            )
        elif step.multiples:  # spread evenly on a logarithmic scale
            span = min(max(self._calculator.log_size(step.multiples[0], point), 1), 600)
            point[name] = int(exp(span * self._random.random()))
            weight *= span * point[name]
        else:
            low, high = self._evaluator.interval(step, point)
            if high == inf or high < low:
                return 0
            point[name] = self._random.randint(low, int(high))
            weight *= min(high - low + 1, 1 << 200)
        return weight * self._weight(checks, steps[1:], point)

    def _chance(self, condition: Condition, point: Point) -> float:
        if isinstance(condition, Unsolvable):
            if condition.system.variables:
                return exp(-self._witnesses(condition.system, point))
            return 1 - prod(self._chance(part, point) for part in condition.system.conditions)
        first = condition.args[0]
        if condition.kind == "prime":
            size = self._calculator.log_size(first, point) if self._calculator.sign(first, point) > 0 else inf
            chance = 1 / max(size, _LEAST_LOG)
        elif condition.kind == "divides":
            chance = exp(-abs(self._calculator.log_size(first, point)))
        elif condition.kind == "zero" and condition.positive and first.ops <= {"variable", "power"}:
            plus, minus = self._calculator.log_sides(first, point)  # sides of one size may happen to be equal
            chance = exp(-max(plus, minus, 0)) if abs(plus - minus) < 0.5 else 0
        else:
            return self._calculator.holds(condition, point)
        return chance if condition.positive else 1 - chance

    def _witnesses(self, system: System, point: Point) -> float:
        plan = plan_for(system)
        intervals = [self._evaluator.interval(step, point) for step in plan.box]
        width = max((high if high == inf else high - low + 1 for low, high in intervals), default=1)
        if width < inf:
            return self._in_shell(plan, point, intervals, 0, int(width), _INNER_SAMPLES)
        total, inner = 0.0, 0
        for doublings in range(2, 2 * (_SHELLS + max(point.values(), default=0).bit_length()), 2):
            total += self._in_shell(plan, point, intervals, inner, inner := 1 << doublings, _SAMPLES)
            if total > _PLENTY:
                break
        return total


def _will_cross(gaps: list[float]) -> bool:
    """Whether it moves steadily toward 0, and would get there if its steps went on shrinking as the last two did."""
    steps = [abs(earlier) - abs(later) for earlier, later in pairwise(gaps)]
    if len({gap > 0 for gap in gaps}) > 1 or min(steps) <= 1e-9 * abs(gaps[0]):
        return False
    ratio = steps[-1] / steps[-2]
    return ratio >= 1 or steps[-1] * ratio / (1 - ratio) > _MARGIN * abs(gaps[-1])


def _tail(counts: list[float]) -> float:
    """The rest of the series, if it goes on as a geometric one. Growth that could be noise is taken as none."""
    span = min(4, len(counts) // 2)
    earlier, latest = sum(counts[-2 * span : -span]), sum(counts[-span:])
    if latest > _CLEAR_GROWTH * earlier > 0:
        return inf
    ratio = latest / earlier if earlier > latest else 1
    return latest * min(ratio / (1 - ratio) if ratio < 1 else inf, _MOST_SHELLS / span)
