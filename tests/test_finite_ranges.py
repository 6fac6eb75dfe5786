"""Listed ranges in plain first-order words, against listing every world."""

import random
from itertools import product
from math import perm

import pytest
from pytest import approx

import logicprob as lp


def one_of(term, values):
    return " | ".join(f"{term} = {value}" for value in values)


WORDINGS = {
    "disjunction": lambda terms, span: [one_of(term, span) for term in terms],
    "inequalities": lambda terms, span: [s for t in terms for s in (f"{t} >= {span[0]}", f"{t} < {span[-1] + 1}")],
    "predicate": lambda terms, span: [f"forall x. Face(x) <-> {one_of('x', span)}", *(f"Face({t})" for t in terms)],
    "bounded predicate": lambda terms, span: [
        f"forall x. Face(x) <-> {span[0]} <= x & x <= {span[-1]}",
        " & ".join(f"Face({term})" for term in terms),
    ],
    "one-way rule": lambda terms, span: (
        [f"forall x. Face(x) -> {one_of('x', span)}", *(f"Face({v})" for v in span)]
        + [f"Face({term})" for term in terms]
    ),
}


@pytest.mark.parametrize("wording", WORDINGS)
@pytest.mark.parametrize("seed", range(4))
def test_solutions_are_equally_likely_however_the_range_is_said(wording, seed):
    rng, terms = random.Random(seed), ["a", "b", "c"]
    span = range(low := rng.choice([0, 1, 8]), low + rng.randint(3, 6))

    def clue():
        (s, t), total = rng.sample(terms, 2), sum(rng.choices(span, k=3))
        return rng.choice([f"{s} < {t}", f"{s} != {t}", f"a + b + c != {total}", f"{s} * {t} > {span[1] ** 2}"])

    def holds(text, world):
        return eval(text, dict(zip(terms, world, strict=True)))

    reasoner, assumed, asked = lp.Reasoner(theory="arithmetic"), clue(), clue()
    reasoner.assume(*WORDINGS[wording](terms, span), assumed)
    worlds = [world for world in product(span, repeat=3) if holds(assumed, world)]
    value, method = reasoner.answer(asked)[:2]
    assert value == approx(sum(holds(asked, world) for world in worlds) / len(worlds))
    assert method in ("exact", "proved", "refuted")


def knowing(*assumed, **settings):
    reasoner = lp.Reasoner(**settings)
    reasoner.assume(*assumed)
    return reasoner


def test_predict_reads_the_same_distribution_as_prob():
    reasoner = knowing(*(f"1 <= {die} & {die} <= 6" for die in "abc"), theory="arithmetic")
    totals = reasoner.predict("a + b + c")
    assert totals[9] == reasoner.prob("a + b + c = 9") == approx(25 / 216) and sum(totals.values()) == approx(1)
    assert reasoner.predict("a", given="a + b > 10") == approx({6: 2 / 3, 5: 1 / 3})


def test_values_are_equally_likely_whatever_their_digits():
    assert knowing(one_of("card", range(5, 105))).predict("card") == approx(dict.fromkeys(range(5, 105), 0.01))


def test_names_on_a_list_differ_unless_they_must_not():
    reasoner = knowing("coin = heads | coin = tails")
    assert reasoner.prob("coin = heads") == approx(0.5) and 0 < reasoner.prob("heads = tails") < 0.1
    reasoner.observe("coin = heads", "coin = tails")
    assert reasoner.prob("heads = tails") == 1 and reasoner.prob("Shiny(coin)") == approx(0.5)


def test_shared_weekdays():
    days = [f"d{n}" for n in range(7)]
    reasoner = knowing(f"distinct({', '.join(days)})", f"forall x. {one_of('born(x)', days)}")
    assert reasoner.prob("distinct(born(p), born(q), born(r), born(s))") == approx(perm(7, 4) / 7**4)


