"""Levels 2 and up (§2.4.4): rows for the conjunctions that matter most.

A few *pivots* are chosen, and every row is conjoined with every way for them to be. Those conjunctions exclude
one another, so the lifted matrix falls apart into one small matrix for each case, which is all that is stored.
"""

from collections import defaultdict
from typing import NamedTuple

from logicprob.beliefs.counting import sum_out
from logicprob.beliefs.diagrams import ZERO, Decision, Diagram, TooLarge, Workbench, coin, support
from logicprob.beliefs.evidence import Likelihood
from logicprob.beliefs.network import Block, Network

_BUDGET = 100_000
_TRIES = 3  # rows that may prove too costly before the search for pivots ends


class Case(NamedTuple):
    values: dict[int, bool]  # of the pivots
    log_prior: float


def cases(network: Network, blocks: list[Block], likelihoods: list[Likelihood], most: int) -> list[Case]:
    """Up to so many. The pivots are the rows on which most depends, each after its parents."""
    found = [Case({}, 0.0)]
    if most < 2:
        return found
    testing = defaultdict(list)
    for _, diagram in likelihoods:
        for variable in support(diagram) if network.answer not in support(diagram) else ():
            testing[variable].append(diagram)
    stake = {variable: float(len(testing[variable])) for block in blocks for variable in block.variables}
    for block in reversed(blocks):
        for parent in block.parents & stake.keys():
            stake[parent] += 1 + max(stake[variable] for variable in block.variables) / len(block.parents)
    waiting = [variable for variable in stake if stake[variable] > 1 and not network.blocks[variable].pairs]
    waiting.sort(key=lambda variable: -stake[variable])
    bench, refused = Workbench(_BUDGET), 0
    while refused < _TRIES and (ready := [v for v in waiting if network.blocks[v].parents <= found[0].values.keys()]):
        waiting.remove(pivot := ready[0])
        try:
            halves = [half for case in found for half in _halves(bench, network, pivot, case)]
            halves = [case for case in halves if all(bench.restrict(d, case.values) != ZERO for d in testing[pivot])]
        except TooLarge:
            break
        if 0 < len(halves) <= most:
            found = halves
        else:
            refused += 1
    return found


def _halves(bench: Workbench, network: Network, pivot: int, case: Case) -> list[Case]:
    block = network.blocks[pivot]
    others = {variable: network.coins[variable] for variable in block.variables if variable != pivot}
    factors = [bench.restrict(factor, case.values) for factor in block.factors]
    weight = bench.product([bench.decide(pivot, *network.coins[pivot]), *sum_out(bench, factors, others)])
    sides = coin(_value(weight, True) - _value(weight, False))
    return [Case(case.values | {pivot: t}, case.log_prior + sides[t]) for t in (False, True) if sides[t] > ZERO]


def _value(diagram: Diagram, truth: bool) -> float:
    return _value(diagram.high if truth else diagram.low, truth) if isinstance(diagram, Decision) else diagram


def within(bench: Workbench, block: Block, case: Case) -> Block:
    """The block as it is in this case. If it holds a pivot, its parents are all pivots."""
    literals = [
        bench.literal(variable, case.values[variable]) for variable in block.variables if variable in case.values
    ]
    if not literals:
        return block
    factors = [bench.restrict(factor, case.values) for factor in block.factors]
    return Block(block.variables, frozenset(), (*literals, *(f for f in factors if isinstance(f, Decision))))
