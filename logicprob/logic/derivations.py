"""What hypotheses that are equations say about cells: a conflict for each cheapest proof.

Rewriting finds these far faster than the prover, which drowns in the consequences of false rivals.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from logicprob.logic.arithmetic import Computed
from logicprob.logic.clauses import remembered, symbol
from logicprob.logic.lemmas import Conflict
from logicprob.logic.rewriting import Cell, Law, Rewriter, as_entry, as_laws, order
from logicprob.syntax.canonical import negate
from logicprob.syntax.trees import Sentence

_TRIES = 200  # sets of laws, for one cell
_SMALL = 3  # arguments below this are where laws are checked against one another


class _Proofs:
    def __init__(
        self, hypotheses: Sequence[Sentence], certain: Sequence[Sentence], facts: Sequence[Sentence], computed: Computed
    ) -> None:
        self.hypotheses, self.certain, self.computed = set(hypotheses), set(certain), computed
        self.laws = {law: source for source in (*certain, *hypotheses) for law in as_laws(source, computed)}
        entries = {fact: entry for fact in facts if (entry := as_entry(fact))}
        self.known = dict(entries.values())
        self.source: dict[object, Sentence] = {cell: fact for fact, (cell, _) in entries.items()}
        self.source.update(self.laws.items())
        self.rewriters: dict[frozenset[Sentence], Rewriter] = {}
        self.dead: list[set[Sentence]] = []  # hypotheses that cannot all be true are of no more interest together

    def rewriter(self, left_out: frozenset[Sentence]) -> Rewriter:
        if left_out not in self.rewriters:
            laws: list[Law] = [law for law, source in self.laws.items() if source not in left_out]
            self.rewriters[left_out] = Rewriter(laws, self.known, self.computed)
        return self.rewriters[left_out]

    def of(self, cell: Cell) -> Iterator[tuple[int, Conflict]]:
        """Values, and what each rests on. Leaving out one hypothesis of a proof leads to the next proof."""
        refuted = frozenset(leaf for conflict in self.dead if len(conflict) == 1 for leaf in conflict)
        queue, seen = deque([refuted]), {refuted}
        for _ in range(_TRIES):
            if queue and (found := self.rewriter(left_out := queue.popleft()).derive(cell)):
                used = _in_order({self.source[reason] for reason in found[1]} - self.certain)
                blamed = next((conflict for conflict in self.dead if conflict.issubset(used)), None)
                if blamed is None:
                    yield found[0], used
                fewer = [left_out | {leaf} for leaf in used if leaf in (blamed or self.hypotheses)]
                queue.extend(option for option in fewer if option not in seen)
                seen.update(fewer)


def _in_order(leaves: set[Sentence]) -> Conflict:
    return tuple(sorted(leaves, key=lambda leaf: leaf.digest))


@remembered
def _clashes(hypotheses: tuple[Sentence, ...], certain: tuple[Sentence, ...], computed: Computed) -> list[Conflict]:
    """Sets of laws that give one small cell two values."""
    proofs = _Proofs(hypotheses, certain, (), computed)
    functions = dict.fromkeys(symbol(law.left) for law in proofs.laws if len(law.left.args) <= 3)
    cells = [(name, args) for name, arity in functions for args in product(range(_SMALL), repeat=arity)]
    for cell in sorted(cells, key=order):
        pairs = combinations(dict.fromkeys(proofs.of(cell)), 2)
        for clash in sorted(({*first, *second} for (a, first), (b, second) in pairs if a != b), key=len):
            if not any(known <= clash for known in proofs.dead):
                proofs.dead.append(clash)
    return list(map(_in_order, proofs.dead))


def derived_conflicts(
    hypotheses: tuple[Sentence, ...],
    certain: tuple[Sentence, ...],
    atoms: Sequence[Sentence],
    facts: Sequence[Sentence],
    computed: Computed,
) -> Iterator[Conflict]:
    """Conflicts among the laws, and with those `atoms` that give a cell a value. `facts` are known to be true."""
    proofs = _Proofs(hypotheses, certain, facts, computed)
    if not proofs.laws:
        return
    clashes = _clashes(hypotheses, certain, computed)
    yield from clashes
    proofs.dead += map(set, clashes)
    # The facts go first, smallest first, to rule out what they can.
    listed = [(atom, *entry) for atom in atoms if (entry := as_entry(atom))]
    for atom, cell, value in sorted(listed, key=lambda item: (item[1] not in proofs.known, order(item[1]))):
        for derived, used in proofs.of(cell):
            if atom not in used:
                yield (*used, negate(atom) if derived == value else atom)
            if proofs.known.get(cell, derived) != derived:
                proofs.dead.append(proofs.hypotheses.intersection(used))
