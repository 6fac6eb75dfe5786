"""One list of statements, with all that is kept to answer from it quickly."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice

from logicprob.beliefs import consistency
from logicprob.beliefs.answers import Answer, Answerer, in_turn
from logicprob.beliefs.network import connected
from logicprob.beliefs.witness import Witness
from logicprob.errors import LogicprobError
from logicprob.learning import findings
from logicprob.learning.functions import Tables
from logicprob.learning.learner import Learner, is_run
from logicprob.learning.memory import after_forgetting
from logicprob.logic.clauses import leaves, unsigned
from logicprob.logic.knowledge import Knowledge
from logicprob.logic.statements import Statement
from logicprob.settings import Settings
from logicprob.syntax.canonical import TRUE, conjoin, conjuncts, from_form
from logicprob.syntax.statements import Kind, Said
from logicprob.syntax.trees import Sentence

_MANY_PARTS = 500


class Engine:
    def __init__(
        self, settings: Settings, statements: Iterable[Statement] | Knowledge = (), tables: Tables | None = None
    ) -> None:
        """The statements are not checked. `tables` only saves work, and may be shared."""
        self.settings = settings
        self.knowledge = statements if isinstance(statements, Knowledge) else Knowledge(settings.theory, statements)
        self.tables = tables or Tables(settings.theory.computed)
        prior = settings.method.prior
        learns = settings.discover and prior.objective == "cases"
        self.learner = Learner(self.knowledge, prior, self.tables) if learns else None
        self.answerer = Answerer(self.knowledge, settings.method, self.learner)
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
        learner = self.learner or Learner(self.knowledge, self.settings.method.prior, self.tables)
        knowledge = after_forgetting(self.knowledge, learner, self.settings.memory)
        return self if knowledge is self.knowledge else Engine(self.settings, knowledge, self.tables)

    def read(self, kind: Kind, *sentences: Sentence) -> list[Statement]:
        return self.knowledge.read([Said(kind, sentence) for sentence in sentences])

    def add(self, statements: list[Statement]) -> None:
        """Statements of one kind. Raises `Contradiction`, with nothing changed, unless all can be added."""
        kind, groups = statements[0].kind if statements else "consider", self.knowledge.groups
        if kind == "lemma" and not all(map(self.knowledge.supports, statements)):
            raise LogicprobError("a lemma's premises must all have been assumed or observed")
        if kind not in ("consider", "tally"):
            if any(statement.form is not TRUE for statement in statements) and self.knowledge.refutes(statements):
                self.answerer.refuse(statements)
            if kind == "believe" or any(group.believes for group in groups.around(s.form for s in statements)):
                if kind in ("observe", "remember"):
                    self.observe(statements)
                elif not all(map(self.witness.admits, statements)):
                    consistency.check(self.knowledge, statements)
        self.knowledge.add(statements)

    def observe(self, statements: list[Statement]) -> Answer:
        """Add them, and tell how likely they were."""
        expected = self.probability(conjoin(statement.form for statement in statements), [])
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

    def probability(self, form: Sentence, conditions: list[Statement]) -> Answer:
        """The parts of a conjunction are taken in turn if they would teach one another, or are very many."""
        parts = conjuncts(unsigned(form))
        if self.learner is None or not is_run(parts):
            parts = _apart(parts) if len(parts) > _MANY_PARTS else ()
        if len(parts) < 2:
            return self.answerer.probability(form, conditions)
        trial, answers = self.holding(self.statements), []
        trial.add(conditions)
        for part in parts:
            answers.append(trial.answerer.probability(part, []))
            if answers[-1].value == 0:
                break
            trial.knowledge.add(trial.read("observe", from_form(part)))
        return in_turn(answers, negated=form.op == "not")


def _apart(parts: Sequence[Sentence]) -> tuple[Sentence, ...]:
    """Conjoined wherever they share a leaf."""
    first: dict[Sentence, int] = {}
    links = [[place, *(first.setdefault(leaf, place) for leaf in leaves(part))] for place, part in enumerate(parts)]
    return tuple(conjoin(parts[place] for place in group) for group in connected(links))
