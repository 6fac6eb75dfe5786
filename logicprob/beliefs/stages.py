"""The order in which leaves are decided. It follows the structure of the constraints, never the names."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import TypeVar

from logicprob.logic.constraints import Constraint, is_identity
from logicprob.logic.identity import is_value
from logicprob.syntax.complexity import shared_size
from logicprob.syntax.trees import Sentence, Steps, unwind

T = TypeVar("T")
_TIER = 1_000_000  # room for the stages that constraints put between one tier and the next


def stages(leaves: list[Sentence], constraints: list[Constraint], roots: Collection[Sentence]) -> dict[Sentence, int]:
    """The earliest stage of each leaf that its tier and the constraints allow. `roots` come before all."""
    after: defaultdict[Sentence, list[Sentence]] = defaultdict(list)  # what each leaf may not precede
    for early, late in _orders(constraints):
        late = tuple(leaf for leaf in late if leaf not in roots)
        for previous, leaf in zip(late, late[1:] + late[:1], strict=True):  # a ring ties them together
            after[leaf].append(previous)
        if late:
            after[late[0]] += early
    stage = dict.fromkeys(roots, -1)
    for cycle in cycles([leaf for leaf in leaves if leaf not in roots], after, roots):
        earlier = [stage[other] + 1 for leaf in cycle for other in after[leaf] if other in stage]
        stage.update(dict.fromkeys(cycle, max(earlier + [_tier(leaf) for leaf in cycle])))
    return stage


def _tier(leaf: Sentence) -> int:
    """Hypotheses first, from the simplest; then atoms about nobody, about one individual, about two, and so on."""
    if leaf.op == "forall":
        return min(shared_size(leaf) * 100, _TIER // 2)
    if is_identity(leaf):
        return _TIER * (1 if is_value(leaf) else 2)
    return _TIER * (2 + len(set(leaf.args)) if leaf.args and not isinstance(leaf.name, tuple) else 1)


def _orders(constraints: list[Constraint]) -> Iterator[tuple[tuple[Sentence, ...], tuple[Sentence, ...]]]:
    """`Dog -> ~Cat` has no antecedent in canonical form. Of such a pair, the one in more such pairs leads."""

    def undirected(constraint: Constraint) -> bool:
        plain = all(leaf.op == "atom" for leaf in constraint.late)
        return len(constraint.late) == 2 and plain and all(leaf.op == "forall" for leaf in constraint.early)

    pairs = {frozenset(constraint.late) for constraint in constraints if undirected(constraint)}
    partners = Counter(leaf for pair in pairs for leaf in pair)
    for constraint in constraints:
        early, late = constraint.early, constraint.late
        if undirected(constraint):
            fewer, more = sorted(late, key=partners.__getitem__)
            if partners[fewer] == 1 < partners[more]:
                yield early, (more,)
                early, late = (more,), (fewer,)
        yield early, late


def cycles(leaves: list[T], after: Mapping[T, list[T]], skipped: Iterable[T]) -> list[list[T]]:
    """Strongly connected components, each after those that it points to (Tarjan)."""
    finished = len(leaves)
    lowest = dict.fromkeys(skipped, finished)
    stack: list[T] = []
    found: list[list[T]] = []

    def visit(leaf: T) -> Steps[None]:
        start = lowest[leaf] = len(stack)
        stack.append(leaf)
        for other in after[leaf]:
            if other not in lowest:
                yield visit(other)
            lowest[leaf] = min(lowest[leaf], lowest[other])
        if lowest[leaf] == start:
            found.append(stack[start:])
            lowest.update(dict.fromkeys(stack[start:], finished))
            del stack[start:]

    for leaf in leaves:
        if leaf not in lowest:
            unwind(visit(leaf))
    return found


def neighbourly(leaves: list[Sentence], links: list[tuple[Sentence, ...]]) -> list[Sentence]:
    """Hypotheses, then the other leaves with those that are linked close together: diagrams stay small."""
    near: defaultdict[Sentence, list[tuple[Sentence, ...]]] = defaultdict(list)
    for members in sorted(links, key=len):
        atoms = tuple(leaf for leaf in members if leaf.op != "forall")
        for leaf in atoms:
            near[leaf].append(atoms)
    placed = {leaf: None for leaf in leaves if leaf.op == "forall"}
    used = set()
    for start in sorted(leaves, key=lambda leaf: (len(near[leaf]), leaf.digest)):
        stack = [(start,)] if start not in placed else []
        while stack:
            group: tuple[Sentence, ...] = stack.pop()
            if group not in used:
                used.add(group)
                new = [leaf for leaf in group if leaf not in placed]
                placed.update(dict.fromkeys(new))
                stack += [other for leaf in new for other in reversed(near[leaf])]  # type: ignore[misc]
    return list(placed)
