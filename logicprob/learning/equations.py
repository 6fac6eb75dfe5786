"""Learning functions on numerals: a table of the heaviest sets of equations, updated fact by fact.

A *theory* is a set of laws. It pays for its length, and gets each fact that it derives almost free.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, reduce
from math import exp, inf, lgamma, log
from typing import NamedTuple

from logicprob.learning.prior import Forecast, Prior, log_share, log_sum
from logicprob.logic.arithmetic import Computed
from logicprob.logic.clauses import Symbol, remembered
from logicprob.logic.rewriting import Cell, Derived, Law, Rewriter, order
from logicprob.syntax.trees import Term, numeral

Fact = tuple[Cell, int]

_KEPT, _BEAM, _PATIENCE = 12, 3, 2
_PROMISING = 30  # moves; a longer law that is in none of these is not tried again in that climb
_FIRST_SEARCH, _AFRESH, _ALWAYS_SEARCHED = 3, 24, 64  # facts; beyond, a search waits until there are a tenth more
_FAINT, _BRIEF = 1e-3, 300  # once values are forgotten: the least share for a theory, and the fuel for each recent fact
_NEGLIGIBLE = 1e-6  # a theory with a smaller share gives no forecast
_FAR = 200  # a cell's arguments together
_SCREENED = 300  # facts of one function that a search looks at


class Record(NamedTuple):
    """Of a function's forgotten values: how many the laws got right and wrong, and how often each other one came."""

    hits: int = 0
    misses: int = 0
    values: tuple[tuple[int, int], ...] = ()


class Theory(NamedTuple):
    laws: tuple[Law, ...]
    log_weight: float
    hits: int = 0
    misses: int = 0

    def reliability(self, record: Record, prior: Prior) -> float:
        hits, misses = self.hits + record.hits, self.misses + record.misses
        return exp(_log_record(hits + 1, misses, prior) - _log_record(hits, misses, prior))


def _log_record(hits: int, misses: int, prior: Prior) -> float:
    """The chance of this record, if laws either never fail, or fail at a rate that is likely to be low."""
    flawed = log(4 * prior.exceptions) + lgamma(hits + 4) + lgamma(misses + 1) - lgamma(hits + misses + 5)
    return log_sum(flawed, -inf if misses else log(1 - prior.exceptions))


def function_of(cell: Cell) -> tuple[object, int]:
    return cell[0], len(cell[1])


def _log_guess(repeats: int, earlier: int, value: int, novelty: float) -> float:
    return log_sum(log(repeats) if repeats else -inf, log(novelty) + log_share(value)) - log(earlier + novelty)


class _Rewriter(Rewriter):
    """Far along a table, a recursion stops at the first observed value. Otherwise each step would cost more."""

    def by_law(self, cell: Cell) -> Derived | None:
        return None if self.depth and cell in self.known and sum(cell[1]) > _FAR else super().by_law(cell)


