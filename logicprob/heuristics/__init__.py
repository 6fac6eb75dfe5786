"""Estimates by the presumption of independence (Christiano, Neyman and Xu 2022)."""

from logicprob.heuristics.arguments import Argument, Covariances, Everything, Order, Track
from logicprob.heuristics.boolean import Circuit
from logicprob.heuristics.cumulants import MaxEntropy
from logicprob.heuristics.cycles import Cycle, HamiltonianCycles, Incoming, Outgoing, Unique
from logicprob.heuristics.estimator import estimate
from logicprob.heuristics.integers import Checked, Coprime, Density, Modulo, PrimeTuples, Sieve, SumOfPowers
from logicprob.heuristics.networks import Network, mlp_mean, mlp_tail
from logicprob.heuristics.wires import Wire, random_input

__all__ = [
    "Argument",
    "Checked",
    "Circuit",
    "Coprime",
    "Covariances",
    "Cycle",
    "Density",
    "Everything",
    "HamiltonianCycles",
    "Incoming",
    "MaxEntropy",
    "Modulo",
    "Network",
    "Order",
    "Outgoing",
    "PrimeTuples",
    "Sieve",
    "SumOfPowers",
    "Track",
    "Unique",
    "Wire",
    "estimate",
    "mlp_mean",
    "mlp_tail",
    "random_input",
]
