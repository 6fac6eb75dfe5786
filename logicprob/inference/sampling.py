"""Adaptive importance sampling of a cutset: the few latent variables that tie everything else together.

They are drawn from their prior, tilted towards what earlier rounds found likely. Given each draw the rest is summed
out exactly, for all the draws at once: they are one more variable, which every table then has an axis for.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logicprob.inference.elimination import simplified, sum_out, without_plates
from logicprob.inference.graph import ZERO, Block, Factor, Graph, TooLarge, aligned, indicator, product, sizes
from logicprob.solvers.problem import Array

_DRAW = 1 << 40  # the variable whose values are the draws
_ROUNDS = (500, 500, 1000, 1000, 6000)  # draws in each; the last gives the answer
_WIDEST = 1 << 9  # entries in one table, for one draw
_ENOUGH = 400  # effective draws, which leave a standard error of at most 0.025

Draws = Mapping[int, NDArray[np.intp]]


def estimate(graph: Graph, variable: int) -> Array:
    """The log weight of each value of a Boolean variable. Raises `TooLarge` if the draws would not do."""
    cutset = _cutset(graph)
    if not cutset:
        raise TooLarge
    drawn, counts = set(cutset), sizes(graph.factors())
    rest = [own for block in graph.blocks if block not in drawn for own in block.factors] + graph.evidence
    tilts = {own: np.zeros(counts[own]) for block in cutset for own in block.variables}
    rng = np.random.default_rng(0)
    for count in _ROUNDS:
        draws, log_weights = _draw(cutset, tilts, count, rng)
        factors = [_given(own, draws) for own in rest] + [Factor((_DRAW,), log_weights)]
        factors += (
            [Factor((variable, _DRAW), indicator(np.arange(2)[:, None] == draws[variable]))]
            if variable in draws
            else []
        )
        factors, plates = without_plates(factors, graph.plates, (variable, _DRAW), _WIDEST * count, unroll=False)
        if plates:
            raise TooLarge
        found = product(sum_out(simplified(factors, (variable, _DRAW)), (variable, _DRAW), _WIDEST * count))
        table = aligned(found, (variable, _DRAW)) + np.zeros((2, 1))
        if table.max() == ZERO:
            raise TooLarge
        weights = np.exp(table - table.max()).sum(axis=0)
        effective = weights.sum() ** 2 / (weights**2).sum()
        for own, tilt in tilts.items():
            # With few effective draws, the step is short, and no value is given up.
            wanted = np.bincount(draws[own], weights / weights.sum(), len(tilt))
            proposed = (np.bincount(draws[own], minlength=len(tilt)) + 1) / (count + len(tilt))
            tilt += np.log((effective * wanted + 10 * proposed) / (effective + 10) / proposed)
    if effective < _ENOUGH:
        raise TooLarge
    return np.asarray(np.logaddexp.reduce(table, axis=1))


def _cutset(graph: Graph) -> list[Block]:
    """The blocks of the latent variables and their ancestors, with whatever those decide outright."""
    needed, known, found = set(graph.latent), set[int](), []
    for block in reversed(graph.blocks):
        if not needed.isdisjoint(block.variables):
            needed.update(block.variables, block.parents)
    for block in graph.blocks:
        if block.variables[0] in needed or (block.parents and known.issuperset(block.parents) and _is_gate(block)):
            found.append(block)
            known.update(block.variables)
    return found


def _is_gate(block: Block) -> bool:
    [(scope, table), *others] = block.factors
    return not others and scope[-1:] == block.variables and bool(((table > ZERO).sum(axis=-1) == 1).all())


def _draw(blocks: list[Block], tilts: Mapping[int, Array], count: int, rng: np.random.Generator) -> tuple[Draws, Array]:
    """Each block in turn, given its parents, with the log of what each draw must be weighted by."""
    draws: dict[int, NDArray[np.intp]] = {}
    log_weights = np.zeros(count)
    for block in blocks:
        if np.prod([len(tilts[own]) for own in block.variables], dtype=float) > _WIDEST:
            raise TooLarge
        tilted = [Factor((own,), tilts[own]) for own in block.variables] + [Factor((_DRAW,), np.zeros(count))]
        scope, table = product([*(_given(own, draws) for own in block.factors), *tilted])
        flat = table.reshape(-1, count)
        chosen = (flat + rng.gumbel(size=flat.shape)).argmax(axis=0)
        log_weights += np.logaddexp.reduce(flat, axis=0)
        for own, values in zip(scope[:-1], np.unravel_index(chosen, table.shape[:-1]), strict=True):
            draws[own] = values
            log_weights -= tilts[own][values]
    return draws, log_weights


def _given(own: Factor, draws: Draws) -> Factor:
    """With an axis for the draws in place of the variables that were drawn."""
    scope, table = own
    axes = [axis for axis, variable in enumerate(scope) if variable in draws]
    if not axes:
        return own
    index: tuple[Any, ...] = (..., *(draws[scope[axis]] for axis in axes))
    picked = np.moveaxis(table, axes, range(-len(axes), 0))[index]
    return Factor((*(variable for variable in scope if variable not in draws), _DRAW), picked)
