"""From a claim to a finding.

A universal claim is read as the system of its counterexamples, and any other as the system of its witnesses. The
verdict on that system is then put in the claim's own terms.
"""

from math import inf
from typing import NamedTuple

from logicprob.arithmetic.budget import Budget, NotArithmetic, OutOfSteps, TooLarge
from logicprob.arithmetic.decision import Decider, Verdict
from logicprob.arithmetic.evaluator import Evaluator
from logicprob.arithmetic.reading import Reader
from logicprob.arithmetic.values import Point
from logicprob.errors import LimitExceeded
from logicprob.syntax.trees import Sentence, room_to_recurse

STEPS = 1_500_000  # which take about a second
_READING_STEPS = 300_000
_MAX_DEPTH = 1000


class Finding(NamedTuple):
    """`truth` is None unless it was proved or computed, and then the `log_odds` (natural) are infinite."""

    truth: bool | None
    log_odds: float
    counterexample: dict[str, int] | None
    witness: dict[str, int] | None
    account: str


def assess(sentence: Sentence, premises: tuple[Sentence, ...] = (), effort: float = 1) -> Finding | None:
    """What can be said of the sentence in the natural numbers, with its symbols defined by the premises.

    None if some symbol is left without a value, or the sentence is too large to read. `effort` scales the budgets.
    """
    try:
        with room_to_recurse(_MAX_DEPTH, frames=4):
            return _assess(sentence, premises, effort * STEPS)
    except (NotArithmetic, TooLarge, OutOfSteps, LimitExceeded):
        return None


def _assess(sentence: Sentence, premises: tuple[Sentence, ...], steps: float) -> Finding:
    core, negated = sentence, False
    while core.op == "not":
        core, negated = core.args[0], not negated
    universal = core.op == ("exists" if negated else "forall")
    reader = Reader(premises, Budget(_READING_STEPS))
    system = reader.system(sentence, {}, positive=not universal)
    decider = Decider(Evaluator(reader.rules, Budget(1 << 60)))  # each stage has a limit of its own
    verdict = decider.decide(system, steps)
    log_odds = -verdict.log_odds if universal else verdict.log_odds
    sought = "counterexample" if universal else "witness"
    if abs(log_odds) < inf:
        return Finding(None, log_odds, None, None, _outlook(verdict, sought, reader.names))
    values = _named(verdict.solution, reader.names)
    account = f"{'Proved' if log_odds > 0 else 'Refuted'} {verdict.reason}"
    if values:
        account = f"{'Proved' if log_odds > 0 else 'Refuted'} by the {sought} {_listed(values)}"
    return Finding(log_odds > 0, log_odds, values if universal else None, None if universal else values, account + ".")


def _named(solution: Point | None, names: dict[str, str]) -> Point | None:
    """Under the claim's own names. Of two variables with one name, the outer is given."""
    values: Point = {}
    for variable, name in names.items():
        if solution and variable in solution:
            values.setdefault(name, solution[variable])
    return values or None


def _listed(values: Point) -> str:
    return ", ".join(f"{name} = {_shown(value)}" for name, value in values.items())


def _shown(value: int) -> str:
    digits = int(value.bit_length() * 0.30103) + 1
    return str(value) if digits < 80 else f"a number of about {digits:,} digits"


def _outlook(verdict: Verdict, sought: str, names: dict[str, str]) -> str:
    search, expected = verdict.search, verdict.expected
    if search is None:
        return "It could not be worked out, so the odds are those of numbers like the ones in it."
    account = f"No {sought} was found in {search.settled:,} case{'s' * (search.settled != 1)}"
    if suspect := _named(verdict.solution, names):
        return f"{account}, but {_listed(suspect)} may be one: a search there found nothing, and could not finish."
    if search.doubtful:
        account += f", and {len(search.doubtful)} more could not be settled"
    if expected is None:
        return f"{account}. The odds rest on that alone."
    within, beyond = _amount(expected.within), _amount(expected.beyond)
    return f"{account}. By chance one would expect {within} among them, and {beyond} beyond."


def _amount(count: float) -> str:
    return "almost none" if count < 0.001 else "over 100" if count > 100 else f"about {float(f'{count:.2g}'):g}"
