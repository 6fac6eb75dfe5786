"""Ten black ravens, by our update and by the paper's literal one."""

import cvxpy as cp
import numpy as np

import logicprob as lp
from logicprob.shell.trace import Trace
from logicprob.solvers.problem import Array

LAW = "forall x. Black(x)"


def literal_update(moments: Array) -> Array:
    """Least logdet divergence and nothing else (§2.4.3). The rows are true, the law, and ravens; the last is seen."""
    size = len(moments) - 1
    new = cp.Variable((size, size), symmetric=True)
    face = np.vstack([np.eye(size), np.eye(size)[0]])  # the raven that was seen is now the same as `true`
    divergence = cp.trace(face.T @ np.linalg.inv(moments) @ face @ new) - cp.log_det(new)
    coherent = [new[0, 0] == 1, cp.diag(new) == new[0], new[1] == new[1, 1]]
    cp.Problem(cp.Minimize(divergence), coherent).solve(solver=cp.SCS, eps=1e-7)
    return np.asarray(new.value)


def run() -> Trace:
    print("Is everything black? No number of ravens proves it, but each one should count.")
    print("Both columns start from one moment matrix, at level 1 of the relaxation.\n")
    ravens = [f"Black(raven{i})" for i in range(1, 11)]
    reasoner = lp.Reasoner(level=1, discover=False)
    reasoner.consider(LAW, *ravens)
    moments = reasoner.moments([LAW, *reversed(ravens)])

    def beliefs() -> dict[str, float]:
        return {"ours": reasoner.prob(LAW), "logdet alone": moments[1, 1]}

    trace = Trace(f"P({LAW})", beliefs())
    for raven in ravens:
        moments = literal_update(moments)
        trace.record(raven, reasoner.observe(raven), beliefs())
    print("\nOurs holds each sentence to Bayes' rule, and lets logdet fill in only the pairs.")
    return trace
