"""Seeing less, when the instances of rules are too tangled to count: those far from the question go out of view."""

from collections.abc import Iterable

from logicprob.beliefs.diagrams import Diagram, support
from logicprob.beliefs.network import Network
from logicprob.logic.clauses import is_witness, terms
from logicprob.syntax.trees import Sentence

_FEW_INSTANCES, _MOST_INSTANCES = 1000, 4000  # that are worth trying to count: with witnesses, and without


def views(network: Network, asked: Iterable[Sentence]) -> list[list[Diagram]]:
    """Lists of loose constraints to condition on, from the widest that might be counted to the narrowest."""
    if not network.instances:
        return [network.loose]
    named = {term for form in asked for term in terms(form)}
    strangers = {}
    for diagram in network.instances:
        others = {term for variable in support(diagram) for term in terms(network.names[variable])} - named
        if not any(map(is_witness, others)):  # witnesses are many, and little turns on what holds between them
            strangers[diagram] = len(others)
    found = [network.loose] if len(network.instances) <= _FEW_INSTANCES else []
    for most in (max(strangers.values(), default=0), 1, 0):
        near = {diagram for diagram, count in strangers.items() if count <= most}
        view = [diagram for diagram in network.loose if diagram in near or diagram not in network.instances]
        if (len(near) <= _MOST_INSTANCES or not most) and view not in found:
            found.append(view)
    return found
