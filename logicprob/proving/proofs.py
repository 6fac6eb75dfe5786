"""Proofs: from the ancestry of the empty clause to steps over the project's own trees, and to TSTP text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from logicprob.proving.clauses import Clause
from logicprob.proving.depth import deep_terms
from logicprob.proving.rewriting import retrace
from logicprob.proving.terms import VARIABLE, Term, make
from logicprob.syntax import trees
from logicprob.syntax.trees import Node, Sentence


class Source(NamedTuple):
    """What an input clause came from."""

    sentence: Sentence
    name: str
    role: str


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

    @deep_terms()
    def __str__(self) -> str:
        return "\n".join(_line(number, step) for number, step in enumerate(self.steps))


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


def _word(name: str | int) -> str:
    """A name as TPTP spells it."""
    text = str(name)
    if isinstance(name, int) or re.fullmatch(r'[a-z][A-Za-z0-9_]*|-[0-9]+|"([^"\\\n]|\\.)*"', text):
        return text
    bare = text[1:-1] if len(text) > 2 and text[0] == text[-1] == "'" else text
    return "'" + re.sub(r"['\\]", r"\\\g<0>", bare).replace("\n", r"\n") + "'"


def _text(node: Node) -> str:
    if node.op == "variable":
        return str(node.name)
    if node.op == "not" and node.args[0].op != "equals":
        return "~" + _text(node.args[0])
    if node.op in ("not", "equals"):
        sides = node.args if node.op == "equals" else node.args[0].args
        return (" = " if node.op == "equals" else " != ").join([_text(side) for side in sides])
    return _word(node.name) + (f"({', '.join([_text(arg) for arg in node.args])})" if node.args else "")


def _line(number: int, step: Step) -> str:
    clause = " | ".join(map(_text, step.literals)) or "$false"
    if step.source is None:
        role, origin = "plain", f"{step.rule}, [status(thm)], [{', '.join(f'c{parent}' for parent in step.parents)}]"
    else:
        role = "axiom" if step.source.role == "axiom" else "negated_conjecture"
        origin = f"clausify, [status(esa)], [{_word(step.source.name)}]"
    return f"cnf(c{number}, {role}, {clause}, inference({origin}))."
