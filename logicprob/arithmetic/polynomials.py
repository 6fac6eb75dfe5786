"""Terms of arithmetic in a normal form: polynomials with integer coefficients.

Their indeterminates, called factors, are variables and whatever does not multiply out: a power with a variable or
huge exponent, a quotient, a remainder, or a call of a defined function. Every factor stands for a natural number,
so a polynomial with no negative coefficient is never negative.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import NamedTuple

from logicprob.arithmetic.budget import TooLarge

_MOST_PRODUCTS = 20_000  # of terms, in one multiplication
_MOST_TERMS = 300  # in a power that is multiplied out
_MOST_BITS = 1 << 15  # in a coefficient that is multiplied out
_MOST_DEGREE = 1000


class Factor(NamedTuple):
    """`op` is "variable" or "call", which have a name, or "power", "quotient" or "remainder", of two arguments."""

    op: str
    name: str = ""
    args: tuple["Polynomial", ...] = ()

    @property
    def variables(self) -> frozenset[str]:
        return frozenset([self.name]) if self.op == "variable" else variables_of(self.args)


Monomial = tuple[tuple[Factor, int], ...]  # factors, in order, with their degrees


@dataclass(frozen=True, order=True)
class Polynomial:
    """Monomials, in order, with their nonzero coefficients."""

    terms: tuple[tuple[Monomial, int], ...] = ()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self.terms)

    def __add__(self, other: "Polynomial | int") -> "Polynomial":
        return collect(self.terms + _lifted(other).terms)

    def __neg__(self) -> "Polynomial":
        return Polynomial(tuple((monomial, -coefficient) for monomial, coefficient in self.terms))

    def __sub__(self, other: "Polynomial | int") -> "Polynomial":
        return self + -_lifted(other)

    def __mul__(self, other: "Polynomial | int") -> "Polynomial":
        terms = _lifted(other).terms
        if len(self.terms) * len(terms) > _MOST_PRODUCTS:
            raise TooLarge
        return collect((_times(first, second), a * b) for first, a in self.terms for second, b in terms)

    def __floordiv__(self, divisor: int) -> "Polynomial":
        return collect((monomial, coefficient // divisor) for monomial, coefficient in self.terms)

    @property
    def constant(self) -> int:
        """The constant term."""
        return self.terms[0][1] if self.terms and not self.terms[0][0] else 0

    @property
    def is_constant(self) -> bool:
        return not self.factors

    @cached_property
    def factors(self) -> tuple[Factor, ...]:
        return tuple(sorted({factor for monomial, _ in self.terms for factor, _ in monomial}))

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(factor.variables for factor in self.factors))

    @cached_property
    def ops(self) -> frozenset[str]:
        """The kinds of factor in it, at any depth."""
        return frozenset(factor.op for factor in self.all_factors())

    @cached_property
    def least(self) -> int | None:
        """A lower bound that can be read off the coefficients."""
        if any(monomial and coefficient < 0 for monomial, coefficient in self.terms):
            return None
        return sum(c for monomial, c in self.terms if all(_is_positive(factor) for factor, _ in monomial))

    def at_least(self, bound: int) -> bool:
        """Whether the coefficients show it."""
        return self.least is not None and self.least >= bound

    def all_factors(self) -> Iterator[Factor]:
        for factor in self.factors:
            yield factor
            for arg in factor.args:
                yield from arg.all_factors()

    def part_with(self, names: frozenset[str] | set[str]) -> "Polynomial":
        """The terms that mention any of these variables."""
        return Polynomial(tuple(term for term in self.terms if any(f.variables & names for f, _ in term[0])))

    def coefficients(self, name: str) -> dict[int, "Polynomial"] | None:
        """By degree in this variable, or None if it also occurs inside a factor."""
        if any(factor.args and name in factor.variables for factor in self.factors):
            return None
        unknown = Factor("variable", name)
        found: dict[int, list[tuple[Monomial, int]]] = {}
        for monomial, coefficient in self.terms:
            rest = dict(monomial)
            degree = rest.pop(unknown, 0)
            found.setdefault(degree, []).append((tuple(rest.items()), coefficient))
        return {degree: collect(terms) for degree, terms in found.items()}

    def linear_in(self, name: str) -> tuple["Polynomial", "Polynomial"] | None:
        """The slope and the intercept, if it has degree 1 in this variable."""
        found = self.coefficients(name)
        return (found[1], found.get(0, ZERO)) if found and max(found) == 1 else None

    def grows_with(self, names: frozenset[str] | set[str]) -> bool:
        """Whether the terms with these variables can only grow with them. In each, it is then strict or constant."""
        part = self.part_with(names)
        return part.at_least(0) and all(
            factor.op == "variable" or (_is_positive(factor) and all(arg.grows_with(names) for arg in factor.args))
            for factor in part.factors
            if factor.variables & names
        )

    def replace(self, value_of: Callable[[Factor], "Polynomial"]) -> "Polynomial":
        """Put a polynomial for each factor, innermost first."""
        values = {factor: _replaced(factor, value_of) for factor in self.factors}
        terms: list[tuple[Monomial, int]] = []
        for monomial, coefficient in self.terms:
            term = number(coefficient)
            for factor, degree in monomial:
                term *= power(values[factor], number(degree))
            terms += term.terms
        return collect(terms)

    def substitute(self, values: Mapping[str, "Polynomial"]) -> "Polynomial":
        if self.variables.isdisjoint(values):
            return self
        return self.replace(lambda f: values[f.name] if f.op == "variable" and f.name in values else single(f))


ZERO = Polynomial()


def collect(terms: Iterable[tuple[Monomial, int]]) -> Polynomial:
    sums: dict[Monomial, int] = {}
    for monomial, coefficient in terms:
        sums[monomial] = sums.get(monomial, 0) + coefficient
    return Polynomial(tuple(sorted(term for term in sums.items() if term[1])))


def number(value: int) -> Polynomial:
    return Polynomial((((), value),)) if value else ZERO


def single(factor: Factor, degree: int = 1) -> Polynomial:
    return Polynomial(((((factor, degree),), 1),))


def unknown(name: str) -> Polynomial:
    return single(Factor("variable", name))


def variables_of(polynomials: Iterable[Polynomial]) -> frozenset[str]:
    return frozenset().union(*(polynomial.variables for polynomial in polynomials))


def remainder(dividend: Polynomial, divisor: Polynomial) -> Polynomial:
    """With a mod 0 = a."""
    if divisor == ZERO:
        return dividend
    if dividend.is_constant and divisor.is_constant and divisor.constant > 0:
        return number(dividend.constant % divisor.constant)
    return single(Factor("remainder", args=(dividend, _natural(divisor))))


def quotient(dividend: Polynomial, divisor: Polynomial) -> Polynomial:
    """Rounded down, with a / 0 = 0. Multiples of the divisor are moved out until what is left is natural."""
    if divisor == ZERO:
        return ZERO
    whole = dividend // divisor.constant if divisor.is_constant else ZERO
    rest = _natural(dividend - whole * _natural(divisor))
    return (
        whole if rest.is_constant and divisor.is_constant else whole + single(Factor("quotient", args=(rest, divisor)))
    )


def _natural(polynomial: Polynomial) -> Polynomial:
    if not polynomial.at_least(0):
        raise TooLarge  # a factor that is made of it might be negative
    return polynomial


def power(base: Polynomial, exponent: Polynomial) -> Polynomial:
    """With 0^0 = 1. A sum in the exponent becomes a product, so that 2^(n + 1) is twice 2^n."""
    if exponent == ZERO or base == number(1):
        return number(1)
    if exponent == number(1):
        return base
    if exponent.is_constant and _is_small_power(base, exponent.constant):
        root = power(base, exponent // 2)
        return root * root * base if exponent.constant % 2 else root * root
    base = _natural(base)
    if exponent.is_constant or not all(0 < c <= _MOST_DEGREE for _, c in exponent.terms):
        return single(Factor("power", args=(base, exponent)))
    product = power(base, number(exponent.constant))
    for monomial, degree in (exponent - exponent.constant).terms:
        product *= single(Factor("power", args=(base, Polynomial(((monomial, 1),)))), degree)
    return product


def _is_small_power(base: Polynomial, exponent: int) -> bool:
    bits = sum(abs(coefficient) for _, coefficient in base.terms).bit_length()
    degree = max((degree for monomial, _ in base.terms for _, degree in monomial), default=0)
    if not 0 < exponent <= _MOST_BITS // max(bits, 1) or degree * exponent > _MOST_DEGREE:
        return False
    return comb(exponent + max(len(base.terms), 1) - 1, exponent) <= _MOST_TERMS


def _replaced(factor: Factor, value_of: Callable[[Factor], Polynomial]) -> Polynomial:
    args = tuple(arg.replace(value_of) for arg in factor.args)
    operation = {"power": power, "quotient": quotient, "remainder": remainder}.get(factor.op)
    return operation(*args) if operation else value_of(factor._replace(args=args))


def _is_positive(factor: Factor) -> bool:
    return factor.op == "power" and factor.args[0].at_least(1)


def _lifted(value: Polynomial | int) -> Polynomial:
    return number(value) if isinstance(value, int) else value


def _times(first: Monomial, second: Monomial) -> Monomial:
    if not first or not second:
        return first or second
    degrees = dict(first)
    for factor, degree in second:
        degrees[factor] = degrees.get(factor, 0) + degree
    return tuple(sorted(degrees.items()))
