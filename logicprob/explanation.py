"""Why a sentence has the probability that it has."""

from dataclasses import dataclass, replace
from math import ceil, log
from typing import NamedTuple

from logicprob.arithmetic import Finding, assess
from logicprob.engine import Engine
from logicprob.inference.queries import Level
from logicprob.logic.clauses import unsigned
from logicprob.logic.statements import DECLARED, Statement, vocabulary
from logicprob.model.answers import Answer
from logicprob.model.model import premises
from logicprob.syntax.printer import excerpt, number
from logicprob.syntax.seals import spelled_out
from logicprob.syntax.statements import Said, subject
from logicprob.syntax.tables import Table, as_html, as_text
from logicprob.syntax.trees import Sentence

_STEPS = 30  # more observations than this are taken in runs
_HYPOTHESES, _LISTED = 12, 8
_NOTICEABLE = 0.01
_TRUNCATED = (
    "Rules tie too many cells together here. Instances far from the question were left out, or tied cells were "
    "decided one at a time, so the answer is approximate."
)
_ESTIMATES = {
    "sampled": "There are too many worlds to count, so the hypotheses and rates, or the causes, were sampled.",
    "propagated": "There are too many worlds to count, so this is an estimate by loopy belief propagation.",
}


class Step(NamedTuple):
    """One observation, or a run of them: the bits that it added to the log odds, and the probability after it."""

    observations: list[Sentence]
    bits: float
    probability: float


class Reason(NamedTuple):
    """A hypothesis, and the sentence's probability if it is true and if it is false."""

    hypothesis: Sentence
    probability: float
    if_true: float
    if_false: float

    @property
    def stake(self) -> float:
        """How far the sentence would move, on average, if the hypothesis were settled."""
        return 2 * self.probability * (1 - self.probability) * abs(self.if_true - self.if_false)


@dataclass(frozen=True, repr=False)
class Explanation:
    """`statements` are a minimal proof, or for an open sentence the axioms and stated probabilities near it."""

    sentence: Sentence
    answer: Answer
    statements: list[Said]
    prior: float
    steps: list[Step]
    reasons: list[Reason]
    finding: Finding | None = None  # of a search of the natural numbers
    countermodel: object | None = None  # a finite structure in which the facts hold and the sentence does not
    given: Sentence | None = None

    @property
    def counterexample(self) -> dict[str, int] | None:
        return self.finding and self.finding.counterexample

    @property
    def witness(self) -> dict[str, int] | None:
        return self.finding and self.finding.witness

    @property
    def status(self) -> str:
        return self.answer.method if self.level is None else "open"

    @property
    def probability(self) -> float:
        return self.answer.value

    @property
    def log_odds(self) -> float:
        return self.answer.log_odds

    @property
    def level(self) -> Level | str | None:
        return self.answer.effort.level

    @property
    def rows(self) -> int:
        return self.answer.effort.rows

    @property
    def cut_short(self) -> bool:
        return self.answer.effort.cut_short

    def headline(self) -> str:
        return f"P({subject(self.sentence, self.given)}) = {number(self.probability)}  [{self.answer.method}]"

    def tables(self) -> list[Table]:
        said: list[list[str]] = [[str(statement)] for statement in self.statements]
        searched = [Table(self.finding.account, [], [])] if self.finding else []
        if self.status != "open":
            verb = "It follows from" if self.status == "proved" else "It is ruled out by"
            return searched + [Table(f"{verb}:" if said else f"{verb} logic alone.", [], said)] * bool(
                said or not searched
            )
        more = [[f"… and {len(said) - _LISTED:,} more"]] * (len(said) > _LISTED)
        tables = searched or [Table("The search for a proof either way ran out of budget.", [], [])] * self.cut_short
        if self.countermodel is not None:
            rows = [[line] for line in str(self.countermodel).splitlines()]
            tables.append(Table("It does not follow, as the facts hold here and it does not:", [], rows))
        tables += [Table(_TRUNCATED, [], [])] * self.answer.effort.truncated
        tables += [Table(text, [], []) for how, text in _ESTIMATES.items() if how == self.level]
        tables += [Table("What was stated that bears on it:", [], said[:_LISTED] + more)] * bool(said)
        if self.steps:
            rows = [[_observed(s.observations), f"{s.bits:+.2f}", number(s.probability)] for s in self.steps]
            start = ["nothing yet", "", number(self.prior)]
            tables.append(
                Table(
                    "How the evidence moved it (+1 bit doubles the odds):", ["observed", "bits", "then"], [start, *rows]
                )
            )
        else:
            tables.append(
                Table(
                    "No observation has moved it."
                    if said or self.reasons
                    else "Nothing that was said moves it from the prior.",
                    [],
                    [],
                )
            )
        rows = [[excerpt(reason.hypothesis), *map(number, reason[1:])] for reason in self.reasons]
        heads = ["hypothesis", "its probability", "answer if so", "if not"]
        return tables + [Table("The hypotheses that it turns on:", heads, rows)] * bool(rows)

    def __str__(self) -> str:
        return "\n".join([self.headline(), *map(as_text, self.tables())])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return "".join(map(as_html, [Table(self.headline(), [], []), *self.tables()]))


