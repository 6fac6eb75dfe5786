"""One list of statements, with all that is kept to answer from it quickly."""

from collections.abc import Callable, Collection, Iterable
from itertools import islice

from logicprob.errors import LogicprobError
from logicprob.inference.queries import Inference
from logicprob.learning import findings
from logicprob.learning.functions import Tables
from logicprob.learning.learner import Learner
from logicprob.learning.memory import after_forgetting
from logicprob.logic.arithmetic import rewrite
from logicprob.logic.knowledge import Knowledge
from logicprob.logic.ranges import in_order, is_value
from logicprob.logic.statements import Statement
from logicprob.logic.values import MOST_VALUES, suggested_values
from logicprob.model import consistency
from logicprob.model.answers import Answer, Answerer
from logicprob.model.model import Model
from logicprob.model.witness import Witness
from logicprob.settings import Settings
from logicprob.syntax.canonical import TRUE, conjoin
from logicprob.syntax.statements import Kind, Said
from logicprob.syntax.trees import Sentence, Term, all_of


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

    @property
    def statements(self) -> Collection[Statement]:
        return self.knowledge.statements.values()

    def holding(self, statements: Iterable[Statement]) -> "Engine":
        """Another engine with the same settings."""
        return Engine(self.settings, statements, self.tables)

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
        return rest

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
        """Statements of one kind. Raises `Contradiction`, with nothing changed, unless all can be added."""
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
        self.knowledge.add(statements)

    def observe(self, statements: list[Statement]) -> Answer:
        """Add them, and tell how likely they were."""
        form = conjoin(statement.form for statement in statements)
        whole = Statement(Said("observe", all_of(statement.sentence for statement in statements)), form, form)
        expected = self.answerer.probability(statements[0] if len(statements) == 1 else whole, [])
        if expected.value == 0:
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
        term = rewrite(term, {}, self.settings.theory.computed)
        naming = Sentence("atom", ("asked",), (term,))
        question = self.model.question([naming], [statement.form for statement in given])
        options = self.model.grounding(question).cells.value(term).options
        values = list(in_order(filter(is_value, options)))
        if (term in values and term.op != "numeral") or len(values) < len(options):
            values = suggested_values(self.knowledge, term, [value for value in values if value is not term])
        equations = self.read("observe", *(Sentence("equals", None, (term, value)) for value in values))
        chances = [self.answerer.probability(equation, given).value for equation in equations]
        ranked = sorted(zip(values, chances, strict=True), key=lambda pair: -round(pair[1], 12))
        return {value: chance for value, chance in ranked[:MOST_VALUES] if chance > 0}
