"""What the statements alone allow, with no prior: linear programs over the worlds in view."""

from fractions import Fraction
from math import log2
from typing import TYPE_CHECKING

from logicprob.beliefs.diagrams import ONE, ZERO, Diagram, TooLarge, Workbench, support
from logicprob.beliefs.layout import Monomial, lay_out, regions
from logicprob.beliefs.network import Network
from logicprob.logic.clauses import remembered
from logicprob.solvers.trellis import Score, Trellis, applying
from logicprob.syntax.canonical import TRUE
from logicprob.syntax.statements import Interval, exactly
from logicprob.syntax.trees import Sentence

if TYPE_CHECKING:
    from logicprob.solvers.flows import Program, Row

ALWAYS, ASKED = 0, 1  # events; those of the stated probabilities come after

_BUDGET = 500_000


def event(network: Network, target: Sentence, condition: Sentence) -> Diagram:
    """1 where both hold, −1 where only the condition does, and 0 elsewhere."""
    bench = network.bench
    signed = bench.rewrite(network.spell(target, {}), value={ONE: 1.0, ZERO: -1.0}.__getitem__)
    return bench.rewrite(bench.times(network.spell(condition, {}), signed), value=lambda v: 0.0 if v == ZERO else v)


def scores(number: int, chance: Interval) -> list[Score]:
    """For a point, one score that must average 0. For an interval, those that must average at least 0."""
    low, high = map(exactly, chance)
    if low == high:
        return [Score(number, 1 - low, -low)] if 0 < low < 1 else []
    return [Score(number, 1 - low, -low)] * (low > 0) + [Score(number, high - 1, high)] * (high < 1)


@remembered
def _rows(number: int, chance: Interval) -> list["Row"]:
    """The scores, scaled so that a solver does not take the small side for zero."""
    rows: list[Row] = []
    for _, if_true, if_false in scores(number, chance):
        scale = Fraction(2) ** round(-log2(abs(if_true * if_false)) / 2)
        rows.append((Score(number, if_true * scale, if_false * scale),))
    return rows


def program(network: Network, target: Sentence, evidence: Sentence, level: int | None, max_states: int) -> "Program":
    """Over whole worlds, or at a `level`, over regions that need only agree on their moments. Raises `TooLarge`."""
    from logicprob.solvers.flows import Program  # scipy's optimisers are slow to import

    network.bench = Workbench(_BUDGET + 50 * len(network.names))
    events = [event(network, TRUE, TRUE), event(network, target, evidence)]
    events += [event(network, one.target, one.condition) for one in network.stated]
    used = [variable for diagram in events + network.loose for variable in support(diagram)]
    blocks = network.ancestry(set(used))
    allowed = [constraint for block in blocks for constraint in block.constraints] + network.loose
    layers: Trellis
    if level is None:
        order = sorted(variable for block in blocks for variable in block.variables)
        layers, copies = lay_out(order, network.coins, allowed, dict(enumerate(events)), max_states), list[Monomial]()
    else:
        layers, copies = regions(network.coins, allowed, events, level, max_states)
    at_least, equal = list["Row"](), list["Row"]()
    for number, one in enumerate(network.stated, 2):
        low, high = one.said.chance
        (equal if low == high else at_least).extend(_rows(number, one.said.chance))
    first: dict[Monomial, int] = {}
    for number, monomial in enumerate(copies, len(events)):
        if first.setdefault(monomial, number) != number:
            equal.append((Score(number, 1, -1), Score(first[monomial], -1, 1)))
    return Program(layers, len(events) + len(copies), at_least, equal)


def is_refuted(network: Network, evidence: Sentence, max_states: int) -> bool:
    """Whether the statements provably cannot hold with the evidence and each condition left possible."""
    from logicprob.solvers.flows import refutes

    for level in (None, 1):
        try:
            found = program(network, TRUE, evidence, level, max_states)
        except TooLarge:
            continue
        # What is believed of every bird says nothing of someone who is assumed to be none.
        possible = applying(found.trellis)
        needed = [n for n, one in enumerate(network.stated, 2) if n in possible or not one.is_named]
        return not possible.issuperset([ASKED, *needed]) or refutes(found, [ASKED, *needed], ALWAYS)
    return False
