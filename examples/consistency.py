"""Growing confident that axioms are consistent, as searches for a contradiction fail (§4.5.1)."""

from itertools import product

import logicprob as lp
from logicprob.shell.trace import Trace

ORDER = ["~Before({x}, {x})", "Before({x}, {y}) & Before({y}, {z}) -> Before({x}, {z})", "Before({y}, next({y}))"]
SYSTEMS = {"line": ORDER, "week": [*ORDER, "Before(" + "next(" * 6 + "{x}" + ")" * 6 + ", {x})"]}


def finds_contradiction(axioms: list[str], size: int) -> bool:
    """Try the axioms' instances with x at start, and y and z among the first few terms."""
    terms = ["next(" * depth + "start" + ")" * depth for depth in range(size)]
    instances = {axiom.format(x="start", y=y, z=z) for axiom in axioms for y, z in product(terms, repeat=2)}
    try:
        lp.Reasoner(discover=False).assume(*sorted(instances))
    except lp.Contradiction:
        return True
    return False


def run() -> Trace:
    print('"line" says that Before is a strict order, and that everything comes before the next thing.')
    print('"week" adds that six steps on from anything is before it. Search n tries instances at n terms.')
    print("To be consistent is to survive every search. The bits are the surprise at both results.\n")
    reasoner = lp.Reasoner(discover=False)
    claims = {name: f"forall n. ~Refutes_{name}(n)" for name in SYSTEMS}
    reasoner.consider(*claims.values())

    def beliefs() -> dict[str, float]:
        return {f"{name} is consistent": reasoner.prob(claim) for name, claim in claims.items()}

    trace = Trace("Consistency", beliefs(), width=26)
    for size in range(1, 10):
        refuted = [name for name, axioms in SYSTEMS.items() if finds_contradiction(axioms, size)]
        results = (f"{'' if name in refuted else '~'}Refutes_{name}({size})" for name in SYSTEMS)
        trace.record(f"search {size} refutes {' '.join(refuted) or 'neither'}", reasoner.observe(*results), beliefs())
    print("\nFailed searches are evidence and never proof: the two looked alike until one search went deep enough.")
    return trace
