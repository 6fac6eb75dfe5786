"""Stated probabilities at scale, beside ProbLog if it is installed, and on Bayesian networks if a folder is given."""

import argparse
import json
import re
import subprocess
import sys
import time
from importlib.util import find_spec
from itertools import permutations
from pathlib import Path

import logicprob as lp

SEEN = {"p0": True, "p1": True, "p2": False}


def smokers(people, **settings):
    reasoner = lp.Reasoner(**settings)
    for first, second in permutations(range(people), 2):
        reasoner.believe(f"Smokes(p{first})", 0.8, given=f"Smokes(p{second})")
    for name, smokes in SEEN.items():
        reasoner.observe("~" * (not smokes) + f"Smokes({name})")
    return reasoner.answer("Smokes(p3)")


def smokers_in_problog(people, seconds):
    """Its usual model, which is causal: each person may start by stress, or be started by each smoker."""
    program = [f"person(p{number})." for number in range(people)]
    program += ["0.3::smokes(X) :- person(X).", "0.2::smokes(X) :- person(X), person(Y), X \\= Y, smokes(Y)."]
    program += [f"evidence(smokes({name}), {str(smokes).lower()})." for name, smokes in SEEN.items()]
    command = ["timeout", str(seconds), sys.executable, "-m", "problog", "-"]
    result = subprocess.run(command, input="\n".join([*program, "query(smokes(p3))."]), capture_output=True, text=True)
    return result.stdout.split()[-1] if result.returncode == 0 else "no answer"


def chain(links):
    reasoner = lp.Reasoner()
    reasoner.believe("A0", 0.99)
    for link in range(links):
        reasoner.believe(f"A{link} -> A{link + 1}", 0.999)
    return reasoner.bounds(f"A{links}")


def network(path):
    """A reasoner that believes the tables of a BIF file whose variables have two values, and a way to name those."""
    text = path.read_text(encoding="utf-8")
    first = dict(re.findall(r"variable (\w+) \{[^{]*\{ (\w+),", text))

    def literal(name, value):
        return "~" * (value != first[name]) + name

    reasoner = lp.Reasoner()
    for name, parents, rows in re.findall(r"probability \( (\w+) \|?([^)]*)\) \{([^}]*)\}", text):
        for case, chance in re.findall(r"(?:table|\(([^)]*)\)) ([\d.e-]+),", rows):
            given = " & ".join(map(literal, re.findall(r"\w+", parents), re.findall(r"\w+", case)))
            reasoner.believe(name, float(chance), given=given or None)
    return reasoner, literal


def worst_network_error(folder):
    errors = []
    for question in map(json.loads, (folder / "answers.jsonl").read_text(encoding="utf-8").splitlines()):
        reasoner, literal = network(folder / question["file"])
        reasoner.observe(*(literal(*pair) for pair in question["evidence"].items()))
        asked = " & ".join(literal(*pair) for pair in question["query"].items())
        errors.append(abs(reasoner.prob(asked) - question["answer"]))
    return f"{max(errors):.0e} over {len(errors)} answers"


def report(label, call, *args, **settings):
    start = time.perf_counter()
    result = call(*args, **settings)
    print(f"{label}: {result[:2] if isinstance(result, tuple) else result}, in {time.perf_counter() - start:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="?", type=Path, help="a folder of BIF files, with answers.jsonl")
    parser.add_argument("--seconds", type=int, default=60, help="that ProbLog is given")
    options = parser.parse_args()
    report("30 smokers, imports included", smokers, 30)
    for level in ("exact", 1):
        report("10 smokers", smokers, 10, level=level)
    report("bounds on a chain of 100", chain, 100)
    if options.networks:
        report("the worst error on the networks", worst_network_error, options.networks)
    for people in (5, 7, 10) if find_spec("problog") else ():
        report(f"{people} smokers in ProbLog", smokers_in_problog, people, options.seconds)


if __name__ == "__main__":
    main()
