"""Structure learning: *links*, each a context in which a predicate has a rate of its own.

A context is one or two literals about the same arguments. Its price is one over the number of contexts of its size,
and it is a candidate if its Bayes factor outweighs that. Each predicate takes its best candidate that closes no cycle.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from math import log
from typing import NamedTuple

import numpy as np

from logicprob.learning.prior import Prior
from logicprob.learning.rates import log_chances, log_spike
from logicprob.learning.samples import MAX_COLUMNS, Column, Sample, Samples
from logicprob.learning.wording import anyone
from logicprob.logic.arithmetic import replace
from logicprob.logic.clauses import Symbol, either, symbol, unsigned
from logicprob.logic.graphs import reachable
from logicprob.logic.quantifiers import closure
from logicprob.solvers.problem import Array
from logicprob.syntax.canonical import negate
from logicprob.syntax.trees import Node, Sentence

_FEW = 2  # cases, below which no law is proposed
_PAIRED = 40  # columns; in a wider table, a context is one literal


class Link(NamedTuple):
    """Where the `context` holds, atoms like the `head` have a rate of their own. All have named variables.

    `log_price` is the most that its log prior odds can be, and `true` and `false` count the cases in the context.
    """

    head: Sentence
    context: tuple[Sentence, ...]
    log_price: float = 0.0
    gain: float = 0.0  # the log Bayes factor
    true: int = 0
    false: int = 0
    outside: tuple[int, int] = (0, 0)

    @property
    def score(self) -> float:
        return self.log_price + self.gain

    @property
    def symbols(self) -> list[Symbol]:
        return [symbol(unsigned(literal)) for literal in (self.head, *self.context)]

    def rule(self, truth: bool = True) -> Sentence:
        """The law that in this context the head is always true, or always false."""
        return closure(either(*map(negate, self.context), self.head if truth else ~self.head))

    def sides(self) -> Iterator["Link"]:
        """Itself and, if its context is one literal, the link for the opposite context."""
        yield self
        if len(self.context) == 1:
            yield self._replace(context=(negate(self.context[0]),), true=self.outside[0], false=self.outside[1])

    def laws(self) -> Iterator["Link"]:
        """The sides that have no exception."""
        return (side for side in self.sides() if side.true + side.false >= _FEW and not (side.true and side.false))


def _gains(inside: list[Array], known: list[Array], spike: float) -> Array:
    """The log Bayes factor for two rates over one, from counts of true and false where the context is known."""
    true, false = (
        np.stack(np.broadcast_arrays(part, whole - part, whole)) for part, whole in zip(inside, known, strict=True)
    )
    chances = log_chances(true, false, spike)
    return np.asarray(chances[0] + chances[1] - chances[2])


def candidates(sample: Sample, predicate: Symbol, prior: Prior) -> list[Link]:
    """All that have the predicate as their head, or in their context."""
    columns, spike = list(sample.columns), log_spike(predicate[1], prior)
    count, total = len(columns), sum(sample.times)
    if not 1 < count <= MAX_COLUMNS or (total + 1) * log(2) < log(2 * (count - 1)):
        return []
    known, drawn = sample.arrays[:, : len(sample.rows), :count]
    literals, seen = np.hstack([known > 0, known < 0]).astype(float), np.tile(known != 0, 2).astype(float)
    draws = [(drawn == sign) * np.array(sample.times, dtype=float)[:, None] for sign in (1, -1)]
    names = np.array([sample.columns.get(Column(column.predicate), -1) for column in columns] * 2)
    row = anyone(predicate[1], (column.predicate[0] for column in columns))
    found: list[Link] = []

    def literal(number: int) -> Sentence:
        return columns[number].atom(row) if number < count else ~columns[number - count].atom(row)

    def collect(inside: list[Array], whole: list[Array], *places: np.ndarray) -> None:
        """The last of the `places` numbers the head's column, and the others the context's literals."""
        *context, head = np.broadcast_arrays(*places)
        price = -log(2 * (count - 1) * (max(count - 2, 1) if len(context) > 1 else 1))
        gains = _gains(inside, whole, spike)
        if len(context) > 1:
            first, second = (names[own] for own in context)
            gains[(first == head) | (second == head) | (context[0] % count == context[1] % count)] = 0
        else:  # read backwards, each pair is counted from both ends
            gains *= np.where(names[context[0]] == head, 0.5 * (context[0] % count != head), 1)
        for place in zip(*np.nonzero(gains + price > 0), strict=True):
            true, false, every_true, every_false = (int(np.broadcast_to(n, gains.shape)[place]) for n in inside + whole)
            own = tuple(literal(number) for number in sorted(int(numbers[place]) for numbers in context))
            rest = every_true - true, every_false - false
            found.append(Link(literal(head[place]), own, price, round(float(gains[place]), 9), true, false, rest))

    every, heads, own = np.arange(2 * count), np.arange(count), sample.columns[Column(predicate)]
    mine = np.flatnonzero(names == own)
    for first, last in ((every, np.array([own])), (mine, heads)):
        inside, whole = ([part[:, first].T @ draw[:, last] for draw in draws] for part in (literals, seen))
        collect(inside, whole, first[:, None], last)
        if 2 < count <= _PAIRED:
            inside, whole = ([_triples(part, first, draw[:, last]) for draw in draws] for part in (literals, seen))
            collect(inside, whole, first[:, None, None], every[:, None], last)
    return list(dict.fromkeys(found))


def _triples(literals: Array, first: np.ndarray, draws: Array) -> Array:
    """How many draws of each column fall where each of the `first` literals holds together with each other one."""
    if draws.shape[1] == 1:
        return np.asarray((literals[:, first] * draws).T @ literals)[:, :, None]
    return np.stack([(literals * literals[:, [number]]).T @ draws for number in first])


def column_links(samples: Samples, predicate: Symbol, prior: Prior) -> list[Link]:
    """A relation's own rates where one argument is a certain name, such as `Likes(x, pizza)`, and on the diagonal."""
    totals = [np.array([samples.counts[predicate, truth]]) for truth in (True, False)]
    if predicate[1] < 2 or not all(totals):
        return []
    row, counts = anyone(predicate[1], [predicate[0]]), defaultdict[tuple[int, Node], Counter[bool]](Counter)
    for names, (truth, times) in samples.observed[predicate].items():
        for place, name in enumerate(names):
            counts[place, name][truth] += times * isinstance(name.name, str)
        counts[1, row[0]][truth] += times * (len(names) == 2 and names[0] is names[1])
    inside = [np.array([own[truth] for own in counts.values()]) for truth in (True, False)]
    gains, price = _gains(inside, totals, log_spike(predicate[1], prior)), -log(2 * len(counts))
    atom = Column(predicate).atom(row)
    return [
        Link(replace(atom, {row[place]: name}, frozenset()), (), price, round(gain, 9), own[True], own[False])
        for ((place, name), own), gain in zip(counts.items(), gains.tolist(), strict=True)
        if gain + price > 0
    ]


def chosen(found: list[Link], earlier: Mapping[Symbol, list[Symbol]]) -> list[Link]:
    """The best first. `earlier` gives the predicates that assumed rules decide before each one."""

    def merit(link: Link) -> tuple[object, ...]:
        # Of two that fit alike, the one that reads as "if this, then that" is taken.
        negations = sum(literal.op == "not" for literal in link.context)
        return -link.score, negations, link.false > link.true, str(link.head), str(link.context)

    edges = defaultdict(list, {name: list(earlier.get(name, ())) for link in found for name in link.symbols})
    edges.update({name: list(earlier.get(name, ())) for name in reachable(list(edges), earlier)})
    kept: dict[tuple[Symbol, bool], Link] = {}
    for link in sorted(found, key=merit):
        head, *context = link.symbols
        is_own = context == [head]
        if (head, is_own) not in kept and (is_own or head not in reachable(context, edges)):
            kept[head, is_own] = link
            edges[head] += [] if is_own else context
    return list(kept.values())
