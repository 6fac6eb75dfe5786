"""The command language that scripts and the REPL share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from logicprob.reasoner import Reasoner
from logicprob.syntax.script import Line

_NUMBER = r"(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?%?"
_RANGE = rf"({_NUMBER})(?:\s*\.\.\s*({_NUMBER}))?\s"
_SLACK = 1e-9  # for rounding, when `expect` names anything but 0 or 1
SETTINGS = ("prior", "theory", "level", "solver", "discover")
_WORDS: dict[str, Any] = {"true": True, "false": False, "none": None}


class Reply(NamedTuple):
    """One answer. `failed` is the range that an `expect` wanted and did not get."""

    line: int
    command: str
    sentence: str
    value: float | dict[int | str, float]
    method: str = ""
    failed: str = ""


class Session:
    def __init__(self) -> None:
        self.settings: dict[str, Any] = {}
        self.reasoner = Reasoner()

    def run(self, line: Line) -> list[Reply]:
        if line.command not in COMMANDS:
            raise line.whole().error(f"expected a command: {', '.join(COMMANDS)}")
        return COMMANDS[line.command](self, line) or []

    def set(self, line: Line) -> None:
        """set NAME VALUE: change prior, theory, level, solver or discover"""
        self.reasoner = self.reasoner.copy(**dict([line.setting(Path())]))

    def assume(self, line: Line) -> None:
        """assume φ: take φ as an axiom, which is certain and is not evidence"""
        self.reasoner.assume(line.sentence())

    def consider(self, line: Line) -> None:
        """consider φ: keep φ in mind as a hypothesis"""
        self.reasoner.consider(line.sentence())

    def observe(self, line: Line) -> None:
        """observe φ: learn that φ is true, as evidence"""
        self.reasoner.observe(line.sentence())

    def retract(self, line: Line) -> None:
        """retract φ: withdraw what was said of φ"""
        self.reasoner.retract(line.sentence())

    def prob(self, line: Line) -> list[Reply]:
        """prob φ [given ψ]: the probability of φ"""
        return [Reply(line.number, line.command, *self.ask(line))]

    def ask(self, line: Line) -> tuple[str, float, str]:
        asked, given, _ = line.subject()
        return str(asked) if given is None else f"{asked} given {given}", *self.reasoner.answer(asked, given)[:2]

    def predict(self, line: Line) -> list[Reply]:
        """predict TERM: the likely values of a term"""
        term = line.term()
        return [Reply(line.number, line.command, str(term), self.reasoner.predict(term))]

    def hypotheses(self, line: Line) -> list[Reply]:
        """hypotheses: what is considered or has been discovered, likeliest first"""
        line.take("$", "nothing after hypotheses")
        return [Reply(line.number, line.command, str(said), chance) for said, chance in self.reasoner.hypotheses()]

    def rates(self, line: Line) -> list[Reply]:
        """rates: how often each observed predicate holds"""
        line.take("$", "nothing after rates")
        return [Reply(line.number, line.command, rate.subject(), rate.probability) for rate in self.reasoner.rates()]

    def expect(self, line: Line) -> list[Reply]:
        """expect LOW..HIGH φ [given ψ]: like prob, and fails the run unless the answer is in that range"""
        match, rest = line.take(_RANGE, "a probability or a range, such as 0.3 or 0.2..0.5")
        low, high = _probability(match[1]), _probability(match[2] or match[1])
        if not 0 <= low <= high <= 1:
            raise line.error("expected probabilities from 0 to 1, the lower first")
        read, value, method = self.ask(rest)
        slack = 0 if low == 1 or high == 0 else _SLACK
        failed = "" if low - slack <= value <= high + slack else match[0].strip()
        return [Reply(line.number, line.command, read, value, method, failed)]


def _probability(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


COMMANDS: dict[str, Callable[[Session, Line], list[Reply] | None]] = {
    "assume": Session.assume,
    "consider": Session.consider,
    "observe": Session.observe,
    "retract": Session.retract,
    "prob": Session.prob,
    "predict": Session.predict,
    "hypotheses": Session.hypotheses,
    "rates": Session.rates,
    "expect": Session.expect,
    "set": Session.set,
}
