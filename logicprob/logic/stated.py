"""Stated probabilities about particular individuals: the instances of what the user believes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from logicprob.logic.arithmetic import Computed, normalise, replace
from logicprob.logic.clauses import clauses, either, leaves, remembered, terms, variables
from logicprob.logic.constraints import Constraint, clause_leaves
from logicprob.logic.matching import Matcher
from logicprob.syntax.canonical import FALSE, TRUE, negate
from logicprob.syntax.statements import Said
from logicprob.syntax.substitution import put_terms
from logicprob.syntax.trees import Node, Sentence, Term, apply, variable, walk

MAX_INSTANCES = 20_000  # of one statement
_STEPS = 2000  # through which a statement about `S(x)` and `x` links one numeral to another


class Stated(NamedTuple):
    """P(target given condition) is within `said.chance`. `values` are who it is about, if it is about anyone."""

    target: Sentence
    condition: Sentence
    said: Said
    values: tuple[Term, ...]

    @property
    def leaves(self) -> tuple[Sentence, ...]:
        return clause_leaves([self.target, self.condition])

    @property
    def condition_leaves(self) -> tuple[Sentence, ...]:
        return leaves(self.condition)

    @property
    def is_named(self) -> bool:
        """Whether it is about someone in particular, of whom its condition might be known to be false."""
        return bool(self.values) and not is_anyone(self.values[0])

    @property
    def late(self) -> tuple[Sentence, ...]:
        """The leaves that give way to it: not the condition, nor what its individuals share with others."""
        own = [leaf for leaf in leaves(self.target) if leaf not in self.condition_leaves] or leaves(self.target)
        most = max(map(self.share, own), default=0)
        return tuple(leaf for leaf in own if self.share(leaf) == most)

    def share(self, leaf: Sentence) -> int:
        """How many of its individuals the leaf is about."""
        return len(set(self.values).intersection(terms(leaf)))

    def constraints(self) -> list[Constraint]:
        """What it says for certain."""
        if not self.said.is_certain:
            return []
        rule = either(negate(self.condition), self.target if self.said.chance[0] else negate(self.target))
        early = tuple(leaf for leaf in self.leaves if leaf not in self.late)
        return [Constraint(clause, early, self.late) for clause in clauses(rule)]


def is_anyone(term: Term) -> bool:
    return isinstance(term.name, tuple) and term.name[0] == "each"


@remembered
def instance(said: Said, values: tuple[Term, ...], computed: Computed) -> Stated:
    def form(sentence: Sentence) -> Sentence:
        return normalise(
            put_terms(sentence, dict(zip(said.each, values, strict=True))) if values else sentence, computed
        )

    return Stated(form(said.sentence), TRUE if said.given is None else form(said.given), said, values)


def of_anyone(said: Said, computed: Computed) -> Stated:
    """The instance about individuals of whom nothing else is said."""
    return instance(said, tuple(apply(("each", place)) for place in range(len(said.each))), computed)


def instances(believed: Sequence[Said], mentioned: Iterable[Sentence], computed: Computed) -> list[Stated]:
    """Each statement as it is of anyone, and of the individuals that the leaves in view are about."""
    found = dict.fromkeys(of_anyone(said, computed) for said in believed)
    general = [said for said in believed if said.each]
    if not general:
        return list(found)
    matcher: Matcher[Said] = Matcher(1)
    for said in general:
        for patterns in _triggers(said, computed):
            matcher.watch(patterns, said, (MAX_INSTANCES, MAX_INSTANCES))
    in_view = [*mentioned, *(leaf for stated in found for leaf in stated.leaves)]
    numerals = [term.name for leaf in in_view for term in terms(leaf) if term.op == "numeral"]
    reach = range(max(0, max(numerals, default=0) - _STEPS), max(numerals, default=0))

    def notice(new: Iterable[Sentence], rank: int) -> None:
        for leaf in new:
            closed = [term for term in terms(leaf) if not variables(term)]
            matcher.meet_terms([term for term in closed if term.op == "numeral" and term.name in reach], 0)
            matcher.meet_terms(closed, rank)
            if leaf.op == "atom":
                matcher.meet(leaf)

    notice(in_view, 0)
    for said, binding, rank in matcher.matches():
        stated = instance(said, tuple(binding[variable(name)] for name in said.each), computed)
        if stated not in found and _is_proper(stated, computed):
            found[stated] = None
            notice(stated.leaves, rank + 1)
    return list(found)


def _is_proper(stated: Stated, computed: Computed) -> bool:
    """`Smokes(x) given Smokes(y)` is not meant of one person twice, nor `Odd(x) given x < 5` of 7."""
    if len({is_anyone(term) for value in stated.values for term in terms(value) if not term.args}) > 1:
        return False
    if stated.condition is FALSE:
        return False
    repeats = len(set(stated.values)) < len(stated.values)
    return not repeats or len(stated.leaves) == len(of_anyone(stated.said, computed).leaves)


def relates_strangers(said: Said, computed: Computed) -> bool:
    """Whether it ties individuals together of whom no one atom speaks."""
    return len(said.each) > 1 and any(len(patterns) > 1 for patterns in _triggers(said, computed))


@remembered
def _triggers(said: Said, computed: Computed) -> list[tuple[Node, ...]]:
    """Any atom that has every variable. Failing that all the atoms together, with anyone for the variables left."""
    general = of_anyone(said, computed)
    names = tuple(map(variable, said.each))
    opened: dict[Node, Node] = dict(zip(general.values, names, strict=True))
    about = [leaf for leaf in general.leaves if general.share(leaf)]
    plain = [leaf for leaf in about if leaf.op == "atom" and not any(node.name in computed for node in walk([leaf]))]
    patterns = [replace(leaf, opened, frozenset()) for leaf in plain]
    whole: list[tuple[Node, ...]] = [(pattern,) for pattern in patterns if len(variables(pattern)) == len(names)]
    if len(names) == 1 and len(plain) < len(about):
        return [names]
    return whole or [(*patterns, *names)]
