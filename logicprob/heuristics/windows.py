"""Covariance propagation for gates that are too hard to do exactly, in a form that cannot leave [0, 1].

A gate is a known function of the few wires at the edge of a window beneath it. Those wires get a joint distribution
with their estimated probabilities and correlations, and the gate's probability is a sum over its truth table.
Correlations are explained by the inputs: each wire keeps its correlation with each, and two multiply theirs.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from logicprob.heuristics.gates import TINY, Gate, Netlist, Odds
from logicprob.solvers.problem import Array

_EDGE = 13  # wires at the edge of a window
_EDGE_IF_KNOWN = 5  # where only the correlations are wanted
_WIDE_WINDOWS = 1500  # with more unknown gates than this, windows are narrower
_INSIDE = 8  # gates in a window, for each wire that its edge may have
_INPUTS_KEPT = 128
_DOUBT = 1e-4  # correlations may make an outcome this much less likely, and no more


class _Links(NamedTuple):
    inputs: NDArray[np.intp]
    correlations: Array


def window_odds(netlist: Netlist, wanted: set[int], known: Mapping[int, Odds]) -> dict[int, Odds]:
    """What is `known`, with estimates for the rest of the `wanted` nodes."""
    odds, links = dict(known), {}
    nodes = netlist.cone(wanted - known.keys())
    width = max(_EDGE_IF_KNOWN, _EDGE - 2 * (len(nodes - known.keys()) // _WIDE_WINDOWS).bit_length())
    for node in sorted(nodes):
        if netlist.gates[node] is None:
            links[node] = _Links(np.array([node]), np.ones(1))
            continue
        edge, inside = _window(netlist.gates, node, _EDGE_IF_KNOWN if node in known else width)
        # A case says which wires of the edge take their rarer value.
        cases = (np.arange(1 << len(edge)) >> np.arange(len(edge))[:, None] & 1).astype(bool)
        edge_odds = np.array([odds[wire] for wire in edge])
        flipped, rare = edge_odds[:, 1] > edge_odds[:, 0], edge_odds.min(axis=1)
        table = _truth_table(inside, dict(zip(edge, cases ^ flipped[:, None], strict=True)))
        inputs, rows = _aligned([links[wire] for wire in edge])
        rows[flipped] *= -1
        weights = _joint(rare, rows @ rows.T)
        odds.setdefault(node, _total(weights, table, possible=~cases[rare == 0].any(axis=0)))
        correlations = _regression(weights, cases, table) @ rows
        kept = np.argsort(-np.abs(correlations))[:_INPUTS_KEPT]
        links[node] = _Links(inputs[kept], correlations[kept] / max(1.0, float(np.linalg.norm(correlations))))
    return odds


def _window(gates: Sequence[Gate | None], root: int, width: int) -> tuple[list[int], list[tuple[int, Gate]]]:
    """Open whichever gate widens the edge least, and keep what was open when two paths last met."""
    edge, seen, inside = {root}, {root}, list[tuple[int, Gate]]()
    best = edge, 0
    while len(inside) < _INSIDE * width:
        choices = [
            ((gate.left >> 1 not in seen) + (gate.right >> 1 not in seen), -node, gate)
            for node in edge
            if (gate := gates[node])
        ]
        if not choices or len(edge) + (choice := min(choices))[0] - 1 > width:
            break
        added, latest, gate = choice
        inside.append((-latest, gate))
        edge = edge - {-latest} | set(gate.operands) - seen
        seen |= edge
        if added < 2 or len(inside) == 1:
            best = edge, len(inside)
    return sorted(best[0]), sorted(inside[: best[1]])


def _truth_table(inside: Sequence[tuple[int, Gate]], values: dict[int, NDArray[np.bool_]]) -> NDArray[np.bool_]:
    for node, gate in inside:
        left, right = (~values[side >> 1] if side & 1 else values[side >> 1] for side in (gate.left, gate.right))
        values[node] = left ^ right if gate.parity else left & right
    return values[node]


def _aligned(links: Sequence[_Links]) -> tuple[NDArray[np.intp], Array]:
    inputs = np.unique(np.concatenate([link.inputs for link in links]))
    rows = np.zeros((len(links), len(inputs)))
    for row, link in zip(rows, links, strict=True):
        row[inputs.searchsorted(link.inputs)] = link.correlations
    return inputs, rows


def _joint(chances: Array, correlations: Array) -> Array:
    """The weight of each case, if each wire's chance is linear in the wires before it, as far as a chance can be."""
    np.fill_diagonal(correlations, 1 + _DOUBT)
    factor = np.linalg.cholesky(correlations) * np.sqrt(np.maximum(chances * (1 - chances), TINY))[:, None]
    slopes = factor / factor.diagonal()
    expected, weights = chances[:, None], np.ones(1)
    for wire, chance in enumerate(chances):
        given = expected[0].clip(_DOUBT * chance, 1 - _DOUBT if chance else 0)
        slope = slopes[wire + 1 :, wire, None]
        if_common = expected[1:] - slope * expected[0]
        expected = np.concatenate([if_common, if_common + slope], axis=1)
        weights = np.concatenate([weights * (1 - given), weights * given])
    return weights


def _total(weights: Array, table: NDArray[np.bool_], possible: NDArray[np.bool_]) -> Odds:
    no, yes = (
        max(float(weights @ side), TINY) if side.any() else 0.0 for side in (possible & ~table, possible & table)
    )
    return no / (no + yes), yes / (no + yes)


def _regression(weights: Array, cases: NDArray[np.bool_], table: NDArray[np.bool_]) -> Array:
    """The best linear guess at the gate from the edge, with all in units of their standard deviations."""
    sign = -1 if weights @ table > 0.5 else 1
    values = np.vstack([cases, table if sign > 0 else ~table]).astype(float)
    values -= (values @ weights)[:, None]
    covariance = (values * weights) @ values.T
    spread = np.sqrt(np.maximum(covariance.diagonal(), TINY))
    correlation = covariance / spread / spread[:, None]
    return sign * np.linalg.solve(correlation[:-1, :-1] + _DOUBT * np.eye(len(cases)), correlation[-1, :-1])
