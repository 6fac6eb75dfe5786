"""A saved file opens whole or not at all, and saving destroys nothing that is protected."""

import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

import logicprob as lp
from logicprob.shell.cli import main

RELEASED = Path(__file__).parent / "saved" / "0.1"
EXPECTED = json.loads((RELEASED / "expected.json").read_text())


@pytest.fixture
def saved(tmp_path):
    reasoner = lp.Reasoner()
    reasoner.observe("end", "Likes(zoë, ann)", "age(ann) = 34")
    reasoner.save(tmp_path / "saved.logic")
    return tmp_path / "saved.logic"


@pytest.mark.parametrize("name", EXPECTED)
def test_files_of_version_0_1_open_whole_and_can_be_saved_again(name, tmp_path):
    reasoner, answers = lp.Reasoner.load(RELEASED / name), EXPECTED[name]["answers"]
    assert len(reasoner.statements()) == EXPECTED[name]["statements"]
    assert {asked: reasoner.prob(asked) for asked in answers} == pytest.approx(answers, abs=1e-8)
    reasoner.save(tmp_path / name)
    again = lp.Reasoner.load(tmp_path / name)
    assert (again.said(), again.settings()) == (reasoner.said(), reasoner.settings())


def test_a_file_cut_off_anywhere_is_refused(saved):
    whole = saved.read_bytes()
    assert whole.startswith(b"format 2") and whole.endswith(b"\nend\n")
    for length in range(len(whole) - 1):
        saved.write_bytes(whole[:length])
        with pytest.raises(lp.LogicprobError):
            lp.Reasoner.load(saved)


def test_no_way_of_reading_takes_any_of_a_file_that_is_cut_off(saved):
    whole = saved.read_text()
    saved.write_text(cut := whole.replace("4\nend\n", "\nprob age(ann) = 3\n"))
    ways = [(["run", str(saved)], ""), ([], cut), ([], f"load {saved}"), (["run", "-"], cut + whole)]
    for arguments, typed in ways:
        result = CliRunner().invoke(main, arguments, input=typed)
        assert result.exit_code == 2 and ":11: this saved file was cut off" in result.stderr and not result.stdout


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text + "assume Extra\n",
        lambda text: text.replace("\nend", "\nassume Extra  # mine\n\nEnd.  # done").rstrip(),
        lambda text: "\ufeff# notes\r\n" + text.replace("observe end", "assume Extra").replace("\n", "\r\n"),
        lambda text: text.replace("format 2", "assume Extra"),
        lambda text: "assume ~Extra\n" + text + "assume (Extra &\n  end)",
    ],
)
def test_a_file_that_was_edited_loads(saved, edit):
    saved.write_bytes(edit(saved.read_text()).encode())
    assert lp.Reasoner.load(saved).prob("Extra & age(ann) = 34") == 1
    assert CliRunner().invoke(main, ["run", "-"], input=f"load {saved}\nexpect 1 Extra & age(ann) = 34").exit_code == 0


def test_a_read_only_file_is_not_replaced(saved):
    before = saved.read_bytes()
    saved.chmod(0o444)
    with pytest.raises(lp.LogicprobError, match="read-only"):
        lp.Reasoner().save(saved)
    assert saved.read_bytes() == before
    assert "read-only" in CliRunner().invoke(main, ["train", str(saved.parent), "--model", str(saved)]).stderr


def test_only_an_ordinary_file_is_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(lp.LogicprobError, match="not an ordinary file"):
        lp.Reasoner().save(pipe)
    assert pipe.is_fifo()
