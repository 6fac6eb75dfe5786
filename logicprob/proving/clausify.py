"""Sentences to clauses that have a model exactly when the sentences do.

Negations and quantifiers are pushed inward, a part that would multiply the clauses gets a name, each
existential gets a Skolem function of just the variables that it mentions, and `|` is distributed over `&`.
"""

from collections.abc import Iterator
from itertools import chain, count, product
from math import prod
from typing import Any, NamedTuple

from logicprob.errors import LimitExceeded, LogicprobError
from logicprob.proving.terms import (
    LEFT,
    MAX_VARIABLES,
    VARIABLE,
    Signature,
    Symbol,
    Term,
    instances,
    make,
    substitute,
    subterms,
)
from logicprob.syntax import trees
from logicprob.syntax.trees import Sentence

_MAX_PRODUCT = 24  # the clauses that one connective may multiply out to, before a part of it is named
_DUAL = {"and": "or", "or": "and", "forall": "exists", "exists": "forall"}


class _Formula(NamedTuple):
    """Negation normal form, with `iff` kept. `data` is a literal, or the variable that is bound.

    `free` is a mask of variables. It and its negation would make `clauses` and `coclauses` clauses.
    """

    op: str
    parts: tuple["_Formula", ...]
    data: Any
    free: int
    clauses: int
    coclauses: int


def _literal(literal: Term) -> _Formula:
    return _Formula("literal", (), literal, literal.variables, 1, 1)


def _junction(op: str, parts: list[_Formula]) -> _Formula:
    """With no parts, `and` is true and `or` is false."""
    flat = [inner for part in parts for inner in (part.parts if part.op == op else (part,))]
    free = 0
    for part in flat:
        if len(flat) == 1 or (part.op == _DUAL[op] and not part.parts):
            return part
        free |= part.free
    clauses, coclauses = [part.clauses for part in flat], [part.coclauses for part in flat]
    counts = (sum(clauses), prod(coclauses)) if op == "and" else (prod(clauses), sum(coclauses))
    return _Formula(op, tuple(flat), None, free, *counts)


def _iff(left: _Formula, right: _Formula) -> _Formula:
    clauses = left.coclauses * right.clauses + left.clauses * right.coclauses
    coclauses = left.clauses * right.clauses + left.coclauses * right.coclauses
    return _Formula("iff", (left, right), None, left.free | right.free, clauses, coclauses)


def _quantified(op: str, variable: Term, body: _Formula) -> _Formula:
    """The quantifier goes as far in as it can."""
    bit = variable.variables
    if not body.free & bit:
        return body
    if body.op == ("and" if op == "forall" else "or"):
        return _junction(body.op, [_quantified(op, variable, part) for part in body.parts])
    if body.op in ("and", "or") and (outside := [part for part in body.parts if not part.free & bit]):
        inside = _junction(body.op, [part for part in body.parts if part.free & bit])
        return _junction(body.op, [*outside, _quantified(op, variable, inside)])
    return _Formula(op, (body,), variable, body.free & ~bit, body.clauses, body.coclauses)


def _negated(formula: _Formula) -> _Formula:
    op, parts, data, free, clauses, coclauses = formula
    if op == "literal":
        return _literal(make(data.head.opposite, data.args))
    if op == "iff":
        return _iff(_negated(parts[0]), parts[1])
    return _Formula(_DUAL[op], tuple([_negated(part) for part in parts]), data, free, coclauses, clauses)


def _operands(sentence: Sentence, positive: bool) -> tuple[str, list[tuple[Sentence, bool]]]:
    """Whether it acts as `and` or as `or`, and the signed parts of the whole run of that connective."""
    conjunctive = (sentence.op == "and") == positive
    found, todo = [], [(sentence, positive)]
    while todo:
        part, sign = todo.pop()
        if part.op == "not":
            todo.append((part.args[0], not sign))
        elif part.op in ("and", "or", "implies") and ((part.op == "and") == sign) == conjunctive:
            todo += [(part.args[1], sign), (part.args[0], sign != (part.op == "implies"))]
        else:
            found.append((part, sign))
    return "and" if conjunctive else "or", found


