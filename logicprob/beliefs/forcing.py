"""The evidence that a hypothesis earns from instances too tangled to count, as those of transitivity soon are.

Let the observations come in a random order. One that an instance forces, given those before it, was certain under the
hypothesis, where otherwise it took the luck of its coin. The mean of that gain over all orders is a simple integral,
and does not depend on the order that they did come in.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from math import fsum, prod

from logicprob.beliefs.diagrams import ONE, Coin, Decision, Diagram

_TIMES = [(step + 0.5) / 16 for step in range(16)]  # when an observation comes, from first to last


def gains(
    constraints: Iterable[Diagram], observed: Mapping[int, bool], hypotheses: Container[int], coins: Sequence[Coin]
) -> defaultdict[int, float]:
    """The change in each hypothesis's log odds."""
    premises: defaultdict[tuple[int, bool, int], list[int]] = defaultdict(list)
    for clause in map(_falsified_by, constraints):
        unseen = [variable for variable in clause if variable not in observed]
        saving = [variable for variable in clause if observed.get(variable, clause[variable]) != clause[variable]]
        if len(unseen) == len(saving) == 1 and unseen[0] in hypotheses:
            premises[unseen[0], clause[unseen[0]], saving[0]].append(len(clause) - 2)
    found: defaultdict[int, float] = defaultdict(float)
    for (hypothesis, truth, atom), counts in premises.items():
        forced = 1 - fsum(prod(1 - time**count for count in counts) for time in _TIMES) / len(_TIMES)
        found[hypothesis] += (-1 if truth else 1) * forced * coins[atom][observed[atom]]
    return found


def _falsified_by(constraint: Diagram) -> dict[int, bool]:
    """The one way to break a clause. Empty if the constraint is no clause."""
    values = {}
    while isinstance(constraint, Decision):
        if ONE not in (constraint.low, constraint.high):
            return {}
        values[constraint.variable] = constraint.low == ONE
        constraint = constraint.high if constraint.low == ONE else constraint.low
    return values
