"""Folding interchangeable individuals into counts, so that the 2,000th raven costs what the tenth did.

An *island* is a set of plain facts tied together by their constants. Islands that differ only in those
constants have one *shape*, and any one of them can stand for the rest. A remembered case is an island of
*stand-ins*, constants that nobody can name, and counts as often as it was seen.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from logicprob.logic.arithmetic import replace
from logicprob.logic.clauses import remembered
from logicprob.logic.statements import Part, vocabulary
from logicprob.syntax.substitution import put_terms
from logicprob.syntax.trees import Sentence, Term, apply

_UNFOLDED = 3  # so few copies are kept apart, since rules may relate them to one another
MAX_CONSTANTS = 4  # a larger island is unlikely to recur


@dataclass(eq=False)
class Island:
    constants: list[Term] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    shape: Hashable = None
    times: int = 1


class Fold(NamedTuple):
    """The island of these constants stands for `copies` others as well."""

    constants: tuple[Term, ...]
    copies: int


class Islands:
    def __init__(self, anchors: frozenset[Term]) -> None:
        """`anchors` are constants that general statements single out, and so are not interchangeable."""
        self.anchors = anchors
        self.latest = 0
        self.mainland: list[Part] = []
        self.homes: dict[Term, Island] = {}
        self.shapes: defaultdict[Hashable, dict[Island, None]] = defaultdict(dict)
        self.repeats: Counter[Hashable] = Counter()  # for each shape, how many more islands its cases stand for

    def add(self, part: Part) -> None:
        self.latest = part.number
        constants = [name for name in vocabulary(part.form).constants if name not in self.anchors]
        if (times := part.statement.said.times) > 1:  # its copies share whatever has a name
            constants = list(filter(is_stand_in, constants))
        if not constants:
            self.mainland.append(part)
            return
        joined = list(dict.fromkeys(self.homes[name] for name in constants if name in self.homes))
        island = max(joined, key=lambda other: len(other.parts), default=Island())
        for other in joined:
            del self.shapes[other.shape][other]
            self.repeats[other.shape] -= other.times - 1
            if not self.shapes[other.shape]:
                del self.shapes[other.shape], self.repeats[other.shape]
            if other is not island:
                island.parts += other.parts
                constants += other.constants
        island.parts.append(part)
        for name in constants:
            if self.homes.get(name) is not island:
                self.homes[name] = island
                island.constants.append(name)
        island.shape, island.times = _shape(island), times
        self.repeats[island.shape] += times - 1
        self.shapes[island.shape][island] = None

    def fold(self, pinned: Iterable[Term]) -> tuple[list[Part], list[Fold]]:
        """The parts that stand for all, with the islands of the `pinned` constants kept as themselves."""
        kept = dict.fromkeys(self.homes[name] for name in pinned if name in self.homes)
        apart = list(kept)
        folds = [Fold(tuple(island.constants), island.times - 1) for island in apart if island.times > 1]
        for shape, islands in self.shapes.items():
            count = len(islands) + self.repeats[shape] - sum(island.times for island in apart if island.shape == shape)
            others = (island for island in islands if island not in kept)
            if count <= _UNFOLDED and all(island.times == 1 or island in kept for island in islands):
                kept.update(dict.fromkeys(others))
            else:
                first = next(others)
                kept[first] = None
                folds.append(Fold(tuple(first.constants), count - 1))
        return self.mainland + [part for island in kept for part in island.parts], folds


@remembered
def with_stand_ins(case: Sentence) -> Sentence:
    """With a constant of its own for each leading `exists`."""
    body, stand_ins = case, dict[str, Term]()
    while body.op == "exists":
        stand_ins[body.name] = apply(hash((case.digest, body.depth)))
        body = body.args[0]
    return put_terms(body, stand_ins) if stand_ins else body


def is_stand_in(term: Term) -> bool:
    return term.op == "apply" and isinstance(term.name, int)


def _shape(island: Island) -> Hashable:
    if len(island.constants) > MAX_CONSTANTS:
        return island
    constants = tuple(island.constants)
    return frozenset((part.role, _anonymous(part.form, constants)) for part in island.parts)


@remembered
def _anonymous(form: Sentence, constants: tuple[Term, ...]) -> Sentence:
    return replace(form, {name: apply(place) for place, name in enumerate(constants)}, frozenset())
