"""From a sentence, and the premises that define its symbols, to a system.

A predicate with an explicit definition is replaced by it. Any other symbol becomes a call, worked out by *rules*:
the premises of the form `guard -> f(patterns) = body`, where a pattern is linear in one variable, as `0`, `S(n)`
and `2*n + 1` are. A recursive predicate is a function into 0 and 1. Every rule is a consequence of a premise, so
whatever the rules compute is proved.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import count
from operator import add, mul, sub
from typing import NamedTuple

from logicprob.arithmetic.budget import Budget, NotArithmetic
from logicprob.arithmetic.elimination import deny
from logicprob.arithmetic.polynomials import Factor, Polynomial, number, power, quotient, remainder, single, unknown
from logicprob.arithmetic.systems import FALSE, TRUE, Literal, System, conjoin, nonnegative, substitute, system_of, zero
from logicprob.syntax.trees import Sentence, Term, all_of, numeral

Symbol = tuple[str, int]  # a name and an arity
Scope = Mapping[str, Polynomial]
_OPERATORS: dict[str, Callable[[Polynomial, Polynomial], Polynomial]] = {
    "+": add,
    "-": sub,
    "*": mul,
    "^": power,
    "/": quotient,
    "mod": remainder,
}
_STEPS_A_NODE = 50


class Pattern(NamedTuple):
    """Matches slope·v + offset. With no variable, it matches the offset alone."""

    variable: str | None
    slope: int
    offset: int


class Rule(NamedTuple):
    """The guard's variables are those of the premise that no pattern binds."""

    patterns: tuple[Pattern, ...]
    guard: System
    body: Polynomial


Rules = Mapping[Symbol, list[Rule]]


class _Equation(NamedTuple):
    """Part of a premise: for all values of the `bound` variables that meet the guards, the head has this value."""

    bound: tuple[str, ...]
    guards: tuple[Sentence, ...]
    head: Term | Sentence
    value: Term | Sentence
    backward: bool = False  # if it is read from right to left, which is tried last


def _equations(sentence: Sentence, bound: tuple[str, ...], guards: tuple[Sentence, ...]) -> Iterator[_Equation]:
    op, args = sentence.op, sentence.args
    if op == "forall" and sentence.name not in bound:
        yield from _equations(args[0], (*bound, sentence.name), guards)
    elif op == "and":
        for part in args:
            yield from _equations(part, bound, guards)
    elif op == "implies":
        yield from _equations(args[1], bound, (*guards, args[0]))
    elif op == "atom":
        yield _Equation(bound, guards, sentence, numeral(1))
    elif op == "not" and args[0].op == "atom":
        yield _Equation(bound, guards, args[0], numeral(0))
    elif op in ("equals", "iff"):
        for head, value in (args, args[::-1]):
            if head.op in ("atom", "apply"):
                yield _Equation(bound, guards, head, value, head is not args[0])
            elif head.op == "equals":
                yield from _equations(head, bound, (*guards, value))


def _precedence(equation: _Equation) -> tuple[int, ...]:
    """Base cases come first, and the order of the premises plays no part."""
    numerals = sum(arg.op == "numeral" for arg in equation.head.args)
    return equation.backward, bool(equation.guards), -numerals, equation.value.depth, equation.value.digest


def _is_explicit(equation: _Equation) -> bool:
    args = equation.head.args
    plain = all(arg.op == "variable" for arg in args) and len(set(args)) == len(args)
    return plain and not equation.guards and isinstance(equation.value, Sentence)


