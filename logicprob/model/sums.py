"""Counts, sums and differences of cells, as chains of partial sums.

A comparison is brought to the form c₁t₁ + … + cₙtₙ + c < 0, or = 0, and added up with the largest terms first. Partial
sums that the remaining terms can no longer sway are merged, as in a decision diagram. So `count{…} >= 2` has three
states, and a cryptarithm a few dozen. A number is None where its term is none of the numerals in view.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import partial, reduce
from itertools import accumulate
from math import inf
from typing import TYPE_CHECKING, Any

from logicprob.errors import LimitExceeded, LogicprobError, OpenEnded
from logicprob.logic.arithmetic import calculate
from logicprob.logic.clauses import symbol
from logicprob.model.circuit import Test, Value, constant
from logicprob.model.identity import is_invented
from logicprob.syntax.printer import excerpt
from logicprob.syntax.seals import Operator, needs_seal
from logicprob.syntax.trees import MAX_DIGITS, Sentence, Term, numeral

if TYPE_CHECKING:
    from logicprob.model.cells import Cells

Number = int | Fraction


class Sums:
    def __init__(self, cells: "Cells") -> None:
        self.cells, self.circuit, self.computed = cells, cells.circuit, cells.computed

    def is_operation(self, term: Term) -> bool:
        """One that still stands between two numerals was too large to work out, and is an unknown like any other."""
        is_plain = len(term.args) == 2 and term.name in self.computed - {"<"}
        return isinstance(term.name, Operator) or (is_plain and any(arg.op != "numeral" for arg in term.args))

    def operands(self, term: Term) -> Iterator[Term]:
        if self.is_operation(term):
            yield from (inner for arg in term.args if isinstance(arg, Term) for inner in self.operands(arg))
        else:
            yield term

    def compares(self, leaf: Sentence) -> bool:
        """Whether the leaf is for this class. Plain arithmetic on unknown individuals is left to the theory."""
        is_order = symbol(leaf) == ("<", 2) and "<" in self.computed
        has_operation = any(map(self.is_operation, leaf.args))
        if leaf.op == "forall" or not (is_order or (leaf.op == "equals" and has_operation)):
            return False
        options = (o for side in leaf.args for t in self.operands(side) for o in self.cells.value(t).options)
        return needs_seal(leaf.args) or (has_operation and all(option.op == "numeral" for option in options))

    def test(self, leaf: Sentence) -> Test:
        weights: defaultdict[Term | None, Number] = defaultdict(int)  # the constant is under None
        for side, sign in zip(leaf.args, (1, -1), strict=True):
            self.collect(side, sign, weights)
        total = constant(weights.pop(None, 0))
        parts = [self.scaled(term, weight) for term, weight in weights.items() if term is not None and weight]
        parts.sort(key=lambda part: _ends(part)[0] - _ends(part)[1])
        lows, highs = ([*accumulate((_ends(p)[end] for p in parts[:0:-1]), initial=0)][::-1] for end in (0, 1))
        for part, low, high in zip(parts, lows, highs, strict=False):
            total = self.circuit.apply(partial(_added, leaf.op == "equals", low, high), [total, part])
        holds = self.circuit.holds(lambda n: n is not None and (n == 0 if leaf.op == "equals" else n < 0), [total])
        if None not in total.options:
            return holds
        coin = self.cells.boolean(Sentence("atom", ("compared", leaf.digest)))
        return self.circuit.any_of(
            [holds, self.circuit.all_of([self.circuit.holds(lambda n: n is None, [total]), coin])]
        )

    def collect(self, term: Term, weight: Number, weights: defaultdict[Term | None, Number]) -> None:
        """Add the term's linear parts to the weights."""
        factors = sorted(term.args, key=lambda arg: arg.op != "numeral")
        if term.op == "numeral":
            weights[None] += weight * term.name
        elif self.is_operation(term) and term.name in ("+", Operator.TOTAL, Operator.MINUS):
            for place, arg in enumerate(term.args):
                self.collect(arg, -weight if place and term.name is Operator.MINUS else weight, weights)
        elif self.is_operation(term) and term.name == "*" and factors[0].op == "numeral":
            self.collect(factors[1], weight * factors[0].name, weights)
        else:
            weights[term] += weight

    def scaled(self, term: Term, weight: Number) -> Value:
        return self.circuit.apply(lambda n: None if n is None else weight * n, [self.number(term)])

    def value(self, term: Term) -> Value:
        return self.circuit.apply(lambda n: term if n is None else numeral(n), [self.number(term)])

    def number(self, term: Term) -> Value:
        if term.name is Operator.WHEN:
            parts = [self.cells.test(term.args[0]), self.number(term.args[1])]
            return self.circuit.apply(lambda holds, n: n if holds else 0, parts)
        if self.is_operation(term):
            operation = partial(self.calculated, "+" if term.name is Operator.TOTAL else term.name)
            return reduce(lambda left, right: self.circuit.apply(operation, [left, right]), map(self.number, term.args))
        value = self.cells.value(term)
        if all(option.op != "numeral" for option in value.options) and not is_invented(term):
            raise OpenEnded(
                f"{excerpt(term)} has no numbers listed as its values, so nothing can be worked out from it; "
                "give it a range, as in `assume die in 1..6`"
            )
        self.cells.is_finite &= all(option.op == "numeral" for option in value.options)
        return self.circuit.apply(lambda option: option.name if option.op == "numeral" else None, [value])

    def calculated(self, operator: object, left: Number | None, right: Number | None) -> Number | None:
        if left is None or right is None:
            return None
        if operator in (Operator.QUOTIENT, Operator.MOD) and right == 0:
            raise LogicprobError(
                "division by zero: 0 is among the values that a divisor may have; assume that it is not"
            )
        if (found := calculate(operator, [left, right], self.computed)) is None:
            raise LimitExceeded(f"a number may have {MAX_DIGITS:,} digits, and one that this works out has more")
        return found


def _ends(part: Value) -> tuple[Number, Number]:
    known = [number for number in part.options if number is not None] or [0]
    return min(known), max(known)


def _added(is_equation: bool, low: Number, high: Number, total: Any, number: Number | None) -> Any:
    """The next partial sum, or an infinity if the rest, from `low` to `high`, cannot change the outcome."""
    if total is None or number is None:
        return None
    if total in (inf, -inf):
        return total
    total += number
    if total + low > 0 or (total + low == 0 and not is_equation):
        return inf
    return total if total + high >= 0 else inf if is_equation else -inf
