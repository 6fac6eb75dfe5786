"""Who is known to be what: plain facts as one set of bits for each predicate and truth value."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from copy import copy
from typing import NamedTuple

from logicprob.logic.clauses import Symbol, symbol, unsigned
from logicprob.syntax.trees import Sentence, Term

Row = tuple[Term, ...]


class Feature(NamedTuple):
    """Something that is true or false of a row of arguments: a predicate, perhaps read backwards.

    With a `place`, it is instead that the row has a certain name there, or the same name as in another place.
    """

    predicate: Symbol
    truth: bool
    backwards: bool = False
    place: tuple[int, Term | int] | None = None

    def atom(self, row: Row) -> Sentence:
        return Sentence("atom", self.predicate[0], row[::-1] if self.backwards else row)

    def literal(self, row: Row) -> Sentence:
        return self.atom(row) if self.truth else ~self.atom(row)


Context = tuple[Feature, ...]  # the rows of which all of these are known


def is_about_someone(leaf: Sentence) -> bool:
    return leaf.op == "atom" and bool(leaf.args) and isinstance(leaf.name, str)


def places(atom: Sentence) -> list[Feature]:
    """The columns that a relation's atom is in, and the diagonal if it is on it."""
    row = atom.args if len(atom.args) > 1 else ()
    found: list[tuple[int, Term | int]] = [*enumerate(row), *([(1, 0)] if len(row) == 2 and row[0] is row[1] else [])]
    return [Feature(symbol(atom), True, place=place) for place in found]


class Tally:
    def __init__(self) -> None:
        self.bits: dict[Row, int] = {}
        self.truth: dict[Sentence, bool] = {}
        self.features: dict[Row, tuple[Feature, ...]] = {}
        self.known: defaultdict[Feature, int] = defaultdict(int)
        self.seen: defaultdict[Feature, int] = defaultdict(int)  # observed, and not merely assumed
        self.columns: Counter[Feature] = Counter()  # observations of each truth value, by place
        self.column_count: Counter[Symbol] = Counter()
        self.repeats: list[int] = []  # for each binary digit, the rows with a 1 there in how many more they stand for

    def add(self, literal: Sentence, observed: bool, times: int = 1) -> None:
        atom = unsigned(literal)
        if not is_about_someone(atom):
            return
        feature = Feature(symbol(atom), atom is literal)
        if atom not in self.truth:
            self.truth[atom] = feature.truth
            self.mark(feature, atom.args, times)
            if len(atom.args) == 2 and atom.args[0] is not atom.args[1]:
                self.mark(feature._replace(backwards=True), atom.args[::-1], times)
            if observed:
                self.count(atom, times)
        elif not observed and self.is_observed(atom):  # what is assumed is no evidence, whichever was said first
            self.count(atom, -1)

    def count(self, atom: Sentence, change: int) -> None:
        self.seen[Feature(symbol(atom), self.truth[atom])] ^= 1 << self.bits[atom.args]
        for column in places(atom):
            self.column_count[column.predicate] += not any(self.counts(column.predicate, (column,)))
            self.columns[column._replace(truth=self.truth[atom])] += change

    def has(self, row: Row, feature: Feature) -> bool:
        """Whether that is known."""
        if feature.place is None:
            return self.truth.get(feature.atom(row)) == feature.truth
        place, other = feature.place
        return row[place] is (row[other] if isinstance(other, int) else other)

    def mark(self, feature: Feature, row: Row, times: int) -> None:
        if row not in self.bits:
            self.bits[row] = len(self.bits)
            self.repeats += [0] * ((times - 1).bit_length() - len(self.repeats))
            for digit in range((times - 1).bit_length()):
                self.repeats[digit] |= ((times - 1) >> digit & 1) << self.bits[row]
        self.known[feature] |= 1 << self.bits[row]
        self.features[row] = (*self.features.get(row, ()), feature)

    def also_observing(self, literals: Iterable[Sentence]) -> "Tally":
        new = [form for form in literals if is_about_someone(unsigned(form)) and unsigned(form) not in self.truth]
        if not new:
            return self
        other = Tally()
        vars(other).update({name: copy(value) for name, value in vars(self).items()})
        for literal in new:
            other.add(literal, observed=True)
        return other

    def observed(self, predicate: Symbol) -> tuple[int, int]:
        """The rows observed true, and those observed false."""
        return self.seen.get(Feature(predicate, True), 0), self.seen.get(Feature(predicate, False), 0)

    def is_observed(self, atom: Sentence) -> bool:
        return atom in self.truth and bool(
            self.observed(symbol(atom))[not self.truth[atom]] >> self.bits[atom.args] & 1
        )

    def counts(self, predicate: Symbol, context: Context = ()) -> tuple[int, int]:
        if context and context[0].place is not None:
            return self.columns[context[0]], self.columns[context[0]._replace(truth=False)]
        true, false = self.observed(predicate)
        for feature in context:
            rows = self.known.get(feature, 0)
            true, false = true & rows, false & rows
        return self.size(true), self.size(false)

    def size(self, rows: int) -> int:
        """How many there are, with a remembered case counted as often as it was seen."""
        size = rows.bit_count()
        for digit, repeated in enumerate(self.repeats):
            size += (rows & repeated).bit_count() << digit
        return size

    def predicates(self) -> list[Symbol]:
        return list(dict.fromkeys(feature.predicate for feature, rows in self.seen.items() if rows))

    def neighbours(self, predicate: Symbol) -> list[Feature]:
        """The other predicates' features that are known of some row in which the predicate was observed."""
        true, false = self.observed(predicate)
        return [
            feature
            for feature, rows in self.known.items()
            if rows & (true | false) and feature.predicate != predicate and not feature.backwards
        ]
