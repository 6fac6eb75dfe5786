"""Coming to trust induction, because it explains generalisations that turn out true (§4.4.2)."""

import logicprob as lp
from logicprob.shell.trace import Trace

CLAIMS = ["0 + {} = {}", "0 * {} = 0", "1 * {} = {}", "1 + {} = S({})"]


def about(claim: str, term: str) -> str:
    return claim.replace("{}", term)


def run() -> Trace:
    print("Robinson arithmetic cannot prove even that 0 + x = x for every x. With induction, it can.")
    print("`Induction` stands for that principle: it is assumed to imply its instance for each claim below.\n")
    reasoner = lp.Reasoner(theory="Q", discover=False)
    for claim in CLAIMS:
        step = f"forall x. {about(claim, 'x')} -> {about(claim, 'Sx')}"
        reasoner.assume(f"Induction -> ({about(claim, '0')} & ({step}) -> forall x. {about(claim, 'x')})")
    *seen, unseen = (f"forall x. {about(claim, 'x')}" for claim in CLAIMS)

    def beliefs() -> dict[str, float]:
        return {"Induction": reasoner.prob("Induction"), unseen: reasoner.prob(unseen)}

    trace = Trace("Learning induction", beliefs())
    for law in seen:
        trace.record(law, reasoner.observe(law), beliefs())
    print("\nOne principle explains them all, so a law that nobody has checked is now expected too.")
    return trace
