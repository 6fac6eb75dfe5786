"""A reasoner that forgets, against one that does not."""

import random
from itertools import product

import pytest

import logicprob as lp

RULE = "forall x. Raven(x) -> Black(x)"


def literal(true, atom):
    return atom if true else f"~{atom}"


def coins(rng, i):
    return [literal(rng.random() < 0.7, f"Heads({i})")]


def ravens(rng, i):
    raven = rng.random() < 0.5
    return [literal(raven, f"Raven(r{i})"), literal(raven or rng.random() < 0.3, f"Black(r{i})")]


def tastes(rng, i):
    return [literal(rng.random() < 0.9, f"Likes(p{i}, pizza)"), literal(rng.random() < 0.2, f"Likes(q{i}, kale)")]


def friends(rng, i):
    met = rng.random() < 0.5
    return [literal(met, f"Met(a{i}, b{i})"), literal(met, f"Met(b{i}, a{i})")]


def values(rng, i):
    return [f"f({i}) = {i + 1 + 5 * (i % 10 == 9)}"]


def fed(stream, length, considered=(), **settings):
    reasoner, rng = lp.Reasoner(**settings), random.Random(0)
    reasoner.consider(*considered)
    for i in range(length):
        for fact in stream(rng, i):
            reasoner.observe(fact)
    return reasoner


@pytest.mark.parametrize(
    ("stream", "considered", "questions", "within"),
    [
        (coins, [], [("Heads(999)",), ("forall x. Heads(x)",)], 1e-9),
        (ravens, [], [("Black(n)", "Raven(n)"), ("Black(n)", "~Raven(n)"), (RULE,)], 1e-6),
        (ravens, [RULE], [("Black(n)", "Raven(n)"), ("Raven(n)", "Black(n)"), (RULE,)], 1e-6),
        (tastes, [], [("Likes(n, pizza)",), ("Likes(n, kale)",)], 0.05),
        (friends, [], [("Met(m, n)", "Met(n, m)"), ("Met(m, n)",)], 1e-6),
        (values, [], [("f(500) = 501",), ("forall x. f(x) = Sx",)], 0.05),
    ],
)
def test_it_keeps_what_was_taught_and_saves_it(stream, considered, questions, within, tmp_path):
    length = 64 if stream is values else 30
    limited, full = (fed(stream, length, considered, memory=memory) for memory in (5, None))
    answers = [limited.prob(*question) for question in questions]
    assert answers == pytest.approx([full.prob(*question) for question in questions], abs=within)
    assert [s for kind, s in limited.statements() if kind == "observe"] == [s for _, s in full.statements()[-5:]]
    limited.save(tmp_path / "r.logic")
    loaded = lp.Reasoner.load(tmp_path / "r.logic")
    assert [loaded.prob(*question) for question in questions] == answers
    for reasoner in (limited, loaded):
        reasoner.observe("A", "B", "C")
    assert loaded.said() == limited.said()


def test_forgotten_evidence_still_moves_a_stated_probability(tmp_path):
    limited, full = lp.Reasoner(memory=2), lp.Reasoner()
    for r in (limited, full):
        r.believe("Black(x)", 0.9, given="Dark", each="x")
        r.believe("Black(x)", 0.5, given="~Dark", each="x")
        for i in range(12):
            r.observe(literal(i % 5, f"Black(r{i})"))
    limited.save(tmp_path / "r.logic")
    assert lp.Reasoner.load(tmp_path / "r.logic").prob("Dark") == pytest.approx(full.prob("Dark"))


def test_names_are_forgotten_unless_something_still_uses_them():
    r = lp.Reasoner(memory=2)
    r.assume("Pet(r1)")
    r.observe(*(f"Black(r{i})" for i in range(9)))
    assert [r.prob(f"Black(r{i})") == 1 for i in (0, 1, 6, 7)] == [False, True, False, True]
    assert "remember 6 times exists x. Black(x)" in map(str, r.said())


