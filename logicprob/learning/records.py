"""Forgotten values of a function, as a record of how its laws did, in lines that claim nothing.

tally 4980 times exists x, y. f(x) = y   so many were what the laws gave
tally 20 times exists x, y. f(x) != y    so many were not
tally 57 times exists x. f(x) = 6        so many had no law, and were 6
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import reduce

from logicprob.errors import LogicprobError
from logicprob.learning.equations import Record
from logicprob.learning.wording import anyone
from logicprob.logic.clauses import Symbol, symbol, variables
from logicprob.syntax.printer import excerpt
from logicprob.syntax.statements import Said
from logicprob.syntax.trees import Sentence, apply, numeral


def outcome(function: Symbol, value: int, derived: int | None) -> Sentence:
    """The line under which to count a value, given what the laws made of it."""
    *arguments, result = anyone(function[1] + 1, [function[0]])
    body = Sentence("equals", None, (apply(function[0], *arguments), numeral(value) if derived is None else result))
    bound = arguments if derived is None else [*arguments, result]
    body = body if derived in (None, value) else ~body
    return reduce(lambda inner, name: Sentence("exists", name.name, (inner,)), reversed(bound), body)


def read_records(tallies: Iterable[Said]) -> dict[Symbol, Record]:
    counts: defaultdict[Symbol, Counter[int | str]] = defaultdict(Counter)
    for said in tallies:
        body = said.sentence
        while body.op == "exists":
            body = body.args[0]
        equation = body.args[0] if body.op == "not" else body
        if equation.op != "equals" or not variables(equation.args[0]) or equation.args[1].op == "apply":
            raise LogicprobError(f"a tally counts a function's values, as in f(x) = y, and not {excerpt(body)}")
        term, value = equation.args
        counts[symbol(term)][value.name if value.op == "numeral" else body.op] += said.times
    return {
        function: Record(own["equals"], own["not"], tuple((v, n) for v, n in own.items() if isinstance(v, int)))
        for function, own in counts.items()
    }
