"""Discovery, with default settings and no hypothesis typed in."""

import random
from math import factorial, log2

import pytest
from pytest import approx

import logicprob as lp

RULE = "forall x. Raven(x) -> Black(x)"


def observing(facts, **settings):
    reasoner = lp.Reasoner(**settings)
    return reasoner, -sum(log2(reasoner.observe(fact)) for fact in facts)


def literal(true, atom):
    return atom if true else f"~{atom}"


def ravens(black, count):
    return [literal(i < black, f"Black(r{i})") for i in range(count)]


def ravens_and_shoes(black=10):
    birds = [f"Raven(r{i}) & {literal(i < black, f'Black(r{i})')}" for i in range(10)]
    return birds + [f"~Raven(s{i}) & ~Black(s{i})" for i in range(10)]


@pytest.mark.parametrize("level", ["auto", 1])
def test_ten_ravens(level):
    reasoner, _ = observing(ravens(10, 10), level=level)
    assert 0.9 < reasoner.prob("Black(next)") < 1
    assert 0.6 < reasoner.prob("forall x. Black(x)") < 1
    assert reasoner.hypotheses() == [(lp.parse("forall x. Black(x)"), reasoner.prob("forall x. Black(x)"))]


@pytest.mark.parametrize(("black", "count"), [(19, 20), (15, 20), (1999, 2000)])
def test_a_rate_follows_laplace_once_all_has_failed(black, count):
    reasoner, _ = observing(ravens(black, count))
    assert reasoner.prob("Black(next)") == approx((black + 1) / (count + 2))
    [rate] = reasoner.rates()
    assert str(rate).startswith("believe 0.") and str(rate).endswith(" Black(x) for each x")
    assert rate.probability == approx(reasoner.prob("Black(next)"))


def test_facts_observed_together_teach_one_another():
    reasoner, facts = lp.Reasoner(), ravens(100, 100)
    together = " & ".join(facts)
    assert reasoner.prob(together) + reasoner.prob(f"~({together})") == 1
    assert -log2(reasoner.observe(*facts)) == approx(observing(facts)[1])
    assert reasoner.prob(together) == 1 and reasoner.prob(f"{together} & A", given="~A") == 0


def test_a_refuted_hypothesis_leaves_the_rate_to_be_learned():
    reasoner, _ = observing(ravens(15, 20))
    reasoner.consider("forall x. Black(x)")
    assert reasoner.prob("Black(next)") == approx(16 / 22)


def test_what_is_assumed_is_no_evidence():
    reasoner = lp.Reasoner()
    reasoner.assume(*ravens(10, 10))
    assert reasoner.prob("Black(next)") == 0.5


def test_what_a_rule_forces_is_no_evidence():
    reasoner = lp.Reasoner()
    reasoner.assume(RULE)
    reasoner.observe(*ravens_and_shoes()[:10])
    assert reasoner.prob("Black(shoe)", given="~Raven(shoe)") == approx(0.5)


@pytest.mark.parametrize("considered", [[], [RULE]])
def test_a_link_is_found_and_survives_an_exception(considered):
    for black, low, high in [(10, 0.85, 1), (9, 0.7, 0.9)]:
        reasoner, _ = observing(ravens_and_shoes(black))
        reasoner.consider(*considered)
        assert low < reasoner.prob("Black(new)", given="Raven(new)") < high
        assert reasoner.prob("Black(new)", given="~Raven(new)") < 0.15
        assert (lp.parse(RULE) in [said for said, p in reasoner.hypotheses() if p > 0.9]) == (black == 10)


def test_symmetry_is_found():
    pairs = [literal(i % 2, f"Knows({a}{i}, {b}{i})") for i in range(24) for a, b in ("ab", "ba")]
    reasoner, _ = observing(pairs)
    assert reasoner.prob("Knows(u, v)", given="Knows(v, u)") > 0.85
    assert reasoner.prob("Knows(u, v)", given="~Knows(v, u)") < 0.15


def test_a_planted_rule_is_found_in_a_table():
    rng, rows = random.Random(3), []
    for i in range(100):
        values = [rng.random() < 0.5 for _ in range(30)]
        values[2] |= values[0] and values[1]
        rows.append(" & ".join(literal(value, f"P{p}(i{i})") for p, value in enumerate(values)))
    reasoner, _ = observing(rows)
    [(found, probability)] = reasoner.hypotheses()
    assert lp.equivalent(found, "forall x. P0(x) & P1(x) -> P2(x)") and probability > 0.9
    assert reasoner.prob("P2(new)", given="P0(new) & P1(new)") > 0.9
    for p in range(3, 29):
        assert reasoner.prob(f"P{p}(new)", given=f"P{p + 1}(new)") == approx(reasoner.prob(f"P{p}(new)"), abs=0.1)


def test_the_weaker_existential_is_likelier():
    prob = lp.Reasoner().prob
    assert prob("exists x. A(x) & B(x) & C(x)") < prob("exists x. A(x) & B(x)") < prob("exists x. A(x)")


def tables(seed):
    facts = [(a, sign, b) for a in range(10) for b in range(10) for sign in "+*"]
    random.Random(seed).shuffle(facts)
    return facts


def written(a, sign, b, error=0):
    return f"{a} {sign} {b} = {(a + b if sign == '+' else a * b) + error}"


