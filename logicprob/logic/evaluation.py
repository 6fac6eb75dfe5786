"""What a sentence of arithmetic comes to on the smaller numbers. That is evidence of its truth, and no proof."""

from collections.abc import Iterator, Mapping
from itertools import count

from logicprob.logic.arithmetic import Computed, calculate
from logicprob.logic.clauses import Symbol, remembered, symbol, terms, variables
from logicprob.syntax.canonical import conjuncts, negate
from logicprob.syntax.trees import Sentence, Term

Meanings = tuple[tuple[Symbol, Sentence], ...]  # each defined predicate, as a form whose index 0 is its last argument
Values = tuple[int, ...]  # of the variables, innermost first

_STEPS = 40_000  # values tried, for one sentence
_LEAST_RANGE, _SLACK = 7, 10


class _Unsure(Exception):
    """It is too much work, a number is too large to write, or a predicate has no meaning."""


@remembered
def apparent_truth(leaf: Sentence, meanings: Meanings, computed: Computed) -> bool | None:
    """For a leaf with no constant, whose symbols are all computed or have `meanings` that go round in no circle.

    Leading variables range past its numerals, and then twice as far, again and again, while steps remain.
    """
    evaluation, found = _Evaluation(dict(meanings), computed), None
    side = max([_LEAST_RANGE, *(term.name + 2 for term in terms(leaf) if term.op == "numeral")])
    try:
        while (found := evaluation.truth(leaf, (), side)) and leaf.op == "forall":
            side *= 2
    except _Unsure:
        pass
    return found


class _Evaluation:
    def __init__(self, meanings: Mapping[Symbol, Sentence], computed: Computed) -> None:
        self.meanings, self.computed = meanings, computed
        self.steps = _STEPS
        self.known: dict[tuple[Symbol, Values], bool] = {}

    def truth(self, form: Sentence, bound: Values, side: int | None = None) -> bool:
        """`side` is the range of the leading variables. Later ones go past the values that they are compared with."""
        if form.op == "not":
            return not self.truth(form.args[0], bound)
        if form.op == "conjunction":
            return all(self.truth(member, bound) for member in _cheapest_first(form))
        if form.op == "forall":
            values = self.candidates(form.args[0], bound, side or 2 * self.reach(form, bound) + _SLACK)
            return all(self.truth(form.args[0], (value, *bound), side) for value in values)
        arguments = [self.value(term, bound) for term in form.args]
        if form.op == "equals":
            return arguments[0] == arguments[1]
        if symbol(form) == ("<", 2):
            return arguments[0] < arguments[1]
        return self.by_definition(symbol(form), tuple(arguments[::-1]))

    def by_definition(self, predicate: Symbol, arguments: Values) -> bool:
        if predicate not in self.meanings:
            raise _Unsure
        if (predicate, arguments) not in self.known:
            self.known[predicate, arguments] = self.truth(self.meanings[predicate], arguments)
        return self.known[predicate, arguments]

    def value(self, term: Term, bound: Values) -> int:
        if not term.args:
            number: int = term.name if term.op == "numeral" else bound[term.name]
            return number
        result = calculate(term.name, [self.value(arg, bound) for arg in term.args], self.computed)
        if result is None:
            raise _Unsure
        self.steps -= result.bit_length() // 100
        return result

    def reach(self, universal: Sentence, bound: Values) -> int:
        """The largest value in it that is fixed already."""
        return max([0, *bound, *(self.value(term, (0,) * depth + bound) for term, depth in _fixed(universal, 0))])

    def candidates(self, body: Sentence, bound: Values, side: int) -> Iterator[int]:
        """A side that grows with the variable, once past the one that it has to equal, never comes back."""
        limit = _limit(body)
        for value in count():
            self.steps -= 1
            if self.steps < 0:
                raise _Unsure
            if value >= side or (limit and self.value(limit[0], (value, *bound)) > self.value(limit[1], (0, *bound))):
                return
            yield value


@remembered
def _cheapest_first(conjunction: Sentence) -> list[Sentence]:
    return sorted(conjunction.args, key=lambda member: (member.op != "equals", member.depth))


@remembered
def _fixed(form: Sentence, depth: int) -> list[tuple[Term, int]]:
    """The terms with no variable that is bound inside the form, each with how many quantifiers it is under."""
    if form.op in ("atom", "equals"):
        return [(term, depth) for term in terms(form) if all(index.name >= depth for index in variables(term))]
    return [found for member in form.args for found in _fixed(member, depth + (form.op == "forall"))]


@remembered
def _limit(body: Sentence) -> tuple[Term, Term] | None:
    """An equation that any counterexample must meet, with the variable on one side only, and in no power."""
    for member in (member for member in conjuncts(negate(body)) if member.op == "equals"):
        for growing, fixed in (member.args, member.args[::-1]):
            moving = [any(index.name == 0 for index in variables(side)) for side in (growing, fixed)]
            falls = any(term.name == "^" and variables(term.args[1]) for term in terms(growing))  # as 0 ^ x does
            if moving == [True, False] and not falls:
                return growing, fixed
    return None
