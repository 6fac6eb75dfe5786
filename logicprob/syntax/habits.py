"""The notation of Prolog, ProbLog and BIF, with how the same is said here. For text that could not be read."""

import re

from logicprob.syntax.names import QUOTED

_OURS = {
    r"::": "in place of `0.3::rain`, write `define 0.3 Rain`, or `believe 0.3 Rain` if it may have other causes",
    r":-|<-(?![>0-9])": "in place of `wet(X) :- rain, out(X)`, write `define Wet(x) if Rain & Out(x)`",
    r"\\\+": r"in place of `\+ rain`, write `~Rain`",
    r"^query\(": "in place of `query(rain)`, write `prob Rain`; `load` reads a whole .pl file",
    r"^evidence\(": "in place of `evidence(rain, false)`, write `observe ~Rain`",
    r"^variable\s": "for a variable with states, write `assume weather in {sun, rain}`; `load` reads a whole .bif file",
    r"^probability\s*\(": "for a row of a table, write `believe 0.9 grass = wet given weather = rain`",
    r"^network\s": "`load` reads a whole .bif file",
    r"\w\s*%\s*\w": "for a remainder, write `n mod 2`",
    r"\bin\s*\[": "for a set, write `{a, b}` or `1..6`",
}


def translation(text: str) -> str:
    """What to add to an error's message, which is nothing unless the text has such notation."""
    code = re.sub(rf"{QUOTED}|#.*", "", text)
    return "".join(f"; {ours}" for theirs, ours in _OURS.items() if re.search(theirs, code))
