"""Proofs: from the ancestry of the empty clause to steps over the project's own trees."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from logicprob.proving.clauses import Clause
from logicprob.proving.rewriting import retrace
from logicprob.proving.terms import VARIABLE, Term, make
from logicprob.proving.tstp import derivation
from logicprob.syntax import trees
from logicprob.syntax.trees import Sentence


class Source(NamedTuple):
    """What an input clause came from. The negation of the conjectures lists them in `negates`."""

    sentence: Sentence
    name: str
    role: str
    negates: tuple["Source", ...] = ()


class Step(NamedTuple):
    """A clause that follows by `rule` from the steps numbered `parents`, or that comes from `source`."""

    literals: tuple[Sentence, ...]
    rule: str
    parents: tuple[int, ...] = ()
    source: Source | None = None


@dataclass(frozen=True)
class Proof:
    """Steps that end in the empty clause. Prints as a TSTP derivation."""

    steps: tuple[Step, ...]

    def sources(self) -> list[Source]:
        return list(dict.fromkeys(step.source for step in self.steps if step.source is not None))

    def __str__(self) -> str:
        return derivation(self.steps, self.sources())


def _rewrites(clause: Clause) -> Iterator[tuple[Clause, list[Term]]]:
    """A rewriting, one equation at a time."""
    steps, targets = clause.note
    literals = list(clause.parents[0].literals)
    for position, target in enumerate(targets):
        args = list(literals[position].args)
        for place, wanted in enumerate(target.args):
            if args[place] is not wanted:
                for equation, version in retrace(literals[position].args[place], steps):
                    args[place] = version
                    literals[position] = make(target.head, tuple(args))
                    yield equation, list(literals)


def ancestors(clause: Clause) -> list[Clause]:
    """The clause and all that it rests on, each after its own premises."""
    found: dict[Clause, None] = {}
    todo = [(clause, False)]
    while todo:
        clause, ready = todo.pop()
        if ready:
            found[clause] = None
        elif clause not in found:
            equations = [equation for equation, _ in _rewrites(clause)] if clause.rule == "rewriting" else []
            todo += [(clause, True), *((premise, False) for premise in reversed([*clause.parents, *equations]))]
    return list(found)


def _tree(term: Term) -> trees.Term:
    if term.head is VARIABLE:
        return trees.variable(f"X{term.variables.bit_length() // 2 + 1}")
    name = term.head.name  # built directly, so that S(4) stays apart from 5 until an axiom joins them
    return trees.Term("numeral" if isinstance(name, int) else "apply", name, tuple([_tree(arg) for arg in term.args]))


def _sentence(literal: Term) -> Sentence:
    head, args = literal.head, tuple([_tree(arg) for arg in literal.args])
    atom = Sentence("equals", None, args) if head.equality else Sentence("atom", head.name, args)
    return atom if head.positive else ~atom


def proof_of(refutation: Clause) -> Proof:
    steps: list[Step] = []
    numbers: dict[Clause, int] = {}
    sentence = cache(_sentence)
    for clause in ancestors(refutation):
        parents = tuple(numbers[parent] for parent in clause.parents)
        if clause.rule == "rewriting":
            *earlier, (last, _) = _rewrites(clause)
            for equation, literals in earlier:
                steps.append(Step(tuple(map(sentence, literals)), "rewriting", (*parents, numbers[equation])))
                parents = (len(steps) - 1,)
            parents += (numbers[last],)
        numbers[clause] = len(steps)
        source = clause.note if clause.rule == "input" else None
        steps.append(Step(tuple(map(sentence, clause.literals)), clause.rule, parents, source))
    return Proof(tuple(steps))
