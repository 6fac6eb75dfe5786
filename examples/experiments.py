"""Finding a hidden rule by choosing experiments (§5.1)."""

from itertools import product

import logicprob as lp
from logicprob.agents import GreedyLearner
from logicprob.shell.trace import Trace

FEATURES = ("red", "big", "round", "heavy")
SECRET = {"red", "round"}


def run() -> Trace:
    print(f"A lamp lights for the things that have certain features, out of: {', '.join(FEATURES)}.")
    print("That makes 16 possible rules. The greedy learner tries whichever of 16 things should tell it most.\n")
    needed = {feature: lp.atom("Needs", feature) for feature in FEATURES}
    reasoner, things = lp.Reasoner(discover=False), {}
    for choice in product((True, False), repeat=len(FEATURES)):
        has = [feature for feature, present in zip(FEATURES, choice, strict=True) if present]
        lights = lp.atom("Lights", "_".join(has) or "plain")
        things[lights] = set(has)
        reasoner.assume(f"{lights} <-> true" + "".join(f" & ~{needed[f]}" for f in FEATURES if f not in has))
    rule = " & ".join(str(need if feature in SECRET else ~need) for feature, need in needed.items())

    def beliefs() -> dict[str, float]:
        return {"the true rule": reasoner.prob(rule), "red is needed": reasoner.prob(needed["red"])}

    learner = GreedyLearner(reasoner, about=needed.values(), candidates=things)
    trace = Trace("A hidden rule", beliefs(), width=28)
    before = reasoner.copy()
    while turn := learner.step(lambda question: things[question] >= SECRET):
        seen = turn[0] if turn[1] else ~turn[0]
        trace.record(str(seen), before.observe(seen), beliefs())
    print("\nIt leaves out one feature at a time, so that each answer is worth a whole bit.")
    return trace
