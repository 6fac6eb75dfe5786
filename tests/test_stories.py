"""Small tasks of the kinds that people bring, with default settings."""

from itertools import permutations, product
from statistics import mean

import pytest
import sympy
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


@pytest.mark.parametrize(("text", "advice"), [("A && B", "single &"), ("A given B", "given=")])
def test_habits_from_elsewhere_are_corrected(text, advice):
    with pytest.raises(lp.ParseError, match=advice):
        lp.parse(text)


FAMILY = [
    "forall x, y. Parent(x, y) -> Ancestor(x, y)",
    "forall x, y, z. Ancestor(x, y) & Ancestor(y, z) -> Ancestor(x, z)",
    "forall x. ~Ancestor(x, x)",
    "distinct(p0, p1, p2, p3, p4, p5, p6, p7, p8, p9)",
    *(f"Parent(p{(n - 1) // 2}, p{n})" for n in range(1, 10)),
]


def test_definitions_are_no_news_about_what_they_are_made_of():
    defined = knowing(
        "forall x, y. Father(x, y) <-> Male(x) & Parent(x, y)", "forall x, y. Son(x, y) <-> Male(x) & Parent(y, x)"
    )
    assert defined.prob("Parent(a, b)") == defined.prob("Male(a)") == 0.5
    assert defined.prob("Father(a, b) & Son(a, c)") == approx(1 / 8)


@pytest.mark.parametrize("name", ["{}{}", "place({}{})"])
def test_a_half_solved_puzzle_weighs_its_solutions_equally(name):
    reasoner = lp.Reasoner()
    people, pets = ([name.format(kind, n) for n in range(4)] for kind in ("person", "pet"))
    for kind in (people, pets):
        reasoner.assume(f"distinct({', '.join(kind)})", *(" | ".join(f"{t} = {n}" for n in range(4)) for t in kind))
    reasoner.observe(f"{people[0]} = {pets[0]}", f"{people[1]} = 0")
    rows = [(a, b) for a in permutations(range(4)) for b in permutations(range(4)) if a[0] == b[0] and a[1] == 0]
    assert reasoner.prob(f"{people[2]} = {pets[2]}") == pytest.approx(mean(a[2] == b[2] for a, b in rows))
    assert reasoner.predict(pets[1]) == pytest.approx({n: mean(b[1] == n for _, b in rows) for n in range(4)})


def test_comparisons_of_dice_are_settled_by_their_faces():
    dice = [f"{die} = 0 | {die} = 1 | {die} = 2" for die in "abcd"]
    reasoner = knowing(*dice, observed=["a <= b", "b + 1 = a | a != b", "c != d"], theory="arithmetic")
    assert reasoner.prob("d = b") == approx(1 / 3)


def test_rules_too_tangled_to_count_say_so():
    why = knowing(*FAMILY).explain("Ancestor(p2, p3)")
    assert why.answer.method == "truncated" and "approximate" in str(why) and 0.05 < why.probability < 0.95


@pytest.mark.parametrize("equation", ["3 + n = 10", "2 * n = 14", "n * n = 49", "n + n = 14", "3 * (n + 1) + 2 = 26"])
def test_an_equation_in_one_unknown_is_solved(equation):
    assert knowing(equation, theory="Q").predict("n") == {7: 1}


def test_an_equation_with_no_whole_solution_is_refuted():
    reasoner = knowing("forall x. Even(x) <-> exists y. x = 2 * y", theory="arithmetic")
    assert [reasoner.prob(said) for said in ("Even(7)", "n + 5 = 3", "n * n = 50")] == [0, 0, 0]
    assert 0 < knowing("0 * n = 0", theory="Q").prob("n = 0") < 1
    assert 0 < knowing(theory=["compute + *"]).prob("n + 5 = 3") < 1  # these might be the integers


def test_the_colours_left_to_a_neighbour_share_all_the_probability():
    colours = "forall x. colour(x) = red | colour(x) = green | colour(x) = blue"
    rule = "forall x, y. Edge(x, y) -> colour(x) != colour(y)"
    reasoner = knowing(colours, "distinct(red, green, blue)", rule, "Edge(a, b)", observed=["colour(a) = red"])
    assert reasoner.predict("colour(b)") == approx({"green": 0.5, "blue": 0.5})


