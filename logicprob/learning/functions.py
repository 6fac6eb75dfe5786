"""What the learned tables say about one question: forecasts for its terms, and credit for its laws."""

from collections.abc import Iterable
from itertools import product
from math import log, pow

from cachetools import LRUCache

from logicprob.beliefs.prior import Forecast
from logicprob.learning.equations import Fact, Table
from logicprob.logic.arithmetic import Computed, equation, replace
from logicprob.logic.clauses import Rule, Symbol, either, is_witness, remembered, rules, symbol, terms
from logicprob.logic.rewriting import Rewriter
from logicprob.syntax.canonical import FALSE, TRUE
from logicprob.syntax.trees import Node, Sentence, Term, apply, numeral

_POINTS, _LEAST_SIDE = 100, 7  # cases that a law is tried on, and values for each variable however many there are
_DOUBT = 0.02  # that a law which holds on the grid holds everywhere
_LIKELY = 0.02  # a value this likely is brought into view


@remembered
def is_numeric(term: Term) -> bool:
    """Whether it is built from numerals alone."""
    return term.op == "numeral" or (bool(term.args) and all(map(is_numeric, term.args)))


class Tables:
    """Each table is a pure function of its facts, and is built on the last one that has all but the latest."""

    def __init__(self, computed: Computed) -> None:
        self.computed = computed
        self.kept: LRUCache[tuple[Fact, ...], Table] = LRUCache(64)

    def table(self, facts: tuple[Fact, ...]) -> Table:
        start = next((count for count in range(len(facts), 0, -1) if facts[:count] in self.kept), 0)
        table = self.kept[facts[:start]] if start else Table(self.computed, {})
        for count in range(start, len(facts)):
            table = self.kept[facts[: count + 1]] = table.after(facts[count])
        return table


def forecasts(table: Table, wanted: Iterable[Term]) -> dict[Term, Forecast]:
    """An observed cell gets what was expected of it at the time, so the facts are as likely as they were."""
    past = {forecast.term: forecast for forecast in table.forecasts}
    found = {}
    for term in wanted:
        found[term] = past.get(term) or table.forecast(term)
        inner = [table.values(arg)[0] if arg.args else arg.name for arg in term.args]
        if None not in inner:  # the cell that a nested term most likely comes to
            cell = apply(term.name, *map(numeral, inner))  # type: ignore[arg-type]
            if cell.args and cell is not term:
                found[cell] = past.get(cell) or table.forecast(cell)
    return found


def likely_values(forecast: Forecast) -> list[Sentence]:
    return [equation(forecast.term, numeral(value)) for value, chance in forecast.chances if chance > _LIKELY]


def credit(table: Table, hypothesis: Sentence) -> float | None:
    """Log odds from the theories that work the hypothesis out as true on small numerals.

    Once recursion explains every sum, commutativity would explain nothing more, and so never rise.
    """
    own = rules(hypothesis, table.computed)
    if not all(map(_can_be_tried, own)):
        return None
    weighed = zip(table.shares, table.rewriters(), strict=True)
    mass = sum(share for share, rewriter in weighed if share > 1e-3 and all(_holds(r, rewriter) for r in own))
    return log(mass * (1 - _DOUBT)) - log(1 - mass * (1 - _DOUBT)) if mass else None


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


def functions_in(forms: Iterable[Sentence]) -> list[Symbol]:
    return list(dict.fromkeys(symbol(term) for form in forms for term in terms(form) if term.args))
