"""Atoms that nobody observed, but that what was observed decides: if all dogs are animals, a stone is no dog."""

from collections.abc import Mapping, Sequence

from logicprob.beliefs.diagrams import ONE, Diagram, TooLarge, Workbench, support
from logicprob.beliefs.network import Block, Network

_BUDGET = 10_000


def ruled_out(network: Network, blocks: Sequence[Block], known: Mapping[int, bool]) -> dict[tuple[int, bool], Diagram]:
    """For a variable and a value, the cases of the hypotheses in which later, known variables rule that out."""
    bench, hypotheses, wanted = Workbench(_BUDGET), network.hypotheses, set(blocks)
    allowed: dict[int, Diagram] = {}  # by variable: a sentence about it and the hypotheses
    try:
        for block in reversed(dict.fromkeys(network.blocks.values())) if any(b.parents for b in blocks) else ():
            informed = block in wanted and any(v in known or v in allowed for v in block.variables)
            if informed and (parents := sorted(block.parents.difference(known, hypotheses))):
                factors = [*block.constraints, *(allowed[v] for v in block.variables if v in allowed)]
                joint = bench.product([bench.restrict(factor, known) for factor in factors])
                for parent in parents:
                    about = bench.exists(joint, support(joint) - hypotheses - {parent})
                    if parent in support(about):
                        allowed[parent] = bench.times(allowed.get(parent, ONE), about)
        return {
            (variable, truth): bench.complement(bench.restrict(about, {variable: truth}))
            for variable, about in allowed.items()
            for truth in (False, True)
        }
    except TooLarge:
        return {}
