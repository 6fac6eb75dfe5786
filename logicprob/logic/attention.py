"""Attention: the ground atoms near a question, and the instances of rules that tie them together.

Proof may look at far more. Beliefs look only at instances about the individuals that an atom in view is
itself about, or whose atoms are all in view already, so that naming a stranger changes nothing.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any

from logicprob.logic.arithmetic import Computed, replace, rewrite
from logicprob.logic.clauses import Rule, Symbol, is_witness, remembered, symbol, terms, unsigned, variables
from logicprob.logic.constraints import (
    Constraint,
    always_satisfiable,
    clause_leaves,
    is_identity,
    late_patterns,
    lists_everyone,
)
from logicprob.logic.identity import (
    Ranged,
    Rewrites,
    agreement,
    as_attribute,
    by_cases,
    is_numerical,
    listings,
    values_by_term,
)
from logicprob.logic.matching import Matcher
from logicprob.logic.rewriting import as_entry
from logicprob.syntax.canonical import FALSE, TRUE, negate
from logicprob.syntax.trees import Node, Sentence, Term

_MATCHES = (2000, 50)  # for one pattern of one rule, at ranks 0 and 1
_FILLINGS = 64  # ways to give values to the variables that a match leaves free
_FEW_TERMS = 3  # so few individuals can be taken in every combination
MAX_CONSTRAINTS = 40_000
_MAX_REWRITES = 1500
_MAX_DERIVED = 80  # atoms brought into view by equations


class Attention:
    """`atoms` and `constraints` are the result, nearest first."""

    def __init__(
        self,
        seeds: Iterable[Sentence],
        rules: list[Rule],
        certain: frozenset[Sentence],
        defined: Mapping[Sentence, Symbol],
        folded: Iterable[tuple[Term, ...]],
        ranged: Ranged,
        computed: Computed,
    ) -> None:
        """Rules whose source is `certain` hold outright. Each `folded` island meets no other individual."""
        self.certain, self.ranged, self.computed = certain, ranged, computed
        self.atoms: dict[Sentence, None] = {}
        self.passing: dict[Sentence, None] = {}  # equations that only an instance mentions; they rewrite nothing
        self.constraints: list[Constraint] = []
        self.unmet: list[Sentence] = []  # not yet paired with the equations
        self.derived = self.rewritten = 0
        self.made: set[tuple[Rule, tuple[Term, ...]]] = set()
        self.islands = {name: constants for constants in folded for name in constants}
        self.matcher: Matcher[tuple[Rule, tuple[Node, ...]]] = Matcher(len(_MATCHES) - 1)
        yielding = always_satisfiable(tuple(rules))
        for rule in rules:
            on_demand = _on_demand(rule, defined[rule.source]) if rule.source in defined else []
            for patterns in on_demand or _triggers(rule, rule in yielding, computed):
                self.matcher.watch(patterns, (rule, patterns), _MATCHES)
        self.shared = {term for rule in rules for member in rule.clause for term in terms(member)}
        self.notice(seeds, 0)
        self.seeds, self.defined = set(self.atoms), defined
        # Terms of which more is said than their value, so that each value matters.
        plain = [atom for atom in self.seeds if not as_attribute(atom) and not as_entry(atom)]
        self.used = {term for atom in plain for term in terms(atom)}
        self.named = [term for term in self.matcher.rank if term not in self.islands]
        self.spread()

    def notice(self, atoms: Iterable[Sentence], rank: int) -> None:
        for atom in atoms:
            if atom not in self.atoms:
                self.atoms[atom] = None
                self.matcher.meet_terms(atom.args, rank)
                self.matcher.meet(atom)
                if atom.op == "equals":
                    self.matcher.meet(Sentence("equals", None, atom.args[::-1]))
                self.unmet.append(atom)

    def spread(self) -> None:
        rewrites = Rewrites(self.ranged, self.computed)
        while len(self.constraints) < MAX_CONSTRAINTS:
            for (rule, patterns), binding, rank in self.matcher.matches():
                if rule.source in self.defined and not self.are_seeds(patterns[1:], binding):
                    continue  # or each instance would bring in someone for the next
                for values in self.fillings(rule, patterns[0] if len(patterns) == 1 else None, binding):
                    self.instantiate(rule, values, rank, matched=binding.keys() >= set(rule.variables))
            if not self.unmet or not any(atom.op == "equals" for atom in self.atoms):
                return
            fresh, self.unmet = self.unmet, []
            for atom in fresh:
                for equation, before, after in rewrites.meet(atom) if self.rewritten < _MAX_REWRITES else ():
                    if ~equation not in self.certain:
                        self.derive(agreement(equation, before, after))
            values_in_view = values_by_term(self.atoms)
            for atom in fresh:
                if is_identity(atom) and not is_numerical(atom, self.ranged, self.computed):
                    continue  # rewriting ties it to the values
                if (constraint := by_cases(atom, values_in_view, self.computed)) is not None:
                    self.derive([constraint])

    def are_seeds(self, patterns: tuple[Any, ...], binding: dict[Any, Any]) -> bool:
        return all(replace(pattern, binding, self.computed) in self.seeds for pattern in patterns)

    def derive(self, constraints: list[Constraint]) -> None:
        """Add what equality requires, unless that would bring too many new atoms into view."""
        new = [atom for atom in clause_leaves(m for c in constraints for m in c.clause) if atom not in self.atoms]
        if not new or self.derived + len(new) <= _MAX_DERIVED:
            self.derived, self.rewritten = self.derived + len(new), self.rewritten + 1
            self.notice(new, 1)
            self.constraints += constraints

    def fillings(self, rule: Rule, pattern: Node | None, binding: dict[Term, Term]) -> Iterator[tuple[Term, ...]]:
        own = list(dict.fromkeys(binding[arg] for arg in pattern.args)) if pattern is not None else []
        free = sum(name not in binding for name in rule.variables)
        if free and len(self.named) <= _FEW_TERMS and len(self.named) ** len(rule.variables) <= _FILLINGS:
            own += [term for term in self.named if term not in own]
        if len(own) ** free <= _FILLINGS:
            yield from product(*[[binding[name]] if name in binding else own for name in rule.variables])

    def instantiate(self, rule: Rule, values: tuple[Term, ...], rank: int, matched: bool) -> None:
        if (rule, values) in self.made or len(self.constraints) >= MAX_CONSTRAINTS or self.mixes(values):
            return
        self.made.add((rule, values))
        clause = tuple([member for member in rule.instance(values, self.computed) if member is not FALSE])
        if TRUE in clause or any(negate(member) in clause for member in clause):
            return
        every = clause_leaves(clause)
        equations = [atom for atom in every if atom.op == "equals" and atom not in self.atoms]
        if any(not matched or not all(map(self.is_familiar, atom.args)) for atom in equations):
            self.made.remove((rule, values))
            return  # such equations breed without end; probing finds what they prove
        binding: dict[Node, Node] = dict(zip(rule.variables, values, strict=True))
        giving_way = {replace(pattern, binding, self.computed) for pattern in late_patterns(rule)}
        early = tuple([atom for atom in every if atom not in giving_way])
        late = tuple([atom for atom in every if atom in giving_way])
        if rule.source not in self.certain:
            clause, early = (negate(rule.source), *clause), (unsigned(rule.source), *early)
        self.constraints.append(Constraint(clause, early, late))
        self.passing.update(dict.fromkeys(equations))
        listed = _listed_term(rule, self.computed)
        telling = lists_everyone(rule) or (listed is not None and rewrite(listed, binding, self.computed) in self.used)
        self.notice([atom for atom in every if atom.op != "equals" or telling], rank + 1)

    def is_familiar(self, term: Term) -> bool:
        return not term.args or self.matcher.rank.get(term) == 0

    def mixes(self, values: tuple[Term, ...]) -> bool:
        if not self.islands:
            return False
        names = {name for value in values for name in terms(value) if not name.args and name not in self.shared}
        return len({self.islands.get(name) for name in names}) > 1


@remembered
def _listed_term(rule: Rule, computed: Computed) -> Term | None:
    """`f(x)`, if the rule is like `f(x) = 1 | f(x) = 2`."""
    own = listings(rule.source, computed)
    return next((term for term, clause in own if clause == rule.clause and term.args and variables(term)), None)


def _on_demand(rule: Rule, defined: Symbol) -> list[tuple[Node, ...]]:
    """Part of a definition is called up by the atom that it defines: alone, or with one that names someone more."""
    atoms = [leaf for leaf in clause_leaves(rule.clause) if leaf.op == "atom"]
    heads = [atom for atom in atoms if symbol(atom) == defined]
    return [
        (head,) if other is head else (head, other)
        for head in heads
        for other in atoms
        if other is head or not variables(other) <= variables(head)
    ]


@remembered
def _triggers(rule: Rule, yields: bool, computed: Computed) -> list[tuple[Node, ...]]:
    """Each leaf alone, and then all the named ones together if none has every variable.

    A rule that always `yields` in its late leaves says nothing about its early ones, so they do not call it up.
    """
    every = [leaf for leaf in clause_leaves(rule.clause) if variables(leaf) or not rule.variables]
    if any(is_witness(term) and not term.args for leaf in every for term in terms(leaf)):
        return []  # a lone witness is nobody in view
    if lists_everyone(rule):
        return [rule.variables]
    named = tuple(leaf for leaf in every if not any(map(is_witness, terms(leaf))) and not is_identity(leaf))
    joined = len(named) > 1 and all(len(variables(leaf)) < len(rule.variables) for leaf in named)
    alone: list[Node] = [leaf for leaf in every if not yields or leaf in late_patterns(rule)]
    inner = [term for leaf in every for term in terms(leaf)]
    if any(term.name in computed for term in inner):
        # Parts of an instance may be worked out, so that the whole no longer looks like the rule; another part will.
        alone += [term for term in inner if term.args and len(variables(term)) == len(rule.variables)]
    # Whatever is said of a term, its listed values bear on it.
    alone += [listed] if (listed := _listed_term(rule, computed)) is not None else []
    triggers: list[tuple[Node, ...]] = [(node,) for node in alone]
    return [*triggers, named] if joined else triggers


def is_shallow(rule: Rule) -> bool:
    """Whether all its atoms speak of the same individuals, so that attention misses none of its force."""
    every = clause_leaves(rule.clause)
    if not all(leaf.op == "atom" and leaf.depth == 1 for leaf in every):
        return False
    if len(rule.variables) > 1:
        return all(len(variables(leaf)) == len(rule.variables) for leaf in every)
    return all(any(arg.op == "variable" or is_witness(arg) for arg in leaf.args) for leaf in every)
