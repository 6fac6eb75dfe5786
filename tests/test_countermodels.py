"""The model finder and the portfolio, checked against enumeration and z3."""

import math
import random
from itertools import product

import numpy as np
import pytest
import z3
from click.testing import CliRunner

from logicprob import parse
from logicprob.proving.countermodels import ModelFinder
from logicprob.proving.portfolio import settle
from logicprob.proving.structures import Structure
from logicprob.shell.cli import main

GROUP = ("forall x, y, z. (x*y)*z = x*(y*z)", "forall x. e*x = x", "forall x. i(x)*x = e")
CONNECTIVES = {"not": z3.Not, "and": z3.And, "or": z3.Or, "implies": z3.Implies, "xor": z3.Xor}


def outcome(premises, conclusion, effort=1):
    return settle(tuple(map(parse, premises)), parse(conclusion), effort)


def random_term(rng, names, depth=2):
    if not depth or rng.random() < 0.4:
        return rng.choice([*names, *names, "a", "b", "0", "1"])
    return rng.choice(["f({})", "g({}, {})"]).format(*(random_term(rng, names, depth - 1) for _ in range(2)))


def random_sentence(rng, names=(), depth=4):
    if depth and len(names) < 3 and rng.random() < 0.5:
        name = f"v{len(names)}"
        return (
            f"({rng.choice(['forall', 'forall', 'exists'])} {name}. {random_sentence(rng, (*names, name), depth - 1)})"
        )
    if depth and rng.random() < 0.7:
        shape = rng.choice(["({} & {})", "({} | {})", "({} -> {})", "({} <-> {})", "({} xor {})", "~({} | {})"])
        return shape.format(*(random_sentence(rng, names, depth - 1) for _ in range(2)))
    shape = rng.choice(["{} = {}", "{} != {}", "P({})", "R({}, {})", "Rain"])
    return shape.format(*(random_term(rng, names) for _ in range(2)))


def has_model_by_z3(sentences, size):
    """With each quantifier written out over the things."""
    thing = z3.BitVecSort(2)
    facts = []

    def ground(node, values):
        if node.op == "variable":
            return values[node.name]
        if node.op in ("forall", "exists"):
            parts = [ground(node.args[0], {**values, node.name: z3.BitVecVal(n, 2)}) for n in range(size)]
            return z3.And(parts) if node.op == "forall" else z3.Or(parts)
        args = [ground(arg, values) for arg in node.args]
        if node.op in CONNECTIVES or node.op in ("equals", "iff"):
            return CONNECTIVES[node.op](*args) if node.op in CONNECTIVES else args[0] == args[1]
        value = z3.Function(str(node.name), *[thing] * len(args), z3.BoolSort() if node.op == "atom" else thing)(*args)
        if node.op != "atom":
            facts.append(z3.ULT(value, size))
        if node.op == "numeral":
            facts.append(z3.Function("number", thing, z3.IntSort())(value) == node.name)
        return value

    solver = z3.Solver()
    solver.add([ground(sentence, {}) for sentence in sentences])
    solver.add(facts)
    return solver.check() == z3.sat


def check_against_z3(seed):
    rng = random.Random(seed)
    sentences, size = [parse(random_sentence(rng)) for _ in range(3)], rng.randint(1, 3)
    finder = ModelFinder(sentences)
    found = finder.find(size, math.inf) is not None
    assert found == has_model_by_z3(sentences, size), (size, sentences)
    return found


def test_a_model_is_found_just_when_z3_finds_one():
    assert 10 < sum(map(check_against_z3, range(60))) < 50


def test_structures_evaluate_as_loops_do():
    rng = np.random.default_rng(0)
    sentence = parse("forall x. exists y. (forall z. R(x, z) -> R(g(y, z), x)) & g(x, x) != y")
    truths = []
    for _ in range(50):
        g, r, things = rng.integers(3, size=(3, 3)), rng.random((3, 3)) < 0.5, range(3)
        truths.append(
            all(any(g[x, x] != y and all(r[g[y, z], x] for z in things if r[x, z]) for y in things) for x in things)
        )
        assert Structure(3, {("g", 2): g}, {("R", 2): r}).satisfies(sentence) == truths[-1]
    assert any(truths) and not all(truths)


def test_the_smallest_group_that_is_not_abelian_has_six_things():
    found = outcome(GROUP, "forall x, y. x*y = y*x")
    table = found.countermodel.functions["*", 2]
    assert found.follows is False and found.countermodel.size == 6 and (table != table.T).any()
    assert all(table[table[x, y], z] == table[x, table[y, z]] for x, y, z in product(range(6), repeat=3))


def test_a_proof_names_just_the_premises_that_it_needs():
    found = outcome([*GROUP, "forall x. Wet(x) -> Cold(x)"], "forall x. x*e = x")
    assert found.follows is True and found.used == tuple(map(parse, GROUP))


def test_numerals_differ():
    assert outcome(["P(1)", "P(2)", "P(3)"], "P(a)").countermodel.size == 4
    assert outcome(["a = 1", "b = 2"], "a != b").follows is True
    assert outcome(["a = 30", "b = S(a)"], "b != 5", 0.01).follows is not False


def test_with_only_infinite_countermodels_nothing_is_claimed_wrongly():
    endless = ["forall x. exists y. R(x, y)", "forall x, y, z. R(x, y) & R(y, z) -> R(x, z)"]
    found = outcome(endless, "exists x. R(x, x)", 0.02)
    assert found.follows is not True and found.countermodel is None


def test_an_unfinished_search_gives_finite_odds_and_repeats():
    cubes = [*GROUP, "forall x. x*(x*x) = e", "forall x, y. k(x, y) = x*(y*(i(x)*i(y)))"]
    first, second = (outcome(cubes, "forall x, y. k(k(x, y), y) = e", 0.005) for _ in range(2))
    assert first == second and first.follows is None and 0 < first.log_odds < 3


@pytest.mark.parametrize(("role", "status"), [("conjecture", "CounterSatisfiable"), ("axiom", "Satisfiable")])
def test_the_command_prints_a_model_where_the_prover_would_not_stop(tmp_path, role, status):
    (tmp_path / "laws.p").write_text(
        "fof(a, axiom, ![X, Y, Z]: m(m(X, Y), Z) = m(X, m(Y, Z))).\n"
        "fof(b, axiom, ![X, Y]: m(X, m(Y, X)) = m(Y, m(X, Y))).\n"
        f"fof(c, {role}, ![X, Y]: m(X, Y) = m(Y, X)).\n"
    )
    output = CliRunner().invoke(main, ["prove", str(tmp_path / "laws.p")]).stdout
    assert f"% SZS status {status} for laws" in output and "FiniteModel" in output and "m(#0, _) = " in output
