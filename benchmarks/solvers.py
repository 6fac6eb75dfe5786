"""Newton against cvxpy with SCS, through `Reasoner` at level 1: the prior, then five observations."""

import argparse
import random
import time

import logicprob as lp
from logicprob.solvers import reference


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
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--accuracy", type=float, default=reference.ACCURACY, help="what SCS is asked for")
    options = parser.parse_args()
    reference.ACCURACY, results = options.accuracy, {}
    for solver in ("newton", "scs"):
        run(solver, *situation(2, 5, 2, 0))  # imports are not the solver's work
        results[solver] = run(solver, *situation(*options.size, options.seed))
        print(f"{solver}: {results[solver][0]:.3f} s", flush=True)
    (fast, ours), (slow, theirs) = results.values()
    print(f"Newton is {slow / fast:.0f}× faster; the moments differ by at most {abs(ours - theirs).max():.1e}")


if __name__ == "__main__":
    main()
