"""Counting by symmetry among values, as in the birthday problem.

Suppose that some terms have one range, and that all that is said or asked of them is which of them differ. Then a
world is a proper colouring of a graph. A vertex whose d neighbours all differ from one another has n − d colours
left, whichever they took. So a chordal graph is counted in one pass, however many colours there are.
"""

from collections.abc import Iterable
from fractions import Fraction

from logicprob.logic.arithmetic import replace
from logicprob.logic.clauses import either, rules, terms
from logicprob.logic.ranges import Ranges
from logicprob.logic.statements import vocabulary
from logicprob.model.model import Model
from logicprob.syntax.canonical import TRUE, conjuncts, negate
from logicprob.syntax.trees import Sentence, Term

Edge = tuple[Term, ...]


def by_symmetry(model: Model, form: Sentence, given: list[Sentence]) -> Fraction | None:
    """The probability, if the form or its negation is such a question."""
    groups = model.knowledge.groups
    if not vocabulary(form).equates or any(
        g.believes or g.observed or g.derives for g in groups.around([form, *given])
    ):
        return None
    reader = model.reader(scope := groups.scope([form, *given], whole=True))
    ranges, asked = reader.ranges, reader.read(form)
    wanted = [
        edge for part in conjuncts(negate(asked) if asked.op == "not" else asked) if (edge := _edge(part, ranges))
    ]
    if len(wanted) < 2 or len(wanted) < len(conjuncts(asked.args[0] if asked.op == "not" else asked)):
        return None
    said = [part.form for part in scope.parts if part.role != "theory" and not reader.is_idle(part)]
    facts = [part for own in (*said, *given) for part in conjuncts(reader.read(own))]
    if scope.forms("consider") or not all(_edge(fact, ranges) or _only_lists(fact, ranges) for fact in facts):
        return None
    known = [edge for fact in facts if (edge := _edge(fact, ranges))]
    vertices = dict.fromkeys(term for edge in known + wanted for term in edge)
    values, *others = {ranges.of(term) or () for term in vertices}
    if others or not all(map(ranges.is_fixed, values)):
        return None
    fitting, every = (colourings(vertices, edges, len(values)) for edges in (known + wanted, known))
    if fitting is None or not every:
        return None
    return 1 - Fraction(fitting, every) if asked.op == "not" else Fraction(fitting, every)


def _edge(form: Sentence, ranges: Ranges) -> Edge:
    """The two terms, if it says that they differ and each is a cell with a range."""
    sides: Edge = form.args[0].args if form.op == "not" and form.args[0].op == "equals" else ()
    return sides if all(ranges.of(side) and all(map(ranges.is_fixed, side.args)) for side in sides) else ()


def _only_lists(fact: Sentence, ranges: Ranges) -> bool:
    """Whether it holds whichever of its values a term has."""
    if fact.op == "forall":
        return all(ranges.implies(either(*rule.clause)) for rule in rules(fact, ranges.computed))
    listed = [(term, values) for term in terms(fact) if (values := ranges.of(term))]
    return len(listed) == 1 and all(replace(fact, {listed[0][0]: v}, ranges.computed) is TRUE for v in listed[0][1])


def colourings(vertices: Iterable[Term], edges: Iterable[Edge], colours: int) -> int | None:
    """The chromatic polynomial at this many colours, or None if the graph is not chordal."""
    near: dict[Term, set[Term]] = {vertex: {vertex} for vertex in vertices}
    for first, second in edges:
        near[first].add(second)
        near[second].add(first)
    count = 1
    while near:
        vertex = next((v for v, own in near.items() if all(own <= near[other] for other in own)), None)
        if vertex is None:
            return None
        count *= max(colours - len(near[vertex]) + 1, 0)
        for other in near.pop(vertex) - {vertex}:
            near[other].remove(vertex)
    return count
