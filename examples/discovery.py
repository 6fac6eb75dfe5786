"""Arithmetic from examples, with no hypothesis typed in."""

import logicprob as lp
from logicprob.shell.trace import Trace
from logicprob.syntax.printer import number

from .arithmetic import facts

WATCHED = ["17 + 19 = 36", "12 * 11 = 132", "forall x, y. x + y = y + x"]


def run() -> Trace:
    print("The reasoner sees 40 sums and products of numbers up to 9, and is told nothing else.")
    print("None of the three sentences on the right can be proved from them.\n")
    reasoner = lp.Reasoner()

    def beliefs() -> dict[str, float]:
        return {sentence: reasoner.prob(sentence) for sentence in WATCHED}

    trace = Trace("Discovering arithmetic from examples", beliefs(), width=12)
    for fact in facts(40, seed=1):
        trace.record(fact, reasoner.observe(fact), beliefs())
    print(f"\nTotal surprise: {sum(trace.surprises):.0f} bits. The laws that it found:\n")
    for law, probability in reasoner.hypotheses():
        print(f"  {number(probability):16}{law}")
    return trace
