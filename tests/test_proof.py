import random

import pytest
from generators import first_order, satisfiable, tell

import logicprob as lp

TRANSITIVE = "forall x, y, z. R(x, y) & R(y, z) -> R(x, z)"


@pytest.mark.parametrize("command", ["assume", "observe"])
@pytest.mark.parametrize(
    ("premises", "conclusion"),
    [
        (["forall x. Man(x) -> Mortal(x)", "Man(socrates)"], "Mortal(socrates)"),
        ([], "exists x. Drinks(x) -> forall y. Drinks(y)"),
        ([], "~exists x. forall y. Shaves(x, y) <-> ~Shaves(y, y)"),
        (["exists y. forall x. L(x, y)"], "forall x. exists y. L(x, y)"),
        (["forall x. P(f(x))"], "exists x. P(x)"),
        (["forall x. exists y. L(x, y)"], "exists x, y, z. L(a, x) & L(x, y) & L(y, z)"),
        (["a = b", "b = c", "P(f(a))"], "P(f(c))"),
        (["f(f(f(a))) = a", "f(f(f(f(f(a))))) = a"], "f(a) = a"),
        (["forall x. P(g(x)) -> Q(x)", "P(b)", "b = g(a)"], "Q(a)"),
        (["a = 4"], "S(a) = 5 & a != 7"),
        (["forall x, y. x = y", "P(a)"], "P(b)"),
        (["forall x. x = a | x = b"], "~distinct(c, d, e)"),
        (["P(a)", "~P(b)"], "exists x, y. x != y"),
        (["P(0)", "forall x. P(x) -> P(Sx)"], "P(300)"),
        (["forall x. x + 0 = x", "forall x, y. x + Sy = S(x + y)"], "7 + 8 = 15"),
        (["A0", *(f"A{i} -> A{i + 1}" for i in range(40))], "A40"),
    ],
)
def test_proves(command, premises, conclusion):
    reasoner = tell([(command, premise) for premise in premises])
    assert reasoner.prob(conclusion) == 1
    assert reasoner.prob(~lp.parse(conclusion)) == 0


def test_a_transitive_chain():
    reasoner = tell([("assume", TRANSITIVE), *(("assume", f"R(c{i}, c{i + 1})") for i in range(20))])
    assert reasoner.prob("R(c0, c20)") == 1
    assert 0 < reasoner.prob("R(c20, c0)") < 1


@pytest.mark.parametrize(
    ("theory", "sentence", "proved"),
    [
        (None, "2 + 2 = 4", False),
        (None, "2 < 3", False),
        (None, "2 != 3", True),
        ("Q", "46230 * 12 = 554760", True),
        ("Q", "forall x. x + 1 = Sx", True),
        ("Q", "exists x. x + x = 14", True),
        ("Q", "forall x. 0 + x = x", False),
        ("Q", "2 ^ 3 = 8", False),
        ("arithmetic", "2 ^ 10 > 1000", True),
        ("arithmetic", "n = 3 -> n * n < 10", True),
        ("arithmetic", "n < 2 -> n = 0 | n = 1", True),
        (["include Q", "compute ^"], "2 ^ 100000 = 4 ^ 50000", False),
    ],
)
def test_theories(theory, sentence, proved):
    value = lp.Reasoner(theory=theory).prob(sentence)
    assert value == 1 if proved else 0 < value < 1


def test_a_theory_file(tmp_path):
    path = tmp_path / "evens.logic"
    path.write_bytes("\ufeff# evens\r\ninclude Q\r\nassume Even(0).\r\nforall x. Even(x) -> Even(SSx)\r\n".encode())
    assert lp.Reasoner(theory=path).prob("Even(3 * 4)") == 1


@pytest.mark.parametrize("level", ["exact", 1])
def test_certainty_agrees_with_z3(level):
    rng = random.Random(0)
    provable = proved = 0
    for _ in range(80):
        premises, conclusion = [first_order(rng) for _ in range(3)], first_order(rng)
        if satisfiable(*premises) is not True:
            continue
        value = tell([(rng.choice(["assume", "observe"]), premise) for premise in premises], level=level).prob(
            conclusion
        )
        for side, certain in ((f"~({conclusion})", value == 1), (conclusion, value == 0)):
            possible = satisfiable(*premises, side)
            assert not (certain and possible)
            provable += possible is False
            proved += possible is False and certain
    assert proved == provable > 10


def test_a_transitive_relation_agrees_with_z3():
    rule, names = "forall x, y, z. L(x, y) & L(y, z) -> L(x, z)", "abcde"
    for seed in range(25):
        rng = random.Random(seed)
        atoms = [f"L({rng.choice(names)}, {rng.choice(names)})" for _ in range(12)]
        facts = [*atoms[:4], f"{atoms[4]} | {atoms[5]}", f"{atoms[6]} -> {atoms[7]}"]
        reasoner = tell([("assume", said) for said in [rule, *facts]])
        for asked in atoms[8:]:
            assert (reasoner.prob(asked) == 1) == (not satisfiable(rule, *facts, f"~{asked}"))


def test_a_transitive_chain_of_150_links():
    story = [("assume", "forall x, y, z. L(x, y) & L(y, z) -> L(x, z)")]
    story += [("assume", " & ".join(f"L(c{n}, c{n + 1})" for n in range(150)))]
    assert tell(story).prob("L(c0, c150)") == 1
