"""Slips in Python, and habits from other tools. Each gets a message that shows the way."""

import pytest
from click.testing import CliRunner

import logicprob as lp
from logicprob.proving import Model, Problem, prove, read_problem
from logicprob.shell.cli import main


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r: r.observe(["A", "B"]), r"a sentence .* not \['A', 'B'\]; .*observe\(\*sentences\)"),
        (lambda r: r.assume("A", None), "a sentence .* not None"),
        (lambda r: r.prob("A", given={"B": True}), r"a sentence .* not \{'B': True\}"),
        (lambda r: r.believe(0.3, "A"), "a sentence .* not 0.3"),
        (lambda r: r.believe(["P(x)"], 0.3, each="x"), "a sentence "),
        (lambda r: r.believe("P(x)", 0.3, each=1), "each must be"),
        (lambda r: r.consider(10**5000), "a sentence .* thousands of digits"),
        (lambda r: r.tell("A"), "said must be .* not 'A'; .*assume or observe"),
        (lambda r: r.has_said("A"), "said must be"),
        (lambda r: r.predict(lp.parse("A")), "a term must be"),
        (lambda r: r.moments(3), "sentences must be"),
        (lambda r: r.add_lemma("A", None), "premises must be"),
        (lambda r: r.observe_table(3), "table must be"),
        (lambda r: r.observe_table([], name=0), "name must be"),
        (lambda r: r.save(None), "path must be"),
        (lambda r: r.load("a\0b"), "path must be"),
        (lambda r: lp.substitute("P(a)", "b"), "values must be"),
        (lambda r: lp.atom("P", ["a"]), "a term must be"),
        (lambda r: Problem(None), "axioms must be"),
        (lambda r: prove("problem.p"), "problem must be .*read_problem"),
        (lambda r: read_problem(3), "path must be"),
        (lambda r: Model.load(3), "path must be"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(call, message):
    reasoner = lp.Reasoner()
    with pytest.raises(lp.LogicprobError, match=message) as caught:
        call(reasoner)
    assert isinstance(caught.value, TypeError) and not reasoner.statements()


def test_a_number_too_long_to_print_is_past_a_limit():
    with pytest.raises(lp.LimitExceeded, match="4,000 digits"):
        lp.Reasoner().predict(10**5000)
    with pytest.raises(lp.LogicprobError, match="a probability is"):
        lp.Reasoner().believe("A", 10**5000)


def test_one_sentence_is_not_read_as_a_list_of_letters():
    assert Problem("Rain", "Wet") == Problem(["Rain"], ["Wet"])
    reasoner = lp.Reasoner()
    reasoner.assume("Rain")
    reasoner.add_lemma("Wet", "Rain")
    assert reasoner.prob("Wet") == 1


@pytest.mark.parametrize(
    ("line", "ours"),
    [
        ("0.4::sunny.", "define 0.3 Rain"),
        ("believe 0.4::Sunny", "believe 0.3 Rain"),
        ("warm :- sunny.", "define Wet(x) if"),
        ("assume Warm :- Sunny", "define Wet(x) if"),
        ("prob \\+ Sunny", "~Rain"),
        ("query(warm).", "prob Rain"),
        ("evidence(warm, true).", "observe ~Rain"),
        ("assume exactly(2, A, B, C)", "count{A, B, C} = 2"),
        ("variable rain {", "weather in {sun, rain}"),
        ("prob n % 2 = 0", "n mod 2"),
        ("prob AtMost(1, A, B)", "counts nothing"),
    ],
)
@pytest.mark.parametrize("arguments", [[], ["run", "-"]])
def test_another_tool_s_notation_is_shown_ours(arguments, line, ours):
    assert ours in CliRunner().invoke(main, arguments, input=line).output


def test_python_is_shown_ours_too_but_not_for_a_quoted_name(tmp_path):
    (tmp_path / "program.logic").write_text("0.4::sunny.")
    with pytest.raises(lp.ParseError, match=r"believe 0\.3 Rain"):
        lp.Reasoner.load(tmp_path / "program.logic")
    with pytest.raises(lp.ParseError) as caught:
        lp.parse('Smiles(":-)") &')
    assert caught.value.reason.endswith("found the end")
