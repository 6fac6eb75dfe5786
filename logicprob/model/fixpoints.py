"""Defined atoms as gates over independent causes and other cells: the least fixed point, as a circuit.

Each ground atom has an equation: it is the disjunction of its rules' bodies. Equations are solved one strongly
connected component at a time. Where each body has at most one atom of the cycle, as in reachability, its atoms are
added one at a time to the transitive closure of those on the frontier. Other cycles are unrolled, one round for each of
their atoms.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from logicprob.errors import LimitExceeded, OpenEnded
from logicprob.logic.clauses import leaves
from logicprob.logic.direction import names_in, patterns
from logicprob.logic.graphs import components
from logicprob.logic.programs import Binding, Cause, Derivation, LogicProgram
from logicprob.model.circuit import NO, YES, Circuit, Test, Value, as_test, negation
from logicprob.syntax.statements import exactly
from logicprob.syntax.trees import Sentence

if TYPE_CHECKING:
    from logicprob.model.cells import Cells


class Body(NamedTuple):
    """It holds if the `test` does, and all of the `atoms`, which are not yet solved for."""

    test: Test
    atoms: tuple[Sentence, ...]


Equations = dict[Sentence, list[Body]]
_MOST_ATOMS = 20_000  # that one atom depends on by recursion


class Fixpoints:
    def __init__(self, cells: "Cells", program: LogicProgram) -> None:
        self.cells, self.circuit, self.program = cells, cells.circuit, program
        self.solved: dict[Sentence, Test] = {}
        self.causes: dict[Sentence, int] = {}
        self.wanted: set[Sentence] = set()  # the atoms that statements or the question will ask for
        self.has_cycles = False
        self.free: dict[Sentence, Test] = {}

    def expect(self, leaves: Iterable[Sentence]) -> None:
        """Note what will be asked for, here or by a higher stratum, so that each cycle is solved once for all of it."""
        self.wanted.update(atom for leaf in leaves for atom in patterns(leaf) if isinstance(atom, Sentence))
        seen = set(waiting := [atom for atom in self.wanted if self.program.is_in_doubt(atom)])
        for atom in waiting:
            for rule, _, parts in self.program.deriving(atom) if len(seen) < _MOST_ATOMS else ():
                for other in (node for part in parts for node in patterns(part) if self.program.is_in_doubt(node)):
                    assert isinstance(other, Sentence)
                    self.wanted.update([other] * (not self.program.is_recursive(rule, other)))
                    waiting += [other] * (other not in seen)
                    seen.add(other)

    def test(self, atom: Sentence) -> Test:
        if atom not in self.solved:
            equations = self.explored(atom)
            edges = {head: [other for body in own for other in body.atoms] for head, own in equations.items()}
            cycles = [cycle for cycle in components([atom], edges) if cycle[0] in equations]
            place = {head: number for number, cycle in enumerate(cycles) for head in cycle}
            self.wanted.update([atom], (o for head, own in edges.items() for o in own if place.get(o) != place[head]))
            for cycle in cycles:
                own = {head: list(map(self.with_solved, equations[head])) for head in cycle}
                is_linear = all(len(body.atoms) < 2 for bodies in own.values() for body in bodies)
                self.has_cycles |= len(own) > 1
                self.solved |= reached(self.circuit, own, self.wanted) if is_linear else unrolled(self.circuit, own)
            self.cells.fresh += equations
        return self.solved[atom]

    def explored(self, start: Sentence) -> Equations:
        """The equations of the atom, and of those that it depends on by recursion."""
        found: Equations = {}
        for atom in (waiting := [start]):
            if atom not in found and atom not in self.solved:
                found[atom] = [body for own in self.program.deriving(atom) for body in self.bodies(atom, *own)]
                waiting += [other for body in found[atom] for other in body.atoms]
                if len(found) > _MOST_ATOMS:
                    raise LimitExceeded(f"the recursion of {atom.name} is over something open-ended; bound its terms")
        return found

    def bodies(self, head: Sentence, rule: Derivation, binding: Binding, parts: list[Sentence]) -> Iterator[Body]:
        """One for each case of the individuals that its recursive atoms are about."""
        known, quantified = self.cells.program, [leaf for part in parts for leaf in leaves(part) if leaf.op == "forall"]
        if any(map(names_in, parts)) or any(
            leaf not in known.odds and known.truth(leaf) is None for leaf in quantified
        ):
            raise OpenEnded(
                f"a variable of `{rule.describe()}` ranges over something open-ended; "
                "close the predicate that it stands in, with no share, or put the variable in a domain"
            )
        found, tests = [Body(YES, ())], []
        for part in parts:
            if part.op == "atom" and self.program.is_recursive(rule, part):
                cases = list(self.cells.cases(part))
                found = [
                    Body(self.circuit.all_of([old, new]), (*atoms, atom)) for old, atoms in found for new, atom in cases
                ]
            else:
                tests.append(self.cells.test(part))
        if any(test is NO for test in tests):
            return
        if rule.is_free:
            self.free[head] = self.free.get(head) or self.cells.boolean(head)
            tests.append(self.free[head])
        tests += [] if rule.cause is None else [self.fired(rule.cause, binding)]
        yield from (Body(self.circuit.all_of([*tests, test]), atoms) for test, atoms in found)

    def fired(self, cause: Cause, binding: Binding) -> Test:
        """The cell of one instance has a value for each head that may come of it, and for none of them."""
        chances = np.array([max(float(1 - sum(map(exactly, cause.shares))), 0), *cause.shares])
        chances[0] *= chances[0] > 1e-12
        outcomes, values = np.flatnonzero(chances), [binding.get(name, name) for name in cause.variables]
        if len(outcomes) == 1:
            return YES if outcomes[0] == cause.choice + 1 else NO
        # It is about only those individuals that the program does not name itself.
        about = tuple(t for t in values if t.op != "variable" and t not in self.cells.ranges.unique)
        name = Sentence("atom", ("cause", cause.label, *(value.digest for value in values)), about)
        if name not in self.causes:
            self.causes[name] = self.cells.drawn(name, chances[outcomes] / chances.sum())
        return as_test((self.causes[name],), outcomes == cause.choice + 1)

    def with_solved(self, body: Body) -> Body:
        known = [self.solved[atom] for atom in body.atoms if atom in self.solved]
        rest = tuple(dict.fromkeys(atom for atom in body.atoms if atom not in self.solved))
        return Body(self.circuit.all_of([body.test, *known]), rest)


def _sum_of_products(circuit: Circuit, products: Sequence[Sequence[Test]]) -> Value:
    """As one gate, so that what uses it does not depend on its parts."""
    return circuit.named(circuit.any_of([circuit.all_of(tests) for tests in products]))


def sweeping(equations: Equations) -> Iterator[tuple[Sentence, list[Sentence]]]:
    """The atoms in an order that keeps the frontier small, each with those that it takes off the frontier."""
    ahead: dict[Sentence, set[Sentence]] = {head: set() for head in equations}  # the neighbours that are yet to come
    for head, other in ((head, other) for head, own in equations.items() for body in own for other in body.atoms):
        ahead[head].update({other} - {head})
        ahead[other].update({head} - {other})
    waiting, frontier = dict.fromkeys(equations), list[Sentence]()

    def cost(atom: Sentence) -> tuple[int, int, int]:
        behind = [place for place, other in enumerate(frontier) if atom in ahead[other]]
        growth = bool(ahead[atom]) - sum(len(ahead[frontier[place]]) == 1 for place in behind)
        return growth, min(behind, default=len(frontier)), len(ahead[atom])

    while waiting:
        near = set[Sentence]().union(*(ahead[other] for other in frontier))
        del waiting[atom := min((own for own in waiting if own in near or not near), key=cost)]
        frontier.append(atom)
        for other in (*frontier, *ahead[atom]):
            ahead[other].discard(atom)
        yield atom, [other for other in frontier if not ahead[other]]
        frontier = [other for other in frontier if ahead[other]]


def reached(circuit: Circuit, equations: Equations, wanted: Container[Sentence]) -> dict[Sentence, Test]:
    """The wanted atoms of a cycle in which each body is one step from another atom, or from none.

    Among the atoms added so far, `holds` says which are derived, and `leads` whether one would derive another. That is
    taken as false once either holds, so that worlds with the same future have the same gates.
    """
    steps: defaultdict[tuple[Sentence | None, Sentence], list[Test]] = defaultdict(list)
    for head, (test, atoms) in ((head, body) for head, own in equations.items() for body in own):
        steps[atoms[0] if atoms else None, head].append(test)
    holds: dict[Sentence, Test] = {}
    leads: dict[tuple[Sentence, Sentence], Test] = {}
    frontier: list[Sentence] = []
    for new, finished in sweeping(equations):
        ins = [(atom, test) for atom in frontier for test in steps.get((atom, new), ())]
        outs = [(atom, test) for atom in frontier for test in steps.get((new, atom), ())]
        own = _sum_of_products(
            circuit, [*([test] for test in steps[None, new]), *([holds[a], test] for a, test in ins)]
        )
        frontier = [atom for atom in frontier if atom not in finished]
        kept = [atom for atom in holds if atom in frontier or atom in wanted]
        into = {i: _sum_of_products(circuit, [[_led(leads, i, a), test] for a, test in ins]) for i in frontier}
        onto = {j: _sum_of_products(circuit, [[_led(leads, a, j), test] for a, test in outs]) for j in kept}
        holds = {j: _sum_of_products(circuit, [[holds[j]], [own, onto[j]]]) for j in kept}
        paths = {(i, j): [[_led(leads, i, j)], [into[i], onto[j]]] for i in frontier for j in kept if i is not j}
        if new not in finished or new in wanted:
            holds[new] = own
            paths |= {(i, new): [[into[i]]] for i in frontier}
        if new not in finished:
            frontier.append(new)
            paths |= {(new, j): [[onto[j]]] for j in kept}
        leads = {
            (i, j): _sum_of_products(circuit, [[*way, negation(holds[i]), negation(holds[j])] for way in ways])
            for (i, j), ways in paths.items()
        }
    return holds


def _led(leads: dict[tuple[Sentence, Sentence], Test], start: Sentence, end: Sentence) -> Test:
    return YES if start is end else leads[start, end]


def unrolled(circuit: Circuit, equations: Equations) -> dict[Sentence, Test]:
    """From all false, each round derives at least one more atom in every world where any is left to derive."""
    found = dict.fromkeys(equations, NO)
    for _ in equations:
        for head, bodies in reversed(equations.items()):
            products = [[test, *(found[atom] for atom in atoms)] for test, atoms in bodies if head not in atoms]
            found[head] = _sum_of_products(circuit, products)
    return found
