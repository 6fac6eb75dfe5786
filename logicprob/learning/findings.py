"""What discovery has found, for people to read."""

from collections.abc import Hashable, Iterable, Iterator
from math import exp, log
from typing import NamedTuple

from logicprob.learning.learner import Learner
from logicprob.learning.links import Link
from logicprob.learning.rates import log_spike, next_chance
from logicprob.learning.samples import Column
from logicprob.learning.wording import anyone, closed
from logicprob.logic.clauses import Symbol, symbol, variables
from logicprob.syntax.canonical import negate
from logicprob.syntax.printer import decimal
from logicprob.syntax.statements import subject
from logicprob.syntax.trees import Sentence, all_of

_FEW = 2  # observations, below which nothing is worth reporting
_SURE = 0.9  # the share of the theories with some equation, for the best to be told


class Rate(NamedTuple):
    """How often a predicate holds: of anyone, or of those that the `given` sentence is true of."""

    sentence: Sentence
    probability: float
    given: Sentence | None = None

    def subject(self) -> str:
        return subject(self.sentence, self.given, sorted(name.name for name in variables(self.sentence)))

    def __str__(self) -> str:
        return f"believe {decimal(self.probability)} {self.subject()}"

    def __repr__(self) -> str:
        return str(self)


def _of_anyone(predicate: Symbol) -> Sentence:
    return Column(predicate).atom(anyone(predicate[1], [predicate[0]]))


def _convincing(learner: Learner) -> float:
    """Log odds that allow for each predicate's having had its own chance of a fluke."""
    return log(20 * (1 + len(learner.samples.observed)))


def generalisations(learner: Learner, subjects: Iterable[Hashable]) -> Iterator[Sentence]:
    """Universals about these symbols that the observations bear out, even allowing for how many were tried."""
    symbols = [name for name in subjects if isinstance(name, tuple)]
    for predicate in symbols:
        true, false = learner.counts(predicate)
        if true + false >= _FEW and not (true and false) and not learner.unlisted(predicate):
            yield closed(~_of_anyone(predicate) if false else _of_anyone(predicate))
    laws = [law for link in learner.links(symbols) for law in link.laws()]
    # A wide table has flukes. Short of convincing, only the best rule is told, with any that are about as good.
    least = min(_convincing(learner), max((law.score for law in laws), default=0) - 1)
    yield from (_worded(law) for law in laws if law.score > least)
    for function in filter(learner.entries.numbered.__contains__, symbols):
        table = learner.table(function)
        # Mirror images share the weight, so it is the best theory that is told, if some theory is needed.
        if sum(share for theory, share in zip(table.theories, table.shares, strict=True) if theory.laws) > _SURE:
            yield from (closed(Sentence("equals", None, (law.left, law.right))) for law in table.theories[0].laws)


def _worded(law: Link) -> Sentence:
    """With as few negations as may be: ravens are black, not what is not black is no raven."""
    clause = [*map(negate, law.context), law.head if law.true else ~law.head]
    conclusion = next((member for member in reversed(clause) if member.op != "not"), clause[-1])
    premises = sorted((negate(member) for member in clause if member is not conclusion), key=str)
    return closed(Sentence("implies", None, (all_of(premises), conclusion)) if premises else conclusion)


def rates(learner: Learner) -> Iterator[Rate]:
    learner.catch_up()
    for predicate in [name for name, rows in learner.samples.observed.items() if rows]:
        if sum(learner.counts(predicate)) >= _FEW:
            yield Rate(_of_anyone(predicate), 1 / (1 + exp(-learner.log_odds(predicate))))
        for link in learner.links([predicate]):
            if symbol(link.head) == predicate and link.score > _convincing(learner):
                spike = log_spike(predicate[1], learner.prior)
                for side in link.sides():
                    given = all_of(side.context) if side.context else None
                    yield Rate(side.head, next_chance(side.true, side.false, spike), given)
