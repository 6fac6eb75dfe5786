"""Simplification: of a new clause by the active ones, and of the active ones by a new clause."""

from collections import defaultdict
from collections.abc import Iterator

from logicprob.proving.clauses import Clause, orientations, others
from logicprob.proving.indexing import Fingerprints, Tree
from logicprob.proving.ordering import greater
from logicprob.proving.rewriting import Rewriter, Rule, rules_of
from logicprob.proving.subsumption import MultiIndex
from logicprob.proving.terms import VARIABLE, Bindings, Symbol, Term, instances, make, match, substitute, subterms


def without_definitions(clause: Clause) -> Clause:
    """Turn `x != t | C(x)` into `C(t)`. That is for input only: during a search it would lose proofs."""
    for literal in clause.literals:
        if literal.head.equality and not literal.head.positive:
            for side, value in orientations(literal):
                if side.head is VARIABLE and not side.variables & value.variables:
                    return without_definitions(_resolved(clause, literal, {side: value}))
    return clause


def _resolved(clause: Clause, literal: Term, bindings: Bindings) -> Clause:
    return clause.reduced(instances(others(clause.literals, literal), bindings), "equality_resolution")


def _spellings(literal: Term) -> list[Term]:
    return [literal, make(literal.head, literal.args[::-1])] if literal.head.equality else [literal]


class Simplifier:
    """Holds the active clauses."""

    def __init__(self) -> None:
        self._rewriter = Rewriter()
        self._units: Tree[Clause] = Tree()
        self._verdicts: defaultdict[Symbol, dict[Term, Clause | None]] = defaultdict(dict)
        self._longer = MultiIndex()
        self._single = MultiIndex()
        self._subterms: Fingerprints[Clause] = Fingerprints()

    def quickly(self, clause: Clause) -> Clause | None:
        """Simplify with unit clauses alone. None if nothing is left to say."""
        if self._rewriter.heads:
            clause = self._rewritten(clause)
        kept: list[Term] = []
        cuts = []
        for literal in clause.literals:
            head = literal.head
            if head.equality:
                left, right = literal.args
                if left is right:
                    if head.positive:
                        return None
                    continue
                if left.head is right.head is VARIABLE and not head.positive:
                    return self.quickly(_resolved(clause, literal, {left: right}))
                if left.serial < right.serial:
                    literal = make(head, (right, left))
            if literal in kept:
                continue
            if kept and head.opposite.terms.get(literal.args) in kept:
                return None
            verdicts = self._verdicts[head]
            if literal in verdicts:
                unit = verdicts[literal]
            else:
                unit = verdicts[literal] = self._deciding(literal)
            if unit is not None:
                if unit.literals[0].head is head:
                    return None
                cuts.append((literal, unit))
            kept.append(literal)
        clause.literals = kept  # the same clause but for repeats, `t != t` and the way that equations face
        for literal, unit in cuts:
            clause = clause.reduced(others(clause.literals, literal), "resolution", unit)
        return clause

    def _rewritten(self, clause: Clause) -> Clause:
        rewriter, literals = self._rewriter, clause.literals
        if len(literals) == 1 and literals[0].head.equality and literals[0].head.positive:
            rewritten = [rewriter.normal_unit(literals[0])]
        else:
            heads, normal = rewriter.heads, rewriter.normal
            rewritten = [normal(literal) if literal.symbols & heads else literal for literal in literals]
        if rewritten == literals:
            return clause
        result = clause.reduced(rewritten, "rewriting")
        result.note = rewriter.steps, rewritten
        return result

    def _deciding(self, literal: Term) -> Clause | None:
        """A unit clause that makes the literal false, or true."""
        for head in literal.head.opposite, literal.head:
            if head in self._units.symbols:
                for unit, _ in self._units.matches(head, literal.args):
                    return unit
        return None

    def fully(self, clause: Clause) -> Clause | None:
        """Simplify with all the active clauses."""
        simpler = self.quickly(clause)
        if simpler is None or len(simpler.literals) < 2:
            return simpler
        for other, found in self._longer.above(simpler.literals):
            if isinstance(found, bool):
                return None
            return self.fully(simpler.reduced(others(simpler.literals, found), "resolution", other))
        return simpler

    def activate(self, clause: Clause) -> list[Clause]:
        """Add a clause, and retire those that it simplifies. Returns what has to be looked at again."""
        again = []
        unit = len(clause.literals) == 1
        for index in (self._longer, self._single) if unit else (self._longer,):
            for other, found in index.below(clause.literals, cutting=True):
                self._retire(other)
                if not isinstance(found, bool):
                    again.append(other.reduced(others(other.literals, found), "resolution", clause))
        reducible: dict[Clause, None] = {}
        for rule in rules_of(clause):
            self._rewriter.add(rule)
            reducible.update(dict.fromkeys(self._reducible(rule)))
        for other in reducible:
            self._retire(other)
            if (rewritten := self._rewritten(other)) is other:
                self._enter(other, rules_of(other))
            else:
                again.append(rewritten)
        self._enter(clause, [])
        for term in dict.fromkeys(subterms(arg for literal in clause.literals for arg in literal.args)):
            if term.head is not VARIABLE:
                self._subterms.add(term, clause)
        return again

    def _reducible(self, rule: Rule) -> Iterator[Clause]:
        for term, clauses in self._subterms.below(rule.left):
            bindings: Bindings = {}
            if match(rule.left.args, term.args, bindings) and (
                rule.oriented or greater(term, substitute(rule.right, bindings))
            ):
                yield from (clause for clause in clauses if clause.active)

    def _enter(self, clause: Clause, rules: list[Rule]) -> None:
        clause.active = True
        for rule in rules:
            self._rewriter.add(rule)
        if len(clause.literals) > 1:
            self._longer.add(clause)
        else:
            self._single.add(clause)
            for entries in self._unit_entries(clause):
                entries.append(clause)

    def _retire(self, clause: Clause) -> None:
        clause.active = False
        for rule in rules_of(clause):
            self._rewriter.remove(rule)
        if len(clause.literals) > 1:
            self._longer.remove(clause)
        else:
            self._single.remove(clause)
            for entries in self._unit_entries(clause):
                entries.remove(clause)

    def _unit_entries(self, unit: Clause) -> list[list[Clause]]:
        """Where this unit is filed. What was known of its predicate is forgotten, as that is about to change."""
        literal = unit.literals[0]
        self._verdicts[literal.head].clear()
        self._verdicts[literal.head.opposite].clear()
        return [self._units.leaf(spelling)[0] for spelling in _spellings(literal)]
