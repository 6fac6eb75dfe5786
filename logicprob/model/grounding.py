"""Grounding: the instances of the program's rules that bear on some cells, and on the cells that those bring in.

A cell calls up the instances that have it in them. Their other variables range over the individuals that the cell is
about and the program's anchors, so that what is said of someone does not depend on which strangers are in view.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from logicprob.learning.links import Link
from logicprob.logic.arithmetic import rewrite
from logicprob.logic.clauses import is_witness, leaves, symbol, terms, unsigned
from logicprob.logic.derivations import derived_conflicts
from logicprob.logic.direction import names_in
from logicprob.logic.lemmas import PAIRED, proved_conflicts
from logicprob.logic.quantifiers import put
from logicprob.logic.rewriting import as_entry, as_laws
from logicprob.model.cells import Cells
from logicprob.model.circuit import NO, WIDE, YES, Test, negation
from logicprob.model.identity import Pair, is_invented
from logicprob.model.program import AXIOM, BELIEF, HYPOTHESIS, LINK, STRUCTURE, Program, Rule, anyone, is_anyone
from logicprob.syntax.canonical import TRUE, negate
from logicprob.syntax.seals import needs_seal
from logicprob.syntax.statements import Said
from logicprob.syntax.trees import Node, Sentence, Term, numeral

MAX_CLAUSES = 40_000
_UNNAMED = 1500  # instances about witnesses, which can only show what hypotheses imply
_ROUNDS, _OPEN_ROUNDS = 6, 2  # of grounding again with more terms equated; and of those, with the instances' equations
_CASES = 64  # that one clause is split into


class View(NamedTuple):
    """What is to be grounded. `facts` are assumed literals, and `seeds` the leaves that are observed or asked about.

    Where rules tie individuals together, they range over all the `named` ones, and then over the `strangers` too.
    """

    program: Program
    facts: tuple[Sentence, ...]
    seeds: tuple[Sentence, ...]
    observed: tuple[Sentence, ...] = ()  # the values of cells on numerals, for equations to start from
    strict: bool = False
    named: tuple[Term, ...] = ()
    strangers: tuple[Term, ...] = ()
    is_partial: bool = False  # whether some of the named ones had to be left out


class Belief(NamedTuple):
    """One instance of a stated probability."""

    target: Test
    condition: Test
    said: Said
    values: tuple[Term, ...]


def ground(view: View) -> "Grounding":
    """An instance may equate terms that were not equated before. That changes their cells, so it starts again."""
    program = view.program
    equations = [leaf.args for leaf in (*program.standing, *view.seeds) if leaf.op == "equals"]
    probe = Cells(program, frozenset(), view.strict)
    plain = [sides for sides in equations if not any(t.depth > 1 or t.name in program.computed for t in sides)]
    for left, right in plain:
        probe.equate(list(probe.possible(left)), list(probe.possible(right)))
    pairs = frozenset(probe.missing)
    for number in range(_ROUNDS):
        found = Grounding(view, pairs)
        if not (new := found.wanted + found.unmet * (number < _OPEN_ROUNDS)):
            break
        pairs = pairs.union(new)
    return found


class Grounding:
    def __init__(self, view: View, pairs: frozenset[Pair]) -> None:
        self.view, self.program, self.computed = view, view.program, view.program.computed
        self.cells = Cells(view.program, pairs, view.strict)
        if self.cells.fixpoints is not None:
            self.cells.fixpoints.expect([*view.seeds, *self.program.standing])
        self.circuit = self.cells.circuit
        self.anchors = dict.fromkeys([*self.program.anchors, *view.named])
        self.sorts = self.program.sorts
        self.clauses: list[list[Test]] = []
        self.examples: list[tuple[Test, list[Test]]] = []  # clauses about a stand-in, each with its way out
        self.beliefs: list[Belief] = []
        self.contexts: dict[int, list[tuple[Link, Test]]] = {}
        self.arrows: list[tuple[int, frozenset[int], frozenset[int]]] = []  # a priority, some cells, and their heads
        self.made: set[tuple[Rule, tuple[Term, ...]]] = set()
        self.unmet: list[Pair] = []  # equated by instances, which were then left out
        self.cut_short = self.truncated = False  # whether instances were left out for their depth, or their number
        written = [member for rule in self.program.rules if rule.variables for member in rule.clause]
        every = [t for form in (*written, *self.program.standing, *view.facts, *view.seeds) for t in terms(form)]
        self.deepest = max([1, *(term.depth for term in every)])
        self.largest = 1 + max([0, *(term.name for term in every if term.op == "numeral")])
        self.needs_lemmas = bool(self.program.story.theory)
        self.unnamed = 0
        self.levels: dict[int, int] = {}

        for form in (*self.program.standing, *view.seeds, *self.program.considered):
            self.cells.test(form)
        for fact in view.facts:
            self.constrain((fact,), (), AXIOM)
        for rule in self.program.rules:
            if not rule.variables or rule.said is not None:
                self.instantiate(rule, tuple(map(anyone, range(len(rule.variables)))))
        self.cells.fresh += view.strangers
        self.spread()
        self.add_lemmas()
        self.spread()
        self.wanted = self.cells.missing
        self.arrows += [(STRUCTURE, own, frozenset([cell])) for cell, own in self.cells.copied.items() if own]

    def spread(self) -> None:
        triggers, fresh = self.program.triggers, self.cells.fresh
        while fresh:
            nodes, fresh[:] = list(fresh), []
            for node in nodes:
                found = triggers.get(node if node.op == "forall" else symbol(node), [])
                for pattern, rule in found + triggers.get(None, []) if isinstance(node, Term) else found:
                    binding: dict[Node, Node] = {}
                    if self.matches(pattern, node, binding):
                        for values in self.fillings(rule, binding, node):
                            self.instantiate(rule, values)
                if node.op == "atom" and self.program.story.links:
                    self.add_contexts(node)

    def matches(self, pattern: Node, node: Node, binding: dict[Node, Node]) -> bool:
        if pattern.op == "variable":
            return binding.setdefault(pattern, node) is node
        if pattern is node or pattern.op == "forall":
            return True
        if isinstance(pattern, Term) and not names_in(pattern) and pattern in self.cells.values:
            return node in self.cells.values[pattern].options
        if symbol(pattern) == ("S", 1) and node.op == "numeral":
            return node.name > 0 and self.matches(pattern.args[0], numeral(node.name - 1), binding)
        alike = pattern.op == node.op and symbol(pattern) == symbol(node)
        return alike and all(self.matches(*pair, binding) for pair in zip(pattern.args, node.args, strict=True))

    def fillings(self, rule: Rule, binding: dict[Node, Node], node: Node) -> Iterator[tuple[Term, ...]]:
        """Values for all the rule's variables."""
        if len(binding) == len(rule.variables):
            yield tuple([binding[name] for name in rule.variables])  # type: ignore[misc]
            return
        if any(t.args and t.name in self.computed for member in rule.clause for t in terms(member)):
            self.cut_short = True  # arithmetic on every individual would run on without end
            return
        view, own = self.view, self.unanchored(node)
        if view.is_partial and own and not rule.is_covered:
            return
        if set(own) <= set(view.strangers):
            others = [*view.named, *view.strangers, *[anyone(0)] * (not view.named and not own)]
        else:
            others = [] if any(map(is_invented, own)) or view.is_partial else list(view.named)
        for_each = (
            [binding[name]]
            if name in binding
            else {**dict.fromkeys([*own, *others]), **self.sorts.of_variable(rule, name)}
            for name in rule.variables
        )
        yield from product(*for_each)

    def unanchored(self, cell: Node) -> list[Term]:
        """The individuals that a cell is about, with their parts, besides the anchors. A constant is about itself."""
        if cell.op == "forall" or (not cell.args and (cell.op == "atom" or cell in self.anchors)):
            return []
        free = [
            arg for n, arg in enumerate(cell.args) if not self.sorts.is_anchored(cell, n) and arg not in self.view.named
        ]
        inner = [part for arg in free for part in terms(arg)[:-1] if part not in self.anchors]
        return list(dict.fromkeys([*inner, *free])) if cell.args else [cell]  # type: ignore[list-item]

    def instantiate(self, rule: Rule, values: tuple[Term, ...]) -> None:
        if (rule, values) in self.made or (rule.is_equation and all(value.op == "numeral" for value in values)):
            return  # on numerals, an equation works through lemmas
        if len(self.clauses) + len(self.beliefs) >= MAX_CLAUSES:
            self.truncated = True
            return
        if any(map(is_invented, values)):
            if self.unnamed >= _UNNAMED:
                self.cut_short = True
                return
            self.unnamed += 1
        self.made.add((rule, values))
        members = [self.substituted(member, rule, values) for member in rule.clause]
        inside = [term for member in members for term in terms(member)] if values else []
        if any(
            t.depth > self.deepest + is_invented(t) or (t.op == "numeral" and t.name > self.largest) for t in inside
        ):
            self.cut_short |= rule.said is None  # a stated probability leaves what it depends on as it was
            return
        if rule.said is not None:
            self.add_belief(rule, rule.said, members, values)
            return
        heads = [new for old, new in zip(rule.clause, members, strict=True) if old in rule.heads]
        known, count = len(self.cells.missing), len(self.clauses)
        self.constrain([*members, negate(rule.guard)], heads, rule.priority, rule.guard)
        if (values or rule.priority == HYPOTHESIS) and (unmet := self.cells.missing[known:]):
            # Nobody is equated with a witness, which would tie everything to everything. Lemmas stand in.
            self.unmet += [pair for pair in unmet if not any(map(is_invented, pair))]
            self.cut_short = self.needs_lemmas = True
            del self.cells.missing[known:], self.clauses[count:]
        if rule.is_example:
            self.examples += [(self.cells.test(negate(rule.guard)), clause) for clause in self.clauses[count:]]
            del self.clauses[count:]

    def substituted(self, form: Sentence, rule: Rule, values: tuple[Term, ...]) -> Sentence:
        if rule.said is None:
            return rewrite(form, dict(zip(rule.variables, values, strict=True)), self.computed) if values else form
        for name, value in zip(rule.variables, values, strict=True):  # a belief may have a quantifier in it
            form = put(form, name, value, self.computed)
        return self.program.read(form)

    def constrain(
        self, members: Sequence[Sentence], heads: Sequence[Sentence], priority: int, guard: Sentence = TRUE
    ) -> None:
        """Add a clause. An atom whose arguments are in doubt makes one clause for each case."""
        variants: list[tuple[list[Test], list[Test]]] = [([], [])]
        for member in members if TRUE not in members else [TRUE]:
            atom = unsigned(member)
            cases = [(YES, self.cells.test(atom))]
            if atom.op == "atom" and len(cases[0][1].scope) > 1 and not self.cells.compares(atom):
                split = list(self.cells.by_cases(atom))
                cases = split if len(split) * len(variants) <= _CASES else cases
            signed = [(negation(case), test if atom is member else negation(test)) for case, test in cases]
            variants = [
                ([*tests, other, test], [*own, test] if member in heads else own)
                for tests, own in variants
                for other, test in signed
                if test is not YES
            ]
        for tests, own in variants:
            self.clauses.append([test for test in tests if test is not NO])
            self.point(priority, tests, own)
            for head in own if guard is not TRUE else ():
                self.point(STRUCTURE, [self.cells.test(guard)], [head])

    def point(self, priority: int, tests: Sequence[Test], heads: Sequence[Test]) -> None:
        """The heads are decided together, after the rest. Cells about more individuals come later in any case."""
        every, late = (self.circuit.inputs(v for test in some for v in test.scope) for some in (tests, heads))
        if heads and len(every | late) > 1:
            top = max(map(self.level, every | late))
            late = frozenset([c for c in late if self.level(c) == top] or [c for c in every if self.level(c) == top])
            self.arrows.append((priority, every - late, late))

    def level(self, cell: int) -> int:
        """How many individuals it is about, besides the anchors."""
        if cell not in self.levels:
            self.levels[cell] = len(self.unanchored(self.cells.names[cell]))
        return self.levels[cell]

    def add_belief(self, rule: Rule, said: Said, members: list[Sentence], values: tuple[Term, ...]) -> None:
        """`Smokes(x) given Smokes(y)` is not meant of one person twice, nor of a witness, picked for its traits."""
        count, general = (len({leaf for m in clause for leaf in leaves(m)}) for clause in (members, rule.clause))
        is_picked = any(is_witness(term) and not is_anyone(term) for value in values for term in terms(value))
        if not said.is_certain and (is_picked or (len(set(values)) < len(values) and count < general)):
            return
        condition, target = (self.cells.test(form, 4 * WIDE) for form in (negate(members[0]), members[1]))
        if condition is not NO or all(map(is_anyone, values)):
            self.beliefs.append(Belief(target, condition, said, values))
            self.point(BELIEF, [condition, target], [target])
        if said.is_certain:
            self.constrain([members[0], members[1] if said.chance[0] else negate(members[1])], (), BELIEF)

    def add_contexts(self, atom: Node) -> None:
        for link in self.program.story.links:
            binding: dict[Node, Node] = {}
            if self.matches(link.head, atom, binding) and not any(map(is_witness, atom.args)):
                context = [rewrite(literal, binding, self.computed) for literal in link.context]
                if all(unsigned(literal) is not atom for literal in context):
                    own, test = self.cells.atoms[atom], self.circuit.all_of(map(self.cells.test, context))  # type: ignore[index]
                    cell = next(v for v in self.circuit.inputs(own.scope) if self.cells.names[v] is atom)
                    self.contexts.setdefault(cell, []).append((link, test))
                    self.arrows.append((LINK, self.circuit.inputs(test.scope), frozenset([cell])))

    def add_lemmas(self) -> None:
        """A theory's axioms, and equations on numerals, have too many instances. What they prove is added instead."""
        program, story = self.program, self.program.story
        named, met = tuple(program.named), [leaf for leaf in self.cells.tests if leaf.op != "forall"]
        laws = tuple(universal for universal, truth in program.certain.items() if truth)
        conflicts: list[Sequence[Sentence]] = []
        if any(rule.is_equation for rule in program.rules):
            entries = [leaf for leaf in met if as_entry(leaf)]
            assumed = [part.form for part in story.axioms]
            known = [*self.view.facts, *assumed, *self.view.observed]
            conflicts += derived_conflicts(tuple(program.odds), laws, entries, known, self.computed)
        if self.needs_lemmas:
            sums = [leaf for leaf in met if story.theory and self.is_unknown(leaf)]
            named = tuple(program.odds) if len(program.odds) + len(sums) <= PAIRED else named
            named = tuple(universal for universal in named if not as_laws(universal, self.computed))
            axioms = (*story.theory, *(part.form for part in story.axioms), *self.view.facts)
            provable = tuple(form for form in (*named, *sums) if not needs_seal([form]))
            conflicts += proved_conflicts(axioms, provable, self.computed) if provable else []
        for conflict in conflicts:
            tests = [negation(self.cells.test(literal)) for literal in conflict]
            if not any(test is YES for test in tests):
                self.clauses.append([test for test in tests if test is not NO])
                every, last = (self.circuit.inputs(v for t in some for v in t.scope) for some in (tests, tests[-1:]))
                self.arrows += [(HYPOTHESIS, every - last, last)] * (unsigned(conflict[-1]).op != "forall")

    def is_named(self, leaf: Sentence) -> bool:
        return not any(map(is_invented, leaf.args))

    def is_unknown(self, leaf: Sentence) -> bool:
        """Whether it speaks of arithmetic on a term that need not be a numeral."""
        operations = [node for node in (leaf, *terms(leaf)) if node.args and node.name in ("S", *self.computed)]
        values = (self.cells.values.get(arg) for node in operations for arg in node.args)
        is_open = any(value and any(t.op != "numeral" for t in value.options) for value in values)
        return is_open and bool(self.cells.tests[leaf].scope) and self.is_named(leaf)
