"""Proof: a SAT solver over instances, with equality checked against each model it finds.

Every budget counts steps, never seconds, so that runs repeat. Running out only ever loses a proof.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from logicprob.logic.arithmetic import Computed
from logicprob.logic.clauses import Clause, clauses, quantified_literals, rules, terms
from logicprob.logic.congruence import Closure
from logicprob.logic.instances import Instances
from logicprob.solvers.sat import Solver
from logicprob.syntax.trees import Sentence, Term

MAX_CONFLICTS = 100_000  # for one call of the SAT solver
MAX_EQUALITY_WORK = 100_000  # roughly, equations checked against one another, over one question
MAX_ROUNDS = 12  # of making more instances from what a model takes to be equal, over one question
_REUSED = 64


class _Encoding:
    """Forms as numbered variables, with the clauses that no solver has been given yet."""

    def __init__(self, start: "_Encoding | None" = None) -> None:
        self.numbers: dict[Sentence, int] = dict(start.numbers) if start else {}
        self.atoms: dict[Sentence, int] = dict(start.atoms) if start else {}
        self.equations: list[Sentence] = list(start.equations) if start else []
        self.clauses: list[list[int]] = list(start.clauses) if start else []

    def literal(self, form: Sentence) -> int:
        number = self.numbers.get(form)
        if number is not None:
            return number
        if form.op == "not":
            return -self.literal(form.args[0])
        members = [self.literal(member) for member in form.args] if form.op == "conjunction" else None
        number = self.numbers[form] = len(self.numbers) + 1
        if members is not None:
            self.clauses += [[-number, member] for member in members]
            self.clauses.append([number, *[-member for member in members]])
        elif form.op != "forall" and form.args:
            self.atoms[form] = number
            if form.op == "equals":
                self.equations.append(form)
        return number

    def add(self, new: Iterable[Clause]) -> int:
        """Returns how many there were."""
        encoded = [[self.literal(member) for member in clause] for clause in new]
        self.clauses += encoded
        return len(encoded)


@lru_cache(maxsize=2)
def _encoded(facts: tuple[Sentence, ...]) -> _Encoding:
    encoding = _Encoding()
    encoding.add(clause for fact in facts for clause in clauses(fact))
    return encoding


class Prover(_Encoding):
    """Takes `facts` as true, and answers questions about sets of the `askable` forms."""

    def __init__(
        self, facts: Iterable[Sentence], askable: Iterable[Sentence], computed: Computed, patience: float = 1
    ) -> None:
        """`patience` is the share of the usual budgets that it may use."""
        facts, askable = list(facts), list(askable)
        # A long list of facts mostly starts as it did for the last question.
        shared = len(facts) // _REUSED * _REUSED
        super().__init__(_encoded(tuple(facts[:shared])) if shared else None)
        self.computed, self.patience = computed, patience
        self.solver = Solver()
        self.uses: dict[Term, list[Term]] = {}
        self.indexed = 0
        self.model: list[int] = []
        self.closure = Closure([], self.uses, computed)
        self.work = self.rounds = 0
        self.gave_up = False
        for form in askable:
            self.literal(form)
        self.add(clause for fact in facts[shared:] for clause in clauses(fact))
        forms = askable + facts
        sources = dict.fromkeys(source for form in forms for source in quantified_literals(form))
        self.instances = None
        if sources:
            self.instances = Instances([rule for s in sources for rule in rules(s, computed)], computed, patience)
            self.instances.offer(forms)
            self.add(self.instances.start())
        self.work = 0

    def add(self, new: Iterable[Clause]) -> int:
        count = super().add(new)
        self.work += 2 * count
        return count

    def flush(self) -> None:
        self.solver.add(self.clauses)
        self.clauses = []

    def refute(self, forms: Sequence[Sentence]) -> list[Sentence] | None:
        """Some of the forms that cannot hold with the facts, or None if no such proof was found."""
        assumed = [self.literal(form) for form in forms]
        self.rounds = 0
        limit = self.work + self.patience * MAX_EQUALITY_WORK
        while self.work <= limit:
            self.flush()
            # Every true equation makes work, so the search starts from none, whatever the last model had.
            self.solver.inner.set_phases([-self.atoms[equation] for equation in self.equations])
            satisfiable = self.solver.solve(assumed, self.patience * MAX_CONFLICTS)
            if satisfiable is False:
                core = set(self.solver.inner.get_core() or ())
                return [form for form, number in zip(forms, assumed, strict=True) if number in core]
            self.model = self.solver.inner.get_model() if satisfiable else []
            if not satisfiable or not self.equations or not self.enforce_equality():
                break
        self.gave_up |= not self.model or self.work > limit or self.rounds > MAX_ROUNDS
        return None

    @property
    def cut_short(self) -> bool:
        """Whether a budget ended some search that found no proof."""
        return self.gave_up or (self.instances is not None and self.instances.matcher.cut_short)

    def is_first_order(self) -> bool:
        return self.instances is not None or bool(self.equations)

    def holds(self, form: Sentence) -> bool:
        """Whether the form was true in the last model found."""
        number = self.literal(form)
        return (abs(number) <= len(self.model) and self.model[abs(number) - 1] > 0) == (number > 0)

    def equals(self, term: Term) -> list[Term]:
        """The terms that were equal to it in the last model found."""
        return self.closure.members.get(self.closure.leader(term), [term])

    def enforce_equality(self) -> bool:
        """Add what the model overlooks about equality, and tell whether there was anything."""
        true = {number for number in self.model if number > 0}
        truth = {atom: number in true for atom, number in self.atoms.items()}
        equations = [equation for equation in self.equations if truth[equation]]
        self.work += 5 + len(equations) + len(truth) // 20
        for atom in list(self.atoms)[self.indexed :]:
            for term in terms(atom):
                if term not in self.uses:
                    self.uses[term] = []
                    for arg in term.args:
                        self.uses[arg].append(term)
        self.indexed = len(self.atoms)
        closure = self.closure = Closure(equations, self.uses, self.computed)
        if self.add(tuple(~atom if truth[atom] else atom for atom in bad) for bad in closure.violations(truth)):
            return True
        self.rounds += 1
        if self.instances is None or not closure.leaders or self.rounds > MAX_ROUNDS:
            return False
        self.work += len(self.instances.matcher.rows) // 4
        self.instances.matcher.merge(closure.leaders)
        return self.add(self.instances.more()) > 0

    def shrink(self, core: list[Sentence]) -> list[Sentence]:
        """A minimal refuted subset of refuted forms. Earlier ones are the first to be let go."""
        for form in list(core):
            if any(form is other for other in core):
                smaller = self.refute([other for other in core if other is not form])
                core = core if smaller is None else smaller
        return core
