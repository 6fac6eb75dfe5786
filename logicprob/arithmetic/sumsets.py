"""Which numbers are sums f(a) + g(b) + …, for all numbers up to a limit at once.

The sums are kept as the bits of one integer, so adding a summand's value to them all is one shift. This stands in
for a search at each point in claims such as "every number is a sum of four squares".
"""

from functools import lru_cache
from itertools import count
from typing import NamedTuple

from logicprob.arithmetic.budget import TooLarge
from logicprob.arithmetic.polynomials import ZERO, Polynomial
from logicprob.arithmetic.systems import Literal, System
from logicprob.arithmetic.values import Calculator, Point

_LARGEST = 1 << 21
_BITS_A_STEP = 12_000


class _Summand(NamedTuple):
    variable: str
    polynomial: Polynomial
    conditions: tuple[Literal, ...]


class _Sum(NamedTuple):
    total: Polynomial
    summands: tuple[_Summand, ...]


@lru_cache(maxsize=512)
def _as_sum(system: System) -> _Sum | None:
    """If it is one equation between a total and growing summands, each in one variable with conditions of its own."""
    equations = system.asserted("zero")
    others = [c for c in system.conditions if isinstance(c, Literal) and len(c.free) == 1 and not c.free & system.free]
    if len(equations) != 1 or len(system.variables) < 2 or len(others) != len(system.conditions) - 1:
        return None
    for side in (equations[0].args[0], -equations[0].args[0]):
        summands = [
            _Summand(name, side.part_with({name}), tuple(other for other in others if name in other.free))
            for name in system.variables
        ]
        if all(part.variables == {name} and part.grows_with({name}) for name, part, _ in summands):
            return _Sum(sum((summand.polynomial for summand in summands), ZERO) - side, tuple(summands))
    return None


class Sumsets:
    def __init__(self, calculator: Calculator) -> None:
        self._calculator = calculator
        self._tables: dict[System, bytes] = {}
        self._too_large: set[System] = set()

    def is_solvable(self, system: System, point: Point) -> bool | None:
        """None if the system is not of this form, or a table would cost too much."""
        if (form := _as_sum(system)) is None:
            return None
        total = self._calculator.value(form.total, point)
        if total >= 8 * len(self._tables.get(system, b"")):
            if total >= _LARGEST or system in self._too_large:
                return None
            try:
                self._tables[system] = self._table(form, 256 << (total // 256).bit_length())
            except TooLarge:
                self._too_large.add(system)
                return None
        return total >= 0 and bool(self._tables[system][total >> 3] >> (total & 7) & 1)

    def _table(self, form: _Sum, size: int) -> bytes:
        sums, mask = 1, (1 << size) - 1
        for summand in form.summands:
            values = self._values(summand, size)
            self._calculator.budget.buy(len(values) * size / _BITS_A_STEP)
            more = 0
            for value in values:
                more |= sums << value
            sums = more & mask
        return sums.to_bytes(size // 8, "little")

    def _values(self, summand: _Summand, size: int) -> list[int]:
        values = []
        for argument in count():
            point = {summand.variable: argument}
            if (value := self._calculator.value(summand.polynomial, point)) >= size:
                break
            if all(self._calculator.holds(literal, point) for literal in summand.conditions):
                values.append(value)
        return values
