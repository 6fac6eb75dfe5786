"""The REPL as a person meets it, in a real terminal."""

import os
import re
import sys

import pexpect
import pytest

COLOUR = re.compile(r"\x1b\[(?:\d+;)*[39][1-7](?:;\d+)*m")


@pytest.fixture
def start(tmp_path):
    def spawned(**variables):
        env = os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "TERM": "xterm", "NO_COLOR": ""} | variables
        env["PROMPT_TOOLKIT_NO_CPR"] = "1"
        repl = pexpect.spawn(sys.executable, ["-m", "logicprob"], encoding="utf-8", timeout=60, env=env, cwd=tmp_path)
        repl.delaybeforesend = None
        repl.expect("help")
        return repl

    return spawned


def say(repl, keys, shown):
    """Returns all that appeared up to it."""
    repl.expect_exact("\x1b[?2004h")  # the prompt is ready for keys
    repl.send(keys)
    repl.expect_exact(shown)
    return repl.before + repl.after


def leave(repl):
    say(repl, "quit\r", "quit")
    repl.expect(pexpect.EOF)
    repl.close()
    assert repl.exitstatus == 0


def test_errors_brackets_colour_and_history(start):
    repl = start()
    say(repl, "observe A &\r", "expected")
    say(repl, "observe (A &\rB)\r", "surprise 2 bits")
    assert COLOUR.search(say(repl, "prob B\r", "[proved]"))
    leave(repl)
    repl = start(NO_COLOR="1")
    assert not COLOUR.search(say(repl, "\x1b[A\x1b[A\r", "P(B) = 0.5"))
    leave(repl)


def test_completion_and_interrupting_a_slow_step(start):
    repl = start()
    say(repl, "observe Mortal(socrates)\r", "surprise")
    say(repl, "pro\t", "b")
    for keys, shown in [(" Mor\t", "tal"), ("(so\t", "crates"), (")\r", "[proved]")]:
        repl.send(keys)
        repl.expect_exact(shown)
    pigeons = [" | ".join(f"P{p}_{h}" for h in range(11)) for p in range(12)]
    pigeons += [f"one_of({', '.join(f'P{p}_{h}' for p in range(12))})" for h in range(11)]
    with open(os.path.join(repl.cwd, "slow.logic"), "w") as script:
        script.write("assume Half\n" + f"prob ({') & ('.join(pigeons)})\n" * 100)
    say(repl, "load slow.logic\r", "working on load")
    repl.sendintr()
    repl.expect("nothing was lost")
    assert "Half" not in say(repl, "list\r", "observe Mortal(socrates)")
    say(repl, "prob Half\r", "= 0.5")
    leave(repl)
