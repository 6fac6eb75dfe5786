"""Stated probabilities shape the prior: each stratum is tilted, given its parents, until its statements hold.

So a conditional statement leaves its condition alone, and tables give a Bayesian network. A statement with no
condition is news about its causes too, so it is fitted together with them. So is one that they leave no room for.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from logicprob.inference.bounds import Demand
from logicprob.inference.elimination import conditional
from logicprob.inference.graph import Block, Factor, Graph, TooLarge, logarithm, product, sizes
from logicprob.inference.queries import joint
from logicprob.logic.graphs import connected, reachable
from logicprob.model.circuit import NO, WIDE, YES, Circuit, Test, as_test, negation, together
from logicprob.model.grounding import Belief
from logicprob.model.network import Network, where
from logicprob.model.program import is_anyone
from logicprob.model.strata import Stratum
from logicprob.syntax.statements import Interval, exactly

_ROUNDED = 3  # a number with this many decimals or more may have been rounded
_TABLE = 1 << 16  # entries in the conditions of one table


class Unfit(Exception):
    """No tilt makes the statements hold."""


def slack(probability: float) -> Fraction:
    """Half a unit in its last place, if it may have been rounded, as the rows of a table often are."""
    number = exactly(probability)
    places = next((count for count in range(16) if (number * 10**count).denominator == 1), 0)
    return Fraction(1, 2 * 10**places) if places >= _ROUNDED else Fraction(0)


def ends(chance: Interval, rounded: bool) -> tuple[Fraction, Fraction]:
    low, high = map(exactly, chance)
    return (low - slack(chance[0]), high + slack(chance[1])) if rounded else (low, high)


def event(circuit: Circuit, target: Test, condition: Test) -> Factor:
    """1 where both hold, −1 where only the condition does, and 0 elsewhere."""
    scope, (holds, applies) = together(circuit.narrowed([target, condition], 4 * WIDE))
    return Factor(scope, np.asarray(np.where(holds, 1, -1) * applies))


def shape(network: Network) -> None:
    """Give the network the blocks that its beliefs decide."""
    for target, condition, said, _ in network.grounding.beliefs:
        if condition is YES and not target.scope and not said.chance[0] <= (target is YES) <= said.chance[1]:
            raise Unfit
    strata = [stratum for stratum in dict.fromkeys(network.strata.of.values()) if any(map(_is_open, stratum.beliefs))]
    ties = [[stratum] for stratum in strata]
    for stratum in strata:
        if any(belief.condition is YES and _is_open(belief) for belief in stratum.beliefs):
            ties.append(_causes(network, [stratum], with_shared=False))
    while (cramped := _fit_all(network, connected(ties))) is not None:
        # What is believed of anyone at all is fitted first with what all share. That leaves room for each one named.
        options = [_causes(network, cramped, with_shared) for with_shared in (False, True)]
        if not (wider := next((option for option in options if len(option) > len(cramped)), None)):
            raise Unfit
        ties.append(wider)


def _is_open(belief: Belief) -> bool:
    return not belief.said.is_certain and belief.said.chance != (0, 1) and belief.condition is not NO


def _causes(network: Network, cluster: list[Stratum], with_shared: bool) -> list[Stratum]:
    """The strata with their ancestors: those about as many individuals, or `with_shared`, all."""
    strata, level = network.strata, max(network.grounding.level(s.cells[0]) for s in cluster)

    class Parents(dict[Stratum, list[Stratum]]):
        def get(self, stratum: Stratum, default: object = None) -> list[Stratum]:
            cells = {c for own, rests in stratum.clauses.items() for n in own.union(*rests) for c in strata.cells[n]}
            cells |= network.circuit.inputs(v for b in stratum.beliefs for v in (*b.target.scope, *b.condition.scope))
            return [strata.stratum(c) for c in sorted(cells) if with_shared or network.grounding.level(c) == level]

    return list(reachable(cluster, Parents()))


def _fit_all(network: Network, clusters: list[list[Stratum]]) -> list[Stratum] | None:
    """Fit each after its ancestors. Returns the first that cannot be."""

    def place(cluster: list[Stratum]) -> tuple[bool, bool, float]:
        beliefs = [belief for stratum in cluster for belief in stratum.beliefs]
        is_named = not any(all(map(is_anyone, belief.values)) for belief in beliefs)
        level = max(network.grounding.level(stratum.cells[0]) for stratum in cluster)
        return level > 0, is_named and level > 0, max(network.strata.stage[stratum.cells[0]] for stratum in cluster)

    network.blocks, network.is_cramped = {}, False
    waiting = {cell: cluster for cluster in clusters for stratum in cluster for cell in stratum.cells}
    failed: list[list[Stratum]] = []

    def fit(cell: int) -> None:
        if (cluster := waiting.get(cell)) is not None and not failed:
            for other in (other for stratum in cluster for other in stratum.cells):
                del waiting[other]
            block = _as_table(network, cluster) or _tilted(network, cluster)
            network.place(block) if block else failed.append(cluster)

    network.before = fit
    for cluster in sorted(clusters, key=place):
        fit(cluster[0].cells[0])
    network.before = None
    return failed[0] if failed else None


def _as_table(network: Network, cluster: list[Stratum]) -> Block | None:
    """One cell that logic leaves free, under conditions that exclude one another, needs no solving."""
    [stratum, *others], circuit = cluster, network.circuit
    [cell, *more], rows = stratum.cells, defaultdict(list)
    for belief in (belief for belief in stratum.beliefs if belief.condition is not NO):
        if belief.target.scope != (cell,) or cell in circuit.inputs(belief.condition.scope):
            return None
        rows[belief.condition.scope, belief.condition.table.tobytes()].append(belief)
    conditions = [beliefs[0].condition for beliefs in rows.values()]
    if others or more or circuit.size(conditions) > _TABLE:
        return None
    scope, tables = together(conditions)
    if (count := sum(table.astype(int) for table in tables)).max() > 1:  # type: ignore[union-attr]
        return None
    free = list(network.weights.cases(cell, network.strata.stage, with_rates=False))[-1][1]
    chances = [
        _row(beliefs, np.exp(conditional(free, cell).table)) for beliefs in rows.values() if len(free.scope) == 1
    ]
    known = [own for own in chances if own is not None]
    stated = product([where(c, Factor((cell,), logarithm(own))) for c, own in zip(conditions, known, strict=False)])
    elsewhere = negation(as_test(scope, np.asarray(count) > 0))
    if len(known) < len(rows) or not _is_free(network, stratum, stated, elsewhere):
        return None
    network.is_cramped |= any(not own.all() for own in known)
    rest = [] if elsewhere is NO else [where(elsewhere, own) for own in network.build(stratum).factors]
    return Block((cell,), [stated, *rest])


def _is_free(network: Network, stratum: Stratum, stated: Factor, elsewhere: Test) -> bool:
    """Whether the clauses forbid nothing that the rows allow."""
    factors = network.strata.constraints(stratum)
    if network.strata.gates_within(stratum.cells, factors):
        return False
    needed = [own for scope, _ in factors for own in map(network.circuit.gates.get, scope) if own is not None]
    if np.prod(list(sizes([stated, *needed, *factors]).values()), dtype=float) > 4 * _TABLE:
        return False
    rows = [stated, *needed, Factor(elsewhere.scope, logarithm(~elsewhere.table))]
    allowed, kept = (np.isfinite(product(own).table).sum() for own in ([*rows, *_blank(factors)], [*rows, *factors]))
    return bool(allowed == kept)


def _blank(factors: Iterable[Factor]) -> list[Factor]:
    return [Factor(scope, np.zeros(table.shape)) for scope, table in factors]


def _row(beliefs: Sequence[Belief], base: np.ndarray) -> np.ndarray | None:
    """The chances of a cell's values, if the beliefs are of sets of values that do not overlap, and can be met."""
    masks = np.array([belief.target.table for belief in beliefs])
    if masks.sum(axis=0).max() > 1 or (len(beliefs) > 1 and any(len(set(b.said.chance)) > 1 for b in beliefs)):
        return None
    chances, rest, total = np.zeros(len(base)), ~masks.any(axis=0), Fraction(0)
    for belief, mask in zip(beliefs, masks, strict=True):
        chance = float(np.clip(base[mask].sum(), *belief.said.chance))
        chances[mask], total = chance * base[mask] / base[mask].sum(), total + exactly(chance)
    allowance = sum(slack(belief.said.chance[0]) for belief in beliefs) + Fraction(1, 10**12)
    if total > 1 + allowance or (total < 1 - allowance and not rest.any()):
        return None
    if total < 1 - Fraction(1, 10**12) or (total < 1 and len(beliefs) == 1):
        chances[rest] = float(1 - total) * base[rest] / (base[rest].sum() or 1)
    return np.asarray(chances / chances.sum())


