"""What Python callers pass for the parts of a statement, checked."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

from logicprob.errors import ArgumentError, LogicprobError, brief_repr
from logicprob.syntax.parser import check_nesting, parse_term
from logicprob.syntax.script import variable_names
from logicprob.syntax.sentences import SentenceLike, as_open
from logicprob.syntax.statements import Interval, Said
from logicprob.syntax.trees import Sentence, Term, as_term

Names = str | Iterable[str] | None


def read_sentence(sentence: SentenceLike, each: tuple[str, ...] = ()) -> Sentence:
    if isinstance(sentence, str):
        check_nesting(sentence)
    return as_open(sentence, each)


def read_sentences(sentences: SentenceLike | Iterable[SentenceLike], argument: str) -> list[Sentence]:
    """One sentence stands for a list of one, since text would otherwise be read letter by letter."""
    listed = [sentences] if isinstance(sentences, str | Sentence) else sentences
    if not isinstance(listed, Iterable):
        raise ArgumentError.of(argument, "a list of sentences", sentences)
    return list(map(read_sentence, listed))


def read_term(term: str | int | Term) -> Term:
    return parse_term(term) if isinstance(term, str) else as_term(term)


def read_said(said: Said) -> Said:
    if not isinstance(said, Said) or not isinstance(said.sentence, Sentence):
        raise ArgumentError.of(
            "said", "a statement such as said() lists", said, "for a sentence, call assume or observe"
        )
    return said


def read_names(each: Names) -> tuple[str, ...]:
    names = [] if not each else list(each) if isinstance(each, Iterable) and not isinstance(each, str) else [each]
    if not all(isinstance(name, str) for name in names):
        raise ArgumentError.of("each", 'names of variables, such as "x" or "x, y"', each)
    return variable_names(" ".join(names)) if names else ()


def read_belief(sentence: SentenceLike, given: SentenceLike | None, each: tuple[str, ...]) -> Said:
    return Said("believe", read_sentence(sentence, each), None if given is None else read_sentence(given, each), each)


def read_interval(p: Any) -> Interval:
    ends = list(p) if isinstance(p, tuple | list) else [p, p]
    if len(ends) != 2 or not all(isinstance(end, Real) for end in ends) or not 0 <= ends[0] <= ends[1] <= 1:
        raise LogicprobError(
            f"a probability is a number from 0 to 1, or a pair (low, high) of them, not {brief_repr(p)}"
        )
    return abs(float(ends[0])), abs(float(ends[1]))
