"""The paradox of ignorance (§6.1.5): knowing less can mean learning more."""

import logicprob as lp
from logicprob.shell.trace import Trace

LAW = "forall x. x < 2 ^ x"


def run() -> Trace:
    print(f"Two reasoners wonder whether {LAW}. One can work out each case; the other cannot.")
    print("Both are told the first cases. The bits are the surprise of the one that cannot.\n")
    weak, strong = lp.Reasoner(discover=False), lp.Reasoner(theory=["include Q", "compute ^ <"], discover=False)
    weak.consider(LAW)
    strong.consider(LAW)

    def beliefs() -> dict[str, float]:
        return {"cannot calculate": weak.prob(LAW), "can calculate": strong.prob(LAW)}

    trace = Trace(f"P({LAW})", beliefs(), width=12)
    for n in range(10):
        fact = f"{n} < 2 ^ {n}"
        strong.observe(fact)
        trace.record(fact, weak.observe(fact), beliefs())
    print("\nWhat was already certain is no evidence, so the stronger reasoner learns nothing.")
    return trace
