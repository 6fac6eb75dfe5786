"""The total weight of a graph's Hamiltonian cycles, without listing them."""

from itertools import permutations

import numpy as np

from logicprob.heuristics import HamiltonianCycles, Incoming, Outgoing, Unique, estimate
from logicprob.shell.comparison import Comparison


def run() -> Comparison:
    print("Presume that a cycle's edges weigh what random edges do, then notice how a cycle is not random.")
    weights = np.random.default_rng(0).exponential(size=(8, 8))
    tours = np.array([(0, *rest) for rest in permutations(range(1, 8))])
    cycles = HamiltonianCycles(weights)
    estimates = {
        "nothing yet": estimate(cycles),
        "one edge out of each vertex": estimate(cycles, Outgoing()),
        "and one edge in": estimate(cycles, Outgoing(), Incoming()),
        "and no edge twice": estimate(cycles, Outgoing(), Incoming(), Unique()),
    }
    truth = weights[tours, np.roll(tours, -1, axis=1)].prod(axis=1).sum()
    comparison = Comparison()
    comparison.record("Hamiltonian cycles on 8 vertices with random weights", estimates, truth, "all 5,040 cycles")
    return comparison
