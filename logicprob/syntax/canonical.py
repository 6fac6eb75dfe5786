"""Trivial equivalence (Definition 1 of the paper), decided by a canonical form.

A *form* is a sentence built from atoms, "not", "conjunction" (a set of two or more forms) and nameless
"forall". Its variables are de Bruijn indices: 0 is bound by the nearest quantifier.

The work stays within n log n because a conjunction is kept as a mutable draft, smaller drafts are merged
into larger ones, and a draft is sorted and interned only when something must hold it as a member.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from operator import attrgetter
from typing import Any

from logicprob.errors import LogicprobError
from logicprob.syntax.names import fresh_names
from logicprob.syntax.trees import QUANTIFIERS, Node, Sentence, Steps, all_of, rebuild, unwind, variable, walk

TRUE = Sentence("conjunction")
FALSE = ~TRUE
Simplify = Callable[[Sentence], Sentence]


def negate(form: Sentence) -> Sentence:
    inner: Sentence = form.args[0] if form.op == "not" else ~form
    return inner


def conjuncts(form: Sentence) -> tuple[Sentence, ...]:
    return form.args if form.op == "conjunction" else (form,)


def conjoin(forms: Iterable[Sentence]) -> Sentence:
    return _freeze({member for form in forms for member in conjuncts(form)})


def _freeze(members: set[Sentence]) -> Sentence:
    if any(member.op == "not" and members.issuperset(conjuncts(member.args[0])) for member in members):
        return FALSE
    if len(members) == 1:
        return next(iter(members))
    return Sentence("conjunction", None, tuple(sorted(members, key=attrgetter("digest"))))


@dataclass(slots=True)
class _Draft:
    """A conjunction, or its negation, that one parent owns and may change."""

    members: set[Sentence]
    negated: bool = False


_Value = Sentence | _Draft


def _finish(value: _Value) -> Sentence:
    if isinstance(value, Sentence):
        return value
    form = _freeze(value.members)
    return negate(form) if value.negated else form


def _not(value: _Value) -> _Value:
    return negate(value) if isinstance(value, Sentence) else _Draft(value.members, not value.negated)


def _drafted(value: _Value) -> int:
    return len(value.members) if isinstance(value, _Draft) else 0


def _and(left: _Value, right: _Value) -> _Value:
    small, large = (left, right) if _drafted(left) <= _drafted(right) else (right, left)
    # The smaller side goes first. If it is true, the larger stays a draft and may yet lose its negation.
    form = _finish(small)
    if form is TRUE:
        return large
    if isinstance(large, Sentence) or large.negated:
        finished = _finish(large)
        if finished is TRUE:
            return form
        large = _Draft(set(conjuncts(finished)))
    large.members.update(conjuncts(form))
    return large


def _iff(left: _Value, right: _Value) -> _Value:
    a, b = _finish(left), _finish(right)
    return _and(_not(_and(a, negate(b))), _not(_and(b, negate(a))))


_CONNECTIVES: dict[str, Callable[..., _Value]] = {
    "true": lambda: TRUE,
    "false": lambda: FALSE,
    "not": _not,
    "and": _and,
    "or": lambda a, b: _not(_and(_not(a), _not(b))),
    "implies": lambda a, b: _not(_and(a, _not(b))),
    "iff": _iff,
    "xor": lambda a, b: _not(_iff(a, b)),
}


def to_form(sentence: Sentence, simplify: Simplify | None = None) -> Sentence:
    """The canonical form. `simplify` may replace each atom and equation by an equivalent form."""
    return unwind(_scope_to_form(sentence, 0, defaultdict(list), simplify))


def _scope(root: Sentence) -> Iterator[Any]:
    """The nodes that no further quantifier encloses."""
    return walk([root], lambda node: node.op not in QUANTIFIERS)


def _scope_to_form(
    root: Sentence, depth: int, binders: defaultdict[str, list[int]], simplify: Simplify | None
) -> Steps[Sentence]:
    nodes = list(_scope(root))
    uses = Counter(arg for node in nodes for arg in node.args)
    done: dict[Node, Any] = {}
    for node in nodes:
        value: Any
        if node.op == "variable":
            if not binders[node.name]:
                raise LogicprobError(f"{node} is unbound; bind it with a quantifier, or with `each`")
            value = variable(depth - binders[node.name][-1])
        elif node.op in QUANTIFIERS:
            binders[node.name].append(depth + 1)
            body = yield _scope_to_form(node.args[0], depth + 1, binders, simplify)
            binders[node.name].pop()
            value = _forall(body) if node.op == "forall" else ~_forall(negate(body))
        else:
            args = [done[arg] if uses[arg] > 1 else done.pop(arg) for arg in node.args]
            value = _CONNECTIVES[node.op](*args) if node.op in _CONNECTIVES else rebuild(node, args)
            if simplify is not None and node.op in ("atom", "equals"):
                value = simplify(value)
        done[node] = _finish(value) if isinstance(value, _Draft) and uses[node] > 1 else value
    return _finish(done[root])


def _forall(body: Sentence) -> Sentence:
    return Sentence("forall", None, (body,))


def from_form(form: Sentence) -> Sentence:
    """A form as an ordinary sentence, its variables named by depth."""
    nodes = list(walk([form]))
    names = islice(fresh_names({node.name for node in nodes}), sum(node.op == "forall" for node in nodes))
    return unwind(_scope_from_form(form, 0, list(names), {}))


def _scope_from_form(
    root: Sentence, depth: int, names: list[str], bodies: dict[tuple[Sentence, int], Sentence]
) -> Steps[Sentence]:
    done: dict[Node, Any] = {}
    for node in _scope(root):
        if node.op == "variable":
            done[node] = variable(names[depth - 1 - node.name])
        elif node.op == "forall":
            if (node, depth) not in bodies:
                bodies[node, depth] = yield _scope_from_form(node.args[0], depth + 1, names, bodies)
            done[node] = Sentence("forall", names[depth], (bodies[node, depth],))
        elif node is FALSE:
            done[node] = Sentence("false")
        else:
            args = [done[arg] for arg in node.args]
            done[node] = all_of(args) if node.op == "conjunction" else rebuild(node, args)
    return done[root]  # type: ignore[no-any-return]
