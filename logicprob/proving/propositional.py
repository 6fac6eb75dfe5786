"""Clauses with no variable and no equation go to a SAT solver, whose lemmas become the steps of the proof."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from pysat.solvers import Solver

from logicprob.proving.clauses import Clause
from logicprob.proving.terms import Term, make

_CONFLICTS = 500  # between looks at the budget


def is_propositional(clauses: Sequence[Clause]) -> bool:
    return not any(literal.variables or literal.head.equality for clause in clauses for literal in clause.literals)


class _Propagator:
    """Finds which clauses a lemma follows from by unit propagation. The first two literals of a row are watched."""

    def __init__(self) -> None:
        self.units: list[tuple[list[int], Clause]] = []
        self.watches: defaultdict[int, list[tuple[list[int], Clause]]] = defaultdict(list)
        self.forgotten: set[Clause] = set()

    def add(self, row: list[int], clause: Clause) -> None:
        entry = list(row), clause
        for entries in [self.units] if len(row) == 1 else [self.watches[number] for number in row[:2]]:
            entries.append(entry)

    def trail(self, lemma: list[int]) -> list[tuple[list[int], Clause]]:
        """Deny the lemma, and list the clauses that then force their first literal, up to one that conflicts."""
        false, todo = set(lemma), list(lemma)
        trail: list[tuple[list[int], Clause]] = []
        for row, clause in self._forcing(todo, false):
            if row[0] in false:
                return [*trail, (row, clause)]
            if -row[0] not in false:
                false.add(-row[0])
                todo.append(-row[0])
                trail.append((row, clause))
        return trail

    def reasons(self, lemma: list[int]) -> tuple[Clause, ...]:
        """Just the part of the trail that the conflict needs."""
        needed: set[int] = set()
        chain: list[Clause] = []
        for row, clause in reversed(self.trail(lemma)):
            if not chain or -row[0] in needed:
                needed.update(row)
                chain.append(clause)
        return tuple(reversed(chain))

    def _forcing(self, todo: list[int], false: set[int]) -> Iterator[tuple[list[int], Clause]]:
        """Each clause with all its literals false, but perhaps the first."""
        yield from self.units
        watches, forgotten = self.watches, self.forgotten
        for number in todo:
            staying, forcing = [], []
            for entry in watches[number]:
                row, clause = entry
                if clause in forgotten:
                    continue
                if row[0] == number:
                    row[0], row[1] = row[1], number
                if -row[0] in false:
                    staying.append(entry)
                    continue
                for position in range(2, len(row)):
                    if row[position] not in false:
                        row[1], row[position] = row[position], number
                        watches[row[1]].append(entry)
                        break
                else:
                    staying.append(entry)
                    forcing.append(entry)
            watches[number] = staying
            yield from forcing


class SatSearch:
    """Stands in for `Search`. A conflict counts as an inference."""

    def __init__(self, inputs: Sequence[Clause]) -> None:
        self.refutation: Clause | None = None
        self.complete = True
        self._inputs = inputs
        self._literals: dict[int, Term] = {}
        numbers: dict[Term, int] = {}
        for literal in (literal for clause in inputs for literal in clause.literals):
            if literal not in numbers:
                number = len(numbers) // 2 + 1
                for signed, term in (number, literal), (-number, make(literal.head.opposite, literal.args)):
                    numbers[term], self._literals[signed] = signed, term
        self._rows = [[numbers[literal] for literal in dict.fromkeys(clause.literals)] for clause in inputs]

    def steps(self) -> Iterator[int]:
        self.refutation = next((clause for clause in self._inputs if not clause.literals), None)
        if self.refutation is not None or not self._rows:  # some of the solvers crash if given no variable
            return
        # Not Glucose, which looks at its budget only when it restarts, and may put that off for a million conflicts.
        with Solver("maplecm", with_proof=True) as solver:
            solver.append_formula(self._rows)
            satisfiable, counted = None, 0
            while satisfiable is None:
                solver.conf_budget(_CONFLICTS)
                # Otherwise python-sat takes over Ctrl-C, and a second one crashes Python.
                satisfiable = solver.solve_limited(expect_interrupt=True)
                if new := solver.accum_stats()["conflicts"] - counted:
                    counted += new
                    yield new
            lines = [] if satisfiable else [*solver.get_proof(), "0"]
        yield from self._replay(lines)

    def _replay(self, lines: list[str]) -> Iterator[int]:
        propagator = _Propagator()
        for row, clause in zip(self._rows, self._inputs, strict=True):
            propagator.add(row, clause)
        lemmas: dict[frozenset[int], Clause] = {}
        for deleted, run in groupby(lines, key=lambda line: line.startswith("d")):
            rows = [[int(word) for word in line.removeprefix("d").split()[:-1]] for line in run]
            if deleted:  # the solver also deletes the reasons for what it has settled, which a proof still needs
                dropped = {lemmas.pop(key) for key in map(frozenset, rows) if key in lemmas}
                propagator.forgotten |= dropped - {clause for _, clause in propagator.trail([])}
                continue
            for row in rows:
                lemma = Clause([self._literals[number] for number in row], "propagation", propagator.reasons(row), 0, 1)
                if not row:
                    self.refutation = lemma
                    return
                lemmas[frozenset(row)] = lemma
                propagator.add(row, lemma)
                yield 0
