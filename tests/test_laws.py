"""The ten laws of belief, on seeded random stories, at both levels and with discovery."""

import os
import random
import subprocess
import sys
from functools import cache
from math import log2

import numpy as np
import pytest
from generators import (
    ATOMS,
    GROUND,
    formula,
    hypothesis,
    models,
    propositional_story,
    quantified_story,
    random_clauses,
    rename,
    tell,
)

import logicprob as lp
from logicprob.inference import queries
from logicprob.solvers import newton

SEEDS = range(20)
both_kinds = pytest.mark.parametrize("kind", ["propositional", "quantified"])


@pytest.fixture(params=[{"level": "exact"}, {"level": 1}, {"discover": True}], ids=str)
def settings(request):
    return request.param


@cache
def case(kind, seed):
    """A story, and two sentences to ask about."""
    rng = random.Random(seed)
    story = propositional_story(rng) if kind == "propositional" else quantified_story(rng, "abc")
    considered = [f"({said})" for command, said in story if command == "consider"]
    leaves = ATOMS if kind == "propositional" else GROUND[:6] + considered
    return story, formula(rng, leaves), formula(rng, leaves)


def assert_small(errors, settings, kind="quantified"):
    errors = np.abs(errors)
    assert len(errors) >= 10
    if settings != {"level": 1} and kind != "open":
        assert errors.max() < 1e-6
    assert errors.mean() < 0.02 and errors.max() < (0.15 if settings == {"level": 1} else 0.02)


def allowance(settings):
    return 3 if settings.get("discover") else 0.1


def instance(universal, name):
    return universal.removeprefix("forall x. ").replace("(x)", f"({name})")


def test_1_certainty_means_proof(settings):
    for seed in SEEDS:
        story, first, second = case("propositional", seed)
        facts = [said for command, said in story if command != "consider"]
        reasoner = tell(story, **settings)
        for asked in (first, f"{first} | {second}", f"{facts[0]} & {second}"):
            value = reasoner.prob(asked)
            assert (value == 1) == (not models(*facts, f"~({asked})"))
            assert (value == 0) == (not models(*facts, asked))


def test_1_not_after_2000_confirmations(settings):
    reasoner = tell([("consider", "forall x. B(x)"), *(("observe", f"B(c{i})") for i in range(2000))], **settings)
    assert reasoner.prob("B(c7)") == 1
    assert 0.99 < reasoner.prob("forall x. B(x)") <= reasoner.prob("B(d)") < 1
    assert 0 < reasoner.prob("exists x. ~B(x)") < 0.01


@both_kinds
def test_2_coherence(settings, kind):
    additivity, product, monotony = [], [], []
    for seed in SEEDS:
        story, first, second = case(kind, seed)
        prob = tell(story, **settings).prob
        assert prob(first) + prob(f"~{first}") == 1
        both = prob(f"{first} & {second}")
        assert both == prob(f"~(~{second} | ~{first}) & true")
        additivity.append(prob(first) - both - prob(f"{first} & ~{second}"))
        monotony.append(max(0, both - prob(first)))
        if prob(second) > 0:
            product.append(both - prob(second) * prob(first, given=second))
    for errors in (additivity, product, monotony):
        assert_small(errors, settings, kind)


def test_2_numerals_share_one_unit(settings):
    reasoner = tell([("observe", "n = 3 | n = 40 | A")], **settings)
    values = [f"n = {value}" for value in (*range(12), 40, 500)]
    reasoner.consider(*values)
    assert 0.5 < sum(map(reasoner.prob, values)) <= 1


@both_kinds
def test_3_asking_changes_nothing(settings, kind):
    for seed in SEEDS[:10]:
        story, first, second = case(kind, seed)
        pestered = tell([], **settings)
        for command, said in story:
            getattr(pestered, command)(said)
            pestered.prob(second)
            with pytest.raises(lp.Contradiction):
                pestered.observe(first, f"~{first}")
        pestered.moments([first, second])
        pestered.copy().observe("A | Z | P(a)")
        assert pestered.prob(first) == tell(story, **settings).prob(first)


@both_kinds
def test_4_irrelevance(settings, kind):
    for seed in SEEDS[:10]:
        story, first, _ = case(kind, seed)
        other = [(command, rename(said)) for command, said in case("quantified", seed + 100)[0]]
        reasoner = tell([*other, ("assume", "forall x. King(x) -> x = arthur"), *story], **settings)
        assert reasoner.prob(first) == tell(story, **settings).prob(first)
        assert reasoner.prob("Unheard(of)") == reasoner.prob("Unheard") == 0.5


@both_kinds
def test_5_form_does_not_matter(settings, kind):
    renamed, reordered = [], []
    for seed in SEEDS:
        story, first, _ = case(kind, seed)
        reasoner = tell(story, **settings)
        value = reasoner.prob(first)
        renamed.append(tell([(c, rename(said)) for c, said in story], **settings).prob(rename(first)) - value)
        reordered.append(tell(random.Random(seed).sample(story * 2, 2 * len(story)), **settings).prob(first) - value)
        extra = "(A & P(a)) | Extra"
        for command in (reasoner.assume, reasoner.consider, reasoner.observe):
            command(extra)
            reasoner.prob(first)
            reasoner.retract(extra)
            assert reasoner.prob(first) == value
    # Discovery is a search, which may break a tie by the names.
    assert_small(renamed, settings, "open" if settings.get("discover") else kind)
    assert_small(reordered, settings, kind)


