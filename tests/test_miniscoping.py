"""Moving quantifiers inward keeps a sentence's truth, in every structure."""

import random
from itertools import product

import logicprob as lp
from logicprob.logic.ranges import Ranges
from logicprob.logic.reading import Reader
from logicprob.syntax.canonical import from_form, to_form

NAMES, THINGS = "xyzw", range(2)
CONNECTIVES = {"not": lambda a: not a, "and": min, "or": max, "true": lambda: True, "false": lambda: False}


def holds(node, values, true_atoms):
    if node.op in ("forall", "exists"):
        truths = [holds(node.args[0], {**values, node.name: thing}, true_atoms) for thing in THINGS]
        return all(truths) if node.op == "forall" else any(truths)
    if node.op == "atom":
        return tuple(values[arg.name] for arg in node.args) in true_atoms
    return CONNECTIVES[node.op](*(holds(arg, values, true_atoms) for arg in node.args))


def sentence(rng):
    literals = [f"{rng.choice(['', '~'])}R({', '.join(rng.sample(NAMES, size))})" for size in (4, 3, 2, 1)]
    first, *others = rng.sample(literals, rng.randint(2, 4))
    body = first + "".join(f" {rng.choice('||&')} {literal}" for literal in others)
    prefix = (f"{rng.choice(['forall'] * 3 + ['exists'])} {name}. " for name in rng.sample(NAMES, 4))
    return lp.parse("".join(prefix) + body)


def test_reading_keeps_the_truth_of_sentences_with_four_variables():
    rng = random.Random(0)
    atoms = [row for size in range(1, 5) for row in product(THINGS, repeat=size)]
    for said in (sentence(rng) for _ in range(300)):
        read = from_form(Reader(Ranges(frozenset()), {}).read(to_form(said)))
        for _ in range(20):
            true_atoms = set(rng.sample(atoms, rng.randrange(len(atoms))))
            assert holds(read, {}, true_atoms) == holds(said, {}, true_atoms), said


def test_claims_with_several_variables_are_settled_rightly():
    prob = lp.Reasoner(theory="arithmetic").prob
    assert prob("forall x, y, z. x^2 + y^2 = 3 * z^2 -> z = 0") == 1
    assert prob("forall x, y, z, w. x^3 + y^3 = z^3 + w^3 -> x = z | x = w") == 0
