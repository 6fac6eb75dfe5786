"""Functions of named individuals, such as `colour(rex) = black`."""

import random

import pytest
from generators import satisfiable, tell
from pytest import approx

import logicprob as lp

BLACK_RAVENS = "forall x. Raven(x) -> colour(x) = black"
RULES = ["forall x. P(x) -> f(x) = u", "forall x. x = a | x = b", "forall x. g(x) = x", "exists x. P(x) & f(x) != u"]


def observing(facts, **settings):
    return tell([("observe", fact) for fact in facts], discover=True, **settings)


def colours(count):
    return [f"colour(c{n}) = {'white' if n % 3 == 2 else 'black'}" for n in range(count)]


@pytest.mark.parametrize("black", [2, 30])
def test_one_white_raven_undoes_the_rule_although_white_might_be_black(black):
    reasoner = observing([f"Raven(r{n}) & colour(r{n}) = black" for n in range(black)] + ["colour(shoe) = white"])
    reasoner.observe("~Raven(shoe)")
    assert reasoner.prob(BLACK_RAVENS) > 0.7
    reasoner.observe("Raven(odd) & colour(odd) = white")
    assert 0 < reasoner.prob(BLACK_RAVENS) < 0.05
    assert reasoner.prob(BLACK_RAVENS, given="black != white") == 0


@pytest.mark.parametrize(
    ("rule", "exception"),
    [
        ("forall x. colour(x) = black | colour(x) = white", "colour(odd) = red"),
        ("forall x, y. colour(x) = colour(y)", "colour(odd) = white"),
    ],
)
def test_a_rule_that_needs_two_names_to_be_one_pays_for_it(rule, exception):
    reasoner = observing(colours(2))
    assert observing([*colours(2), exception]).prob(rule) < 0.1 * reasoner.prob(rule)


def test_a_value_that_a_rule_gives_is_evidence_for_it():
    alike = [f"{function}(p{n}) = v{n}" for n in range(4) for function in ("father", "guardian")]
    assert observing(alike).prob("forall x. guardian(x) = father(x)") > 0.95


def test_comparisons_follow_the_values_seen():
    reasoner = observing([f"age(p{n}) = {20 + 3 * n}" for n in range(8)], theory="arithmetic")
    assert 0.02 < reasoner.prob("age(new) < 18") < 0.15 and 0.02 < reasoner.prob("age(new) > 45") < 0.15
    assert 0.65 < reasoner.prob("age(p1) < age(new)") < 0.85


def test_sharing_a_value_is_as_likely_as_having_it():
    reasoner = observing(colours(30))
    assert reasoner.prob("colour(new) = black") == approx(2 / 3, abs=0.03)
    assert reasoner.prob("colour(new) = colour(c0)") == approx(2 / 3, abs=0.03)
    assert reasoner.prob("new = c0") < 0.1


def test_a_question_about_one_individual_does_not_grow_with_the_others():
    few, many = (observing(colours(count)).answer("colour(new) = black").effort.rows for count in (9, 300))
    assert few == many


def test_the_order_of_sightings_does_not_matter():
    facts, questions = colours(12), ["colour(new) = white", "colour(c0) = white", "forall x. colour(x) = black"]
    forwards, backwards = observing(facts), observing(facts[::-1])
    assert list(map(forwards.prob, questions)) == approx(list(map(backwards.prob, questions)), abs=0.02)


def test_a_function_is_learned_alone_among_many_that_share_its_numerals():
    own = [f"f({n}) = {n + 1}" for n in range(6)]
    crowded = observing([f"g{n}(1) = 2" for n in range(200)] + own)
    assert crowded.prob("f(9) = 10") == observing(own).prob("f(9) = 10") > 0.9


def fact(rng):
    name, other, value = rng.choice("abcd"), rng.choice("abcduv"), rng.choice("uuvvab")
    attributes = [f"f({name}) = {value}", f"g({name}) = {value}", f"h({name}, {other}) = {value}"]
    others = [f"{name} = {other}", f"P({other})", f"P(f({name}))", f"f({name}) = g({other})", f"f(g({name})) = {value}"]
    return rng.choice(attributes) if rng.random() < 0.65 else rng.choice(["", "~"]) + f"({rng.choice(others)})"


@pytest.mark.parametrize("seed", range(30))
def test_leaving_out_idle_attributes_loses_no_proof(seed):
    rng, reasoner, said = random.Random(seed), lp.Reasoner(discover=False), []
    for sentence in rng.sample([fact(rng) for _ in range(8)] + ["u != v", rng.choice(RULES)], 8):
        if satisfiable(*said, sentence) is False:
            with pytest.raises(lp.Contradiction):
                reasoner.assume(sentence)
        else:
            reasoner.assume(sentence)
            said.append(sentence)
    for question in [fact(rng) for _ in range(5)] + [rng.choice(RULES)]:
        possible = [satisfiable(*said, side) for side in (question, f"~({question})")]
        if None not in possible:
            low, high = reasoner.bounds(question)
            assert [high > 0, low < 1] == possible, (said, question)