@dataclass(frozen=True)
class Table:
    """What is believed after some facts. `expected` has the log chance that each had before it came."""

    computed: Computed
    prior: Prior
    facts: Mapping[Cell, int]
    theories: tuple[Theory, ...] = (Theory((), 0.0),)
    expected: Mapping[Cell, float] = field(default_factory=dict)
    searched: int = 0
    records: Mapping[Symbol, Record] = field(default_factory=dict)

    def rewriters(self) -> list[Rewriter]:
        """New each time, since what one remembered would let a later question reach further."""
        return [_Rewriter(theory.laws, self.facts, self.computed) for theory in self.theories]

    @cached_property
    def shares(self) -> list[float]:
        total = reduce(log_sum, (theory.log_weight for theory in self.theories))
        return [exp(theory.log_weight - total) for theory in self.theories]

    @property
    def likely(self) -> list[tuple[Theory, Rewriter]]:
        """The theories that the facts leave any real chance, each with a rewriter for its laws."""
        every = zip(self.theories, self.rewriters(), self.shares, strict=True)
        return [(theory, rewriter) for theory, rewriter, share in every if share > _NEGLIGIBLE]

    @staticmethod
    def value(cell: Cell, rewriter: Rewriter) -> int | None:
        return None if (found := rewriter.derive(cell)) is None else found[0]

    def forecast(self, cell: Cell, theory: Theory, derived: int | None) -> Forecast:
        """According to one theory, which gives the cell this value. Failing that, a value repeats or is new."""
        record = self.records.get(function_of(cell), Record())
        earlier = Counter(value for known, value in self.facts.items() if function_of(known) == function_of(cell))
        earlier.update(dict(record.values))
        trust = 0 if derived is None else theory.reliability(record, self.prior)
        each = max(1 - trust, 1e-12) / (earlier.total() + self.prior.novelty)
        chances = {numeral(value): each * times for value, times in earlier.items()}
        if derived is not None:
            chances[numeral(derived)] = chances.get(numeral(derived), 0) + trust
        return Forecast(chances, each * self.prior.novelty)

    def weighed(self, fact: Fact, rewriters: Sequence[Rewriter]) -> tuple[list[Theory], float]:
        """The theories after one more fact, and the log chance that it had."""
        earlier = [value for cell, value in self.facts.items() if function_of(cell) == function_of(fact[0])]
        guess = _log_guess(earlier.count(fact[1]), len(earlier), fact[1], self.prior.novelty)
        derived = [self.value(fact[0], rewriter) for rewriter in rewriters]
        theories = [_scored(t, d, fact[1], guess, self.prior) for t, d in zip(self.theories, derived, strict=True)]
        before, after = (reduce(log_sum, (t.log_weight for t in some)) for some in (self.theories, theories))
        return theories, after - before

    def after(self, fact: Fact) -> "Table":
        theories, chance = self.weighed(fact, self.rewriters())
        facts, searched = {**self.facts, fact[0]: fact[1]}, self.searched
        due = len(facts) >= _FIRST_SEARCH and (len(facts) <= _ALWAYS_SEARCHED or len(facts) >= 1.1 * searched)
        if _FIRST_SEARCH <= len(facts) <= _AFRESH:  # while all is in doubt, the order of the facts must not matter
            theories = _Search(facts, self.computed, self.prior).run([Theory((), 0.0)])
        elif due and chance < log(0.9):
            theories, searched = _Search(facts, self.computed, self.prior).run(theories), len(facts)
        theories.sort(key=lambda theory: -theory.log_weight)
        return Table(self.computed, self.prior, facts, tuple(theories), {**self.expected, fact[0]: chance}, searched)

    def with_recent(self, recent: Iterable[Fact], records: Mapping[Symbol, Record]) -> "Table":
        """Once values are being forgotten, those that pass through memory weigh the theories but start no search."""
        facts, expected = dict(self.facts), dict(self.expected)
        theories = [t for t, share in zip(self.theories, self.shares, strict=True) if share > _FAINT or not t.laws]
        rewriters = [_Rewriter(theory.laws, facts, self.computed, _BRIEF) for theory in theories]
        for cell, value in recent:
            table = Table(self.computed, self.prior, facts, tuple(theories))
            theories, expected[cell] = table.weighed((cell, value), rewriters)
            facts[cell] = value
        theories.sort(key=lambda theory: -theory.log_weight)
        return Table(self.computed, self.prior, facts, tuple(theories), expected, self.searched, records)

    def derive(self, cell: Cell) -> int | None:
        """What the best laws give for a cell, whatever was observed of it."""
        laws, computed = self.theories[0].laws, self.computed
        far = sum(cell[1]) > _FAR
        found = (_Rewriter(laws, self.facts, computed, _BRIEF) if far else self.rewriters()[0]).derive(cell)
        return None if found is None else found[0]


def _scored(theory: Theory, derived: int | None, value: int, guess: float, prior: Prior) -> Theory:
    laws, weight, hits, misses = theory
    if derived is None:
        return Theory(laws, weight + guess, hits, misses)
    right = derived == value
    change = _log_record(hits + right, misses + (not right), prior) - _log_record(hits, misses, prior)
    return Theory(laws, weight + change + (0 if right else guess), hits + right, misses + (not right))


@remembered
def _length(term: Term) -> tuple[int, int]:
    """Its nodes, and how many of them are numerals past 1."""
    below = [_length(arg) for arg in term.args]
    return 1 + sum(nodes for nodes, _ in below), (term.op == "numeral" and term.name > 1) + sum(n for _, n in below)


