"""One convex problem, and two ways to solve it. Arrays only, no logic."""

SOLVERS = {"newton": "logicprob.solvers.newton", "scs": "logicprob.solvers.reference"}  # each has `solve`
