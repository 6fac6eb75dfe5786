"""A system modulo small numbers.

For each modulus a table says which residues of the variables could be part of a solution. The tables serve three
ends. An empty one is a local obstruction, which proves that there is no solution. Together they sieve a search.
And each gives a local factor: how much likelier a solution is than it would be if residues were independent.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from math import gcd, lcm, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from logicprob.arithmetic.budget import TooLarge
from logicprob.arithmetic.evaluator import Evaluator, Search, covers, shell
from logicprob.arithmetic.integers import SMALL_PRIMES, factorise, totient
from logicprob.arithmetic.plans import plan_for
from logicprob.arithmetic.polynomials import Factor, Polynomial, single
from logicprob.arithmetic.systems import Literal, Reduction, System, Unsolvable, lower_bounds, zero
from logicprob.arithmetic.values import Calculator

_PRIMES = SMALL_PRIMES[:15]  # up to 47
_LARGEST_POWER = 64  # of a prime, as a modulus
_LARGEST_MODULUS = 20_000
_LARGEST_TABLE = 1 << 20
_CELLS_A_STEP = 300


class Axis(NamedTuple):
    """Residues repeat with this `period`, once a variable has reached `start`."""

    start: int
    period: int

    def indices(self, values: range) -> NDArray[np.int64]:
        first = min(values.start, self.start + (values.start - self.start) % self.period)
        indices = np.arange(first, first + len(values))
        return np.where(indices < self.start, indices, self.start + (indices - self.start) % self.period)


class Table(NamedTuple):
    """`possible` has one dimension for each of the `axes`."""

    modulus: int
    axes: dict[str, Axis]
    possible: NDArray[np.bool_]
    local_factor: float


def local_tables(system: System, calculator: Calculator) -> Iterator[Table]:
    """One for a power of each small prime, and of each prime that divides a coefficient."""
    coefficients = {abs(c) for literal in system.all_literals() for arg in literal.args for _, c in arg.terms}
    dividing = {p for c in coefficients if c < _LARGEST_MODULUS for p in factorise(c, calculator.budget)}
    for prime in sorted({*_PRIMES, *dividing}):
        for modulus in [prime**k for k in range(6, 0, -1) if k == 1 or prime**k <= _LARGEST_POWER]:
            with suppress(TooLarge):
                yield table_for(system, modulus, calculator)
                break


def table_for(system: System, modulus: int, calculator: Calculator) -> Table:
    literals = [c for c in system.conditions if isinstance(c, Literal) and _says_something(c, modulus)]
    axes: dict[str, Axis] = {}
    for arg in (arg for literal in literals for arg in literal.args):
        _find_axes(arg, modulus, 0, axes, calculator)
    shape = [axis.start + axis.period for axis in axes.values()]
    if prod(shape) > _LARGEST_TABLE:
        raise TooLarge
    possible, weight = np.ones(shape, bool), np.ones([1] * len(shape))
    for literal in literals:
        calculator.budget.buy(30 + prod(shape) / _CELLS_A_STEP)
        allowed, expected = _test(literal, modulus, [_residues(arg, modulus, axes, calculator) for arg in literal.args])
        possible &= allowed
        weight = weight / expected
    periodic = tuple(slice(axis.start, None) for axis in axes.values())
    local_factor = float(np.mean(np.asarray(possible * weight)[periodic]))
    least = lower_bounds(system)
    for position, (name, axis) in enumerate(axes.items()):
        np.moveaxis(possible, position, 0)[: min(axis.start, least[name])] = False
    return Table(modulus, axes, possible, local_factor)


def _says_something(literal: Literal, modulus: int) -> bool:
    factors = [factor for arg in literal.args for factor in arg.all_factors() if factor.args or factor.op == "call"]
    periodic = all(f.op == "power" and f.args[1].at_least(0) and f.args[1].grows_with(f.variables) for f in factors)
    if not periodic or literal.kind == "nonnegative":
        return False
    first = literal.args[0]
    if literal.kind == "divides" and first.is_constant:
        return gcd(first.constant, modulus) > 1 if literal.positive else first.constant > 1 > modulus % first.constant
    return literal.positive


def _test(
    literal: Literal, modulus: int, args: list[NDArray[np.int64]]
) -> tuple[NDArray[np.bool_], float | NDArray[np.float64]]:
    """Where the literal could hold, and the chance of that for residues taken at random. Primes are taken as large."""
    if literal.kind == "zero":
        return args[0] == 0, 1 / modulus
    if literal.kind == "prime":
        coprime = np.gcd(np.arange(modulus), modulus) == 1
        return coprime[args[0]], float(coprime.mean())
    common = np.gcd(args[0], modulus)
    return (args[1] % common == 0, 1 / common) if literal.positive else (args[1] % common != 0, 1 - 1 / common)


def _find_axes(
    polynomial: Polynomial, modulus: int, settled: int, axes: dict[str, Axis], calculator: Calculator
) -> None:
    """A power repeats with the order of its base, once the exponent is past the modulus's number of bits."""
    for factor in polynomial.factors:
        if factor.op == "variable":
            known = axes.get(factor.name, Axis(0, 1))
            axes[factor.name] = Axis(max(known.start, settled), lcm(known.period, modulus))
            continue
        base, exponent = factor.args
        start, order = modulus.bit_length(), totient(modulus, calculator.budget)
        for prime in factorise(order, calculator.budget).elements() if base.is_constant else ():
            if pow(base.constant, start + order // prime, modulus) == pow(base.constant, start, modulus):
                order //= prime
        _find_axes(base, modulus, settled, axes, calculator)
        _find_axes(exponent, order, max(settled, start), axes, calculator)


def _residues(polynomial: Polynomial, modulus: int, axes: dict[str, Axis], calculator: Calculator) -> NDArray[np.int64]:
    total = np.zeros([1] * len(axes), np.int64)
    values = {factor: _factor_residues(factor, modulus, axes, calculator) for factor in polynomial.factors}
    for monomial, coefficient in polynomial.terms:
        term = np.array(coefficient % modulus)
        for factor, degree in monomial:
            powers = np.array([pow(base, degree, modulus) for base in range(modulus)])
            term = term * powers[values[factor]] % modulus
            calculator.budget.spend(5 + modulus // 3 + term.size // _CELLS_A_STEP)
        total = total + term
    return total % modulus


def _factor_residues(factor: Factor, modulus: int, axes: dict[str, Axis], calculator: Calculator) -> NDArray[np.int64]:
    shape = [axis.start + axis.period if name in factor.variables else 1 for name, axis in axes.items()]
    if factor.op == "variable":
        return np.arange(prod(shape)).reshape(shape) % modulus
    if 50 * prod(shape) > calculator.budget.allowance:
        raise TooLarge
    points = (dict(zip(axes, values, strict=True)) for values in product(*map(range, shape)))
    polynomial = single(factor)
    return np.array([calculator.residue(polynomial, point, modulus) for point in points]).reshape(shape)


def obstructions(system: System, tables: list[Table], calculator: Calculator) -> Iterator[Reduction]:
    """Where a table is empty, a solution needs a prime that divides the modulus. Then descent is tried."""
    divisors = {
        lit.args[0].constant for lit in system.all_literals() if lit.kind == "divides" and lit.args[0].is_constant
    }
    more = []
    for divisor in sorted(divisor for divisor in divisors if 1 < divisor < _LARGEST_MODULUS):
        with suppress(TooLarge):
            more.append(table_for(system, divisor, calculator))
    for table in tables + more:
        if not table.possible.any():
            primes = factorise(table.modulus, calculator.budget)
            small = [system.also(zero(literal.args[0] - p)) for literal in system.asserted("prime") for p in primes]
            yield Reduction(f"by residues modulo {table.modulus}", small)
    yield from _descents(system, tables, calculator)


def _descents(system: System, tables: list[Table], calculator: Calculator) -> Iterator[Reduction]:
    """A homogeneous equation whose solutions are all multiples of a prime has only the zero solution."""
    equations = system.asserted("zero")
    if len(equations) != 1 or any(literal.kind in ("prime", "divides") for literal in system.all_literals()):
        return  # the tables would then speak of more than the equation
    polynomial = equations[0].args[0]
    if polynomial.ops != {"variable"} or len({sum(k for _, k in monomial) for monomial, _ in polynomial.terms}) != 1:
        return
    for table in tables:
        prime = min(factorise(table.modulus, calculator.budget))
        multiples = table.possible[(slice(None, None, prime),) * len(table.axes)]
        if multiples.sum() == table.possible.sum():
            yield Reduction(f"by descent on multiples of {prime}", [system.at(dict.fromkeys(polynomial.variables, 0))])


def obstructed_points(system: System, calculator: Calculator) -> Iterator[dict[str, int]]:
    """Values of a system's one variable at which an inner system has no solution in residues."""
    for condition in system.conditions if len(system.variables) == 1 else ():
        if isinstance(condition, Unsolvable) and condition.system.variables and condition.free:
            ((name, least),) = lower_bounds(system).items()
            whole = System((name, *condition.system.variables), condition.system.conditions)
            for table in local_tables(whole, calculator):
                if name in table.axes:
                    possible = _projected(table, [name])[table.axes[name].indices(range(least, least + table.modulus))]
                    yield from ({name: least + int(offset)} for offset in np.flatnonzero(~possible)[:1])


def sieve_search(system: System, tables: list[Table], evaluator: Evaluator, search: Search) -> bool:
    """Search only the points that every table allows. False, with nothing done, if that would save little."""
    plan = plan_for(system, flat=True)
    names = [step.variable for step in plan.box]
    sieves = [(table.axes, mask) for table in tables if not (mask := _projected(table, names)).all()]
    if not names or prod(mask.mean() for _, mask in sieves) > 0.25 or not evaluator.all_hold(plan.before, {}):
        return False
    intervals = [evaluator.interval(step, {}) for step in plan.box]
    while not covers(intervals, search.side):
        outer = search.side + 1 + search.side // (2 * len(names) + 4)
        for block in shell(intervals, search.side, outer):
            size = prod(map(len, block))
            evaluator.budget.spend(len(sieves) * (10 * len(block) + sum(map(len, block)) // 100 + size // 3000))
            alive = np.ones([len(values) for values in block], bool)
            for axes, mask in sieves:
                for position in reversed(range(len(names))):
                    if names[position] in axes:
                        mask = mask.take(axes[names[position]].indices(block[position]), position)
                alive &= mask
            survivors = np.flatnonzero(alive)
            for offsets in zip(*np.unravel_index(survivors, alive.shape), strict=True):
                values = [each.start + int(offset) for each, offset in zip(block, offsets, strict=True)]
                if evaluator.try_point(plan, {}, values, search, True):
                    return True
            search.cases += size - len(survivors)
        search.side = outer
    search.complete = not search.doubtful and not system.asserted("prime")  # the tables pass over small primes
    return True


def _projected(table: Table, names: list[str]) -> NDArray[np.bool_]:
    """The residues of these variables that some residues of the others complete, with a dimension for each."""
    own = list(table.axes)
    mask = np.asarray(table.possible.any(axis=tuple(i for i, name in enumerate(own) if name not in names)))
    kept = [name for name in own if name in names]
    mask = mask.transpose([kept.index(name) for name in names if name in kept])
    return np.expand_dims(mask, tuple(i for i, name in enumerate(names) if name not in kept))
