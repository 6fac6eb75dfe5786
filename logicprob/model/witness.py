"""A quick way to see that a new stated probability can hold: some simple distribution already shows it.

Two kinds of statements always can, where nothing is assumed but ranges and that names differ. Tables with no cycle are
a Bayesian network. Statements that give each atom one chance, whatever the condition, are independent coins.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from logicprob.logic.arithmetic import Computed, normalise
from logicprob.logic.clauses import clauses, leaves, remembered, terms, unsigned
from logicprob.logic.graphs import reachable
from logicprob.logic.groups import Groups
from logicprob.logic.ranges import is_value
from logicprob.logic.statements import DECLARED, Part, Statement
from logicprob.model.program import anyone
from logicprob.model.stated import slack
from logicprob.syntax.canonical import TRUE, conjuncts
from logicprob.syntax.declarations import members
from logicprob.syntax.statements import Interval, Said, exactly
from logicprob.syntax.substitution import put_terms
from logicprob.syntax.trees import Node, Sentence, Term

_NETWORK, _COINS = "network", "coins"
Setting = tuple[Node, object]  # an atom and a truth value, or a term and one of its listed values


@remembered
def sides(said: Said, computed: Computed) -> tuple[Sentence, Sentence]:
    """What is believed and its condition, as forms about anyone at all."""
    names = {name: anyone(place) for place, name in enumerate(said.each)}
    target, condition = (
        s if s is None else normalise(put_terms(s, names), computed) for s in (said.sentence, said.given)
    )
    assert target is not None
    return target, TRUE if condition is None else condition


class _Row(NamedTuple):
    value: object
    condition: dict[Node, object]
    chance: Interval


@dataclass(eq=False)
class _Component:
    subjects: list[Node]
    models: set[str] = field(default_factory=lambda: {_NETWORK, _COINS})


class Witness:
    """Reads the statements as they are added."""

    def __init__(self, groups: Groups, computed: Computed) -> None:
        self.groups, self.computed, self.read = groups, computed, 0
        self.homes: dict[Node, _Component] = {}
        self.rows: defaultdict[Node, list[_Row]] = defaultdict(list)
        self.children: defaultdict[Node, list[Node]] = defaultdict(list)
        self.ranges: dict[Node, frozenset[Term]] = {}
        self.domains: set[str] = set()
        self.values: set[Term] = set()
        self.general: set[object] = set()  # the symbols of statements about everyone, and of observations

    def admits(self, statement: Statement) -> bool:
        self.catch_up()
        if statement.kind == "assume":
            parts = [Part(0, form, role, statement) for role, form in statement.parts()]
            fresh = all(subject not in self.homes for part in parts for subject in self.subjects(part.form))
            return fresh and not self.groups.bounding and all(self.only_lists(part.form) for part in parts)
        if statement.kind != "believe" or statement.said.each or self.groups.bounding:
            return False
        return bool(self.models(statement.said))

    def catch_up(self) -> None:
        for part in self.groups.parts[self.read :]:
            if part.statement.kind == "domain":  # that names differ is no obstacle
                self.domains.add(part.statement.said.predicate)
                self.values.update(members(part.statement.said))
            elif (
                part.role in DECLARED
                or part.statement.said.each
                or any(leaf.op == "forall" for leaf in leaves(part.form) if part.is_fact)
            ):
                self.general.update(self.groups.keys(part.form))
            elif part.role == "believe":
                self.unite(self.subjects(part.form), self.models(part.statement.said))
                if found := self.row(part.statement.said):
                    self.rows[found[0]].append(found[1])
                    for parent in found[1].condition:
                        self.children[parent].append(found[0])
            elif part.role == "assume" and self.only_lists(part.form) and not self.is_known(part.form):
                if listed := listing(part.form):
                    self.ranges[listed[0]] = listed[1]
                    self.values |= listed[1]
            elif part.is_fact and part.role != "rule":
                self.unite(self.subjects(part.form), set())
        self.read = len(self.groups.parts)

    def is_known(self, form: Sentence) -> bool:
        return any(subject in self.homes or subject in self.ranges for subject in self.subjects(form))

    def only_lists(self, form: Sentence) -> bool:
        if listed := listing(form):
            return listed[0] not in self.values and self.ranges.keys().isdisjoint([listed[0], *listed[1]])
        sides = form.args[0].args if form.op == "not" and form.args[0].op == "equals" else ()
        return bool(sides) and all(is_value(side) and side not in self.ranges for side in sides)

    def subjects(self, form: Sentence) -> list[Node]:
        """Its atoms, and its terms but for those that are only listed values."""
        found = [node for leaf in leaves(form) for node in (terms(leaf) if leaf.op == "equals" else [leaf])]
        return [node for node in found if node.op != "numeral" and (node not in self.values or node in self.ranges)]

    def unite(self, subjects: list[Node], models: set[str]) -> None:
        found = dict.fromkeys(self.homes.setdefault(subject, _Component([subject])) for subject in subjects)
        largest = max(found, key=lambda other: len(other.subjects), default=_Component([]))
        largest.models = models
        for other in found:
            if other is not largest:
                largest.subjects += other.subjects
                self.homes.update(dict.fromkeys(other.subjects, largest))

    def setting(self, literal: Sentence) -> Setting | None:
        if (atom := unsigned(literal)).op == "atom":
            is_plain = (
                atom.depth <= 1 and atom.name not in ("<", *self.domains) and self.ranges.keys().isdisjoint(atom.args)
            )
            return (atom, atom is literal) if is_plain else None
        both_ways = (literal.args, literal.args[::-1]) if literal.op == "equals" else ()
        return next(((term, value) for term, value in both_ways if value in self.ranges.get(term, ())), None)

    def row(self, said: Said) -> tuple[Node, _Row] | None:
        target, condition = sides(said, self.computed)
        settings = [found for form in (target, *conjuncts(condition)) if (found := self.setting(form))]
        if len(dict(settings)) <= len(conjuncts(condition)):
            return None
        if not self.general.isdisjoint(
            [*self.groups.keys(target), *self.groups.keys(condition)] if self.general else ()
        ):
            return None
        return settings[0][0], _Row(settings[0][1], dict(settings[1:]), said.chance)

    def models(self, said: Said) -> set[str]:
        """Which kinds of distribution there would still be, with this statement added."""
        if (found := self.row(said)) is None:
            return set()
        subject, row = found
        near = [self.homes[other].models for other in (subject, *row.condition) if other in self.homes]
        models, rows = {_NETWORK, _COINS}.intersection(*near), self.rows[subject]
        if _NETWORK in models and not self.extends_table(subject, row):
            models.remove(_NETWORK)
        is_coin = subject.op == "atom" and not said.is_certain
        if not is_coin or not all(old.value == row.value and _overlap(old.chance, row.chance) for old in rows):
            models.discard(_COINS)
        return models

    def extends_table(self, subject: Node, row: _Row) -> bool:
        same = [old for old in self.rows[subject] if old.condition == row.condition]
        others = [old for old in self.rows[subject] if old.condition != row.condition]
        if not all(any(row.condition.get(n, v) != v for n, v in old.condition.items()) for old in others):
            return False
        ends = [own.chance for own in (*same, row)]
        least, most = (sum(exactly(e[end]) + sign * slack(e[end]) for e in ends) for end, sign in ((0, -1), (1, 1)))
        is_full = len(ends) == len(self.ranges.get(subject, (False, True)))
        if least > 1 or (is_full and most < 1) or any(old.value == row.value for old in same):
            return False
        return reachable([subject], self.children).keys().isdisjoint(row.condition)


def listing(form: Sentence) -> tuple[Term, frozenset[Term]] | None:
    """A name and its values, if the form is like `die = 1 | die = 2`."""
    [clause, *others] = clauses(form) or [()]
    if (
        others
        or len(clause) < 2
        or not all(member.op == "equals" and all(map(is_value, member.args)) for member in clause)
    ):
        return None
    shared = set(clause[0].args).intersection(*(member.args for member in clause))
    if len(shared) != 1 or (subject := shared.pop()).op == "numeral":
        return None
    return subject, frozenset(side for member in clause for side in member.args if side is not subject)


def _overlap(first: Interval, second: Interval) -> bool:
    return first[0] <= second[1] and second[0] <= first[1]
