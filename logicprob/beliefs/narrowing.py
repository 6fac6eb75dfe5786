"""Seeing less, when the instances of rules are too tangled to count: those far from the question go out of view."""

from collections.abc import Iterable

from logicprob.beliefs.diagrams import Diagram, support
from logicprob.beliefs.network import Network
from logicprob.logic.clauses import terms
from logicprob.syntax.trees import Sentence

_MOST_INSTANCES = 4000  # that are worth trying to count


def views(network: Network, asked: Iterable[Sentence]) -> list[list[Diagram]]:
    """Lists of loose constraints to condition on, from the widest that might be counted to the narrowest."""
    if not network.instances:
        return [network.loose]
    named = {term for form in asked for term in terms(form)}
    strangers = {
        diagram: len({term for variable in support(diagram) for term in terms(network.names[variable])} - named)
        for diagram in network.instances
    }
    found: list[list[Diagram]] = []
    for most in (max(strangers.values()), 1, 0):
        near = {diagram for diagram, count in strangers.items() if count <= most}
        view = [diagram for diagram in network.loose if diagram in near or diagram not in network.instances]
        if (len(near) <= _MOST_INSTANCES or not most) and view not in found:
            found.append(view)
    return found
