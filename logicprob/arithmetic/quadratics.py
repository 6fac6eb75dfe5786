"""Quadratic equations that classical theory decides.

Completing squares turns one in two variables into p² - D·q² = N. That is an ellipse, a product of two factors, or
Pell's equation, whose solutions are fundamental ones times the powers of a unit (the method of Lagrange, Matthews
and Mollin). A diagonal form in three variables has a zero just if it has one locally, by Legendre's theorem.
"""

from collections.abc import Iterator
from itertools import islice, product
from math import isqrt
from typing import NamedTuple

from logicprob.arithmetic.budget import Budget
from logicprob.arithmetic.integers import divisors, factorise
from logicprob.arithmetic.polynomials import Polynomial, unknown
from logicprob.arithmetic.systems import Reduction, System, lower_bounds, nonnegative, zero
from logicprob.arithmetic.values import Calculator

Pair = tuple[int, int]
_POWERS = 60  # of the unit, that are tried on each fundamental solution
_CANDIDATES = 20
_SQUARES = ((2, 0, 0), (0, 2, 0), (0, 0, 2))


class _Conic(NamedTuple):
    """p² - D·q² = N, where p and q are linear in x and y. The pair (r, s) is (p, q), or (q, p) if `swapped`.

    Then r = a·x + b·y + c and s = scale·y + shift.
    """

    D: int
    N: int
    swapped: bool
    a: int
    b: int
    c: int
    scale: int
    shift: int

    def point(self, p: int, q: int) -> Pair | None:
        """x and y, if they are whole."""
        r, s = (q, p) if self.swapped else (p, q)
        y, y_rest = divmod(s - self.shift, self.scale)
        x, x_rest = divmod(r - self.b * y - self.c, self.a)
        return None if x_rest or y_rest else (x, y)


def quadratic_reductions(system: System, calculator: Calculator) -> Iterator[Reduction]:
    for literal in system.asserted("zero"):
        polynomial, names = literal.args[0], sorted(literal.free)
        if polynomial.ops != {"variable"}:
            continue
        terms = {tuple({f.name: k for f, k in m}.get(name, 0) for name in names): c for m, c in polynomial.terms}
        if len(names) == 2 and max(map(sum, terms)) == 2:
            yield from _binary(system, names, terms, calculator.budget)
        elif terms.keys() == set(_SQUARES):
            yield _ternary(system, names, [terms[square] for square in _SQUARES], calculator.budget)


def _ternary(system: System, names: list[str], coefficients: list[int], budget: Budget) -> Reduction:
    reason = "by Legendre's theorem on ternary forms"
    if not _is_isotropic(coefficients, budget):
        return Reduction(reason, [system.at(dict.fromkeys(names, 0))])
    from sympy import symbols
    from sympy.solvers.diophantine.diophantine import diop_ternary_quadratic_normal

    budget.buy(sum(abs(c).bit_length() for c in coefficients) ** 2 * 5)
    found = diop_ternary_quadratic_normal(
        sum(c * x**2 for c, x in zip(coefficients, symbols("x:3", integer=True), strict=True))
    )
    scale = max(1, *lower_bounds(system).values())
    points = (
        [] if None in found else [{name: abs(int(value)) * scale for name, value in zip(names, found, strict=True)}]
    )
    return Reduction(reason, [system.at(point) for point in points], exhaustive=False)


