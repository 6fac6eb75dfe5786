"""The list of statements, and what can be proved from it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NoReturn

from logicprob.errors import Contradiction, LimitExceeded, LogicprobError, ParseError
from logicprob.logic.arithmetic import normalise
from logicprob.logic.clauses import Symbol, remembered, symbol
from logicprob.logic.groups import Groups, Scope
from logicprob.logic.prover import Prover
from logicprob.logic.statements import Kind, Statement
from logicprob.logic.theories import Theory
from logicprob.syntax.canonical import conjoin
from logicprob.syntax.parser import both_roles
from logicprob.syntax.printer import excerpt
from logicprob.syntax.trees import Node, Sentence, walk

MAX_DEPTH = 10_000  # of a canonical form
MAX_QUANTIFIERS = 50
_FEW_HYPOTHESES = 12
_VERBS = {"theory": "axiom", "assume": "assumed", "observe": "observed"}


class Knowledge:
    def __init__(self, theory: Theory, statements: Iterable[Statement] = ()) -> None:
        self.theory = theory
        self.groups = Groups()
        self.roles: set[tuple[Symbol, bool]] = set()  # True for a predicate
        self.statements: dict[tuple[Kind, Sentence], Statement] = {}  # the user's, in order
        for axiom in self.read("theory", theory.axioms) + self.read("assume", theory.assumptions):
            self.index(axiom)
        self.add(statements)

    def read(self, kind: Kind, sentences: Sequence[Sentence]) -> list[Statement]:
        """Sentences as statements that could be added or asked about. Nothing changes."""
        own: set[tuple[Symbol, bool]] = set()
        for sentence in sentences:
            for name, is_predicate in _roles(sentence):
                if (name, not is_predicate) in self.roles or (name, not is_predicate) in own:
                    text = str(sentence)
                    raise ParseError.at(text, max(0, text.find(str(name[0]))), both_roles(str(name[0])))
            own.update(_roles(sentence))
        return [Statement(kind, sentence, _form(sentence, self.theory.computed)) for sentence in sentences]

    def add(self, statements: Iterable[Statement]) -> None:
        for statement in statements:
            key = statement.kind, _form(statement.sentence, frozenset())
            if key not in self.statements:
                self.statements[key] = statement
                self.index(statement)

    def index(self, statement: Statement) -> None:
        self.groups.add(statement)
        self.roles.update(_roles(statement.sentence))

    def without(self, sentence: Sentence) -> "Knowledge":
        form = _form(sentence, frozenset())
        rest = [statement for (_, said), statement in self.statements.items() if said is not form]
        if len(rest) == len(self.statements):
            raise LogicprobError(
                f"cannot retract {excerpt(sentence)}: only a whole statement can be, and this is not one"
            )
        return Knowledge(self.theory, rest)

    def prover(self, scope: Scope, facts: Sequence[Sentence], askable: Sequence[Sentence]) -> Prover:
        return Prover([*facts, *(part.form for part in scope.facts())], askable, self.theory.computed)

    def unrefuted(self, scope: Scope) -> Scope:
        """Where many universals are considered, those already refuted would only get in the way of the rest."""
        universals = [form for form in scope.forms("consider") if form.op == "forall"]
        if len(universals) <= _FEW_HYPOTHESES or not scope.forms("observe"):
            return scope
        prover = self.prover(scope, [], universals)
        if prover.refute(universals) is None:
            return scope
        refuted = {form for form in universals if prover.refute([form]) is not None}
        return replace(scope, parts=[part for part in scope.parts if part.form not in refuted])

    def check(self, new: list[Statement]) -> None:
        """Raise `Contradiction` if these can be refuted."""
        form = conjoin(statement.form for statement in new)
        if not self.groups.is_harmless(form):
            scope = self.groups.scope([statement.form for statement in new])
            if self.prover(scope, [form], []).refute([]) is not None:
                self.refuse(new)

    def refuse(self, new: list[Statement]) -> NoReturn:
        """Name a minimal set of statements that cannot all hold, given that the new ones are refuted."""
        scope = self.groups.scope([statement.form for statement in new])
        by_form = {part.statement.form: part.statement for part in scope.facts()}
        by_form |= {statement.form: statement for statement in new if statement.form not in by_form}
        prover = Prover([], by_form, self.theory.computed)
        core = prover.refute(list(by_form))
        conflict = [by_form[form] for form in (by_form if core is None else prover.shrink(core))]
        refused = [statement for statement in conflict if statement in new] or new
        lines = [f"  {_VERBS[old.kind]}: {excerpt(old.sentence)}" for old in conflict if old not in new]
        head = " and ".join(excerpt(statement.sentence) for statement in refused)
        verdict = "contradicts:" if lines else "cannot be true"
        raise Contradiction("\n".join([f"{head} {verdict}", *lines]), [old.sentence for old in conflict])


@remembered
def _form(sentence: Sentence, computed: frozenset[str]) -> Sentence:
    form = normalise(sentence, computed)
    if form.depth > MAX_DEPTH:
        raise LimitExceeded(f"a sentence may nest {MAX_DEPTH:,} deep; name some of its parts with <->")
    quantifiers: dict[Node, int] = {}
    for node in walk([form]) if form.depth > MAX_QUANTIFIERS else ():
        quantifiers[node] = (node.op == "forall") + max(map(quantifiers.__getitem__, node.args), default=0)
    if quantifiers.get(form, 0) > MAX_QUANTIFIERS:
        raise LimitExceeded(f"quantifiers may nest {MAX_QUANTIFIERS} deep; name an inner part with a predicate")
    return form


@remembered
def _roles(sentence: Sentence) -> list[tuple[Symbol, bool]]:
    return [(symbol(node), node.op == "atom") for node in walk([sentence]) if node.op in ("atom", "apply")]
