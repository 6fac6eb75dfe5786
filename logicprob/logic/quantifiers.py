"""Opening and closing quantifiers, moving them inward, and the zero-one law.

A form's bound variables are de Bruijn indices. To work inside a quantifier, it is opened with a named variable.
"""

from collections.abc import Callable
from functools import reduce
from itertools import count

from logicprob.logic.arithmetic import Computed, replace
from logicprob.logic.clauses import either, leaves, remembered, variables, variables_in_order
from logicprob.syntax.canonical import FALSE, TRUE, conjoin, negate
from logicprob.syntax.trees import Sentence, Term, variable

_GROUND = 3  # leaves with no variable that are brought out of a quantifier, by taking each both ways
_SPLITS = 12  # leaves that the zero-one law tries both ways


def _swapped(form: Sentence, swap: Callable[[int], tuple[Term, Term]], computed: Computed) -> Sentence:
    """With one term put for another, both of which depend on how many quantifiers are around the place."""
    done: dict[tuple[Sentence, int], Sentence] = {}

    def visit(node: Sentence, depth: int) -> Sentence:
        old, new = swap(depth)
        if old not in variables(node) and node.op in ("atom", "equals"):
            return node
        if (node, depth) not in done:
            if node.op == "not":
                done[node, depth] = negate(visit(node.args[0], depth))
            elif node.op == "conjunction":
                done[node, depth] = conjoin([visit(member, depth) for member in node.args])
            elif node.op == "forall":
                done[node, depth] = Sentence("forall", None, (visit(node.args[0], depth + 1),))
            else:
                done[node, depth] = replace(node, {old: new}, computed)
        return done[node, depth]

    return visit(form, 0)


def instance(universal: Sentence, term: Term, computed: Computed) -> Sentence:
    return _swapped(universal.args[0], lambda depth: (variable(depth), term), computed)


@remembered
def put(form: Sentence, name: Term, term: Term, computed: Computed) -> Sentence:
    """Put a term for a named variable, under quantifiers too."""
    return _swapped(form, lambda _: (name, term), computed)


def for_all(name: Term, body: Sentence) -> Sentence:
    """The universal over a named variable, moved as far inward as it goes (miniscoping)."""
    if name not in variables(body):
        return body
    if body.op == "conjunction":
        return conjoin([for_all(name, member) for member in body.args])
    if body.op == "not" and (inner := body.args[0]).op == "conjunction":
        apart = [member for member in inner.args if name not in variables(member)]
        if apart:
            rest = negate(conjoin(member for member in inner.args if name in variables(member)))
            return negate(conjoin([*apart, negate(for_all(name, rest))]))
    if 0 < len(ground := [leaf for leaf in leaves(body) if not variables(leaf)]) <= _GROUND:
        cases = ((ground[0], TRUE), (~ground[0], FALSE))
        return conjoin(either(negate(c), for_all(name, replace(body, {ground[0]: t}, frozenset()))) for c, t in cases)
    found = _bound(name, body)
    if body.op != "forall" or body.args[0].op == "forall":
        return found
    # Two like quantifiers may change places, so one order is settled on.
    other = unused(body)
    swapped = _bound(other, for_all(name, instance(body, other, frozenset())))
    return min(found, swapped, key=lambda form: (form.args[0].op == "forall", form.digest))


def unused(form: Sentence) -> Term:
    """A named variable that is not in the form."""
    return next(name for n in count() if (name := variable(f"x{n}")) not in variables(form))


def _bound(name: Term, body: Sentence) -> Sentence:
    return Sentence("forall", None, (_swapped(body, lambda depth: (name, variable(depth)), frozenset()),))


@remembered
def closure(form: Sentence) -> Sentence:
    """The form, for all values of its named variables."""
    inside = [arg for leaf in leaves(form) for arg in leaf.args]
    names = [name for name in variables_in_order(inside) if isinstance(name.name, str)]
    return reduce(lambda body, name: for_all(name, body), reversed(names), form)


@remembered
def is_generic(universal: Sentence) -> bool:
    """Whether it holds in an infinite structure whose atoms are all decided by coins (the zero-one law)."""
    return _generic(universal, 0) is TRUE


def _generic(form: Sentence, depth: int) -> Sentence:
    """In such a structure, the atoms about a further individual come out every way that they can."""
    if form.op == "not":
        return negate(_generic(form.args[0], depth))
    if form.op == "conjunction":
        return conjoin([_generic(member, depth) for member in form.args])
    if form.op != "forall":
        return form
    name = variable(f"generic{depth}")
    body = _generic(instance(form, name, frozenset()), depth + 1)
    own = [leaf for leaf in leaves(body) if name in variables(leaf)]
    if len(own) > _SPLITS:
        return FALSE
    for leaf in own:
        body = conjoin([replace(body, {leaf: truth}, frozenset()) for truth in (TRUE, FALSE)])
    return body
