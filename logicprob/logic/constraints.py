"""Ground clauses for beliefs to respect, each saying which of its leaves must give way to the others.

`Dog(rex) -> Barks(rex)` is a fact about barking, and should not make Rex less likely to be a dog. So
`Dog(rex)` is decided *early*, freely, and `Barks(rex)` *late*, to fit.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from logicprob.logic.clauses import Clause, Rule, Symbol, leaves, remembered, signed_leaves, symbol, unsigned, variables
from logicprob.syntax.trees import Sentence


class Constraint(NamedTuple):
    """The `late` leaves are decided together, after all the `early` ones."""

    clause: Clause
    early: tuple[Sentence, ...] = ()
    late: tuple[Sentence, ...] = ()


def clause_leaves(clause: Iterable[Sentence]) -> tuple[Sentence, ...]:
    return tuple(dict.fromkeys([leaf for member in clause for leaf in leaves(member)]))


def is_identity(leaf: Sentence) -> bool:
    """Whether it is an equation with no function in it."""
    return leaf.op == "equals" and leaf.depth == 1


def lists_everyone(rule: Rule) -> bool:
    """As `x = a | x = b` does. It bears on every individual, though it shares no atom with any."""
    return len(rule.variables) == 1 and all(map(is_identity, rule.clause))


def _consequents(clause: Clause, among: Iterable[Sentence]) -> tuple[Sentence, ...]:
    """Those that the clause can make true; or all of them, if it only forbids."""
    positive = {leaf for member in clause for leaf, sign in signed_leaves(member) if sign}
    candidates = tuple(among)
    return tuple(leaf for leaf in candidates if leaf in positive) or candidates


@remembered
def directed(clause: Clause) -> Constraint:
    """A ground clause, with its antecedents early."""
    every = clause_leaves(clause)
    late = _consequents(clause, every)
    return Constraint(clause, tuple(leaf for leaf in every if leaf not in late), late)


@remembered
def late_patterns(rule: Rule) -> tuple[Sentence, ...]:
    """The leaves that give way in each instance of a rule.

    Those with the most variables do, or else each stranger `y` in `Parent(x, y) -> Adult(x)` would be one
    more reason to think `x` an adult. Who is the same as whom gives way last of all.
    """
    every = clause_leaves(rule.clause)
    plain = [leaf for leaf in every if not is_identity(leaf)] or list(every)
    widest = [leaf for leaf in plain if not any(variables(leaf) < variables(other) for other in plain)]
    return _consequents(rule.clause, widest)


@remembered
def always_satisfiable(rules: tuple[Rule, ...]) -> frozenset[Rule]:
    """Rules with a late literal that nothing can oppose, except other rules of this kind, which give way in turn."""
    signs = {rule: {(symbol(leaf), sign) for m in rule.clause for leaf, sign in signed_leaves(m)} for rule in rules}
    opposed = Counter(sign for own in signs.values() for sign in own)
    offers: defaultdict[tuple[Symbol, bool], list[Rule]] = defaultdict(list)  # by the sign that would oppose them
    for rule in rules:
        for member in rule.clause:
            if (leaf := unsigned(member)).op == "atom" and leaf in late_patterns(rule) and variables(leaf):
                offers[symbol(leaf), leaf is not member].append(rule)
    free = [sign for sign in offers if not opposed[sign]]
    found = set()
    for sign in free:
        for rule in offers[sign]:
            if rule not in found:
                found.add(rule)
                opposed.subtract(signs[rule])
                free += [other for other in signs[rule] if not opposed[other]]
    return frozenset(found)
