"""Listed ranges, in whatever words they are given: a disjunction, inequalities, or a predicate that is listed itself.

All of them come down to one question: if this form is true, what can this term be? That is the term's *support*.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import product
from math import prod

from logicprob.logic.arithmetic import SOLVED, Computed, calculate, replace
from logicprob.logic.clauses import Symbol, is_named, leaves, symbol, terms, variables
from logicprob.syntax.canonical import FALSE, TRUE, conjuncts
from logicprob.syntax.seals import Operator, needs_seal
from logicprob.syntax.trees import Node, Sentence, Term, numeral

Values = tuple[Term, ...]
Support = frozenset[Term] | range | None  # None if it could be anything

MAX_VALUES = 10_000  # in one range, and rows in one relation
_ENDLESS = 1 << 62


def is_value(term: Term) -> bool:
    return term.op == "numeral" or is_named(term)


def in_order(values: Iterable[Term]) -> Values:
    return tuple(sorted(values, key=lambda t: (0, t.name) if t.op == "numeral" else (1, t.digest)))


@dataclass
class Ranges:
    computed: Computed
    everyone: Values | None = None  # if there is nothing else at all
    terms: dict[Term | Symbol, Values] = field(default_factory=dict)  # of one term, or of all those of a function
    relations: dict[Symbol, frozenset[Values]] = field(default_factory=dict)  # the only rows that can be true
    unique: frozenset[Term] = frozenset()  # names that all differ, as those in domains do
    equated: frozenset[Term] = frozenset()  # names that are said to equal another
    closed: frozenset[object] = frozenset()  # predicates with no true rows but those in `relations`, at any arity

    def is_fixed(self, term: Term) -> bool:
        """Whether it is a value that equals no other such."""
        return term.op == "numeral" or (term in self.unique and not self.of(term))

    def of(self, term: Term) -> Values | None:
        found = self.terms.get(term) or (self.terms.get(symbol(term)) if term.args else None)
        return found or (None if term.op != "apply" or term in (self.everyone or ()) else self.everyone)

    def names(self) -> frozenset[Term]:
        """All the values that are listed anywhere."""
        rows = (row for relation in self.relations.values() for row in relation)
        return frozenset(self.everyone or ()).union(*self.terms.values(), *rows)

    def listed(self, subject: Term, form: Sentence) -> Values | None:
        """The support, if it is finite."""
        found = self.support(subject, form)
        if found is None or len(found) > MAX_VALUES:
            return None
        return in_order(map(numeral, found) if isinstance(found, range) else found)

    def support(self, subject: Term, form: Sentence, truth: bool = True) -> Support:
        if subject not in terms(form):
            return frozenset() if form is (FALSE if truth else TRUE) else None
        if form.op == "not":
            return self.support(subject, form.args[0], not truth)
        if form.op == "forall":  # whatever the inner variable is, as long as it is no part of the answer
            return self.support(subject, form.args[0], truth)
        if form.op == "conjunction":
            supports = [self.support(subject, member, truth) for member in form.args]
            return reduce(_both, supports) if truth else self.as_numbers(reduce(_either, supports))
        if form.op == "atom" and (rows := self.relations.get(symbol(form))) is not None:
            place = form.args.index(subject) if truth and subject in form.args else None
            return None if place is None else frozenset(row[place] for row in rows)
        if form.op == "atom" and truth and form.name in self.closed:
            return frozenset()
        if form.op == "equals" and truth and subject in form.args:
            other = form.args[form.args[0] is subject]
            if subject not in terms(other) and all(isinstance(name.name, str) for name in variables(other)):
                known = None if subject.op == "variable" else self.naturals(other) if other.args else self.of(other)
                return frozenset([other]) if known is None else known if isinstance(known, range) else frozenset(known)
        return self.by_arithmetic(subject, form, truth) if SOLVED in self.computed else None

    def as_numbers(self, support: Support) -> Support:
        """`k <= n - 1` lists some numerals and `n - 1`. With its values in its place, a lower bound can cut it."""
        if not isinstance(support, frozenset) or not any(term.op == "numeral" for term in support):
            return support
        spans = {term: span for term in support if term.args and (span := self.naturals(term))}
        return reduce(_either, list[Support]([support.difference(spans), *spans.values()]))

    def by_arithmetic(self, subject: Term, leaf: Sentence, truth: bool) -> Support:
        """A term is no more than a sum that it is part of, nor than a product that is not 0."""
        is_order = leaf.op == "atom" and symbol(leaf) == ("<", 2) and "<" in self.computed
        if not is_order and not (leaf.op == "equals" and truth):
            return None
        small, large = leaf.args if truth else leaf.args[::-1]
        gap, found = int(is_order and truth), list[Support]([None])
        for inner, outer in [(small, large)] if is_order else [(small, large), (large, small)]:
            if (
                (span := self.span(outer))
                and not needs_seal([inner])
                and _is_part(subject, inner, products=not is_order and span.start > 0)
            ):
                found.append(range(span.stop - gap))
        if large is subject and (span := self.span(small)):
            found.append(range(max(span.start + gap, 0), _ENDLESS))
        return reduce(_both, found)

    def naturals(self, term: Term) -> range | None:
        span = self.span(term)
        return span and range(max(span.start, 0), span.stop)

    def span(self, term: Term) -> range | None:
        """From its least value to its greatest, if those are whole numbers."""
        values = (term,) if term.op == "numeral" else self.of(term)
        if values and all(value.op == "numeral" and isinstance(value.name, int) for value in values):
            return range(values[0].name, values[-1].name + 1) if values[-1].name < _ENDLESS else None
        is_operation = term.name in ("S", "+", "*") or isinstance(term.name, Operator)
        spans = [self.span(arg) for arg in term.args if isinstance(arg, Term)] if is_operation else []
        ends = [(span[0], span[-1]) for span in spans if span]
        extremes = _extremes(term.name, ends, self.computed) if spans and len(ends) == len(spans) else []
        known = [value for value in extremes if value is not None and abs(value) < _ENDLESS]
        return range(min(known), max(known) + 1) if known and len(known) == len(extremes) else None

    def rows(self, atom: Sentence, condition: Sentence) -> frozenset[Values] | None:
        """The values of the atom's variables for which the condition might hold, if they are listed."""
        columns = [self.listed(name, condition) for name in atom.args]
        known = [column for column in columns if column is not None and all(map(is_value, column))]
        if len(known) < len(columns) or prod(map(len, known)) > MAX_VALUES:
            return None
        bindings = (dict[Node, Node](zip(atom.args, row, strict=True)) for row in product(*known))
        rows = (row for row, values in zip(product(*known), bindings, strict=True) if self.may_hold(condition, values))
        return frozenset(rows)

    def may_hold(self, form: Sentence, values: dict[Node, Node]) -> bool:
        """With these values put in, and with different names taken to be different things."""
        form = replace(form, values, self.computed)
        apart = {leaf: FALSE for leaf in leaves(form) if leaf.op == "equals" and all(map(is_value, leaf.args))}
        return replace(form, dict[Node, Node](apart.items()), self.computed) is not FALSE

    def implies(self, form: Sentence) -> bool:
        """Whether the form holds just because some term in it has one of its listed values."""
        listed = ((term, values) for term in terms(form) if term.args and (values := self.terms.get(symbol(term))))
        return any(all(replace(form, {term: v}, self.computed) is TRUE for v in values) for term, values in listed)

    def narrowed(self, subject: Term, values: Values, facts: Sequence[Sentence]) -> Values:
        """The numerals that no fact rules out by itself."""
        own = [part for fact in facts for part in conjuncts(fact) if len(terms(part)) < 50]
        own = [part for part in own if not _only_differs(subject, part)]
        return tuple(v for v in values if all(replace(part, {subject: v}, self.computed) is not FALSE for part in own))