def test_the_sum_of_believed_dice_is_predicted():
    reasoner = lp.Reasoner(theory="arithmetic")
    for die, face in product("ab", (1, 2, 3)):
        reasoner.believe(f"{die} = {face}", 1 / 3)
    assert reasoner.predict("a + b") == approx({2: 1 / 9, 3: 2 / 9, 4: 3 / 9, 5: 2 / 9, 6: 1 / 9}, abs=1e-4)


@pytest.mark.parametrize("faces", [["1", "2", "3", "4"], ["red", "green", "blue", "pink"]])
def test_listed_values_are_learned_by_laplace_s_rule(faces):
    listing = "forall x. " + " | ".join(f"roll(x) = {face}" for face in faces)
    seen = [f"roll(first) = {faces[0]}", f"roll(second) = {faces[0]}", f"roll(third) = {faces[1]}"]
    reasoner = knowing(listing, f"distinct({', '.join(faces)})", observed=seen)
    assert reasoner.prob(f"roll(next) = {faces[0]}") == approx(3 / 7, abs=0.02)


@pytest.mark.parametrize("said", ["k < 5", "k <= 4", "~(k > 4)", "k + m = 4"])
def test_a_bounded_number_is_one_of_those_below_the_bound(said):
    assert knowing(said, theory="arithmetic").predict("k") == approx(dict.fromkeys(range(5), 0.2), abs=0.01)


def test_a_learned_function_applies_to_a_number_that_is_proved():
    reasoner = knowing("2 * n = 20", observed=[f"f({n}) = {n * n}" for n in range(6)], theory="arithmetic")
    assert reasoner.predict("f(n)")[100] == approx(reasoner.prob("f(n) = 100"), abs=0.01)
    assert reasoner.prob("f(n) = 100") > 0.95


ONE_KILLER = [
    "exists x. Killer(x)",
    "forall x. Killer(x) -> x = a | x = b | x = c",
    "forall x, y. Killer(x) & Killer(y) -> x = y",
    "distinct(a, b, c)",
]


@pytest.mark.parametrize("reasoner", [lambda: knowing(*ONE_KILLER), lambda: knowing(observed=ONE_KILLER)])
def test_one_of_three_suspects_did_it(reasoner):
    assert reasoner().prob("Killer(a)") == approx(1 / 3)
    assert reasoner().prob("Killer(a)", given="~Killer(c)") == approx(1 / 2)


def test_a_permutation_of_three_things_stated_as_a_relation():
    reasoner = knowing("forall x. x = a | x = b | x = c", "distinct(a, b, c)", "forall x. exists y. L(x, y)")
    assert reasoner.prob("L(a, b)") == approx(4 / 7)
    reasoner.assume("forall x, y, z. L(x, y) & L(x, z) -> y = z", "forall x, y, z. L(x, z) & L(y, z) -> x = y")
    assert [reasoner.prob("L(a, b)"), reasoner.prob("L(b, c)", given="L(a, b)")] == approx([1 / 3, 1 / 2])


@pytest.mark.parametrize("holds", [lambda i, j: i < j, lambda i, j: i % 3 == j % 3])
def test_a_table_that_bears_out_transitivity(holds):
    reasoner = lp.Reasoner()
    reasoner.observe(" & ".join(f"{'~' * (not holds(i, j))}R(b{i}, b{j})" for i, j in product(range(8), repeat=2)))
    assert 0.95 < reasoner.prob("forall x, y, z. R(x, y) & R(y, z) -> R(x, z)") < 1


@pytest.mark.parametrize(
    ("claim", "low", "high"),
    [
        ("forall x, y. x * y = y * x", 1, 1),
        ("n + m = m + n", 1, 1),
        ("forall x. x < 2 ^ x", 0.8, 1),
        ("exists x, y, z. x ^ 3 + y ^ 3 = z ^ 3 & 0 < x & 0 < y", 0, 0.3),
        ("exists x, y, z. x ^ 2 + y ^ 2 = z ^ 2 & 0 < x & 0 < y", 1, 1),
        ("exists x, y. x * x + y * y = 1000001", 1, 1),
    ],
)
def test_claims_of_arithmetic_are_proved_or_weighed(claim, low, high):
    assert low <= lp.Reasoner(theory="arithmetic").prob(claim) <= high


