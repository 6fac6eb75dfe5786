"""A session with someone there to read it: observations say how surprising they were, and what they moved."""

from math import log2

from logicprob.shell.session import Reply, Session, remark
from logicprob.syntax.printer import excerpt, number
from logicprob.syntax.script import Line

_SHOWN = 3
_NOTICEABLE = 0.005


class Conversation(Session):
    def state(self, line: Line) -> list[Reply] | None:
        if line.command != "observe" or self.files:
            return super().state(line)
        sentence = line.sentence()
        before = self.reasoner.hypotheses(about=sentence)
        # Tried as a condition first, so that an interruption while these are weighed leaves nothing half done.
        expected = self.reasoner.prob(sentence)
        moves = [(said, old, self.reasoner.prob(said, given=sentence)) for said, old in before if expected]
        self.reasoner.observe(sentence)
        moves.sort(key=lambda move: -abs(move[2] - move[1]))
        lines = ["no surprise: that was certain" if expected == 1 else _surprise(expected)]
        lines += [
            f"  {excerpt(said)}   {number(old)} → {number(new)}"
            for said, old, new in moves[:_SHOWN]
            if abs(new - old) > _NOTICEABLE or (new in (0, 1) and new != old)
        ]
        return [remark(line, "\n".join(lines))]


def _surprise(probability: float) -> str:
    return f"surprise {-log2(probability):.3g} bits (it had probability {number(probability)})"
