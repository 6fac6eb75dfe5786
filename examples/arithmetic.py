"""Robinson's equations against false rivals (§4.2.1)."""

import random
from math import log2

import logicprob as lp
from logicprob.shell.trace import Trace

SUMS = ["forall x. x + 0 = x", "forall x, y. x + Sy = S(x + y)"]
PRODUCTS = ["forall x. x * 0 = 0", "forall x, y. x * Sy = x * y + x"]
RIVALS = ["forall x, y. x + y = x", "forall x, y. x * y = x + y", "forall x. x * 0 = x"]


def facts(count: int, seed: int) -> list[str]:
    tables = [f"{a} + {b} = {a + b}" for a in range(10) for b in range(10)]
    tables += [f"{a} * {b} = {a * b}" for a in range(10) for b in range(10)]
    return random.Random(seed).sample(tables, count)


def run() -> Trace:
    print("The reasoner does not know what + and * mean. It is handed seven guesses, three of them false:\n")
    print("".join(f"  {law}\n" for law in SUMS + PRODUCTS + RIVALS))
    reasoner = lp.Reasoner(discover=False)
    reasoner.consider(*SUMS, *PRODUCTS, *RIVALS)
    bound = -log2(reasoner.prob(" & ".join(f"({law})" for law in SUMS + PRODUCTS)))

    def beliefs() -> dict[str, float]:
        watched = {"x + Sy = S(x + y)": SUMS[1], "x * Sy = x * y + x": PRODUCTS[1], "x * y = x + y": RIVALS[1]}
        return {label: reasoner.prob(law) for label, law in watched.items()}

    trace = Trace("Learning arithmetic from given guesses", beliefs(), width=12)
    for fact in facts(20, seed=1):
        trace.record(fact, reasoner.observe(fact), beliefs())
    print(f"\nTotal surprise: {sum(trace.surprises):.1f} bits.")
    print(f"Theorem 5 allows {bound:.1f}, the price of the four true laws, however many facts follow.")
    return trace
