"""Equality as ground constraints between the atoms in view."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import prod

from logicprob.logic.arithmetic import Computed, as_numerals, replace
from logicprob.logic.clauses import (
    Clause,
    Symbol,
    clauses,
    either,
    leaves,
    remembered,
    rules,
    symbol,
    terms,
    unsigned,
    variables,
)
from logicprob.logic.constraints import Constraint, is_identity
from logicprob.logic.statements import vocabulary
from logicprob.syntax.canonical import FALSE, TRUE, conjoin, negate
from logicprob.syntax.trees import Sentence, Term

Ranged = frozenset[Term | Symbol]

_MAX_CASES = 1500  # combinations of values, for one atom


def is_value(leaf: Sentence) -> bool:
    """Whether it says that a term is a certain numeral."""
    return leaf.op == "equals" and leaf.args[1].op == "numeral"


def as_attribute(leaf: Sentence) -> tuple[Term, Term] | None:
    """The two sides of an equation like `colour(rex) = black` or `age(rex) = 7`."""
    if leaf.op != "equals" or leaf.depth != 2:
        return None
    value, term = sorted(leaf.args, key=lambda side: side.depth)
    return (term, value) if not value.args and as_numerals(term) is None else None


@remembered
def listings(fact: Sentence, computed: Computed) -> list[tuple[Term, Clause]]:
    """Its clauses that list the values of one term, such as `die = 1 | die = 2`, each with that term."""
    if not vocabulary(fact).equates:
        return []
    found = []
    for clause in [rule.clause for rule in rules(fact, computed)] if fact.op == "forall" else clauses(fact):
        subjects = {member.args[0] if is_value(member) else (as_attribute(member) or [None])[0] for member in clause}
        if len(clause) > 1 and len(subjects) == 1 and (term := subjects.pop()) is not None:
            found.append((term, clause))
    return found


def ranged_subjects(facts: Iterable[Sentence], computed: Computed) -> Ranged:
    """The terms, and the functions, of which some fact lists the numerals that they can be."""
    return frozenset(
        symbol(term) if term.args and len(variables(term).intersection(term.args)) == len(term.args) else term
        for fact in facts
        for term, clause in listings(fact, computed)
        if all(map(is_value, clause))
    )


def is_numerical(atom: Sentence, ranged: Ranged, computed: Computed) -> bool:
    """Whether it is a comparison that the values of ranged terms settle. That it holds is then no coincidence."""

    def has_value(term: Term) -> bool:
        if term.op == "numeral" or term in ranged or symbol(term) in ranged:
            return True
        return bool(term.args) and term.name in ("S", *computed) and all(map(has_value, term.args))

    compares = atom.op == "equals" or (atom.op == "atom" and atom.name in computed)
    return bool(ranged) and compares and all(map(has_value, atom.args))


class Rewrites:
    """Pairs each equation with each atom that it can rewrite, as they come into view."""

    def __init__(self, ranged: Ranged, computed: Computed) -> None:
        self.ranged, self.computed = ranged, computed
        self.containing: defaultdict[Term, list[Sentence]] = defaultdict(list)
        self.replacing: defaultdict[Term, list[tuple[Sentence, Term]]] = defaultdict(list)

    def meet(self, atom: Sentence) -> Iterator[tuple[Sentence, Sentence, Sentence]]:
        """Triples (equation, before, after): if the equation holds, the other two agree."""
        found = [(eq, atom, term, new) for term in terms(atom) for eq, new in self.replacing.get(term, ())]
        if atom.op == "equals":
            for old, new in (atom.args, atom.args[::-1]):
                if old.op != "numeral" and new.depth <= old.depth:  # never towards a longer term
                    found += [(atom, other, old, new) for other in self.containing[old]]
                    self.replacing[old].append((atom, new))
        for term in terms(atom):
            self.containing[term].append(atom)
        for equation, before, old, new in found:
            # Values reach other atoms through `by_cases`, and one another through `one_value_each`.
            if all(is_numerical(e, self.ranged, self.computed) for e in (equation, before)):
                continue
            if not is_value(equation) or (is_identity(before) and not is_value(before)):
                yield equation, before, replace(before, {old: new}, self.computed)


def agreement(equation: Sentence, before: Sentence, after: Sentence) -> list[Constraint]:
    involved = tuple(leaf for leaf in (equation, before, after) if unsigned(leaf) is not TRUE)
    transitive = before.op == "equals" and not set(before.args).isdisjoint(equation.args)
    # Two dice fall as they will, and only then is it settled whether they match.
    early = tuple(filter(is_value, involved)) if transitive else (equation,)
    if not early and not all(map(is_identity, involved)):  # whether red is green does not wait on anyone's colour
        early = tuple(filter(is_identity, involved))
    if before.op == after.op == "atom" and before.depth > after.depth:  # Ann's colour is warm because red is
        early = (*early, after)
    late = tuple(leaf for leaf in involved if leaf not in early)
    both_ways = [(~equation, ~before, after), (~equation, before, negate(after))]
    return [Constraint(tuple(m for m in c if m is not FALSE), early, late) for c in both_ways if TRUE not in c]


def values_by_term(atoms: Iterable[Sentence]) -> dict[Term, list[Sentence]]:
    values: defaultdict[Term, list[Sentence]] = defaultdict(list)
    for atom in sorted(filter(is_value, atoms), key=lambda atom: atom.args[1].name):
        values[atom.args[0]].append(atom)
    return dict(values)


def by_cases(atom: Sentence, values: dict[Term, list[Sentence]], computed: Computed) -> Constraint | None:
    """What holds of 3 holds of the die that shows 3: the atom agrees with itself with values put for its terms."""

    def valued(form: Sentence) -> list[Term]:
        subject = form.args[0] if is_value(form) else None
        return [term for term in terms(form) if term in values and term is not subject]

    def cases(form: Sentence) -> Sentence:
        if not (open_terms := valued(form)):
            return conjoin([either(~atom, form), either(atom, negate(form))])
        rest = TRUE
        # As a chain of "if … else", which says nothing of two values at once and so stays small.
        for value in reversed(values[open_terms[0]]):
            then = cases(replace(form, {value.args[0]: value.args[1]}, computed))
            rest = conjoin([either(~value, then), either(value, rest)])
        return rest

    innermost = [term for term in valued(atom) if not any(part in values for part in terms(term)[:-1])]
    if not innermost or prod(len(values[term]) for term in innermost) > _MAX_CASES:
        return None
    form = cases(atom)
    return Constraint((form,), tuple(leaf for leaf in leaves(form) if leaf is not atom), (atom,))


def one_value_each(atoms: Iterable[Sentence]) -> Iterator[Constraint]:
    for values in values_by_term(atoms).values():
        yield from _at_most_one(values)


def _at_most_one(atoms: list[Sentence]) -> Iterator[Constraint]:
    """By halves, which takes n log n literals where pairs would take n²."""
    if len(atoms) > 1:
        left, right = atoms[: len(atoms) // 2], atoms[len(atoms) // 2 :]
        yield Constraint((negate(either(*left)), negate(either(*right))), (), tuple(atoms))
        yield from _at_most_one(left)
        yield from _at_most_one(right)


def aliases(atoms: Iterable[Sentence]) -> dict[Sentence, list[Sentence]]:
    """For each term, a leaf for "it is another name for a simpler term", with the equations that say so.

    The prior charges for each such leaf, not for each equation: three names for one thing are two
    coincidences, not three. Where one equation is all there is, it is its own leaf.
    """
    equations: defaultdict[Term, list[Sentence]] = defaultdict(list)
    for atom in atoms:
        if atom.op == "equals" and not is_value(atom):
            equations[max(atom.args, key=lambda term: (term.depth, term.digest))].append(atom)
    return {
        same[0] if len(same) == 1 else Sentence("atom", ("alias", term.digest), (term,)): same
        for term, same in equations.items()
    }


def alias_constraints(alias: Sentence, equations: list[Sentence]) -> list[Constraint]:
    late = (alias, *equations)
    clauses = [(~alias, *equations), *((alias, ~equation) for equation in equations)]
    return [Constraint(clause, (), late) for clause in clauses] if len(equations) > 1 else []