@pytest.mark.parametrize("seed", range(3))
def test_arithmetic_from_sixty_examples(seed):
    facts = tables(seed)
    reasoner, bits = observing(written(*fact) for fact in facts[:60])
    unseen = facts[60:90] + [(n, "+", 30 - n) for n in range(10, 21)] + [(12, "*", n) for n in range(1, 13)]
    chances = [reasoner.prob(written(*fact)) for fact in unseen]
    assert sum(chance >= 0.9 for chance in chances) >= 0.95 * len(unseen) and max(chances) < 1
    assert 0.9 < reasoner.prob("forall x, y. x + y = y + x") < 1
    assert next(iter(reasoner.predict("(13 + 4) * 3"))) == 51
    assert bits - sum(log2(reasoner.observe(written(*fact))) for fact in facts[60:150]) < 200


def test_arithmetic_survives_a_wrong_sum():
    facts = tables(3)
    wrong = next(fact for fact in facts[20:] if fact[1] == "+")
    reasoner, _ = observing(written(*fact, error=fact == wrong) for fact in facts[:150])
    assert sum(reasoner.prob(written(*fact)) >= 0.8 for fact in facts[150:]) >= 45


@pytest.mark.parametrize(
    "function",
    [lambda x: 2 * x + 1, lambda x: x * (x + 1) // 2, factorial, lambda x: x // 2, lambda x: x * x + 3 * x + 5],
)
def test_other_functions(function):
    inputs = random.Random(0).sample(range(20), 20)
    reasoner, _ = observing((f"f({x}) = {function(x)}" for x in inputs), theory="arithmetic")
    value, chance = next(iter(reasoner.predict("f(25)").items()))
    assert value == function(25) and 0.9 < chance < 1


def test_observing_sets_off_discovery_and_supposing_does_not():
    facts = [f"f({x}) = {x + 2}" for x in range(6)]
    reasoner, _ = observing(facts[:2])
    before = reasoner.prob("f(9) = 11")
    supposed = reasoner.prob("f(9) = 11", given=" & ".join(facts[2:]))
    reasoner.observe(*facts[2:])
    assert supposed == approx(before) and before < 0.1 and reasoner.prob("f(9) = 11") > 0.9
    for fact in facts[2:]:
        reasoner.retract(fact)
    assert reasoner.prob("f(9) = 11") == before


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_found_in_noise(seed):
    rng = random.Random(seed)
    assert observing(literal(rng.random() < 0.5, f"Heads({i})") for i in range(200))[1] < 210
    reasoner, _ = observing(f"g({i // 6}, {i % 6}) = {rng.randrange(10)}" for i in range(36))
    assert all(probability < 0.9 for _, probability in reasoner.hypotheses())


@pytest.mark.parametrize(
    ("facts", "term", "expected"),
    [
        (["die = 1 | die = 2"], "die", {1: 0.5, 2: 0.5}),
        (["die = 1 | die = 2"], "die * 10", {10: 0.5, 20: 0.5}),
        (["mother(ann) = beth"], "mother(ann)", {"beth": 1}),
        ([], "2 ^ 10", {1024: 1}),
    ],
)
def test_predict_follows_logic(facts, term, expected):
    assert observing(facts, theory="arithmetic")[0].predict(term) == approx(expected)


def test_what_observations_imply_counts_as_seen():
    reasoner = lp.Reasoner()
    reasoner.assume("forall x. Dog(x) -> Animal(x)", "forall x. Animal(x) -> Alive(x)")
    reasoner.observe(*(f"~Alive(stone{n})" for n in range(10)))
    assert reasoner.prob("Dog(new)") == approx(observing(f"~Dog(s{n})" for n in range(10))[0].prob("Dog(new)"))
    assert reasoner.prob("Alive(new)") < 0.2  # two rates of 1/12
    reasoner.observe(*(f"Dog(dog{n})" for n in range(10)))
    assert reasoner.prob("Dog(new)") == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("stronger", "weaker"),
    [
        ("forall x. Raven(x)", "forall x. Bird(x)"),
        ("forall x. Raven(x) -> Black(x)", "forall x. Raven(x) & Big(x) -> Black(x)"),
        ("exists x. Raven(x) & ~Black(x) & Big(x)", "exists x. Raven(x) & ~Black(x)"),
    ],
)
def test_a_weaker_claim_is_likelier_though_neither_is_considered(stronger, weaker):
    reasoner = lp.Reasoner()
    reasoner.assume("forall x. Raven(x) -> Bird(x)")
    reasoner.observe(*(f"Raven(r{n}) & Black(r{n})" for n in range(10)))
    assert reasoner.prob(stronger) < reasoner.prob(weaker) + 0.02  # as law 2 allows of open questions


def test_a_rule_with_a_needless_condition_is_not_listed():
    reasoner = lp.Reasoner()
    for n in range(12):
        size = "~" * (n % 2)
        reasoner.observe(f"Raven(r{n}) & Black(r{n}) & {size}Big(r{n}) & ~Raven(s{n}) & ~Black(s{n}) & {size}Big(s{n})")
    assert sorted(str(rule) for rule, _ in reasoner.hypotheses()) == [
        "forall x. Black(x) -> Raven(x)",
        "forall x. Raven(x) -> Black(x)",
    ]