@pytest.mark.parametrize(
    ("fact", "room"), [("Next(a{0}, a{1})", 3), ("A{0} | B{0}", 24), ("P{0}(a{0})", 128), ("g{0}(1) = 2", 200)]
)
def test_no_stream_fills_it(fact, room):
    r = lp.Reasoner(memory=3, discover=False)
    for start in range(0, 260, 20):
        r.observe(*(fact.format(n, n + 1) for n in range(start, start + 20)))
    assert len(r.said()) <= room + 3


def test_a_counterexample_is_not_forgotten_in_a_wide_table():
    r, rng = lp.Reasoner(memory=1, discover=False), random.Random(0)
    rows = [[True, True, *(rng.random() < 0.5 for _ in range(8))] for _ in range(130)]
    rows[0][1] = False
    r.observe(*(" & ".join(literal(t, f"P{k}(r{i})") for k, t in enumerate(row)) for i, row in enumerate(rows)))
    assert len(r.said()) < 125 and r.prob("forall x. P0(x) -> P1(x)") == 0


def test_a_late_exception_among_values_is_kept():
    r = lp.Reasoner(memory=2, discover=False)
    for i in range(60):
        r.observe(f"f({i}) = {i + (i == 50)}")
    assert r.prob("forall x. f(x) = x") == 0 and r.prob("f(49) = 49") < 1


def test_a_refuted_hypothesis_stays_so_for_as_long_as_its_refutation_would():
    r, step, even = lp.Reasoner(memory=2), "forall x. P(x) -> P(Sx)", "forall x. Q(x) -> ~P(x)"
    r.consider(step)
    r.assume(even)
    r.observe("P(3)", "Q(4)")
    r.observe(*(f"Other(a{i})" for i in range(5)))
    assert r.prob(step) == 0 and r.prob("P(3)") < 1
    r.retract(even)
    assert 0 < r.prob(step) < 1


@pytest.mark.parametrize("seed", range(4))
def test_it_is_certain_only_of_what_full_memory_proves(seed):
    rng, names = random.Random(seed), ["a", "b", "c", "d", "1", "2"]
    atoms = [f"{p}({x})" for p in "PQ" for x in names] + [f"R({x}, {y})" for x, y in product(names[:3], repeat=2)]
    world = {atom: rng.random() < 0.7 for atom in atoms}
    named = ["forall x. P(x) -> Q(x)", "forall x, y. R(x, y) & P(x) -> P(y)"]
    limited, full = (lp.Reasoner(memory=memory, discover=False) for memory in (seed % 4, None))
    for r in (limited, full):
        r.consider(*named)
    for atom in rng.choices(atoms, k=12):
        fact = literal(world[atom], atom) + rng.choice(["", "", f" | {rng.choice(atoms)}"])
        refuted = [hypothesis for hypothesis in named if limited.prob(hypothesis) == 0]
        for r in (limited, full):
            r.observe(fact)
        assert not any(map(limited.prob, refuted))
    for question in [*atoms, *named, "exists x. ~P(x) & Q(x)", "forall x. R(x, x)"]:
        assert (answer := limited.prob(question)) == full.prob(question) or 0 < answer < 1


def test_an_attribute_shares_its_probability_with_the_values_not_asked_about():
    r = lp.Reasoner(memory=4)
    for i in range(24):
        r.observe(f"age(p{i}) = {7 if i % 4 else 3}")
    assert [r.prob("age(new) = 7"), r.prob("age(new) = 3")] == pytest.approx([0.75, 0.25], abs=0.04)


@pytest.mark.parametrize("memory", [-1, 2.5, True, "many"])
def test_a_bad_memory_is_refused(memory):
    with pytest.raises(lp.LogicprobError, match="memory must be"):
        lp.Reasoner(memory=memory)


@pytest.mark.parametrize("line", ["remember 0 times A", "tally 3 times A", "remember 99999999999 times A"])
def test_a_bad_line_is_refused(line, tmp_path):
    (tmp_path / "r.logic").write_text(line)
    with pytest.raises(lp.LogicprobError, match="count"):
        lp.Reasoner.load(tmp_path / "r.logic")
