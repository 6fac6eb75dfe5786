"""The command language that scripts and the REPL share."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from logicprob import saving
from logicprob.errors import Contradiction, LimitExceeded, LogicprobError
from logicprob.reasoner import Reasoner
from logicprob.shell.help import help_text
from logicprob.syntax.printer import number
from logicprob.syntax.script import COMMANDS, STATEMENTS, Line, located
from logicprob.syntax.sentences import substitute
from logicprob.syntax.statements import subject
from logicprob.syntax.trees import Sentence, apply, as_term

Question = tuple[Sentence, Sentence | None]

MAX_ANSWERS = 10_000  # to one `for each`
_UNDOABLE = 1000
_SLACK = 1e-9  # for rounding, when `expect` names anything but 0 or 1
_CHANGING = (*STATEMENTS, "retract", "set", "load", "format", "think")
_SEVERAL_STEPS = ("load", "observe")
_TABLES, _PROBLEMS = (".csv", ".tsv"), (".p", ".ax", ".tptp", ".cnf", ".dimacs")


class Reply(NamedTuple):
    """One answer. `failed` is the range that an `expect` wanted and did not get. A remark has only `text`."""

    line: int
    command: str
    sentence: str = ""
    value: Any = None
    method: str = ""
    failed: str = ""
    text: str = ""
    condition: str = ""


def remark(line: Line, text: str) -> Reply:
    return Reply(line.number, line.command, text=text)


def value_text(value: str | float) -> str:
    return str(as_term(value) if isinstance(value, str) else value)


class Session:
    def __init__(self) -> None:
        self.reasoner = Reasoner()
        self.past: deque[tuple[str, Callable[[], Reasoner]]] = deque(maxlen=_UNDOABLE)
        self.watched: list[Question] = []
        self.files: list[Path] = []  # being run, innermost last

    def run(self, line: Line) -> Iterator[Reply]:
        """A command that fails, or is interrupted, changes nothing."""
        if line.command not in _CHANGING:
            yield from self.dispatch(line)
        else:
            restore = self.reasoner.checkpoint()
            try:
                replies = list(self.dispatch(line))
            except BaseException:
                if line.command in _SEVERAL_STEPS:  # the others undo themselves
                    self.reasoner = restore()
                raise
            self.past.append((line.whole().plain(), restore))
            yield from replies
        if line.command in (*_CHANGING, "undo"):
            yield from self.show_watched(line)

    def dispatch(self, line: Line) -> Iterator[Reply]:
        if line.command not in COMMANDS:
            raise line.unknown()
        yield from getattr(self, "state" if line.command in STATEMENTS else f"do_{line.command}")(line) or ()

    def path(self, line: Line) -> Path:
        """A file that a script names is looked for beside the script."""
        name = line.plain().strip("\"'“”")
        if not name or not name.isprintable():
            raise line.error("expected the name of a file")
        return self.folder / (Path.home() / name[2:] if name.startswith("~/") else name)

    @property
    def folder(self) -> Path:
        return self.files[-1].parent if self.files else Path()

    def state(self, line: Line) -> list[Reply] | None:
        self.reasoner.tell(line.said())
        return None

    def do_retract(self, line: Line) -> None:
        self.reasoner.retract(*line.withdrawn())

    def do_set(self, line: Line) -> None:
        self.reasoner = self.reasoner.copy(**dict([line.setting(self.folder)]))

    def do_format(self, line: Line) -> Iterator[Reply]:
        saving.check_format(line)
        if count := len(self.reasoner.said()):
            yield remark(line, f"a saved file starts afresh; undo brings back the {count:,} earlier statements")
        self.reasoner = Reasoner()

    def do_end(self, line: Line) -> None:
        line.finish()  # it only shows that a saved file is whole

    def do_undo(self, line: Line) -> Iterator[Reply]:
        line.finish()
        if not self.past:
            raise LogicprobError("there is nothing to undo")
        text, restore = self.past[-1]
        self.reasoner = restore()
        self.past.pop()
        yield remark(line, f"undid: {text}")

    def do_save(self, line: Line) -> None:
        path = self.path(line)
        if path.suffix.lower() in (*_TABLES, *_PROBLEMS, *saving.MODELS) or any(
            path.resolve() == file.resolve() for file in self.files
        ):
            raise line.error(f"saving here would overwrite what is not a saved file; try {path.stem}-saved.logic")
        self.reasoner.save(path)

    def do_load(self, line: Line) -> Iterator[Reply]:
        path = self.path(line)
        if path.suffix.lower() in _TABLES:
            yield remark(line, f"observed {self.reasoner.observe_table(path):,} facts")
        elif path.suffix.lower() in saving.MODELS:
            yield from self.load_model(path)
        elif path.suffix.lower() in _PROBLEMS:
            from logicprob.proving import read_problem  # few scripts need it

            problem = read_problem(path)
            self.reasoner.assume(*problem.axioms)
            self.reasoner.consider(*problem.conjectures)
        elif any(path.resolve() == file.resolve() for file in self.files):
            raise LogicprobError(f"{path} loads itself")
        else:
            lines = saving.read_script(path)
            self.files.append(path)
            try:
                for inner in lines:
                    if inner.command in ("quit", "exit"):
                        break
                    with located(str(path), inner):
                        yield from self.dispatch(inner)
            finally:
                self.files.pop()

    def load_model(self, path: Path) -> Iterator[Reply]:
        """Add a network or a ProbLog program, and answer its queries."""
        for query in self.reasoner.include(path):
            for sentence in self.reasoner.instances(query.sentence):
                answer = self.reasoner.answer(sentence)
                yield Reply(query.line, "prob", str(sentence), answer.value, answer.method)

    def do_list(self, line: Line) -> list[Reply]:
        line.finish()
        usual = Reasoner().settings()
        lines = [
            saving.setting(name, value) for name, value in self.reasoner.settings().items() if value != usual[name]
        ]
        lines += map(str, self.reasoner.said())
        return [remark(line, "\n".join(lines) or "nothing has been said")]

    def do_help(self, line: Line) -> list[Reply]:
        return [remark(line, help_text(line.plain().lower()))]

    def questions(self, line: Line) -> list[Question]:
        """With `for each`, one about each individual that has been named."""
        asked, given, each = line.subject()
        names = (self.reasoner.individuals() or [apply("someone")]) if each else []
        if len(names) ** len(each) > MAX_ANSWERS:
            raise LimitExceeded(f"`for each` gives at most {MAX_ANSWERS:,} answers; name some of the individuals")
        if not each:
            return [(asked, given)]
        choices = [dict(zip(each, chosen, strict=True)) for chosen in product(names, repeat=len(each))]
        return [(substitute(asked, values), None if given is None else substitute(given, values)) for values in choices]

    def answers(self, questions: list[Question], ask: Callable[..., Any]) -> Iterator[tuple[str, Any]]:
        for question in questions:
            try:
                yield subject(*question), ask(*question)
            except Contradiction:
                if len(questions) == 1:
                    raise  # among many, those of whom the condition is false are just left out

    def do_prob(self, line: Line) -> Iterator[Reply]:
        for read, answer in self.answers(self.questions(line), self.reasoner.answer):
            yield Reply(line.number, line.command, read, answer.value, answer.method)

    def do_bounds(self, line: Line) -> Iterator[Reply]:
        for read, (low, high, method) in self.answers(self.questions(line), self.reasoner.bounded):
            yield Reply(line.number, line.command, read, [low, high], method)
            if (low, high) == (0, 1) and {"observe", "believe"} <= {kind for kind, _ in self.reasoner.statements()}:
                yield remark(line, "  with no independence assumed, even an unrelated observation may go with anything")

    def do_expect(self, line: Line) -> Iterator[Reply]:
        (low, high), rest = line.interval()
        slack = 0 if low == 1 or high == 0 else _SLACK
        wanted = line.text[line.start : rest.start].strip()
        for reply in self.do_prob(rest):
            yield reply._replace(failed="" if low - slack <= reply.value <= high + slack else wanted)

    def do_follows(self, line: Line) -> Iterator[Reply]:
        sentence = line.sentence()
        chance = self.reasoner.follows(sentence)
        yield Reply(line.number, line.command, str(sentence), chance, text=f"P({sentence} follows) = {number(chance)}")

    def do_explain(self, line: Line) -> Iterator[Reply]:
        why = self.reasoner.explain(*line.question())
        yield Reply(line.number, line.command, str(why.sentence), why.probability, why.answer.method, text=str(why))

    def do_predict(self, line: Line) -> Iterator[Reply]:
        term, given = line.term()
        condition = "" if given is None else f" given {given}"
        yield Reply(line.number, line.command, str(term), self.reasoner.predict(term, given), condition=condition)

    def do_likeliest(self, line: Line) -> Iterator[Reply]:
        items, given = line.items(self.reasoner.is_term)
        values, chance = self.reasoner.likeliest(*items, given=given)
        rows = [
            f"{text} = {value_text(value)}" if not isinstance(value, bool) else f"{text} is {str(value).lower()}"
            for text, value in values.items()
        ]
        text = "\n".join([*rows, f"together with probability {number(chance)}"]) if rows else "nothing finite is open"
        yield Reply(line.number, line.command, line.plain(), {"values": values, "probability": chance}, text=text)

    def do_rank(self, line: Line) -> Iterator[Reply]:
        sentence, given, each = line.ranked()
        for name, chance in self.reasoner.rank(sentence, each, given).items():
            values = {each[0]: name}
            read = subject(substitute(sentence, values), None if given is None else substitute(given, values))
            yield Reply(line.number, line.command, read, chance)

    def do_hypotheses(self, line: Line) -> list[Reply]:
        line.finish()
        found = [Reply(line.number, line.command, str(said), chance) for said, chance in self.reasoner.hypotheses()]
        return found or [remark(line, "nothing has been considered or discovered")]

    def do_rates(self, line: Line) -> list[Reply]:
        line.finish()
        found = [Reply(line.number, line.command, rate.subject(), rate.probability) for rate in self.reasoner.rates()]
        return found or [remark(line, "no predicate has been observed of two individuals")]

    def do_watch(self, line: Line) -> Iterator[Reply]:
        if line.plain():
            yield from self.do_prob(line)
            self.watched = list(dict.fromkeys(self.watched + self.questions(line)))
        else:
            yield from self.show_watched(line) if self.watched else [remark(line, "nothing is being watched")]

    def do_unwatch(self, line: Line) -> None:
        gone = self.questions(line) if line.plain() else self.watched
        if line.plain() and not set(gone) & set(self.watched):
            raise line.error("this is not being watched")
        self.watched = [question for question in self.watched if question not in gone]

    def show_watched(self, line: Line) -> Iterator[Reply]:
        for question in self.watched:
            try:
                answer = self.reasoner.answer(*question)
                yield Reply(line.number, "watch", subject(*question), answer.value, answer.method)
            except LogicprobError as error:  # the statement stands, whatever becomes of this question
                yield remark(line, f"P({subject(*question)}) has no answer: {error}")

    def do_suggest(self, line: Line) -> list[Reply]:
        from logicprob.agents import best_question

        ranked = best_question(self.reasoner, line.sentence(), None)[:5]
        found = [Reply(line.number, line.command, str(question), bits) for question, bits in ranked if bits > 1e-9]
        return found or [remark(line, "no observation that comes to mind would tell anything about it")]

    def do_think(self, line: Line) -> Iterator[Reply]:
        from logicprob.proving import think

        if think(self.reasoner, line.sentence()) is None:
            yield remark(line, "no proof was found either way")
        yield from self.do_prob(line)
