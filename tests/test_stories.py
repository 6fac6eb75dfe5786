"""Small tasks of the kinds that people bring, with default settings."""

import pytest
from pytest import approx

import logicprob as lp


def knowing(*assumed, observed=(), **settings):
    reasoner = lp.Reasoner(**settings)
    reasoner.assume(*assumed)
    for fact in observed:
        reasoner.observe(fact)
    return reasoner


def test_who_killed_aunt_agatha():
    """Problem 55 of Pelletier (1986)."""
    reasoner = knowing(
        "exists x. Lives(x) & Killed(x, agatha)",
        "forall x. Lives(x) <-> x = agatha | x = butler | x = charles",
        "forall x, y. Killed(x, y) -> Hates(x, y) & ~Richer(x, y)",
        "forall x. Hates(agatha, x) -> ~Hates(charles, x)",
        "forall x. x != butler -> Hates(agatha, x)",
        "forall x. ~Richer(x, agatha) | Hates(agatha, x) -> Hates(butler, x)",
        "forall x. exists y. ~Hates(x, y)",
        "agatha != butler",
    )
    assert (reasoner.prob("Killed(agatha, agatha)"), reasoner.prob("Killed(butler, agatha)")) == (1, 0)


def test_a_witness_that_only_a_denial_mentions():
    assert knowing("forall x. L(x, p)").prob("exists y. forall x. L(x, y)") == 1
    assert knowing("forall x. P(x)").prob("exists x. P(f(x))") == 1


def test_alternatives_that_are_all_there_are():
    assert knowing(observed=["n < 4"], theory="arithmetic").predict("n") == approx(dict.fromkeys(range(4), 1 / 4))


def test_a_universal_over_two_individuals_is_a_conjunction():
    reasoner = knowing("forall x. x = a | x = b", discover=False)
    reasoner.consider("forall x. P(x)")
    assert reasoner.prob("P(a) & P(b)") == approx(reasoner.prob("forall x. P(x)"))


def test_rules_about_owners_do_not_make_owning_rare():
    assert knowing(*(f"forall x, y. Owns(x, y) -> F{i}(x)" for i in range(10))).prob("Owns(ann, rex)") > 0.2


def test_order_and_solving_in_arithmetic():
    reasoner = knowing(observed=["a < b", "b < c"], theory="arithmetic")
    assert [reasoner.prob(s) for s in ("a < c", "c < a", "a < a", "2 ^ 20000 > 5")] == [1, 0, 0, 1]
    assert knowing("n + 3 = 10", theory="arithmetic").prob("n = 7") == 1
    with pytest.raises(lp.LimitExceeded, match="digits"):
        reasoner.predict("9 ^ 9 ^ 9")


@pytest.mark.parametrize(("common", "rare"), [("red", "green"), (7, 30)])
def test_the_usual_value_of_an_attribute(common, rare):
    reasoner = knowing(observed=[f"f(p{i}) = {rare if i == 3 else common}" for i in range(12)])
    chances = reasoner.predict("f(new)")
    assert list(chances) == [common, rare] and 0.75 < chances[common] < 0.92
    assert reasoner.predict("mother(new)") == {}


def test_values_that_never_repeat_are_not_expected_to():
    reasoner = knowing(observed=[f"capital(land{i}) = city{i}" for i in range(10)])
    assert reasoner.prob("capital(new) = city3") < 0.06


def test_the_columns_of_a_relation():
    reasoner = knowing(observed=[f"Likes(p{i}, pizza) & ~Likes(p{i}, liver)" for i in range(10)])
    assert reasoner.prob("Likes(new, pizza)") > 0.9 and reasoner.prob("Likes(new, liver)") < 0.1
    assert lp.parse("forall x. Likes(x, pizza)") in dict(reasoner.hypotheses())


def test_parents_are_not_taken_for_their_own_children():
    reasoner = knowing(observed=[f"Parent(p{i // 2}, p{i})" for i in range(2, 30)])
    assert reasoner.prob("Parent(p3, p1)") < 0.7 and reasoner.prob("Parent(p1, p1)") < 0.7


@pytest.mark.parametrize(
    ("text", "advice"), [("forall x in People. P(x)", "->"), ("A && B", "single &"), ("A given B", "given=")]
)
def test_habits_from_elsewhere_are_corrected(text, advice):
    with pytest.raises(lp.ParseError, match=advice):
        lp.parse(text)
