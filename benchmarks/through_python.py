"""Runs a workload's input as the calls that a Python program would make."""

import sys
from importlib import import_module
from pathlib import Path

import logicprob as lp


def call(reasoner, command, rest):
    """Returns the reasoner to go on with."""
    if command == "set":
        name, value = rest.split()
        return reasoner.copy(**{name: int(value) if value.isdigit() else value})
    if command == "load" and not rest.endswith(".csv"):
        return lp.Reasoner.load(rest)
    if command in ("believe", "expect"):
        number, rest = rest.split(" ", 1)
        chance = float(number[:-1]) / 100 if number.endswith("%") else float(number)
    rest, _, each = rest.partition(" for each ")
    arguments = rest.split(" given ") if rest else []
    if command == "believe":
        reasoner.believe(arguments[0], chance, *arguments[1:], each=each)
    elif command == "expect":
        assert reasoner.prob(*arguments) == chance
    elif command in ("suggest", "think"):
        module, function = ("agents", "best_question") if command == "suggest" else ("proving", "think")
        getattr(import_module(f"logicprob.{module}"), function)(reasoner, *arguments)
    else:
        getattr(reasoner, "observe_table" if command == "load" else command)(*arguments)
    return reasoner


def prove(path):
    from logicprob import proving

    assert proving.prove(proving.read_problem(path)).status == "Theorem"


def estimate(path):
    from logicprob import heuristics

    heuristics.estimate(heuristics.Circuit.load(path), heuristics.Everything())


def run(path):
    reasoner = lp.Reasoner()
    for line in Path(path).read_text(encoding="utf-8").splitlines():
        command, _, rest = line.partition(" ")
        reasoner = call(reasoner, command, rest)


if __name__ == "__main__":
    {"run": run, "prove": prove, "estimate": estimate}[sys.argv[1]](sys.argv[2])
