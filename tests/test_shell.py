import json
import random
import re
from contextlib import suppress
from pathlib import Path
from unittest.mock import ANY

import pytest
from click.testing import CliRunner

import logicprob as lp
from logicprob.shell.cli import DEMOS, main
from logicprob.shell.conversation import Conversation
from logicprob.shell.display import as_text
from logicprob.shell.help import EXAMPLES as EXAMPLES_IN_HELP
from logicprob.shell.hints import hints
from logicprob.syntax.printer import number
from logicprob.syntax.script import COMMANDS, read_lines

EXAMPLES = sorted((Path(__file__).parent.parent / "examples").glob("*.logic"))
RELAXED = (
    "diagnosis",
    "dice",
    "monty_hall",
    "ravens",
)  # the others count solutions, which the relaxation only estimates


def run(script, *options):
    return CliRunner().invoke(main, ["run", *options, "-"], input=script)


@pytest.mark.parametrize(
    ("path", "level"),
    [(path, "auto") for path in EXAMPLES] + [(path, "1") for path in EXAMPLES if path.stem in RELAXED],
    ids=lambda value: getattr(value, "stem", value),
)
def test_examples_meet_their_expectations(path, level):
    script = path.read_text(encoding="utf-8")
    assert "\nexpect " in script
    assert run(f"set level {level}\n{script}").exit_code == 0


@pytest.mark.parametrize("name", DEMOS)
def test_demos_tell_a_story_and_plot_it(name, tmp_path):
    result = CliRunner().invoke(main, ["demo", name, "--plot", str(tmp_path / "plot.svg")])
    assert result.exit_code == 0
    assert len(result.output.splitlines()) > 5 and "<svg" in (tmp_path / "plot.svg").read_text()
    if name == "conjectures":
        beliefs = re.findall(r"\((true|false|open)\): (\S+)", result.output)
        assert len(beliefs) == 12 and all(float(p) == 0 if kind == "false" else float(p) > 0.9 for kind, p in beliefs)
    if name == "arithmetic":
        surprise, bound = map(float, re.findall(r"(?:surprise:|allows) ([\d.]+\d)", result.output))
        assert surprise <= bound + 0.1


def test_what_was_learned_is_listed():
    facts = "".join(f"observe f({n}) = {n + 2} & Black(r{n})\n" for n in range(8))
    assert run(facts + "predict f(30)\nrates\nhypotheses").output.splitlines() == [
        ANY,
        "believe 0.9774 Black(x) for each x",
        ANY,
        "P(forall x. Black(x)) = 0.7743",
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
        ("observe A\nobserve ~A", 2, ":2:1: ~A contradicts"),
        ("prob A\n  prob A & & B", 2, ":2:12: expected a sentence"),
        ("prob (A &\n  & B)", 2, ":2:3: expected a sentence"),
        ("prob (A & B\nprob A", 2, ":1:12: expected"),
        ("believe 0.99999999999999999999 A\nobserve ~A", 0, ""),
        ("believe 0.5 A for each x", 2, "x is not in it"),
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


def talk(text):
    return CliRunner().invoke(main, [], input=text).output


@pytest.mark.parametrize("example", sorted({text for texts in EXAMPLES_IN_HELP.values() for text in texts}))
def test_help_tells_the_truth(example):
    shown = [line[2:] for line in example.splitlines() if line.startswith("  ")]
    if typed := [line[2:] for line in shown if line.startswith("> ")]:
        assert run("\n".join(typed)).output.splitlines() == [line for line in shown if not line.startswith("> ")]
    assert example in "".join(talk(f"help {topic}") for topic in EXAMPLES_IN_HELP)


def test_the_whole_language():
    script = """
        assume forall x. Penguin(x) -> Bird(x)
        assume Penguin(pingu) & ~Bird(rex)
        believe 30% Rain
        believe 0.2..1/2 Wet given (~Rain   # it may go on
                                    & true)
        Believe 90 % Sings(x) given Bird(x) FOR EACH x.
        prob Sings(x) given Bird(x) for each x
        bounds Wet
        explain Bird(pingu)
        retract Sings(y)
        expect 0.5 Sings(pingu)
    """
    answers = [json.loads(line) for line in run(script, "--json").stdout.splitlines()]
    assert [(a["line"], a["command"], a["sentence"], a["value"]) for a in answers] == [
        (8, "prob", "Sings(pingu) given Bird(pingu)", pytest.approx(0.9)),
        (9, "bounds", "Wet", [0.14, 0.65]),
        (10, "explain", "Bird(pingu)", 1),
        (12, "expect", "Sings(pingu)", 0.5),
    ]


def test_undo_list_and_watch():
    said = talk("watch B\nassume A -> B\nset level 2\nassume A\nassume ~B\nundo\nunwatch\nlist\nundo\nundo\nundo")
    assert re.findall(r"P\(B\) = (\S+)", said) == ["0.5", "0.75", "0.75", "1", "0.75"]
    assert "set level 2\nassume A -> B\nundid: set level 2" in said and "nothing to undo" in said


def test_an_observation_tells_its_surprise_and_what_it_moved():
    said = talk("set discover false\nconsider forall x. P(x)\nconsider forall x. Q(x)\nobserve ~P(a)")
    assert said.splitlines() == ["surprise 1.35 bits (it had probability 0.3918)", "  forall x. P(x)   0.2163 → 0"]


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("observe Man(socrates)\nprob Man(socrats)", "did you mean socrates?"),
        ("assume Wet\nobserve wet", "did you mean Wet?"),
        ("observe Loves(a, b)\nprob Loves(a)", "had 2 arguments"),
        ("prob 2 < 3", "set theory arithmetic"),
        ("observe Heads\nobserve Heads", "Heads(second)"),
        ("prob Wet | Rain", "prob Wet given Rain"),
        ("observe Black(raven1)\nprob Black(raven2) & Cat(a) & Car(b)", None),
        ("set theory arithmetic\nprob 2 < 3", None),
    ],
)
def test_hints(typed, hint):
    assert hint in talk(typed) if hint else "hint" not in talk(typed)


def test_scripts_load_from_their_own_folder_whole_or_not_at_all(tmp_path):
    (tmp_path / "facts.csv").write_text("name,Bird\ntweety,yes\n")
    (tmp_path / "good.logic").write_text("load facts.csv\nexpect 1 Bird(tweety)\n")
    (tmp_path / "bad.logic").write_text("assume A\nload bad.logic\n")
    assert CliRunner().invoke(main, ["run", str(tmp_path / "good.logic")]).exit_code == 0
    said = talk(f"load {tmp_path}/bad.logic\nlist")
    assert "bad.logic:2:1: " in said and "loads itself" in said and "nothing has been said" in said


def test_only_logicprob_errors_come_out_of_any_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = "A B P(a) P(x) f(a) x y 0 1 0.5 1/0 1e999 50% .. ( ) ( ) ~ & | -> <-> = < + ^ forall exists . , given"
    words = [
        *words.split(),
        "for each",
        "one_of(",
        '"',
        "“",
        "\\",
        "#",
        "\0",
        "\ud800",
        "٣",
        "{",
        "[",
        "level",
        "theory",
    ]
    rng, session, accepted = random.Random(0), Conversation(), 0
    for _ in range(3000):
        text = " ".join([rng.choice(COMMANDS), *rng.choices(words, k=rng.randint(0, 5))])
        with suppress(lp.LogicprobError):
            for line in read_lines(text):
                hints(session.reasoner, line)
                accepted += all(as_text(reply) for reply in session.run(line))
    assert accepted > 200
