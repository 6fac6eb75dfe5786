"""Which blocks of the network are decided together, once stated probabilities tie them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from logicprob.beliefs.network import Block, Network
from logicprob.beliefs.stages import cycles
from logicprob.logic.stated import Stated
from logicprob.syntax.canonical import TRUE


class Cluster(NamedTuple):
    """Blocks, with the statements that they give way to."""

    blocks: list[Block]
    stated: list[Stated]
    variables: tuple[int, ...]
    parents: frozenset[int]


class Clusters:
    """A statement's target comes after its condition. Whatever that puts on a cycle is one cluster."""

    def __init__(self, network: Network, stated: Iterable[Stated]) -> None:
        self.network = network
        self.after = {block: [network.blocks[p] for p in sorted(block.parents)] for block in network.blocks.values()}
        self.homes: dict[Block, list[Stated]] = {}
        for one in stated:
            late = [network.blocks[network.numbers[leaf]] for leaf in one.late]
            if late:
                self.homes.setdefault(late[0], []).append(one)
                self.after[late[0]] += [network.blocks[network.numbers[leaf]] for leaf in one.leaves]
                self.tie(late[0], self.reasons(one, late) if one.condition is TRUE else late)

    def reasons(self, one: Stated, late: list[Block]) -> list[Block]:
        """To be told how often the grass is wet is news about rain, though not about what all lawns share."""
        found = dict.fromkeys(late)
        for block in (waiting := list(late)):
            for parent in (self.network.blocks[variable] for variable in sorted(block.parents)):
                if parent not in found and not self.is_shared(one, parent.variables[0]):
                    found[parent] = None
                    waiting.append(parent)
        return list(found)

    def is_shared(self, one: Stated, variable: int) -> bool:
        """Whether the variable is about fewer individuals than the instance, so that other instances have it too."""
        return one.share(self.network.names[variable]) < one.share(one.late[0])

    def tie(self, home: Block, others: Iterable[Block]) -> None:
        for other in others:
            self.after[other].append(home)

    def __iter__(self) -> Iterator[Cluster]:
        """Each after those that it depends on."""
        for blocks in cycles(list(self.after), self.after, ()):
            stated = [one for block in blocks for one in self.homes.get(block, ())]
            variables = tuple(sorted(variable for block in blocks for variable in block.variables))
            used = {self.network.numbers[leaf] for one in stated for leaf in one.leaves}
            yield Cluster(
                blocks, stated, variables, frozenset(used.union(*[b.parents for b in blocks]) - set(variables))
            )
