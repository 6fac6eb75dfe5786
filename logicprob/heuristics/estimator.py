"""The one way in."""

from typing import Any

from logicprob.errors import LogicprobError
from logicprob.heuristics.arguments import Argument, Quantity
from logicprob.heuristics.boolean import sentence_estimate
from logicprob.heuristics.cumulants import expected_value
from logicprob.heuristics.wires import as_wire
from logicprob.syntax.trees import Sentence


def estimate(quantity: Any, *arguments: Argument) -> Any:
    """The best guess at a quantity, presuming independence wherever the arguments give no reason to doubt it.

    The quantity is a propositional sentence, a `Circuit`, a `Wire` or sympy polynomial, a `Network`, `PrimeTuples`,
    a `SumOfPowers` or `HamiltonianCycles`.
    """
    for argument in arguments:
        if not isinstance(argument, Argument):
            raise LogicprobError(f"expected an argument, such as Track(...) or Everything(), not {argument!r}")
    if isinstance(quantity, str | Sentence):
        return sentence_estimate(quantity, frozenset(arguments))
    if isinstance(quantity, Quantity):
        return quantity.estimate(frozenset(arguments))
    return expected_value(as_wire(quantity), frozenset(arguments))
