"""Ctrl-C inside the libraries that catch it themselves. A real signal goes to a child, since a fault would crash it."""

import signal
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

from logicprob import Reasoner
from logicprob.shell.cli import main
from logicprob.shell.interrupts import interruptible

SAT = """
from itertools import combinations
from logicprob.proving import Problem, prove

somewhere = [" | ".join(f"P{p}_{h}" for h in range(12)) for p in range(13)]
apart = [f"~P{p}_{h} | ~P{q}_{h}" for h in range(12) for p, q in combinations(range(13), 2)]
problem = Problem(somewhere + apart)

def slow():
    print("started", flush=True)
    prove(problem, 20)
"""

SCS = """
import numpy as np, scs
from logicprob.solvers import reference
from logicprob.solvers.problem import Problem

def announced(*args, solve=scs.solve, **options):
    print("started", flush=True)
    return solve(*args, **options)

scs.solve, reference.ACCURACY = announced, 1e-300
middle = np.cov(np.random.default_rng(0).random((8, 20)))

def slow():
    reference.solve(Problem(linear=np.eye(8), lower=middle - 0.01, upper=middle + 0.01, penalty=100.0))
"""

TWICE = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
for _ in range(2):
    try:
        slow()
    except KeyboardInterrupt:
        print("stopped", flush=True)
"""


@pytest.mark.parametrize("work", [SAT, SCS], ids=["python-sat", "SCS"])
def test_ctrl_c_raises_promptly_and_can_be_pressed_again(work):
    with subprocess.Popen([sys.executable, "-c", work + TWICE], stdout=subprocess.PIPE, text=True) as child:
        for _ in range(2):
            assert "started\n" in child.stdout
            time.sleep(0.3)
            child.send_signal(signal.SIGINT)
            sent = time.monotonic()
            assert "stopped\n" in child.stdout and time.monotonic() - sent < 3
    assert child.returncode == 0


def test_in_the_repl_a_second_ctrl_c_spares_the_clearing_up(monkeypatch):
    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)
    usual, done = signal.getsignal(signal.SIGINT), []
    try:
        for _ in range(2):
            with pytest.raises(KeyboardInterrupt), interruptible():
                try:
                    signal.raise_signal(signal.SIGINT)
                    done.append("the command")
                finally:
                    signal.raise_signal(signal.SIGINT)
                    done.append("clearing up")
            signal.raise_signal(signal.SIGINT)  # between commands
    finally:
        signal.signal(signal.SIGINT, usual)
    assert done == ["clearing up"] * 2


def test_an_interrupted_script_does_not_look_like_a_failed_expectation(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Reasoner, "answer", interrupted)
    assert CliRunner().invoke(main, ["run", "-"], input="expect 1 A").exit_code == 130
