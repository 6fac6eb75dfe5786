"""Reasoning about numbers on a tape, which are too large to hold (§5.4)."""

import random

import logicprob as lp
from logicprob.shell.trace import Trace

LAW = "forall x, y. x * y = y * x"
BITS = 20_000


def run() -> Trace:
    print(f"Two registers on a tape hold a * b and b * a. Each has {BITS:,} bits, more than a numeral may have.")
    print("The reasoner knows nothing of multiplication, and sees one cell at a time.\n")
    rng = random.Random(0)
    a, b = rng.getrandbits(BITS // 2), rng.getrandbits(BITS // 2)
    tape = {"a * b": a * b, "b * a": b * a}
    reasoner = lp.Reasoner(discover=False)
    reasoner.consider(LAW)

    def read(register: str, cell: int) -> str:
        return f"{'' if tape[register] >> cell & 1 else '~'}Bit({register}, {cell})"

    def beliefs() -> dict[str, float]:
        agree = f"Bit(a * b, {BITS - 1}) <-> Bit(b * a, {BITS - 1})"
        return {"x * y = y * x": reasoner.prob(LAW), "the last cells agree": reasoner.prob(agree)}

    trace = Trace("Two registers", beliefs())
    for cell in rng.sample(range(BITS - 1), 8):
        reasoner.observe(read("a * b", cell))
        trace.record(read("b * a", cell), reasoner.observe(read("b * a", cell)), beliefs())
    print("\nEach row is a cell of the second register, read after the same cell of the first.")
    print("It never held either number, and expects them to agree in the cells that it has not read.")
    return trace
