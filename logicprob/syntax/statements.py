"""Statements as they were said, and as the script lines that say them."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from logicprob.syntax.names import LIKELY_VARIABLE, spelled
from logicprob.syntax.shorthands import chained
from logicprob.syntax.trees import Sentence, walk

Kind = Literal[
    "theory", "assume", "consider", "observe", "believe", "lemma", "remember", "tally", "domain", "define", "close"
]
MAX_TIMES = 10**7
Interval = tuple[float, float]


class Said(NamedTuple):
    """`given` is a belief's condition or a lemma's premises. `each` names the free variables.

    A domain's sentence is `forall x. Name(x) <-> x in …`. That of `close` is the predicate's bare name. That of
    `define` is the disjunction of its heads, which have the `shares` as their probabilities, and `given` is its body.
    """

    kind: Kind
    sentence: Sentence
    given: Sentence | None = None
    each: tuple[str, ...] = ()
    chance: Interval = (1.0, 1.0)
    times: int = 1  # how many forgotten observations it stands for
    shares: tuple[float, ...] = ()

    def __str__(self) -> str:
        if self.kind == "domain":
            return f"domain {spelled(self.predicate)} = {str(self.sentence.args[0].args[1]).partition(' in ')[2]}"
        if self.kind == "close":
            return f"close {_share(self.chance[0])}{spelled(self.predicate)}"
        if self.kind == "define":
            heads = "; ".join(f"{_share(share)}{head}" for share, head in zip(self.shares, self.heads, strict=True))
            names = ", ".join(spelled(name) for name in self.each if not LIKELY_VARIABLE.fullmatch(name))
            return (
                f"define {heads}" + f" if {self.given}" * (self.given is not None) + f" for each {names}" * bool(names)
            )
        stated = "..".join(map(_number, dict.fromkeys(self.chance))) + " " if self.kind == "believe" else ""
        stated += f"{self.times} times " * (self.times > 1)
        return f"{self.kind} {stated}{subject(self.sentence, self.given, self.each)}"

    def __repr__(self) -> str:
        return f"<{self}>"

    @property
    def heads(self) -> list[Sentence]:
        return chained(self.sentence, len(self.shares))

    @property
    def predicate(self) -> str:
        """The one that is closed, or is a domain."""
        return str((self.sentence.args[0].args[0] if self.kind == "domain" else self.sentence).name)

    @property
    def is_certain(self) -> bool:
        return self.chance in ((0, 0), (1, 1))


def subject(sentence: Sentence, given: Sentence | None = None, each: Iterable[str] = ()) -> str:
    names = ", ".join(map(spelled, each))
    return str(sentence) + ("" if given is None else f" given {given}") + f" for each {names}" * bool(names)


def free_variables(sentence: Sentence, given: Sentence | None, names: Iterable[str]) -> tuple[str, ...]:
    """Those of the names that are used as variables, in the order in which they first are."""
    wanted = set(names)
    nodes = walk([sentence] if given is None else [sentence, given]) if wanted else ()
    return tuple(node.name for node in nodes if node.op == "variable" and node.name in wanted)


@lru_cache(maxsize=1 << 12)
def exactly(probability: float) -> Fraction:
    """The number that was meant: a third for 1/3, and a tenth for 0.1."""
    simple = Fraction(probability).limit_denominator(10**6)
    return simple if float(simple) == probability else Fraction(repr(probability))


def _share(probability: float) -> str:
    return "" if probability == 1 else f"{_number(probability)} "


def _number(probability: float) -> str:
    """Text that reads back as the very same float."""
    digits, ratio = repr(probability).removesuffix(".0"), str(exactly(probability))
    return ratio if len(ratio) + 6 < len(digits) else digits