def _only_differs(subject: Term, fact: Sentence) -> bool:
    """Whether it says that the term differs from another of its function, as most facts of a puzzle do."""
    sides: Values = fact.args[0].args if fact.op == "not" and fact.args[0].op == "equals" else ()
    return subject in sides and symbol(sides[0]) == symbol(sides[1]) and sides[0].depth == sides[1].depth


def _extremes(name: object, ends: list[tuple[int, int]], computed: Computed) -> list[int | None]:
    """Values between which an operation stays, if its arguments stay between their ends."""
    if name is Operator.TOTAL:
        return list(map(sum, zip(*ends, strict=True)))
    if name is Operator.WHEN:
        return [0, *ends[0]]
    if name is Operator.MOD:
        return [min(ends[1][0] + 1, 0), max(ends[1][1] - 1, 0)]
    if name is Operator.QUOTIENT and ends[1][0] <= 0:
        return [*ends[0], *(-end for end in ends[0])]
    return [calculate(name, list(corner), computed) for corner in product(*ends)]


def _is_part(subject: Term, term: Term, products: bool) -> bool:
    grows = term.name in ("S", "+") or (products and term.name == "*")
    return term is subject or (grows and any(_is_part(subject, arg, products) for arg in term.args))


def _numbers(support: frozenset[Term] | range) -> bool:
    return isinstance(support, range) or all(term.op == "numeral" for term in support)


def _both(first: Support, second: Support) -> Support:
    if first is None or second is None:
        return second if first is None else first
    if isinstance(first, range) and isinstance(second, range):
        return range(max(first.start, second.start), min(first.stop, second.stop))
    if not (_numbers(first) and _numbers(second)):  # a name may be anything, so either list will do
        return min(
            first, second, key=lambda support: (not _numbers(support) or len(support) > MAX_VALUES, len(support))
        )
    few, other = (second, first) if isinstance(first, range) else (first, second)
    assert not isinstance(few, range)
    return frozenset(term for term in few if (term.name if isinstance(other, range) else term) in other)


def _either(first: Support, second: Support) -> Support:
    if first is None or second is None:
        return None
    if len(first) + len(second) <= 2 * MAX_VALUES:
        return frozenset[Term]().union(*(map(numeral, s) if isinstance(s, range) else s for s in (first, second)))
    if not (_numbers(first) and _numbers(second)):
        return None
    ends = [n for s in (first, second) if s for n in ((s[0], s[-1]) if isinstance(s, range) else [t.name for t in s])]
    return range(min(*ends, _ENDLESS), min(max(ends) + 1, _ENDLESS))
