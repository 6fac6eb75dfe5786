import random
from itertools import combinations, pairwise, permutations, product
from math import comb, exp

import pytest
from generators import bounds_by_listing, formula, stated_problem
from pytest import approx
from scipy.optimize import brentq

import logicprob as lp

levels = pytest.mark.parametrize("level", ["auto", 1, 2])


def believing(believed, assumed=(), observed=(), **settings):
    reasoner = lp.Reasoner(**settings)
    reasoner.assume(*assumed)
    for statement in believed:
        reasoner.believe(*statement)
    reasoner.observe(*observed)
    return reasoner


def problems(count):
    for seed in range(count):
        rng = random.Random(seed)
        atoms = [f"A{i}" for i in range(rng.randint(3, 8))]
        yield rng, atoms, *stated_problem(rng, atoms)


@levels
def test_an_uncertain_modus_ponens(level):
    reasoner = believing([("A", 0.7), ("A -> B", 0.8)], level=level)
    assert reasoner.bounds("B") == (0.5, 0.8)
    assert reasoner.prob("B") == approx(0.65)


def test_bounds_are_those_of_a_program_over_every_world():
    for rng, atoms, assumed, believed, observed in problems(20):
        asked, reasoner = formula(rng, atoms), believing(believed, assumed, observed, level="exact")
        low, high = bounds_by_listing(asked, assumed, believed, observed, atoms)
        assert reasoner.bounds(asked) == approx((low, high), abs=1e-6)
        first, second = (reasoner.copy(level=level).bounds(asked) for level in (1, 2))
        assert all(a <= b + 1e-9 for a, b in pairwise([first[0], second[0], low, high, second[1], first[1]]))
        assert low - 1e-6 <= reasoner.prob(asked) <= high + 1e-6


def test_level_2_sees_a_cycle_that_level_1_does_not():
    reasoner = believing([("A xor B", 0.9), ("B xor C", 0.9)])
    assert reasoner.copy(level=1).bounds("A xor C") == (0, 1)
    assert reasoner.copy(level=2).bounds("A xor C") == reasoner.bounds("A xor C") == (0, 0.2)


def test_statements_read_back_in_any_order():
    for rng, atoms, assumed, believed, observed in problems(20):
        reasoner = believing(believed, assumed)
        for said, p, given in believed:
            low, high = p if isinstance(p, tuple) else (p, p)
            assert low - 1e-6 <= reasoner.prob(said, given) <= high + 1e-6
        other, asked = believing([], observed=observed), formula(rng, atoms)
        for statement in reversed(believed):
            other.believe(*statement)
        other.assume(*assumed)
        reasoner.observe(*observed)
        assert other.prob(asked) == approx(reasoner.prob(asked), abs=1e-6)


def test_just_what_cannot_hold_is_refused_with_a_minimal_set():
    sizes, atoms = [], ["A", "B", "C", "D"]
    for seed in range(12):
        rng, reasoner, believed = random.Random(seed), lp.Reasoner(), {}
        with pytest.raises(lp.Contradiction) as caught:
            while True:
                if (said := lp.canonical(formula(rng, atoms, 1))) not in believed:
                    believed[said] = str(said), rng.randint(1, 99) / 100, None
                    reasoner.believe(*believed[said])
        conflict = [believed[sentence] for sentence in caught.value.conflict]
        assert said in caught.value.conflict and len(reasoner.statements()) == len(believed) - 1
        assert bounds_by_listing("A", [], list(believed.values())[:-1], [], atoms)
        assert not bounds_by_listing("A", [], conflict, [], atoms)
        assert all(bounds_by_listing("A", [], rest, [], atoms) for rest in combinations(conflict, len(conflict) - 1))
        sizes.append(len(conflict))
    assert max(sizes) > 2


