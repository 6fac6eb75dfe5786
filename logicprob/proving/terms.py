"""The prover's own terms, made for speed: shared, so that `is` compares them, and with their measures at hand.

A literal is a term too. Each predicate has two symbols, one for each sign.
"""

from collections.abc import Iterable, Iterator
from itertools import count

MAX_VARIABLES = 500  # in a clause
Bindings = dict["Term", "Term"]
_serials = count()


class Symbol:
    """`label` is what learning calls it. `terms` holds each term that it heads, by arguments."""

    __slots__ = ("arity", "bit", "equality", "label", "name", "number", "opposite", "positive", "rank", "terms")

    def __init__(self, name: str | int, arity: int, number: int) -> None:
        self.name, self.arity, self.number = name, arity, number
        self.label = str(name)
        self.bit = 1 << number % 240  # wrapping round keeps masks small, and only weakens their filters
        self.rank = number
        self.equality, self.positive, self.opposite = False, True, self
        self.terms: dict[tuple[Term, ...], Term] = {}


class Term:
    """`variables` and `symbols` are bit masks. `cost` and `paths` are 0 until they are first needed."""

    __slots__ = ("args", "cost", "head", "paths", "serial", "size", "symbols", "variables")
    size: int
    variables: int
    symbols: int

    def __init__(self, head: Symbol, args: tuple["Term", ...]) -> None:
        size, variables, symbols = 1, 0, head.bit
        for arg in args:
            size += arg.size
            variables |= arg.variables
            symbols |= arg.symbols
        self.head = head
        self.args = args
        self.size = size
        self.variables = variables
        self.symbols = symbols
        self.serial = next(_serials)
        self.cost = self.paths = 0
        head.terms[args] = self


VARIABLE = Symbol("*", 0, 0)


def _variable(index: int) -> Term:
    term = Term(VARIABLE, ())
    term.variables, term.symbols, term.serial = 1 << index, 0, -1 - index
    return term


# Clauses are kept with LEFT variables. The given clause is copied to RIGHT ones, which sets it apart from them all.
LEFT = [_variable(2 * index) for index in range(2 * MAX_VARIABLES)]
RIGHT = [_variable(2 * index + 1) for index in range(MAX_VARIABLES)]


class Signature:
    """The symbols of one search."""

    def __init__(self) -> None:
        self.functions: dict[tuple[str | int, int], Symbol] = {}
        self.predicates: dict[tuple[str | int, int], Symbol] = {}
        self._numbers = count(1)
        self.equals = self._pair("=", 2)
        self.equals.equality = self.equals.opposite.equality = True

    def function(self, name: str | int, arity: int) -> Symbol:
        if (name, arity) not in self.functions:
            self.functions[name, arity] = Symbol(name, arity, next(self._numbers))
        return self.functions[name, arity]

    def predicate(self, name: str | int, arity: int) -> Symbol:
        if (name, arity) not in self.predicates:
            self.predicates[name, arity] = self._pair(name, arity)
        return self.predicates[name, arity]

    def _pair(self, name: str | int, arity: int) -> Symbol:
        positive, negative = (Symbol(name, arity, next(self._numbers)) for _ in range(2))
        positive.opposite, negative.opposite, negative.positive = negative, positive, False
        return positive


def make(head: Symbol, args: tuple[Term, ...]) -> Term:
    return head.terms.get(args) or Term(head, args)


def subterms(terms: Iterable[Term]) -> list[Term]:
    """Every occurrence of a term within these, themselves included."""
    found = list(terms)
    for term in found:
        found += term.args
    return found


def unify(first: tuple[Term, ...], second: tuple[Term, ...]) -> Bindings | None:
    """The most general bindings that make the two lists equal. A value may hold variables that are bound in turn."""
    bindings: Bindings = {}
    bound = 0
    pairs = list(zip(first, second))  # noqa: B905 (a keyword would double the cost of this line)
    for left, right in pairs:
        while left in bindings:
            left = bindings[left]
        while right in bindings:
            right = bindings[right]
        if left is right:
            continue
        if left.head is not VARIABLE:
            if left.head is right.head:
                pairs += zip(left.args, right.args)  # noqa: B905
                continue
            if right.head is not VARIABLE:
                return None
            left, right = right, left
        if right.variables & left.variables:
            return None
        if right.variables & bound and _reaches(right.variables, bindings) & left.variables:
            return None
        bindings[left] = right
        bound |= left.variables
    return bindings


def _reaches(variables: int, bindings: Bindings) -> int:
    """These variables, and all those that their values lead to."""
    before = 0
    while variables != before:
        before = variables
        for variable, value in bindings.items():
            if variable.variables & variables:
                variables |= value.variables
    return variables


def match(patterns: tuple[Term, ...], targets: tuple[Term, ...], bindings: Bindings) -> bool:
    """Extend the bindings so that they turn the patterns into the targets. Failure leaves them spoilt."""
    position = 0
    for pattern in patterns:
        target = targets[position]
        position += 1  # noqa: SIM113 (enumerate is slower)
        if pattern.head is VARIABLE:
            if bindings.setdefault(pattern, target) is not target:
                return False
        elif not pattern.variables:
            if pattern is not target:
                return False
        elif pattern.head is not target.head or not match(pattern.args, target.args, bindings):
            return False
    return True


def substitute(term: Term, bindings: Bindings) -> Term:
    """Apply the result of a match, which binds every variable of the term."""
    if not term.variables:
        return term
    if term.head is VARIABLE:
        return bindings[term]
    return make(term.head, tuple([substitute(arg, bindings) for arg in term.args]))


def instances(terms: Iterable[Term], bindings: Bindings, variables: list[Term] = LEFT) -> list[Term]:
    """Apply a unifier, and rename the variables that remain in order of appearance."""
    done: Bindings = {}
    fresh = iter(variables)
    return [(done.get(term) or _instance(term, bindings, done, fresh)) if term.variables else term for term in terms]


def _instance(term: Term, bindings: Bindings, done: Bindings, fresh: Iterator[Term]) -> Term:
    head = term.head
    if head is VARIABLE:
        result = bindings.get(term)
        if result is None:
            result = next(fresh)
        elif result.variables:
            result = done.get(result) or _instance(result, bindings, done, fresh)
    else:
        args: tuple[Term, ...] = ()
        for arg in term.args:
            args += ((done.get(arg) or _instance(arg, bindings, done, fresh)) if arg.variables else arg,)
        result = head.terms.get(args) or Term(head, args)
    done[term] = result
    return result


def replace(term: Term, old: Term, new: Term) -> Term:
    """Put `new` for every occurrence of `old`."""
    if term is old:
        return new
    if term.size <= old.size or old.symbols & ~term.symbols:
        return term
    return make(term.head, tuple([replace(arg, old, new) for arg in term.args]))
