"""A small proof checker that shares no terms, matching or inference code with the search.

It works out afresh all that a step's rule can draw from its parents, with no regard to order or selection,
and accepts the step if one of those clauses subsumes it. The input clauses are taken as given.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

from logicprob.errors import LogicprobError
from logicprob.proving.depth import deep_terms
from logicprob.syntax.trees import Node, Sentence

if TYPE_CHECKING:
    from logicprob.proving.proofs import Proof

# A variable is a string, and any other term is (symbol, *arguments). A literal is (sign, atom).
_Literal = tuple[bool, Any]
_Clause = list[_Literal]
_Values = dict[str, Any]
_EQUALS = ("equals", None)


class InvalidProof(LogicprobError):
    """A proof with a step that does not follow."""


def _term(node: Node, mark: str) -> Any:
    if node.op == "variable":
        return f"{mark}{node.name}"
    return ((node.op, node.name), *[_term(arg, mark) for arg in node.args])


def _clause(literals: Sequence[Sentence], mark: str) -> _Clause:
    """The mark sets its variables apart from those of other clauses."""
    return [(each.op != "not", _term(each.args[0] if each.op == "not" else each, mark)) for each in literals]


def _put(term: Any, values: _Values) -> Any:
    if isinstance(term, str):
        return _put(values[term], values) if term in values else term
    return (term[0], *[_put(arg, values) for arg in term[1:]])


def _places(term: Any) -> Iterator[tuple[Any, tuple[int, ...]]]:
    yield term, ()
    if not isinstance(term, str):
        for index in range(1, len(term)):
            yield from ((part, (index, *path)) for part, path in _places(term[index]))


def _variables(term: Any) -> set[str]:
    return {term} if isinstance(term, str) else set().union(*[_variables(arg) for arg in term[1:]])


def _unify(first: Any, second: Any) -> _Values | None:
    values: _Values = {}
    pairs = [(first, second)]
    while pairs:
        pair = [_put(term, values) if isinstance(term, str) else term for term in pairs.pop()]
        left, right = pair if isinstance(pair[0], str) else reversed(pair)
        if left == right:
            continue
        if isinstance(left, str):
            if left in _variables(_put(right, values)):
                return None
            values[left] = right
        elif left[0] == right[0] and len(left) == len(right):
            pairs += zip(left[1:], right[1:], strict=True)
        else:
            return None
    return values


def _match(pattern: Any, term: Any, values: _Values) -> bool:
    if isinstance(pattern, str):
        return bool(values.setdefault(pattern, term) == term)
    if isinstance(term, str) or pattern[0] != term[0] or len(pattern) != len(term):
        return False
    return all(_match(part, other, values) for part, other in zip(pattern[1:], term[1:], strict=True))


def _readings(clause: _Clause) -> Iterator[tuple[bool, Any, _Clause]]:
    """Each literal, an equation both ways round, with the rest of the clause."""
    distinct = list(dict.fromkeys(clause))
    for index, (sign, atom) in enumerate(distinct):
        rest = distinct[:index] + distinct[index + 1 :]
        yield sign, atom, rest
        if atom[0] == _EQUALS:
            yield sign, (_EQUALS, atom[2], atom[1]), rest


def _subsumes(general: _Clause, special: _Clause) -> bool:
    """Whether an instance of the one has only literals of the other, besides any of the form `t != t`."""
    targets = {(sign, atom) for sign, atom, _ in _readings(special)}

    def ways(sign: bool, atom: Any, values: _Values) -> list[_Values]:
        if _variables(atom) <= values.keys():
            return [values] if (sign, _put(atom, values)) in targets else []
        return [more for its, target in targets if its == sign and _match(atom, target, more := dict(values))]

    def extend(literals: _Clause, values: _Values) -> bool:
        options = [(ways(*literal, values), literal) for literal in literals]
        options = sorted((each for each in options if each[0] != [values]), key=lambda each: len(each[0]))
        return not options or any(extend([literal for _, literal in options[1:]], more) for more in options[0][0])

    return extend([(sign, atom) for sign, atom in general if sign or atom[0] != _EQUALS or atom[1] != atom[2]], {})


def _instance(clause: _Clause, values: _Values) -> _Clause:
    return [(sign, _put(atom, values)) for sign, atom in clause]


def _resolution(first: _Clause, second: _Clause) -> Iterator[_Clause]:
    for (sign, atom, rest), (other_sign, other, other_rest) in product(_readings(first), _readings(second)):
        if sign != other_sign and (values := _unify(atom, other)) is not None:
            yield _instance(rest + other_rest, values)


def _factoring(clause: _Clause) -> Iterator[_Clause]:
    yield clause  # a factor is an instance


def _equality_resolution(clause: _Clause) -> Iterator[_Clause]:
    for sign, atom, rest in _readings(clause):
        if not sign and atom[0] == _EQUALS and (values := _unify(atom[1], atom[2])) is not None:
            yield _instance(rest, values)


def _equations(clause: _Clause) -> list[tuple[Any, Any, _Clause]]:
    return [(atom[1], atom[2], rest) for sign, atom, rest in _readings(clause) if sign and atom[0] == _EQUALS]


def _equality_factoring(clause: _Clause) -> Iterator[_Clause]:
    for left, right, rest in _equations(clause):
        for other_left, other_right, _ in _equations(rest):
            if (values := _unify(left, other_left)) is not None:
                yield _instance([(False, (_EQUALS, right, other_right)), *rest], values)


def _everywhere(term: Any, old: Any, new: Any) -> Any:
    if term == old or isinstance(term, str):
        return new if term == old else term
    return (term[0], *[_everywhere(arg, old, new) for arg in term[1:]])


def _superposition(into: _Clause, source: _Clause) -> Iterator[_Clause]:
    parts = dict.fromkeys(part for _, atom in into for part, path in _places(atom) if path)
    for (left, right, rest), part in product(_equations(source), parts):
        if not isinstance(part, str) and (values := _unify(left, part)) is not None:
            old, new = _put(left, values), _put(right, values)
            changed = [(sign, _everywhere(atom, old, new)) for sign, atom in _instance(into, values)]
            yield changed + _instance(rest, values)


def _at(term: Any, path: tuple[int, ...], new: Any) -> Any:
    return (*term[: path[0]], _at(term[path[0]], path[1:], new), *term[path[0] + 1 :]) if path else new


def _rewriting(into: _Clause, source: _Clause) -> Iterator[_Clause]:
    for (left, right, rest), (index, (sign, atom)) in product(_equations(source), enumerate(into)):
        for part, path in _places(atom):
            values: _Values = {}
            if path and _match(left, part, values):
                yield _instance([*into[:index], (sign, _at(atom, path, right)), *into[index + 1 :], *rest], values)


def _propagates(parents: list[Sequence[Sentence]], conclusion: Sequence[Sentence]) -> bool:
    """Deny the conclusion. Each parent in turn must then force one literal, until one has none left."""
    false = set(conclusion)
    for parent in parents:
        left = set(parent) - false
        if len(left) != 1:
            return not left
        forced = left.pop()
        false.add(forced.args[0] if forced.op == "not" else ~forced)
    return False


_RULES: dict[tuple[str, int], Callable[..., Iterator[_Clause]]] = {
    ("resolution", 2): _resolution,
    ("superposition", 2): _superposition,
    ("rewriting", 2): _rewriting,
    ("factoring", 1): _factoring,
    ("equality_resolution", 1): _equality_resolution,
    ("equality_factoring", 1): _equality_factoring,
}


def _follows(rule: str, parents: list[Sequence[Sentence]], conclusion: Sequence[Sentence]) -> bool:
    if rule == "propagation":
        return _propagates(parents, conclusion)
    if (rule, len(parents)) not in _RULES:
        return False
    premises = [_clause(parent, f"{index}:") for index, parent in enumerate(parents)]
    claimed = _clause(conclusion, "claimed:")
    return any(_subsumes(drawn, claimed) for drawn in _RULES[rule, len(parents)](*premises))


@deep_terms()
def check(proof: "Proof") -> None:
    """Raise `InvalidProof` unless each step is an input or follows from earlier ones, and the last is empty."""
    steps = proof.steps
    for number, step in enumerate(steps):
        if step.rule == "input" and step.source is not None:
            continue
        if not all(0 <= parent < number for parent in step.parents):
            raise InvalidProof(f"step c{number} rests on a step that does not come before it")
        if not _follows(step.rule, [steps[parent].literals for parent in step.parents], step.literals):
            raise InvalidProof(f"step c{number} does not follow by {step.rule}")
    if not steps or steps[-1].literals:
        raise InvalidProof("the proof does not end in the empty clause")
