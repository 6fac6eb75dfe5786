"""Sort inference: which of the individuals that rules single out can matter to which of their variables.

Two argument places have one *sort* if some rule has the same variable in both, or equates what stands in them.
In `Enjoys(x, jazz) -> Owns(x, piano)`, nothing then needs to be said of what jazz enjoys.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from logicprob.logic.clauses import symbol
from logicprob.logic.graphs import connected
from logicprob.syntax.trees import Node, Sentence, Term, walk


class Sorts:
    def __init__(self, clauses: Iterable[tuple[Hashable, Sequence[Sentence]]], anchors: Sequence[Term]) -> None:
        """Each clause comes with a key, to tell its variables from those of others."""
        links: list[list[Hashable]] = []
        members: list[tuple[Hashable, Term]] = []
        for key, clause in clauses:
            for node in walk(clause, lambda node: node.op != "forall"):
                places: list[Hashable] = [(symbol(node), place) for place in range(len(node.args))]
                places = [(key, node)] * 2 if node.op == "equals" else places
                for place, arg in zip(places, node.args, strict=True) if node.op in ("atom", "apply", "equals") else ():
                    is_result = arg.args or (arg.op == "apply" and node.op == "equals")
                    links.append([place, (key, arg) if arg.op == "variable" else symbol(arg) if is_result else place])
                    members.append((place, arg))
        self.sort = {place: number for number, own in enumerate(connected(links)) for place in own}
        self.anchors: defaultdict[int | None, dict[Term, None]] = defaultdict(dict)
        self.all = dict.fromkeys(anchors)
        for place, term in members:
            if term in self.all:
                self.anchors[self.sort[place]][term] = None
        equated = {self.sort[place] for place, _ in members if isinstance(place[1], Sentence)}  # type: ignore[index]
        self.anchors |= dict.fromkeys(equated, self.all)  # whatever is equated may turn out to be anything

    def of_variable(self, key: Hashable, name: Term) -> dict[Term, None]:
        return self.anchors.get(self.sort.get((key, name)), {})

    def is_anchored(self, cell: Node, place: int) -> bool:
        """Whether the rules single out the individual in this argument place of an atom or a function."""
        return cell.args[place] in self.anchors.get(self.sort.get((symbol(cell), place)), ())
