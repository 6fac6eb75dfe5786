"""Extension at level 1 (§6.1.4): new rows get their moments from their parents, and old rows stay as they are."""

from collections import Counter
from collections.abc import Container, Sequence

import numpy as np

from logicprob.inference.correlated import TINY
from logicprob.inference.elimination import conditional, eliminate
from logicprob.inference.graph import Block, Factor, product, sizes
from logicprob.inference.moments import State, corner, expectations, flip, membership, weights
from logicprob.solvers.problem import Array

FEW = 1 << 10  # entries in a table that the relaxation takes as a whole
Conditional = tuple[int, Factor]  # a variable, and its table given others


def as_conditionals(blocks: Sequence[Block]) -> tuple[list[Conditional | Block], list[Factor]]:
    """Each variable with its table, by the chain rule, and each block of which only the pairs are known.

    The variables of a wide block start out uniform instead. Its factors are returned too, to be conditioned on.
    """
    steps: list[Conditional | Block] = []
    left_over: list[Factor] = []
    for block in blocks:
        counts = sizes(block.factors)
        if block.pairs is not None:
            steps.append(block)
        elif np.prod(list(counts.values()), dtype=float) <= (16 * FEW if len(block.variables) == 1 else FEW):
            whole, own = product(block.factors), []
            for variable in reversed(block.variables):
                own.append((variable, conditional(whole, variable)))
                [whole] = eliminate([whole], [variable])
            steps += reversed(own)
            left_over += [whole] * (not block.normalised)
        else:
            steps += [(v, Factor((v,), np.full(counts[v], -np.log(counts[v])))) for v in block.variables]
            left_over += block.factors
    return steps, left_over


def passing(steps: Sequence[Conditional | Block], keep: Container[int]) -> set[int]:
    """The variables that need no row, as only one table uses them. Each table may have one such parent."""
    tables = [step for step in steps if not isinstance(step, Block)]
    uses = Counter(other for _, own in tables for other in own.scope)
    own_table = {variable for variable, _ in tables}
    found = set()
    for variable, (scope, _) in tables:
        options = [v for v in scope if v != variable and uses[v] == 2 and v in own_table and v not in keep]
        found.update(options[-1:])
    return found


def extend(steps: Sequence[Conditional | Block], unlisted: Container[int]) -> State:
    """The prior, with rows for all variables but the `unlisted`."""
    tables = dict(step for step in steps if not isinstance(step, Block))
    listed = [step for step in steps if isinstance(step, Block) or step[0] not in unlisted]
    room = sum(2 * len(s.variables) if isinstance(s, Block) else len(membership(sizes([s[1]])[s[0]])) for s in listed)
    joint, size, literals = np.zeros((2 + room, 2 + room)), 2, dict[int, list[int]]()
    joint[1, 1] = 1

    def columns(variable: int) -> Array:
        """For each of its values v, P(v ∧ l) for every literal l so far."""
        scope, table = tables[variable]
        parents = sorted((other for other in scope if other != variable), key=lambda other: other in unlisted)
        chances = weights(table).transpose([scope.index(other) for other in (variable, *parents)])
        if not parents:
            return np.outer(chances, joint[1, :size])
        last = columns(parents[-1]) if parents[-1] in unlisted else joint[literals[parents[-1]], :size]
        return expectations(State(joint[:size, :size], literals), parents[:-1], chances @ last)

    for step in listed:
        if isinstance(step, Block):
            assert step.pairs is not None
            inner, outer = step.pairs, np.outer(step.pairs.diagonal(), joint[1, :size])
            literals |= {variable: [size + 2 * n, size + 2 * n + 1] for n, variable in enumerate(step.variables)}
        else:
            found = columns(step[0])
            totals, holds = found[:, 1], membership(len(found))
            own = np.maximum(totals / totals.sum(), TINY) * (totals > 0) if totals.any() else totals + 1 / len(totals)
            inner = (holds * own) @ holds.T
            outer = _cells(inner.diagonal(), joint[1, :size], holds @ found)
            literals[step[0]] = [size, size + 1] if len(own) == 2 else list(range(size + 1, size + len(inner), 2))
        new = slice(size, size + len(inner))
        joint[new, :size], joint[:size, new], joint[new, new] = outer, outer.T, inner
        size = new.stop
    return State(joint, literals)


def _cells(own: Array, marginals: Array, columns: Array) -> Array:
    """The cells between new literals, whose probabilities are `own`, and those with the given marginals.

    Estimated columns need not quite add up to either, so only their odds ratios are kept.
    """
    other = columns[np.arange(len(own)) ^ 1]
    sides = own[:, None], flip(own)[:, None]
    fitted = corner(columns * flip(other), flip(columns) * other, *sides, marginals, flip(marginals))
    possible = ((columns > 0) | (other == 0)) & (sides[0] > 0) & (marginals > 0)
    cells: Array = np.maximum(fitted, TINY) * possible
    return cells
