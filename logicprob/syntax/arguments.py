"""What Python callers pass for the parts of a statement, checked."""

from collections.abc import Callable, Iterable, Set
from itertools import islice
from numbers import Real
from typing import Any

from logicprob.errors import ArgumentError, LogicprobError, brief_repr
from logicprob.syntax import declarations
from logicprob.syntax.parser import MAX_RANGE, check_nesting, parse_items, parse_set, parse_term
from logicprob.syntax.script import likely_variables, variable_names
from logicprob.syntax.sentences import SentenceLike, as_open
from logicprob.syntax.shorthands import in_list, in_range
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


def read_domain(name: str, values: Any) -> Said:
    """`values` are a range, a list of names and whole numbers, or the text of a set."""
    if isinstance(values, str):
        return declarations.domain(name, lambda term: parse_set(values, term))
    if not isinstance(values, Iterable):
        raise ArgumentError.of("values", 'a list, a range, or text such as "1..6"', values)
    listed = [as_term(value) for value in islice(values, MAX_RANGE + 1)]
    if not 0 < len(listed) <= MAX_RANGE:
        raise LogicprobError(
            f"the domain {name} is {'too large' if listed else 'empty'}: it takes 1 to {MAX_RANGE:,} values"
        )
    if isinstance(values, range) and values.step == 1:
        return declarations.domain(name, lambda term: in_range(term, listed[0], listed[-1]))
    listed = sorted(listed, key=str) if isinstance(values, Set) else listed
    return declarations.domain(name, lambda term: in_list(term, listed))


def read_rule(head: Any, body: SentenceLike | None, p: Any, each: tuple[str, ...]) -> Said:
    """Several heads, of which at most one holds, come as a list, with a list of their probabilities."""
    heads, shares = (list(own) if isinstance(own, list | tuple) else [own] for own in (head, p))
    if len(heads) != len(shares) or not heads:
        raise LogicprobError(f"each head needs one probability, and there are {len(heads)} and {len(shares)}")
    parts = [*heads, *([] if body is None else [body])]
    names = (
        *(name for part in parts if isinstance(part, str | Sentence) for name in likely_variables(str(part))),
        *each,
    )
    read = [read_sentence(part, names) for part in parts]
    chances = [read_interval([share, share])[0] for share in shares]
    return declarations.rule(read[: len(heads)], chances, None if body is None else read[-1], names)


def read_item(item: Any, is_term: Callable[[str, int], bool]) -> Sentence | Term:
    """A sentence or a term. `is_term` tells by its name and arity whether text like `f(a)` is a term."""
    if isinstance(item, Sentence | Term):
        return item
    if not isinstance(item, str):
        raise ArgumentError.of("an item", "a sentence or a term", item)
    check_nesting(item)
    found, given = parse_items(item, is_term)
    if len(found) != 1 or given is not None:
        raise ArgumentError.of("an item", "one sentence or term", item)
    return found[0]
