"""Exact probabilities for as many gates as a budget allows, from decision diagrams over the inputs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, groupby

import numpy as np

from logicprob.heuristics.forest import ABANDONED, Forest
from logicprob.heuristics.gates import FALSE, Netlist, Odds, if_independent, odds_of
from logicprob.syntax.trees import Steps, unwind

STEPS = 12_000_000  # counted, not timed, so that runs repeat


def exact_odds(netlist: Netlist, wanted: set[int]) -> dict[int, Odds]:
    """The odds of those `wanted` nodes that the budget reaches, and of others met on the way."""
    known = _without_shared_inputs(netlist, netlist.cone(wanted))
    balanced, literals = _balanced(netlist, wanted - known.keys())
    depth = _depths(balanced)

    def attempt(order: list[int], steps: int) -> int:
        built = _build(balanced, depth, order, steps)
        known.update({node: odds_of(literal, built) for node, literal in literals.items() if literal >> 1 in built})
        return len(built)

    # No one order of the inputs suits all circuits, so three get a trial and the most promising gets the whole budget.
    # The last is for long ripples, where each stage then adds only to the top of the diagram.
    plain, paired = (_input_order(balanced, depth, partner_uses) for partner_uses in (0, 8))
    trials = []
    for order, steps in ((plain, STEPS // 5), (paired, STEPS // 5), (plain[::-1], STEPS // 15)):
        if not wanted <= known.keys():
            trials.append((attempt(order, steps), order))
    if not wanted <= known.keys():
        attempt(max(trials)[1], STEPS)
    return known


def _balanced(netlist: Netlist, wanted: set[int]) -> tuple[Netlist, dict[int, int]]:
    """A copy with each chain of like gates made a shallow tree, and the literal there of each node that remains."""
    gates = {node: netlist.gates[node] for node in sorted(netlist.cone(wanted))}
    uses = Counter([*wanted, *(operand for gate in gates.values() if gate for operand in gate.operands)])
    links = {
        side >> 1
        for gate in filter(None, gates.values())
        for side in (gate.left, gate.right)
        if not side & 1 and uses[side >> 1] == 1 and (inner := gates[side >> 1]) and inner.parity == gate.parity
    }
    copy, literals, chains = Netlist(), {}, dict[int, list[int]]()
    for node, gate in gates.items():
        if gate is None:
            literals[node] = copy.add() if node else FALSE
            continue
        left, right = (chains.pop(side >> 1, []) or [literals[side >> 1] ^ side & 1] for side in gate[1:])
        left += right
        if node in links:
            chains[node] = left
        else:
            literals[node] = copy.join("xor" if gate.parity else "and", left)
    return copy, literals


def _build(netlist: Netlist, depth: dict[int, int], inputs: Sequence[int], steps: int) -> dict[int, Odds]:
    forest = Forest(len(inputs), steps)
    diagrams = np.full(len(netlist.gates), ABANDONED)
    diagrams[[0, *inputs]] = FALSE, *forest.variables
    for _, layer in groupby(sorted(filter(depth.get, depth), key=depth.__getitem__), depth.get):
        nodes, parity, left, right = np.array([(node, *(netlist.gates[node] or ())) for node in layer]).T
        ready = (diagrams[left >> 1] != ABANDONED) & (diagrams[right >> 1] != ABANDONED)
        if not ready.any():
            break
        operands = (diagrams[side[ready] >> 1] ^ side[ready] & 1 for side in (left, right))
        diagrams[nodes[ready]] = forest.apply(parity[ready], *operands)
    built = np.flatnonzero(diagrams != ABANDONED)
    return dict(zip(built.tolist(), map(tuple, forest.odds(diagrams[built]).tolist()), strict=True))


def _depths(netlist: Netlist) -> dict[int, int]:
    depth: dict[int, int] = {}
    for node, gate in enumerate(netlist.gates):
        depth[node] = 1 + max(depth[operand] for operand in gate.operands) if gate else 0
    return depth


def _without_shared_inputs(netlist: Netlist, nodes: set[int]) -> dict[int, Odds]:
    """Where no input is used twice, the operands really are independent."""
    odds: dict[int, Odds] = {0: (1.0, 0.0)}
    inputs, bits = {0: 0}, (1 << place for place in count())
    for node in sorted(nodes - {0}):
        gate = netlist.gates[node]
        if gate is None:
            odds[node], inputs[node] = (0.5, 0.5), next(bits)
            continue
        left, right = gate.operands
        if left in odds and right in odds and not inputs[left] & inputs[right]:
            odds[node], inputs[node] = if_independent(gate, odds), inputs[left] | inputs[right]
    return odds


def _input_order(netlist: Netlist, depth: dict[int, int], partner_uses: int) -> list[int]:
    """Depth first from each last gate, with what it newly reaches put beside what it shares with earlier ones.

    This interleaving (Fujii, Ootomo and Hori 1993) keeps inputs that meet close together, and so diagrams small.
    A wire with at most `partner_uses` uses is taken for data, not control, and always draws its partner to its side.
    """
    uses = Counter(operand for gate in filter(None, netlist.gates) for operand in gate.operands)
    following: dict[int, int] = {-1: -1}  # a ring

    def draws(node: int) -> bool:
        return node in following and uses[node] <= partner_uses

    def visit(node: int, last: int, seen: set[int]) -> Steps[int]:
        if node in seen and not draws(node):
            return last
        seen.add(node)
        if node not in following:
            if gate := netlist.gates[node]:
                for operand in sorted(gate.operands, key=lambda operand: (not draws(operand), -depth[operand])):
                    last = yield visit(operand, last, seen)
            following[node], following[last] = following[last], node
        return node

    def ring() -> Iterator[int]:
        node = -1
        while (node := following[node]) >= 0:
            yield node

    for root in sorted(depth.keys() - uses.keys(), key=lambda node: (-depth[node], node)):
        unwind(visit(root, -1, set()))
    return [node for node in ring() if node and netlist.gates[node] is None]
