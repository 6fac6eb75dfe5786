import os
import random
from pathlib import Path

import pandas as pd
import pytest
from generators import formula, stated_problem

import logicprob as lp

SAVED = Path(__file__).parent / "saved"
ODD_NAMES = ['a"b', "#1", "<b>$x_1$</b>", "\\input{f}%", "line\nbreak", "\x1b[31m", "for each x", "given", "x", "é."]


def test_each_format_still_opens():
    reasoner = lp.Reasoner.load(SAVED / "format-1.logic")
    assert len(reasoner.statements()) == 8 and reasoner.settings()["prior"]["temper"] == 13
    assert reasoner.prob("Mortal(socrates) & 2 + 2 = 4") == 1
    assert reasoner.prob('Sings("mr. #1")') == pytest.approx(0.9) and reasoner.prob("Rain") == pytest.approx(1 / 3)


def test_loading_gives_the_same_answers(tmp_path):
    for seed in range(5):
        rng, atoms = random.Random(seed), list("ABCDE")
        reasoner, (assumed, believed, observed) = lp.Reasoner(level=rng.choice(["auto", 1])), stated_problem(rng, atoms)
        reasoner.assume(*assumed)
        reasoner.observe(*observed, *(lp.atom(name, name + "'") for name in ODD_NAMES))
        for statement in believed:
            reasoner.believe(*statement)
        reasoner.save(tmp_path / "saved.logic")
        loaded, asked = lp.Reasoner.load(tmp_path / "saved.logic"), formula(rng)
        assert loaded.said() == reasoner.said() and loaded.prob(asked) == reasoner.prob(asked)


def test_a_saved_file_needs_no_other(tmp_path):
    (theory := tmp_path / "mine.logic").write_text('include Q\nforall x. P(x, "#")  # all\n')
    (prior := tmp_path / "mine.toml").write_text("temper = 13")
    lp.Reasoner(prior, theory).save(tmp_path / "saved.logic")
    theory.unlink(), prior.unlink()
    loaded = lp.Reasoner.load(tmp_path / "saved.logic")
    assert loaded.prob('P(1 + 1, "#")') == 1 and loaded.prob("forall x. Q(x)") == pytest.approx(1 / 3)


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "saved.logic").write_text("assume A")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(lp.LogicprobError, match="No space"):
        lp.Reasoner().save(path)
    assert path.read_text() == "assume A" and list(tmp_path.iterdir()) == [path]


def test_a_later_format_is_refused(tmp_path):
    (path := tmp_path / "saved.logic").write_text("format 3\n")
    with pytest.raises(lp.ParseError, match=r"saved\.logic:1:8: .* upgrade"):
        lp.Reasoner.load(path)


def test_a_lemma_goes_with_its_premises():
    reasoner = lp.Reasoner()
    reasoner.assume("A", "B")
    reasoner.add_lemma("C", ["A"])
    reasoner.retract("B")
    assert reasoner.prob("C") == 1
    reasoner.retract("A")
    assert reasoner.prob("C") == 0.5


def facts(table, **options):
    reasoner = lp.Reasoner()
    assert reasoner.observe_table(table, **options) == len(reasoner.statements())
    return {str(sentence) for _, sentence in reasoner.statements()}


FACTS = {"Bird(tweety)", "Flies(tweety)", "~Bird(rex)"}
RECORDS = [{"name": "tweety", "Bird": True, "Flies": 1}, {"Bird": False, "name": "rex", "Flies": None}]


@pytest.mark.parametrize(
    "table",
    [
        RECORDS,
        [["who", "Bird", "Flies"], ["tweety", "yes", "Y"], ("rex", "no")],
        {"tweety": {"Bird": True, "Flies": True}, "rex": {"Bird": False}},
        pd.DataFrame(RECORDS),
        pd.DataFrame(RECORDS).set_index("name").convert_dtypes(),
    ],
)
def test_tables_in_python(table):
    assert facts(table) == FACTS


@pytest.mark.parametrize(
    "text",
    [
        "name,Bird,Flies\ntweety,yes,yes\nrex,no,\n",
        "\ufeffname;Bird;Flies\r\ntweety;TRUE;1\r\nrex;No;\r\n;;\r\n",
        "\tBird\tFlies\ntweety\u00a0\t1.0\t yes\n\nrex\t0\tN/A",
        'Animals, 2026\n\n"name";"Bird";"Flies";\n"tweety"; "yes";"yes";\nrex;no',
        "sep=;\n# made by hand\n;name;Bird;Flies\n;tweety;y;y\n;rex;n;?",
    ],
)
def test_tables_as_people_save_them(text, tmp_path):
    (path := tmp_path / "facts.csv").write_bytes(text.encode())
    assert facts(path) == FACTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,Bird\ntweety,yes\nrex,maybe", r":3: .*'Bird', found 'maybe'"),
        ("name,Bird\ntweety,yes,no", "no predicate"),
        ("name,Bird\nrex,no\n,yes", "no name"),
        ("name,Bird,Bird\ntweety,yes,no", "two columns"),
        ("tweety,yes\nrex,no", "names the predicates"),
        ("name Bird\ntweety yes", "one column"),
        ("name,Bird\ntweety,yes\ntweety,no", "Bird"),
        ("", "empty"),
    ],
)
def test_a_bad_table_is_named_and_leaves_nothing(text, message, tmp_path):
    (path := tmp_path / "facts.csv").write_text(text)
    reasoner = lp.Reasoner()
    with pytest.raises(lp.LogicprobError, match=message):
        reasoner.observe_table(path)
    assert not reasoner.statements()


def test_only_logicprob_errors_come_out_of_any_table(tmp_path):
    rng, path, read = random.Random(0), tmp_path / "facts.csv", 0
    for _ in range(400):
        path.write_text("".join(rng.choices([*',,,;\t"\n\n\r\0#', "name", "P", "a", "yes", "0"], k=rng.randint(0, 14))))
        try:
            read += lp.Reasoner().observe_table(path) >= 0
        except lp.LogicprobError as error:
            assert str(error)
    assert read > 20


def test_names_stay_text_in_notebooks_and_plots(tmp_path):
    reasoner, odd = lp.Reasoner(), lp.atom("<b>$x_1$</b>", "\\input{f}%")
    reasoner.consider(odd)
    reasoner.observe(odd | lp.atom("B"))
    for html in (reasoner.hypotheses()._repr_html_(), reasoner.explain(odd)._repr_html_()):
        assert "<table>" in html and "&lt;b&gt;$x_1$" in html and "<b>" not in html
    assert (
        odd._repr_latex_().count("$") == 4 and r"\$x\_1\$" in odd._repr_latex_() and "\\input" not in odd._repr_latex_()
    )
    assert lp.parse("forall x. ~P(x) | Rain")._repr_latex_() == r"$\forall  {x}.\;\lnot {P}({x}) \lor  \mathrm{Rain}$"
    lines = lp.plot_beliefs(reasoner, path=tmp_path / "beliefs.png").axes[0].lines
    assert list(lines[0].get_ydata()) == pytest.approx([1 / 2, 2 / 3])
    assert lp.plot_moments(reasoner, [odd, "B"])._repr_png_().startswith(b"\x89PNG")
