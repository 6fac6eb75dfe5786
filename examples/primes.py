"""Twin primes, and Fermat's equation, as arguments are added one by one."""

import numpy as np

from logicprob.heuristics import Argument, Checked, Coprime, Density, Modulo, PrimeTuples, Sieve, SumOfPowers, estimate
from logicprob.shell.comparison import Comparison

LIMIT = 10**6


def one_by_one(quantity: object, arguments: dict[str, Argument]) -> dict[str, float]:
    given = list(arguments.values())
    return {label: estimate(quantity, *given[:count]) for count, label in enumerate(["nothing yet", *arguments])}


def count_twins() -> int:
    prime = np.arange(LIMIT + 3) >= 2
    for divisor in range(2, int(len(prime) ** 0.5) + 1):
        prime[divisor * divisor :: divisor] = False
    return int((prime[:-2] & prime[2:]).sum())


def run() -> Comparison:
    print("Treat the numbers as random, until an argument shows a way in which they are not.")
    comparison = Comparison()
    about_twins = {
        "if x is odd, so is x + 2": Modulo(2),
        "remainders modulo 3": Modulo(3),
        "modulo every prime": Sieve(),
        "small numbers are oftener prime": Density(),
    }
    comparison.record(
        f"Twin primes up to {LIMIT:,}", one_by_one(PrimeTuples((0, 2), LIMIT), about_twins), count_twins()
    )
    about_fermat = {
        "a = 6 fails": Checked(6),
        "multiples are nothing new": Coprime(),
        "powers crowd low": Density(),
        "remainders modulo 5": Modulo(5),
    }
    comparison.record(
        "P(a^4 + b^4 = c^4 has a solution)", one_by_one(SumOfPowers(4), about_fermat), 0, "Fermat's proof"
    )
    print("\nA sound argument can move an estimate away from the truth.")
    return comparison
