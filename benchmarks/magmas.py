"""Implications between laws of magmas: how many are settled, how fast, and the log loss in bits.

The folder has `equations.txt`, with a law on each line, and files of pairs: the premise's line, the conclusion's
line, and `true` or `false`. With --eprover, E is run on the same pairs.
"""

import argparse
import math
import re
import statistics
import subprocess
import time
from pathlib import Path

import logicprob as lp
from logicprob.proving.portfolio import settle


def as_sentence(law):
    return lp.parse(f"forall {', '.join(dict.fromkeys(re.findall('[a-z]', law)))}. {law.replace('◇', '*')}")


def as_tptp(term):
    if term.op == "variable":
        return term.name.upper()
    parts = [as_tptp(arg) for arg in term.args]
    shapes = {"forall": f"![{str(term.name).upper()}]: ({{}})", "equals": "{} = {}", "apply": "m({}, {})"}
    return shapes[term.op].format(*parts)


def by_settle(premise, conclusion, effort):
    outcome = settle((premise,), conclusion, effort)
    return 1 / (1 + math.exp(-outcome.log_odds)) if outcome.follows is None else float(outcome.follows)


def by_eprover(premise, conclusion):
    problem = f"fof(premise, axiom, {as_tptp(premise)}).\nfof(goal, conjecture, {as_tptp(conclusion)}).\n"
    command = ["eprover", "--auto", "--silent", "--cpu-limit=1"]
    output = subprocess.run(command, input=problem, capture_output=True, text=True).stdout
    status = re.search(r"SZS status (\w+)", output)
    return {"Theorem": 1.0, "CounterSatisfiable": 0.0}.get(status and status[1], 0.5)


def report(name, pairs, method):
    answers, times = [], []
    for premise, conclusion, truth in pairs:
        start = time.perf_counter()
        probability = method(premise, conclusion)
        times.append(time.perf_counter() - start)
        answers.append((probability if truth else 1 - probability, truth))
    right = [truth for share, truth in answers if share == 1]
    bits = statistics.mean(-math.log2(share) if share else math.inf for share, _ in answers)
    print(
        f"{name}: settled {len(right)} of {len(pairs)} ({sum(right)} of {sum(truth for *_, truth in pairs)} true), "
        f"{sum(share == 0 for share, _ in answers)} wrong, {bits:.4f} bits, "
        f"median {1000 * statistics.median(times):.1f} ms, worst {max(times):.2f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every nth pair")
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--eprover", action="store_true", help="also run E, for a second on each pair")
    options = parser.parse_args()
    laws = (options.folder / "equations.txt").read_text(encoding="utf-8").splitlines()
    for path in sorted(options.folder.glob("*.tsv")):
        rows = [line.split() for line in path.read_text(encoding="utf-8").splitlines()][:: options.every]
        pairs = [
            (as_sentence(laws[int(a) - 1]), as_sentence(laws[int(b) - 1]), truth == "true") for a, b, truth in rows
        ]
        report(path.stem, pairs, lambda premise, conclusion: by_settle(premise, conclusion, options.effort))
        if options.eprover:
            report(f"{path.stem}, by E", pairs, by_eprover)


if __name__ == "__main__":
    main()
