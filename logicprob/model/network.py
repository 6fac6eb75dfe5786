"""The prior as a Bayesian network: a block for each stratum, gate and parameter.

A stratum's cells are drawn by their weights until its clauses hold. That is the extension of least divergence that
leaves all earlier cells as they were.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from logicprob.inference.elimination import conditional, sum_out
from logicprob.inference.graph import ZERO, Block, Factor, Graph, Plate, TooLarge, product, sizes
from logicprob.inference.queries import AUTO
from logicprob.learning.learner import Learner
from logicprob.logic.clauses import Symbol, symbol, terms, unsigned
from logicprob.logic.islands import Fold
from logicprob.model.cells import formula
from logicprob.model.circuit import NO, YES, Circuit, Test, Value, as_factor, together
from logicprob.model.grounding import Grounding
from logicprob.model.strata import Strata, Stratum
from logicprob.model.weights import Weights
from logicprob.syntax.canonical import conjuncts
from logicprob.syntax.trees import Sentence, Steps, unwind


class Network:
    def __init__(
        self, grounding: Grounding, learner: Learner | None, rated: Mapping[Symbol, int], folds: Sequence[Fold]
    ) -> None:
        self.grounding, self.folds, self.circuit = grounding, folds, grounding.circuit.copy()
        program, cells = grounding.program, grounding.cells
        copies = {name: fold.copies + 1 for fold in folds for name in fold.constants}
        self.weights = Weights(grounding, self.circuit, learner, rated, copies)
        in_mind = [*program.odds, *map(unsigned, program.considered)]
        tests = {form: test for form in in_mind if (test := cells.test(form)).scope}
        self.rows = {self.circuit.gate(test): form for form, test in tests.items()}
        self.roots = sorted(self.circuit.inputs(self.rows)) if program.story.prior.objective == "pairs" else []
        self.strata = Strata(grounding, self.circuit, self.roots, self.weights.spread)
        tied = [cell for cell, stratum in self.strata.of.items() if len(stratum.cells) > 1]
        self.weights.tied.update(symbol(cells.names[cell]) for cell in tied)
        self.blocks: dict[int, Block] = {}  # by variable
        self.of_roots: Block | None = None  # under the paper's prior
        self.rough: set[Block] = set()
        self.before: Callable[[int], None] | None = None  # may place a cell's block, before it is built the usual way
        self.is_cramped = False  # whether stated probabilities leave some possible world no weight

    def complete(self) -> None:
        """Make every block that a question may need. So the variables are numbered alike, whatever is asked first."""
        grounding = self.grounding
        said = [t for leaf, t in grounding.cells.tests.items() if leaf.op == "forall" or grounding.is_named(leaf)]
        self.ancestors([*(variable for test in said for variable in test.scope), *self.rows])

    def block(self, variable: int, circuit: Circuit | None = None) -> Block:
        if self.before is not None:
            self.before(variable)
        if variable in self.blocks:
            return self.blocks[variable]
        gates = (circuit or self.circuit).gates
        if variable in gates:
            # A gate that some stratum's clauses use belongs to that stratum's block.
            if circuit is None or variable in self.circuit.gates:
                for cell in self.strata.same_stage(Test((variable,), None)) if self.is_of_cells(variable) else ():
                    self.block(cell)
                return self.blocks.setdefault(variable, Block((variable,), [gates[variable]]))
            return Block((variable,), [gates[variable]])
        if variable in self.weights.blocks:
            return self.weights.blocks[variable]
        self.place(block := self.build(stratum := self.strata.stratum(variable)))
        self.rough.update([block] * stratum.is_rough)
        return block

    def is_of_cells(self, gate: int) -> bool:
        return self.circuit.inputs([gate]) <= self.grounding.cells.names.keys()

    def place(self, block: Block) -> None:
        self.blocks.update(dict.fromkeys(block.variables, block))

    def build(self, stratum: Stratum, with_rates: bool = True) -> Block:
        if self.of_roots is not None and stratum.cells[0] in self.roots:
            return self.of_roots
        factors = self.strata.constraints(stratum)
        cases = [(c, *case) for c in stratum.cells for case in self.weights.cases(c, self.strata.stage, with_rates)]
        cases = [case for case in cases if case[1] is not NO]
        if len(stratum.cells) > 1 or self.strata.gates_within(stratum.cells, factors):
            return self.normalised(stratum.cells, [*factors, *(where(test, own) for _, test, own in cases)])
        [cell] = stratum.cells
        if stratum.is_rough and len(sizes(factors)) > 12:
            return Block((cell,), [*factors, *(where(test, own) for _, test, own in cases)])
        allowed = product([*factors, Factor((cell,), np.zeros(self.circuit.sizes[cell]))])
        if len(cases) == 1:
            return Block((cell,), [conditional(product([allowed, cases[0][2]]), cell)])
        return Block((cell,), [where(test, conditional(product([allowed, own]), cell)) for _, test, own in cases])

    def normalised(self, cells: Sequence[int], factors: list[Factor]) -> Block:
        """The block whose distribution, given its parents, is in proportion to these factors."""
        gates = self.strata.gates_within(cells, factors)
        block = Block((*cells, *sorted(gates)), [*factors, *gates.values()], normalised=False)
        if not (parents := block.parents):
            return block
        try:
            totals = sum_out(block.factors, set(parents), 2 * AUTO.widest)
        except TooLarge:
            self.rough.add(block := Block(block.variables, block.factors))
            return block
        # Each is also a factor on one of the cells, so that it is known to belong to their plate.
        own = Factor((cells[0],), np.zeros(self.circuit.sizes[cells[0]]))
        inverse = [product([own, Factor(scope, np.where(table > ZERO, -table, 0))]) for scope, table in totals if scope]
        return Block(block.variables, [*block.factors, *inverse])

    def ancestors(self, variables: Iterable[int], circuit: Circuit | None = None) -> list[Block]:
        """The blocks that these variables depend on, their own included, each after its parents."""
        found: list[Block] = []
        seen: set[int] = set()

        def visit(variable: int) -> Steps[None]:
            seen.update((block := self.block(variable, circuit)).variables)
            for parent in block.parents:
                if parent not in seen:
                    yield visit(parent)
            found.append(block)

        for variable in variables:
            if variable not in seen:
                unwind(visit(variable))
        return found

    def graph(
        self, observed: Iterable[Sentence], asked: Iterable[Sentence | Value], in_mind: bool
    ) -> tuple[Graph, list[int]]:
        """The factor graph around these forms, and a Boolean variable for each that is asked about."""
        circuit, done = self.circuit.copy(), dict[Sentence, Test]()

        def test(form: Sentence) -> Test:
            return formula(circuit, form, self.grounding.cells.tests.__getitem__, done)

        tests = [test(part) for form in observed for part in conjuncts(form)]
        evidence = [as_factor(own) for own in tests if own is not YES]
        variables = [circuit.gate(own if isinstance(own, Value) else test(own)) for own in asked]
        rows = list(self.rows) if in_mind else []
        blocks = self.ancestors([*rows, *(variable for own in evidence for variable in own.scope), *variables], circuit)
        hypotheses = [cell for cell, name in self.grounding.cells.names.items() if name.op == "forall"]
        fixpoints = self.grounding.cells.fixpoints
        is_ordered = fixpoints is not None and fixpoints.has_cycles
        return Graph(
            blocks, evidence, self.plates(blocks), rows, [*hypotheses, *self.weights.blocks], is_ordered
        ), variables

    def plates(self, blocks: list[Block]) -> list[Plate]:
        """The variables that are about a folded individual, with all that depend on them."""
        folds = {name: fold for fold in self.folds if fold.copies for name in fold.constants}
        homes: dict[int, Fold] = {}
        for block in blocks if folds else ():
            name = self.grounding.cells.names.get(block.variables[0])
            own = [folds[term] for term in (terms(name) if name is not None else ()) if term in folds]
            if own := own or [homes[parent] for parent in block.parents if parent in homes]:
                homes.update(dict.fromkeys(block.variables, own[0]))
        return [
            Plate(frozenset(variable for variable, home in homes.items() if home == fold), fold.copies + 1)
            for fold in dict.fromkeys(homes.values())
        ]


def where(condition: Test, own: Factor) -> Factor:
    """The factor where the condition holds, and no factor elsewhere."""
    if condition is YES:
        return own
    scope, (holds, table) = together([condition, own])
    return Factor(scope, np.where(holds, table, 0))