class _Search:
    """Beam search over sets of laws, adding or removing one at a time."""

    def __init__(self, facts: Mapping[Cell, int], computed: Computed, prior: Prior) -> None:
        self.facts, self.computed, self.prior = facts, computed, prior
        self.functions = sorted(set(map(function_of, facts)), key=str)
        # Smaller cells first, whatever order they came in, so that recursion finds what it needs.
        self.cells = sorted(facts, key=lambda cell: (order(cell), self.functions.index(function_of(cell))))
        repeats: Counter[object] = Counter()
        self.guesses = {}
        for cell in self.cells:
            function, value = function_of(cell), facts[cell]
            self.guesses[cell] = _log_guess(repeats[function, value], repeats[function], value, prior.novelty)
            repeats.update([function, (function, value)])
        self.symbols = 5 + len(self.functions) + len(computed - {"<"})
        self.scores: dict[tuple[Law, ...], tuple[Theory, frozenset[Cell]]] = {}

    def cost(self, law: Law) -> float:
        """Its length as a code, untempered: with cheaper laws, false ones turn up in random tables."""
        nodes, digits = _length(law.right)
        patterns = sum(2 + 3 * arg.name if arg.op == "numeral" else 1 + 1.5 * arg.depth for arg in law.left.args)
        return (self.prior.law_bits + patterns) * log(2) + nodes * log(self.symbols) + digits * log(8)

    def score(self, laws: Iterable[Law]) -> Theory:
        ordered = tuple(sorted(laws, key=lambda law: (self.cost(law), law.left.digest, law.right.digest)))
        if ordered not in self.scores:
            known: dict[Cell, int] = {}
            rewriter, explained, misses = Rewriter(ordered, known, self.computed), set(), 0
            for cell in self.cells:
                found = rewriter.derive(cell)
                known[cell] = self.facts[cell]
                if found is not None and found[0] == known[cell]:
                    explained.add(cell)
                elif found is not None:
                    misses += 1
                    if misses > 2 + len(self.cells) // 10:
                        break  # hopeless, and its derivations may be long
            weight = _log_record(len(explained), misses, self.prior) - sum(map(self.cost, ordered))
            weight += sum(guess for cell, guess in self.guesses.items() if cell not in explained)
            self.scores[ordered] = Theory(ordered, weight, len(explained), misses), frozenset(explained)
        return self.scores[ordered][0]

    def best(self, count: int) -> list[Theory]:
        return sorted((theory for theory, _ in self.scores.values()), key=lambda t: -t.log_weight)[:count]

    def run(self, earlier: Sequence[Theory]) -> list[Theory]:
        for theory in earlier:
            self.score(theory.laws)
        pool = dict.fromkeys(law for theory in earlier for law in theory.laws)
        leader = None
        # What the best theory derives fills gaps in the tables, and may show up laws that were hidden.
        while leader != (leader := self.best(1)[0].laws):
            pool |= dict.fromkeys(self.candidates(leader))
            self.climb(list(pool))
        return list(dict.fromkeys([*self.best(_KEPT), self.score(())]))

    def candidates(self, laws: tuple[Law, ...]) -> list[Law]:
        from logicprob.learning.candidates import Screen  # numpy is slow to import, and seldom needed

        explained, rewriter = self.scores[laws][1], Rewriter(laws, self.facts, self.computed, fuel=200)

        @cache
        def look_up(cell: Cell) -> int | None:
            if cell in self.facts or not laws:
                return self.facts.get(cell)
            return None if (found := rewriter.derive(cell)) is None else found[0]

        usable = [function for function in self.functions if function[1] <= 2]
        found = []
        for function in usable:
            cells = [cell for cell in self.cells if function_of(cell) == function][:_SCREENED]
            if len(cells) >= _FIRST_SEARCH and not explained.issuperset(cells):
                worth = {cell: -self.guesses[cell] * (0.3 if cell in explained else 1) for cell in cells}
                found += Screen(function, self.facts, worth, usable, look_up, self.computed).propose(self.cost)
        return found

    def climb(self, pool: list[Law]) -> None:
        """A recursion and its base case may pay only together, so the beam goes on a little past a peak."""
        beam, visited, stalled = self.best(_BEAM), set(), 0
        while beam and stalled < _PATIENCE:
            top = self.best(1)[0].log_weight
            visited.update(beam)
            moves = dict.fromkeys(self.score({law}.symmetric_difference(t.laws)) for t in beam for law in pool)
            ranked = sorted((t for t in moves if t not in visited), key=lambda t: -t.log_weight)
            beam = ranked[:_BEAM]
            promising = {law for theory in ranked[:_PROMISING] for law in theory.laws}
            pool = [law for law in pool if law in promising or _length(law.right)[0] <= 2]
            stalled = 0 if self.best(1)[0].log_weight > top else stalled + 1
