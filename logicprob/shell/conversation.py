"""A session with someone there to read it: observations say how surprising they were, and what they moved."""

from collections.abc import Iterator
from math import log2
from time import process_time

from logicprob.shell.session import Reply, Session, remark
from logicprob.syntax.printer import excerpt, number
from logicprob.syntax.script import Line
from logicprob.syntax.trees import Sentence

_SHOWN = 3
_NOTICEABLE = 0.005
_PATIENCE = 0.4  # seconds


class Conversation(Session):
    def __init__(self) -> None:
        super().__init__()
        self.costly: set[Sentence] = set()  # hypotheses that are no longer followed
        self.chances: dict[Sentence, float] = {}  # of those weighed since the last change

    def run(self, line: Line) -> Iterator[Reply]:
        if line.command != "observe":
            self.chances = {}
        return super().run(line)

    def state(self, line: Line) -> list[Reply] | None:
        if line.command != "observe" or self.files:
            return super().state(line)
        sentence = line.sentence()
        near = [said for said in self.reasoner.hypotheses_near(sentence) if said not in self.costly]
        known, self.chances = self.chances, {}
        before = self.weighed(near, known)
        expected = self.reasoner.observe(sentence)
        self.chances = self.weighed(list(before), {said: p for said, p in before.items() if p in (0, 1)})
        lines = ["no surprise: that was certain" if expected == 1 else _surprise(expected)]
        if len(self.chances) < len(near):
            self.costly.update(near)
            lines.append("  the hypotheses are now too slow to weigh at each step; ask for them, or watch one")
        else:
            lines += _moves([(said, old, self.chances[said]) for said, old in before.items() if 0 < old < 1])
        return [remark(line, "\n".join(lines))]

    def weighed(self, hypotheses: list[Sentence], known: dict[Sentence, float]) -> dict[Sentence, float]:
        """Their probabilities, or none if that takes longer than anyone wants to wait for a remark."""
        chances, deadline = {}, process_time() + _PATIENCE
        for said in hypotheses:
            chances[said] = known[said] if said in known else self.reasoner.prob(said)
            if process_time() > deadline:
                return {}
        return chances


def _moves(moves: list[tuple[Sentence, float, float]]) -> list[str]:
    return [
        f"  {excerpt(said)}   {number(old)} → {number(new)}"
        for said, old, new in sorted(moves, key=lambda move: -abs(move[2] - move[1]))[:_SHOWN]
        if abs(new - old) > _NOTICEABLE or new in (0, 1)
    ]


def _surprise(probability: float) -> str:
    if not probability:
        return "one more case of a closed predicate"
    return f"surprise {-log2(probability):.3g} bits (it had probability {number(probability)})"