def test_tables_give_their_network_s_answers():
    for seed in range(6):
        rng, names = random.Random(seed), [f"V{i}" for i in range(7)]
        parents = {name: rng.sample(names[:i], min(i, rng.randint(0, 3))) for i, name in enumerate(names)}
        rows = [(name, case) for name in names for case in product([False, True], repeat=len(parents[name]))]
        table = {row: rng.choice([0, 1]) if row == rows[-1] and row[1] else rng.uniform(0.01, 0.99) for row in rows}
        rng.shuffle(rows)
        conditions = [" & ".join("~" * (not t) + p for p, t in zip(parents[n], c, strict=True)) for n, c in rows]
        reasoner = believing([(row[0], table[row], given or None) for row, given in zip(rows, conditions, strict=True)])
        totals = [0, 0]
        for values in product([False, True], repeat=len(names)):
            world, weight = dict(zip(names, values, strict=True)), 1
            for name in names:
                weight *= abs((not world[name]) - table[name, tuple(world[parent] for parent in parents[name])])
            totals[world["V0"]] += weight * (world["V6"] and not world["V4"])
        assert reasoner.prob("V0", given="V6 & ~V4") == approx(totals[1] / sum(totals))


@pytest.mark.parametrize(
    ("assumed", "believed", "condition", "chance"),
    [
        ([], [("B", 0.9, "A")], "A", 0.5),
        ([], [("B", 0.9, "A"), ("B", 0.6)], "A", 0.5),
        ([], [("B | C", 0.3, "A"), ("B", 0.2, "D"), ("A", 0.1)], "D", 0.5),
        (["Penguin -> Bird"], [("Penguin", 0.1, "Bird")], "Bird", 0.5),
        (["one_of(A, B, C)"], [("A", 0.3, "R"), ("B", 0.7, "R"), ("R", 0.2)], "R", 0.2),
        ([], [("B", 0, "A"), ("C", 1, "~A & ~B")], "A", 0.5),
    ],
)
def test_a_condition_is_left_alone(assumed, believed, condition, chance):
    assert believing(believed, assumed).prob(condition) == approx(chance)


def test_a_condition_moves_if_it_must():
    reasoner = believing([("Positive", 0.9, "Ill"), ("Positive", 0.1)])
    assert reasoner.prob("Positive") == approx(0.1) and reasoner.prob("Positive", given="Ill") == approx(0.9)
    assert reasoner.prob("Positive", given="~Ill") > 0.01


def test_stating_again_replaces_and_retracting_restores():
    reasoner = believing([("A", 0.3), ("B", 0.9, "A"), ("~~A", (0.6, 0.8))])
    assert reasoner.prob("A") == approx(0.6) and reasoner.bounds("A") == (0.6, 0.8)
    reasoner.believe("A & C", 0.5)
    with pytest.raises(lp.Contradiction, match=r"the least possible is 0\.5"):
        reasoner.believe("A", 0.4)
    assert reasoner.bounds("A") == (0.6, 0.8)
    reasoner.believe("P(x)", 0.2, each="x")
    for sentence in ("A", "B", "A & C", "P(x)"):
        reasoner.retract(sentence)
    assert reasoner.statements() == []


def test_0_and_1_are_axioms():
    reasoner = believing([("Mortal(x)", 1, "Man(x)", "x"), ("Rain", 0)], observed=["Man(socrates)"])
    assert reasoner.prob("Mortal(socrates) & ~Rain") == reasoner.prob("forall y. Man(y) -> Mortal(y)") == 1
    with pytest.raises(lp.Contradiction, match="must stay possible"):
        reasoner.believe("Wet", 0.5, given="Rain")


def test_what_the_numbers_rule_out_is_refuted_and_what_is_merely_rare_is_not():
    reasoner = believing([("A", 0.3), ("A & B", 0.3)], observed=["A"])
    assert reasoner.prob("B") == 1 and len(reasoner.explain("B").statements) == 3
    with pytest.raises(lp.Contradiction):
        reasoner.observe("~B")
    rare = believing([("A0 | Z", 1e-12), *((f"A{i + 1} & A{i}", 1e-6, f"A{i}") for i in range(4))], observed=["A4"])
    assert 0 < rare.prob("A0") < 1


def test_an_unrelated_observation_may_go_with_anything():
    assert believing([("Rain", 0.3), ("Tuesday", 0.9)], observed=["Tuesday"]).bounds("Rain") == approx((2 / 9, 1 / 3))
    assert believing([("Rain", 0.3)], observed=["Tuesday"]).bounds("Rain") == (0, 1)
    assert believing([("Rain", 0.3)], ["Tuesday"], ["Tuesday"]).bounds("Rain") == (0.3, 0.3)


