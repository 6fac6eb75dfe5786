"""Whether a system with no free variables has a solution: found, ruled out, or given odds.

The cheapest means come first: a short search, then each argument that might reduce the system to a few cases,
then a long search, and last an estimate of what lies beyond it.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from math import inf, prod
from typing import TYPE_CHECKING, NamedTuple

from logicprob.arithmetic.algebra import factorisations, inductions, unfold
from logicprob.arithmetic.budget import TooLarge
from logicprob.arithmetic.divisibility import coverings, modular_equations, resultants
from logicprob.arithmetic.elimination import eliminate
from logicprob.arithmetic.evaluator import Evaluator, Search
from logicprob.arithmetic.odds import (
    Expected,
    chance_of_leading_digits,
    chance_of_literal,
    chance_of_solution,
    log_odds_of,
    log_odds_of_all,
    log_odds_of_suspect,
)
from logicprob.arithmetic.polynomials import number
from logicprob.arithmetic.quadratics import quadratic_reductions
from logicprob.arithmetic.sampling import Sampler
from logicprob.arithmetic.smt import smt_reductions
from logicprob.arithmetic.systems import (
    FALSE,
    Condition,
    Literal,
    Reduction,
    System,
    Unsolvable,
    cases,
    stated_values,
    substitute,
)
from logicprob.arithmetic.values import Point

if TYPE_CHECKING:
    from logicprob.arithmetic.congruences import Table

# Shares of the steps. Most arguments do not apply to a given system, and cost nothing.
_GLANCE, _ARGUMENT, _SEARCH, _ESTIMATE, _SUSPECT = 0.01, 0.2, 0.7, 0.2, 0.12
_MOST_CASES = 16
_MOST_SUSPECTS = 3
_MOST_PROBES = 40
_FEWEST_ESTIMATING_STEPS = 60_000  # a starved estimate misleads, where a short search only finds less
_FEWEST_STEPS = 5000  # that are worth giving to a suspect


class Verdict(NamedTuple):
    """`log_odds` that there is a solution, which are infinite if that is settled, for the given `reason`.

    A `solution` may lack variables that are too large. An unsettled verdict keeps its `search` and estimate, and
    its `solution`, if any, is only suspected.
    """

    log_odds: float
    reason: str = ""
    solution: Point | None = None
    search: Search | None = None
    expected: Expected | None = None


class Decider:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self._calculator = evaluator, evaluator.calculator

    @contextmanager
    def _attempt(self, steps: float) -> Iterator[None]:
        with self._evaluator.budget.at_most(int(steps)), suppress(TooLarge):
            yield

    def decide(self, system: System, steps: float) -> Verdict:
        parts = cases(system, _MOST_CASES)
        verdicts = []
        for part in parts:
            verdicts.append(self._decide_case(eliminate(part), steps / len(parts)))
            if verdicts[-1].log_odds == inf:
                return verdicts[-1]._replace(solution=self._completed(part, verdicts[-1].solution or {}, steps))
        if unsettled := [verdict for verdict in verdicts if verdict.log_odds > -inf]:
            log_odds = -log_odds_of_all([-verdict.log_odds for verdict in unsettled])
            return max(unsettled, key=lambda verdict: verdict.log_odds)._replace(log_odds=log_odds)
        reasons = dict.fromkeys(verdict.reason for verdict in verdicts)
        return Verdict(-inf, ", and ".join(reasons) or "by simplifying it")

    def _completed(self, system: System, solution: Point, steps: float) -> Point:
        """With the eliminated variables found again, if they are not too large."""
        known = {name: solution[name] for name in system.variables if name in solution}
        with self._attempt(_ARGUMENT * steps):
            while len(known) < len(system.variables):
                rest = substitute(system, {name: number(value) for name, value in known.items()})
                if not (fixed := stated_values(rest, "zero")):
                    open_ = tuple(condition for condition in rest.conditions if condition.free)  # the others hold
                    return known | (self._search(System(rest.variables, open_), _ARGUMENT * steps).solution or {})
                known |= fixed
        return known

    def _search(self, system: System, steps: float) -> Search:
        search = Search()
        with self._attempt(steps):
            self._evaluator.search(system, {}, search)
        return search

    def _decide_case(self, system: System, steps: float) -> Verdict:
        if system == FALSE:
            return Verdict(-inf, "by simplifying it")
        if not system.variables:
            return self._decide_each(system.conditions, steps)
        if settled := _settled(self._search(system, _GLANCE * steps)):
            return settled
        with self._attempt(_GLANCE * steps):
            if (chance := chance_of_leading_digits(system, self._calculator)) is not None:
                return Verdict(log_odds_of(chance))
        if "call" in system.ops:
            unfolded = system
            with self._attempt(_ARGUMENT * steps):
                unfolded = unfold(system, self._calculator.rules, self._evaluator.budget)
            if "call" not in unfolded.ops:
                verdict = self.decide(unfolded, steps)
                return verdict._replace(reason="by unfolding the definitions") if unfolded == FALSE else verdict
        tables: list[Table] = []
        for reduction in self._reductions(system, tables, _ARGUMENT * steps):
            if settled := self._follow(system, reduction, steps):
                return settled
        search = self._long_search(system, tables, _SEARCH * steps)
        return _settled(search) or self._weigh(system, search, prod(table.local_factor for table in tables), steps)

    def _decide_each(self, conditions: tuple[Condition, ...], steps: float) -> Verdict:
        """Conditions with no variable in common."""
        verdicts = []
        for condition in conditions:
            if isinstance(condition, Unsolvable):
                inner = self.decide(condition.system, steps / len(conditions))
                verdicts.append(Verdict(-inner.log_odds, inner.reason if abs(inner.log_odds) == inf else ""))
            else:
                verdicts.append(self._decide_literal(condition, steps / len(conditions)))
            if verdicts[-1].log_odds == -inf:
                return verdicts[-1]
        if unsettled := [verdict for verdict in verdicts if verdict.log_odds < inf]:
            return unsettled[0]._replace(log_odds=log_odds_of_all([verdict.log_odds for verdict in unsettled]))
        return Verdict(inf, verdicts[-1].reason if verdicts else "by simplifying it", {})

    def _decide_literal(self, literal: Literal, steps: float) -> Verdict:
        with self._attempt(steps):
            return Verdict(inf if self._calculator.holds(literal, {}) else -inf, "by computing")
        chance = 0.5
        with self._attempt(_ESTIMATE * steps):
            chance = chance_of_literal(literal, self._calculator)
        return Verdict(log_odds_of(chance))

    def _reductions(self, system: System, tables: list["Table"], steps: float) -> Iterator[Reduction]:
        """Fills in the local tables on the way."""
        from logicprob.arithmetic.congruences import local_tables, obstructions

        with self._attempt(steps):
            for table in local_tables(system, self._calculator):
                tables.append(table)  # one by one, so that running out of steps keeps those that were made
                if not table.possible.any():
                    break
        arguments = (
            lambda system, calculator: obstructions(system, tables, calculator),
            quadratic_reductions,
            coverings,
            modular_equations,
            resultants,
            factorisations,
            smt_reductions,
            inductions,
        )
        for argument in arguments:
            found: list[Reduction] = []
            with self._attempt(steps):
                for reduction in argument(system, self._calculator):
                    found.append(reduction)
                    if reduction.exhaustive and not reduction.cases:
                        break
            yield from found

    def _follow(self, system: System, reduction: Reduction, steps: float) -> Verdict | None:
        refuted = reduction.exhaustive
        with self._attempt(_ARGUMENT * steps):
            for case in reduction.cases:
                search = self._search(case, 2 * _GLANCE * steps)
                if search.solution is None:
                    refuted = refuted and (search.complete or self._is_refuted_by_smt(case))
                elif (solution := self._search(system.at(search.solution), _ARGUMENT * steps).solution) is not None:
                    return Verdict(inf, reduction.reason, solution)
                else:
                    refuted = False
            if refuted:
                return Verdict(-inf, reduction.reason)
        return None

    def _is_refuted_by_smt(self, system: System) -> bool:
        return any(reduction.exhaustive for reduction in smt_reductions(system, self._calculator))

    def _long_search(self, system: System, tables: list["Table"], steps: float) -> Search:
        from logicprob.arithmetic.congruences import sieve_search

        search = Search()
        with self._attempt(steps):
            if not sieve_search(system, tables, self._evaluator, search):
                self._evaluator.search(system, {}, search)
        return search

    def _weigh(self, system: System, search: Search, local_factor: float, steps: float) -> Verdict:
        """Points where an inner search gave up, or is bound to fail, are suspects. Each gets its own decision."""
        sampler, expected = Sampler(self._evaluator), None
        with self._attempt(max(_ESTIMATE * steps, _FEWEST_ESTIMATING_STEPS)):
            independent = 1 - search.shared / (search.cases + 1)  # points that share a witness are one trial
            expected = sampler.expected(system, search.side, local_factor * independent)
        with self._attempt(_ESTIMATE * steps):
            for point in chain(sampler.peaks(system), expected.promising[:_MOST_PROBES] if expected else ()):
                if (solution := self._search(system.at(point), _SUSPECT * steps).solution) is not None:
                    return Verdict(inf, "by sampling far beyond the search", solution)
        verdict = Verdict(log_odds_of(chance_of_solution(system, search, expected)), "", None, search, expected)
        if (suspect := self._likeliest_suspect(system, search, _SUSPECT * steps)) is None:
            return verdict
        if suspect.log_odds == inf:
            return suspect
        log_odds = -log_odds_of_all([-verdict.log_odds, -log_odds_of_suspect(suspect.log_odds, search)])
        return verdict._replace(log_odds=log_odds, solution=suspect.solution if suspect.log_odds > 0 else None)

    def _likeliest_suspect(self, system: System, search: Search, steps: float) -> Verdict | None:
        """Only one counts, since they are likely to stand or fall together. Its point is given as the solution."""
        if steps < _FEWEST_STEPS or not any(isinstance(condition, Unsolvable) for condition in system.conditions):
            return None
        from logicprob.arithmetic.congruences import obstructed_points

        points, suspects = [point for point in search.doubtful[:_MOST_SUSPECTS] if point], []
        with self._attempt(steps):
            points += islice(obstructed_points(system, self._calculator), 1)
        for point in points:
            with suppress(TooLarge):
                verdict = self.decide(substitute(system, {name: number(point[name]) for name in point}), steps)
                suspects.append(verdict._replace(solution=(verdict.solution or {}) | point))
                if verdict.log_odds == inf:
                    break
        return max(suspects, key=lambda suspect: suspect.log_odds, default=None)


def _settled(search: Search) -> Verdict | None:
    if search.solution is not None:
        return Verdict(inf, "by a search", search.solution)
    return Verdict(-inf, "by checking every case") if search.complete else None
