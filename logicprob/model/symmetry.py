"""Counting by symmetry among values, as in the birthday problem.

Suppose that some terms have one range, and that all that is said or asked of them is which of them differ. Then a
world is a proper colouring of a graph. A vertex whose d neighbours all differ from one another has n − d colours
left, whichever they took. So a chordal graph is counted in one pass, however many colours there are.

If they all differ, as a hand of cards does, more can be asked: any tests of one term at a time. Values that pass the
same tests are interchangeable, so the answer is a sum over the multivariate hypergeometric distribution.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product
from math import perm, prod

from logicprob.logic.arithmetic import replace
from logicprob.logic.clauses import either, rules, terms, unsigned
from logicprob.logic.ranges import Ranges
from logicprob.logic.statements import vocabulary
from logicprob.model.model import Model
from logicprob.syntax.canonical import FALSE, TRUE, conjoin, conjuncts
from logicprob.syntax.trees import Node, Sentence, Term, walk

Edge = tuple[Term, ...]

_CASES = 20_000  # ways to give each term a class of values; with more, the question is left to the network


def by_symmetry(model: Model, form: Sentence, given: list[Sentence]) -> Fraction | None:
    """The probability, if it is such a question."""
    near = model.knowledge.groups.around([form, *given])
    equates = vocabulary(form).equates or any(group.equates for group in near)
    if not equates or any(group.believes or group.observed or group.derives for group in near):
        return None
    reader = model.reader(scope := model.knowledge.groups.scope([form, *given], whole=True))
    ranges = reader.ranges
    if scope.forms("consider") or not ranges.terms:
        return None
    said = (part.form for part in scope.parts if part.role != "theory" and not reader.is_idle(part))
    known = []
    for fact in (part for own in said for part in conjuncts(reader.read(own))):
        if edge := _edge(fact, ranges):
            known.append(edge)
        elif not _only_lists(fact, ranges):
            return None
    asked, condition = reader.read(form), reader.read(conjoin(given))
    found = _by_colouring(known, asked, condition, ranges)
    return _by_classes(known, asked, condition, ranges) if found is None else found


def _shared_range(vertices: Iterable[Term], ranges: Ranges) -> Sequence[Term]:
    found = {ranges.of(term) or () for term in vertices}
    return values if len(found) == 1 and all(map(ranges.is_fixed, values := found.pop())) else ()


def _by_colouring(known: list[Edge], asked: Sentence, condition: Sentence, ranges: Ranges) -> Fraction | None:
    wanted = [_edge(part, ranges) for part in conjuncts(unsigned(asked))]
    known = known + [_edge(part, ranges) for part in conjuncts(condition)]
    if len(wanted) < 2 or not all(known + wanted):
        return None
    vertices = dict.fromkeys(term for edge in known + wanted for term in edge)
    colours = len(_shared_range(vertices, ranges))
    fitting, every = (colourings(vertices, edges, colours) for edges in (known + wanted, known))
    if fitting is None or not every:
        return None
    return 1 - Fraction(fitting, every) if asked.op == "not" else Fraction(fitting, every)


def _by_classes(known: list[Edge], asked: Sentence, condition: Sentence, ranges: Ranges) -> Fraction | None:
    hand = {term for edge in known for term in edge}
    is_clique = 2 * len(set(map(frozenset, known))) == len(hand) * (len(hand) - 1)
    if not is_clique or not (values := _shared_range(hand, ranges)):
        return None
    tests: dict[Sentence, Term] = {}
    for node in (waiting := list[Node]([asked, condition])):
        if node in hand or node.op == "forall":
            return None
        own = hand.intersection(walk([node]))
        if isinstance(node, Sentence) and len(own) == 1:
            tests[node] = own.pop()
        elif own:
            waiting += node.args
    classes: defaultdict[tuple[Sentence, ...], list[Term]] = defaultdict(list)
    for value in values:
        classes[tuple(replace(test, {term: value}, ranges.computed) for test, term in tests.items())].append(value)
    drawn, counts = list(dict.fromkeys(tests.values())), Counter[Sentence]()
    if len(classes) ** len(drawn) > _CASES or any(truth not in (TRUE, FALSE) for key in classes for truth in key):
        return None
    for case in product([(own[0], len(own)) for own in classes.values()], repeat=len(drawn)):
        ways = prod(perm(size, times) for (_, size), times in Counter(case).items())
        dealt: dict[Node, Node] = {term: value for term, (value, _) in zip(drawn, case, strict=True)}
        holds, applies = (replace(own, dealt, ranges.computed) for own in (asked, condition))
        if holds not in (TRUE, FALSE) or applies not in (TRUE, FALSE):
            return None
        counts[holds] += ways * (applies is TRUE)
    return Fraction(counts[TRUE], counts.total()) if counts.total() else None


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