def test_each_individual_has_the_stated_rate_and_the_rest_is_learned():
    birds = [f"Bird(b{i}) & ~Flies(b{i})" for i in range(5)]
    dogs = [f"~Bird(d{i}) & ~Flies(d{i})" for i in range(30)]
    reasoner = believing([("Flies(x)", 0.9, "Bird(x)", "x")], ["~Bird(rex)"], birds + dogs)
    assert reasoner.prob("Flies(new)", given="Bird(new)") == approx(0.9)
    assert reasoner.prob("Flies(rex)") < 0.05 and reasoner.prob("Bird(new)") < 0.25


def test_a_stated_rate_and_a_universal():
    reasoner = believing([("Black(x)", 0.1, None, "x")])
    assert 2**-13 < reasoner.prob("forall x. Black(x)") < 1e-3
    reasoner.consider("forall x. Black(x)")
    assert reasoner.prob("Black(a)") == approx(0.1)
    with pytest.raises(lp.Contradiction):
        reasoner.believe("forall x. Black(x)", 0.2)


def test_what_all_share_makes_room_however_many_they_are():
    reasoner = believing([("Wet(x)", 0.3, None, "x")], ["forall x. Rain -> Wet(x)"])
    assert reasoner.prob("Wet(a)") == approx(0.3)
    assert reasoner.prob("Rain & (Wet(a) | Wet(b) | Wet(c))") == approx(reasoner.prob("Rain"))


def test_a_markov_chain():
    reasoner = believing([("Rain(St)", 0.9, "Rain(t)", "t"), ("Rain(St)", 0.2, "~Rain(t)", "t")], observed=["Rain(0)"])
    assert reasoner.prob("Rain(12)") == approx(2 / 3 + 0.7**12 / 3)


def test_two_dice():
    reasoner = believing([(f"{die} = {n}", 1 / 6) for die in "ab" for n in range(1, 7)], theory="arithmetic")
    assert reasoner.prob("a + b = 7") == approx(1 / 6) and reasoner.prob("a = 7") == 0


def by_counting_smokers(people, smoking, not_smoking):
    """The chance of so many given answers. Only the number of smokers matters, as in the Curie-Weiss model."""

    def chance(coupling, yes, no):
        weights = [exp(coupling * (2 * k - people) ** 2) for k in range(people + 1)]
        total = sum(comb(people, k) * weight for k, weight in enumerate(weights))
        return sum(comb(people - yes - no, k) * weight for k, weight in enumerate(weights[yes:])) / total

    return chance(brentq(lambda coupling: chance(coupling, 2, 0) - 0.4, 0, 0.5), smoking, not_smoking)


def test_friends_and_smokers():
    def smokers(count, **settings):
        people = [f"Smokes(p{i})" for i in range(count)]
        believed = [(first, 0.8, second) for first, second in permutations(people, 2)]
        return believing(believed, **settings)

    seen = "Smokes(p0) & Smokes(p1) & ~Smokes(p2)"
    assert smokers(8, level=1).prob("Smokes(p3)", given=seen) == approx(
        by_counting_smokers(8, 3, 1) / by_counting_smokers(8, 2, 1)
    )
    crowd, exact = smokers(18), by_counting_smokers(18, 3, 1) / by_counting_smokers(18, 2, 1)
    assert crowd.answer("Smokes(p4)", given="Smokes(p9)")[:2] == (approx(0.8, abs=1e-3), "level 1")
    assert crowd.prob("Smokes(p3)", given=seen) == approx(exact, abs=0.1)  # pairs alone cannot tell the crowd's size
    assert believing([("Smokes(x)", 0.8, "Smokes(y)", "x, y")]).prob("Smokes(a)", given="Smokes(b)") == approx(0.8)


def test_bounds_along_a_chain():
    reasoner = believing([("A0", 1), *((f"A{i} -> A{i + 1}", 0.99) for i in range(30))])
    assert reasoner.bounds("A30") == approx((0.7, 0.99))
    with pytest.raises(lp.Contradiction) as caught:
        reasoner.believe("A8", 0.9)
    assert len(caught.value.conflict) == 10


@pytest.mark.parametrize("p", [-0.1, 1.5, float("nan"), (0.6, 0.4), (0.1,), "0.5", None])
def test_a_bad_probability_is_named(p):
    with pytest.raises(lp.LogicprobError, match="from 0 to 1"):
        lp.Reasoner().believe("A", p)
