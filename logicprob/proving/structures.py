"""Finite structures, and the truth of a sentence in one.

A sentence is evaluated for all values of its variables at once: each variable is an axis of an array, a symbol
is a look-up in its table, and a quantifier folds its axis away.
"""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logicprob.errors import LimitExceeded
from logicprob.syntax.trees import Node, Sentence, Term

Symbol = tuple[str | int, int]  # a name or numeral, and an arity
_MOST_CELLS = 20_000_000
_MOST_AXES = 30
_CONNECTIVES: dict[str, Any] = {
    "true": lambda: np.True_,
    "false": lambda: np.False_,
    "not": np.logical_not,
    "and": np.logical_and,
    "or": np.logical_or,
    "implies": np.less_equal,
    "iff": np.equal,
    "xor": np.not_equal,
    "equals": np.equal,
}


@dataclass(frozen=True, eq=False)
class Structure:
    """The things are 0 to `size` - 1. Each table has an axis for each argument, so a constant's has none."""

    size: int
    functions: dict[Symbol, NDArray[np.int_]]
    predicates: dict[Symbol, NDArray[np.bool_]]

    def satisfies(self, sentence: Sentence) -> bool:
        return bool(self._value(sentence, {}, 0))

    def _value(self, node: Node, scope: dict[str, Any], depth: int) -> Any:
        """The variable that is bound at depth d runs along the axis that is d from the last."""
        if node.op == "variable":
            return scope[node.name]
        if node.op in ("forall", "exists"):
            if depth >= _MOST_AXES:
                raise LimitExceeded(f"a model is checked on at most {_MOST_AXES} nested quantifiers")
            axis = np.arange(self.size).reshape(-1, *[1] * depth)
            body = self._value(node.args[0], {**scope, node.name: axis}, depth + 1)
            return body if np.ndim(body) <= depth else body.all(0) if node.op == "forall" else body.any(0)
        args = tuple([self._value(arg, scope, depth) for arg in node.args])
        if self.size**depth > _MOST_CELLS and args and np.broadcast(*args).size > _MOST_CELLS:
            raise LimitExceeded(f"a model is checked on at most {_MOST_CELLS:,} instances of a sentence")
        if node.op in _CONNECTIVES:
            return _CONNECTIVES[node.op](*args)
        return (self.predicates if node.op == "atom" else self.functions)[node.name, len(args)][args]

    def __str__(self) -> str:
        things = [f"#{thing}" for thing in range(self.size)]
        lines = [f"things: {', '.join(things)}"]
        for (name, arity), table in self.functions.items():
            label = _label(name)
            if arity == 2:
                rows = (
                    f"{label}({things[row]}, _) = {' '.join(things[v] for v in table[row])}" for row in range(self.size)
                )
                lines += rows
            else:
                lines.append(
                    ", ".join(f"{label}{_listed(args)} = {things[table[args]]}" for args in self._tuples(arity))
                )
        for (name, arity), truths in self.predicates.items():
            cases = [
                _listed(args) if arity > 1 else things[args[0]]
                for args in self._tuples(arity)
                if arity and truths[args]
            ]
            lines.append(f"{_label(name)}: {(', '.join(cases) or 'nothing') if arity else str(bool(truths)).lower()}")
        return "\n".join(lines)

    def _tuples(self, arity: int) -> list[tuple[int, ...]]:
        return list(product(range(self.size), repeat=arity))


def _label(name: str | int) -> str:
    return str(Term("apply", name)) if isinstance(name, str) and any(map(str.isalnum, name)) else str(name)


def _listed(args: tuple[int, ...]) -> str:
    return f"({', '.join(f'#{arg}' for arg in args)})" if args else ""
