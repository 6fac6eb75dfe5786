import pytest
from click.testing import CliRunner

import logicprob as lp
from logicprob.proving import prove, read_problem
from logicprob.shell.cli import main

SOCRATES = """% A comment, with (brackets
fof(mortal, axiom, ![X]: (man(X) => mortal(X)), file('a).p', x), [note, $fof(p | ~q)]).
/* another
   comment */
cnf(1, hypothesis, man('Socrates of Athens')).
fof(goal, conjecture, ?[X]: mortal(X)).
"""


@pytest.fixture
def saved(tmp_path):
    def save(text, name="problem.p"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("tptp", "ours"),
    [
        ("fof(a, axiom, ![X, Y]: ?[Z]: p(X, Y, Z) & q).", "(forall X, Y. exists Z. p(X, Y, Z)) & q"),
        ("fof(a, axiom, (p <= q) <~> (r ~| s)).", "(q -> p) xor ~(r | s)"),
        ("fof(a, axiom, ($true ~& $false) <=> ~ a = b).", "~(true & false) <-> a != b"),
        ("cnf(a, axiom, ~p(Y) | X != f(Y, 12)).", "forall X, Y. ~p(Y) | X != f(Y, 12)"),
        ("fof(a, axiom, 'p'(x, all, 'it\\'s')).", 'p("x", "all", it\'s)'),
        ("fof(a, axiom, ![X]: p(X, 'X', 'S'(4), '4')).", "forall X. p(X, \"'X'\", \"'S'\"(4), \"'4'\")"),
        ("fof(fof, axiom, $distinct(cnf, include, c)).", "distinct(cnf, include, c)"),
    ],
)
def test_formulas_are_read_and_print_back(saved, tptp, ours):
    [sentence] = read_problem(saved(tptp)).axioms
    assert sentence is lp.parse(ours) is lp.parse(str(sentence))


def test_a_file_saved_on_windows_reads_the_same(saved):
    assert read_problem(saved("\ufeff" + SOCRATES.replace("\n", "\r\n"), "a.P")) == read_problem(saved(SOCRATES))


@pytest.mark.parametrize(
    ("formula", "status"),
    [
        ('"a" != "b"', "Theorem"),
        ('"1" != 1 & -1 != 1 & 1 != 2 & +1 = 01', "Theorem"),
        ('"a" != a', "CounterSatisfiable"),
        ("'\"a\"' != '\"b\"'", "CounterSatisfiable"),
        ("'1' != '2'", "CounterSatisfiable"),
    ],
)
def test_distinct_objects_and_numbers_differ(saved, formula, status):
    assert prove(read_problem(saved(f"fof(a, conjecture, {formula})."))).status == status


def test_includes_come_from_the_folder_or_the_library(saved, tmp_path, monkeypatch):
    saved("fof(a, axiom, p). fof(b, axiom, q).", "library/two.ax")
    saved("include('two.ax', [b]). fof(c, axiom, r).", "near.ax")
    path = saved("include('near.ax').")
    monkeypatch.delenv("TPTP", raising=False)
    with pytest.raises(lp.LogicprobError, match=r"two\.ax.*\$TPTP"):
        read_problem(path)
    monkeypatch.setenv("TPTP", str(tmp_path / "library"))
    assert list(map(str, read_problem(path).axioms)) == ["q", "r"]
    with pytest.raises(lp.LogicprobError, match="no such formula"):
        read_problem(saved("include('two.ax', [d])."))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("fof(a, axiom, p).\ntff(t, type, p: $o).", "line 2, column 1: TPTP's tff dialect is not supported"),
        ("thf(t, axiom, p @ a).", "thf dialect"),
        ("fof(a, axiom, p(X)).", "X is unbound"),
        ("fof(a, axiom, p & q | r).", "needs brackets"),
        ("fof(a, axiom, $less(1, 2)).", "$less is not supported"),
        ("fof(a, axiom, p(1.5)).", "only whole numbers"),
        ("fof(a, conjectur, p).", "expected a role"),
        ("fof(a, axiom, ![X]: X).", "expected a formula"),
        ("fof(a, axiom, p)", "expected '.', found the end"),
        ("include('problem.p').", "includes itself"),
    ],
)
def test_bad_files_are_refused(saved, text, complaint):
    result = CliRunner().invoke(main, ["prove", str(saved(text))])
    assert result.exit_code == 2 and complaint in result.stderr and "SZS" not in result.stdout


def test_the_printed_proof_is_itself_unsatisfiable_tptp(saved):
    output = CliRunner().invoke(main, ["prove", str(saved(SOCRATES))]).stdout
    assert output.startswith("% SZS status Theorem for problem\n") and "[mortal]" in output
    *inputs, last = read_problem(saved(output, "proof.p")).axioms
    assert last is lp.parse("false") and lp.parse('man("Socrates of Athens")') in inputs
    premises = "\n".join(line for line in output.splitlines() if "clausify" in line)
    assert prove(read_problem(saved(premises))).status == "Unsatisfiable"


@pytest.mark.parametrize(("last", "status"), [("-1 -2", "Unsatisfiable"), ("1 1", "Satisfiable")])
def test_prove_takes_dimacs(saved, last, status):
    path = saved(f"p cnf 2 4\n1 2 0\n-1 2 0\n1 -2 0\n{last} 0\n", "small.CNF")
    assert f"% SZS status {status} for small" in CliRunner().invoke(main, ["prove", str(path)]).stdout
