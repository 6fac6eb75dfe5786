"""The values of polynomials, and the truth of literals, at a point.

A number is worked out exactly if it can be. One that is too large still has a logarithm, which settles most
comparisons, and a residue, which settles divisibility and may show a factor. Whatever is returned is certain:
what cannot be settled raises `TooLarge`.
"""

from collections.abc import Callable
from contextlib import suppress
from math import exp, gcd, inf, log

from logicprob.arithmetic.budget import Budget, NotArithmetic, TooLarge
from logicprob.arithmetic.integers import PRIMORIAL, is_prime, modular_power_cost, product_cost, totient
from logicprob.arithmetic.polynomials import Factor, Polynomial
from logicprob.arithmetic.reading import Pattern, Rules
from logicprob.arithmetic.systems import TRUE, Literal, System

Point = dict[str, int]
_Call = tuple[str, tuple[int, ...]]
_CHEAP_BITS = 1000
_LARGEST_LOG = 1e300  # stands for any logarithm from here up
_CHECK_MODULUS = 2**61 - 1


class _Needed(Exception):
    """The value of this call must be found first."""


class Calculator:
    """`solution` finds values that meet a rule's guard, or None if there are none."""

    def __init__(self, rules: Rules, budget: Budget, solution: Callable[[System, Point], Point | None]) -> None:
        self.rules, self.budget = rules, budget
        self._solution = solution
        self._known: dict[_Call, int] = {}
        self._pending: dict[_Call, None] = {}  # a stack of the calls that are being worked out

    def holds(self, literal: Literal, point: Point) -> bool:
        first = literal.args[0]
        if literal.kind == "nonnegative":
            return self.sign(first, point) >= 0
        if literal.kind == "zero":
            truth = self._is_zero(first, point)
        elif literal.kind == "prime":
            truth = self._is_prime(first, point)
        elif divisor := abs(self.value(first, point)):
            truth = self.residue(literal.args[1], point, divisor) == 0
        else:
            truth = self._is_zero(literal.args[1], point)
        return truth == literal.positive

    def value(self, polynomial: Polynomial, point: Point) -> int:
        self.budget.spend(1 + 2 * len(polynomial.terms) // 3)
        total = 0
        for monomial, term in polynomial.terms:
            for factor, degree in reversed(monomial):  # variables first, since a 0 among them spares the powers
                if not term:
                    break
                base = point[factor.name] if factor.op == "variable" else self._factor(factor, point)
                if base.bit_length() * degree > _CHEAP_BITS:
                    self.budget.buy(product_cost(term.bit_length() + base.bit_length() * degree))
                term *= base**degree if degree > 1 else base
            total += term
        return total

    def sign(self, polynomial: Polynomial, point: Point) -> int:
        if "power" in polynomial.ops:
            plus, minus = self.log_sides(polynomial, point)
            if plus == minus == -inf:
                return 0
            if min(plus, minus) == -inf or abs(plus - minus) > 1e-9 + 1e-13 * max(
                plus, minus
            ):  # far more than rounding can account for
                return 1 if plus > minus else -1
        value = self.value(polynomial, point)
        return (value > 0) - (value < 0)

    def log_sides(self, polynomial: Polynomial, point: Point) -> tuple[float, float]:
        """The logarithms of the sum of its positive terms, and of its negative ones."""
        self.budget.spend(4 * len(polynomial.terms))
        plus: list[float] = []
        minus: list[float] = []
        for monomial, coefficient in polynomial.terms:
            size = log(abs(coefficient))
            for factor, degree in monomial:
                size += degree * self._log_factor(factor, point)
            (plus if coefficient > 0 else minus).append(min(size, _LARGEST_LOG))
        return _log_sum(plus), _log_sum(minus)

    def log_size(self, polynomial: Polynomial, point: Point) -> float:
        """The logarithm of its absolute value."""
        if "power" in polynomial.ops:
            smaller, larger = sorted(self.log_sides(polynomial, point))
            if larger - smaller > 40 + 1e-13 * larger:
                return larger
        return _log(abs(self.value(polynomial, point)))

    def residue(self, polynomial: Polynomial, point: Point, modulus: int) -> int:
        if "power" not in polynomial.ops:
            return self.value(polynomial, point) % modulus
        self.budget.spend(len(polynomial.terms))
        total = 0
        for monomial, term in polynomial.terms:
            for factor, degree in monomial:
                term = term * pow(self._factor_residue(factor, point, modulus), degree, modulus) % modulus
            total += term
        return total % modulus

    def _is_zero(self, polynomial: Polynomial, point: Point) -> bool:
        try:
            return self.sign(polynomial, point) == 0
        except TooLarge:
            if self.residue(polynomial, point, _CHECK_MODULUS):
                return False
            raise

    def _is_prime(self, polynomial: Polynomial, point: Point) -> bool:
        try:
            return is_prime(self.value(polynomial, point), self.budget)
        except TooLarge:
            small_factors = gcd(self.residue(polynomial, point, PRIMORIAL), PRIMORIAL)
            if small_factors > 1 and self.log_size(polynomial, point) > log(small_factors) + 1:
                return False
            raise

    def _natural(self, polynomial: Polynomial, point: Point) -> int:
        """A power or a call has no value at a negative number, so that point is left unsettled."""
        if (value := self.value(polynomial, point)) < 0:
            raise TooLarge
        return value

    def _factor(self, factor: Factor, point: Point) -> int:
        if factor.op == "variable":
            return point[factor.name]
        if factor.op == "call":
            return self._call((factor.name, tuple([self._natural(arg, point) for arg in factor.args])))
        second = self._natural(factor.args[1], point)
        if factor.op == "remainder":
            return self.residue(factor.args[0], point, second) if second else self._natural(factor.args[0], point)
        base = self.value(factor.args[0], point)
        if factor.op == "quotient":
            return base // second if second else 0
        if base > 1:
            self.budget.buy(product_cost(base.bit_length() * second))
        return int(base**second) if base > 1 or not second else base

    def _log_factor(self, factor: Factor, point: Point) -> float:
        if factor.op != "power":
            return _log(self._factor(factor, point))
        self.budget.spend(3)
        base, exponent = self.log_size(factor.args[0], point), self._log_exponent(factor.args[1], point)
        if exponent == -inf or base == 0:
            return 0
        if base == -inf:
            return base
        return _LARGEST_LOG if exponent > 700 else min(base * self.value(factor.args[1], point), _LARGEST_LOG)

    def _log_exponent(self, exponent: Polynomial, point: Point) -> float:
        return self.log_size(exponent, point) if exponent.at_least(0) else _log(self._natural(exponent, point))

    def _factor_residue(self, factor: Factor, point: Point, modulus: int) -> int:
        if factor.op == "quotient" and (divisor := self.value(factor.args[1], point)):
            return self.residue(factor.args[0], point, divisor * modulus) // divisor
        if factor.op != "power":
            return self._factor(factor, point) % modulus
        base, exponent = factor.args
        bits = modulus.bit_length()
        if "power" in exponent.ops and self._log_exponent(exponent, point) > log(bits) + 1:
            period = totient(modulus, self.budget)  # Euler's theorem, which holds of any base from `bits` up
            times = bits + (self.residue(exponent, point, period) - bits) % period
        else:
            times = self._natural(exponent, point)
        self.budget.buy(modular_power_cost(times.bit_length(), bits))
        return pow(self.residue(base, point, modulus), times, modulus)

    def _call(self, call: _Call) -> int:
        """Recursion is unrolled onto a stack: a rule that needs another value is put off, and tried again."""
        if call in self._known:
            return self._known[call]
        if self._pending:
            raise NotArithmetic if call in self._pending else _Needed(call)
        self._pending[call] = None
        try:
            while self._pending:
                latest = next(reversed(self._pending))
                try:
                    self._known[latest] = self._by_rules(latest)
                    self._pending.popitem()
                except _Needed as needed:
                    self._pending[needed.args[0]] = None
        finally:
            self._pending.clear()
        return self._known[call]

    def _by_rules(self, call: _Call) -> int:
        name, args = call
        for rule in self.rules[name, len(args)]:
            self.budget.spend(2 + len(args))
            point = _match(rule.patterns, args)
            with suppress(NotArithmetic):  # a rule that goes round in a circle is passed over
                if point is not None and rule.guard != TRUE:
                    point = self._solution(rule.guard, point)
                if point is not None:
                    return self._natural(rule.body, point)
        raise NotArithmetic


def _match(patterns: tuple[Pattern, ...], args: tuple[int, ...]) -> Point | None:
    point: Point = {}
    for (name, slope, offset), arg in zip(patterns, args, strict=True):
        if name is None:
            if arg != offset:
                return None
            continue
        value, rest = divmod(arg - offset, slope)
        if rest or value < 0 or point.setdefault(name, value) != value:
            return None
    return point


def _log(n: int) -> float:
    return log(n) if n else -inf


def _log_sum(logs: list[float]) -> float:
    largest = max(logs, default=-inf)
    return largest if len(logs) < 2 or largest == -inf else largest + log(sum(exp(each - largest) for each in logs))
