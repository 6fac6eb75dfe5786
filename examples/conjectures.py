"""A dozen famous claims about numbers, true, false and open, with the reason for each belief."""

from pathlib import Path

import logicprob as lp
from logicprob.shell.plots import new_figure, save_figure
from logicprob.syntax.printer import number

DEFINITIONS = [
    "forall x. Prime(x) <-> 1 < x & forall y, z. y * z = x -> y = 1 | z = 1",
    "triangle(0) = 0",
    "forall n. triangle(Sn) = triangle(n) + Sn",
]
CLAIMS = {
    "Gauss's sum (true)": "forall n. 2 * triangle(n) = n * (n + 1)",
    "√2 is irrational (true)": "forall p, q. p * p = 2 * q * q -> q = 0",
    "Lagrange's four squares (true)": "forall n. exists a, b, c, d. n = a^2 + b^2 + c^2 + d^2",
    "Bertrand's postulate (true)": "forall n. 1 < n -> exists p. Prime(p) & n < p & p < 2 * n",
    "Fermat's theorem for cubes (true)": "forall x, y, z. x^3 + y^3 = z^3 -> x = 0 | y = 0",
    "Euler's polynomial (false)": "forall n. Prime(n * n + n + 41)",
    "Fermat's primes (false)": "forall n. Prime(2^(2^n) + 1)",
    "de Polignac's sums (false)": "forall n. exists p, k. Prime(p) & 2 * n + 3 = p + 2^k",
    "Mersenne's primes (false)": "forall p, m. Prime(p) & m + 1 = 2^p -> Prime(m)",
    "Goldbach (open)": "forall n. exists p, q. 2 * n + 4 = p + q & Prime(p) & Prime(q)",
    "twin primes (open)": "forall n. exists p. n < p & Prime(p) & Prime(p + 2)",
    "Legendre's gaps (open)": "forall n. 0 < n -> exists p. Prime(p) & n^2 < p & p < (n + 1)^2",
}


class Beliefs(dict[str, float]):
    def plot(self, path: Path) -> None:
        figure = new_figure(8, 4)
        axes = figure.subplots()
        axes.barh(list(self), list(self.values()))
        axes.invert_yaxis()
        axes.set_xlabel("probability")
        save_figure(figure, path)


def run() -> Beliefs:
    print("The reasoner is told what a prime is, and nothing of these claims' history.")
    reasoner, beliefs = lp.Reasoner(theory="arithmetic"), Beliefs()
    reasoner.assume(*DEFINITIONS)
    for name, claim in CLAIMS.items():
        why = reasoner.explain(claim)
        beliefs[name] = why.probability
        print(f"\n{name}: {number(why.probability)}\n  {claim}")
        print(f"  {why.finding.account if why.finding else why.status}")
    return beliefs
