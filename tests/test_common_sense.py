"""Kinds of input whose answers should fall out of the model, with default settings."""

from itertools import pairwise

import pytest
from pytest import approx

import logicprob as lp

RULE = "forall x. Raven(x) -> Black(x)"
RAVENS = ["~Raven(shoe) & ~Black(shoe)", *(f"Raven(r{n}) & Black(r{n})" for n in range(10))]


def story(observed=(), assumed=(), considered=()):
    reasoner = lp.Reasoner()
    reasoner.assume(*assumed)
    reasoner.consider(*considered)
    reasoner.observe(*observed)
    return reasoner


@pytest.mark.parametrize("observed", [[], RAVENS], ids=["no evidence", "ten ravens"])
def test_considering_other_rules_makes_no_jump(observed):
    reasoner = story(observed, considered=[RULE])
    values = [reasoner.prob(RULE)]
    for n in range(9):
        reasoner.consider(f"forall x. Q{n}(x) -> Black(x)")
        values.append(reasoner.prob(RULE))
    assert max(abs(a - b) for a, b in pairwise(values)) < 0.05


@pytest.mark.parametrize(
    ("stronger", "weaker"),
    [
        ("forall x. exists y. Loves(x, y) & Rich(y) & Bald(x) & Tall(y) & Kind(y)", "forall x. Bald(x)"),
        ("exists x, y, z, w. distinct(x, y, z, w)", "exists x, y. x != y"),
        ("exists x. L(x, a) & L(a, x)", "exists x. L(x, a)"),
        (" & ".join(f"B(c{n})" for n in range(30)), " & ".join(f"B(c{n})" for n in range(29))),
    ],
)
def test_the_stronger_is_no_likelier(stronger, weaker):
    assert story().prob(stronger) <= story().prob(weaker)


def test_a_disjunction_teaches():
    assert story(["Rich(a) | Rich(b)"]).prob("Rich(c)") > 0.5


def test_a_link_is_learned_through_assumed_rules():
    seen = [f"Copper(c{n}) & Conducts(c{n}) & ~Useful(s{n}) & ~Metal(s{n})" for n in range(12)]
    rules = ["forall x. Copper(x) -> Metal(x)", "forall x. Conducts(x) -> Useful(x)"]
    assert story(seen, rules).prob("Useful(new)", given="Copper(new)") > 0.85


@pytest.mark.parametrize(("true", "false"), [(4, 0), (1000, 3)])
def test_a_list_of_true_cases_is_no_fair_sample(true, false):
    seen = [f"Parent(p{n // 2}, p{n + 1})" for n in range(true)] + [f"~Parent(p{n + 1}, p0)" for n in range(false)]
    reasoner = lp.Reasoner()
    for fact in seen:
        reasoner.observe(fact)
    assert reasoner.prob("Parent(u, v)") < 0.3


@pytest.mark.parametrize("exception", [[], ["Parent(e, f) & ~Child(f, e)"]])
def test_swapped_arguments_are_learned(exception):
    seen = [f"{no}Parent(a{n}, b{n}) & {no}Child(b{n}, a{n})" for n in range(60) for no in ["~" * (n % 2)]]
    assert story(seen + exception).prob("Child(v, u)", given="Parent(u, v)") > 0.9


def test_a_counterexample_leaves_most_are_standing_for_a_long_rule():
    rule = "forall x, y. Owns(x, y) & Dog(y) & Kind(x) -> Feeds(x, y)"
    fed = [f"Owns(o{n}, d{n}) & Dog(d{n}) & Kind(o{n}) & {'~' * (n == 0)}Feeds(o{n}, d{n})" for n in range(12)]
    rest = [f"Owns(p{n}, t{n}) & ~Dog(t{n}) & Kind(p{n}) & ~Feeds(p{n}, t{n})" for n in range(12)]
    reasoner = story(fed + rest, considered=[rule])
    assert reasoner.prob(rule) == 0 and reasoner.prob("Feeds(u, v)", given="Owns(u, v) & Dog(v) & Kind(u)") > 0.8


def test_equivalent_questions_agree():
    reasoner = story(["P(a) <-> ~Q(a)"], ["Q(a)"])
    assert reasoner.prob("P(c)") == approx(reasoner.prob("P(c) | P(a)"))


def test_many_disequalities_are_no_trouble():
    reasoner = story([f"c{n} != c{n + 1}" for n in range(12)])
    assert reasoner.answer("c0 = c2")[:2] == (approx(story().prob("socrates = plato")), "exact")
    assert 0.01 < story().prob(f"distinct({', '.join(f'c{n}' for n in range(12))})") < 0.5


def test_the_closed_form_for_a_lone_atom_is_the_model_s_own_number():
    for seen in (["P(a)", "P(b)"], ["P(a)", "~P(b)", "P(c)"], ["R(a, b)", "R(b, c)", "R(c, d)"]):
        reasoner, atom = story(seen), "P(new)" if "P(a)" in seen else "R(u, v)"
        assert reasoner.prob(atom) == approx(2 * reasoner.prob(f"{atom} & Unrelated"), abs=1e-12)


def test_follows_has_a_proof_or_a_countermodel():
    group = story(
        assumed=["forall x, y, z. (x * y) * z = x * (y * z)", "forall x. e * x = x", "forall x. i(x) * x = e"]
    )
    assert group.follows("forall x. x * i(x) = e") == group.prob("forall x. x * i(x) = e") == 1
    assert group.follows("forall x, y. x * y = y * x") == 0 < group.prob("forall x, y. x * y = y * x")
    assert "does not follow" in str(group.explain("forall x. x * x = e"))
