"""What discovery has found, for people to read."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations
from math import log
from typing import NamedTuple

from logicprob.learning.learner import Learner
from logicprob.learning.links import best_links, own_links
from logicprob.learning.rules import closed, generalisation, reading
from logicprob.learning.tally import Context, Feature, Tally
from logicprob.learning.urns import Urn
from logicprob.logic.clauses import Symbol, variables
from logicprob.syntax.printer import decimal
from logicprob.syntax.statements import subject
from logicprob.syntax.trees import Sentence

_FEW = 2  # observations, below which nothing is worth reporting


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


def _contexts(tally: Tally, predicate: Symbol) -> list[tuple[Context, float]]:
    """Everywhere, and then each link with its log posterior odds."""
    own = [Feature(predicate, truth, backwards=True) for truth in (True, False) if predicate[1] == 2]
    own += tally.places.get(predicate, [])
    links = best_links(tally, predicate) + own_links(tally, predicate, own)
    return [((), 0.0), *((link.context, link.log_posterior) for link in links)]


def _convincing(tally: Tally) -> float:
    """Log odds that allow for each predicate's having had its own chance of a fluke."""
    return log(20 * (1 + len(tally.seen) / 2))


def generalisations(learner: Learner, subjects: Iterable[Hashable]) -> Iterator[Sentence]:
    """Universals about these symbols that the observations bear out, even allowing for how many were tried."""
    learner.catch_up()
    tally = learner.tally
    rules, symbols = [], [subject for subject in subjects if isinstance(subject, tuple)]
    for predicate in symbols:
        for context, log_odds in _contexts(tally, predicate):
            true, false = tally.counts(predicate, context)
            if true + false >= _FEW and not (true and false):
                # A rule is not told if it would hold with one condition fewer.
                if not context:
                    yield generalisation(Feature(predicate, not false), ())
                elif all(all(tally.counts(predicate, part)) for part in combinations(context, len(context) - 1)):
                    rules.append((log_odds, _positively(Feature(predicate, not false), context)))
    # A wide table has flukes. Short of convincing, only the best rule is told, with any that are about as good.
    least = min(_convincing(tally), max((log_odds for log_odds, _ in rules), default=0) - 1)
    yield from (rule for log_odds, rule in rules if log_odds > least)
    for function in filter(learner.entries.numbered.__contains__, symbols):
        table = learner.table(function)
        # Mirror images share the weight, so it is the best theory that is told, if some theory is needed.
        if sum(share for theory, share in zip(table.theories, table.shares, strict=True) if theory.laws) > 0.9:
            yield from (closed(Sentence("equals", None, (law.left, law.right))) for law in table.theories[0].laws)


def _positively(conclusion: Feature, context: Context) -> Sentence:
    """The same rule with as few negations as may be: ravens are black, not what is not black is no raven."""
    for feature in () if conclusion.truth else context:
        if not feature.truth:
            moved = conclusion._replace(truth=True, backwards=feature.backwards)
            others = [other for other in context if other != feature]
            return generalisation(Feature(feature.predicate, True), tuple(sorted([moved, *others], key=str)))
    return generalisation(conclusion, context)


def rates(learner: Learner) -> Iterator[Rate]:
    learner.catch_up()
    tally = learner.tally
    for predicate in tally.predicates():
        for context, log_odds in _contexts(tally, predicate):
            counts = tally.counts(predicate, context)
            if sum(counts) >= _FEW and (not context or log_odds > _convincing(tally)):
                said, given = reading(Feature(predicate, True), context)
                yield Rate(said, Urn().rate(*counts), given)
