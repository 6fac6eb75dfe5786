"""Claims of arithmetic, tried on numerals.

Each instance is proved by working it out, so observing it would be no news. Yet that thousands of them come out
true is good reason to believe the claim.
"""

from collections.abc import Iterable
from math import log

from logicprob.beliefs.prior import Prior
from logicprob.learning.rules import anyone, closed
from logicprob.logic.arithmetic import Computed, normalise, replace
from logicprob.logic.clauses import Symbol, remembered, rules, symbol
from logicprob.logic.definitions import meaning
from logicprob.logic.evaluation import Meanings, apparent_truth
from logicprob.logic.statements import Part, vocabulary
from logicprob.syntax.complexity import shared_size
from logicprob.syntax.trees import Sentence

# An identity that holds so far is all but sure. An inequality, or a claim of no solution, may fail further out.
_SURE, _LIKELY = log(100), log(10)
_BREVITY = 0.03  # so that of two that pass, the simpler gets more


class Trials:
    def __init__(self, parts: Iterable[Part], prior: Prior, computed: Computed) -> None:
        """Predicates that these parts define by arithmetic can be worked out too."""
        self.prior, self.computed = prior, computed
        assumed = dict.fromkeys(part.statement.sentence for part in parts if computed and part.role == "assume")
        definitions = (found for sentence in assumed if (found := meaning(sentence, computed)))
        self.meanings = _arithmetical(tuple(sorted(definitions, key=lambda pair: pair[1].digest)), computed)
        self.defined = {predicate for predicate, _ in self.meanings}

    def log_odds(self, leaf: Sentence) -> float | None:
        """For a universal or a defined atom, if it can be tried."""
        worth_trying = self.computed and (leaf.op == "forall" or symbol(leaf) in self.defined)
        if not worth_trying or not _is_arithmetic(leaf, self.defined, self.computed):
            return None
        if (truth := apparent_truth(leaf, self.meanings, self.computed)) is None:
            return None
        if not truth or leaf.op != "forall":
            return _SURE if truth else -_SURE
        identity = all([member.op for member in rule.clause] == ["equals"] for rule in rules(leaf, self.computed))
        return (_SURE if identity else _LIKELY) / (1 - _BREVITY * self.prior.log_weight(shared_size(leaf)))


@remembered
def _arithmetical(definitions: Meanings, computed: Computed) -> Meanings:
    """Those that rest on arithmetic alone, perhaps through one another."""
    found: dict[Symbol, Sentence] = {}
    while more := {
        name: form for name, form in definitions if name not in found and _is_arithmetic(form, found, computed)
    }:
        found |= more
    return tuple(found.items())


def _is_arithmetic(form: Sentence, defined: Iterable[Symbol], computed: Computed) -> bool:
    words = vocabulary(form)
    return not words.constants and {*defined, ("S", 1), *((name, 2) for name in computed)}.issuperset(words.symbols)


def laws_behind(leaves: Iterable[Sentence], computed: Computed) -> list[Sentence]:
    """What each says of its constants, or denies, said of all numbers: `n + m = m + n` needs no other reason."""
    laws = []
    for leaf in leaves:
        constants = vocabulary(leaf).constants
        if constants and leaf.op != "forall" and leaf.depth > 1:
            body = replace(leaf, dict(zip(constants, anyone(len(constants)), strict=True)), computed)
            laws += [normalise(closed(side), computed) for side in (body, ~body)]
    return [law for law in laws if law.op == "forall"]
