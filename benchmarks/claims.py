"""Claims of arithmetic: log loss in bits, wrong certainties and time, by family.

Each file in the folder has a claim on each line: its name, `true` or `false`, the sentence, and then, separated by
semicolons, any definitions. `Prime` and `Divides` are defined here.
"""

import argparse
import math
import re
import statistics
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import logicprob as lp
from logicprob.arithmetic import assess

DEFINITIONS = (
    "forall x. Prime(x) <-> 1 < x & forall y, z. y * z = x -> y = 1 | z = 1",
    "forall d, n. Divides(d, n) <-> exists k. n = d * k",
)
BINS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97, 1)


class Score(NamedTuple):
    truth: bool
    probability: float
    settled: bool
    seconds: float

    @property
    def bits(self):
        right = self.probability if self.truth else 1 - self.probability
        return -math.log2(right) if right else math.inf


def score(row, effort, verbose):
    name, label, claim, more = row[:4]
    definitions = [*DEFINITIONS, *(more.split(";") if more.startswith("forall") else ())]
    sentence, premises = lp.canonical(claim), tuple(map(lp.parse, definitions))
    start = time.process_time()
    finding = assess(sentence, premises, effort)
    seconds = time.process_time() - start
    probability = 0.5 if finding is None else 1 / (1 + math.exp(min(-finding.log_odds, 700)))
    settled = finding is not None and finding.truth is not None
    result = Score(label == "true", float(finding.truth) if settled else probability, settled, seconds)
    if verbose:
        print(f"{name:20} {label:5} {result.probability:.3f} {seconds:.2f} s  {finding and finding.account}")
    return result


def report(name, scores):
    times = [each.seconds for each in scores]
    wrong = sum(each.settled and each.bits > 0 for each in scores)
    print(
        f"{name:14} {len(scores):4} claims, {sum(each.settled for each in scores):4} settled, {wrong} wrong, "
        f"{statistics.mean(each.bits for each in scores):.3f} bits, "
        f"mean {statistics.mean(times):.2f} s, worst {max(times):.2f} s"
    )


def calibration(scores):
    """For each band of probability among the unsettled claims: its mean, how many are true, and how many there are."""
    bands = [
        [each for each in scores if not each.settled and low < each.probability <= high] for low, high in pairwise(BINS)
    ]
    return [
        (statistics.mean(each.probability for each in band), sum(each.truth for each in band), len(band))
        for band in bands
        if band
    ]


def plot(curves, path):
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(figsize=(5, 4.2), layout="constrained")
    axes.plot([0, 1], [0, 1], color="lightgray")
    for effort, bands in curves.items():
        said, share = [band[0] for band in bands], [true / count for _, true, count in bands]
        axes.scatter(said, share, [12 * count**0.7 for *_, count in bands], alpha=0.6, label=f"effort {effort:g}")
    axes.set(xlabel="probability given", ylabel="share that are true", title="Unsettled claims; larger dots hold more")
    axes.legend(markerscale=0.6)
    figure.savefig(path, dpi=110)


def run(options, effort):
    everything = []
    for path in sorted(options.folder.glob("*.tsv")):
        rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
        families = defaultdict(list)
        for row in sorted(row for row in rows if re.search(options.only, f"{path.stem}/{row[0]}"))[:: options.every]:
            family = re.fullmatch(r"([a-z]+)_\d+", row[0])
            families[family[1] if family else ""].append(score(row, effort, options.verbose))
        for name in filter(None, families):
            report(f"  {name}", families[name])
        if scores := [each for family in families.values() for each in family]:
            report(path.stem, scores)
            everything += scores
    for said, true, count in (bands := calibration(everything)):
        print(f"given about {said:.3f}: {true} of {count} are true")
    return bands


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="a regular expression for FILE/NAME")
    parser.add_argument("--every", type=int, default=1, help="take every nth claim")
    parser.add_argument("--effort", type=float, nargs="+", default=[1], help="factors on the budgets, a run for each")
    parser.add_argument("--plot", type=Path, help="save a calibration plot here")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    curves = {effort: run(options, effort) for effort in options.effort}
    if options.plot:
        plot(curves, options.plot)


if __name__ == "__main__":
    main()