def test_5_runs_repeat(settings):
    lines = [f"set {name} {value}" for name, value in ({"discover": False} | settings).items()]
    for kind, seed in (("quantified", 0), ("propositional", 2)):
        story, first, second = case(kind, seed)
        lines += [" ".join(step) for step in story] + [f"prob {first}", f"prob {second}"]
    lines += ["observe f(a) = b | a = c", "consider forall x. exists y. L(x, y) & P(y)", "prob P(f(c)) & L(a, b)"]
    outputs = {
        subprocess.run(
            [sys.executable, "-m", "logicprob", "run", "--json", "-"],
            input="\n".join(lines).encode(),
            env=os.environ | {"PYTHONHASHSEED": seed},
            capture_output=True,
            check=True,
        ).stdout
        for seed in "12"
    }
    assert len(outputs) == 1 and outputs.pop().count(b"\n") == 5


def test_6_old_evidence_counts(settings):
    late, falls = [], []
    for seed in SEEDS:
        story = case("quantified", seed)[0]
        universal, reasoner = story[0][1], tell(story, **settings)
        late.append(tell(story[1:], **settings).prob(universal) - reasoner.prob(universal))
        for name in "uvw":
            before = reasoner.prob(universal)
            reasoner.observe(instance(universal, f"new_{name}"))
            falls.append(max(0, before - reasoner.prob(universal)))
        assert reasoner.prob(universal, given=f"~({instance(universal, 'odd')})") == 0
    assert_small(late, settings, "open")
    assert_small(falls, settings, "open")


def test_7_it_learns(settings):
    for seed in SEEDS[-8:]:
        story = case("quantified", seed)[0]
        universal = story[0][1]
        reasoner = tell([step for step in story if step[0] == "consider"], **settings)
        bound = -log2(reasoner.prob(universal))
        surprise = -sum(log2(reasoner.observe(instance(universal, f"c{i}"))) for i in range(15))
        assert 0 < surprise <= bound + allowance(settings)


def test_7_it_learns_arithmetic(settings):
    laws = ["forall x. x + 0 = x", "forall x, y. x + Sy = S(x + y)"]
    reasoner = tell([("consider", law) for law in [*laws, "forall x, y. x + y = y"]], **settings)
    bound = -log2(reasoner.prob(f"({laws[0]}) & ({laws[1]})"))
    pairs = [(3, 2), (4, 0), (1, 6), (5, 5), (2, 7), (8, 3)]
    assert -sum(log2(reasoner.observe(f"{a} + {b} = {a + b}")) for a, b in pairs) <= bound + allowance(settings)
    assert 0.99 < reasoner.prob("9 + 12 = 21") < 1


def test_8_simplicity_without_dogma(settings):
    rng = random.Random(0)
    others = ["exists x. forall y. L(x, y)", "a = b", "f(a) = 46230", "forall x. P(x) xor Q(x) xor R(x) xor T(x)"]
    for said in [hypothesis(rng) for _ in SEEDS] + others:
        reasoner = tell([("consider", hypothesis(rng)) for _ in range(3)], **settings)
        assert reasoner.prob(said) >= 2.0 ** -lp.complexity(said)
    simple, elaborate = "forall x. P(x) -> B(x)", "forall x. Q(x) & R(x) -> B(x)"
    facts = [("observe", f"P(c{i}) & Q(c{i}) & R(c{i}) & B(c{i})") for i in range(4)]
    reasoner = tell([("consider", simple), ("consider", elaborate), *facts], **settings)
    assert reasoner.prob(simple) > reasoner.prob(elaborate)


def test_9_contradictions_are_named(settings):
    sizes = []
    for seed in SEEDS:
        rng, reasoner = random.Random(seed), tell([], **settings)
        with pytest.raises(lp.Contradiction) as caught:
            while True:
                before, said = reasoner.statements(), formula(rng)
                rng.choice([reasoner.assume, reasoner.observe])(said)
        conflict = caught.value.conflict
        assert lp.parse(said) in conflict and reasoner.statements() == before
        assert not models(*conflict)
        assert all(models(*conflict[:i], *conflict[i + 1 :]) for i in range(len(conflict)))
        sizes.append(len(conflict))
    assert max(sizes) > 2


def test_10_an_unconverged_solve_is_an_error(monkeypatch):
    rules = [("assume", f"H -> A{i}") for i in range(3)] + [("consider", f"A{i}") for i in range(3)]
    reasoner = tell([*rules, ("observe", "A0")], level=1)
    monkeypatch.setattr(newton, "MAX_STEPS", 1)
    with pytest.raises(lp.SolverError):
        reasoner.moments(["H", "A1"])


def test_10_past_the_exact_limit_there_is_a_way_out(monkeypatch):
    monkeypatch.setattr(queries, "EXACT", queries.Budget(64, 2000))
    monkeypatch.setattr(queries, "AUTO", queries.Budget(64, 2000))
    story = [("assume", " & ".join(random_clauses(random.Random(0), 24, 50)))]
    with pytest.raises(lp.LimitExceeded, match="level"):
        tell(story, level="exact").prob("V1 xor V2")
    value, method = tell(story).answer("V1 xor V2")[:2]
    assert method == "propagated" and 0 < value < 1