def _tilted(network: Network, cluster: list[Stratum]) -> Block | None:
    """The cluster as one block, by I-projection. None if its parents, as they stand, leave it no room."""
    from logicprob.inference import projection  # scipy is slow to import, and tables do without it

    circuit, cells = network.circuit, sorted(cell for stratum in cluster for cell in stratum.cells)
    beliefs = [belief for stratum in cluster for belief in stratum.beliefs if _is_open(belief)]
    outer = [circuit.inputs(belief.condition.scope).isdisjoint(cells) for belief in beliefs]
    inner = {(b.condition.scope, b.condition.table.tobytes()): b.condition for b, o in zip(beliefs, outer) if not o}  # noqa: B905
    events = [event(circuit, belief.target, belief.condition) for belief in beliefs]
    conditions = [event(circuit, condition, YES) for condition in inner.values()]
    built = [network.build(stratum, with_rates=False) for stratum in cluster]
    factors = [own for block in built for own in block.factors if not _is_gate(circuit, own)]
    gates = network.strata.gates_within(cells, [*factors, *events, *conditions])
    factors += gates.values()
    parents = sorted(sizes([*factors, *events, *conditions]).keys() - cells - gates.keys())
    for rounded in (False, True)[: 1 + any(slack(end) for belief in beliefs for end in belief.said.chance)]:
        demands = [Demand(own, *ends(belief.said.chance, rounded)) for own, belief in zip(events, beliefs, strict=True)]
        problem = projection.Problem(factors, demands, outer, conditions)
        try:
            around = joint(Graph(network.ancestors(parents)), parents, projection.MAX_STATES)
            found = projection.exactly(problem, around)
        except TooLarge:
            variables = (*cells, *sorted(gates))
            pairs = None if parents else projection.by_regions(problem, variables)
            return None if pairs is None else Block(variables, [], pairs=pairs)
        if found is not None and (found.room or not _may_widen(network, cluster)):
            network.is_cramped |= not found.room
            return network.normalised(cells, [*(f for f in factors if not _is_gate(circuit, f)), *found.factors])
    return None


def _is_gate(circuit: Circuit, own: Factor) -> bool:
    return bool(own.scope) and circuit.gates.get(own.scope[-1]) is own


def _may_widen(network: Network, cluster: list[Stratum]) -> bool:
    return len(_causes(network, cluster, with_shared=False)) > len(cluster)
