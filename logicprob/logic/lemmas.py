"""Probing: ask the prover which rows settle, exclude or imply one another, and keep the answers as clauses."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, pairwise

from logicprob.logic.arithmetic import Computed, equation
from logicprob.logic.clauses import is_named, remembered, signed_leaves, unsigned
from logicprob.logic.constraints import Constraint
from logicprob.logic.identity import as_attribute, is_value
from logicprob.logic.prover import Prover
from logicprob.logic.rewriting import as_cell, order
from logicprob.logic.statements import vocabulary
from logicprob.syntax.canonical import negate
from logicprob.syntax.complexity import shared_size
from logicprob.syntax.trees import Sentence, Term

Conflict = tuple[Sentence, ...]  # literals that cannot all be true

_CALLS = 1500  # of the prover, for each kind of probe
_WORK = 15_000  # in the prover's units, likewise
_PATIENCE = 0.05  # the share of a question's budget that one call gets
_PAIRED = 24  # leaves; beyond this, pairs are not tried one by one
_SEARCHED = 6  # open leaves; so few are tried in every combination
_RETRIES = 100  # sets of hypotheses tried for one literal
_FEW_HYPOTHESES, _PREMISES = 12, 3
_COINCIDENCES = 4  # looked into for one hypothesis; so many leave it very unlikely


@remembered
def claim(hypothesis: Sentence) -> Sentence:
    """The universal or its negation: whichever has a universal innermost, and so is the bolder thing to say."""
    return hypothesis if _innermost(hypothesis)[1] else negate(hypothesis)


@remembered
def _innermost(universal: Sentence) -> tuple[int, bool]:
    inner = [(_innermost(leaf), sign) for leaf, sign in signed_leaves(universal.args[0]) if leaf.op == "forall"]
    return max([(depth + 1, positive == sign) for (depth, positive), sign in inner], default=(1, True))


@remembered
def find_conflicts(
    assumed: tuple[Sentence, ...],
    hypotheses: tuple[Sentence, ...],
    atoms: tuple[Sentence, ...],
    observed: tuple[Sentence, ...],
    computed: Computed,
) -> list[Conflict]:
    """Minimal conflicts among the hypotheses and atoms. `observed` are literals over those."""
    literals = [literal for leaf in hypotheses + atoms for literal in (negate(leaf), leaf)]
    if not hypotheses:  # how likely the observations were matters only for weighing hypotheses
        seen = set(map(unsigned, observed))
        literals = [literal for literal in literals if unsigned(literal) not in seen]
    probe = _Probe(Prover(assumed, [*literals, *observed], computed, _PATIENCE), literals)
    pool = [claim(leaf) for leaf in hypotheses if negate(claim(leaf)) not in observed]
    context = [literal for literal in observed if literal not in pool]
    for literal in literals:
        probe.conflict([literal])
    probe.renew_budget()
    for literal in literals:
        # What was seen is known; the question is what would have ruled out seeing otherwise.
        if literal not in observed and literal not in pool:
            probe.explain(literal, pool, context)
    probe.renew_budget()
    if len(literals) <= 2 * _PAIRED:
        for pair in combinations(literals, 2):
            if pair[0] is not negate(pair[1]):
                probe.conflict(pair)
    if atoms:
        probe.renew_budget()
        unseen = [leaf for leaf in hypotheses + atoms if leaf not in observed and negate(leaf) not in observed]
        probe.conflict([*observed, *map(negate, unseen)])  # are the alternatives in view all that there are?
        if len(unseen) <= _SEARCHED:
            probe.search(observed, unseen)
    # Among many hypotheses, long conflicts tie them all into one knot, and seldom matter.
    longest = len(pool) if len(pool) <= _FEW_HYPOTHESES else _PREMISES
    return [conflict for conflict in probe.found if sum(map(pool.__contains__, conflict)) <= longest]


@remembered
def find_coincidences(
    assumed: tuple[Sentence, ...], hypotheses: tuple[Sentence, ...], observed: tuple[Sentence, ...], computed: Computed
) -> list[Conflict]:
    """Conflicts that a hypothesis escapes only if two names are one thing, as "all are black" does if white is black.

    Nobody mentions such an equation, and out of view it would cost the hypothesis nothing.
    """
    claims = [claim(leaf) for leaf in hypotheses if vocabulary(leaf).equates and claim(leaf) not in observed]
    names = {name for form in (*assumed, *claims, *observed) for name in vocabulary(form).constants} if claims else ()
    if len(names) < 2 or not observed:
        return []
    prover, found = Prover(assumed, [*claims, *observed], computed), []
    prover.refute(observed)
    anyway = prover.closure.leaders
    for claimed in claims:
        rest = list(observed)
        for _ in range(_COINCIDENCES):
            conflict = _with_names_apart(prover, [claimed, *rest], anyway)
            if claimed not in conflict or set(conflict) <= {claimed, *rest}:
                break
            found.append(conflict)
            rest = [literal for literal in rest if literal not in conflict]
    return found


def _with_names_apart(prover: Prover, literals: list[Sentence], anyway: Mapping[Term, Term]) -> Conflict:
    """The conflict, if any, that comes of telling names apart. Those with one leader `anyway` stay one thing."""
    for _ in range(_COINCIDENCES * 2):
        if (core := prover.refute(literals)) is not None:
            return tuple(prover.shrink(core))
        classes = ({anyway.get(t, t): t for t in same if is_named(t)} for same in prover.closure.members.values())
        ordered = (sorted(names.values(), key=lambda name: name.digest) for names in classes)
        apart = [~equation(*pair) for names in ordered for pair in pairwise(names)]
        if not apart:
            break
        literals = literals + apart
    return ()


class _Probe:
    def __init__(self, prover: Prover, literals: list[Sentence]) -> None:
        self.prover, self.literals = prover, literals
        self.found: dict[Conflict, None] = {}
        self.possible: list[frozenset[Sentence]] = []  # the literals true in each model seen
        self.calls = self.spent = 0

    def renew_budget(self) -> None:
        self.calls = self.spent = 0

    def conflict(self, literals: Sequence[Sentence]) -> Conflict | None:
        chosen = frozenset(literals)
        if any(chosen <= model for model in self.possible):
            return None
        known = next((conflict for conflict in self.found if chosen.issuperset(conflict)), None)
        if known is not None or self.calls > _CALLS or self.spent > _WORK:
            return known
        before = self.prover.work
        core = self.prover.refute(literals)
        self.spent += self.prover.work - before + len(self.prover.model) // 10
        self.calls += 1 + len(core or ())
        if core is None:
            self.possible.append(chosen.union(filter(self.prover.holds, self.literals if self.prover.model else ())))
            return None
        minimal = tuple(self.prover.shrink(core))
        self.found[minimal] = None
        return minimal

    def search(self, chosen: tuple[Sentence, ...], rest: Sequence[Sentence]) -> None:
        """Try every way for the remaining leaves to be."""
        if self.conflict(chosen) is None and rest:
            for literal in (negate(rest[0]), rest[0]):
                self.search((*chosen, literal), rest[1:])

    def explain(self, target: Sentence, pool: list[Sentence], context: list[Sentence]) -> None:
        """Find the sets of claims that rule out `target`, by leaving out one member of each set found."""
        others = [literal for literal in context + pool if unsigned(literal) is not unsigned(target)]
        queue: deque[frozenset[Sentence]] = deque([frozenset()])
        seen = set(queue)
        for _ in range(_RETRIES):
            if not queue:
                return
            left_out = queue.popleft()
            conflict = self.conflict([*(other for other in others if other not in left_out), target])
            for literal in conflict or ():
                if literal in pool and literal is not target and (more := left_out | {literal}) not in seen:
                    seen.add(more)
                    queue.append(more)


def as_constraints(conflicts: list[Conflict], hypotheses: Iterable[Sentence]) -> list[Constraint]:
    """Hypotheses go before atoms, and before the hypotheses that they imply."""
    claims = {claim(leaf) for leaf in hypotheses}
    pairs = {frozenset(conflict) for conflict in conflicts if len(conflict) == 2}

    def leads(premise: Sentence, denial: Sentence, alone: bool) -> bool:
        if frozenset((negate(premise), negate(denial))) not in pairs:
            return True
        # The conclusion implies this premise too. Of two equivalents, the simpler leads.
        return alone and _simplicity(premise) < _simplicity(denial)

    constraints = []
    for conflict in conflicts:
        clause = tuple(map(negate, conflict))
        premises = [literal for literal in conflict if literal in claims]
        denials = [literal for literal in conflict if negate(literal) in claims]
        atoms = [unsigned(literal) for literal in conflict if unsigned(literal).op != "forall"]
        # Where a hypothesis ties two values together, one follows the other: that is one coincidence, not two.
        values = sorted((a for a in atoms if is_value(a) or as_attribute(a)), key=_seniority) if premises else []
        earlier = tuple(value for value in values if _subject(value) is not _subject(values[-1]))
        constraints.append(Constraint(clause, earlier, tuple(values[-1:])))
        for denial in () if atoms else denials:
            # Several premises lead only if none is longer than their conclusion, or they would go round in circles.
            if len(premises) == 1 or all(shared_size(premise) <= shared_size(denial) for premise in premises):
                early = [unsigned(premise) for premise in premises if leads(premise, denial, len(premises) == 1)]
                constraints.append(Constraint(clause, tuple(early), (unsigned(denial),)))
    return constraints


def _subject(value: Sentence) -> Term:
    term: Term = (as_attribute(value) or value.args)[0]
    return term


def _seniority(value: Sentence) -> tuple[object, ...]:
    term = _subject(value)
    return term.depth, order(as_cell(term) or (None, ())), term.digest


def _simplicity(literal: Sentence) -> tuple[int, int]:
    return shared_size(literal), unsigned(literal).digest
