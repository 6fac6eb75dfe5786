"""Who is known to be what: plain facts as one set of bits for each predicate and truth value."""

import re
from collections import Counter
from collections.abc import Iterable
from copy import copy
from typing import NamedTuple

from logicprob.logic.clauses import Symbol, symbol, unsigned
from logicprob.syntax.trees import Sentence, Term

Row = tuple[Term, ...]

_ROW_COST = 10  # features that can be tested in the time that it takes to list one row's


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


class _Rows(NamedTuple):
    """Rows as bits, counted from `start`, so that a few late rows take no more room than a few early ones."""

    start: int
    bits: int = 0

    def counted_from(self, start: int) -> int:
        return self.bits >> start - self.start if start > self.start else self.bits << self.start - start


def _toggle(sets: dict[Feature, _Rows], feature: Feature, bit: int) -> None:
    rows = sets.get(feature, _Rows(bit))
    start = min(rows.start, bit)
    sets[feature] = _Rows(start, rows.counted_from(start) ^ 1 << bit - start)


class Tally:
    def __init__(self) -> None:
        self.bits: dict[Row, int] = {}
        self.truth: dict[Sentence, bool] = {}
        self.features: list[list[Feature]] = []  # of each row, by its bit
        self.known: dict[Feature, _Rows] = {}
        self.seen: dict[Feature, _Rows] = {}  # observed, and not merely assumed
        self.columns: Counter[Feature] = Counter()  # observations of each truth value, by place
        self.places: dict[Symbol, list[Feature]] = {}  # the columns of each relation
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
        _toggle(self.seen, Feature(symbol(atom), self.truth[atom]), self.bits[atom.args])
        for column in places(atom):
            if not any(self.counts(column.predicate, (column,))):
                self.places.setdefault(column.predicate, []).append(column)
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
            self.features.append([])
            self.repeats += [0] * ((times - 1).bit_length() - len(self.repeats))
            for digit in range((times - 1).bit_length()):
                self.repeats[digit] |= ((times - 1) >> digit & 1) << self.bits[row]
        _toggle(self.known, feature, self.bits[row])
        self.features[self.bits[row]].append(feature)

    def known_of(self, row: Row) -> list[Feature]:
        return self.features[self.bits[row]] if row in self.bits else []

    def also_observing(self, literals: Iterable[Sentence]) -> "Tally":
        new = [form for form in literals if is_about_someone(unsigned(form)) and unsigned(form) not in self.truth]
        if not new:
            return self
        other = Tally()
        vars(other).update({name: copy(value) for name, value in vars(self).items()})
        for row in {row for form in new for row in (unsigned(form).args, unsigned(form).args[::-1])} & self.bits.keys():
            other.features[self.bits[row]] = list(self.known_of(row))
        other.places |= {name: list(self.places.get(name, ())) for name in {symbol(unsigned(form)) for form in new}}
        for literal in new:
            other.add(literal, observed=True)
        return other

    def is_observed(self, atom: Sentence) -> bool:
        rows = self.seen.get(Feature(symbol(atom), self.truth[atom])) if atom in self.truth else None
        return (
            rows is not None and self.bits[atom.args] >= rows.start and rows.counted_from(self.bits[atom.args]) & 1 > 0
        )

    def counts(self, predicate: Symbol, context: Context = ()) -> tuple[int, int]:
        if context and context[0].place is not None:
            return self.columns[context[0]], self.columns[context[0]._replace(truth=False)]
        sample = Sample(self, predicate)
        true, false = sample.true, sample.false
        for rows in map(sample.having, context):
            true, false = true & rows, false & rows
        return sample.size(true), sample.size(false)

    def predicates(self) -> list[Symbol]:
        return list(dict.fromkeys(feature.predicate for feature, rows in self.seen.items() if rows.bits))


class Sample:
    """The rows in which one predicate was observed `true` or `false`, as bits counted from the first of them."""

    def __init__(self, tally: Tally, predicate: Symbol) -> None:
        self.tally, self.predicate = tally, predicate
        sides = [tally.seen.get(Feature(predicate, truth), _Rows(len(tally.bits))) for truth in (True, False)]
        self.start = min(sides[0].start, sides[1].start)
        self.true, self.false = (rows.counted_from(self.start) if rows.bits else 0 for rows in sides)
        self.repeats = [rows >> self.start for rows in tally.repeats]

    def having(self, feature: Feature) -> int:
        rows = self.tally.known.get(feature)
        return 0 if rows is None else rows.counted_from(self.start) & (self.true | self.false)

    def size(self, rows: int) -> int:
        """How many there are, with a remembered case counted as often as it was seen."""
        size = rows.bit_count()
        for digit, repeated in enumerate(self.repeats):
            size += (rows & repeated).bit_count() << digit
        return size

    def least_neighbours(self) -> int:
        """A quick lower bound on how many predicates the neighbours have."""
        return len(self.tally.features[self.start + (self.true | self.false).bit_length() - 1]) // 2 - 1

    def neighbours(self) -> list[Feature]:
        """The other predicates' features that are known of some row here."""
        rows, known = self.true | self.false, self.tally.known
        if rows.bit_count() < len(known) // _ROW_COST:
            bits = (self.start + one.start() for one in re.finditer("1", bin(rows)[:1:-1]))
            found = list(dict.fromkeys(feature for bit in bits for feature in self.tally.features[bit]))
        else:
            found = list(filter(self.having, known))
        return [feature for feature in found if feature.predicate != self.predicate and not feature.backwards]
