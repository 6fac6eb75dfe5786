"""Level 1 through `Reasoner` on about 1,000 rows, beside the cost of one Cholesky factorisation and inverse."""

import argparse
import resource
import time

import numpy as np
from solvers import situation

import logicprob as lp
from logicprob.solvers.linalg import cholesky, inverse, one_thread


def timed(call, *args):
    start = time.perf_counter()
    call(*args)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, nargs=3, default=[250, 750, 30], metavar=("HYPOTHESES", "ATOMS", "IMPLIED"))
    parser.add_argument("--prior", default="default")
    parser.add_argument("--observations", type=int, default=5)
    options = parser.parse_args()
    rules, rows, observations = situation(*options.size, seed=0)
    reasoner = lp.Reasoner(level=1, prior=options.prior)

    def prior():
        reasoner.assume(*rules)
        reasoner.consider(*rows)
        reasoner.prob(rows[0])

    def step(observation):
        reasoner.observe(observation)
        reasoner.prob(rows[0])

    print(f"the prior on {len(rows)} rows: {timed(prior):.2f} s")
    times = [timed(step, seen) for seen in observations[: options.observations]]
    print("each observation, with a question after it:", ", ".join(f"{seconds:.2f} s" for seconds in times))
    matrix = np.eye(len(rows)) + 0.5
    with one_thread():
        print(f"Cholesky and inverse: {min(timed(lambda: inverse(cholesky(matrix))) for _ in range(3)):.3f} s")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
