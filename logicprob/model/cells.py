"""Cells: the variables that sentences are about, and sentences as functions of them.

An *individual* is a numeral, or a term that names something of its own. An atom about individuals is a Boolean cell,
and so is a hypothesis. A constant, or a function of individuals, is a cell whose values are its listed range, or else
the terms that it may copy and then itself. Anything else is worked out by cases, so equality needs no axioms.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from operator import is_

import numpy as np

from logicprob.errors import OpenEnded
from logicprob.logic.arithmetic import SOLVED, build
from logicprob.logic.clauses import is_witness, symbol
from logicprob.model.circuit import NARROW, NO, YES, Circuit, Test, Value, constant, is_true, negation
from logicprob.model.fixpoints import Fixpoints
from logicprob.model.identity import Pair, earlier_equals
from logicprob.model.program import Program, is_anyone
from logicprob.model.sums import Sums
from logicprob.syntax.canonical import FALSE, TRUE
from logicprob.syntax.printer import excerpt
from logicprob.syntax.seals import is_sealed, needs_seal
from logicprob.syntax.trees import Node, Sentence, Term, numeral

_COMPARED = 1000  # a term that is compared with a numeral up to this may be each of the numerals up to that one


def formula(
    circuit: Circuit, form: Sentence, leaf: Callable[[Sentence], Test], done: dict[Sentence, Test], limit: int = NARROW
) -> Test:
    if form.op == "not":
        return negation(formula(circuit, form.args[0], leaf, done, limit))
    if form.op != "conjunction":
        return leaf(form)
    if form not in done:
        done[form] = circuit.all_of([formula(circuit, member, leaf, done, limit) for member in form.args], limit)
    return done[form]


class Cells:
    def __init__(self, program: Program, pairs: frozenset[Pair], strict: bool) -> None:
        """`pairs` of terms may be equal. Listed names all differ, unless it is `strict` about what is not assumed."""
        self.program, self.pairs, self.strict = program, pairs, strict
        self.ranges, self.computed, self.circuit = program.ranges, program.computed, Circuit()
        self.earlier = earlier_equals(pairs, self.is_fixed, self.may_be_equal)
        self.names: dict[int, Node] = {}
        self.targets: dict[int, Sequence[Term]] = {}  # of a term's cell: what each of its values stands for
        self.copied: dict[int, frozenset[int]] = {}  # the cells that decide what those targets are
        self.tests: dict[Sentence, Test] = {}
        self.atoms: dict[Sentence, Test] = {}
        self.values: dict[Term, Value] = {}
        self.own: dict[Term, Value] = {}
        self.sources: dict[Term, Sequence[Term]] = {}
        self.fresh: list[Node] = []  # each atom, hypothesis and term, as it is met
        self.missing: list[Pair] = []  # pairs that were equated, and are not among those given
        self.lacking: dict[Sentence, list[Pair]] = {}  # those of each leaf, whose test is therefore wrong
        self.kept_apart = False  # whether two names were taken to differ, though that is not assumed
        self.is_finite = True  # whether all that is compared or computed with is a numeral
        self.chances: dict[int, np.ndarray] = {}  # of the cells that stand for a definition's causes
        self.sums, logic = Sums(self), program.story.reader.logic
        self.fixpoints = None if logic is None else Fixpoints(self, logic)

    def is_fixed(self, term: Term) -> bool:
        return self.ranges.is_fixed(term) or (not self.strict and term in self.program.listed_names)

    def may_be_equal(self, first: Term, second: Term) -> bool:
        return not (self.is_fixed(first) and self.is_fixed(second)) and Pair((first, second)) not in self.program.apart

    def test(self, form: Sentence, limit: int = NARROW) -> Test:
        return formula(self.circuit, form, self.leaf, {}, limit)

    def leaf(self, leaf: Sentence) -> Test:
        known = len(self.missing)
        self.missing += self.lacking.get(leaf, ())
        if leaf not in self.tests:
            if (truth := self.program.truth(leaf)) is not None:
                found = YES if truth else NO
            elif leaf.op == "forall" or (leaf.op == "equals" and self.program.finding(leaf)):
                found = self.boolean(leaf)
                self.is_finite = False
            elif is_sealed(leaf):
                found = self.test(self.opened(leaf))
            elif self.sums.compares(leaf):
                found = self.sums.test(leaf)
            elif leaf.op == "equals":
                found = self.equal(*leaf.args)
            elif (values := self.numbers(leaf)) is not None:
                found = self.circuit.holds(lambda a, b: a.name < b.name, values)
            else:
                found = self.circuit.any_of([self.circuit.all_of(case) for case in self.by_cases(leaf)])
            self.tests[leaf], self.lacking[leaf] = found, self.missing[known:]
        return self.tests[leaf]

    def opened(self, seal: Sentence) -> Sentence:
        if (found := self.program.read(seal)) is seal:
            raise OpenEnded(
                "a count, a sum or `distinct` here ranges over something open-ended, or over too many cases: "
                f"{excerpt(seal)}; declare its set with `domain`, or close the predicate"
            )
        return found

    def compares(self, atom: Sentence) -> bool:
        """Whether it is worked out from numbers."""
        return self.sums.compares(atom) or self.numbers(atom) is not None

    def numbers(self, atom: Sentence) -> list[Value] | None:
        """The two sides, if it compares numerals."""
        values = list(map(self.value, atom.args)) if symbol(atom) == ("<", 2) and "<" in self.computed else []
        return values if values and all(t.op == "numeral" for value in values for t in value.options) else None

    def by_cases(self, atom: Sentence) -> Iterator[tuple[Test, Test]]:
        """For each list of individuals that its arguments may be: whether they are, and whether it holds of those."""
        return ((condition, self.atom(built)) for condition, built in self.cases(atom))

    def cases(self, atom: Sentence) -> Iterator[tuple[Test, Sentence]]:
        """The same, with the atom about those individuals."""
        values = list(map(self.value, atom.args))
        for chosen in product(*(value.options for value in values)):
            tests = [
                self.circuit.holds(partial(is_, own), [v]) for own, v in zip(chosen, values, strict=True) if v.scope
            ]
            if (condition := self.circuit.all_of(tests)) is not NO:
                built = build(atom, list(chosen), self.computed) if chosen != atom.args else atom
                assert isinstance(built, Sentence)
                yield condition, built

    def atom(self, atom: Sentence) -> Test:
        """Its arguments are individuals."""
        known = len(self.missing)
        self.missing += self.lacking.get(atom, ())
        if atom not in self.atoms:
            truth = atom is TRUE if atom in (TRUE, FALSE) else self.program.truth(atom)
            if truth is not None:
                found = YES if truth else NO
            elif symbol(atom) == ("<", 2) and self.computed.issuperset(["<", SOLVED]):
                found = self.less(*atom.args)
            elif self.fixpoints is not None and self.fixpoints.program.governs(symbol(atom)):
                found = self.fixpoints.test(atom)
            elif (listed := self.is_listed(atom)) is NO:
                found = NO
            else:
                found = self.circuit.all_of([listed, self.boolean(atom)])
            self.atoms[atom], self.lacking[atom] = found, self.missing[known:]
        return self.atoms[atom]

    def boolean(self, name: Sentence) -> Test:
        self.names[cell := self.circuit.variable(2)] = name
        self.fresh.append(name)
        return is_true(cell)

    def drawn(self, name: Sentence, chances: np.ndarray) -> int:
        """A cell whose values have these chances."""
        self.names[cell := self.circuit.variable(len(chances))] = name
        self.chances[cell] = chances
        return cell

    def is_listed(self, atom: Sentence) -> Test:
        rows = self.ranges.relations.get(symbol(atom))
        if rows is None or atom.args in rows:
            return YES
        if not self.strict and (all(map(self.is_fixed, atom.args)) or any(map(is_anyone, atom.args))):
            self.kept_apart = True
            return NO
        ordered = sorted(rows, key=lambda row: [term.digest for term in row])
        return self.circuit.any_of([self.circuit.all_of(list(map(self.equal, atom.args, row))) for row in ordered])

    def less(self, left: Term, right: Term) -> Test:
        """The order of two individuals, not both numerals. One that is none of the small numerals is larger."""
        self.is_finite = False
        if left is right:
            return NO
        for bound, other in ((left, right), (right, left)):
            if bound.op == "numeral" and bound.name <= _COMPARED:
                self.equate([other], list(map(numeral, range(int(bound.name) + 1))))
                return YES if bound is left else NO
        self.equate([left], [right])
        if left.digest > right.digest:
            return negation(self.atom(Sentence("atom", "<", (right, left))))
        return self.boolean(Sentence("atom", "<", (left, right)))

    def equal(self, left: Term, right: Term) -> Test:
        values = [self.value(left), self.value(right)]
        self.equate(self.sources[left], self.sources[right])
        return self.circuit.same(*values)

    def equate(self, some: Sequence[Term], others: Sequence[Term]) -> None:
        """Note that any of these may be any of those."""
        if all(map(self.ranges.is_fixed, (*some, *others))):
            return
        for first, second in product(some, others):
            pair = Pair((first, second))
            if first is not second and self.may_be_equal(first, second):
                self.missing += [pair] * (pair not in self.pairs)
            elif len(pair) > 1 and pair not in self.program.apart and not all(map(self.ranges.is_fixed, pair)):
                self.kept_apart = True

    def value(self, term: Term) -> Value:
        """The individual that a ground term names."""
        if term not in self.values and self.sums.is_operation(term) and needs_seal([term]):
            self.values[term] = self.sums.value(term)
            self.sources[term] = self.values[term].options
        if term not in self.values:
            arguments = list(map(self.value, term.args))
            cells = (
                self.circuit.apply(lambda *args: self.applied(term, args), arguments) if arguments else constant(term)
            )
            if all(cell.op == "numeral" for cell in cells.options):
                self.values[term] = cells
            else:
                numbered = cells._replace(options=tuple(range(len(cells.options))))
                branches = list(map(self.cell, cells.options))
                self.values[term] = self.circuit.select(numbered, branches) if cells.scope else branches[0]
            self.sources[term] = list(dict.fromkeys(t for cell in cells.options for t in self.possible(cell)))
            self.is_finite &= not self.ranges.everyone or term.op != "numeral" or term in self.ranges.everyone
        return self.values[term]

    def applied(self, term: Term, arguments: Sequence[Term]) -> Term:
        found = build(term, list(arguments), self.computed)
        assert isinstance(found, Term)
        if found.op == "numeral" or term.name not in ("S", *self.computed):
            return found
        self.is_finite = False
        # A sum with an unknown in it is one more unknown, whichever that is. Otherwise their number would multiply.
        return term if term.name in self.computed and any(arg.op != "numeral" for arg in arguments) else found

    def possible(self, term: Term) -> Iterable[Term]:
        """What an equation with this term bears on: its listed values, or else itself."""
        return self.ranges.of(term) or [self.program.same.get(term, term)]

    def cell(self, term: Term) -> Value:
        """The value of a constant, or of a function of individuals."""
        if term.op == "numeral":
            return constant(term)
        if term not in self.own:
            self.own[term] = constant(term)  # until it is known, for a term that would copy itself
            self.fresh.append(term)
            learned = () if any(map(is_witness, term.args)) else self.program.likely_values(term)
            targets = self.ranges.of(term) or list(dict.fromkeys([*self.earlier.get(term, ()), *learned, term]))
            targets = [self.program.same[term]] if term in self.program.same else targets
            branches = list(map(self.cell, targets))
            if len(targets) == 1:
                self.own[term] = branches[0]
            else:
                self.names[cell := self.circuit.variable(len(targets))] = term
                self.targets[cell] = targets
                self.copied[cell] = self.circuit.inputs(variable for branch in branches for variable in branch.scope)
                choice = Value((cell,), np.arange(len(targets)), tuple(range(len(targets))))
                self.own[term] = self.circuit.select(choice, branches)
        return self.own[term]
