"""What hypotheses that are equations say about cells: a conflict for each cheapest proof.

Rewriting finds these far faster than the prover, which drowns in the consequences of false rivals.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache

from logicprob.logic.arithmetic import Computed
from logicprob.logic.lemmas import Conflict
from logicprob.logic.rewriting import Cell, Law, Rewriter, as_entry, as_laws
from logicprob.syntax.canonical import negate
from logicprob.syntax.trees import Sentence

_TRIES = 40  # sets of laws, for one cell


def derived_conflicts(
    hypotheses: Sequence[Sentence],
    certain: Sequence[Sentence],
    atoms: Sequence[Sentence],
    facts: Sequence[Sentence],
    computed: Computed,
) -> Iterator[Conflict]:
    """`atoms` each give a value to a cell. `certain` universals and `facts` are known to be true."""
    source: dict[object, Sentence] = {law: h for h in (*certain, *hypotheses) for law in as_laws(h, computed)}
    laws = [law for law in source if isinstance(law, Law)]
    entries = {fact: entry for fact in facts if (entry := as_entry(fact))}
    known = dict(entries.values())
    source |= {cell: fact for fact, (cell, _) in entries.items()}

    @cache
    def rewriter(left_out: frozenset[Sentence]) -> Rewriter:
        return Rewriter([law for law in laws if source[law] not in left_out], known, computed)

    def proofs(cell: Cell, refuted: frozenset[Sentence]) -> Iterator[tuple[int, list[Sentence]]]:
        queue, seen = deque([refuted]), {refuted}
        for _ in range(_TRIES):
            if queue and (found := rewriter(left_out := queue.popleft()).derive(cell)):
                used = sorted({source[reason] for reason in found[1]} - set(certain), key=lambda leaf: leaf.digest)
                yield found[0], used
                fewer = [left_out | {leaf} for leaf in used if leaf.op == "forall"]
                queue.extend(option for option in fewer if option not in seen)
                seen.update(fewer)

    # A law that one fact has refuted is of no more interest, so the facts go first, smallest first.
    refuted: frozenset[Sentence] = frozenset()
    listed = [(atom, *entry) for atom in atoms if (entry := as_entry(atom))]
    for atom, cell, value in sorted(listed, key=lambda item: (item[0] not in entries, sum(item[1][1]))):
        for derived, used in proofs(cell, refuted):
            if atom not in used:
                yield (*used, negate(atom) if derived == value else atom)
            guesses = [leaf for leaf in used if leaf.op == "forall"]
            if atom in entries and derived != value and len(guesses) == 1:
                refuted |= {*guesses}
