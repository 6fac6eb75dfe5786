"""A law of exponents, trusted at numbers too large to work out (§4.4.1)."""

import random

import logicprob as lp
from logicprob.shell.trace import Trace

LAW = "forall x, y. 2 ^ (x + y) = 2 ^ x * 2 ^ y"


def instance(x: int, y: int) -> str:
    return f"2^{x + y} = 2^{x} * 2^{y}"


def run() -> Trace:
    reasoner = lp.Reasoner(theory=["include Q", "compute ^"], discover=False)  # "arithmetic" would prove the law
    reasoner.consider(LAW)
    unseen = instance(10**6, 10**7)
    print(f"The reasoner can work out small powers, so P({instance(3, 4)}) = {reasoner.prob(instance(3, 4)):g}.")
    print("Large ones are beyond it. So they are news,")
    print(f"and they are evidence for {LAW}.\n")

    def beliefs() -> dict[str, float]:
        return {"the law": reasoner.prob(LAW), unseen: reasoner.prob(unseen)}

    rng = random.Random(0)
    trace = Trace("A law of exponents", beliefs(), width=30)
    for _ in range(6):
        fact = instance(rng.randint(20_000, 49_999), rng.randint(20_000, 49_999))
        trace.record(fact, reasoner.observe(fact), beliefs())
    print("\nThe law is still unproved, but it has become a shortcut that the reasoner relies on.")
    return trace
