"""Newton against cvxpy with SCS, through `Reasoner` at level 1: the prior, then five observations."""

import argparse
import random
import time
from statistics import median

import logicprob as lp
from logicprob.solvers import SOLVERS, reference


def situation(hypotheses, atoms, implied, seed):
    rng = random.Random(seed)
    rules = [f"H{h} -> " + " & ".join(f"A{a}" for a in rng.sample(range(atoms), implied)) for h in range(hypotheses)]
    rows = [f"H{h}" for h in range(hypotheses)] + [f"A{a}" for a in range(atoms)]
    return rules, rows, [f"A{a}" for a in rng.sample(range(atoms), 5)]


def run(solver, rules, rows, observations):
    start = time.perf_counter()
    reasoner = lp.Reasoner(level=1, solver=solver, discover=False)
    reasoner.assume(*rules)
    reasoner.consider(*rows)
    for observation in observations:
        reasoner.observe(observation)
    matrix = reasoner.moments(rows)
    return time.perf_counter() - start, matrix


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, nargs=3, default=[25, 75, 15], metavar=("HYPOTHESES", "ATOMS", "IMPLIED"))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--accuracy", type=float, default=reference.ACCURACY, help="what SCS is asked for")
    options = parser.parse_args()
    reference.ACCURACY, ratios = options.accuracy, []
    for solver in SOLVERS:
        run(solver, *situation(2, 5, 2, 0))  # imports are not the solver's work
    for seed in range(options.seeds):
        (fast, ours), (slow, theirs) = (run(solver, *situation(*options.size, seed)) for solver in SOLVERS)
        ratios.append(slow / fast)
        print(
            f"Newton {fast:.3f} s, SCS {slow:.1f} s: {ratios[-1]:.0f}×; moments within {abs(ours - theirs).max():.0e}"
        )
    print(f"median: {median(ratios):.0f}×")


if __name__ == "__main__":
    main()
