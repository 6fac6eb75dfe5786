"""How long the REPL takes to show its prompt, and to answer each line of an ordinary conversation."""

import argparse
from contextlib import chdir
from statistics import median
from tempfile import TemporaryDirectory

from everything import converse

LINES = [
    "assume forall x. Raven(x) -> Bird(x)",
    "assume forall x. Penguin(x) -> Bird(x) & ~Flies(x)",
    "consider forall x. Raven(x) -> Black(x)",
    "watch Black(next) given Raven(next)",
    *(f"observe Raven(r{n}) & Black(r{n})" for n in range(8)),
    *(f"observe ~Raven(s{n}) & ~Black(s{n})" for n in range(3)),
    "observe Penguin(pingu)",
    "prob Flies(pingu)",
    "explain Flies(pingu)",
    "hypotheses",
    "rates",
    "believe 0.3 Rain",
    "believe 0.9 Wet given Rain",
    "believe 0.1..0.2 Wet given ~Rain",
    "observe Wet",
    "prob Rain",
    "bounds Rain",
    "explain Rain",
    "retract Wet",
    "undo",
    "list",
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pause", type=float, default=1, help="seconds before each line, as a person takes to type")
    with TemporaryDirectory() as folder, chdir(folder):
        prompt, *times = converse(LINES, 120, parser.parse_args().pause)
    print(f"the prompt: {prompt:.2f} s; {len(times)} lines: median {median(times):.3f} s; the slowest:")
    for seconds, line in sorted(zip(times, LINES, strict=True), reverse=True)[:3]:
        print(f"  {seconds:.3f} s  {line}")


if __name__ == "__main__":
    main()
