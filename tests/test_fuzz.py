"""Good input, damaged at random. Each reader takes it or raises `LogicprobError`, and what it takes prints back.

FUZZ_ROUNDS=50000 makes a longer run.
"""

import os
import random
import re
import time
import tracemalloc

import pytest

import logicprob as lp
from logicprob.proving import prove, read_problem
from logicprob.syntax.script import read_lines

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 200))
ODD = [*"()[]{},.;:|&~!?=<>-+*/^#%$`'\"“\\\n\r\t\0 ", "\ufeff", "\u2028", "e\u0301", "٣", "²", "∀", "9" * 4400, "1e999"]

SENTENCE = 'forall x, y. P(x, f(y)) & ~(x + 2 <= S(y)) -> exists z (one_of(A, "b c", Q(z)) xor distinct(z, a, SS0))'
SCRIPT = """format 2  # saved
set theory ["compute +", "T(b)"]
set level 1
believe 0.2..1/2 P(x) given (Q(x) |
   R) for each x
observe f(a) = 3.
remember 4 times exists x. Q(x)
assume U(a)
lemma U(a) | R given U(a)
retract f(a) = 3
prob R given P(b)
end
"""
TPTP = """% about
fof(one, axiom-local, ![X]: (p(X) => ?[Y]: (q(X, Y) & Y != "a")), file('a.p', x), [note]).
cnf(2, hypothesis, p(`A) | ~ 'r s'(-1, X)). /* more */
fof(goal, conjecture, (p(`A) <~> $false) | ~ 'r s'(-1, 2)).
"""
DIMACS = "c about\np cnf 3 3\n1 -2 0\n2 3\n0\n-1 0\n%\n"
TABLE = 'Trees, in May\n\n,id,name,Tall,Bare,notes\n0,7,oak,yes,1,"a, b"\n1,8,"fir",no,,\n'


def damaged(text, rng):
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(pieces) + 1)
        new = rng.choice([[], [rng.choice(ODD)], rng.choices(pieces or ODD, k=rng.randint(1, 2))])
        pieces[start : start + rng.choice([0, 0, 1, 1, 2, 5, 40])] = new
    return "".join(pieces)


def read_sentence(path):
    sentence = lp.parse(path.read_text(encoding="utf-8"))
    return lambda: lp.parse(str(sentence)) is sentence


def read_script(path):
    reasoner = lp.Reasoner.load(path)
    return lambda: [line.said() for said in reasoner.said() for line in read_lines(str(said))] == reasoner.said()


def read_and_prove(path):
    proof = prove(read_problem(path), None, 30).proof

    def reads_back():
        path.with_suffix(".p").write_text(str(proof), encoding="utf-8")
        return lp.parse("false") in read_problem(path.with_suffix(".p")).axioms

    return lambda: proof is None or reads_back()


def read_table(path):
    reasoner = lp.Reasoner(discover=False)
    count = reasoner.observe_table(path)
    return lambda: count >= len(reasoner.said()) and all(lp.parse(str(s)) is s for _, s in reasoner.statements())


@pytest.mark.parametrize(
    ("name", "text", "read"),
    [
        ("sentence", SENTENCE, read_sentence),
        ("script.logic", SCRIPT, read_script),
        ("problem.p", TPTP, read_and_prove),
        ("problem.cnf", DIMACS, read_and_prove),
        ("table.csv", TABLE, read_table),
    ],
    ids=["sentences", "scripts", "TPTP", "DIMACS", "tables"],
)
def test_damaged_input_is_read_or_refused(tmp_path, name, text, read):
    rng, path, taken = random.Random(0), tmp_path / name, 0
    for _ in range(ROUNDS):
        path.write_bytes(damaged(text, rng).encode())
        try:
            prints_back = read(path)
        except lp.LogicprobError as error:
            assert str(error)
        else:
            assert prints_back(), path.read_bytes()
            taken += 1
    assert ROUNDS / 50 < taken < ROUNDS


@pytest.mark.parametrize(
    "text",
    [
        "A & " * 300_000,
        "for each " * 200_000 + "(",
        "“" * 1_100_000,
        '"\\' * 600_000,
        "(" * 20_000 + "A" + ")" * 20_000,
        f"P({'9' * 900_000})",
        f"one_of({'A, ' * 1000}B)",
    ],
    ids=["length", "for each", "curly quotes", "escapes", "brackets", "digits", "arguments"],
)
def test_a_line_past_a_limit_is_refused_quickly_and_in_little_memory(text):
    started = time.process_time()
    tracemalloc.start()
    try:
        with pytest.raises(lp.LimitExceeded):
            next(read_lines(f"believe 0.5 {text}")).said()
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert time.process_time() - started < 1 and peak < 100e6
