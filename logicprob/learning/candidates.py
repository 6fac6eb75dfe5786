"""Proposing equations for a function's table: enumerate small ones, and screen them all at once in numpy."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import product

import numpy as np
from numpy.typing import NDArray

from logicprob.logic.arithmetic import Computed
from logicprob.logic.clauses import variables
from logicprob.logic.rewriting import Cell, Law, order
from logicprob.syntax.trees import Term, apply, numeral, variable

Array = NDArray[np.float64]
Function = tuple[object, int]
Recipe = Term | tuple[object, ...]  # a term, or a function's name and the numbers of its arguments' recipes

_EXACT = 2.0**53  # larger values are taken as unknown, as floats would blur them
_LOOKED_UP = 200  # the largest argument of another learned function
_KEPT = 30  # candidates by gain, and as many by brevity
_ARITHMETIC: dict[object, Callable[[Array, Array], Array]] = {"+": np.add, "*": np.multiply, "^": np.power}


def _left_sides(function: Function) -> Iterator[Term]:
    name, arity = function

    def patterns(letter: str) -> list[Term]:
        steps = [reduce(lambda t, _: apply("S", t), range(count), variable(letter)) for count in range(6 - 2 * arity)]
        return steps + ([numeral(0), numeral(1)] if arity > 1 else [])

    lefts = (apply(name, *args) for args in product(*map(patterns, "xy"[:arity])))
    return (left for left in lefts if variables(left))


class Screen:
    """`worth` gives what explaining each of the function's facts would save."""

    def __init__(
        self,
        function: Function,
        facts: Mapping[Cell, int],
        worth: Mapping[Cell, float],
        functions: Sequence[Function],
        look_up: Callable[[Cell], int | None],
        computed: Computed,
    ) -> None:
        self.function, self.facts, self.worth, self.look_up = function, facts, worth, look_up
        self.arithmetic = [name for name in _ARITHMETIC if name in computed]
        self.operations: list[Function] = [("S", 1), *functions, *((name, 2) for name in self.arithmetic)]
        self.constants = range(10 if self.arithmetic else 2)

    def propose(self, cost: Callable[[Law], float]) -> list[Law]:
        """Laws that are almost never wrong: the most rewarding, the shortest, and plausible base cases."""
        fitting: list[tuple[float, Law, frozenset[Cell]]] = []
        bases = []
        for left in _left_sides(self.function):
            is_base = any(arg.op == "numeral" for arg in left.args)
            for right, explained in self.fits(left, is_base):
                law = Law(left, right)
                if (
                    is_base and right.depth <= 1 and len(right.args) <= 1
                ):  # these pay off through recursion, even with no fact of their own
                    bases.append(law)
                if explained:
                    fitting.append((cost(law), law, explained))
        kept: list[tuple[float, Law, frozenset[Cell]]] = []
        for item in sorted(fitting, key=lambda item: item[0]):
            # One or two facts are too few to show that a shorter law which fits them is the better.
            if len(item[2]) <= 2 or not any(item[2] <= other for length, _, other in kept if length < item[0]):
                kept.append(item)
        by_gain = sorted(kept, key=lambda item: item[0] - sum(self.worth[cell] for cell in item[2]))
        return list(dict.fromkeys([law for _, law, _ in by_gain[:_KEPT] + kept[:_KEPT]] + bases))

    def fits(self, left: Term, is_base: bool) -> Iterator[tuple[Term, frozenset[Cell]]]:
        bindings = {cell: b for cell in self.worth if (b := Law(left, left).match(cell[1])) is not None}
        names = sorted(variables(left), key=lambda name: name.name)
        if is_base and not bindings:
            yield from ((right, frozenset()) for right in (names[0], apply("S", names[0]), numeral(0), numeral(1)))
        if not bindings:
            return
        cells = list(bindings)
        target = _floats([self.facts[cell] for cell in cells])
        leaves = {name: _floats([bindings[cell][name] for cell in cells]) for name in names}
        leaves |= {numeral(value): np.full(len(cells), float(value)) for value in self.constants}
        table = _Expressions(leaves, lambda function, args: self.apply(function, args, cells))
        table.grow(self.operations, 3 if is_base else 5 if self.arithmetic else 6)
        if not is_base:
            table.meet_in_the_middle(target, [name for name in self.arithmetic if name != "^"])
        right = table.values == target
        hits, misses = right.sum(axis=1), (~np.isnan(table.values + target) & ~right).sum(axis=1)
        good = np.flatnonzero((hits > 0) & (misses <= hits // 6))
        best = good[np.argsort(-hits[good], kind="stable")[: 2 * _KEPT]]
        for number in dict.fromkeys([*good[: 2 * _KEPT], *best]):
            yield table.term(number), frozenset(cells[row] for row in np.flatnonzero(right[number]))

    def apply(self, function: Function, args: list[Array], cells: list[Cell]) -> Array:
        """Each column belongs to one fact. NaN stands for "not known"."""
        name = function[0]
        if function == ("S", 1):
            return args[0] + 1
        if name in self.arithmetic and function[1] == 2:
            with np.errstate(over="ignore"):
                result = _ARITHMETIC[name](*args)
            return np.where((result < _EXACT) & ~np.isnan(args[0] + args[1]), result, np.nan)
        total = reduce(np.add, args)
        usable = total <= _LOOKED_UP
        if function == self.function:  # it may recur only to earlier cells
            sums, lasts = (_floats(column) for column in zip(*[(order(c)[0], c[1][-1]) for c in cells], strict=True))
            usable = ((total < sums) | ((total == sums) & (args[-1] < lasts))) & (total < 2**26)
        codes = reduce(lambda code, arg: code * 2**26 + arg, [arg[usable] for arg in args])
        distinct, places = np.unique(codes.astype(np.int64), return_inverse=True)
        found = [self.look_up((name, divmod(code, 2**26)[-len(args) :])) for code in distinct.tolist()]
        result = np.full(total.shape, np.nan)
        result[usable] = _floats(found)[places]
        return result


def _floats(values: Sequence[int | None]) -> Array:
    return np.array([value if value is not None and value < _EXACT else np.nan for value in values], dtype=float)


def _fingerprints(values: Array) -> list[int]:
    weights = np.random.default_rng(0).integers(1, 2**62, values.shape[1])
    prints: list[int] = (np.nan_to_num(values, nan=-1).astype(np.int64) * weights).sum(axis=1).tolist()
    return prints


class _Expressions:
    """Terms from the smallest up, with a row of `values` each. Of those with equal values, the first stays."""

    def __init__(self, leaves: dict[Term, Array], apply: Callable[[Function, list[Array]], Array]) -> None:
        self.apply = apply
        self.recipes: list[Recipe] = list(leaves)
        self.values = np.array(list(leaves.values()))
        self.sizes = np.ones(len(leaves), dtype=int)
        self.seen = set(_fingerprints(self.values))

    def grow(self, operations: list[Function], largest: int) -> None:
        for total in range(2, largest + 1):
            for function in operations:
                splits = [(total - 1,)] if function[1] == 1 else [(a, total - 1 - a) for a in range(1, total - 1)]
                for split in splits:
                    grids = np.meshgrid(*[np.flatnonzero(self.sizes == part) for part in split], indexing="ij")
                    self.add(function, [grid.ravel() for grid in grids])

    def add(self, function: Function, parts: list[NDArray[np.intp]]) -> None:
        values = self.apply(function, [self.values[part] for part in parts])
        new = []
        useful = np.flatnonzero(~np.isnan(values).all(axis=1))
        for number, fingerprint in zip(useful.tolist(), _fingerprints(values[useful]), strict=True):
            if fingerprint not in self.seen:
                self.seen.add(fingerprint)
                new.append(number)
        self.recipes += [(function[0], *args) for args in zip(*[part[new].tolist() for part in parts], strict=True)]
        self.values = np.concatenate([self.values, values[new]])
        self.sizes = np.concatenate([self.sizes, 1 + sum(self.sizes[part[new]] for part in parts)])

    def meet_in_the_middle(self, target: Array, operations: list[object]) -> None:
        """Add the sums and products of two terms that hit the target on a few facts. That doubles the reach."""
        gaps = np.isnan(self.values + target).sum(axis=0)
        probes = np.lexsort((-np.arange(len(target)), gaps))[:4]
        whole = np.flatnonzero(~np.isnan(self.values[:, probes]).any(axis=1))
        values = self.values[whole][:, probes]
        smallest = dict(zip(_fingerprints(values)[::-1], whole[::-1].tolist(), strict=True))
        for name in operations:
            rest = target[probes] - values if name == "+" else target[probes] / np.where(values > 0, values, np.nan)
            exact = np.flatnonzero(((rest >= 0) & (rest == np.floor(rest))).all(axis=1))
            found = zip(whole[exact].tolist(), _fingerprints(rest[exact]), strict=True)
            pairs = [(first, smallest[key]) for first, key in found if key in smallest]
            pairs.sort(key=lambda pair: self.sizes[pair[0]] + self.sizes[pair[1]])
            if pairs:
                self.add((name, 2), list(np.array(pairs[:200]).T))

    def term(self, number: int) -> Term:
        recipe = self.recipes[number]
        return recipe if isinstance(recipe, Term) else apply(recipe[0], *map(self.term, recipe[1:]))  # type: ignore[arg-type]