def test_a_grid_puzzle_is_solved_by_proof():
    reasoner = knowing("forall x, y. Beside(x, y) <-> x = y + 1 | y = x + 1", theory="arithmetic")
    for kind in (["ada", "ben", "cy", "dee"], ["cat", "dog", "eel", "fox"], ["jam", "nuts", "oats", "pie"]):
        reasoner.assume(f"distinct({', '.join(kind)})", *(f"1 <= {name} & {name} <= 4" for name in kind))
    reasoner.assume("ada = 1", "ben = dog", "cy = ben + 1", "dee < ben", "Beside(eel, ada)", "fox = pie", "cat < pie")
    assert reasoner.answer("cy = fox & dee = eel")[:2] == (1, "proved")
    assert reasoner.prob("ada = jam") == approx(1 / 3)
    with pytest.raises(lp.Contradiction) as caught:
        reasoner.assume("ada = pie")
    assert lp.parse("ada = pie") in caught.value.conflict and len(caught.value.conflict) < 16


def test_a_total_of_many_indicators():
    names = [f"bit{n}" for n in range(14)]
    reasoner = knowing(*(one_of(name, (0, 1)) for name in names), theory="arithmetic")
    reasoner.observe(f"{' + '.join(names)} = 3")
    assert reasoner.prob("bit0 = 1") == approx(3 / 14)


def test_a_range_that_is_listed_case_by_case():
    reasoner = knowing("(Won -> u = 3) & (~Won -> u = 0)", "(Drew -> v = 1) & (~Drew -> v = 0)", theory="arithmetic")
    reasoner.believe("Won", 0.2)
    reasoner.believe("Drew", 0.7)
    assert [reasoner.prob(f"u + v = {n}") for n in (0, 4)] == approx([0.8 * 0.3, 0.2 * 0.7])


def test_quantifiers_and_recursion_over_a_listed_relation():
    pipes = {("s", "m"): 0.5, ("m", "t"): 0.8, ("s", "t"): 0.1}
    listed = " | ".join(f"x = {a} & y = {b}" for a, b in pipes)
    reasoner = knowing("distinct(s, m, t)", f"forall x, y. Pipe(x, y) -> {listed}")
    for (a, b), chance in pipes.items():
        reasoner.believe(f"Pipe({a}, {b})", chance)
    reasoner.assume("forall x, y. Flows(x, y) <-> Pipe(x, y) | exists z. Pipe(x, z) & Flows(z, y)")
    assert reasoner.answer("Flows(s, t)")[:2] == (approx(1 - 0.9 * 0.6), "exact")
    assert reasoner.prob("exists x. Pipe(x, t)") == approx(1 - 0.9 * 0.2) and reasoner.prob("Flows(t, s)") == 0


def test_a_chain_of_many_valued_states():
    moves = {"sun": (0.7, 0.2), "fog": (0.3, 0.4), "rain": (0.2, 0.3)}
    reasoner = knowing("distinct(sun, fog, rain)", f"forall t. {one_of('sky(t)', moves)}")
    for before, chances in moves.items():
        for after, chance in zip(moves, chances, strict=False):
            reasoner.believe(f"sky(S(t)) = {after}", chance, given=f"sky(t) = {before}", each="t")
    reasoner.observe("sky(0) = fog")
    assert reasoner.prob("sky(2) = sun") == approx(0.3 * 0.7 + 0.4 * 0.3 + 0.3 * 0.2)


@pytest.mark.parametrize("third", [0.333, 0.3333333])
def test_a_rounded_table_is_accepted_and_a_wrong_one_is_not(third):
    reasoner = knowing("one_of(Left, Ahead, Right)")
    for way in ("Left", "Ahead", "Right"):
        reasoner.believe(way, third)
    assert reasoner.prob("Left") == approx(1 / 3, abs=5e-4)
    with pytest.raises(lp.Contradiction):
        reasoner.believe("Right", 0.33)


def test_an_axiom_follows_the_direction_of_stated_probabilities():
    for axiom in ("Fire -> Fuel & Spark", "~(Fuel & Spark) -> ~Fire"):
        reasoner = knowing(axiom)
        for belief in (("Fuel", 0.6), ("Spark", 0.3), ("Fire", 0.9, "Fuel & Spark")):
            reasoner.believe(*belief)
        assert [reasoner.prob("Fuel & Spark"), reasoner.prob("Fire")] == approx([0.18, 0.162])


def test_a_question_that_names_too_many_things_proves_nothing():
    reasoner = knowing("forall x. x = left | x = right")
    reasoner.observe("size(left) = 3", "size(right) = 4")
    for call, said in ((reasoner.prob, "size(left) = 5"), (reasoner.observe, "weight(left) = 9")):
        with pytest.raises(lp.Contradiction, match="domain"):
            call(said)
    assert len(reasoner.statements()) == 3
