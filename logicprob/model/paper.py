"""Under `prior="paper"`, the cells of the considered sentences are one block, distributed as Ψ would have them."""

from contextlib import suppress

import numpy as np

from logicprob.inference import paper
from logicprob.inference.graph import Block, Factor, TooLarge
from logicprob.inference.queries import Inference
from logicprob.logic.clauses import unsigned
from logicprob.model.network import Network
from logicprob.syntax.complexity import size

_WEIGHTLESS = 10**6  # bits, for a row that is only part of a considered sentence


def weigh_roots(network: Network, inference: Inference) -> None:
    roots, rows, prior = network.roots, network.rows, network.grounding.program.story.prior
    factors = network.strata.constraints(network.strata.stratum(roots[0]))
    factors += [Factor((variable,), np.zeros(network.circuit.sizes[variable])) for variable in (*roots, *rows)]
    gates = network.strata.gates_within(roots, factors)
    possible = Block((*roots, *sorted(gates)), [*factors, *gates.values()], normalised=False)
    numbers = {form: row for row, form in rows.items()}
    conjunctions = {
        row: [(numbers.get(unsigned(member), -1), member.op != "not") for member in form.args]
        for row, form in rows.items()
        if form.op == "conjunction"
    }
    bits = {row: min(size(form), _WEIGHTLESS) for row, form in rows.items()}
    objective = paper.Objective([possible], bits, prior.temper, prior.entropy, conjunctions)
    is_boolean = all(network.circuit.sizes[root] == 2 for root in roots)
    if not isinstance(inference.level, int) or network.grounding.beliefs or not is_boolean:
        with suppress(*[TooLarge] * (is_boolean and not network.grounding.beliefs)):
            network.of_roots = Block(tuple(roots), [paper.over_worlds(objective, roots, inference.solve)])
            return
    every = dict.fromkeys(roots, _WEIGHTLESS) | bits
    network.place(Block(tuple(every), [], pairs=paper.over_moments(objective._replace(rows=every), inference.solve)))
