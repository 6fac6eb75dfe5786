"""Factor graphs over numbered variables, each with two or more numbered values.

Tables hold logarithms, since 2,000 observations have a likelihood that no float can hold.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from logicprob.solvers.problem import Array

ZERO = -np.inf


class TooLarge(Exception):
    """The work would be past its budget."""


class Factor(NamedTuple):
    """A table with one axis for each variable of its scope, which is in ascending order."""

    scope: tuple[int, ...]
    table: Array


@dataclass(eq=False)
class Block:
    """Some variables, whose distribution given all others is the product of these factors.

    Unless it is `normalised`, that product is right only up to a constant. Where no such product could be found,
    `pairs` stands in for it: the probability of each two literals of these Boolean variables.
    """

    variables: tuple[int, ...]
    factors: Sequence[Factor]
    normalised: bool = True
    pairs: Array | None = None

    @property
    def parents(self) -> list[int]:
        return sorted({variable for own in self.factors for variable in own.scope}.difference(self.variables))


class Plate(NamedTuple):
    """These variables, and the factors on them, stand for so many independent copies of themselves."""

    variables: frozenset[int]
    copies: int


@dataclass
class Graph:
    """A Bayesian network of blocks, each after its parents, with evidence on it.

    The relaxation gives a row of its moment matrix to each of the `rows`. The `latent` variables are those that many
    others share, so that sampling them alone may leave the rest easy to count.
    """

    blocks: list[Block]
    evidence: list[Factor] = field(default_factory=list)
    plates: list[Plate] = field(default_factory=list)
    rows: Sequence[int] = ()
    latent: Sequence[int] = ()
    is_ordered: bool = False  # whether its variables are numbered to keep a sweep through them narrow

    def factors(self) -> list[Factor]:
        if any(block.pairs is not None for block in self.blocks):
            raise TooLarge
        return [own for block in self.blocks for own in block.factors] + self.evidence

    def ancestral(self, variables: Iterable[int]) -> "Graph":
        """Without the barren blocks: those that add up to 1, and on which neither these nor any evidence depends."""
        needed = {*variables, *(variable for own in self.evidence for variable in own.scope)}
        kept = []
        for block in reversed(self.blocks):
            if not block.normalised or not needed.isdisjoint(block.variables):
                kept.append(block)
                needed.update(variable for own in block.factors for variable in own.scope)
        return Graph(kept[::-1], self.evidence, self.plates, self.rows, [v for v in self.latent if v in needed])


def factor(variables: Sequence[int], table: Any) -> Factor:
    """From a table whose axes are in any order. A variable that has several axes takes their diagonal."""
    scope = sorted(set(variables))
    if scope != list(variables):
        table = np.einsum(table, [scope.index(variable) for variable in variables], range(len(scope)))
    return Factor(tuple(scope), table)


def indicator(allowed: Any) -> Array:
    return np.where(allowed, 0.0, ZERO)


def logarithm(weights: Any) -> Array:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(weights))


def sizes(factors: Iterable[Factor]) -> dict[int, int]:
    return {variable: size for scope, table in factors for variable, size in zip(scope, table.shape, strict=True)}


def aligned(own: Factor, scope: Sequence[int]) -> Array:
    """Its table, with an axis of length 1 for each other variable of this wider scope."""
    shape = iter(own.table.shape)
    return own.table.reshape([next(shape) if variable in own.scope else 1 for variable in scope])


def product(factors: Sequence[Factor]) -> Factor:
    if len(factors) == 1:
        return factors[0]
    scope = sorted({variable for own in factors for variable in own.scope})
    table = np.zeros(())
    for own in sorted(factors, key=lambda own: own.table.size):
        table = table + aligned(own, scope)
    return Factor(tuple(scope), np.asarray(table))


def restricted(own: Factor, values: Mapping[int, int]) -> Factor:
    """With these variables fixed."""
    if values.keys().isdisjoint(own.scope):
        return own
    index: tuple[Any, ...] = (*(values.get(variable, slice(None)) for variable in own.scope), ...)
    return Factor(tuple([variable for variable in own.scope if variable not in values]), own.table[index])


def renamed(own: Factor, name: Callable[[int], int]) -> Factor:
    return factor([name(variable) for variable in own.scope], own.table)
