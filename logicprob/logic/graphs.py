"""Directed graphs, as a map from each node to those that it points to."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from logicprob.syntax.trees import Steps, unwind

T = TypeVar("T")


def reachable(starts: Iterable[T], edges: Mapping[T, Iterable[T]]) -> dict[T, None]:
    """The starts and all that they lead to, nearest first."""
    found = dict.fromkeys(starts)
    for node in (waiting := list(found)):
        for other in edges.get(node, ()):
            if other not in found:
                found[other] = None
                waiting.append(other)
    return found


def components(nodes: Iterable[T], edges: Mapping[T, Iterable[T]]) -> list[list[T]]:
    """Strongly connected components, each after those that it points to (Tarjan)."""
    finished = 1 << 60
    lowest: dict[T, int] = {}
    stack: list[T] = []
    found: list[list[T]] = []

    def visit(node: T) -> Steps[None]:
        start = lowest[node] = len(stack)
        stack.append(node)
        for other in edges.get(node, ()):
            if other not in lowest:
                yield visit(other)
            lowest[node] = min(lowest[node], lowest[other])
        if lowest[node] == start:
            found.append(stack[start:])
            lowest.update(dict.fromkeys(stack[start:], finished))
            del stack[start:]

    for node in nodes:
        if node not in lowest:
            unwind(visit(node))
    return found


def connected(links: Iterable[Iterable[T]]) -> list[list[T]]:
    """The sets of nodes that these links tie together."""
    edges: dict[T, list[T]] = {}
    for first, *others in filter(None, map(list, links)):
        edges.setdefault(first, []).extend(others)
        for other in others:
            edges.setdefault(other, []).append(first)
    return components(edges, edges)


def depths(nodes: Iterable[T], edges: Mapping[T, Iterable[T]], least: Mapping[T, int]) -> dict[T, int]:
    """For each node, the `least` that it may be and one more than all that it points to. A cycle shares one."""
    found: dict[T, int] = {}
    for cycle in components(nodes, edges):
        earlier = [found[other] + 1 for node in cycle for other in edges.get(node, ()) if other in found]
        found.update(dict.fromkeys(cycle, max(earlier + [least.get(node, 0) for node in cycle])))
    return found
