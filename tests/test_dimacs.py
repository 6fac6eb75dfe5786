import pytest

from logicprob import LogicprobError, parse
from logicprob.proving.dimacs import read_dimacs


def read(tmp_path, text):
    (tmp_path / "a.cnf").write_bytes(text.encode())
    return read_dimacs(tmp_path / "a.cnf")


@pytest.mark.parametrize(
    "text",
    [
        "c a comment\np cnf 3 2\n1 -2 0\n3 0\n",
        "p cnf 3  2 \n 1 -2 0\n3 0\n%\n0\n\n",
        "\ufeffP CNF\t3\t2\r\n1\r\nc between\r\n-2\r\n0 3",
    ],
)
def test_ways_of_writing_one_problem(tmp_path, text):
    assert read(tmp_path, text) == [parse("p1 | ~p2"), parse("p3")]


def test_the_empty_clause_is_false(tmp_path):
    assert read(tmp_path, "p cnf 1 2\n1 0\n0\n") == [parse("p1"), parse("false")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: expected the header"),
        ("c\np wcnf 1 1\n", "line 2: expected the header"),
        ("p cnf 2 1\n\n1 two 0\n", "line 3: .*'two'"),
        ("p cnf 2 1\n1 -3 0\n", "line 2: variable 3"),
        ("p cnf 2 2\n1 2 0\n", "line 1: .*2 clauses, but the file has 1"),
    ],
)
def test_errors_name_the_line(tmp_path, text, message):
    with pytest.raises(LogicprobError, match=message):
        read(tmp_path, text)
