"""Clauses, each with the inference that made it."""

from collections.abc import Iterator, Sequence
from typing import Any

from logicprob.proving.terms import Term

GOAL = 1  # the conjecture's bit in a mask of sources


class Clause:
    """A disjunction of literals.

    `sources` is a mask of the sentences that it descends from, and `depth` counts generating inferences on the way.
    `note` is the sentence behind an input clause, or what it takes to retrace a rewriting.
    """

    __slots__ = ("active", "depth", "literals", "note", "parents", "rule", "sources", "waiting")

    def __init__(
        self, literals: Sequence[Term], rule: str, parents: tuple["Clause", ...], sources: int, depth: int
    ) -> None:
        self.literals = literals
        self.rule = rule
        self.parents = parents
        self.sources = sources
        self.depth = depth
        self.note: Any = None
        self.active = self.waiting = False

    def reduced(self, literals: Sequence[Term], rule: str, helper: "Clause | None" = None) -> "Clause":
        """A simpler clause that takes the place of this one."""
        if helper is None:
            return Clause(literals, rule, (self,), self.sources, self.depth)
        return Clause(literals, rule, (self, helper), self.sources | helper.sources, self.depth)


def others(literals: Sequence[Term], literal: Term) -> list[Term]:
    return [other for other in literals if other is not literal]


def orientations(equation: Term) -> Iterator[tuple[Term, Term]]:
    left, right = equation.args
    yield left, right
    yield right, left
