"""The learned tables of functions on numerals, and whether their equations bear a law out."""

from itertools import product
from math import pow

from cachetools import LRUCache

from logicprob.learning.equations import Fact, Table
from logicprob.learning.prior import Prior
from logicprob.logic.arithmetic import Computed, replace
from logicprob.logic.clauses import Rule, either, is_witness, remembered, rules, terms
from logicprob.logic.rewriting import Rewriter
from logicprob.syntax.canonical import FALSE, TRUE
from logicprob.syntax.trees import Node, Sentence, Term, numeral

_POINTS, _LEAST_SIDE = 100, 7  # cases that a law is tried on, and values for each variable however many there are


@remembered
def is_numeric(term: Term) -> bool:
    """Whether it is built from numerals alone."""
    return term.op == "numeral" or (bool(term.args) and all(map(is_numeric, term.args)))


class Tables:
    """Each table is a pure function of its facts, and is built on the last one that has all but the latest."""

    def __init__(self, computed: Computed, prior: Prior) -> None:
        self.computed, self.prior = computed, prior
        self.kept: LRUCache[tuple[Fact, ...], Table] = LRUCache(64)

    def table(self, facts: tuple[Fact, ...]) -> Table:
        start = next((count for count in range(len(facts), 0, -1) if facts[:count] in self.kept), 0)
        table = self.kept[facts[:start]] if start else Table(self.computed, self.prior, {})
        for count in range(start, len(facts)):
            table = self.kept[facts[: count + 1]] = table.after(facts[count])
        return table


def bears_out(rewriter: Rewriter, law: Sentence) -> bool:
    """Whether a theory's equations work the law out as true on small numerals.

    Once recursion explains every sum, commutativity would explain nothing more, and so could rise in no other way.
    """
    return all(_can_be_tried(rule) and _holds(rule, rewriter) for rule in rules(law, rewriter.computed))


def _side(rule: Rule) -> int:
    return max(_LEAST_SIDE, round(pow(_POINTS, 1 / max(len(rule.variables), 1))))


def _can_be_tried(rule: Rule) -> bool:
    """Small cases say little if it promises a witness, or is about larger numerals."""
    inner = (term for member in rule.clause for term in terms(member))
    beyond = any(is_witness(term) or (term.op == "numeral" and term.name > _side(rule)) for term in inner)
    return len(rule.variables) <= 3 and not beyond


def _holds(rule: Rule, rewriter: Rewriter) -> bool:
    """It must work out as true on the smallest numerals, and as false on none."""
    for point in product(map(numeral, range(_side(rule))), repeat=len(rule.variables)):
        instance = either(*rule.instance(point, rewriter.computed))
        numeric = [term for term in terms(instance) if term.args and is_numeric(term)]
        values: dict[Node, Node] = {t: numeral(found[0]) for t in numeric if (found := rewriter.evaluate(t))}
        truth = replace(instance, values, rewriter.computed)
        if truth is FALSE or (truth is not TRUE and all(value.name < _LEAST_SIDE for value in point)):
            return False
    return True
