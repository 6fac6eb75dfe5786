import pytest
from generators import tell

import logicprob as lp


def test_a_contradiction_names_only_what_it_needs():
    reasoner = tell([("observe", "A"), ("assume", "A | C"), ("observe", "A -> B")])
    with pytest.raises(lp.Contradiction, match="observed: A -> B") as caught:
        reasoner.observe("D", "~B")
    assert list(map(str, caught.value.conflict)) == ["A", "A -> B", "~B"]
    assert reasoner.prob("D") == 0.5


def test_a_contradiction_through_rules_and_many_facts():
    story = [("assume", "forall x. Raven(x) -> Black(x)"), *(("observe", f"Raven(r{i})") for i in range(50))]
    with pytest.raises(lp.Contradiction) as caught:
        tell(story).assume("forall x. ~Black(x)")
    assert len(caught.value.conflict) == 3


def test_a_bound_on_individuals_reaches_other_groups():
    reasoner = tell([("observe", "P(a)"), ("observe", "~P(b)")])
    with pytest.raises(lp.Contradiction):
        reasoner.assume("forall x, y. x = y")
    reasoner.assume("forall x. x = c | x = d")
    with pytest.raises(lp.Contradiction):
        reasoner.assume("Q(1) & Q(2) & Q(3)")


def test_given_is_observing():
    reasoner = tell([("consider", "forall x. P(x)"), ("observe", "A")])
    other = reasoner.copy()
    other.observe("P(a)")
    assert reasoner.prob("P(b)", given="P(a)") == other.prob("P(b)") > reasoner.prob("P(b)")
    with pytest.raises(lp.Contradiction):
        reasoner.prob("P(b)", given="~A")


def test_retracting_takes_any_equivalent_wording():
    reasoner = tell([("assume", "A -> B"), ("observe", "A")])
    reasoner.retract("~B -> ~A")
    assert reasoner.prob("B") == 0.5
    with pytest.raises(lp.LogicprobError, match="cannot retract"):
        reasoner.retract("A -> B")


def test_a_predicate_is_not_later_taken_for_a_function():
    reasoner = tell([("observe", "Tall(a)")])
    with pytest.raises(lp.ParseError, match="<->"):
        reasoner.prob("Tall(a) = Tall(b)")
    assert reasoner.prob("Tall(a, b) = c") < 0.1


@pytest.mark.parametrize(
    "setting", [{"level": 0}, {"level": "best"}, {"solver": "x"}, {"prior": "x"}, {"theory": "PA"}]
)
def test_bad_settings_are_named(setting):
    with pytest.raises(lp.LogicprobError, match=next(iter(setting))):
        lp.Reasoner(**setting)


def test_a_prior_file(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text("temper = 13")
    assert tell([], prior=path).prob("forall x. P(x)") == pytest.approx(1 / 3)
    for text, message in [("temper = -1", "positive"), ("tempre = 1", "tempre"), ("temper =", "TOML")]:
        path.write_text(text)
        with pytest.raises(lp.LogicprobError, match=message):
            lp.Reasoner(prior=path)


def test_deep_sentences_get_an_answer_or_a_limit():
    def alternating(depth):
        return "".join(f"A{i} {'&|'[i % 2]} (" for i in range(depth)) + "B" + ")" * depth

    assert lp.Reasoner().prob(alternating(1200)) == pytest.approx(1 / 3)
    with pytest.raises(lp.LimitExceeded, match="nest"):
        lp.Reasoner().prob(alternating(6000))
    with pytest.raises(lp.LimitExceeded, match="quantifiers"):
        lp.Reasoner().prob("".join(f"exists v{i}. P(v{i}) & " for i in range(60)) + "A")
    with pytest.raises(lp.LimitExceeded, match="digits"):
        lp.parse("P(" + "9" * 5000 + ")")
