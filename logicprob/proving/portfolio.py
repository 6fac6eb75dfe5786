"""Whether a conclusion follows: the model finder and the superposition prover take turns, with growing budgets.

Most conclusions that do not follow have a tiny countermodel, and most that do have a short proof, so either ends
the search early. Budgets count steps and inferences, so that runs repeat.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf
from time import thread_time
from typing import TYPE_CHECKING, NamedTuple

from logicprob.errors import LimitExceeded
from logicprob.proving.problems import Problem
from logicprob.syntax.trees import QUANTIFIERS, Sentence, all_of, walk

if TYPE_CHECKING:  # the searches need numpy, so they are imported when one is made
    from logicprob.proving.attempts import Result
    from logicprob.proving.models import Model
    from logicprob.proving.structures import Structure


class _Round(NamedTuple):
    """The model finder's budget and the number of sizes that it tries, and then the prover's budget."""

    steps: int
    sizes: int
    inferences: int


_ROUNDS = (_Round(30_000, 3, 300), _Round(100_000, 8, 3000), _Round(1_500_000, 64, 20_000))
_STEPS_A_SECOND = 200_000  # that the model finder gets of a budget in seconds: about a fifth of it
_FIRST_TURN = 0.05  # the share of such a budget that the prover gets before the larger models are tried


@dataclass(frozen=True)
class Calibration:
    """Log-odds that a conclusion follows, when the search did not finish."""

    # The premises have small models with more than one thing, and the conclusion held in all that were searched.
    # Nearly all such unfinished problems from libraries of theorems do follow, and about a third of those on magmas.
    no_countermodel: float = 0.7
    # They have none, so that finding no countermodel says nothing. About half of such problems follow.
    no_model: float = 0.0


CALIBRATION = Calibration()


class Outcome(NamedTuple):
    """`log_odds` (natural) are infinite if `follows` is settled.

    `used` are the premises that the proof needs. There is a `countermodel` unless it was the prover that showed
    that the conclusion does not follow, by drawing every inference.
    """

    follows: bool | None
    used: tuple[Sentence, ...]
    countermodel: "Structure | None"
    log_odds: float


def settle(premises: tuple[Sentence, ...], conclusion: Sentence, effort: float = 1) -> Outcome:
    """`effort` scales the budgets, but never makes the first and cheapest round longer."""
    from logicprob.proving.countermodels import ModelFinder
    from logicprob.proving.prover import prove

    with suppress(LimitExceeded):
        finder = ModelFinder([*premises, ~conclusion])
        for steps, sizes, inferences in _rounds(effort):
            if (countermodel := finder.search(steps, sizes)) is not None:
                return Outcome(False, (), countermodel, -inf)
            result = prove(Problem(list(premises), [conclusion]), None, inferences)
            if result.proof is not None:
                cited = {source.sentence for source in result.proof.sources() if source.role == "axiom"}
                return Outcome(True, tuple(premise for premise in premises if premise in cited), None, inf)
            if result.status == "CounterSatisfiable":
                return Outcome(False, (), finder.search(*_ROUNDS[1][:2]), -inf)
        alone = ModelFinder(premises)
        if any(alone.find(size, _ROUNDS[0].steps) is not None for size in sorted(finder.ruled_out - {1})):
            return Outcome(None, (), None, CALIBRATION.no_countermodel)
    return Outcome(None, (), None, CALIBRATION.no_model)


def _rounds(effort: float) -> list[_Round]:
    """The last is scaled. Those before it are kept as they are, if they are well short of it."""
    last = _Round(int(_ROUNDS[-1].steps * effort), _ROUNDS[-1].sizes, int(_ROUNDS[-1].inferences * effort))
    return [*(each for each in _ROUNDS if 2 * each.inferences <= last.inferences), last]


def prove_or_refute(
    problem: Problem, seconds: float, model: "Model | None" = None
) -> "tuple[Result, Structure | None]":
    """`prove`, with turns for the model finder within the same time.

    The prover runs alone on a problem with no quantifier, which it decides, and when a model guides it.
    """
    from logicprob.proving.countermodels import ModelFinder
    from logicprob.proving.prover import prove

    sentences = [*problem.axioms, *([~all_of(problem.conjectures)] if problem.conjectures else [])]
    if model is not None or not seconds > 0 or not any(node.op in QUANTIFIERS for node in walk(sentences)):
        return prove(problem, seconds, model=model), None
    started = thread_time()
    result, structure = prove(problem, _FIRST_TURN * seconds, _ROUNDS[1].inferences), None
    if result.proof is None:
        unsettled = result.status not in ("Satisfiable", "CounterSatisfiable")
        steps = min(seconds, 3600) * _STEPS_A_SECOND
        structure = ModelFinder(sentences).search(steps if unsettled else min(steps, _ROUNDS[1].steps))
        if structure is not None:
            result = replace(result, status="CounterSatisfiable" if problem.conjectures else "Satisfiable")
        elif unsettled:
            result = prove(problem, max(0, started + seconds - thread_time()))
    return replace(result, seconds=thread_time() - started), structure
