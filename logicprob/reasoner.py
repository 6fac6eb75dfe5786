"""The facade: a list of statements, and questions put to it."""

from collections.abc import Callable, Iterable, Iterator, KeysView, Sequence
from contextlib import contextmanager, suppress
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from logicprob import saving
from logicprob.engine import Engine
from logicprob.errors import Contradiction, LimitExceeded, LogicprobError
from logicprob.explanation import Explanation, explain
from logicprob.inference.graph import TooLarge
from logicprob.inference.queries import Level
from logicprob.learning import findings
from logicprob.logic.clauses import Symbol, is_named, symbol
from logicprob.logic.knowledge import MAX_DEPTH
from logicprob.logic.statements import Statement
from logicprob.model.answers import Answer, from_log_odds
from logicprob.model.bounds import Bounds
from logicprob.model.solutions import instances, mentioned, unknowns
from logicprob.settings import PriorLike, Settings, TheoryLike
from logicprob.syntax.arguments import (
    Names,
    read_belief,
    read_domain,
    read_interval,
    read_item,
    read_names,
    read_rule,
    read_said,
    read_sentence,
    read_sentences,
    read_term,
)
from logicprob.syntax.bif import read_network
from logicprob.syntax.canonical import TRUE, from_form
from logicprob.syntax.declarations import closing
from logicprob.syntax.facts import read_facts
from logicprob.syntax.files import as_path, write_text
from logicprob.syntax.printer import shorten
from logicprob.syntax.problog import Query, read_program
from logicprob.syntax.script import DECLARATION, QUESTIONS, STATEMENTS, located, read_lines
from logicprob.syntax.seals import is_natural
from logicprob.syntax.sentences import SentenceLike, as_sentence, substitute
from logicprob.syntax.shorthands import uses_numbers
from logicprob.syntax.statements import Interval, Kind, Said, free_variables
from logicprob.syntax.tables import Ranking
from logicprob.syntax.trees import Node, Sentence, Term, all_of, room_to_recurse, walk

if TYPE_CHECKING:
    from logicprob.solvers.problem import Array

P = ParamSpec("P")
T = TypeVar("T")


@contextmanager
def _within_limits() -> Iterator[None]:
    try:
        with room_to_recurse(MAX_DEPTH, frames=6):
            yield
    except TooLarge:
        raise LimitExceeded("these statements are too tangled to weigh; retract some of them") from None


def _guarded(method: Callable[Concatenate["Reasoner", P], T]) -> Callable[Concatenate["Reasoner", P], T]:
    """Ctrl-C may land halfway through any bookkeeping, so that is then done again from the statements."""

    @wraps(method)
    def guarded(self: "Reasoner", /, *args: P.args, **kwargs: P.kwargs) -> T:
        restore = self._engine.checkpoint()
        try:
            with _within_limits():
                return method(self, *args, **kwargs)
        except KeyboardInterrupt:
            while True:
                with suppress(KeyboardInterrupt), _within_limits():
                    self._engine = restore()
                    break
            raise

    return guarded


