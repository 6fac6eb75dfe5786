"""Background theories: axioms, and which operations on numerals are worked out."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from os import PathLike
from os.path import isfile
from pathlib import Path

from logicprob.errors import LogicprobError, ParseError
from logicprob.logic.arithmetic import COMPUTABLE, SOLVED, Computed
from logicprob.syntax.files import read_text
from logicprob.syntax.script import read_lines
from logicprob.syntax.trees import Sentence

BUILT_IN = ("Q", "arithmetic")


@dataclass(frozen=True)
class Theory:
    axioms: tuple[Sentence, ...] = ()  # of arithmetic
    assumptions: tuple[Sentence, ...] = ()  # the user's own, which act as if assumed
    computed: Computed = frozenset()
    source: str | tuple[str, ...] | None = None  # its name if it is built in, and otherwise its lines
    is_standard: bool = False  # whether it is the natural numbers, so that whatever is shown true of them is proved
    plain: "Theory | None" = None  # what it was before the statements came to use numbers

    def calculating(self) -> "Theory":
        """With +, *, ^ and < worked out on numerals, as they are once a range, a count or the like is used."""
        computed = self.computed | COMPUTABLE | {SOLVED}
        return self if computed == self.computed else replace(self, computed=computed, plain=self)


def load_theory(name: str | PathLike[str] | Sequence[str] | None) -> Theory:
    if name is None:
        return Theory()
    if isinstance(name, str) and name in BUILT_IN:
        return _built_in(name)
    if isinstance(name, list | tuple) and all(isinstance(line, str) for line in name):
        text = "\n".join(name)
    elif isinstance(name, str | PathLike) and isfile(name):
        text = read_text(Path(name))
    else:
        raise LogicprobError(f"theory must be {', '.join(BUILT_IN)} or the path of a file, not {str(name)!r}")
    try:
        return _read(text)
    except ParseError as error:
        raise LogicprobError(f"in the theory {name}, {error}") from error


@cache
def _built_in(name: str) -> Theory:
    theory = _read(files("logicprob.priors").joinpath(f"{name}.logic").read_text(encoding="utf-8"))
    return Theory(theory.axioms + theory.assumptions, (), theory.computed | {SOLVED}, name, name == "arithmetic")


def _read(text: str) -> Theory:
    """A line is `assume φ` or just `φ`, `compute` with operators, or `include` with a built-in theory."""
    axioms: list[Sentence] = []
    assumptions: list[Sentence] = []
    computed: set[Hashable] = set()
    is_standard = False
    for line in read_lines(text):
        if line.command == "compute" and COMPUTABLE.issuperset(line.words()):
            computed.update(line.words())
        elif line.command == "include" and line.plain() in BUILT_IN:
            included = _built_in(line.plain())
            axioms += included.axioms
            computed |= included.computed
            is_standard |= included.is_standard
        else:
            assumptions.append((line if line.command == "assume" else line.whole()).sentence())
    source = tuple(line.whole().plain() for line in read_lines(text))
    return Theory(tuple(axioms), tuple(assumptions), frozenset(computed), source, is_standard)
