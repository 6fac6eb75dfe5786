"""Faults that users of similar tools have met. Those of the REPL are in test_shell.py and test_terminal.py."""

import pytest
from generators import tell
from pytest import approx

import logicprob as lp
from logicprob.syntax.trees import variable


def observing(*sentences, **settings):
    return tell([("observe", sentence) for sentence in sentences], discover=True, **settings)


def test_impossible_evidence_is_explained():
    reasoner = observing("A", "A -> B")
    with pytest.raises(lp.Contradiction) as caught:
        reasoner.observe("~B")
    assert len(caught.value.conflict) == 3 and len(reasoner.statements()) == 2


def test_a_tiny_likelihood_is_no_contradiction():
    reasoner = observing(*(f"B(c{i})" for i in range(1, 2001)))
    assert reasoner.prob("B(c7)") == 1 > reasoner.prob("B(d)")


@pytest.mark.parametrize("text", ["Q & ~Q & R", "Q & (~Q & R)", "(R & Q) & ~Q", "~Q & (R & Q)"])
def test_brackets_do_not_change_the_answer(text):
    assert lp.Reasoner().prob(text) == 0


def test_a_long_chain_gives_exactly_1():
    assert observing("A0", *(f"A{i} -> A{i + 1}" for i in range(40))).prob("A40") == 1


def test_evidence_counts_after_an_earlier_question():
    reasoner = lp.Reasoner()
    reasoner.prob("A")
    reasoner.observe("A & N")
    assert reasoner.prob("A") == reasoner.prob("N") == 1


def test_stated_probabilities_read_back_or_are_refused():
    reasoner = lp.Reasoner()
    reasoner.believe("C | D", 0.35)
    assert reasoner.prob("C | D") == approx(0.35)
    reasoner.believe("A", 0.85)
    reasoner.believe("B", 0.85)
    with pytest.raises(lp.Contradiction, match=r"least possible is 0\.7"):
        reasoner.believe("A & B", 0.6)
    assert reasoner.bounds("A & B") == (0.7, 0.85)


def test_python_s_and_is_refused():
    with pytest.raises(TypeError):
        _ = lp.parse("A") and lp.parse("B")


def test_a_quantifier_s_reach_is_not_misread():
    with pytest.raises(lp.ParseError, match=r"unbound.*dot.*brackets"):
        lp.parse("∀x R(x) → B(x)")


def test_substitution_captures_nothing():
    result = lp.substitute('exists y. L("x", y)', {"x": variable("y")})
    assert result.name != "y" and result.args[0].args[0] is variable("y")


def test_equal_sentences_hash_together():
    assert len({lp.canonical("forall x. P(x)"), lp.canonical("forall y. P(y)")}) == 1


def test_depth_and_width_get_answers():
    prob = lp.Reasoner().prob
    assert prob("~" * 3000 + "A") == prob("P(3000)") == 0.5
    assert prob(" | ".join(f"(A{i} & B{i})" for i in range(25))) == approx(1 - 0.75**25)


def test_two_literals_are_not_resolved_at_once():
    reasoner = observing("A | B", "~A | ~B")
    assert reasoner.prob("A & B") == 0 and reasoner.prob("A") == 0.5


def test_a_singular_matrix_gives_an_answer():
    assert observing("A <-> B", "A", level=1).prob("B") == 1


@pytest.mark.parametrize(
    ("text", "limit"), [("A & " * 300_000 + "B", "characters"), ("(" * 99_999 + "A", "nest")], ids=["long", "deep"]
)
def test_limits_are_named(text, limit):
    with pytest.raises(lp.LimitExceeded, match=limit):
        lp.Reasoner().prob(text)
