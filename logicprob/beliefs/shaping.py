"""Stated probabilities shape the prior: each cluster is tilted, given its parents, until its statements hold.

So a conditional statement leaves its condition alone, and tables give a Bayesian network. Where the parents
as they stand leave a cluster no room, they are decided with it instead.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from math import exp, log

from logicprob.beliefs.clusters import Cluster, Clusters
from logicprob.beliefs.diagrams import ONE, ZERO, Diagram, TooLarge, Workbench, support
from logicprob.beliefs.network import Block, Network
from logicprob.logic.clauses import symbol, unsigned
from logicprob.logic.stated import Stated
from logicprob.syntax.complexity import shared_size
from logicprob.syntax.trees import Sentence

Shifts = Mapping[Sentence, float]  # changes to the log odds of some leaves

_PUSHES = 4
_BUDGET = 200_000


class Unfit(Exception):
    """No tilt makes the statements hold."""


def shaped(build: Callable[[Shifts], Network]) -> Network:
    network = build({})
    stated = [one for one in network.stated if not one.said.is_certain and one.said.chance != (0, 1)]
    if not stated:
        return network
    shifts = _against_rivals(network, stated)
    for pushes_left in range(_PUSHES, -1, -1):
        result = _shape(build(shifts) if shifts else network, stated, may_push=pushes_left > 0)
        if isinstance(result, Network):
            break
        shifts |= {leaf: shifts.get(leaf, 0) + change for leaf, change in result.items()}
    assert isinstance(result, Network)
    return result


def _against_rivals(network: Network, stated: list[Stated]) -> dict[Sentence, float]:
    """To state that nine birds in ten fly is to doubt that all do. That keeps only the weight of its length."""
    shifts = {}
    bench = network.bench = Workbench(_BUDGET)
    for one in (one for one in stated if one.values and not one.is_named and one.late):
        block = network.blocks[network.numbers[one.late[0]]]
        for variable in sorted(block.parents & network.hypotheses):
            where = bench.product([*block.constraints, bench.literal(variable, True), network.spell(one.condition, {})])
            sides = [bench.times(where, network.spell(one.target, {}, truth)) for truth in (False, True)]
            if sides.count(ZERO) == 1 and one.said.chance[not sides.index(ZERO)] not in (0, 1):
                (tails, heads), name = network.coins[variable], network.names[variable]
                shifts[name] = (1 - shared_size(name)) * log(2) - (heads - tails)
    return shifts


def _shape(base: Network, stated: list[Stated], may_push: bool) -> Network | Shifts:
    """The shaped network, or else how some shared parents must move to leave room."""
    clusters = Clusters(base, stated)
    while True:
        network, failed = base.for_question(), set[int]()
        network.blocks, network.decided = {}, {}
        for cluster in list(clusters):
            if not failed.isdisjoint(cluster.parents):
                failed.update(cluster.variables)
                continue
            outcome = _decide(network, cluster)
            if isinstance(outcome, Block):
                network.blocks.update(dict.fromkeys(cluster.variables, outcome))
                continue
            if not cluster.parents:
                raise Unfit
            shared = {p for p in cluster.parents if all(clusters.is_shared(one, p) for one in cluster.stated)}
            if may_push and outcome and shared == cluster.parents:
                return {network.names[parent]: change for parent, change in outcome.items()}
            clusters.tie(cluster.blocks[0], [base.blocks[p] for p in sorted(cluster.parents - shared or shared)])
            failed.update(cluster.variables)
        if not failed:
            return network


def _decide(network: Network, cluster: Cluster) -> Block | Mapping[int, float]:
    """The cluster as one block. Failing that, how its parents' log odds would change if they were free to."""
    if not cluster.stated and len(cluster.blocks) == 1:
        return cluster.blocks[0]
    network.bench = Workbench(_BUDGET + 50 * len(cluster.stated))
    if (table := _as_table(network, cluster)) is not None:
        return table
    from logicprob.beliefs import fitting  # numpy is slow to import, and tables do without it

    # The tilt is right for these chances of the ancestors, so nothing learned may tie two of them together.
    ancestors = [variable for block in network.ancestry(cluster.parents) for variable in block.variables]
    counts = Counter(symbol(network.names[variable]) for variable in ancestors)
    tied = [variable for variable in ancestors if counts[symbol(network.names[variable])] > 1]
    network.decided |= dict.fromkeys([*cluster.variables, *tied], ONE)
    try:
        return fitting.exactly(network, cluster)
    except TooLarge:
        return {} if cluster.parents else fitting.by_regions(network, cluster)


def _as_table(network: Network, cluster: Cluster) -> Block | None:
    """One variable that logic leaves free, under conditions that exclude one another, needs no solving."""
    if len(cluster.variables) > 1:
        return None
    [variable], [block], bench = cluster.variables, cluster.blocks, network.bench
    allowed, coin = bench.product(block.constraints), network.coins[variable]
    forced = bench.complement(bench.product(bench.restrict(allowed, {variable: truth}) for truth in (False, True)))
    elsewhere: Diagram = ONE
    weights = []
    for one in cluster.stated:
        condition = network.spell(one.condition, {})
        if unsigned(one.target) is not network.names[variable] or variable in support(condition):
            return None
        if bench.times(condition, forced) != ZERO or bench.times(condition, bench.complement(elsewhere)) != ZERO:
            return None
        elsewhere = bench.times(elsewhere, bench.complement(condition))
        positive = one.target.op != "not"
        chance = min(max(exp(coin[positive]), one.said.chance[0]), one.said.chance[1])
        sides = [log(1 - chance), log(chance)][:: 1 if positive else -1]
        tilt = bench.times(condition, bench.decide(variable, sides[0] - coin[0], sides[1] - coin[1]))
        weights.append(bench.rewrite(tilt, value=lambda value: ONE if value == ZERO else value))
    network.decided[variable] = bench.complement(elsewhere)
    return Block(cluster.variables, cluster.parents, block.constraints, block.scale, (bench.product(weights),))
