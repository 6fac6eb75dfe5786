"""The order in which cells are decided, and what each stratum requires of earlier ones.

A clause belongs to the stratum of its latest cells. Where a stratum could be left with no way to meet its clauses,
the clause that prevents this is passed back to earlier strata (directional resolution), so there is no dead end.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from math import prod

import numpy as np

from logicprob.inference.elimination import sum_out
from logicprob.inference.graph import ZERO, Factor, TooLarge, sizes
from logicprob.inference.graph import product as multiplied
from logicprob.inference.queries import NORMALISER
from logicprob.logic.clauses import terms
from logicprob.logic.graphs import components, connected, depths, reachable
from logicprob.model.circuit import YES, Circuit, Test, Value, as_factor, is_true, negation, together
from logicprob.model.grounding import Belief, Grounding
from logicprob.model.program import is_example
from logicprob.solvers.sat import Solver

Clause = frozenset[int]  # of literals: each is the number of a test, and the number ^ 1 is its negation

_GUARD = 32  # entries in one link of the chain that says whether a clause applies
_LEVEL = 1_000_000  # room for the depths between one level and the next
_RESOLVENTS, _FEW_RESOLVENTS = 3000, 16  # for one stratum, and for one part of a stratum that was split


@dataclass(eq=False)
class Stratum:
    """Cells that are decided together. Each of their `clauses` applies unless all of its ways out are open.

    A way out is the rest of a clause, which is about earlier cells alone.
    """

    cells: list[int]
    clauses: dict[Clause, list[Clause]] = field(default_factory=dict)
    beliefs: list[Belief] = field(default_factory=list)
    is_rough: bool = False  # it is one cell of a stratum that was too tangled, or it may meet a dead end


def stages(grounding: Grounding, roots: Iterable[int]) -> dict[int, float]:
    """Hypotheses first, then cells about nobody but the anchors, about one individual more, and so on.

    Within that, each cell is as early as the arrows allow. The `roots` come before all.
    """
    names, ranks, first = grounding.cells.names, grounding.program.ranks, set(roots)
    edges: defaultdict[int, dict[int, int]] = defaultdict(dict)  # to what each cell may not precede, with a priority
    for priority, early, heads in sorted(grounding.arrows, key=lambda arrow: -arrow[0]):
        late = sorted(heads - first)
        for cell, previous in zip(late, late[1:] + late[:1], strict=True):  # a ring ties them together
            edges[cell].update(dict.fromkeys([previous, *early], priority))
    for cycle in components(names, edges):
        if len(cycle) > 1:
            _break_ties(set(cycle), edges)
    least = {c: ranks.get(n, 0) if n.op == "forall" else _LEVEL * (1 + grounding.level(c)) for c, n in names.items()}  # type: ignore[call-overload]
    return dict(depths(names, edges, least | dict.fromkeys(first, -1)))


def _break_ties(cycle: set[int], edges: dict[int, dict[int, int]]) -> None:
    """Drop each arrow that points against those of a higher priority."""
    priorities = sorted({priority for cell in cycle for other, priority in edges[cell].items() if other in cycle})
    for priority in priorities[1:]:
        higher = {cell: [o for o, own in edges[cell].items() if own < priority and o in cycle] for cell in cycle}
        before = {cell: reachable([cell], higher) for cell in cycle}
        for cell in cycle:
            for other, own in list(edges[cell].items()):
                if own == priority and other in cycle and cell in before[other] and other not in before[cell]:
                    del edges[cell][other]


class Strata:
    def __init__(
        self, grounding: Grounding, circuit: Circuit, roots: Sequence[int], spread: Callable[[list[int]], int]
    ) -> None:
        """`spread` tells how many values the parameters of some cells have together."""
        self.circuit, self.spread, self.stage = circuit, spread, stages(grounding, roots)
        self.tests: list[Test] = []
        self.cells: list[frozenset[int]] = []  # of each literal
        self.numbers: dict[object, int] = {}
        self.latests: dict[int, float] = {}
        self.of: dict[int, Stratum] = {}
        self.waiting: dict[float, dict[Clause, None]] = {}
        self.queue: list[float] = []
        self.original = dict.fromkeys(_propagated([frozenset(map(self.literal, own)) for own in grounding.clauses]))
        self.marked: dict[int, int] = {}  # a literal's twin, which shows whose example a clause was derived from
        for way_out, tests in grounding.examples:
            self.original[frozenset(self.mark(t) if t.scope == way_out.scope else self.literal(t) for t in tests)] = (
                None
            )
        names = grounding.cells.names.items()
        self.stand_ins = {c for c, name in names if any(map(is_example, terms(name)))}
        for clause in self.original:
            self.post(clause)
        ties = [roots, *(self.same_stage(belief.target, belief.condition) for belief in grounding.beliefs)]
        for cell, contexts in grounding.contexts.items():
            inside = circuit.inputs(variable for _, test in contexts for variable in test.scope)
            ties.append([cell, *(other for other in inside if self.stage[other] == self.stage[cell])])
        tied = defaultdict(list)
        for cells in filter(None, ties):
            tied[self.stage[cells[0]]].append(cells)
            self.bucket(self.stage[cells[0]])
        while self.queue:
            stage = -heappop(self.queue)
            self.decide(stage, list(self.waiting.pop(stage)), tied.pop(stage, []))
        for belief in grounding.beliefs:
            if cells := self.same_stage(belief.target, belief.condition):
                self.stratum(cells[0]).beliefs.append(belief)

    def stratum(self, cell: int) -> Stratum:
        return self.of.setdefault(cell, Stratum([cell]))

    def same_stage(self, *tests: Test) -> list[int]:
        """The latest of their cells."""
        cells = self.circuit.inputs(variable for test in tests for variable in test.scope)
        latest = max(map(self.stage.__getitem__, cells), default=None)
        return sorted(cell for cell in cells if self.stage[cell] == latest)

    def literal(self, test: Test) -> int:
        if (key := (test.scope, test.table.tobytes())) not in self.numbers:
            for own in (test, ~test):
                self.numbers[own.scope, own.table.tobytes()] = len(self.tests)
                self.tests.append(own)
                self.cells.append(self.circuit.inputs(own.scope))
        return self.numbers[key]

    def mark(self, test: Test) -> int:
        plain = self.literal(test)
        if (key := ("marked", plain)) not in self.numbers:
            self.numbers[key] = len(self.tests)
            self.marked[len(self.tests)] = plain
            self.tests += [test, ~test]
            self.cells += [self.cells[plain]] * 2
        return self.numbers[key]

    def latest(self, literal: int) -> float:
        if literal not in self.latests:
            self.latests[literal] = max([self.stage[cell] for cell in self.cells[literal]])
        return self.latests[literal]

    def bucket(self, stage: float) -> dict[Clause, None]:
        if stage not in self.waiting:
            self.waiting[stage] = {}
            heappush(self.queue, -stage)
        return self.waiting[stage]

    def post(self, clause: Clause) -> None:
        marks = [literal for literal in clause if literal in self.marked]
        if marks and all(self.stand_ins.isdisjoint(self.cells[literal]) for literal in clause):
            clause = clause.difference(marks) | {self.marked[marks[0]]}
        if clause and self.is_useful(clause):
            self.bucket(max(map(self.latest, clause)))[clause] = None

    def decide(self, stage: float, clauses: list[Clause], ties: list[Sequence[int]]) -> None:
        """Make the strata of one stage, and pass back what they require."""
        ways_out: defaultdict[Clause, list[Clause]] = defaultdict(list)
        owns = {c: frozenset([literal for literal in c if self.latest(literal) == stage]) for c in clauses}
        for clause in sorted(self.needed(owns), key=len):
            own = owns[clause]
            if not any(shorter <= clause for shorter in ways_out[own][:200]):
                ways_out[own].append(clause - own)
        inside = {own: sorted({c for n in own for c in self.cells[n] if self.stage[c] == stage}) for own in ways_out}
        strata = [Stratum(sorted(cells), is_rough=stage % 1 > 0) for cells in connected([*inside.values(), *ties])]
        self.of |= {cell: stratum for stratum in strata for cell in stratum.cells}
        for own, rests in ways_out.items():
            self.of[inside[own][0]].clauses[own] = rests
        for stratum in strata:
            try:
                for clause in list(self.required(stratum)):
                    self.post(clause)
            except TooLarge:
                stratum.is_rough = True
                if len(stratum.cells) > 1:
                    self.take_apart(stratum, stage)

    def needed(self, owns: dict[Clause, Clause]) -> list[Clause]:
        """Without the resolvents that shorter clauses imply. They would tie cells for nothing, and breed more."""
        derived = [clause for clause in owns if clause not in self.original]
        if len(derived) <= _FEW_RESOLVENTS and all(len(owns[clause]) == 1 for clause in derived):
            return list(owns)
        kept, solver = [clause for clause in owns if clause in self.original], Solver()
        solver.add(list(map(_signed, clause)) for bucket in (kept, *self.waiting.values()) for clause in bucket)
        for clause in sorted(derived, key=lambda clause: (len(owns[clause]), len(clause))):
            if solver.solve([-_signed(literal) for literal in clause]) is not False:
                kept.append(clause)
                solver.add([list(map(_signed, clause))])
        return kept

    def take_apart(self, stratum: Stratum, stage: float) -> None:
        """Its cells are decided one after another instead, which is an approximation."""
        for place, cell in enumerate(stratum.cells, 1):
            self.stage[cell] = stage - 1 + place / (len(stratum.cells) + 1)
            self.of[cell] = Stratum([cell], is_rough=True)
        self.latests = {literal: old for literal, old in self.latests.items() if old != stage}
        for own, rests in stratum.clauses.items():
            for rest in rests:
                self.post(own | rest)

    def required(self, stratum: Stratum) -> Iterator[Clause]:
        """Clauses on earlier cells, which hold just where the stratum's own can be met. Raises `TooLarge`."""
        [cell, *others], most = stratum.cells, _FEW_RESOLVENTS if stratum.is_rough else _RESOLVENTS
        plain = all(len(own) == 1 and self.tests[min(own)].scope == (cell,) for own in stratum.clauses)
        if plain and not others and self.circuit.sizes[cell] == 2:
            cases = [list(stratum.clauses.values())] * (len(stratum.clauses) > 1)
        else:
            cases = list(self.dead_ends(stratum))
        for case in cases:
            found = [frozenset[int]()]
            for rests in case:
                found = [both for part in found for rest in rests if self.is_useful(both := part | rest)]
                if len(found) > most:
                    raise TooLarge
            most -= len(found)
            yield from found

    def is_useful(self, clause: Clause) -> bool:
        """Not if it always holds. Nor if it rests on two hypotheses' examples, which need not be one individual."""
        marks = [self.marked[literal] for literal in clause if literal in self.marked]
        return len(marks) < 2 and not any(literal ^ 1 in clause for literal in (*clause, *marks))

    def dead_ends(self, stratum: Stratum) -> Iterator[list[list[Clause]]]:
        """Each minimal case of the parents with no way on: for each parent, clauses that hold just if it is not so."""
        spread = self.spread(stratum.cells) if len(stratum.cells) > 1 else 1
        # Each set of ways out is one more Boolean parent, numbered below zero: whether they are all closed.
        ways = list(dict.fromkeys(tuple(rests) for rests in stratum.clauses.values() if all(rests)))
        guards, factors = {~number: list(rests) for number, rests in enumerate(ways)}, []
        for own, rests in stratum.clauses.items():
            holds = self.circuit.any_of([self.tests[literal] for literal in sorted(own)])
            factors.append(_unless(is_true(~ways.index(tuple(rests))) if all(rests) else YES, holds))
        gates = self.gates_within(stratum.cells, factors)
        counts = sizes(factors := [*factors, *gates.values()])
        parents = counts.keys() - stratum.cells - gates.keys()
        if not parents and spread == 1:
            return
        if prod(counts[parent] for parent in parents) * spread > NORMALISER:
            raise TooLarge
        scope, table = multiplied(sum_out(factors, parents, 16 * NORMALISER / spread))
        dead = table == ZERO
        left = dead.copy()
        while left.any() and scope:
            place: list[int | slice] = [int(value) for value in np.unravel_index(left.argmax(), left.shape)]
            for axis in range(len(scope)):
                if dead[(*place[:axis], slice(None), *place[axis + 1 :])].all():
                    place[axis] = slice(None)
            left[tuple(place)] = False
            case = [(variable, value) for variable, value in zip(scope, place, strict=True) if isinstance(value, int)]
            yield [guards[v] if v in guards else [frozenset([self.differs(v, value)])] for v, value in case]

    def differs(self, variable: int, value: int) -> int:
        return self.literal(Value((variable,), np.arange(self.circuit.sizes[variable]) != value))

    def constraints(self, stratum: Stratum) -> list[Factor]:
        """Its clauses as factors, each with a gate that says whether it applies."""
        circuit, factors = self.circuit, []
        for own, rests in stratum.clauses.items():
            closed = [circuit.all_of([self.tests[literal ^ 1] for literal in sorted(rest)]) for rest in rests]
            holds = circuit.any_of([self.tests[literal] for literal in sorted(own)])
            factors.append(_unless(circuit.named(circuit.any_of(closed, _GUARD)), holds))
        return factors

    def gates_within(self, cells: Iterable[int], factors: Iterable[Factor]) -> dict[int, Factor]:
        """The gates that these factors need, and that depend on these cells."""
        gates, own, found = self.circuit.gates, set(cells), dict[int, Factor]()
        for scope, _ in (waiting := list(factors)):
            for variable in scope:
                if variable in gates and variable not in found and not own.isdisjoint(self.circuit.inputs([variable])):
                    found[variable] = gates[variable]
                    waiting.append(gates[variable])
        return found


def _unless(applies: Test, holds: Test) -> Factor:
    scope, (first, second) = together([negation(applies), holds])
    return as_factor(Value(scope, first | second))


def _signed(literal: int) -> int:
    return (literal // 2 + 1) * (-1 if literal & 1 else 1)


def _propagated(clauses: list[Clause]) -> list[Clause]:
    """After unit propagation, which changes no probability, and shortens the work of resolution."""
    using = defaultdict(list)
    for number, clause in enumerate(clauses):
        for literal in clause:
            using[literal].append(number)
    true = dict.fromkeys(min(clause) for clause in clauses if len(clause) == 1)
    for literal in (waiting := list(true)):
        for number in using[literal ^ 1]:
            if len(clauses[number]) > 1:
                clauses[number] -= {literal ^ 1}
                if len(clauses[number]) == 1 and (unit := min(clauses[number])) not in true:
                    true[unit] = None
                    waiting.append(unit)
    return [clause for clause in clauses if len(clause) == 1 or true.keys().isdisjoint(clause)]