def _binary(system: System, names: list[str], terms: dict[tuple[int, ...], int], budget: Budget) -> Iterator[Reduction]:
    first, second = terms.get((2, 0), 0), terms.get((0, 2), 0)
    if not first and not second:  # b·x·y + d·x + e·y + f = 0 is (b·x + e)(b·y + d) = d·e - b·f
        b, d, e, f = (terms.get(key, 0) for key in ((1, 1), (1, 0), (0, 1), (0, 0)))
        factor = unknown(names[0]) * b + e
        if d * e != b * f:
            values = [sign * divisor for divisor in divisors(abs(d * e - b * f), budget) for sign in (1, -1)]
            yield Reduction("by factorising a product", [system.also(zero(factor - value)) for value in values])
        return
    if not first or 0 < abs(second) < abs(first):
        names, terms = names[::-1], {degrees[::-1]: c for degrees, c in terms.items()}
    if (conic := _completed(*(terms.get(key, 0) for key in ((2, 0), (1, 1), (0, 2), (1, 0), (0, 1), (0, 0))))) is None:
        return
    least = [lower_bounds(system)[name] for name in names]

    def cases(pairs: list[Pair]) -> list[System]:
        found = {point for p, q in pairs for s, t in product((1, -1), repeat=2) if (point := conic.point(s * p, t * q))}
        natural = sorted(point for point in found if point[0] >= least[0] and point[1] >= least[1])
        return [system.at(dict(zip(names, point, strict=True))) for point in natural]

    root = isqrt(abs(conic.D))
    if conic.D < 0:
        s: Polynomial = unknown(names[1]) * conic.scale + conic.shift
        yield Reduction("since the equation is that of an ellipse", [system.also(nonnegative(-s * s + abs(conic.N)))])
    elif root**2 == conic.D and conic.N:
        factors = [(d, conic.N // d) for d in divisors(abs(conic.N), budget)]
        pairs = [((d + e) // 2, (d - e) // (2 * root)) for d, e in factors if (d - e) % (2 * root) == 0]
        yield Reduction("by factorising a difference of squares", cases(pairs))
    elif root**2 != conic.D and not conic.N:
        yield Reduction("since the square root of a non-square is irrational", cases([(0, 0)]))
    elif conic.N:
        unit = next(_pell_class(conic.D, 1, 0, budget))
        seeds = [(p, sign * q) for p, q in fundamental_solutions(conic.D, conic.N, budget) for sign in (1, -1)]
        budget.buy(len(seeds) * _POWERS * (5 + unit[0].bit_length() ** 2 // 1000))
        pairs = [pair for seed in seeds for pair in islice(_orbit(seed, unit, conic.D), _POWERS)]
        found = sorted(pairs, key=lambda pair: abs(pair[0]))
        whole = any(_is_ever_whole(conic, seed, unit, budget) for seed in seeds)
        yield Reduction("by the theory of Pell's equation", cases(found)[:_CANDIDATES], exhaustive=not whole)


def _completed(a: int, b: int, c: int, d: int, e: int, f: int) -> _Conic | None:
    """For a·x² + b·x·y + c·y² + d·x + e·y + f = 0. None for a parabola, or if a is 0."""
    times = 4 if b % 2 or d % 2 or (a * e) % 2 else 1  # the factor on a that makes both squares complete
    half = 2 if times == 1 else 1
    lead, b, d = 2 * a // half, b // half, d // half
    discriminant, middle, last = b * b - times * a * c, b * d - times * a * e // 2, d * d - times * a * f
    if not a or not discriminant:
        return None
    if middle % discriminant == 0:
        return _Conic(discriminant, last - middle**2 // discriminant, False, lead, b, d, 1, middle // discriminant)
    return _Conic(discriminant, middle**2 - discriminant * last, True, lead, b, d, discriminant, middle)


def fundamental_solutions(d: int, n: int, budget: Budget) -> list[Pair]:
    """One solution of p² - d·q² = n from each class, for a positive non-square d and a nonzero n."""
    from sympy import sqrt_mod

    found = []
    for factor in (factor for factor in divisors(abs(n), budget) if n % factor**2 == 0):
        m = n // factor**2
        budget.spend(200)
        for root in sorted(sqrt_mod(d, abs(m), all_roots=True) or []) if abs(m) > 1 else [0]:
            found += [(factor * p, factor * q) for p, q in islice(_pell_class(d, m, int(root), budget), 1)]
    return found


def _pell_class(d: int, m: int, root: int, budget: Budget) -> Iterator[Pair]:
    """Solutions of p² - d·q² = m, from two periods of the continued fraction of (root + √d) / |m|."""
    top, bottom, floor = root, abs(m), isqrt(d)
    p, q = (-root, abs(m)), (1, 0)
    visits: dict[Pair, int] = {}
    while visits.get((top, bottom), 0) < 3:
        budget.spend(3 + p[1].bit_length() // 2000)
        visits[top, bottom] = visits.get((top, bottom), 0) + 1
        quotient = (top + floor + (bottom < 0)) // bottom
        p, q = (p[1], quotient * p[1] + p[0]), (q[1], quotient * q[1] + q[0])
        top = quotient * bottom - top
        bottom = (d - top * top) // bottom
        if abs(bottom) == 1 and p[1] ** 2 - d * q[1] ** 2 == m:
            yield p[1], q[1]


def _orbit(seed: Pair, unit: Pair, d: int, modulus: int = 0) -> Iterator[Pair]:
    (p, q), (t, u) = seed, unit
    while True:
        p, q = (p % modulus, q % modulus) if modulus else (p, q)
        yield p, q
        p, q = p * t + d * q * u, p * u + q * t


def _is_ever_whole(conic: _Conic, seed: Pair, unit: Pair, budget: Budget) -> bool:
    """Whether some solution in the class gives whole x and y. Residues decide that, and they come round again."""
    modulus = abs(conic.a * conic.scale)
    orbit = _orbit(seed, (unit[0] % modulus, unit[1] % modulus), conic.D, modulus)
    first = pair = next(orbit)
    while not any(conic.point(s * pair[0], t * pair[1]) for s, t in product((1, -1), repeat=2)):
        budget.spend(5)
        if (pair := next(orbit)) == first:
            return False
    return True


def _is_isotropic(coefficients: list[int], budget: Budget) -> bool:
    """Whether a·x² + b·y² + c·z² has a zero other than 0: the Hilbert symbol (-ac, -bc) must be 1 at every place.

    By reciprocity the prime 2 need not be checked.
    """
    a, b, c = coefficients
    if (a > 0) == (b > 0) == (c > 0):
        return False
    for prime in {prime for each in (a, b, c) for prime in factorise(abs(each), budget)} - {2}:
        (u, alpha), (v, beta) = (_unit_part(value, prime) for value in (-a * c, -b * c))
        if pow((-1) ** (alpha * beta) * u**beta * v**alpha, (prime - 1) // 2, prime) != 1:
            return False
    return True


def _unit_part(value: int, prime: int) -> Pair:
    """What is left when the prime is divided out, and the parity of its exponent."""
    parity = 0
    while value % prime == 0:
        value, parity = value // prime, 1 - parity
    return value, parity
