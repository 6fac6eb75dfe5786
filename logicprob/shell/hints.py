"""Hints for where people stumble. Each is about a line that is valid, and probably not what was meant."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches

from logicprob.errors import LogicprobError
from logicprob.logic.arithmetic import COMPUTABLE
from logicprob.reasoner import Reasoner
from logicprob.syntax.names import spelled
from logicprob.syntax.script import Line
from logicprob.syntax.seals import walk_sealed
from logicprob.syntax.statements import Said
from logicprob.syntax.trees import Node, Sentence

Symbol = tuple[tuple[object, int], bool]  # a name and an arity, and whether it is a predicate

ASKING = ("prob", "bounds", "explain", "expect", "watch")
_TELLING = ("assume", "observe", "consider", "believe")
_MOST_SYMBOLS = 1000  # to look through for a near miss
_COUNTING = re.compile(r"\b(exactly|at_?least|at_?most)\( *[0-9]+ *,", re.IGNORECASE)


def hints(reasoner: Reasoner, line: Line) -> list[str]:
    """To be found before the line is run."""
    if line.command not in ASKING + _TELLING:
        return []
    try:
        sentence, given, each = (line.interval()[1] if line.command in ("believe", "expect") else line).subject()
    except LogicprobError:
        return []  # running it will say so
    sentences, known = [sentence] if given is None else [sentence, given], reasoner.symbols()
    nodes = [node for node in walk_sealed(sentences) if isinstance(node.name, str)]
    found = [*_near_misses(nodes, known), *counting_hints(line)]
    new_sums = [n for n in nodes if _is_sum(n) and not {((n.name, 2), True), ((n.name, 2), False)} & known]
    if line.command in ASKING and new_sums and not reasoner.calculates(*sentences):
        found.append("+, *, ^ and < mean nothing until they are learned; for the usual meaning: set theory arithmetic")
    if (
        line.command in ("prob", "bounds")
        and given is None
        and sentence.op == "or"
        and not sentence.name
        and line.plain().count("|") == 1
    ):
        found.append('| means "or"; for a condition, write: {} {} given {}'.format(line.command, *sentence.args))
    if line.command == "observe" and given is None and not each and reasoner.has_said(Said("observe", sentence)):
        again = f"; to count another occasion, name it: observe {sentence}(second)" * (not sentence.args)
        found.append(f"this was observed already, so it adds nothing{again}")
    return found


def counting_hints(line: Line) -> list[str]:
    """Other tools count with `exactly(2, A, B, C)` and the like. This looks only at the text, and so is quick."""
    found = _COUNTING.search(line.plain()) if line.command in ASKING + _TELLING else None
    ours = "write count{A, B, C} = 2, or with <= or >="
    return [f"{found[1]} is an ordinary predicate here, and counts nothing; {ours}"] if found else []


def _is_sum(node: Node) -> bool:
    return node.op in ("atom", "apply") and len(node.args) == 2 and node.name in COMPUTABLE


def _near_misses(nodes: list[Node], known: Collection[Symbol]) -> Iterator[str]:
    for node in nodes:
        name, arity, is_predicate = node.name, len(node.args), isinstance(node, Sentence)
        if node.op not in ("atom", "apply") or ((name, arity), is_predicate) in known or len(known) > _MOST_SYMBOLS:
            continue
        alike = {str(other): count for (other, count), role in known if role == is_predicate}
        if name in ("True", "False") and not arity:
            yield f"{name} is read as a name; the truth value is {name.lower()}"
        elif name in alike:
            yield f"this {spelled(name)} is new: it had {alike[name]} argument{'s' * (alike[name] != 1)}, not {arity}"
        elif meant := _closest(name, [other for other, count in alike.items() if count == arity]):
            yield f"{spelled(name)} is new; did you mean {spelled(meant)}?"


def _closest(name: str, others: list[str]) -> str | None:
    """raven2 is no slip for raven1, nor Cat for Car, nor Unhappy for Happy."""
    stem = re.sub(r"\d+", "", name)
    lowered = {other.lower(): other for other in others if re.sub(r"\d+", "", other) != stem}
    if name.lower() in lowered and len(name) > 1:
        return lowered[name.lower()]
    near = [other for other in lowered if abs(len(other) - len(name)) <= 1 and max(len(other), len(name)) > 3]
    return next((lowered[other] for other in get_close_matches(name.lower(), near, 1, 0.8)), None)
