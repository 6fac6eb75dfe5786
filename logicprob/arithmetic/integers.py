"""Number theory on Python's integers, within a budget: primality, factors, and the roots of a polynomial."""

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import count, pairwise
from math import gcd, isqrt, log2, prod

from logicprob.arithmetic.budget import Budget

_TRIAL_LIMIT = 1024
SMALL_PRIMES = tuple(n for n in range(2, _TRIAL_LIMIT) if all(n % d for d in range(2, isqrt(n) + 1)))
PRIMORIAL = prod(SMALL_PRIMES)
_RHO_STEPS, _CURVE_BITS, _CURVE_STEPS = 20_000, 104, 120_000  # when curves take over, up to what size, at what cost
_SMALL = frozenset(SMALL_PRIMES)
# Below each limit, Miller-Rabin is a proof with so many prime bases (Jaeschke 1993; Sorenson and Webster 2017).
_BASES = ((3_215_031_751, 4), (3_317_044_064_679_887_385_961_981, 13))


def product_cost(bits: float) -> float:
    """The steps that it takes to multiply out a number of this size."""
    return float((min(bits, 1e30) / 1000) ** 1.6)


def modular_power_cost(exponent_bits: int, modulus_bits: int) -> float:
    return exponent_bits * (0.1 + 3 * (modulus_bits / 1000) ** 1.8)  # type: ignore[no-any-return]


def is_prime(n: int, budget: Budget) -> bool:
    """Past 25 digits this is the Baillie-PSW test, to which no exception is known."""
    if n < _TRIAL_LIMIT:
        return n in _SMALL
    budget.spend(2 + n.bit_length() // 100)
    if gcd(n, PRIMORIAL) > 1:
        return False
    if n < _TRIAL_LIMIT**2:
        return True
    cost = modular_power_cost(n.bit_length(), n.bit_length())
    bases = next((bases for limit, bases in _BASES if n < limit), None)
    for base in SMALL_PRIMES[:bases] if bases else (3,):
        budget.buy(cost)
        if not _is_strong_probable_prime(n, base):
            return False
    if bases:
        return True
    from sympy import isprime

    budget.buy(3 * cost)
    return bool(isprime(n))


def _is_strong_probable_prime(n: int, base: int) -> bool:
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    x = pow(base, (n - 1) >> twos, n)
    if x == 1:
        return True
    for _ in range(twos):
        if x == n - 1:
            return True
        x = x * x % n
    return False


def factorise(n: int, budget: Budget) -> Counter[int]:
    """The primes of n ≥ 1 with their exponents, by trial division, Pollard's rho and sympy's elliptic curves."""
    found: Counter[int] = Counter()
    small = gcd(n, PRIMORIAL)
    for prime in SMALL_PRIMES:
        if small == 1:
            break
        if small % prime == 0:
            small //= prime
            budget.spend(5 + prime // 20)
            while n % prime == 0:
                budget.spend(1 + n.bit_length() // 5000)
                found[prime] += 1
                n //= prime
    rest = [n] if n > 1 else []
    for part in rest:
        if is_prime(part, budget):
            found[part] += 1
        else:
            factor = _proper_factor(part, budget)
            rest += [factor, part // factor]
    return found


def _proper_factor(n: int, budget: Budget) -> int:
    if (root := isqrt(n)) ** 2 == n:
        return root
    for shift in count(1):
        slow = fast = 2
        factor = 1
        for steps in count():
            if factor > 1:
                break
            if steps == _RHO_STEPS and n.bit_length() <= _CURVE_BITS:
                from sympy import factorint

                budget.buy(_CURVE_STEPS)
                return int(min(factorint(n, use_trial=False, use_rho=False, use_pm1=False)))
            budget.spend(2 + (n.bit_length() // 100) ** 2)
            slow, fast = (slow * slow + shift) % n, ((fast * fast + shift) ** 2 + shift) % n
            factor = gcd(slow - fast, n)
        if factor != n:
            break
    return factor


def divisors(n: int, budget: Budget) -> list[int]:
    found = [1]
    for prime, exponent in factorise(n, budget).items():
        budget.spend(3 + len(found) * exponent // 2)
        found = [divisor * prime**k for divisor in found for k in range(exponent + 1)]
    return sorted(found)


def totient(n: int, budget: Budget) -> int:
    return prod((prime - 1) * prime ** (exponent - 1) for prime, exponent in factorise(n, budget).items())


def integer_root(n: int, degree: int) -> int:
    """The largest r with r^degree ≤ n, by Newton's method from above."""
    if degree <= 2 or n < 2:
        return isqrt(n) if degree == 2 else n
    bits = log2(n) / degree
    root = int(2**bits * (1 + 1e-9)) + 1 if bits < 1000 else 1 << int(bits) + 2
    while (better := ((degree - 1) * root + n // root ** (degree - 1)) // degree) < root:
        root = better
    return root


def last_where(holds: Callable[[int], bool], low: int, high: int) -> int:
    """By bisection, for a test that holds at `low`, fails at `high`, and changes once."""
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low


def root_floors(coefficients: Mapping[int, int], budget: Budget) -> list[int]:
    """The floor of each real root from 0 up, and perhaps a few more numbers. Nonzero coefficients, by degree.

    A polynomial is monotonic between the roots of its derivative, so each stretch is bisected.
    """
    lowest, degree = min(coefficients), max(coefficients)
    if lowest:
        return sorted({0, *root_floors({k - lowest: c for k, c in coefficients.items()}, budget)})
    if len({c > 0 for c in coefficients.values()}) == 1:
        return []
    bits = max(coefficients.values(), key=abs).bit_length()
    cost = 2 + len(coefficients) + int(4 * product_cost(bits))
    budget.spend(cost)
    if len(coefficients) == 2:
        return [integer_root(-coefficients[0] // coefficients[degree], degree)]
    if degree == 2:
        c, b, a = (coefficients[k] if coefficients[2] > 0 else -coefficients[k] for k in range(3))
        if (discriminant := b * b - 4 * a * c) < 0:
            return []
        down = isqrt(discriminant)
        up = down + (down * down < discriminant)
        return sorted(root for root in {(-b - up) // (2 * a), (-b + down) // (2 * a)} if root >= 0)

    def sign(x: int) -> int:
        budget.spend(cost)
        value = sum(c * x**k for k, c in coefficients.items())
        return int(value > 0) - int(value < 0)

    turns = root_floors({k - 1: k * c for k, c in coefficients.items() if k}, budget)
    beyond = 2 * max(integer_root(abs(c), degree - k) + 1 for k, c in coefficients.items() if k < degree) + 1
    found = set(turns)
    for low, high in pairwise(sorted({0, beyond, *turns, *(turn + 1 for turn in turns)})):
        first = sign(low)
        if first == 0:
            found.add(low)
        elif sign(high) == -first:
            found.add(last_where(lambda x: sign(x) != -first, low, high))  # noqa: B023 (it is called at once)
    return sorted(found)
