import json
import re
import sys
from pathlib import Path
from unittest.mock import ANY

import pexpect
import pytest
from click.testing import CliRunner

from logicprob.shell.cli import DEMOS, main
from logicprob.syntax.printer import number

EXAMPLES = sorted((Path(__file__).parent.parent / "examples").glob("*.logic"))


def run(script, *options):
    return CliRunner().invoke(main, ["run", *options, "-"], input=script)


@pytest.mark.parametrize("level", ["auto", "1"])
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_examples_meet_their_expectations(path, level):
    script = path.read_text(encoding="utf-8")
    assert "\nexpect " in script
    assert run(f"set level {level}\n{script}").exit_code == 0


@pytest.mark.parametrize("name", DEMOS)
def test_demos_tell_a_story_and_plot_it(name, tmp_path):
    result = CliRunner().invoke(main, ["demo", name, "--plot", str(tmp_path / "plot.svg")])
    assert result.exit_code == 0
    assert "nothing yet" in result.output and "<svg" in (tmp_path / "plot.svg").read_text()
    if name == "arithmetic":
        surprise, bound = map(float, re.findall(r"(?:surprise:|allows) ([\d.]+\d)", result.output))
        assert surprise <= bound + 0.1


def test_what_was_learned_is_listed():
    facts = "".join(f"observe f({n}) = {n + 2} & Black(r{n})\n" for n in range(8))
    assert run(facts + "predict f(30)\nrates\nhypotheses").output.splitlines() == [
        ANY,
        "believe 0.975 Black(x) for each x",
        ANY,
        "P(forall x. Black(x)) = 0.7681",
    ]
    [answer] = map(json.loads, run(facts + "predict f(30)", "--json").output.splitlines())
    assert answer["sentence"] == "f(30)" and answer["value"]["32"] > 0.99


def test_answers_show_the_reading_and_the_method():
    result = run("ASSUME Rain → Wet.\nProb Wet given Rain  # surely\nprob ∀x P(x) ∧ ¬Rain & Rain\nprob Wet.")
    assert result.output.splitlines() == [
        "P(Wet given Rain) = 1  [proved]",
        "P((forall x. P(x)) & ~Rain & Rain) = 0  [refuted]",
        "P(Wet) = 0.75  [exact]",
    ]


def test_json():
    [answer] = map(json.loads, run('\nprob P("a#b") & B', "--json").output.splitlines())
    assert answer == {"line": 2, "command": "prob", "sentence": 'P("a#b") & B', "value": 0.25, "method": "exact"}


def test_a_setting_applies_to_what_was_already_said():
    assert run("observe n = 3\nset theory arithmetic\nexpect 1 n * n = 9").exit_code == 0


@pytest.mark.parametrize(
    ("script", "status", "message"),
    [
        ("expect 50% A\nexpect 0.2..0.3 A & B", 0, ""),
        ("expect 0.6..0.7 A\nprob B", 1, ""),
        ("expect 1 " + " | ".join(f"A{i}" for i in range(70)), 1, ""),
        ("observe A\nobserve ~A", 2, ":2: ~A contradicts"),
        ("prob A\n  prob A & & B", 2, ":2:12: expected a sentence"),
        ("asume A", 2, "expected a command"),
        ("set colour red", 2, "expected a setting"),
        ("expect 3 A", 2, "from 0 to 1"),
        ("prob A".encode("utf-16"), 2, "UTF-8"),
    ],
)
def test_exit_status(script, status, message):
    result = run(script)
    assert result.exit_code == status
    assert message in result.stderr


def test_a_script_as_windows_saves_it():
    clean = "observe A | B\nprob A\n"
    assert run(("\ufeff" + clean.replace("\n", "\r\n").replace(" ", "\u00a0")).encode()).output == run(clean).output


@pytest.mark.parametrize("value", [5e-324, 1e-9, 0.99994, 0.99996, 1 - 1e-9, 1 - 2**-53])
def test_nothing_is_rounded_to_certainty(value):
    assert number(value) not in ("0", "1")


def test_the_repl_in_a_terminal():
    repl = pexpect.spawn(sys.executable, ["-m", "logicprob"], encoding="utf-8", timeout=30)
    repl.expect("help")
    for typed, shown in [("help", "retract"), ("observe A &", "expected"), ("observe A", "> "), ("prob A", "proved")]:
        repl.sendline(typed)
        repl.expect(shown)
    repl.sendline("quit")
    repl.expect(pexpect.EOF)
    repl.close()
    assert repl.exitstatus == 0
