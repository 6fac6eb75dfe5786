"""How often a Boolean circuit is true, by argument and with no samples."""

from logicprob.heuristics import Everything, Track, estimate
from logicprob.shell.comparison import Comparison

SHARED = "(Z1 xor Z3)"
FIGURE_2 = f"((Z1 | Z2) & {SHARED}) xor ({SHARED} & (Z2 | Z3))"


def run() -> Comparison:
    print("Presume that each gate's operands are independent, until an argument points to what they share.")
    comparison = Comparison()
    estimates = {"nothing yet": estimate(FIGURE_2), f"{SHARED} is shared": estimate(FIGURE_2, Track(SHARED))}
    comparison.record(f"P({FIGURE_2})", estimates, 2 / 8)

    sentence = " & ".join(f"({one}{bit} xor {other}{bit})" for one, other in ("AB", "BC", "BA") for bit in range(30))
    estimates = {"nothing yet": estimate(sentence), "every correlation": estimate(sentence, Everything())}
    comparison.record("P(A = ~B and B = ~C and B = ~A), for words of 30 bits", estimates, 2**-60)
    print("\nThe last condition repeats the first. No number of samples within reach could have shown that.")
    return comparison
