"""FOLIO stories, with the premises assumed and again with them observed, one call for each premise.

The file has a JSON object on each line, with `premises`, `conclusion` and a `label` of True, False or Uncertain.
"""

import argparse
import json
import re
import time
from collections import Counter
from pathlib import Path

import logicprob as lp


def quoted(text):
    """A few of FOLIO's names hold a dot or a hyphen, or start with a digit."""
    odd = re.compile(r"[.-]|^\d+\D")
    return re.sub(r"[\w'][\w.'-]*", lambda name: f'"{name[0]}"' if odd.search(name[0]) else name[0], text)


def outcome(story, command, level):
    reasoner = lp.Reasoner(level=level)
    try:
        for premise in story["premises"]:
            getattr(reasoner, command)(quoted(premise))
        answer = {1: "True", 0: "False"}.get(reasoner.prob(quoted(story["conclusion"])), "Uncertain")
    except lp.LogicprobError:
        return "error"
    return "right" if answer == story["label"] else "proof missed" if answer == "Uncertain" else "wrong certainty"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", type=Path)
    parser.add_argument("--level", choices=["auto", "exact", "1"], default="auto")
    options = parser.parse_args()
    stories = [json.loads(line) for line in options.stories.read_text(encoding="utf-8").splitlines()]
    for command in ("assume", "observe"):
        outcomes, times = Counter(), []
        for story in stories:
            start = time.perf_counter()
            outcomes[outcome(story, command, 1 if options.level == "1" else options.level)] += 1
            times.append(time.perf_counter() - start)
        median, most, worst = (sorted(times)[int(share * (len(times) - 1))] for share in (0.5, 0.99, 1))
        print(f"{command}: {dict(outcomes)}; median {median * 1000:.0f} ms, 99% {most:.2f} s, worst {worst:.2f} s")


if __name__ == "__main__":
    main()
