"""Arithmetic circuits (D.1): sums and products of constants and independent random inputs."""

from collections.abc import Callable, Sequence
from functools import reduce
from math import isfinite
from numbers import Real
from typing import Any

from logicprob.errors import LogicprobError
from logicprob.heuristics.arguments import require_whole
from logicprob.syntax.trees import Node, Steps, unwind


class Wire(Node):
    """Ops: "input", "scalar", "sum" and "product". Wires that are built alike are one wire."""

    __slots__ = ()

    def __add__(self, other: Any) -> "Wire":
        return _gate("sum", self, other)

    def __mul__(self, other: Any) -> "Wire":
        return _gate("product", self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Wire":
        return self * -1

    def __sub__(self, other: Any) -> "Wire":
        return _gate("sum", self, -other)

    def __rsub__(self, other: Any) -> "Wire":
        return _gate("sum", -self, other)

    def __truediv__(self, divisor: float) -> "Wire":
        return self * (1 / divisor)

    def __pow__(self, exponent: int) -> "Wire":
        require_whole(exponent, 0, "an exponent in a circuit")
        if exponent < 2:
            return self if exponent else as_wire(1)
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    def __str__(self) -> str:
        if self.depth > 6:  # shared wires would be written out exponentially often
            return f"(a {self.op} of depth {self.depth})"
        if self.args:
            return f"({self.args[0]} {'+' if self.op == 'sum' else '*'} {self.args[1]})"
        return str(self.name[0]) if self.op == "input" else f"{self.name:g}"


def random_input(name: str, cumulants: Sequence[float] = (0, 1)) -> Wire:
    """An input with this mean, variance and so on, and later cumulants of 0: by default, a standard Gaussian."""
    return Wire("input", (name, tuple(map(_finite, cumulants))))


def as_wire(value: Any) -> Wire:
    """From a number or a sympy polynomial, whose symbols are standard Gaussians."""
    if isinstance(value, Wire):
        return value
    if isinstance(value, Real):
        return Wire("scalar", _finite(value))
    if not hasattr(value, "free_symbols"):
        raise LogicprobError(f"expected a wire, a number or a sympy expression, not {value!r}")
    return unwind(_from_sympy(value, {}))


def _gate(op: str, *operands: Any) -> Wire:
    return Wire(op, None, tuple(sorted(map(as_wire, operands), key=lambda wire: (wire.depth, wire.digest))))


def _finite(value: Any) -> float:
    if not isinstance(value, Real) or not isfinite(value):
        raise LogicprobError(f"a circuit takes finite real numbers only, not {value!r}")
    return float(value) + 0.0  # no negative zero


def _from_sympy(expression: Any, done: dict[Any, Wire]) -> Steps[Wire]:
    import sympy

    if isinstance(expression, sympy.Poly):
        expression = expression.as_expr()
    if expression in done:
        return done[expression]
    if isinstance(expression, sympy.Symbol):
        wire = random_input(f"{expression}{getattr(expression, 'dummy_index', '')}")
    elif isinstance(expression, sympy.Add | sympy.Mul | sympy.UnevaluatedExpr):
        operands = []
        for part in expression.args:
            operands.append((yield _from_sympy(part, done)))
        join: Callable[[Wire, Wire], Wire] = Wire.__add__ if expression.is_Add else Wire.__mul__
        wire = reduce(join, operands)
    elif isinstance(expression, sympy.Pow) and expression.exp.is_Integer and expression.exp >= 0:
        wire = (yield _from_sympy(expression.base, done)) ** int(expression.exp)
    elif isinstance(expression, sympy.Expr) and expression.is_number and expression.is_real:
        wire = as_wire(float(expression))
    else:
        raise LogicprobError(f"a circuit has only real sums, products and whole powers, so it cannot hold {expression}")
    done[expression] = wire
    return wire
