"""Learning which numbers some strange names stand for (§4.2.2)."""

import logicprob as lp
from logicprob.shell.trace import Trace

SECRET = {"zog": 2, "bip": 3, "mek": 6}
FACTS = ["zog < bip", "bip < mek", "zog + bip < mek", "mek < bip * bip", "zog * bip = mek"]


def run() -> Trace:
    print("The reasoner knows arithmetic, and that zog, bip and mek are numbers from 0 to 7. But which?\n")
    reasoner = lp.Reasoner(theory="arithmetic")
    reasoner.assume(*(" | ".join(f"{name} = {value}" for value in range(8)) for name in SECRET))

    def beliefs() -> dict[str, float]:
        return {f"{name} = {value}": reasoner.prob(f"{name} = {value}") for name, value in SECRET.items()}

    trace = Trace("Learning numerals", beliefs())
    for fact in FACTS:
        trace.record(fact, reasoner.observe(fact), beliefs())
    print(f"\nTotal surprise: {sum(trace.surprises):.1f} bits, which is what it takes to name three numbers below 8.")
    print(f"Now mek * zog + bip is {next(iter(reasoner.predict('mek * zog + bip')))}.")
    return trace
