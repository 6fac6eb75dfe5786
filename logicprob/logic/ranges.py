"""Theorems that list what a small term can be: `n < 3` just when n is 0, 1 or 2.

Instances of the axioms would take a round for each numeral, and so run out long before.
"""

from collections.abc import Iterable, Iterator

from logicprob.logic.arithmetic import SOLVED, Computed, equation
from logicprob.logic.clauses import either
from logicprob.logic.identity import Ranged, is_numerical, is_value
from logicprob.syntax.canonical import negate
from logicprob.syntax.trees import Sentence, Term, numeral

_MOST_VALUES = 30


def range_theorems(atoms: Iterable[Sentence], ranged: Ranged, computed: Computed) -> tuple[Sentence, ...]:
    open_atoms = (atom for atom in atoms if not is_numerical(atom, ranged, computed)) if SOLVED in computed else ()
    return tuple(dict.fromkeys(theorem for atom in open_atoms for theorem in _theorems(atom, computed)))


def _theorems(atom: Sentence, computed: Computed) -> Iterator[Sentence]:
    if atom.op == "atom" and atom.name in computed and len(atom.args) == 2:
        left, right = atom.args
        if right.op == "numeral":
            yield from _below(left, right.name, atom)
        elif left.op == "numeral":
            yield from _below(right, left.name + 1, negate(atom))
    elif is_value(atom) and (total := atom.args[0]).name == "+" and all(arg.op != "numeral" for arg in total.args):
        yield from (t for arg in total.args if len(total.args) == 2 for t in _below(arg, atom.args[1].name + 1, atom))


def _below(term: Term, limit: int, condition: Sentence) -> list[Sentence]:
    values = [equation(term, numeral(value)) for value in range(limit)] if limit <= _MOST_VALUES else []
    if not values:
        return []
    converses = [] if condition.op == "equals" else [either(~value, condition) for value in values]
    return [either(negate(condition), *values), *converses]
