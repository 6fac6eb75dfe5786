"""What level 1 keeps in its matrix, and the likelihoods by which the matrix is updated.

Hypotheses, considered sentences, and whatever two events share, are rows. A variable that only one event
depends on is summed out of that event's likelihood instead.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from logicprob.beliefs.diagrams import ONE, Diagram, TooLarge, Workbench, support
from logicprob.beliefs.evidence import Likelihood, without
from logicprob.beliefs.network import Block, Network, connected

FEW = 10  # overlapping likelihoods on so few rows are conditioned on as one, which has no order
_PRIVATE_BUDGET = 20_000


class Lump(NamedTuple):
    """A likelihood, with the rows around it that are to be taken jointly."""

    key: Hashable
    diagram: Diagram
    variables: frozenset[int]


def choose_rows(
    network: Network, events: list[Likelihood], wanted: Sequence[int], frugal: bool
) -> tuple[list[Block], list[Likelihood]]:
    """The blocks that get rows, earlier ones first, and the events as likelihoods over those rows.

    If `frugal`, a considered sentence on which nothing depends gets no row of its own.
    """
    parents = frozenset[int]().union(*[block.parents for block in network.blocks.values()]) if frugal else frozenset()
    in_mind = [v for v in network.in_mind if not frugal or v in parents or v in network.hypotheses]
    shared = set(network.ancestry([*in_mind, *wanted]))
    needs = [[b for b in network.ancestry(support(e.diagram) - {network.answer}) if b not in shared] for e in events]
    bundles = _bundles(network, needs)
    counts = Counter(block for _, blocks in bundles for block in blocks)
    shared.update(block for block, count in counts.items() if count > 1)
    reduced: list[Likelihood] = []
    for positions, blocks in bundles:
        private = [block for block in blocks if block not in shared]
        keys, factors = tuple(events[p].key for p in positions), [events[p].diagram for p in positions]
        try:
            factors = without(Workbench(_PRIVATE_BUDGET), network, private, factors)
        except TooLarge:
            shared.update(private)
        reduced += [Likelihood((keys, number), factor) for number, factor in enumerate(factors)]
    return [block for block in dict.fromkeys(network.blocks.values()) if block in shared], reduced


def _bundles(network: Network, needs: list[list[Block]]) -> list[tuple[list[int], list[Block]]]:
    """Events that turn on the same facts about individuals, or one stated cluster, arrive as one, with the last."""

    def is_personal(block: Block) -> bool:
        name = network.names[block.variables[0]]
        return (name.op in ("atom", "equals") and bool(name.args)) or block.pairs is not None

    # Events are numbered below zero here, to tell them from variables.
    links = [[~position, *(b.variables[0] for b in blocks if is_personal(b))] for position, blocks in enumerate(needs)]
    bundled = [sorted(~item for item in group if item < 0) for group in connected(links)]
    return [
        (positions, list(dict.fromkeys(block for position in positions for block in needs[position])))
        for positions in sorted(bundled, key=max)
    ]


def lump(
    bench: Workbench, network: Network, likelihoods: Iterable[Likelihood], rows: set[int], pivots: Iterable[int]
) -> list[Lump]:
    """Join overlapping likelihoods while they stay narrow."""

    def merged(lumps: list[Lump], new: Lump) -> list[Lump] | None:
        touching = [other for other in lumps if not other.variables.isdisjoint(new.variables)]
        union = new.variables.union(*[other.variables for other in touching])
        if not touching or len(union - {network.answer}) > FEW:
            return None
        keys, diagrams, _ = zip(*touching, new, strict=True)
        apart = [other for other in lumps if other.variables.isdisjoint(new.variables)]
        return [*apart, Lump(keys, bench.product(diagrams), union)]

    lumps: list[Lump] = []
    for key, diagram in likelihoods:
        if variables := support(diagram):
            new = Lump(key, diagram, variables)
            lumps = merged(lumps, new) or [*lumps, new]

    # Then take in nearby constraints on three rows or more, which pairs cannot remember.
    near = [own.difference(pivots) for _, own in network.wide_clauses if own <= rows]
    waiting = [Lump(own, ONE, own) for own in near if 2 < len(own) <= FEW]
    while True:
        unused = []
        for clause in waiting:
            if (joined := merged(lumps, clause)) is None:
                unused.append(clause)
            else:
                lumps = joined
        if len(unused) == len(waiting):
            return lumps
        waiting = unused
