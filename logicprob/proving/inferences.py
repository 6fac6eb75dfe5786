"""The superposition calculus: all that follows in one step from a given clause and the active ones."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from logicprob.proving.clauses import Clause, orientations, others
from logicprob.proving.indexing import Fingerprints
from logicprob.proving.ordering import eligible, greater
from logicprob.proving.terms import RIGHT, VARIABLE, Bindings, Term, instances, make, replace, subterms, unify


class _Equation(NamedTuple):
    """`left = right | rest`, to be used from left to right."""

    clause: Clause
    left: Term
    right: Term
    rest: list[Term]
    oriented: bool


def _child(literals: list[Term], rule: str, first: Clause, second: Clause) -> Clause:
    depth = first.depth if first.depth > second.depth else second.depth
    return Clause(literals, rule, (first, second), first.sources | second.sources, depth + 1)


def _upper_sides(equation: Term) -> list[tuple[Term, Term]]:
    return [(side, other) for side, other in orientations(equation) if not greater(other, side)]


def _equations(clause: Clause, literals: Sequence[Term], chosen: list[Term]) -> list[_Equation]:
    return [
        _Equation(clause, left, right, others(literals, literal), greater(left, right))
        for literal in chosen
        if literal.head.equality and literal.head.positive
        for left, right in _upper_sides(literal)
    ]


def _targets(chosen: list[Term]) -> list[Term]:
    """The subterms that an equation may replace."""
    tops: list[Term] = []
    for literal in chosen:
        tops += [side for side, _ in _upper_sides(literal)] if literal.head.equality else literal.args
    return [term for term in dict.fromkeys(subterms(tops)) if term.head is not VARIABLE]


def _superposed(equation: _Equation, into: Clause, literals: Sequence[Term], bindings: Bindings) -> Clause | None:
    """All occurrences are replaced at once, which saves deriving each mixture of old and new."""
    *result, left, right = instances((*literals, *equation.rest, equation.left, equation.right), bindings)
    if not equation.oriented and (left is right or greater(right, left)):
        return None
    for position in range(len(literals)):
        result[position] = replace(result[position], left, right)
    return _child(result, "superposition", into, equation.clause)


def _alone(clause: Clause, chosen: list[Term]) -> Iterator[tuple[str, list[Term], Bindings | None]]:
    """Inferences with one premise: the rule, the conclusion, and the unifier that it needs."""
    for literal in chosen:
        head, rest = literal.head, others(clause.literals, literal)
        if not head.positive:
            if head.equality:
                yield "equality_resolution", rest, unify(literal.args[:1], literal.args[1:])
            continue
        for other in rest:
            if other.head is head and not head.equality:
                yield "factoring", rest, unify(literal.args, other.args)
            elif other.head is head:
                for left, right in _upper_sides(literal):
                    for other_left, other_right in orientations(other):
                        if (bindings := unify((left,), (other_left,))) is not None:
                            yield "equality_factoring", [make(head.opposite, (right, other_right)), *rest], bindings


class Calculus:
    """Indexes the parts of active clauses that are open to inference. Retired clauses are skipped."""

    def __init__(self) -> None:
        self._literals: Fingerprints[tuple[Clause, list[Term]]] = Fingerprints()
        self._equations: Fingerprints[_Equation] = Fingerprints()
        self._targets: Fingerprints[Clause] = Fingerprints()

    def conclusions(self, given: Clause) -> Iterator[Clause]:
        """Take in the given clause, and draw its inferences with itself and all before it."""
        chosen = eligible(given.literals)
        for rule, literals, bindings in _alone(given, chosen):
            if bindings is not None:
                yield Clause(instances(literals, bindings), rule, (given,), given.sources, given.depth + 1)
        copy = instances(given.literals, {}, RIGHT)
        copied = [copy[given.literals.index(literal)] for literal in chosen]
        for term in _targets(chosen):
            self._targets.add(term, given)
        for literal in chosen:
            if not literal.head.equality:
                self._literals.add(literal, (given, others(given.literals, literal)))
        yield from self._resolvents(given, copy, copied)
        yield from self._superpositions(given, copy, copied)
        for equation in _equations(given, given.literals, chosen):
            self._equations.add(equation.left, equation)

    def _resolvents(self, given: Clause, literals: list[Term], chosen: list[Term]) -> Iterator[Clause]:
        for literal in chosen:
            rest = others(literals, literal)
            for partner, entries in self._literals.near(literal.head.opposite, literal):
                if (bindings := unify(literal.args, partner.args)) is not None:
                    for clause, its_rest in entries:
                        if clause.active:
                            merged = rest + its_rest if literal.head.positive else its_rest + rest
                            yield _child(instances(merged, bindings), "resolution", given, clause)

    def _superpositions(self, given: Clause, literals: list[Term], chosen: list[Term]) -> Iterator[Clause]:
        for equation in _equations(given, literals, chosen):
            for term, clauses in self._targets.near(equation.left.head, equation.left):
                if (bindings := unify((equation.left,), (term,))) is not None:
                    for clause in clauses:
                        if clause.active and (child := _superposed(equation, clause, clause.literals, bindings)):
                            yield child
        for term in _targets(chosen):
            for left, equations in self._equations.near(term.head, term):
                if (bindings := unify((left,), (term,))) is not None:
                    for equation in equations:
                        if equation.clause.active and (child := _superposed(equation, given, literals, bindings)):
                            yield child
