"""Working out functions on numerals from equations such as `x + Sy = S(x + y)`, noting which were used.

A *cell* is a function applied to numerals: one place in that function's table.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from logicprob.logic.arithmetic import Computed, as_numerals, calculate
from logicprob.logic.clauses import is_witness, remembered, rules, terms, variables
from logicprob.syntax.seals import Seal, is_sealed, needs_seal
from logicprob.syntax.trees import Sentence, Term

Cell = tuple[object, tuple[int, ...]]
Derived = tuple[int, frozenset[object]]  # a value, and the laws and known cells that it rests on

_FUEL, _DEPTH = 12_000, 2000  # cells that one term may need, in all and one inside another
_NOTHING: frozenset[object] = frozenset()


def as_cell(term: Term) -> Cell | None:
    values = as_numerals(term)
    return None if values is None or isinstance(term.name, Seal) else (term.name, values)


def as_entry(leaf: Sentence) -> tuple[Cell, int] | None:
    """The cell and the value, if the leaf gives one to the other."""
    cell = as_cell(leaf.args[0]) if leaf.op == "equals" and leaf.args[1].op == "numeral" else None
    return None if cell is None else (cell, leaf.args[1].name)


def as_attribute(leaf: Sentence) -> tuple[Term, Term] | None:
    """The two sides of an equation like `colour(rex) = black` or `age(rex) = 7`."""
    if leaf.op != "equals" or leaf.depth != 2 or is_sealed(leaf):
        return None
    value, term = sorted(leaf.args, key=lambda side: side.depth)
    return (term, value) if not value.args and as_numerals(term) is None else None


@dataclass(frozen=True)
class Law:
    """`left = right`, where each argument on the left is a numeral or a variable under some successors."""

    left: Term
    right: Term

    def match(self, values: tuple[int, ...]) -> dict[Term, int] | None:
        binding: dict[Term, int] = {}
        for (base, successors), value in zip(_patterns(self.left) or (), values, strict=True):
            rest = value - successors
            if rest < 0 or rest != (base.name if base.op == "numeral" else binding.setdefault(base, rest)):
                return None
        return binding


@remembered
def _patterns(left: Term) -> list[tuple[Term, int]] | None:
    found = []
    for arg in left.args:
        successors = 0
        while arg.name == "S" and len(arg.args) == 1:
            arg, successors = arg.args[0], successors + 1
        if arg.op == "apply":
            return None
        found.append((arg, successors))
    return found


@remembered
def as_laws(universal: Sentence, computed: Computed) -> tuple[Law, ...]:
    """The ways to read a universal as a law for working out cells. None, if it is not one such equation."""
    clauses = [rule.clause for rule in rules(universal, computed)]
    if len(clauses) != 1 or len(clauses[0]) != 1 or (equation := clauses[0][0]).op != "equals":
        return ()
    if is_sealed(equation) or needs_seal(equation.args):
        return ()
    if any(is_witness(term) or (term.op == "apply" and not term.args) for term in terms(equation)):
        return ()
    return tuple(
        Law(left, right)
        for left, right in (equation.args, equation.args[::-1])
        if left.args and left.name not in ("S", *computed) and _patterns(left) and variables(right) <= variables(left)
    )


class Rewriter:
    def __init__(self, laws: Sequence[Law], known: Mapping[Cell, int], computed: Computed, fuel: int = _FUEL) -> None:
        """Earlier laws are tried first. `known` cells serve where no law gives a value."""
        self.known, self.computed = known, computed
        self.laws: dict[tuple[object, int], list[Law]] = {}
        for law in laws:
            self.laws.setdefault((law.left.name, len(law.left.args)), []).append(law)
        self.done: dict[Cell, Derived | None] = {}
        self.fuel = self.tank = fuel
        self.depth = 0

    def derive(self, cell: Cell) -> Derived | None:
        """The cell's value by the laws, whatever is known of that cell itself."""
        self.fuel = self.tank
        return self.by_law(cell)

    def evaluate(self, term: Term) -> Derived | None:
        self.fuel = self.tank
        return self.value(term, {}, None)

    def by_law(self, cell: Cell) -> Derived | None:
        if cell in self.done:
            return self.done[cell]
        self.fuel = self.fuel - 1 if self.depth < _DEPTH else 0
        self.depth += 1
        result = self.done[cell] = None  # a cell that needs itself has no value
        for law in self.laws.get((cell[0], len(cell[1])), ()) if self.fuel > 0 else ():
            if (binding := law.match(cell[1])) is not None and (found := self.value(law.right, binding, cell)):
                result = found[0], found[1] | {law}
                break
        self.depth -= 1
        self.done[cell] = result
        if result is None and self.fuel <= 0:
            del self.done[cell]  # it may yet be reached from a smaller term
        return result

    def value(self, term: Term, binding: dict[Term, int], caller: Cell | None) -> Derived | None:
        if not term.args:
            number = term.name if term.op == "numeral" else binding.get(term)
            return None if number is None else (number, _NOTHING)
        values, used = [], _NOTHING
        for arg in term.args:
            if (found := self.value(arg, binding, caller)) is None:
                return None
            values.append(found[0])
            used = used | found[1] if used else found[1]
        if (number := calculate(term.name, values, self.computed)) is not None:
            return number, used
        cell = term.name, tuple(values)
        recurs = caller is not None and caller[0] == term.name
        found = None if caller and recurs and order(cell) >= order(caller) else self.by_law(cell)
        if found is None and cell in self.known and cell != caller:
            found = self.known[cell], frozenset([cell])
        return found and (found[0], used | found[1] if used else found[1])


def order(cell: Cell) -> tuple[int, tuple[int, ...]]:
    """A function may call itself only on cells that come earlier, so every derivation ends."""
    return sum(cell[1]), cell[1][::-1]
