import random
from itertools import combinations
from math import log, log2

import pytest
from generators import formula, models, propositional_story, tell
from pytest import approx

import logicprob as lp


def test_a_proof_is_a_minimal_set_of_statements():
    sizes = []
    for seed in range(80):
        rng = random.Random(seed)
        why = tell(propositional_story(rng)).explain(asked := formula(rng, depth=1))
        if why.status != "open":
            denial, used = f"~({asked})" if why.status == "proved" else asked, [s.sentence for s in why.statements]
            assert not models(denial, *used)
            assert not used or all(models(denial, *fewer) for fewer in combinations(used, len(used) - 1))
            sizes.append(len(used))
    assert max(sizes) > 1


def test_each_raven_is_worth_its_bits():
    story = [("consider", "forall x. Black(x)"), ("observe", "Rain"), *(("observe", f"Black(r{i})") for i in range(5))]
    law, case = map(tell(story).explain, ["forall x. Black(x)", "Black(next)"])
    assert [step.bits for step in law.steps] == approx([1] * 5) and "Rain" not in str(law)
    assert (law.status, law.level, law.cut_short) == ("open", "exact", False)
    assert law.log_odds == approx((5 - 13 / 7) * log(2))
    assert case.reasons == [(lp.parse("forall x. Black(x)"), approx(law.probability), 1, approx(0.5))]


def test_a_long_run_is_summed_up_beyond_what_a_float_can_show():
    story = [("consider", "forall x. Black(x)"), *(("observe", f"Black(r{i})") for i in range(200))]
    why = tell(story).explain("forall x. Black(x)")
    assert len(why.steps) <= 30 and sum(step.bits for step in why.steps) == approx(200)
    assert why.log_odds / log(2) == approx(200 + log2(why.prior / (1 - why.prior)))


@pytest.mark.parametrize(
    ("axiom", "cut_short"), [("forall x. P(x) -> P(f(x))", True), ("forall x. P(x) -> Q(x)", False)]
)
def test_it_says_when_a_budget_ended_the_search(axiom, cut_short):
    assert tell([("assume", axiom), ("observe", "P(a)")]).explain("P(b)").cut_short == cut_short
