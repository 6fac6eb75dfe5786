"""Forms as clauses, and quantified forms as rules.

A *leaf* is a part of a form that propositional logic cannot open: an atom, an equation or a universal.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count, product
from math import prod
from typing import Any, TypeVar

from logicprob.logic.arithmetic import Computed, replace, rewrite
from logicprob.syntax.canonical import FALSE, conjoin, conjuncts, negate
from logicprob.syntax.trees import Node, Sentence, Term, apply, label_digest, variable, walk

Clause = tuple[Sentence, ...]  # a disjunction; its members are compound where spelling them out would blow up
Symbol = tuple[object, int]  # a name and an arity

_DISTRIBUTED = 16  # clauses that one disjunction may be multiplied out into
_CACHES: list[Any] = [label_digest]
T = TypeVar("T")


def remembered(function: Callable[..., T]) -> Callable[..., T]:
    _CACHES.append(cached := lru_cache(maxsize=1 << 14)(function))
    return cached


def release_caches() -> None:
    """They only save time, and would hold on to thousands of sentences that a limited memory has let go."""
    for cached in _CACHES:
        cached.cache_clear()


def symbol(node: Node) -> Symbol:
    return node.name, len(node.args)


def unsigned(form: Sentence) -> Sentence:
    return negate(form) if form.op == "not" else form


def is_named(term: Term) -> bool:
    """Whether it is a constant that someone could type, and so no witness or stand-in."""
    return term.op == "apply" and not term.args and isinstance(term.name, str)


def is_witness(term: Term) -> bool:
    """Whether this stands for something that an existential promises. No typed name can be a tuple."""
    return isinstance(term.name, tuple)


def signed_leaves(form: Sentence, through_quantifiers: bool = False) -> tuple[tuple[Sentence, bool], ...]:
    """Each leaf, with True where it occurs under an even number of negations and False under an odd."""
    if form.op in ("atom", "equals"):
        return ((form, True),)
    found: dict[tuple[Sentence, bool], None] = {}
    seen = set()
    stack = [(form, True)]
    while stack:
        node, sign = item = stack.pop()
        if node.op == "not":
            stack.append((node.args[0], not sign))
        elif node.op != "conjunction" and not (through_quantifiers and node.op == "forall"):
            found[item] = None
        elif item not in seen:
            seen.add(item)
            stack += [(arg, sign) for arg in node.args]
    return tuple(found)


@remembered
def leaves(form: Sentence) -> tuple[Sentence, ...]:
    return tuple(dict.fromkeys(leaf for leaf, _ in signed_leaves(form)))


@remembered
def terms(node: Node) -> tuple[Term, ...]:
    """Every term within, each after its own arguments."""
    return tuple(part for part in walk([node]) if isinstance(part, Term))


@remembered
def variables(node: Node) -> frozenset[Term]:
    return frozenset(term for term in terms(node) if term.op == "variable")


@remembered
def clauses(form: Sentence) -> tuple[Clause, ...]:
    if form.op == "conjunction":
        return tuple([clause for member in form.args for clause in clauses(member)])
    if form.op != "not" or form.args[0].op != "conjunction":
        return ((form,),)
    options = [negate(member) for member in form.args[0].args]
    spelled = [clauses(option) for option in options]
    if prod(map(len, spelled)) > max(_DISTRIBUTED, sum(len(conjuncts(option)) for option in options)):
        return (tuple(options),)
    merged = [dict.fromkeys(member for part in parts for member in part) for parts in product(*spelled)]
    return tuple(tuple(clause) for clause in merged if not any(negate(member) in clause for member in clause))


def variables_in_order(nodes: Iterable[Node]) -> tuple[Term, ...]:
    return tuple(term for term in walk(nodes) if term.op == "variable")


@dataclass(frozen=True, eq=False)
class Rule:
    """A clause that holds for all values of its variables, as long as `source` is true."""

    source: Sentence
    clause: Clause

    @cached_property
    def variables(self) -> tuple[Term, ...]:
        return variables_in_order(self.clause)

    def instance(self, values: tuple[Term, ...], computed: Computed) -> Clause:
        """One member for each of the rule's, some of which may have become true or false."""
        binding: dict[Node, Node] = dict(zip(self.variables, values, strict=True))
        return tuple([rewrite(member, binding, computed) for member in self.clause])


@remembered
def rules(source: Sentence, computed: Computed) -> tuple[Rule, ...]:
    """What a universal, or its negation, says: quantifiers dropped, with a witness for each existential."""
    return tuple(Rule(source, clause) for clause in clauses(skolemised(source, computed)))


def skolemised(source: Sentence, computed: Computed) -> Sentence:
    numbers = count()
    done: dict[tuple[Sentence, bool, tuple[Term, ...]], Sentence] = {}

    def visit(node: Sentence, sign: bool, bound: tuple[Term, ...]) -> Sentence:
        key = node, sign, bound
        if key in done:
            return done[key]
        if node.op == "not":
            result = negate(visit(node.args[0], not sign, bound))
        elif node.op == "conjunction":
            result = conjoin([visit(member, sign, bound) for member in node.args])
        elif node.op != "forall":
            result = replace(node, {index: bound[index.name] for index in variables(node)}, computed)
        elif sign:
            result = visit(node.args[0], sign, (variable(f"x{next(numbers)}"), *bound))
        else:
            used = variables_in_order(bound[index] for index in sorted(_free_indices(node)))
            witness = apply((source.digest, next(numbers)), *used)
            result = visit(node.args[0], sign, (witness, *bound))
        done[key] = result
        return result

    return visit(source, True, ())


@remembered
def _free_indices(form: Sentence) -> frozenset[int]:
    if form.op in ("atom", "equals"):
        return frozenset(index.name for index in variables(form))
    inner = frozenset[int]().union(*[_free_indices(arg) for arg in form.args])
    return frozenset(index - 1 for index in inner if index) if form.op == "forall" else inner


@remembered
def quantified_literals(form: Sentence) -> list[Sentence]:
    """The universals and negated universals on which the truth of `form` may rest."""
    return [leaf if sign else negate(leaf) for leaf, sign in signed_leaves(form) if leaf.op == "forall"]


def either(*forms: Sentence) -> Sentence:
    return negate(conjoin(map(negate, forms))) if forms else FALSE
