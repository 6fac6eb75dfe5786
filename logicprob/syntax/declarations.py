"""The statements `domain`, `define` and `close`, made from their parts and checked, whoever read those."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce

from logicprob.errors import LogicprobError
from logicprob.syntax.names import fresh_names
from logicprob.syntax.printer import decimal, excerpt
from logicprob.syntax.seals import free_names, unsealed
from logicprob.syntax.shorthands import as_membership, kind_of
from logicprob.syntax.statements import Said, exactly
from logicprob.syntax.trees import Sentence, Term, atom, numeral, variable

ROUNDING = Fraction(1, 10**6)  # by which the probabilities of exclusive heads may pass 1


def domain(name: str, membership: Callable[[Term], Sentence]) -> Said:
    """`membership` makes the sentence that a term is in the set."""
    taken = {term.name for term in free_names(membership(numeral(0)))}
    inside = membership(bound := variable(next(fresh_names(taken))))
    found = as_membership(inside)
    if kind_of(inside) == "in domain" or found is None:
        raise LogicprobError("a domain is a list such as {a, b}, or a range such as 1..6")
    for value in (counts := Counter(found[1] if kind_of(inside) == "in list" else ())):
        if value.args:
            raise LogicprobError(f"a domain lists names and numerals, and {excerpt(value)} is neither")
        if counts[value] > 1:
            raise LogicprobError(f"{value} is listed twice in {name}")
    return Said("domain", Sentence("forall", bound.name, (Sentence("iff", None, (atom(name, bound), inside)),)))


def members(said: Said) -> list[Term]:
    """The names in a domain."""
    inside = said.sentence.args[0].args[1]
    found = as_membership(inside) if kind_of(inside) == "in list" else None
    return [] if found is None else [value for value in found[1] if value.op == "apply"]


def rule(heads: Sequence[Sentence], shares: Sequence[float], body: Sentence | None, names: Iterable[str]) -> Said:
    """Those of the `names` that are free in it are its variables."""
    for head in map(unsealed, heads):
        if head.op != "atom" or head.name == "<":
            raise LogicprobError(f"the head of a definition is an atom, such as Ill(x), and {excerpt(head)} is not")
    if sum(map(exactly, shares)) > 1 + ROUNDING:
        total = decimal(sum(shares))
        raise LogicprobError(f"at most one of these heads holds, but their probabilities add up to {total}")
    sentence, wanted = reduce(Sentence.__or__, heads), set(names)
    free = free_names(sentence if body is None else sentence & body)
    each = tuple(term.name for term in free if term.op == "variable" and term.name in wanted)
    return Said("define", sentence, body, each, shares=tuple(shares))


def closing(name: str, share: float) -> Said:
    if not 0 < share <= 1:
        raise LogicprobError("the share of the true cases that are listed must be above 0, and at most 1")
    return Said("close", atom(name), chance=(share, share))
