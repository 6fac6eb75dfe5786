import random
import re

import numpy as np
import pytest
from generators import ATOMS, GROUND, formula, models, propositional_story, quantified_story, random_clauses, tell
from pysat.solvers import Glucose4
from pytest import approx

import logicprob as lp
from logicprob.inference import queries
from logicprob.inference.graph import TooLarge

ALL_BLACK, RAVEN_RULE = "forall x. Black(x)", "forall x. Raven(x) -> Black(x)"
levels = pytest.mark.parametrize("level", ["exact", 1])


def test_observing_is_counting_worlds():
    for seed in range(40):
        rng = random.Random(seed)
        facts, asked = [formula(rng, depth=3) for _ in range(3)], formula(rng, depth=3)
        if possible := models(*facts):
            reasoner = lp.Reasoner(level="exact")
            assert reasoner.observe(*facts) == approx(len(possible) / 2 ** len(ATOMS))
            assert reasoner.prob(asked) == approx(len(models(*facts, asked)) / len(possible))


def too_large(*_):
    raise TooLarge


def test_sampling_and_propagation_come_near_counting(monkeypatch):
    def answers(story, atoms, **settings):
        return [tell(story(rng), **settings).answer(formula(rng, atoms)) for rng in map(random.Random, range(10))]

    ways = dict(queries._WAYS)
    for how, story, atoms in (("sampled", quantified_story, GROUND), ("propagated", propositional_story, ATOMS)):
        counted = answers(story, atoms, discover=True, level="exact")
        with monkeypatch.context() as patch:
            patch.setattr(queries, "_WAYS", [(how, ways[how])])
            estimated = answers(story, atoms, discover=True)
        assert [answer.value for answer in estimated] == approx([answer.value for answer in counted], abs=0.02)
        assert sum(answer.method == how for answer in estimated) > 3


@pytest.mark.parametrize("story", [propositional_story, quantified_story])
def test_search_and_summing_out_count_alike(story, monkeypatch):
    def answers():
        atoms = ATOMS if story is propositional_story else GROUND
        return [tell(story(rng), level="exact").prob(formula(rng, atoms)) for rng in map(random.Random, range(25))]

    by_summing = answers()
    monkeypatch.setattr(queries, "_WAYS", [("exact", queries._search)])
    monkeypatch.setattr(queries, "sum_out", too_large)
    monkeypatch.setattr(queries, "_wide", lambda _: 0)
    assert answers() == approx(by_summing)


def test_tight_constraints_are_counted_exactly():
    clauses = random_clauses(random.Random(1), 60, 245)
    numbered = [[(int(n) + 1) * (-1 if sign else 1) for sign, n in re.findall(r"(~?)V(\d+)", c)] for c in clauses]
    shares = (np.array(list(Glucose4(bootstrap_with=numbered).enum_models())) > 0).mean(axis=0)
    place = np.abs(shares - 0.4).argmin()
    value, method = tell([("assume", " & ".join(clauses))]).answer(f"V{place}")[:2]
    assert 0 < value < 1 and (value, method) == (approx(shares[place]), "exact")


@levels
@pytest.mark.parametrize("count", [0, 3, 10, 40])
def test_ravens_follow_bayes(level, count):
    reasoner = tell([("consider", ALL_BLACK), *(("observe", f"Black(r{i})") for i in range(count))], level=level)
    odds = 2 ** (-13 / 7) * 2**count
    assert reasoner.prob(f"~{ALL_BLACK}") == approx(1 / (1 + odds))
    assert reasoner.prob("~Black(next)") == approx(0.5 / (1 + odds))


def test_logdet_updates_follow_bayes_on_ravens():
    ravens = [f"Black(r{i})" for i in range(14)]
    reasoner = tell([("consider", said) for said in [ALL_BLACK, *ravens]], level=1)
    assert 0.05 < reasoner.prob(ALL_BLACK) < 0.5
    for raven in ravens[:10]:
        reasoner.observe(raven)
    assert reasoner.prob(ALL_BLACK) == approx(1 / (1 + 2 ** (13 / 7 - 10)), abs=1e-3)


def test_level_1_stays_near_the_exact_level_on_overlapping_hypotheses():
    errors = []
    for seed in range(4):
        rng = random.Random(seed)
        story = [("assume", f"H{h} -> " + " & ".join(f"A{a}" for a in rng.sample(range(15), 5))) for h in range(6)]
        story += [("consider", f"A{a}") for a in range(15)] + [("observe", f"A{a}") for a in range(12)]
        relaxed, exact = tell(story, level=1), tell(story, level="exact")
        errors += [abs(relaxed.prob(f"H{h}") - exact.prob(f"H{h}")) for h in range(6)]
    assert 0 < np.mean(errors) < 0.02 and max(errors) < 0.1


@pytest.mark.parametrize("count", [3, 7, 10, 13])
def test_level_2_is_nearer_still(count):
    rng = random.Random(count)
    laws = ["forall x. " + " & ".join(f"P{p}(x)" for p in rng.sample(range(12), 3)) for _ in range(count)]
    seen = [("observe", " & ".join(f"P{n % 12}(c{n // 12})" for n in rng.sample(range(48), 25)))]
    reasoners = [tell([("consider", law) for law in laws] + seen, level=level) for level in ("exact", 1, 2)]
    exact, first, second = (np.array([reasoner.prob(law) for law in laws]) for reasoner in reasoners)
    assert abs(second - exact).max() <= min(0.05, abs(first - exact).max() + 1e-9)
    assert reasoners[2].explain(laws[0]).rows > reasoners[1].explain(laws[0]).rows


