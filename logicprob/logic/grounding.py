"""From the statements in scope to the leaves that beliefs are about, and the constraints between them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from logicprob.logic.arithmetic import Computed
from logicprob.logic.attention import Attention, is_shallow
from logicprob.logic.clauses import Clause, clauses, is_witness, quantified_literals, rules, terms, unsigned
from logicprob.logic.constraints import Constraint, clause_leaves, directed
from logicprob.logic.definitions import Definitions, definitions
from logicprob.logic.derivations import derived_conflicts
from logicprob.logic.finite import abbreviations, narrowed_promises
from logicprob.logic.groups import Scope
from logicprob.logic.identity import (
    Ranged,
    alias_constraints,
    aliases,
    as_attribute,
    is_numerical,
    is_value,
    one_value_each,
    ranged_subjects,
    values_by_term,
)
from logicprob.logic.lemmas import Conflict, as_constraints, find_coincidences, find_conflicts
from logicprob.logic.ranges import range_theorems
from logicprob.logic.rewriting import as_entry, as_laws
from logicprob.logic.splitting import split
from logicprob.logic.stated import Stated, instances, is_anyone, of_anyone
from logicprob.syntax.canonical import negate
from logicprob.syntax.statements import Said
from logicprob.syntax.trees import Sentence, Term


class Situation(NamedTuple):
    """All that a prior depends on. Questions that share one can share the prior."""

    theory: tuple[Sentence, ...]
    assumed: tuple[Sentence, ...]
    considered: tuple[Sentence, ...]
    believed: tuple[Said, ...]
    rules: tuple[Sentence, ...]  # what the beliefs say for certain
    hypotheses: tuple[Sentence, ...]
    atoms: tuple[Sentence, ...]  # those that the question and the observations add
    folded: tuple[tuple[Term, ...], ...]
    observed: tuple[Sentence, ...] | None  # literals to probe with, or None if attention misses nothing
    ranged: Ranged
    definitions: Definitions
    computed: Computed


@dataclass(frozen=True)
class Grounding:
    hypotheses: tuple[Sentence, ...]
    atoms: list[Sentence]
    aliases: list[Sentence]
    constraints: list[Constraint]
    stated: list[Stated]
    instances: frozenset[Clause]  # the clauses that attention brought into view


def situation(scope: Scope, asked: list[Sentence], observed: tuple[Sentence, ...], computed: Computed) -> Situation:
    theory, assumed, considered = scope.forms("theory"), scope.forms("assume"), scope.forms("consider")
    believed, ruled = scope.believed(), scope.forms("rule")
    standing = clause_leaves(
        [*assumed, *considered, *(leaf for s in believed for leaf in of_anyone(s, computed).leaves)]
    )
    mentioned = clause_leaves([*asked, *observed])
    universals = {leaf for leaf in standing + mentioned if leaf.op == "forall"}
    hypotheses = _uncertain(universals, theory + assumed)
    known = set(standing)
    atoms = tuple(leaf for leaf in mentioned if leaf.op != "forall" and leaf not in known)
    deep = (
        bool(theory)
        or any(leaf.op == "equals" for leaf in standing + mentioned)
        or not all(is_shallow(rule) for leaf in universals for rule in rules(leaf, computed))
    )
    literals = tuple(form for form in observed if unsigned(form).op != "conjunction") if deep else None
    folded = tuple(fold.constants for fold in scope.folds)
    ranged = ranged_subjects(assumed + observed, computed)
    defining = definitions(scope.parts, [*asked, *observed])
    return Situation(
        theory, assumed, considered, believed, ruled, hypotheses, atoms, folded, literals, ranged, defining, computed
    )


def _uncertain(universals: set[Sentence], certain: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
    return tuple(sorted(universals.difference(map(unsigned, certain)), key=lambda leaf: leaf.digest))


@lru_cache(maxsize=2)
def ground(situation: Situation) -> Grounding:
    """Rules bring atoms into view of which something may be believed, and beliefs bring atoms for the rules."""
    mentioned = [*situation.atoms, *clause_leaves(situation.considered + situation.assumed), *situation.hypotheses]
    believed = instances(situation.believed, mentioned, situation.computed)
    grounding = _ground(situation, believed)
    if any(said.each for said in situation.believed):
        seen = [atom for atom in grounding.atoms if not any(map(_is_invented, terms(atom)))]
        if len(more := instances(situation.believed, mentioned + seen, situation.computed)) > len(believed):
            return _ground(situation, more)
    return grounding


def _is_invented(term: Term) -> bool:
    """A witness is chosen for what is true of it, so what is believed of each individual need not hold of it."""
    return is_witness(term) and not is_anyone(term)


def _ground(situation: Situation, believed: list[Stated]) -> Grounding:
    theory, assumed, considered, _, _, hypotheses, new_atoms, folded, _, ranged, defining, computed = situation
    spoken_of = clause_leaves(leaf for one in believed for leaf in one.leaves)
    hypotheses = _uncertain({*hypotheses, *(leaf for leaf in spoken_of if leaf.op == "forall")}, theory + assumed)
    short = abbreviations(assumed, hypotheses, computed)
    hypotheses = tuple(leaf for leaf in hypotheses if leaf not in short)
    # Axioms of a theory work through probing alone: their instances run on without end.
    constraints = [directed(clause) for form in assumed for clause in clauses(form)]
    valued = ranged.union(values_by_term(spoken_of))
    theorems = range_theorems([*new_atoms, *clause_leaves(considered + assumed)], valued, computed)
    constraints += [directed(clause) for form in theorems for clause in clauses(form)]
    constraints += [Constraint((form,)) for form in theory]
    constraints += [constraint for one in believed for constraint in one.constraints()]
    seeds = new_atoms + tuple(leaf for leaf in clause_leaves(considered + assumed + spoken_of) if leaf.op != "forall")
    seeds = tuple(dict.fromkeys(seeds))
    sources = [source for form in assumed for source in quantified_literals(form)]
    sources += [side for leaf in hypotheses for side in (leaf, negate(leaf))]
    finite = [constraint for definition in short.values() for constraint in definition]
    finite += narrowed_promises(assumed, situation.observed or (), tuple(dict.fromkeys(sources)), computed)
    constraints += finite
    implied = [*theorems, *(member for constraint in finite for member in constraint.clause)]
    in_force = [rule for source in dict.fromkeys(sources) for rule in rules(source, computed)]
    certain = frozenset(assumed)
    defined = dict(defining)
    lawlike = certain.difference(defined)
    in_force = [half for rule in in_force for half in (split(rule) if rule.source in lawlike else (rule,))]
    in_view = seeds + tuple(leaf for leaf in clause_leaves(implied) if leaf.op != "forall")
    attention = Attention(in_view, in_force, certain, defined, folded, ranged, computed)
    coincidences = find_coincidences(theory + assumed, hypotheses, situation.observed or (), computed)
    unmentioned = [leaf for conflict in coincidences for leaf in clause_leaves(conflict) if leaf.op != "forall"]
    atoms = list(attention.atoms | attention.passing | dict.fromkeys(unmentioned))
    names = aliases(atom for atom in attention.atoms if not is_numerical(atom, ranged, computed))
    passing = [atom for atom in atoms if atom not in attention.atoms and not is_value(atom)]
    constraints += one_value_each(atoms)
    constraints += attention.constraints
    constraints += [c for alias, equations in names.items() for c in alias_constraints(alias, equations)]
    known = {frozenset(map(negate, constraint.clause)) for constraint in constraints}
    probed = tuple(dict.fromkeys([*seeds, *_other_values(seeds, situation.observed or (), attention.passing)]))
    conflicts = {frozenset(c): c for c in _probe(situation._replace(hypotheses=hypotheses), probed) + coincidences}
    constraints += as_constraints([conflict for key, conflict in conflicts.items() if key not in known], hypotheses)
    noticed = frozenset(constraint.clause for constraint in attention.constraints)
    return Grounding(hypotheses, atoms, [*names, *passing], constraints, believed, noticed)


def _other_values(
    seeds: tuple[Sentence, ...], observed: tuple[Sentence, ...], listed: Iterable[Sentence]
) -> list[Sentence]:
    """A value that a rule lists for an open term may be ruled out by steps that only probing sees."""
    open_terms = {attribute[0] for attribute in map(as_attribute, set(seeds).difference(observed)) if attribute}
    return [atom for atom in listed if (attribute := as_attribute(atom)) and attribute[0] in open_terms]


def _probe(situation: Situation, seeds: tuple[Sentence, ...]) -> list[Conflict]:
    theory, hypotheses, computed = situation.theory, situation.hypotheses, situation.computed
    assumed, observed = situation.assumed + situation.rules, situation.observed

    def proved(atoms: tuple[Sentence, ...] = (), seen: tuple[Sentence, ...] = ()) -> list[Conflict]:
        return find_conflicts(theory + assumed, hypotheses, atoms, seen, computed) if hypotheses or atoms else []

    if observed is None:
        return proved()
    usable = {*hypotheses, *seeds}
    seen = tuple(literal for literal in observed if unsigned(literal) in usable)
    universals = tuple(form for form in assumed if form.op == "forall")
    # With nothing but equations and cells, rewriting does the prover's work on the atoms.
    only_tables = (
        all(form.op == "forall" or as_entry(unsigned(form)) for form in assumed)
        and all(map(as_entry, seeds))
        and all(as_laws(universal, computed) for universal in (*universals, *hypotheses))
    )
    derived = derived_conflicts(hypotheses, universals, seeds, assumed + seen, computed)
    return [*(proved() if only_tables else proved(seeds, seen)), *derived]
