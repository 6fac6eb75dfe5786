"""Lemmas: what the prover shows of a few leaves, alone and two at a time, kept as sets that cannot all be true."""

from itertools import combinations

from logicprob.logic.arithmetic import Computed
from logicprob.logic.clauses import remembered
from logicprob.logic.prover import Prover
from logicprob.syntax.canonical import negate
from logicprob.syntax.trees import Sentence

Conflict = tuple[Sentence, ...]  # literals that cannot all be true

_PATIENCE = 0.05  # the share of a question's budget that one call gets
PAIRED = 12  # leaves; beyond this, pairs are not tried


@remembered
def proved_conflicts(axioms: tuple[Sentence, ...], leaves: tuple[Sentence, ...], computed: Computed) -> list[Conflict]:
    literals = [literal for leaf in leaves for literal in (negate(leaf), leaf)]
    prover, found = Prover(axioms, literals, computed, _PATIENCE), list[Conflict]()
    possible: list[frozenset[Sentence]] = []  # the literals that are true in each model seen
    pairs = [(a, b) for a, b in combinations(literals, 2) if a is not negate(b)] if len(leaves) <= PAIRED else []
    for chosen in [*((literal,) for literal in literals), *pairs]:
        if any(model.issuperset(chosen) for model in possible) or any((literal,) in found for literal in chosen):
            continue
        if prover.refute(chosen) is not None:
            found.append(chosen)
        elif prover.model:
            possible.append(frozenset(filter(prover.holds, literals)))
    return found
