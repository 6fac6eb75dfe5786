"""Statements that are nothing but a Bayesian network, compiled once and kept between questions.

They are one if they only list the states of constants, give rows of tables with no cycle, and observe states. The
general construction then yields just these tables, and a question needs no grounding. Nor does it need a proof: an
event has weight 0 only if each of its worlds meets an entry that is stated to be 0.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import prod

import numpy as np

from logicprob.inference.graph import Block, Factor, Graph, factor, logarithm
from logicprob.logic.clauses import leaves
from logicprob.logic.graphs import components, reachable
from logicprob.logic.statements import Part, Statement
from logicprob.model.cells import formula
from logicprob.model.circuit import MAX_ENTRIES, YES, Circuit, Test, as_factor
from logicprob.model.witness import listing
from logicprob.syntax.canonical import conjuncts
from logicprob.syntax.declarations import members
from logicprob.syntax.trees import Sentence, Term

_SLACK = 1e-12  # for the rounding of floats in a row's sum
Setting = tuple[int, int]  # a variable and one of its states


class _NoNetwork(Exception):
    pass


class Tables:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self.sizes: list[int] = []
        self.settings: dict[Sentence, Setting] = {}
        self.tests: dict[Sentence, Test] = {}
        names = {name for statement in statements if statement.kind == "domain" for name in members(statement.said)}
        self.read_states((statement for statement in statements if statement.kind == "assume"), names)
        rows: defaultdict[int, list[tuple[dict[int, int], int, float]]] = defaultdict(list)
        for statement in (statement for statement in statements if statement.kind not in ("domain", "assume")):
            variable, row = self.row(statement)
            rows[variable].append(row)
        self.blocks = [self.block(variable, rows[variable]) for variable in range(len(self.sizes))]
        self.parents = {variable: block.parents for variable, block in enumerate(self.blocks)}
        order = components(self.parents, self.parents)
        if len(order) < len(self.blocks):
            raise _NoNetwork
        self.place = {variable: place for place, [variable] in enumerate(order)}

    def read_states(self, statements: Iterable[Statement], names: set[Term]) -> None:
        """`names` are those that are known to differ."""
        seen = set(names)
        for form in sorted((form for own in statements for form in conjuncts(own.form)), key=lambda form: form.digest):
            found = listing(form)
            if found is None or found[0] in seen or not all(s in names or s.op == "numeral" for s in found[1]):
                raise _NoNetwork
            seen.add(found[0])
            for state, leaf in enumerate(leaves(form)):
                self.settings[leaf] = len(self.sizes), state
                self.tests[leaf] = Test((len(self.sizes),), np.arange(len(found[1])) == state)
            self.sizes.append(len(found[1]))

    def row(self, statement: Statement) -> tuple[int, tuple[dict[int, int], int, float]]:
        """The variable that it is about; and the parents' states, its own, and the chance of that."""
        said, (target, *condition) = statement.said, statement.topic.args or [statement.topic]
        forms = [target, *(part for form in condition for part in conjuncts(form))]
        found = [self.settings[form] for form in forms if form in self.settings]
        if said.kind != "believe" or said.chance[0] != said.chance[1] or len(dict(found)) < len(forms):
            raise _NoNetwork
        return found[0][0], (dict(found[1:]), found[0][1], said.chance[0])

    def block(self, variable: int, rows: list[tuple[dict[int, int], int, float]]) -> Block:
        """States of which nothing is stated share what the others leave."""
        parents = sorted(rows[0][0]) if rows else []
        shape = [self.sizes[own] for own in (*parents, variable)]
        if prod(shape) > MAX_ENTRIES or any(sorted(case) != parents for case, _, _ in rows):
            raise _NoNetwork
        table = np.full(shape, np.nan)
        for case, state, chance in rows:
            table[(*(case[parent] for parent in parents), state)] = chance
        unstated, rest = np.isnan(table), 1 - np.nansum(table, axis=-1, keepdims=True)
        count = unstated.sum(axis=-1, keepdims=True)
        if (rest < -_SLACK).any() or (rest[count == 0] > _SLACK).any() or (~unstated).sum() < len(rows):
            raise _NoNetwork
        table = np.where(unstated, np.where(rest > _SLACK, rest, 0) / np.maximum(count, 1), table)
        return Block((variable,), [factor([*parents, variable], logarithm(table))])

    def graph(self, form: Sentence, evidence: Sequence[Sentence]) -> tuple[Graph, int] | None:
        """The network above these forms, and a Boolean variable for the first. None if they speak of anything else."""
        if not all(leaf in self.tests for own in (form, *evidence) for leaf in leaves(own)):
            return None
        circuit = Circuit()
        circuit.sizes = list(self.sizes)
        asked, *tests = (formula(circuit, own, self.tests.__getitem__, {}) for own in (form, *evidence))
        factors: list[Factor] = [as_factor(test) for test in tests if test is not YES]
        variable = circuit.gate(asked)
        inputs = circuit.inputs([variable, *(other for own in factors for other in own.scope)])
        above = sorted(reachable(inputs, self.parents), key=self.place.__getitem__)
        gates = [Block((gate,), [own]) for gate, own in circuit.gates.items()]
        return Graph([*(self.blocks[other] for other in above), *gates], factors), variable


@lru_cache(maxsize=8)
def _compiled(statements: tuple[Statement, ...]) -> Tables | None:
    try:
        return Tables(statements)
    except _NoNetwork:
        return None


def as_network(parts: Sequence[Part]) -> tuple[Tables | None, list[Sentence]]:
    """The tables, if that is what these are, and the observations."""
    observed = [part.form for part in parts if part.role == "observe"]
    return _compiled(tuple(dict.fromkeys(part.statement for part in parts if part.role != "observe"))), observed
