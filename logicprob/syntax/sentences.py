"""The public functions on sentences. Each takes text or a `Sentence`."""

from collections.abc import Mapping

from logicprob.errors import ArgumentError
from logicprob.syntax.canonical import from_form, to_form
from logicprob.syntax.complexity import size
from logicprob.syntax.parser import parse, parse_open
from logicprob.syntax.substitution import put_terms
from logicprob.syntax.trees import Sentence, Term, as_term, collector_paused, variable

SentenceLike = Sentence | str


def as_sentence(sentence: SentenceLike) -> Sentence:
    return sentence if isinstance(sentence, Sentence) else parse(sentence)


def as_open(sentence: SentenceLike, each: tuple[str, ...]) -> Sentence:
    """The sentence, with these names as its free variables."""
    if not each:
        return as_sentence(sentence)
    if isinstance(sentence, str):
        return parse_open(sentence, each)
    return put_terms(as_sentence(sentence), {name: variable(name) for name in each})


@collector_paused()
def canonical(sentence: SentenceLike) -> Sentence:
    """The one sentence that stands for all those trivially equivalent to this one."""
    return from_form(to_form(as_sentence(sentence)))


@collector_paused()
def equivalent(first: SentenceLike, second: SentenceLike) -> bool:
    """Whether the two are trivially equivalent: the same up to Definition 1, which omits distributivity."""
    return to_form(as_sentence(first)) is to_form(as_sentence(second))


def complexity(sentence: SentenceLike) -> int:
    """The description length K of §3.2, in bits."""
    return size(as_sentence(sentence))


def substitute(sentence: SentenceLike, values: Mapping[str, str | int | Term]) -> Sentence:
    """Put a name, numeral or term for each constant or free variable, renaming quantifiers that would capture it."""
    if not isinstance(values, Mapping):
        raise ArgumentError.of("values", 'a dict such as {"a": "b"}', values)
    return put_terms(as_sentence(sentence), {name: as_term(value) for name, value in values.items()})
