import random
import re
from functools import reduce
from operator import or_

import pytest
from click.testing import CliRunner

import logicprob as lp
from logicprob.proving import Problem, prove, read_problem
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
        ("fof(`Name, axiom-local, `P(`A, 'A')).", "\"'P'\"(\"'A'\", \"'A'\")"),
        ("fof(a, hypothesis-from(b, [c]), p, unknown).", "p"),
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
    assert list(map(str, read_problem(saved("include('two.ax', *).")).axioms)) == ["p", "q"]
    with pytest.raises(lp.LogicprobError, match="no such formula"):
        read_problem(saved("include('two.ax', [d])."))


@pytest.mark.parametrize(
    ("text", "status", "complaint"),
    [
        (
            "fof(a, axiom, p).\ntff(t, type, p: $o).",
            "Inappropriate",
            "line 2, column 1: TPTP's tff dialect is not supported",
        ),
        ("thf(t, axiom, p @ a).", "Inappropriate", "thf dialect"),
        ("fof(a, axiom, $less(1, 2)).", "Inappropriate", "$less is not supported"),
        ("fof(a, axiom, p(1.5)).", "Inappropriate", "only whole numbers"),
        ("fof(a, fi_domain, ![X]: X = a).", "Inappropriate", "the role fi_domain"),
        ("fof(a, axiom, p(X)).", "InputError", "X is unbound"),
        ("fof(a, axiom, p & q | r).", "InputError", "needs brackets"),
        ("fof(a, conjectur, p).", "InputError", "expected a role"),
        ("fof(a, axiom, ![X]: X).", "InputError", "expected a formula"),
        ("fof(a, axiom, p)", "InputError", "expected '.', found the end"),
        ("include('problem.p').", "InputError", "includes itself"),
    ],
)
def test_bad_files_are_refused(saved, text, status, complaint):
    result = CliRunner().invoke(main, ["prove", str(saved(text))])
    assert result.exit_code == 2 and complaint in result.stderr
    assert result.stdout == f"% SZS status {status} for problem\n"


def derivation(proof):
    """Each line's role, status and parents, by its name. No name may repeat, or be cited before its own line."""
    lines = {}
    for line in str(proof).splitlines():
        name, role = re.match(r"...\((.+?), (\w+), ", line).groups()
        status, parents = re.search(r"(?:status\((\w+)\)\], \[(.*)\]\))?\)\.$", line).groups()
        parents = parents.split(", ") if parents else []
        assert name not in lines and set(parents) <= lines.keys()
        lines[name] = role, status, parents
    return lines


def test_a_proof_starts_from_the_inputs_whatever_they_are_called(saved):
    text = "cnf(c2, axiom, ~r | s). cnf(c0, axiom, r). cnf(c0, axiom, ~s | t). cnf(c1, negated_conjecture, ~t)."
    lines = derivation(prove(read_problem(saved(text))).proof)
    leaves = {name for name, (_, _, parents) in lines.items() if not parents}
    assert len(leaves) == 4 and leaves > {"c0", "c1", "c2"} and lines["c1"][0] == "negated_conjecture"


def test_a_proof_negates_its_conjectures_and_tells_where_it_skolemises(saved):
    text = "fof(7, axiom, ?[X]: r(X)). fof(8, conjecture, ?[X]: r(X)). fof(negation, conjecture, 1 != 2)."
    lines = derivation(prove(read_problem(saved(text))).proof)
    assert lines["7"] == ("axiom", None, []) and lines["8"] == lines["negation"] == ("conjecture", None, [])
    assert ("negated_conjecture", "cth", ["8", "negation"]) in lines.values()
    assert ("plain", "esa", ["7"]) in lines.values()


def test_a_proof_s_formulas_read_back_as_they_were_given(saved):
    axiom = lp.parse("forall x. exists y. (r(x) xor ~~s(y)) & (x != y -> false | t) & (t <-> true) & (u & ~u)")
    proof = prove(Problem([axiom])).proof
    assert lp.equivalent(read_problem(saved(str(proof))).axioms[0], axiom)


def test_a_hard_sat_problem_stops_within_its_budget():
    rng = random.Random(0)
    literals = [lp.atom(f"p{n}") for n in range(60)]
    rows = [[atom if rng.random() < 0.5 else ~atom for atom in rng.sample(literals, 7)] for _ in range(5500)]
    result = prove(Problem([reduce(or_, row) for row in rows]), None, 700)
    assert result.status == "ResourceOut" and 700 < result.inferences < 1500 and result.seconds < 2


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
