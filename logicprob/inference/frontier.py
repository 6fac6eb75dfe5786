"""The frontier method: one pass through a network in order, keeping only the joint states that can occur.

The *frontier* is the variables that have been met and are still needed. Its states are listed, each as the bit fields
of one integer, with a log weight. A circuit for reachability has far too many gates on its frontier for a dense
table, but they take few values together.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from logicprob.inference.graph import ZERO, Block, Factor, Graph, TooLarge, sizes
from logicprob.solvers.problem import Array

_BITS = 63
MAX_STATES, MAX_WORK = 1 << 22, 1 << 29  # at one step, and over all of them
_GROWTH = 1.25  # in the number of states, before those that are alike are merged
_EVERY = 8  # steps, after which they are merged in any case, since gates that leave the frontier make states alike


def sweep(graph: Graph, variable: int) -> Array:
    """The log weight of each of the variable's values. Raises `TooLarge`."""
    counts = sizes(graph.factors())
    if graph.plates:
        raise TooLarge
    factors = list(_scheduled(graph))
    last = {own: step for step, (scope, _) in enumerate(factors) for own in scope} | {variable: len(factors)}
    shifts, masks = _fields(factors, counts, last), {own: _mask(size) for own, size in counts.items()}
    states, weights, met, merged, work = np.zeros(1, dtype=np.int64), np.zeros(1), set[int](), 1, 0

    def index(scope: Sequence[int]) -> np.ndarray:
        """For each state, its place in a flat table over these variables."""
        found = np.zeros(len(states), dtype=np.int64)
        for own in scope:
            found *= counts[own]
            found += states >> shifts[own] & masks[own]
        return found

    for step, (scope, table) in enumerate(factors):
        new = [own for own in scope if own not in met]
        met.update(new)
        if len(new) == 1 and (outputs := _as_function(table, scope.index(new[0]))) is not None:
            states = states | outputs[index([own for own in scope if own != new[0]])] << shifts[new[0]]
        else:
            for own in new:
                if len(states) * counts[own] > MAX_STATES:
                    raise TooLarge
                states = (states | (np.arange(counts[own]) << shifts[own])[:, None]).ravel()
                weights = np.tile(weights, counts[own])
            weights = weights + table.ravel()[index(scope)]
            states, weights = states[weights > ZERO], weights[weights > ZERO]
        if not len(states):
            return np.full(counts[variable], ZERO)
        if (work := work + len(states)) > MAX_WORK:
            raise TooLarge
        finished = sum(masks[own] << shifts[own] for own in scope if last[own] == step)
        states = states & ~finished
        if (finished and len(states) > _GROWTH * merged) or step % _EVERY == 0:
            states, weights = _merged(states, weights)
            merged = len(states)
    values = states >> shifts[variable] & masks[variable]
    return np.array([np.logaddexp.reduce(weights[values == value]) for value in range(counts[variable])])


def _as_function(table: Array, axis: int) -> np.ndarray | None:
    """If the factor is a gate, the value that it gives to this axis for each case of the others."""
    rows = np.moveaxis(table, axis, -1).reshape(-1, table.shape[axis])
    return rows.argmax(axis=1) if ((rows > ZERO).sum(axis=1) == 1).all() and not rows.max(axis=1).any() else None


def _mask(size: int) -> int:
    return (1 << (size - 1).bit_length()) - 1


def _merged(states: np.ndarray, weights: Array) -> tuple[np.ndarray, Array]:
    order = np.argsort(states, kind="stable")
    states = states[order]
    starts = np.flatnonzero(np.concatenate([[True], states[1:] != states[:-1]]))
    return states[starts], np.logaddexp.reduceat(weights[order], starts)


def _fields(factors: Sequence[Factor], counts: dict[int, int], last: dict[int, int]) -> dict[int, int]:
    """Where each variable's bits are while it is on the frontier."""
    shifts, used = dict[int, int](), 0
    for step, (scope, _) in enumerate(factors):
        for own in (own for own in scope if own not in shifts):
            mask = _mask(counts[own])
            shift = next((n for n in range(_BITS + 1 - mask.bit_length()) if not used & mask << n), None)
            if shift is None:
                raise TooLarge
            shifts[own], used = shift, used | mask << shift
        used &= ~sum(_mask(counts[own]) << shifts[own] for own in scope if last[own] == step)
    return shifts


def _scheduled(graph: Graph) -> Iterator[Factor]:
    """Blocks go in the order of their variables, but one that shares no ancestor waits until it is needed."""
    homes = {own: block for block in graph.blocks for own in block.variables}
    parents = {block: list(dict.fromkeys(homes[own] for own in block.parents)) for block in graph.blocks}
    children, waits = Counter(parent for own in parents.values() for parent in own), dict[Block, bool]()
    for block in graph.blocks:
        waits[block] = all(waits[parent] and children[parent] == 1 for parent in parents[block])
    evidence: dict[Block | None, list[Factor]] = {block: [] for block in (None, *graph.blocks)}
    for own in graph.evidence:
        evidence[homes[own.scope[-1]] if own.scope else None].append(own)
    done: set[Block] = set()

    def visit(block: Block) -> Iterator[Factor]:
        if block not in done:
            done.add(block)
            for parent in parents[block]:
                yield from visit(parent)
            yield from block.factors
            yield from evidence[block]

    yield from evidence[None]
    for block in sorted(graph.blocks, key=lambda block: (waits[block], block.variables)):
        yield from visit(block)
