"""The mean of a polynomial in Gaussians, as more cumulants are tracked, and how a variance can come out negative."""

from itertools import pairwise

from logicprob.heuristics import Covariances, Everything, MaxEntropy, Order, Track, estimate, random_input
from logicprob.shell.comparison import Comparison


def run() -> Comparison:
    print("A cumulant that is not tracked is presumed to be 0.")
    comparison = Comparison()
    x, y = random_input("x"), random_input("y")
    polynomial = (x * y + x + 1) ** 4
    estimates = {"nothing yet": estimate(polynomial), "covariances": estimate(polynomial, Covariances())}
    estimates |= {f"cumulants to order {order}": estimate(polynomial, Order(order)) for order in (3, 4, 5)}
    comparison.record("E[(xy + x + 1)^4]", estimates, estimate(polynomial, Everything()))

    chain = [random_input("z1")]
    for link in range(2, 6):
        chain.append(0.9 * chain[-1] + 0.19**0.5 * random_input(f"z{link}"))
    square = (chain[0] - chain[1] + chain[2] - chain[3] + chain[4]) ** 2
    neighbours = [Track(*pair) for pair in pairwise(chain)]
    estimates = {
        "nothing yet": estimate(square),
        "neighbours are correlated": estimate(square, *neighbours),
        "the rest by maximum entropy": estimate(square, *neighbours, MaxEntropy()),
    }
    comparison.record("E[(y1 - y2 + y3 - y4 + y5)^2], in a chain", estimates, estimate(square, Everything()))
    print("\nZeros for the missing covariances make a square negative. The logdet solver finds values that cannot.")
    return comparison