class Reasoner:
    """Gives probabilities to first-order sentences: 1 or 0 for what is proved, beliefs for the rest.

    prior: "default", "paper", the path of a TOML file, or a dict of such a file's settings.
    theory: "Q" (Robinson arithmetic), "arithmetic" (with ^ and <), the path of a file of axioms, or its lines.
    level: "exact" counts worlds, 1, 2, … are rounds of the sum-of-squares relaxation, and "auto" counts while it can.
    solver: "newton", or "scs" for the same problems through cvxpy.
    discover: propose generalisations and learn rates unasked. The paper's prior does neither.
    memory: keep this many observations verbatim, and of older ones only what they taught.
    """

    @_within_limits()
    def __init__(
        self,
        prior: PriorLike = "default",
        theory: TheoryLike = None,
        level: Level = "auto",
        solver: str = "newton",
        discover: bool = True,
        memory: int | None = None,
    ) -> None:
        self._engine = Engine(Settings.read(prior, theory, level, solver, discover, memory))

    @_guarded
    def assume(self, *sentences: SentenceLike) -> None:
        """Take these as axioms: certain, and not evidence. Raises `Contradiction` if they are refuted."""
        self._add("assume", sentences)

    @_guarded
    def consider(self, *sentences: SentenceLike) -> None:
        """Keep these in mind. A quantified sentence then learns from evidence, and informs other answers."""
        self._add("consider", sentences)

    @_guarded
    def observe(self, *sentences: SentenceLike) -> float:
        """Condition on these, and return the probability that they had together just before."""
        engine, statements = self._read("observe", sentences)
        expected = engine.observe(statements).value
        self._engine = engine.forgetting()
        return expected

    @_guarded
    def observe_table(self, table: Any, name: str | None = None) -> int:
        """Observe a table with a row for each individual and a column for each predicate. Returns how many facts.

        It may be a DataFrame, the path of a CSV file, a list of dicts, a list of rows, or a dict of dicts.
        `name` heads the column of names, if that is not plain. Empty cells are unknown.
        """
        facts = read_facts(table, name, {str(symbol[0]) for symbol, _ in self.symbols()})
        self._add("observe", facts)
        self._engine = self._engine.forgetting()
        return len(facts)

    @_guarded
    def believe(
        self, sentence: SentenceLike, p: float | Interval, given: SentenceLike | None = None, each: Names = None
    ) -> None:
        """State a probability, or a range `(low, high)`, that holds before any observation.

        `each="x"` states it of every individual. Stating it again replaces it.
        """
        self.tell(read_belief(sentence, given, read_names(each))._replace(chance=read_interval(p)))

    @_guarded
    def domain(self, name: str, values: str | Iterable[str | int | Term]) -> None:
        """Make `name` a predicate that is true of just these: a list, a range, or text. Names in domains all differ."""
        self.tell(read_domain(name, values))

    @_guarded
    def define(
        self,
        head: SentenceLike | Sequence[SentenceLike],
        body: SentenceLike | None = None,
        p: float | Sequence[float] = 1,
        each: Names = None,
    ) -> None:
        """Add a cause: each instance whose body holds makes the head true with probability `p`, independently.

        The head's predicate then holds only where it is derived. The variables are x, y, z and those in `each`.
        With a list of heads and a list of probabilities, at most one head comes of each instance.
        """
        self.tell(read_rule(head, body, p, read_names(each)))

    @_guarded
    def close(self, predicate: str, share: float = 1) -> None:
        """Make the predicate false unless a statement says otherwise, or say what `share` of its cases are listed."""
        self.tell(closing(predicate, read_interval([share, share])[0]))

    @_guarded
    def include(self, path: str | PathLike[str]) -> list[Query]:
        """Add a `.bif` network or a `.pl` program, whole or not at all. Returns the program's queries."""
        file = as_path(path)
        if file.suffix.lower() not in saving.MODELS:
            raise LogicprobError(f"{file} is neither a .bif nor a .pl file; Reasoner.load reads a script")
        said, queries = (read_network(file), []) if file.suffix.lower() == ".bif" else read_program(file)
        other, known = self.copy(), {name for (name, _), _ in self.symbols()}
        if file.suffix.lower() == ".pl":
            other._engine.add(other._engine.knowledge.read([own for own in said if own.kind == "define"]))
            other._add("observe", [own.sentence for own in said if own.kind == "observe"])
        elif known.isdisjoint(node.name for node in walk(own.sentence for own in said)):
            other._engine.knowledge.add(other._engine.knowledge.read(said))  # the reader has checked it
        else:
            for own in said:
                other.tell(own)
        self._engine = other._engine.forgetting()
        return queries

    @_guarded
    def add_lemma(self, sentence: SentenceLike, premises: Iterable[SentenceLike]) -> None:
        """Record that the sentence follows from these standing statements. It is withdrawn with any of them."""
        listed = read_sentences(premises, "premises")
        self.tell(Said("lemma", as_sentence(sentence), all_of(listed) if listed else None))

    @_guarded
    def tell(self, said: Said) -> None:
        """Add a statement of any kind, such as `said` lists."""
        said = read_said(said)
        if unused := set(said.each).difference(each := free_variables(said.sentence, said.given, said.each)):
            raise LogicprobError(f"this is said for each {min(unused)}, but {min(unused)} is not in it")
        engine = self._engine.reading([said.sentence, said.given])
        statements = engine.knowledge.read([said._replace(each=each)])
        old = engine.knowledge.standing(statements[0].said) if said.kind in ("believe", "close", "domain") else None
        if old is not None and said.kind == "domain" and old.form is not statements[0].form:
            raise LogicprobError(f"{said.predicate} is a domain already; to change it, retract it first")
        if old is not None and said.kind != "domain":
            engine = engine.without([old]).reading([said.sentence, said.given])
        if said.kind == "tally":  # the learner reads these once, when it is made
            engine = engine.holding([*engine.statements, *statements])
        engine.add(statements)
        self._engine = engine.forgetting()

    @_guarded
    def retract(self, sentence: SentenceLike | Said, given: SentenceLike | None = None, each: Names = None) -> None:
        """Withdraw whatever was said of this sentence; with `given`, only what was believed on that condition.

        A domain or a `close` goes by its predicate's name, and a definition by its head, with its body as `given`.
        Each also goes by its whole line, such as "close Meets".
        """
        if isinstance(sentence, str) and given is None and DECLARATION.match(sentence):
            sentence = next(read_lines(f"retract {sentence}")).withdrawn()[0]
        if isinstance(sentence, Said):
            if (old := self._engine.knowledge.standing(read_said(sentence))) is None:
                raise LogicprobError(f"cannot retract `{shorten(str(sentence))}`, as it has not been said")
            self._engine = self._engine.without([old])
            return
        # Which names are variables may go unsaid, since the standing statements tell.
        usual = [statement.said.each for statement in self._engine.statements]
        found, slips = [], []
        for names in [read_names(each)] if each else dict.fromkeys([(), *usual]):
            try:
                found.append(self._engine.knowledge.about(read_belief(sentence, given, names)))
            except LogicprobError as slip:
                slips.append(slip)
        if not found:
            raise slips[0]
        if not (gone := {statement for statements in found for statement in statements}):
            raise LogicprobError(
                f"cannot retract {shorten(str(sentence))}: only a whole statement can be, and this is not one"
            )
        self._engine = self._engine.without(gone)

    def prob(self, sentence: SentenceLike, given: SentenceLike | None = None) -> float:
        """The probability of the sentence, as if `given` had been observed."""
        return self.answer(sentence, given).value

    @_guarded
    def answer(self, sentence: SentenceLike, given: SentenceLike | None = None) -> Answer:
        """What `prob` returns, with how it was reached."""
        engine, asked, conditions = self._question(sentence, given)
        return engine.answerer.probability(asked, conditions)

    @_guarded
    def follows(self, sentence: SentenceLike) -> float:
        """The probability that it is a consequence of what is certain: 1 with a proof, and 0 with a countermodel."""
        engine, asked, _ = self._question(sentence, None)
        truth, _, _, log_odds = engine.answerer.follows(asked)
        return float(truth) if truth is not None else from_log_odds(log_odds)

    def bounds(self, sentence: SentenceLike, given: SentenceLike | None = None) -> Interval:
        """The least and greatest probability in any distribution that fits the statements, with no prior."""
        return self.bounded(sentence, given)[:2]

    @_guarded
    def bounded(self, sentence: SentenceLike, given: SentenceLike | None = None) -> Bounds:
        """What `bounds` returns, with how it was reached."""
        engine, asked, conditions = self._question(sentence, given)
        return engine.answerer.bounds(asked, conditions)

    @_guarded
    def explain(self, sentence: SentenceLike, given: SentenceLike | None = None) -> Explanation:
        """The statements that prove or refute it, or else the hypotheses and observations that moved it."""
        return explain(*self._question(sentence, given))

    @_guarded
    def moments(self, sentences: Iterable[SentenceLike]) -> "Array":
        """The matrix of P(φ ∧ ψ) over `true` and these sentences."""
        engine, statements = self._read("consider", read_sentences(sentences, "sentences"))
        return engine.answerer.moments([TRUE, *(statement.form for statement in statements)])

    @_guarded
    def predict(self, term: str | int | Term, given: SentenceLike | None = None) -> dict[Any, float]:
        """The likely values of a term, likeliest first: a number for a numeral, and the name for a constant."""
        engine, conditions = self._read("observe", [] if given is None else [given], asked := read_term(term))
        return {_plain(value): chance for value, chance in engine.predict(asked, conditions).items()}

    @_guarded
    def likeliest(self, *items: SentenceLike | Term, given: SentenceLike | None = None) -> tuple[dict[str, Any], float]:
        """The likeliest joint values of these sentences and terms, by their text, and the probability of those.

        With no items, of everything finite that the statements leave open: the solution of a puzzle.
        """
        asked = [read_item(item, self.is_term) for item in items] or unknowns(self._engine.model)
        engine, conditions = self._read("observe", [] if given is None else [given], *asked)
        values, chance = engine.likeliest(asked, conditions)
        texts = [item if isinstance(item, str) else str(item) for item in items or asked]
        return dict(zip(texts, map(_plain, values), strict=True)), chance

    @_guarded
    def rank(self, sentence: SentenceLike, each: Names = "x", given: SentenceLike | None = None) -> dict[Any, float]:
        """The probability of the sentence for each named individual of whom the condition may hold, likeliest first."""
        asked = read_belief(sentence, given, names := read_names(each))
        if len(names) != 1 or not free_variables(asked.sentence, asked.given, names):
            raise LogicprobError("ranking takes a sentence with one free variable, as in `rank Guilty(x)`")
        atoms = [node for node in mentioned(self._engine.model) if node.op == "atom" and node.name != "<"]
        numerals = [arg for atom in atoms for arg in atom.args if is_natural(arg)]
        chances: dict[Any, float] = {}
        for who in dict.fromkeys([*self.individuals(), *sorted(numerals, key=_plain)]):
            values = {names[0]: who}
            condition = None if asked.given is None else substitute(asked.given, values)
            with suppress(*[Contradiction] * (condition is not asked.given)):
                chances[_plain(who)] = self.prob(substitute(asked.sentence, values), condition)
        return dict(sorted(chances.items(), key=lambda pair: -round(pair[1], 12)))

    @_guarded
    def instances(self, query: Sentence) -> list[Sentence]:
        """What a ProbLog query with variables asks about: those of its instances that the definitions might derive."""
        return instances(self._engine.model, query)

    def is_term(self, name: str, arity: int) -> bool:
        """Whether the statements use it as a constant or a function."""
        return ((name, arity), False) in self.symbols()

    def calculates(self, *sentences: Sentence) -> bool:
        """Whether +, *, ^ and < would be worked out on numerals in a question with these."""
        return "<" in self._engine.settings.theory.computed or uses_numbers(sentences)

    @_guarded
    def hypotheses(self) -> Ranking:
        """What was considered or discovered, with probabilities, likeliest first."""
        found = self._engine.hypotheses(None)
        weighed = [(statement, self._engine.answerer.probability(statement, []).value) for statement in found]
        listed = [(s.sentence, p) for s, p in weighed if 0 < p < 1 or self._engine.knowledge.standing(s.said)]
        return Ranking(sorted(listed, key=lambda pair: -pair[1]))

    @_guarded
    def hypotheses_near(self, sentence: SentenceLike) -> list[Sentence]:
        """Those that share a symbol with the sentence, even through others. They are not weighed."""
        engine, [asked] = self._read("consider", [sentence])
        return [found.sentence for found in engine.hypotheses(asked.form)]

    @_guarded
    def rates(self) -> list[findings.Rate]:
        """How often each observed predicate holds, overall and in the contexts that make a difference."""
        found = [] if self._engine.learner is None else findings.rates(self._engine.learner)
        return [rate for rate in found if not self._engine.knowledge.groups.governs(symbol(rate.sentence))]

    @_guarded
    def premises(self, sentence: SentenceLike) -> list[Sentence]:
        """The axioms, assumptions and observations from which a proof of the sentence might start."""
        engine, [asked] = self._read("observe", [sentence])
        groups = engine.knowledge.groups
        parts = [part for group in groups.around([asked.form]) for part in group.parts]
        facts = {part.statement: None for part in sorted(parts + groups.scope([asked.form]).background) if part.is_fact}
        return [from_form(statement.form) if statement.kind == "believe" else statement.sentence for statement in facts]

    def statements(self) -> list[tuple[str, Sentence]]:
        """What has been said and not retracted, in order: ("assume", φ), ("observe", ψ) and so on."""
        return [(statement.kind, statement.sentence) for statement in self._engine.statements]

    def said(self) -> list[Said]:
        """The same in full, with the numbers and conditions of beliefs. Each prints as a line of a script."""
        return [statement.said for statement in self._engine.statements]

    @_guarded
    def has_said(self, said: Said) -> bool:
        """Whether this statement stands already, or one that it would repeat."""
        return self._engine.knowledge.standing(read_said(said)) is not None

    def symbols(self) -> KeysView[tuple[Symbol, bool]]:
        """Each name in the statements with its arity, and whether it is a predicate."""
        return self._engine.knowledge.roles.keys()

    def individuals(self) -> list[Term]:
        """The constants in the statements, and the numerals that something is said of."""
        nodes = list(
            walk(sentence for said in self.said() for sentence in (said.sentence, said.given) if sentence is not None)
        )
        numerals = [arg for node in nodes if node.op == "atom" for arg in node.args if arg.op == "numeral"]
        return list(filter(is_named, nodes)) + list(dict.fromkeys(numerals))

    def checkpoint(self) -> Callable[[], "Reasoner"]:
        """A function that makes a copy of the reasoner as it is now. Until it is called, it costs nothing."""
        restore = self._engine.checkpoint()

        @_within_limits()
        def restored() -> Reasoner:
            other = Reasoner.__new__(Reasoner)
            other._engine = restore()
            return other

        return restored

    def settings(self) -> dict[str, Any]:
        """The arguments that would make a reasoner like this one."""
        return self._engine.settings.arguments()

    @_guarded
    def copy(self, /, **settings: Any) -> "Reasoner":
        """An independent reasoner with the same statements, and the same settings but for those given."""
        if not settings:
            return self.checkpoint()()
        other = Reasoner(**self.settings() | settings)
        for said in self.said():
            other.tell(said)
        return other

    def save(self, path: str | PathLike[str]) -> None:
        """Write the settings and statements as a script. The file is replaced whole or not at all."""
        write_text(as_path(path), saving.script(self.settings(), self.said()))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Reasoner":
        """The reasoner that a saved file, a script, a network or a program describes. Its questions are skipped."""
        reasoner = cls()
        if as_path(path).suffix.lower() in saving.MODELS:
            reasoner.include(path)
            return reasoner
        for line in saving.read_script(path):
            with located(str(path), line):
                if line.command == "format":
                    reasoner = cls()
                elif line.command == "set":
                    reasoner = reasoner.copy(**dict([line.setting(Path(path).parent)]))
                elif line.command == "retract":
                    reasoner.retract(*line.withdrawn())
                elif line.command in STATEMENTS:
                    reasoner.tell(line.said())
                elif line.command not in (*QUESTIONS, "end"):
                    raise line.whole().expected("a setting, a statement or a question")
        return reasoner

    def _read(self, kind: Kind, sentences: Iterable[SentenceLike], *others: Node) -> tuple[Engine, list[Statement]]:
        """With the engine that can read them, and the `others` too."""
        read = list(map(read_sentence, sentences))
        engine = self._engine.reading([*read, *others])
        return engine, engine.read(kind, *read)

    def _add(self, kind: Kind, sentences: Iterable[SentenceLike]) -> None:
        engine, statements = self._read(kind, sentences)
        engine.add(statements)
        self._engine = engine

    def _question(
        self, sentence: SentenceLike, given: SentenceLike | None
    ) -> tuple[Engine, Statement, list[Statement]]:
        engine, (asked, *conditions) = self._read("observe", (sentence,) if given is None else (sentence, given))
        return engine, asked, conditions


def _plain(value: Term | bool) -> Any:
    """A truth value, a whole number, a name, or a float for a decimal."""
    if isinstance(value, bool):
        return value
    return value.name if isinstance(value.name, int | str) else float(value.name)