def test_defined_predicates_are_worked_out():
    prime = "forall x. Prime(x) <-> 1 < x & forall y, z. y * z = x -> y = 1 | z = 1"
    reasoner = knowing(prime, "forall y, x. Divides(x, y) <-> exists z. x * z = y", theory="arithmetic")
    for n in (0, 1, 2, 49, 91, 97, 221, 1009):
        assert reasoner.prob(f"Prime({n})") == sympy.isprime(n)
    assert (reasoner.prob("Divides(7, 91)"), reasoner.prob("Divides(91, 7)")) == (1, 0)
    assert 0.9 < reasoner.prob("forall x. exists p. x < p & Prime(p) & Prime(p + 2)") < 1
    assert reasoner.prob("forall x. exists p. x < p & Prime(p) & Prime(p + 1)") < 0.02
    why = reasoner.explain("forall x. Prime(x * x + x + 41)")
    assert why.status == "refuted" and why.counterexample == {"x": 40} and "x = 40" in str(why)


def test_a_rate_is_learned_behind_a_stated_probability():
    reasoner = knowing(observed=[f"Bird(b{n})" for n in range(15)])
    reasoner.believe("Flies(x)", 0.9, given="Bird(x)", each="x")
    bird = reasoner.prob("Bird(new)")
    assert bird > 0.98 and reasoner.prob("Flies(new)") == approx(0.9 * bird + 0.5 * (1 - bird))


@pytest.mark.parametrize("weaker", ["forall x. Loves(x, mary)", "forall x. Loves(x, x)", "forall x. Loves(x, f(x))"])
def test_a_special_case_is_no_less_likely_than_the_general_one(weaker):
    reasoner = knowing(observed=[f"Loves(p{n}, mary)" for n in range(6)])
    assert reasoner.prob(weaker) > reasoner.prob("forall x, y. Loves(x, y)") - 0.02


def test_a_quantifier_over_listed_things_is_short_for_saying_it_of_each():
    reasoner = knowing("forall x. Part(x) <-> x = p | x = q | x = r", "distinct(p, q, r)", observed=["Old(p)"])
    assert reasoner.prob("forall x. Part(x) -> Old(x)") == approx(reasoner.prob("Old(q) & Old(r)"), abs=0.03)
    reasoner.believe("Works(x)", 0.9, each="x")
    assert reasoner.prob("forall x. Part(x) -> Works(x)") == approx(0.9**3, abs=1e-4)
    assert reasoner.prob("Works(p)", given="exists x. Part(x) & ~Works(x)") == approx(0.9 * 0.19 / 0.271, abs=1e-4)


def test_values_that_are_listed_for_everyone():
    dice = knowing("forall x. " + " | ".join(f"roll(x) = {face}" for face in range(1, 7)), theory="arithmetic")
    questions = ["roll(a) + roll(b) = 7", "roll(a) < roll(b)", "roll(1) = roll(2)"]
    assert list(map(dice.prob, questions)) == approx([1 / 6, 15 / 36, 1 / 6])
    paints = knowing("forall x. c(x) = red | c(x) = green | c(x) = blue", "distinct(red, green, blue)")
    paints.observe("Warm(red) & ~Warm(green) & ~Warm(blue)")
    assert [paints.prob("c(a) = c(b)"), paints.prob("Warm(c(a))")] == approx([1 / 3, 1 / 3], abs=0.01)


def test_what_a_learned_law_says_beyond_the_values_seen():
    reasoner = knowing(observed=[f"f({n}) = {2**n}" for n in range(8)], theory="arithmetic")
    assert reasoner.prob("exists x. f(x) = 1024") > 0.9 > 0.1 > reasoner.prob("forall x. f(x) < 99 | x = 7")
    assert reasoner.prob("f(n) = 2 ^ n", given="n = 12") > 0.95