def _observed(run: list[Sentence]) -> str:
    return excerpt(run[0]) + f" and the next {len(run) - 1:,}" * (len(run) > 1)


def explain(engine: Engine, asked: Statement, given: list[Statement]) -> Explanation:
    """A condition is shown as the last of the observations."""
    answer = engine.answerer.probability(asked, given)
    supposing = engine.holding([*engine.statements, *given]) if given else engine
    return replace(_explained(supposing, asked, answer), given=given[0].sentence if given else None)


def _explained(engine: Engine, asked: Statement, answer: Answer) -> Explanation:
    scope = engine.knowledge.groups.scope([asked.form])
    is_claim = engine.settings.theory.is_standard and not vocabulary(asked.form).constants
    found = assess(spelled_out(asked.sentence), premises(scope)) if is_claim else None
    if answer.effort.level is None:
        [denial] = engine.read("observe", ~asked.sentence if answer.value else asked.sentence)
        proof = [statement.said for statement in engine.answerer.conflict([denial]) if statement is not denial]
        # What is not derived is false, so every definition has a part in a proof that rests on any.
        proof += [
            part.statement.said for part in scope.parts if part.role in DECLARED and part.statement.said not in proof
        ]
        return Explanation(asked.sentence, answer, proof, answer.value, [], [], found)
    near = [part.statement for part in scope.parts if part.statement.kind in ("assume", "believe", "domain", *DECLARED)]
    own = set(vocabulary(asked.form).symbols)
    near.sort(key=lambda statement: own.isdisjoint(vocabulary(statement.topic).symbols))
    is_informed = any(statement.kind in ("observe", "lemma") for statement in engine.statements)
    prior, steps = _steps(engine, asked) if is_informed else (answer.value, [])
    said = [statement.said for statement in dict.fromkeys(near)]
    # Where there is no equation, the reader can see for themselves that it does not follow.
    is_deep = vocabulary(asked.form).equates and any(part.form.op == "forall" for part in scope.facts())
    countermodel = engine.answerer.follows(asked).countermodel if is_deep and found is None else None
    return Explanation(asked.sentence, answer, said, prior, steps, _reasons(engine, asked), found, countermodel)


def _steps(engine: Engine, asked: Statement) -> tuple[float, list[Step]]:
    """The probability with no observation, and then with each in turn."""
    groups, form = engine.knowledge.groups, asked.form
    # A rate may be linked to whatever else is known of the same individuals.
    context = [key for name in vocabulary(form).constants for key in groups.by_constant.get(name, ())]
    near = {part.statement for group in groups.around([form]) + groups.find(context) for part in group.parts}
    unseen = [statement for statement in engine.statements if statement.kind not in ("observe", "lemma")]
    seen = [statement for statement in engine.statements if statement.kind == "observe"]
    trial = engine.holding(unseen + [statement for statement in seen if statement not in near])
    before = first = trial.answerer.probability(asked, [])
    seen, steps = [statement for statement in seen if statement in near], []
    size = max(1, ceil(len(seen) / _STEPS))
    for start in range(0, len(seen), size):
        trial.knowledge.add(run := seen[start : start + size])
        after = (trial if start + size < len(seen) else engine).answerer.probability(asked, [])
        if abs(bits := (after.log_odds - before.log_odds) / log(2)) > 1e-9:
            steps.append(Step([statement.sentence for statement in run], bits, after.value))
        before = after
    return first.value, steps


def _reasons(engine: Engine, asked: Statement) -> list[Reason]:
    answer = engine.answerer.probability
    near = [other for other in engine.hypotheses(asked.form) if unsigned(other.form) is not unsigned(asked.form)]
    chances = {statement: answer(statement, []).value for statement in near[: 10 * _HYPOTHESES]}
    reasons = []
    for statement in sorted((s for s in chances if 0 < chances[s] < 1), key=lambda s: -chances[s])[:_HYPOTHESES]:
        sides = [engine.read("observe", sentence) for sentence in (statement.sentence, ~statement.sentence)]
        reasons.append(Reason(statement.sentence, chances[statement], *(answer(asked, s).value for s in sides)))
    telling = [reason for reason in reasons if abs(reason.if_true - reason.if_false) > _NOTICEABLE]
    return sorted(telling, key=lambda reason: -reason.stake)[:_LISTED]