def _variables(mask: int) -> tuple[Term, ...]:
    return tuple(variable for variable in LEFT[: (mask.bit_length() + 1) // 2] if variable.variables & mask)


class Clausifier:
    def __init__(self, signature: Signature, taken: set[str | int]) -> None:
        self._signature, self._taken = signature, taken
        self._todo: list[_Formula] = []
        self._goal_numbers = count(1)
        self._tags: Iterator[str] = iter(())
        self._goal = False

    def clauses(self, sentence: Sentence, goal: bool) -> list[list[Term]]:
        """An axiom's new symbols are named after it, so that what is learned of them holds wherever it recurs."""
        self._goal = goal
        stem = "" if goal else f"_{sentence.digest % 16**5:05x}_"
        self._tags = (f"{stem}{number}" for number in (self._goal_numbers if goal else count(1)))
        self._todo = []
        self._todo.append(self._formula(sentence, True, {}, 0, False))
        found = []
        for formula in self._todo:
            free = _variables(formula.free)
            found += self._distributed(formula, dict(zip(free, LEFT, strict=False)), len(free))[0]
        return [instances(literals, {}) for literals in found]

    def _new(self, kind: str, arity: int) -> Symbol:
        name = kind + next(self._tags)
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        symbol = (self._signature.function if kind == "sk" else self._signature.predicate)(name, arity)
        if self._goal:
            symbol.label = symbol.opposite.label = kind
        return symbol

    def _term(self, term: trees.Term, scope: dict[str, Term]) -> Term:
        if term.op == "variable":
            if term.name not in scope:
                raise LogicprobError(f"{term} is unbound; only closed sentences can be proved or assumed")
            return scope[term.name]
        args = tuple([self._term(arg, scope) for arg in term.args])
        return make(self._signature.function(term.name, len(args)), args)

    def _formula(self, sentence: Sentence, positive: bool, scope: dict[str, Term], depth: int, both: bool) -> _Formula:
        """`depth` counts the quantifiers around it. Under an `iff` it is used with `both` signs."""
        op, args = sentence.op, sentence.args
        if op == "not":
            return self._formula(args[0], not positive, scope, depth, both)
        if op in ("true", "false"):
            return _junction("and" if (op == "true") == positive else "or", [])
        if op in ("atom", "equals"):
            head = self._signature.equals if op == "equals" else self._signature.predicate(sentence.name, len(args))
            return _literal(make(head if positive else head.opposite, tuple([self._term(arg, scope) for arg in args])))
        if op in trees.QUANTIFIERS:
            variable = _nth_variable(depth)
            body = self._formula(args[0], positive, {**scope, sentence.name: variable}, depth + 1, both)
            return _quantified(op if positive else _DUAL[op], variable, body)
        if op in ("iff", "xor"):
            left = self._formula(args[0], positive == (op == "iff"), scope, depth, True)
            parts = [left, self._formula(args[1], True, scope, depth, True)]
            for position in sorted((0, 1), key=lambda index: -parts[index].clauses - parts[index].coclauses):
                if _iff(*parts).clauses > _MAX_PRODUCT or (both and _iff(*parts).coclauses > _MAX_PRODUCT):
                    parts[position] = self._named(parts[position], True)
            return _iff(*parts)
        op, operands = _operands(sentence, positive)
        parts = [self._formula(part, sign, scope, depth, both) for part, sign in operands]
        if op == "or" or both:
            factors = [part.clauses if op == "or" else part.coclauses for part in parts]
            total = prod(factors)
            for position in sorted(range(len(parts)), key=lambda index: -factors[index]):
                if total <= _MAX_PRODUCT:
                    break
                parts[position] = self._named(parts[position], both)
                total //= factors[position]
        return _junction(op, parts)

    def _named(self, formula: _Formula, both: bool) -> _Formula:
        args = _variables(formula.free)
        name = _literal(make(self._new("def", len(args)), args))
        self._todo.append(_junction("or", [_negated(name), formula]))
        if both:
            self._todo.append(_junction("or", [name, _negated(formula)]))
        return name

    def _distributed(self, formula: _Formula, values: dict[Term, Term], used: int) -> tuple[list[list[Term]], int]:
        """The clauses, and how many variables they use. Disjuncts must not share the variables that they bind."""
        op, parts = formula.op, formula.parts
        if op == "literal":
            return [[substitute(formula.data, values)]], used
        if op == "forall":
            return self._distributed(parts[0], {**values, formula.data: _nth_variable(used)}, used + 1)
        if op == "exists":
            within = subterms(values[variable] for variable in _variables(formula.free))
            args = tuple(sorted({term for term in within if term.head is VARIABLE}, key=lambda term: -term.serial))
            return self._distributed(parts[0], {**values, formula.data: make(self._new("sk", len(args)), args)}, used)
        if op == "iff":
            left, right = parts
            parts = (_junction("or", [_negated(left), right]), _junction("or", [left, _negated(right)]))
        groups, most = [], used
        for part in parts:
            clauses, reached = self._distributed(part, values, most if op == "or" else used)
            groups.append(clauses)
            most = max(most, reached)
        if op == "or":
            return [list(chain.from_iterable(choice)) for choice in product(*groups)], most
        return list(chain.from_iterable(groups)), most


def _nth_variable(index: int) -> Term:
    if index >= MAX_VARIABLES:
        raise LimitExceeded(
            f"a clause may have {MAX_VARIABLES} variables; split the sentence, or name some of its parts"
        )
    return LEFT[index]
