"""Arguments about divisors too large to tabulate: resultants, roots and logarithms modulo a prime, and coverings."""

from collections.abc import Iterator
from math import gcd, isqrt, prod
from typing import Any

from logicprob.arithmetic.algebra import to_sympy
from logicprob.arithmetic.budget import Budget, TooLarge
from logicprob.arithmetic.integers import divisors, factorise
from logicprob.arithmetic.polynomials import Polynomial, number, single, unknown
from logicprob.arithmetic.systems import Reduction, System, lower_bounds, nonnegative, substitute, zero
from logicprob.arithmetic.values import Calculator

_PERIODS = (*range(1, 13), 18, 20, 24, 30, 36, 48, 60, 72, 120, 144, 180)  # of covering systems
_MOST_DIVISORS = 100  # that are each made a case


def resultants(system: System, calculator: Calculator) -> Iterator[Reduction]:
    """Whatever divides the values of two polynomials in one variable divides their resultant."""
    budget, reason = calculator.budget, "by a resultant"
    literals = [each for each in system.asserted("divides") if _is_univariate(each.args[1])]
    for index, literal in enumerate(literals):
        divisor, f = literal.args
        for g in [divisor, *(later.args[1] for later in literals[index + 1 :] if later.args[0] == divisor)]:
            if g.factors != f.factors or not (resultant := int(to_sympy(f, budget).resultant(to_sympy(g, budget)))):
                continue
            if g == divisor:
                yield Reduction(reason, [system.also(nonnegative(-g * g + resultant**2))])
                continue
            factors = factorise(abs(resultant), budget)
            roots = {prime: _common_roots([f, g], prime, budget) for prime in sorted(factors)}
            points = [_at_residue(system, f, root, prime) for prime in roots for root in roots[prime]]
            yield Reduction(reason, points, exhaustive=False)
            possible = divisors(prod(prime ** factors[prime] for prime in roots if roots[prime]), budget)
            if len(possible) <= _MOST_DIVISORS:
                yield Reduction(reason, [_with_value(system, divisor, s * d) for d in possible for s in (1, -1)])


def _is_univariate(polynomial: Polynomial) -> bool:
    return [factor.op for factor in polynomial.factors] == ["variable"]


def _with_value(system: System, polynomial: Polynomial, value: int) -> System:
    held = system.also(zero(polynomial - value))
    name = min(polynomial.variables, default="")
    return substitute(held, {name: number(value)}) if polynomial == unknown(name) and value >= 0 else held


def _common_roots(polynomials: list[Polynomial], prime: int, budget: Budget) -> list[int]:
    """Modulo the prime. If every residue is one, only 0 and 1 are given."""
    common: Any = 0
    for polynomial in polynomials:
        common = to_sympy(polynomial, budget).set_modulus(prime).gcd(common)
    if common.is_zero:
        return [0, 1]
    budget.buy(30 * common.degree() ** 2 * prime.bit_length())
    return sorted(int(root) % prime for root in common.ground_roots())


def _at_residue(system: System, polynomial: Polynomial, residue: int, period: int) -> System:
    """With the polynomial's one variable at the first value that it may take in this class."""
    (name,) = polynomial.variables
    least = lower_bounds(system)[name]
    return system.at({name: least + (residue - least) % period})


def modular_equations(system: System, calculator: Calculator) -> Iterator[Reduction]:
    """For a number to divide f(x), or a·b^x + c, each of its primes must."""
    budget = calculator.budget
    for literal in system.asserted("divides"):
        divisor, multiple = literal.args
        if not divisor.is_constant or not divisor.constant or len(multiple.factors) != 1 or len(literal.free) != 1:
            continue
        factor, constant = multiple.factors[0], multiple.constant
        slope = multiple.terms[-1][1]
        exponential = factor.op == "power" and factor.args[0].is_constant and factor.args[1] == unknown(*literal.free)
        for prime in sorted(factorise(abs(divisor.constant), budget)):
            if factor.op == "variable":
                roots, period = _common_roots([multiple], prime, budget), prime
            elif (
                exponential
                and multiple == single(factor) * slope + constant
                and slope * factor.args[0].constant % prime
            ):
                target = -constant * pow(slope, -1, prime) % prime
                roots, period = _logarithms(factor.args[0].constant, target, prime, budget)
            else:
                continue
            points = [_at_residue(system, multiple, root, period) for root in roots]
            yield Reduction(f"by residues modulo {prime}", points, exhaustive=not points)


def _logarithms(base: int, target: int, prime: int, budget: Budget) -> tuple[list[int], int]:
    """The least x with base^x = target, if there is one, and the order of the base. By baby steps and giant steps."""
    order = next(d for d in divisors(prime - 1, budget) if pow(base, d, prime) == 1)
    if pow(target, order, prime) != 1:  # the group is cyclic, so the powers of the base are all of these roots of 1
        return [], order
    stride = isqrt(order) + 1
    budget.buy(stride)
    babies: dict[int, int] = {}
    power = 1
    for small in range(stride):
        babies.setdefault(power, small)
        power = power * base % prime
    giant = pow(power, -1, prime)
    for large in range(stride):
        if target in babies:
            return [large * stride + babies[target]], order
        target = target * giant % prime
    raise TooLarge


def coverings(system: System, calculator: Calculator) -> Iterator[Reduction]:
    """Modulo M = gcd(b^P - 1), over its bases b, a sum of powers b^n has period P.

    If each of P values in a row shares a factor with M then all do, as with Sierpiński's numbers.
    """
    for literal in system.asserted("prime"):
        polynomial, exponent = literal.args[0], unknown(min(literal.free, default=""))
        if not all(f.op == "power" and f.args[0].is_constant and f.args[1] == exponent for f in polynomial.factors):
            continue
        for period in _PERIODS if literal.free else ():
            modulus = gcd(*(factor.args[0].constant ** period - 1 for factor in polynomial.factors))
            largest = 0
            for n in range(period) if modulus else ():
                shared = gcd(calculator.residue(polynomial, dict.fromkeys(literal.free, n), modulus), modulus)
                if shared == 1:
                    break
                largest = max(largest, shared)
            else:
                if largest:
                    small = system.also(nonnegative(-polynomial + largest))
                    yield Reduction(f"by a covering system of congruences, of period {period}", [small])
