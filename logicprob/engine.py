"""One list of statements, with all that is kept to answer from it quickly."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from logicprob.errors import LogicprobError, OpenEnded
from logicprob.inference.queries import Inference
from logicprob.learning import findings
from logicprob.learning.functions import Tables
from logicprob.learning.learner import Learner
from logicprob.learning.memory import after_forgetting
from logicprob.logic.arithmetic import COMPUTABLE
from logicprob.logic.groups import Scope
from logicprob.logic.knowledge import Knowledge, contradiction
from logicprob.logic.ranges import in_order, is_value
from logicprob.logic.statements import DECLARED, Statement, vocabulary
from logicprob.logic.theories import Theory
from logicprob.logic.values import MOST_VALUES, suggested_values
from logicprob.model import consistency
from logicprob.model.answers import Answer, Answerer
from logicprob.model.bounds import has_no_room
from logicprob.model.model import Model
from logicprob.model.solutions import Item, as_form, solution, value_of
from logicprob.model.witness import Witness
from logicprob.settings import Settings
from logicprob.syntax.canonical import TRUE, conjoin
from logicprob.syntax.seals import needs_seal
from logicprob.syntax.shorthands import equals, uses_numbers
from logicprob.syntax.statements import Kind, Said
from logicprob.syntax.trees import Node, Sentence, Term, all_of


class Engine:
    def __init__(
        self, settings: Settings, statements: Iterable[Statement] | Knowledge = (), tables: Tables | None = None
    ) -> None:
        """The statements are not checked. `tables` only saves work, and may be shared."""
        self.settings = settings
        self.knowledge = statements if isinstance(statements, Knowledge) else Knowledge(settings.theory, statements)
        self.tables = tables or Tables(settings.theory.computed, settings.prior)
        learns = settings.discover and settings.prior.objective == "cases"
        self.learner = Learner(self.knowledge, settings.prior, self.tables) if learns else None
        self.model = Model(self.knowledge, settings.prior, self.learner, Inference(settings.level, settings.solver))
        self.answerer = Answerer(self.model)
        self.witness = Witness(self.knowledge.groups, settings.theory.computed)
        self.twin: Engine | None = None  # the same statements, with arithmetic worked out

    @property
    def statements(self) -> Collection[Statement]:
        return self.knowledge.statements.values()

    def holding(self, statements: Iterable[Statement]) -> "Engine":
        """Another engine with the same settings."""
        return Engine(self.settings, statements, self.tables)

    def reading(self, nodes: Iterable[Node | None]) -> "Engine":
        """The engine for these sentences or terms: one that works arithmetic out, if they have a range or the like."""
        theory = self.settings.theory.calculating()
        if theory is self.settings.theory or not uses_numbers(node for node in nodes if node is not None):
            return self
        if self.twin is None or len(self.twin.statements) != len(self.statements):
            self.twin = self.under(theory)
        return self.twin

    def under(self, theory: Theory) -> "Engine":
        """The statements, read again. Those with arithmetic in them are checked again too."""
        other = Engine(replace(self.settings, theory=theory))
        for statement in other.knowledge.read([statement.said for statement in self.statements]):
            has_arithmetic = any(name in COMPUTABLE for name, _ in vocabulary(statement.said.sentence).symbols)
            (other.add if has_arithmetic else other.knowledge.add)([statement])
        return other

    def checkpoint(self) -> Callable[[], "Engine"]:
        """An engine's statements are only ever added to, so their number is all that need be noted."""
        statements, count, settings, tables = self.statements, len(self.statements), self.settings, self.tables
        return lambda: Engine(settings, islice(statements, count), tables)

    def without(self, gone: Collection[Statement]) -> "Engine":
        """Lemmas go with their premises."""
        rest = self.holding(())
        for statement in self.statements:
            if statement not in gone and (statement.kind != "lemma" or rest.knowledge.supports(statement)):
                rest.knowledge.add([statement])
        plain, said = self.settings.theory.plain, (s for own in rest.statements for s in own.said[1:3] if s is not None)
        return rest if plain is None or uses_numbers(said) else rest.under(plain)

    def forgetting(self) -> "Engine":
        """With no more observations than there is memory for."""
        if self.settings.memory is None:
            return self
        # Even with no discovery, it takes a learner to tell which values are exceptions.
        learner = self.learner or Learner(self.knowledge, self.settings.prior, self.tables)
        knowledge = after_forgetting(self.knowledge, learner, self.settings.memory)
        return self if knowledge is self.knowledge else Engine(self.settings, knowledge, self.tables)

    def read(self, kind: Kind, *sentences: Sentence) -> list[Statement]:
        return self.knowledge.read([Said(kind, sentence) for sentence in sentences])

    def add(self, statements: list[Statement]) -> None:
        """Statements of one kind. Raises `Contradiction`, with nothing changed, unless all can be added.

        One whose ranges are yet to be listed is taken on trust, and is checked with the statement that lists them.
        """
        with suppress(OpenEnded):
            self.check_rules(statements) if statements and statements[0].kind in DECLARED else self.check(statements)
        self.knowledge.add(statements)

    def check_rules(self, new: list[Statement]) -> None:
        """A `define` or `close` changes what other statements mean, so they are tried together."""
        if not any(map(self.knowledge.groups.may_object, new)):
            return
        trial = self.holding([*self.statements, *new])

        def is_impossible(scope: Scope) -> bool:
            if not any(trial.answerer.by_cases(scope, TRUE, [])[0]):
                return True
            return bool(scope.believed()) and has_no_room(trial.model, scope, [])

        parts = trial.knowledge.groups.scope([statement.topic for statement in new], whole=True).parts
        if (
            found := consistency.conflict([part for part in parts if part.role != "consider"], is_impossible)
        ) is not None:
            raise contradiction(new, found)

    def check(self, statements: list[Statement]) -> None:
        kind, groups = statements[0].kind if statements else "consider", self.knowledge.groups
        if kind == "lemma" and not all(map(self.knowledge.supports, statements)):
            raise LogicprobError("a lemma's premises must all have been assumed or observed")
        believes = kind == "believe" or any(group.believes for group in groups.around(s.form for s in statements))
        is_plain = believes and len(statements) == 1 and self.witness.admits(statements[0])
        if kind not in ("consider", "tally") and not is_plain:
            if any(statement.form is not TRUE for statement in statements) and self.answerer.refutes(statements):
                self.answerer.refuse(statements)
            if believes and kind in ("observe", "remember"):
                self.observe(statements)
            elif believes:
                consistency.check(self.model, statements)

    def observe(self, statements: list[Statement]) -> Answer:
        """Add them, and tell how likely they were."""
        form = conjoin(statement.form for statement in statements)
        whole = Statement(Said("observe", all_of(statement.sentence for statement in statements)), form, form)
        expected = self.answerer.probability(statements[0] if len(statements) == 1 else whole, [])
        # An observation may itself be what lists a case of a closed predicate.
        is_listing = any(name in self.knowledge.groups.closed for name, _ in vocabulary(form).symbols)
        if expected.value == 0 and (not is_listing or self.answerer.refutes(statements)):
            self.answerer.refuse(statements)
        self.knowledge.add(statements)
        return expected

    def hypotheses(self, about: Sentence | None) -> list[Statement]:
        """Those considered, and then those discovered: all, or those of the groups around one form."""
        groups = self.knowledge.groups
        near = groups.find(groups.groups) if about is None else groups.around([about])
        parts = sorted(part for group in near for part in group.general if part.role == "consider")
        found = [part.statement for part in parts]
        if self.learner is not None:
            keys = [key for group in near for key in group.keys]
            found += self.read("consider", *findings.generalisations(self.learner, keys))
        return list(reversed({statement.form: statement for statement in reversed(found)}.values()))

    def predict(self, term: Term, given: list[Statement]) -> dict[Term, float]:
        """The probability that the term has each of the values that the model or the statements suggest."""
        question = self.model.question([as_form(self.model, term)], [statement.form for statement in given])
        options, asked = value_of(self.model, question, term, question.asked[0]).options, term
        term = question.asked[0].args[0]
        values = list(in_order(filter(is_value, options)))
        if (term in values and term.op != "numeral") or len(values) < len(options):
            values = [value for value in values if value is not term]
            values = values if needs_seal([term]) else suggested_values(self.knowledge, term, values)
        equations = self.read("observe", *(equals(asked, value) for value in values))
        chances = [self.answerer.probability(equation, given).value for equation in equations]
        ranked = sorted(zip(values, chances, strict=True), key=lambda pair: -round(pair[1], 12))
        return {value: chance for value, chance in ranked[:MOST_VALUES] if chance > 0}

    def likeliest(self, items: list[Item], given: list[Statement]) -> tuple[list[Term | bool], float]:
        """Their likeliest joint values, and the probability that `prob` gives to those."""
        self.answerer.settled(self.read("observe", Sentence("true"))[0], given)  # refuses a condition that cannot hold
        values = solution(self.model, items, [statement.form for statement in given])
        claims = map(_claim, items, values)
        return values, self.answerer.probability(self.read("observe", all_of(claims))[0], given).value


def _claim(item: Item, value: Term | bool) -> Sentence:
    if isinstance(item, Sentence):
        return item if value else ~item
    assert isinstance(value, Term)
    return equals(item, value)
