"""Rewriting with unit equations, always downhill in the term order."""

from collections.abc import Iterator
from typing import NamedTuple

from logicprob.proving.clauses import Clause, orientations
from logicprob.proving.indexing import Tree
from logicprob.proving.ordering import greater
from logicprob.proving.terms import VARIABLE, Term, make, match, substitute


class Rule(NamedTuple):
    """One direction of an equation. Unless it is `oriented`, each use has to be checked against the order."""

    clause: Clause
    left: Term
    right: Term
    oriented: bool


Steps = dict[Term, tuple[Rule, Term]]  # what each term with irreducible arguments was rewritten to


def rules_of(clause: Clause) -> list[Rule]:
    equation = clause.literals[0]
    if len(clause.literals) > 1 or not (equation.head.equality and equation.head.positive):
        return []
    return [
        Rule(clause, left, right, greater(left, right))
        for left, right in orientations(equation)
        if left.head is not VARIABLE and not right.variables & ~left.variables and not greater(right, left)
    ]


class Rewriter:
    def __init__(self) -> None:
        self.heads = 0  # a mask of the symbols that head a rule
        self.steps: Steps = {}
        self._rules: Tree[tuple[Rule, list[Term]]] = Tree()
        self._normal: dict[Term, Term] = {}

    def add(self, rule: Rule) -> None:
        entries, variables = self._rules.leaf(rule.left)
        entries.append((rule, variables))
        self.heads |= rule.left.head.bit
        self.steps, self._normal = {}, {}  # clauses keep the old steps, for their proofs

    def remove(self, rule: Rule) -> None:
        entries, variables = self._rules.leaf(rule.left)
        entries.remove((rule, variables))
        self.steps, self._normal = {}, {}

    def normal(self, term: Term) -> Term:
        """Rewrite from the inside out, until no rule applies."""
        known, heads = self._normal, self.heads
        if term in known:
            return known[term]
        head = term.head
        args: tuple[Term, ...] = ()
        for arg in term.args:
            args += ((known.get(arg) or self.normal(arg)) if arg.symbols & heads else arg,)
        result = term
        if args != term.args:
            result = self.normal(make(head, args))
        elif head.bit & heads:
            for (rule, variables), values in self._rules.matches(head, args):
                right = substitute(rule.right, dict(zip(variables, values, strict=True)))
                if rule.oriented or greater(term, right):
                    self.steps[term] = rule, right
                    result = self.normal(right)
                    break
        known[term] = result
        return result

    def normal_unit(self, equation: Term) -> Term:
        """As `normal`, but an equation must not give way to one that is no smaller, or proofs could be lost."""
        sides = []
        for side, other in orientations(equation):
            result = self.normal(side)
            if side in self.steps:
                rule, right = self.steps[side]
                if match((side,), (rule.left,), {}) and not greater(other, right):
                    result = side
            sides.append(result)
        return make(equation.head, tuple(sides))


def retrace(term: Term, steps: Steps) -> Iterator[tuple[Clause, Term]]:
    """Each equation that `normal` used, with the whole term as it stood just after."""
    while True:
        args = list(term.args)
        for position, arg in enumerate(term.args):
            for equation, version in retrace(arg, steps):
                args[position] = version
                term = make(term.head, tuple(args))
                yield equation, term
        if term not in steps:
            return
        rule, term = steps[term]
        yield rule.clause, term