class Reader:
    """`rules` holds those of the symbols met so far, and `names` what the claim itself calls its variables."""

    def __init__(self, premises: tuple[Sentence, ...], budget: Budget) -> None:
        self.rules: dict[Symbol, list[Rule]] = {}
        self.names: dict[str, str] = {}
        self._budget = budget
        self._serials = count()
        self._expanding: list[Symbol] = []
        self._equations: dict[Symbol, list[_Equation]] = {}
        equations = (equation for premise in premises for equation in _equations(premise, (), ()))
        for equation in sorted(equations, key=_precedence):
            self._equations.setdefault(_symbol(equation.head), []).append(equation)

    def system(self, sentence: Sentence, scope: Scope, positive: bool = True) -> System:
        """The sentence, or its negation. Its outermost existential variables stay, so that they can be reported."""
        self._budget.spend(_STEPS_A_NODE)
        op, args = sentence.op, sentence.args
        if op == "not":
            return self.system(args[0], scope, not positive)
        if op in ("true", "false"):
            return TRUE if (op == "true") == positive else FALSE
        if op in ("iff", "xor"):
            same = (args[0] & args[1]) | (~args[0] & ~args[1])
            return self.system(same, scope, positive == (op == "iff"))
        if positive == (op in ("or", "implies", "forall")):
            return deny(self.system(sentence, scope, not positive))
        if op in ("and", "or", "implies"):
            signs = op != "or", op == "and"
            return conjoin([self.system(part, scope, sign) for part, sign in zip(args, signs, strict=True)])
        if op in ("forall", "exists"):
            name = self._fresh()
            if not self._expanding:
                self.names[name] = sentence.name
            return conjoin([System((name,)), self.system(args[0], {**scope, sentence.name: unknown(name)}, positive)])
        if op not in ("atom", "equals"):
            raise NotArithmetic
        terms = [self._term(arg, scope) for arg in args]
        if op == "equals":
            return _equality(*terms)
        if _symbol(sentence) == ("<", 2):
            return system_of([nonnegative(terms[1] - terms[0] - 1)])
        natural = system_of(map(nonnegative, terms))  # a predicate holds of things, and no thing is negative
        return conjoin([natural, self._predicate(_symbol(sentence), terms)])

    def _fresh(self) -> str:
        """Variables are named in order of appearance, so that renaming them changes nothing."""
        return f"v{next(self._serials):05}"

    def _term(self, term: Term, scope: Scope) -> Polynomial:
        self._budget.spend(_STEPS_A_NODE)
        if term.op == "numeral" and isinstance(term.name, int):
            return number(term.name)
        if term.op == "variable" and term.name in scope:
            return scope[term.name]
        if term.op != "apply":
            raise NotArithmetic
        args = [self._term(arg, scope) for arg in term.args]
        if _symbol(term) == ("S", 1):
            return args[0] + 1
        if term.name in _OPERATORS and len(args) == 2:
            return _OPERATORS[term.name](*args)
        return self._call(_symbol(term), args)

    def _predicate(self, symbol: Symbol, args: list[Polynomial]) -> System:
        if symbol not in self.rules:
            if symbol in self._expanding:
                raise NotArithmetic
            for equation in filter(_is_explicit, self._equations.get(symbol, [])):
                with suppress(NotArithmetic):
                    return self._expanded(equation, args)
        return system_of([nonnegative(self._call(symbol, args) - 1)])

    def _expanded(self, definition: _Equation, args: list[Polynomial]) -> System:
        """The definition is simplified before the arguments go in, while its shape can still be seen."""
        assert isinstance(definition.value, Sentence)
        parameters = {arg.name: self._fresh() for arg in definition.head.args}
        self._expanding.append(_symbol(definition.head))
        try:
            meaning = self.system(definition.value, {name: unknown(fresh) for name, fresh in parameters.items()})
        finally:
            self._expanding.pop()
        return substitute(deny(deny(meaning)), dict(zip(parameters.values(), args, strict=True)))

    def _call(self, symbol: Symbol, args: list[Polynomial]) -> Polynomial:
        if symbol not in self.rules:
            self.rules[symbol] = rules = []
            self._expanding.append(symbol)
            for equation in self._equations.get(symbol, []):
                with suppress(NotArithmetic):
                    rules += self._rules(equation)
            self._expanding.pop()
        if not self.rules[symbol] and symbol not in self._expanding:
            raise NotArithmetic
        return single(Factor("call", symbol[0], tuple(args)))

    def _rules(self, equation: _Equation) -> list[Rule]:
        fresh = {name: self._fresh() for name in equation.bound}
        scope = {name: unknown(fresh[name]) for name in fresh}
        patterns = tuple(_pattern(self._term(arg, scope)) for arg in equation.head.args)
        loose = System(tuple(name for name in fresh.values() if all(name != p.variable for p in patterns)))
        guard, value = all_of(equation.guards), equation.value
        options = (
            [(guard, value)] if isinstance(value, Term) else [(guard & value, numeral(1)), (guard & ~value, numeral(0))]
        )
        return [
            Rule(patterns, conjoin([loose, self.system(when, scope)]), self._term(then, scope))
            for when, then in options
        ]


def _symbol(node: Term | Sentence) -> Symbol:
    return node.name, len(node.args)


def _equality(left: Polynomial, right: Polynomial) -> System:
    """That a remainder is a given number is a matter of divisibility, which more can be done with."""
    for side, value in ((left, right), (right, left)):
        if (
            value.is_constant
            and side.factors
            and side == single(factor := side.factors[0])
            and factor.op == "remainder"
        ):
            dividend, divisor = factor.args
            if value.constant == 0 or (value.constant > 0 and (divisor - value).at_least(1)):
                return system_of([Literal("divides", (divisor, dividend - value))])
    return system_of([zero(left - right)])


def _pattern(polynomial: Polynomial) -> Pattern:
    if polynomial.is_constant:
        return Pattern(None, 0, polynomial.constant)
    for name in polynomial.variables:
        if (line := polynomial.linear_in(name)) and line[0].is_constant and line[1].is_constant:
            return Pattern(name, line[0].constant, line[1].constant)
    raise NotArithmetic
