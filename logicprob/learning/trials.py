"""Claims of pure arithmetic, tried on numerals.

Each instance is proved by working it out, so observing it would be no news. Yet that thousands of them come out
true is good reason to believe the claim.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, product
from math import log

from logicprob.learning.rules import anyone, closed
from logicprob.logic.arithmetic import Computed, normalise, replace
from logicprob.logic.clauses import Rule, either, is_witness, remembered, rules, terms
from logicprob.logic.statements import vocabulary
from logicprob.syntax.canonical import FALSE
from logicprob.syntax.trees import Sentence, Term, numeral

_POINTS, _VARIABLES = 2500, 4
LEAST_SIDE, _MOST_SIDE = 7, 200  # values for each variable
_FAR = (2, 1009, 10**9 + 7)
# An identity that holds so far is all but sure. An inequality, or a claim of no solution, may fail further out.
_IDENTITY, _OTHER = log(100), log(10)
_BREVITY = 0.1  # the share of its prior log odds that a claim keeps


def after_trials(hypothesis: Sentence, log_prior: float, computed: Computed) -> float | None:
    """Its log odds, if it can be tried and passes."""
    gain = _gain(hypothesis, computed) if computed else None
    return None if gain is None else gain + _BREVITY * log_prior


def laws_behind(leaves: Iterable[Sentence], computed: Computed) -> list[Sentence]:
    """What each says of its constants, or denies, said of all numbers: `n + m = m + n` needs no other reason."""
    laws = []
    for leaf in leaves:
        constants = vocabulary(leaf).constants
        if constants and leaf.op != "forall" and leaf.depth > 1:
            body = replace(leaf, dict(zip(constants, anyone(len(constants)), strict=True)), computed)
            laws += [normalise(closed(side), computed) for side in (body, ~body)]
    return [law for law in laws if law.op == "forall"]


@remembered
def _gain(hypothesis: Sentence, computed: Computed) -> float | None:
    words = vocabulary(hypothesis)
    if words.constants or any(name not in computed or arity != 2 for name, arity in set(words.symbols) - {("S", 1)}):
        return None
    own = rules(hypothesis, computed)
    if not all(_passes(rule, computed) for rule in own):
        return None
    return _IDENTITY if all([member.op for member in rule.clause] == ["equals"] for rule in own) else _OTHER


def _passes(rule: Rule, computed: Computed) -> bool:
    if (small := small_cases(rule, _POINTS)) is None:
        return False
    points = chain(product(map(numeral, _FAR), repeat=len(rule.variables)), small)
    return not any(either(*rule.instance(point, computed)) is FALSE for point in points)


def small_cases(rule: Rule, count: int) -> Iterator[tuple[Term, ...]] | None:
    """About so many, or None if they would say little: the rule promises a witness, or is about larger numerals."""
    width = len(rule.variables)
    side = max(LEAST_SIDE, min(_MOST_SIDE, round(count ** (1 / max(width, 1)))))
    inner = [term for member in rule.clause for term in terms(member)]
    if width > _VARIABLES or any(is_witness(term) or (term.op == "numeral" and term.name > side) for term in inner):
        return None
    return product(map(numeral, range(side)), repeat=width)
