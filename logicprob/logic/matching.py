"""Finding the values for which patterns match known atoms and terms, as joins over tables.

Each predicate has a table of argument rows, and each function a table of arguments and result. A row is
joined once, when it arrives, and rows of low rank go first.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import Generic, TypeVar

from logicprob.logic.clauses import remembered
from logicprob.syntax.trees import Node, Term, numeral, walk

Row = tuple[Term, ...]
Step = tuple[Hashable, Row]  # a table, and the pattern that stands for each of its columns
Tag = TypeVar("Tag")

_EVERYTHING = "every term"
_SAME = ("same", None, 2)
_SUCCESSOR = ("apply", "S", 1)
_MAX_ROWS_TRIED = 2_000_000


def same(left: Term, right: Term) -> Node:
    """A pattern that matches where the two are one term, or have been merged."""
    return Node("same", None, (left, right))


def _step(node: Node) -> Step:
    return (node.op, node.name, len(node.args)), (*node.args, node) if isinstance(node, Term) else node.args


@remembered
def _plans(patterns: tuple[Node, ...]) -> list[list[Step]]:
    """For each table that the patterns touch, the order in which to join the others to a new row of it."""
    inner = set(walk(arg for pattern in patterns for arg in pattern.args))
    steps = [_step(node) for node in walk(patterns) if node.op != "variable"]
    steps += [(_EVERYTHING, (node,)) for node in patterns if node.op == "variable" and node not in inner]  # type: ignore[misc]
    plans = []
    for first in steps:
        plan, known, rest = [first], set(first[1]), [step for step in steps if step is not first]
        while rest:
            plan.append(min(rest, key=lambda step: (known.isdisjoint(step[1]), len(set(step[1]) - known))))
            rest.remove(plan[-1])
            known.update(plan[-1][1])
        plans.append(plan)
    return plans


@dataclass(slots=True)
class Watch(Generic[Tag]):
    """A standing request for matches. It gets `quotas[r]` of them at rank r, and none above."""

    tag: Tag
    quotas: list[int]


class Matcher(Generic[Tag]):
    """Call `watch` for every request, then `meet` and `matches` in any order.

    A term's rank is 0 if it was mentioned, else one more than that of the values that brought it about.
    """

    def __init__(self, max_rank: int) -> None:
        self.max_rank = max_rank
        self.rank: dict[Term, int] = {}
        self.waiting: list[tuple[int, int, Hashable, Row]] = []
        self.rows: dict[Step, int] = {}
        self.index: defaultdict[Hashable, list[Row]] = defaultdict(list)
        self.watches: dict[Hashable, list[tuple[Watch[Tag], list[Step]]]] = {}
        self.tried = 0
        self.cut_short = False  # whether some match may have been left out

    def watch(self, patterns: Iterable[Node], tag: Tag, quotas: Iterable[int]) -> None:
        """Match all the patterns at once. A bare variable among them matches any term."""
        watch = Watch(tag, list(quotas))
        for plan in _plans(tuple(patterns)):
            self.watches.setdefault(plan[0][0], []).append((watch, plan))

    def meet_terms(self, terms: Iterable[Term], rank: int) -> None:
        for term in terms:
            if term not in self.rank:
                self.meet_terms(term.args, rank)
                self.rank[term] = rank
                below = max([self.rank[arg] for arg in term.args], default=rank)
                self.add_row(_EVERYTHING, (term,), rank)
                self.add_row(_SAME, (term, term), below)
                self.add_row(*_step(term), below)
                if term.op == "numeral" and term.name and _SUCCESSOR in self.watches:
                    self.add_row(_SUCCESSOR, (numeral(term.name - 1), term), rank)

    def meet(self, atom: Node) -> None:
        """Make an atom matchable. Its terms must have been met."""
        self.add_row(*_step(atom), max([self.rank[arg] for arg in atom.args], default=0))

    def add_row(self, table: Hashable, row: Row, rank: int) -> None:
        if table not in self.watches or (table, row) in self.rows:
            return
        if rank > self.max_rank:
            self.cut_short = True
        else:
            self.rows[table, row] = rank
            heappush(self.waiting, (rank, len(self.rows), table, row))

    def merge(self, leaders: dict[Term, Term]) -> None:
        """Let rows also match as they read with each term replaced by the leader of its equals."""
        for (table, row), rank in list(self.rows.items()):
            self.add_row(table, tuple([leaders.get(term, term) for term in row]), rank)

    def matches(self) -> Iterator[tuple[Tag, dict[Term, Term], int]]:
        """Each new match, with the value of every part of its patterns, and its rank."""
        while self.waiting:
            rank, _, table, row = heappop(self.waiting)
            self.index[table].append(row)
            for column, term in enumerate(row):
                self.index[table, column, term].append(row)
            for watch, plan in self.watches[table]:
                if watch.quotas[rank]:
                    for binding in self.join(plan, 0, [row], {}):
                        yield watch.tag, binding, rank
                        watch.quotas[rank] -= 1
                        if not watch.quotas[rank]:
                            self.cut_short = True
                            break

    def join(self, plan: list[Step], at: int, rows: list[Row], known: dict[Term, Term]) -> Iterator[dict[Term, Term]]:
        self.tried += len(rows)
        if self.tried > _MAX_ROWS_TRIED:
            self.cut_short = True
            return
        for row in rows:
            binding = known.copy()
            for pattern, term in zip(plan[at][1], row, strict=True):
                if binding.setdefault(pattern, term) is not term:
                    break
            else:
                if at + 1 == len(plan):
                    yield binding
                else:
                    yield from self.join(plan, at + 1, self.candidates(plan[at + 1], binding), binding)

    def candidates(self, step: Step, binding: dict[Term, Term]) -> list[Row]:
        table, patterns = step
        best = self.index.get(table, [])
        for column, pattern in enumerate(patterns):
            if pattern in binding:
                rows = self.index.get((table, column, binding[pattern]), [])
                best = rows if len(rows) < len(best) else best
        return best
