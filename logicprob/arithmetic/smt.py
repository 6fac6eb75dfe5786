"""Asking z3, over the reals and then over the integers, under its own repeatable count of work.

What z3 is given is weaker than the system: powers, calls and primality are symbols of which it is told little.
So its "no solution" is a proof, and a solution that it offers is only a point to try.
"""

from collections.abc import Iterator
from typing import Any

from logicprob.arithmetic.polynomials import Factor, Polynomial
from logicprob.arithmetic.systems import Literal, Reduction, System, Unsolvable
from logicprob.arithmetic.values import Calculator

_RESOURCES = 40_000
_STEPS_A_CALL = 20_000
_MOST_DEGREE = 6  # past these, z3 can spend long between looks at its count
_MOST_COEFFICIENT_BITS = 200


def smt_reductions(system: System, calculator: Calculator) -> Iterator[Reduction]:
    import z3

    for whole in (False, True):
        calculator.budget.spend(_STEPS_A_CALL)
        translation = _Translation(z3, whole)
        solver = z3.Solver(ctx=translation.context) if whole else z3.Tactic("qfnra-nlsat", translation.context).solver()
        solver.set("rlimit", _RESOURCES)
        solver.add(translation.conditions(system, True), *translation.facts)
        verdict = solver.check()
        if verdict == z3.unsat:
            yield Reduction(f"by z3, over the {'integers' if whole else 'reals'}", [])
        elif verdict == z3.sat and whole:
            values = (solver.model().eval(translation.variable(name), True) for name in system.variables)
            point = {name: value.as_long() for name, value in zip(system.variables, values, strict=True)}
            yield Reduction("by z3", [system.at(point)], exhaustive=False)


class _Translation:
    """Negations are pushed down to the literals, so that whatever cannot be said can be replaced by `true`."""

    def __init__(self, z3: Any, whole: bool) -> None:
        self._z3, self._whole = z3, whole
        self.context = z3.Context()
        self._sort = (z3.IntSort if whole else z3.RealSort)(self.context)
        self._true = z3.BoolVal(True, self.context)
        self._factors: dict[Factor, Any] = {}
        self.facts: list[Any] = []

    def variable(self, name: str) -> Any:
        return self._z3.Const(name, self._sort)

    def conditions(self, system: System, positive: bool) -> Any:
        """The system with its variables left free, or its negation."""
        parts = [(self.variable(name) >= 0) if positive else (self.variable(name) < 0) for name in system.variables]
        for condition in system.conditions:
            if isinstance(condition, Unsolvable):
                parts.append(self._quantified(condition.system, not positive))
            else:
                parts.append(self._literal(condition if positive else condition.negated()))
        return (self._z3.And if positive else self._z3.Or)(*parts, self.context)

    def _quantified(self, system: System, positive: bool) -> Any:
        if not system.variables:
            return self.conditions(system, positive)
        terms = (term for literal in system.all_literals() for arg in literal.args for term in arg.terms)
        if not self._whole or system.ops != {"variable"} or any(sum(k for _, k in m) > 1 for m, _ in terms):
            return self._true  # only Presburger's fragment is worth its quantifiers
        quantifier = self._z3.Exists if positive else self._z3.ForAll
        return quantifier([self.variable(name) for name in system.variables], self.conditions(system, positive))

    def _literal(self, literal: Literal) -> Any:
        z3 = self._z3
        if not all(map(_is_modest, literal.args)):
            return self._true
        first, *others = map(self._polynomial, literal.args)
        if literal.kind == "nonnegative":
            return first >= 0
        if literal.kind == "zero":
            return first == 0 if literal.positive else z3.Or(first <= -1, first >= 1)
        if not self._whole:
            return self._true
        if literal.kind == "divides":
            truth = z3.If(first == 0, others[0] == 0, others[0] % first == 0)
        else:
            odd_prime = z3.Function("odd prime", self._sort, z3.BoolSort(self.context))
            truth = z3.Or(first == 2, z3.And(first > 2, first % 2 == 1, odd_prime(first)))
        return truth if literal.positive else z3.Not(truth)

    def _polynomial(self, polynomial: Polynomial) -> Any:
        total = self._sort.cast(0)
        for monomial, coefficient in polynomial.terms:
            term = self._sort.cast(coefficient)
            for factor, degree in monomial:
                for _ in range(degree):
                    term *= self._factor(factor)
            total += term
        return total

    def _factor(self, factor: Factor) -> Any:
        if factor.op == "variable":
            return self.variable(factor.name)
        if factor not in self._factors:
            self._factors[factor] = symbol = self.variable(f"factor {len(self._factors)}")
            self.facts.append(symbol >= int(factor.op == "power" and factor.args[0].at_least(1)))
            if self._whole and factor.op in ("quotient", "remainder") and all(map(_is_modest, factor.args)):
                a, b = map(self._polynomial, factor.args)
                self.facts.append(self._z3.Implies(b > 0, symbol == (a / b if factor.op == "quotient" else a % b)))
        return self._factors[factor]


def _is_modest(polynomial: Polynomial) -> bool:
    return all(
        sum(degree for _, degree in monomial) <= _MOST_DEGREE and coefficient.bit_length() <= _MOST_COEFFICIENT_BITS
        for monomial, coefficient in polynomial.terms
    )
