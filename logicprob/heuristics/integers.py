"""Prime tuples (§1) and sums of powers (A.1), as estimates that move when arguments are added."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb, exp, inf, log, prod

import numpy as np
from scipy.special import exp1, gamma, hyp1f1, zeta

from logicprob.errors import LimitExceeded, LogicprobError
from logicprob.heuristics.arguments import Argument, Arguments, Everything, of_kind, require_whole
from logicprob.heuristics.gates import TINY

_LISTED = 100_000  # primes and terms up to here are taken one by one, and the rest as an integral
_LARGEST_POWER_MODULUS = 10_000
_MOST_CASES = 10**6


@dataclass(frozen=True)
class Density(Argument):
    """Primes and powers thin out, so they are likeliest to coincide low in a range."""


@dataclass(frozen=True)
class Coprime(Argument):
    """Multiples of a solution are no new chance of one, so only terms with no common factor count (A.1.2)."""


@dataclass(frozen=True)
class Modulo(Argument):
    """The events are correlated through their remainders on division by this."""

    modulus: int

    def __post_init__(self) -> None:
        require_whole(self.modulus, 1, "a modulus")


@dataclass(frozen=True)
class Sieve(Argument):
    """`Modulo` each prime up to the limit, or each prime of all."""

    limit: float = inf


@dataclass(frozen=True)
class Checked(Argument):
    """Work out one case: the prime tuple that starts here, or the sums with this as their largest term."""

    case: int

    def __post_init__(self) -> None:
        require_whole(self.case, 1, "a case")


@dataclass(frozen=True)
class PrimeTuples:
    """How many x ≤ `limit` make x + d prime for each offset d. Twin primes have the offsets (0, 2)."""

    offsets: Iterable[int]
    limit: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "offsets", tuple(dict.fromkeys(self.offsets)))
        for offset in self.offsets:
            require_whole(offset, 0, "an offset")
        if not self.offsets or not 3 <= self.limit <= 1e300:
            raise LogicprobError("prime tuples need at least one offset, and a limit from 3 to 1e300")

    def estimate(self, arguments: Arguments) -> float:
        from scipy.integrate import quad
        from sympy import isprime

        if Everything() in arguments:
            arguments |= {Density(), Sieve()}
        size, top = len(list(self.offsets)), log(self.limit)
        cases = [checked.case for checked in of_kind(arguments, Checked) if checked.case <= self.limit]
        found = sum(all(isprime(case + offset) for offset in self.offsets) for case in cases)
        if Density() in arguments:
            whole = quad(lambda u: exp(u) * self._density(exp(u)), log(2), top, limit=200)[0]
            # The case x stands for the stretch from x − 1 to x.
            rest = whole - sum(quad(self._density, case - 1, case)[0] for case in cases if case > 2)
        else:
            rest = (self.limit - len(cases)) * top**-size
        return float(found + max(rest, 0) * self._correction(arguments))

    def _density(self, x: float) -> float:
        """x + d is about the larger of the two. Taking it for x would overcount long tuples badly."""
        return prod(1 / log(max(x, offset)) for offset in self.offsets)

    def _correction(self, arguments: Arguments) -> float:
        """For each prime, the chance that it divides none of the tuple, over what independence would give."""
        size, limit = len(list(self.offsets)), _sieve_limit(arguments)
        factors = (
            (1 - len({offset % p for offset in self.offsets}) / p) / (1 - 1 / p) ** size
            for p in _prime_powers(arguments, min(limit, _LISTED))
        )
        unlisted = exp1(log(_LISTED)) - exp1(log(limit)) if limit > _LISTED else 0  # about Σ 1/p² over them
        return prod(factors) * exp(-comb(size, 2) * unlisted)


@dataclass(frozen=True)
class SumOfPowers:
    """The probability that some `terms` positive n-th powers add up to an n-th power, where n is `power`."""

    power: int
    terms: int = 2

    def __post_init__(self) -> None:
        require_whole(self.power, 2, "a power")
        require_whole(self.terms, 2, "the number of terms")

    def estimate(self, arguments: Arguments) -> float:
        if Everything() in arguments:
            arguments |= {Density(), Coprime(), Sieve(100)}
        n, k = self.power, self.terms
        cases = [checked.case for checked in of_kind(arguments, Checked)]
        if n <= k + 1 or any(map(self._solved_at, cases)):  # the expected number is infinite, or here is one
            return 1.0
        # With a as the largest term, sums and powers fall independently among the numbers from aⁿ to k·aⁿ.
        a = np.arange(1.0, _LISTED + 1)
        sums = prod((1 + i / a) / (i + 1) for i in range(k - 1))  # over a^(k − 1)
        powers = np.floor(k ** (1 / n) * a) - a
        chances = self._correction(arguments) * sums * powers * a ** (k - 1 - n) / (k - 1)
        beyond = chances[-1] * _LISTED / (n - k - 1)
        chances[[case - 1 for case in cases if case <= _LISTED]] = 0
        return 1.0 if chances.max() >= 1 else max(float(-np.expm1(np.log1p(-chances).sum() - beyond)), TINY)

    def _solved_at(self, largest: int) -> bool:
        from sympy import integer_nthroot

        if comb(largest + self.terms - 2, self.terms - 1) > _MOST_CASES:
            raise LimitExceeded(f"Checked({largest}) would try more than {_MOST_CASES:,} sums; check a smaller case")
        *_, top = powers = [term**self.power for term in range(1, largest + 1)]
        sums = (top + sum(others) for others in combinations_with_replacement(powers, self.terms - 1))
        return any(integer_nthroot(total, self.power)[1] for total in sums)

    def _correction(self, arguments: Arguments) -> float:
        coprime = Coprime() in arguments
        moduli = _prime_powers(arguments, min(_sieve_limit(arguments), 2 * _LARGEST_POWER_MODULUS))
        if max(moduli.values(), default=0) > _LARGEST_POWER_MODULUS:
            raise LimitExceeded(f"sums of powers take moduli up to {_LARGEST_POWER_MODULUS:,}; give a smaller one")
        factor = prod(self._local_density(prime, modulus, coprime) for prime, modulus in moduli.items())
        factor *= self._crowding() if Density() in arguments else 1
        return float(factor / zeta(self.terms) if coprime else factor)

    def _crowding(self) -> float:
        """How much denser the powers are at the sums than across the whole range (A.1.3)."""
        from scipy.integrate import quad

        root, others = 1 / self.power, self.terms - 1

        # The mean of (1 + Σ tⁿ)^(root − 1) over uniform t is one integral, through the Laplace transform.
        def transform(u: float) -> float:
            return float(u**-root * exp(-u) * hyp1f1(root, 1 + root, -u) ** others)

        return float(root * quad(transform, 0, inf)[0] / gamma(1 - root) * others / (self.terms**root - 1))

    def _local_density(self, prime: int, modulus: int, coprime: bool) -> float:
        """The mean number of roots that a sum has, to this modulus. Independence would give 1."""
        residues = np.array([pow(term, self.power, modulus) for term in range(modulus)])
        roots, multiples = (np.bincount(each, minlength=modulus) for each in (residues, residues[::prime]))
        spectrum = (np.fft.rfft(roots) / modulus) ** self.terms
        if coprime:
            spectrum -= (np.fft.rfft(multiples) / modulus) ** self.terms
        return float(np.fft.irfft(spectrum, modulus) @ roots / spectrum[0].real)


def _sieve_limit(arguments: Arguments) -> float:
    return max((sieve.limit for sieve in of_kind(arguments, Sieve)), default=0)


def _prime_powers(arguments: Arguments, sieved: float) -> dict[int, int]:
    """For each prime that the arguments name, the highest power of it that they name."""
    from sympy import factorint, sieve

    powers = {prime: prime for prime in sieve.primerange(int(sieved) + 1)}
    for modulo in of_kind(arguments, Modulo):
        for prime, exponent in factorint(modulo.modulus).items():
            powers[prime] = max(powers.get(prime, 1), prime**exponent)
    return dict(sorted(powers.items()))