@pytest.mark.parametrize("level", ["exact", 1, 2])
def test_moments_are_a_coherent_matrix(level):
    for seed in range(8):
        rng = random.Random(seed)
        sentences = ["A", "~A", "B", "A & B", ALL_BLACK, "Black(a)", "C | ~C", formula(rng), formula(rng)]
        story = [("consider", said) for said in sentences] + [("observe", "A | C | Black(a)"), ("observe", "B | D")]
        reasoner = tell(story, level=level)
        matrix = reasoner.moments(sentences)
        rows = ["true", *sentences]
        asked = [[reasoner.prob(f"({a}) & ({b})") for a in rows] for b in rows]
        errors = np.abs(matrix - asked)
        assert errors.max() < 1e-9 if level == "exact" else errors.mean() < 0.02 and errors.max() < 0.15
        assert np.array_equal(matrix, matrix.T) and np.linalg.eigvalsh(matrix).min() > -1e-9


@levels
@pytest.mark.parametrize(
    ("story", "asked", "expected"),
    [
        ([("assume", "Rain -> Wet")], "Rain", 1 / 2),
        ([("observe", "Rain -> Wet")], "Rain", 1 / 3),
        ([("assume", "one_of(A, B, C, D)"), ("assume", "A -> E")], "A", 1 / 4),
        ([("assume", "A <-> B & C")], "A", 1 / 4),
        ([("observe", "A | B"), ("observe", "~A | ~B")], "A", 1 / 2),
        ([], " | ".join(f"A{i} & B{i}" for i in range(25)), 1 - 0.75**25),
        ([], " & ".join(f"A{i}" for i in range(80)), 2.0**-80),
        ([], " xor ".join(f"A{i}" for i in range(60)), 1 / 2),
        ([("assume", " | ".join(f"{die} = {n}" for n in range(1, 7))) for die in "ab"], "a = b", 1 / 6),
        ([("assume", f"distinct(r, g, b) & ({c} = r | {c} = g | {c} = b)") for c in "cd"], "c = d", 1 / 3),
        (
            [
                ("assume", "one_of(Car1, Car2, Car3) & one_of(Open2, Open3) & (Car2 -> Open3) & (Car3 -> Open2)"),
                ("observe", "Open3"),
            ],
            "Car2",
            2 / 3,
        ),
    ],
)
def test_known_answers(level, story, asked, expected):
    assert tell(story, level=level).prob(asked) == approx(expected, rel=1e-4)


def test_two_dice_add_up():
    dice = [("observe", " | ".join(f"{die} = {n}" for n in range(1, 7))) for die in "ab"]
    assert tell(dice, theory="arithmetic").prob("a + b = 9") == approx(4 / 36)


@levels
def test_agreeing_values_support_an_equation(level):
    facts = [("observe", f"f({name}) = {n} & g({name}) = {n}") for n, name in enumerate("abc")]
    assert tell(facts, level=level).prob("forall x. f(x) = g(x)") > 0.95


@pytest.mark.parametrize("settings", [{"level": "exact"}, {"level": 1}, {"discover": True}], ids=str)
class TestCommonSense:
    def test_a_refuted_rival_does_not_starve_a_rule(self, settings):
        facts = ["~Raven(shoe) & ~Black(shoe)", *(f"Raven(r{i}) & Black(r{i})" for i in range(10))]
        story = [("consider", ALL_BLACK), ("consider", RAVEN_RULE), *(("observe", fact) for fact in facts)]
        assert tell(story, **settings).prob(RAVEN_RULE) > 0.4

    def test_ravens_of_unknown_colour_are_no_evidence(self, settings):
        after = tell([("observe", f"Raven(r{i})") for i in range(10)], **settings)
        assert after.prob(RAVEN_RULE) >= tell([], **settings).prob(RAVEN_RULE) / 2

    def test_the_stronger_existential_is_less_likely(self, settings):
        prob = tell([], **settings).prob
        assert prob("exists y. forall x. L(x, y)") <= prob("forall x. exists y. L(x, y)")

    def test_a_die_is_fair(self, settings):
        reasoner = tell([("observe", " | ".join(f"die = {n}" for n in range(1, 7)))], **settings)
        assert [reasoner.prob(f"die = {n}") for n in range(1, 7)] == approx([1 / 6] * 6)

    def test_two_names_are_seldom_one_person(self, settings):
        assert 0 < tell([], **settings).prob("socrates = plato") < 0.1

    @pytest.mark.parametrize("consequent", ["F{}(x)", "~F{}(x)", "exists y. F{}(x, y)", "f{}(x) = 4"])
    def test_rules_about_dogs_do_not_make_dogs_rare(self, settings, consequent):
        rules = [("assume", f"forall x. Dog(x) -> {consequent.format(i)}") for i in range(10)]
        assert tell(rules, **settings).prob("Dog(rex)") > 0.2

    def test_strangers_change_nothing(self, settings):
        reasoner = tell([("assume", "forall x, y. Parent(x, y) -> Adult(x)")], **settings)
        before = reasoner.prob("Adult(ann)")
        reasoner.observe(*(f"Tall({name})" for name in ["ann", "s1", "s2", "s3", "s4", "s5"]))
        assert reasoner.prob("Adult(ann)") == before
