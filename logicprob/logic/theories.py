"""Background theories: axioms, and which operations on numerals are worked out."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from os import PathLike
from pathlib import Path

from logicprob.errors import LogicprobError, ParseError
from logicprob.logic.arithmetic import COMPUTABLE, Computed
from logicprob.syntax.script import read_lines, read_text
from logicprob.syntax.trees import Sentence

BUILT_IN = ("Q", "arithmetic")


@dataclass(frozen=True)
class Theory:
    axioms: tuple[Sentence, ...] = ()  # of arithmetic
    assumptions: tuple[Sentence, ...] = ()  # the user's own, which act as if assumed
    computed: Computed = frozenset()


def load_theory(name: str | PathLike[str] | None) -> Theory:
    if name is None:
        return Theory()
    if isinstance(name, str) and name in BUILT_IN:
        return _built_in(name)
    if not isinstance(name, str | PathLike) or not Path(name).is_file():
        raise LogicprobError(f"theory must be {', '.join(BUILT_IN)} or the path of a file, not {name!r}")
    try:
        return _read(read_text(Path(name)))
    except ParseError as error:
        raise LogicprobError(f"in the theory {name}, {error}") from error


@cache
def _built_in(name: str) -> Theory:
    theory = _read(files("logicprob.priors").joinpath(f"{name}.logic").read_text(encoding="utf-8"))
    return Theory(theory.axioms + theory.assumptions, (), theory.computed)


def _read(text: str) -> Theory:
    """A line is `assume φ` or just `φ`, `compute` with operators, or `include` with a built-in theory."""
    axioms: list[Sentence] = []
    assumptions: list[Sentence] = []
    computed: set[str] = set()
    for line in read_lines(text):
        if line.command == "compute" and COMPUTABLE.issuperset(line.words()):
            computed.update(line.words())
        elif line.command == "include" and line.plain() in BUILT_IN:
            included = _built_in(line.plain())
            axioms += included.axioms
            computed |= included.computed
        else:
            assumptions.append((line if line.command == "assume" else line.whole()).sentence())
    return Theory(tuple(axioms), tuple(assumptions), frozenset(computed))
