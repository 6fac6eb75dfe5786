"""Defined atoms as gates over independent causes and other cells: the least fixed point, as a circuit.

Each ground atom has an equation: it is the disjunction of its rules' bodies. Equations are solved one strongly
connected component at a time. Where each body has at most one atom of the cycle, as in reachability, that is done by
Gaussian elimination in the Boolean semiring. Other cycles are unrolled, one round for each of their atoms.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from logicprob.errors import LimitExceeded, OpenEnded
from logicprob.logic.clauses import leaves
from logicprob.logic.direction import names_in
from logicprob.logic.graphs import components
from logicprob.logic.programs import MAX_ROWS, Binding, Cause, Derivation, LogicProgram
from logicprob.model.circuit import NO, YES, Circuit, Test, Value, as_test
from logicprob.syntax.statements import exactly
from logicprob.syntax.trees import Sentence

if TYPE_CHECKING:
    from logicprob.model.cells import Cells


class Body(NamedTuple):
    """It holds if the `test` does, and all of the `atoms`, which are not yet solved for."""

    test: Test
    atoms: tuple[Sentence, ...]


Equations = dict[Sentence, list[Body]]


class Fixpoints:
    def __init__(self, cells: "Cells", program: LogicProgram) -> None:
        self.cells, self.circuit, self.program = cells, cells.circuit, program
        self.solved: dict[Sentence, Test] = {}
        self.causes: dict[Sentence, int] = {}
        self.free: dict[Sentence, Test] = {}

    def test(self, atom: Sentence) -> Test:
        if atom not in self.solved:
            equations = self.explored(atom)
            edges = {head: [other for body in own for other in body.atoms] for head, own in equations.items()}
            for cycle in components([atom], edges):
                own = {head: list(map(self.with_solved, equations[head])) for head in cycle if head in equations}
                is_linear = all(len(body.atoms) < 2 for bodies in own.values() for body in bodies)
                self.solved |= (eliminated if is_linear else unrolled)(self.circuit, own)
            self.cells.fresh += equations
        return self.solved[atom]

    def explored(self, start: Sentence) -> Equations:
        """The equations of the atom, and of those that it depends on by recursion."""
        found: Equations = {}
        for atom in (waiting := [start]):
            if atom not in found and atom not in self.solved:
                found[atom] = [body for own in self.program.deriving(atom) for body in self.bodies(atom, *own)]
                waiting += [other for body in found[atom] for other in body.atoms]
                if len(found) > MAX_ROWS // 10:
                    raise LimitExceeded(f"the recursion of {atom.name} is over something open-ended; bound its terms")
        return found

    def bodies(self, head: Sentence, rule: Derivation, binding: Binding, parts: list[Sentence]) -> Iterator[Body]:
        """One for each case of the individuals that its recursive atoms are about."""
        known, quantified = self.cells.program, [leaf for part in parts for leaf in leaves(part) if leaf.op == "forall"]
        if any(map(names_in, parts)) or any(leaf not in known.odds and known.truth(leaf) is None for leaf in quantified):
            raise OpenEnded(
                f"a variable of `{rule.describe()}` ranges over something open-ended; "
                "close the predicate that it stands in, or put it in a domain"
            )
        found, tests = [Body(YES, ())], []
        for part in parts:
            if part.op == "atom" and self.program.is_recursive(rule, part):
                cases = list(self.cells.cases(part))
                found = [Body(self.circuit.all_of([old, new]), (*atoms, atom)) for old, atoms in found for new, atom in cases]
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


def eliminated(circuit: Circuit, equations: Equations) -> dict[Sentence, Test]:
    """In the least solution an atom is no reason for itself, so its equation can be put in wherever it stands.

    The one with the fewest neighbours goes first. The first of the equations, which was asked for, goes last.
    """
    rows: dict[Sentence, dict[Sentence | None, Test]] = {}  # for each atom, its coefficients, and its constant
    users: defaultdict[Sentence | None, dict[Sentence, None]] = defaultdict(dict)
    for head, bodies in equations.items():
        terms = defaultdict(list)
        for test, atoms in (body for body in bodies if body.test is not NO and head not in body.atoms):
            terms[atoms[0] if atoms else None].append([test])
        rows[head] = {other: _sum_of_products(circuit, products) for other, products in terms.items()}
        for other in terms:
            users[other][head] = None
    order, last = [], next(iter(equations), None)
    while rows:
        atom = min(rows, key=lambda own: (own is last, len(rows[own]) * len(users[own])))
        order.append((atom, row := rows.pop(atom)))
        for other in row:
            del users[other][atom]
        for user in users.pop(atom, {}):
            factor = rows[user].pop(atom)
            for other in (other for other in row if other is not user):
                rows[user][other] = _sum_of_products(circuit, [[rows[user].get(other, NO)], [factor, row[other]]])
                users[other][user] = None
    found: dict[Sentence, Test] = {}
    for atom, row in reversed(order):
        found[atom] = _sum_of_products(circuit, [[t, YES if other is None else found[other]] for other, t in row.items()])
    return found


def unrolled(circuit: Circuit, equations: Equations) -> dict[Sentence, Test]:
    """From all false, each round derives at least one more atom in every world where any is left to derive."""
    found = dict.fromkeys(equations, NO)
    for _ in equations:
        for head, bodies in reversed(equations.items()):
            products = [[test, *(found[atom] for atom in atoms)] for test, atoms in bodies if head not in atoms]
            found[head] = _sum_of_products(circuit, products)
    return found
