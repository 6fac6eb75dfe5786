"""Observations as likelihoods on the network, and the interface that both levels give to them."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from logicprob.beliefs.counting import sum_out
from logicprob.beliefs.diagrams import Coin, Diagram, Workbench, support
from logicprob.beliefs.network import Block, Network
from logicprob.logic.clauses import terms
from logicprob.logic.islands import Fold
from logicprob.syntax.trees import Sentence

if TYPE_CHECKING:
    from logicprob.solvers.problem import Array

Level = Literal["auto", "exact"] | int


class Likelihood(NamedTuple):
    """Equal keys mean equal diagrams, within one network."""

    key: Hashable
    diagram: Diagram


class Beliefs(Protocol):
    """A prior over a network's variables, conditioned on likelihoods."""

    level: Level
    rows: int

    def marginal(self, variable: int) -> Coin: ...

    def pairs(self, variables: Sequence[int]) -> "Sequence[Sequence[float]] | Array":
        """For each two variables, the chance that both are true."""


def likelihoods(network: Network, observed: Iterable[Sentence], folds: Iterable[Fold], budget: int) -> list[Likelihood]:
    """In the order observed, with the copies of each folded island after it."""
    events = [Likelihood(form, network.event(form)) for form in observed]
    folded = {name: fold for fold in folds for name in fold.constants}
    homes = [next((folded[t] for t in terms(name) if t in folded), None) if folded else None for name in network.names]
    own: dict[Fold, list[int]] = {}
    for position, (_, diagram) in enumerate(events if folded else ()):
        for fold in {homes[variable] for variable in support(diagram)}:
            if fold is not None:
                own.setdefault(fold, []).append(position)
    bench = Workbench(budget)
    ordered = [[event] for event in events]
    for fold, positions in own.items():
        diagrams = [events[position].diagram for position in positions]
        blocks = network.ancestry(variable for diagram in diagrams for variable in support(diagram))
        private = [block for block in blocks if all(homes[variable] == fold for variable in block.variables)]
        for number, factor in enumerate(without(bench, network, private, diagrams)):
            key = fold, number, *(events[position].key for position in positions)
            ordered[positions[-1]].append(Likelihood(key, bench.power(factor, fold.copies)))
    loose = [Likelihood(diagram, diagram) for diagram in network.loose]
    return loose + [likelihood for group in ordered for likelihood in group]


def without(bench: Workbench, network: Network, blocks: list[Block], factors: list[Diagram]) -> list[Diagram]:
    """The factors with the variables of these blocks summed out."""
    coins = {variable: network.coins[variable] for block in blocks for variable in block.variables}
    conditionals = [diagram for block in blocks for diagram in block.factors]
    return sum_out(bench, factors + conditionals, coins) if blocks else factors
