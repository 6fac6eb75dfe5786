"""What Python callers pass for the parts of a statement, checked."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

from logicprob.errors import LogicprobError
from logicprob.syntax.parser import check_nesting
from logicprob.syntax.script import variable_names
from logicprob.syntax.sentences import SentenceLike, as_open, as_sentence
from logicprob.syntax.statements import Interval, Said
from logicprob.syntax.trees import Sentence

Names = str | Iterable[str] | None


def read_sentence(sentence: SentenceLike) -> Sentence:
    if isinstance(sentence, str):
        check_nesting(sentence)
    return as_sentence(sentence)


def read_names(each: Names) -> tuple[str, ...]:
    return variable_names(each if isinstance(each, str) else " ".join(each)) if each else ()


def read_belief(sentence: SentenceLike, given: SentenceLike | None, each: tuple[str, ...]) -> Said:
    return Said("believe", as_open(sentence, each), None if given is None else as_open(given, each), each)


def read_interval(p: Any) -> Interval:
    ends = list(p) if isinstance(p, tuple | list) else [p, p]
    if len(ends) != 2 or not all(isinstance(end, Real) for end in ends) or not 0 <= ends[0] <= ends[1] <= 1:
        raise LogicprobError(f"a probability is a number from 0 to 1, or a pair (low, high) of them, not {p!r}")
    return abs(float(ends[0])), abs(float(ends[1]))
