"""Prolog's and ProbLog's notation, with how the same is said here. For text that could not be read."""

import re

from logicprob.syntax.names import QUOTED

_OURS = {
    r"::": "in place of `0.3::rain`, write `believe 0.3 Rain`",
    r":-": "in place of `wet(X) :- rain, out(X)`, write `assume forall x. Rain & Out(x) -> Wet(x)`",
    r"\\\+": r"in place of `\+ rain`, write `~Rain`",
    r"^query\(": "in place of `query(rain)`, write `prob Rain`",
    r"^evidence\(": "in place of `evidence(rain, false)`, write `observe ~Rain`",
}


def translation(text: str) -> str:
    """What to add to an error's message, which is nothing unless the text has such notation."""
    code = re.sub(rf"{QUOTED}|#.*", "", text)
    return "".join(f"; {ours}" for theirs, ours in _OURS.items() if re.search(theirs, code))
