"""Runs a workload's script as the calls that a Python program would make."""

import sys
from pathlib import Path

import logicprob as lp


def call(reasoner, command, rest):
    """Returns the reasoner to go on with."""
    if command == "set":
        return reasoner.copy(**dict([rest.split()]))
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
    else:
        getattr(reasoner, "observe_table" if command == "load" else command)(*arguments)
    return reasoner


def main(path):
    reasoner = lp.Reasoner()
    for line in Path(path).read_text(encoding="utf-8").splitlines():
        command, _, rest = line.partition(" ")
        reasoner = call(reasoner, command, rest)


if __name__ == "__main__":
    main(sys.argv[1])
