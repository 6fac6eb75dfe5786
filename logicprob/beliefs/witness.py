"""A quick way to see that a new stated probability can hold: some network of coins already shows it.

Among atoms on which nothing is assumed, two kinds of statements always can. Tables with no cycle are a
Bayesian network. Statements that give each atom one chance, whatever the condition, are independent coins.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from logicprob.logic.arithmetic import Computed
from logicprob.logic.clauses import leaves, unsigned
from logicprob.logic.groups import Groups
from logicprob.logic.stated import Stated, of_anyone
from logicprob.logic.statements import Statement, vocabulary
from logicprob.syntax.canonical import FALSE, conjuncts, negate
from logicprob.syntax.trees import Sentence

_NETWORK, _COINS = "network", "coins"


@dataclass(eq=False)
class _Component:
    atoms: list[Sentence]
    models: set[str] = field(default_factory=lambda: {_NETWORK, _COINS})


class Witness:
    """Reads the statements as they are added."""

    def __init__(self, groups: Groups, computed: Computed) -> None:
        self.groups, self.computed, self.read = groups, computed, 0
        self.homes: dict[Sentence, _Component] = {}
        self.rows: defaultdict[Sentence, list[Stated]] = defaultdict(list)
        self.children: defaultdict[Sentence, list[Sentence]] = defaultdict(list)

    def admits(self, statement: Statement) -> bool:
        if statement.kind != "believe" or vocabulary(statement.topic).reaches:
            return False
        if any(group.reaches for group in self.groups.around([statement.topic])):
            return False
        self.catch_up()
        return bool(self.models(of_anyone(statement.said, self.computed)))

    def catch_up(self) -> None:
        for part in self.groups.parts[self.read :]:
            if part.role == "believe":
                one = of_anyone(part.statement.said, self.computed)
                self.unite(one.leaves, self.models(one))
                self.rows[unsigned(one.target)].append(one)
                for parent in one.condition_leaves:
                    self.children[parent].append(unsigned(one.target))
            elif part.role == "assume":
                self.unite(leaves(part.form), set())
        self.read = len(self.groups.parts)

    def unite(self, atoms: tuple[Sentence, ...], models: set[str]) -> None:
        found = dict.fromkeys(self.homes.setdefault(atom, _Component([atom])) for atom in atoms)
        largest = max(found, key=lambda other: len(other.atoms), default=_Component([]))
        largest.models = models
        for other in found:
            if other is not largest:
                largest.atoms += other.atoms
                self.homes.update(dict.fromkeys(other.atoms, largest))

    def models(self, one: Stated) -> set[str]:
        """Which kinds of model there would still be, with this statement added."""
        atom, cases = unsigned(one.target), conjuncts(one.condition)
        plain = all(unsigned(form).op == "atom" for form in (atom, *cases)) and one.condition is not FALSE
        if not plain or one.said.is_certain or atom in one.condition_leaves:
            return set()
        models = {_NETWORK, _COINS}.intersection(*[self.homes[a].models for a in one.leaves if a in self.homes])
        rows, denials = self.rows[atom], set(map(negate, cases))
        if _NETWORK in models and (any(denials.isdisjoint(conjuncts(r.condition)) for r in rows) or self.loops(one)):
            models.remove(_NETWORK)
        if _COINS in models and not all(row.target is one.target and _overlap(row, one) for row in rows):
            models.remove(_COINS)
        return models

    def loops(self, one: Stated) -> bool:
        seen = set(reached := [unsigned(one.target)])
        for atom in reached:
            reached += [child for child in self.children.get(atom, ()) if child not in seen]
            seen.update(self.children.get(atom, ()))
        return not seen.isdisjoint(one.condition_leaves)


def _overlap(first: Stated, second: Stated) -> bool:
    (a, b), (c, d) = first.said.chance, second.said.chance
    return a <= d and c <= b
