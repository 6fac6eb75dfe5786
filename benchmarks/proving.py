"""The prover on TPTP problems of known status, and on MPTP theorems with and without learned guidance.

DATA holds tptp/, with each problem's status and group in index.tsv, and mptp/bushy-half.tar.xz.
All limits are processor time. E is run too if `eprover` is on the path.
"""

import argparse
import csv
import random
import shutil
import subprocess
import tarfile
import tempfile
import time
from pathlib import Path

from joblib import Parallel, delayed, parallel_config

from logicprob.proving import prove, read_problem
from logicprob.proving.fitting import fit
from logicprob.proving.models import booster
from logicprob.proving.outlook import FACTOR
from logicprob.proving.training import training

MEANING = {
    "Theorem": "theorem",
    "ContradictoryAxioms": "theorem",
    "Unsatisfiable": "refuted",
    "CounterSatisfiable": "no theorem",
    "Satisfiable": "has a model",
}


def attempt(path, seconds, model=None):
    """The status, the time with reading included, and the chance of a proof with more."""
    if model is not None:
        booster(model.trees)
    started = time.process_time()
    problem = read_problem(path)
    reading = time.process_time() - started
    result = prove(problem, max(0, seconds - reading), model=model)
    return result.status, reading + result.seconds, result.chance


def attempts(paths, seconds, model=None):
    return Parallel()(delayed(attempt)(path, seconds, model) for path in paths)


def e_proves(path, seconds):
    command = ["eprover", "--auto", "--silent", f"--cpu-limit={seconds}", str(path)]
    output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return "SZS status Theorem" in output or "SZS status ContradictoryAxioms" in output


def share(label, proved):
    print(f"  {label}: {sum(proved)} of {len(proved)} ({sum(proved) / len(proved):.1%})", flush=True)
    return sum(proved)


def tptp(folder):
    with (folder / "index.tsv").open() as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    found = [MEANING.get(status) for status, _, _ in attempts([folder / row["file"] for row in rows], 5)]
    known = [MEANING[row["status"]] for row in rows]
    print("TPTP, 5 s each")
    share("wrong", [ours not in (None, right) for ours, right in zip(found, known, strict=True)])
    share("settled", [ours is not None for ours in found])
    pelletier = [i for i, row in enumerate(rows) if row["group"] == "pelletier" and known[i] in ("theorem", "refuted")]
    share("Pelletier theorems proved", [found[i] == known[i] for i in pelletier])
    print("  open:", *(row["file"] for row, ours in zip(rows, found, strict=True) if ours is None), flush=True)


def proved(results):
    return [MEANING.get(status) == "theorem" for status, _, _ in results]


def calibration(paths, results, seconds, model):
    """Stop each long search early, and compare the chance that it gives with what the full search did."""
    long = [i for i, (_, taken, _) in enumerate(results) if taken > seconds / FACTOR]
    early, outcomes = attempts([paths[i] for i in long], seconds / FACTOR, model), proved(results)
    pairs = sorted((chance, outcomes[i]) for i, (_, _, chance) in zip(long, early, strict=True) if chance is not None)
    for label, half in ("less", pairs[: len(pairs) // 2]), ("more", pairs[len(pairs) // 2 :]):
        expected, came = sum(chance for chance, _ in half), sum(outcome for _, outcome in half)
        print(f"  the {len(half)} {label} hopeful unfinished searches: {expected:.1f} proofs expected, {came} found")


def mptp(paths, options):
    random.Random(0).shuffle(paths)
    unseen, seen = paths[: options.test], paths[options.test :][: options.train]
    print(f"MPTP: training on {len(seen)}, for {options.rounds} rounds of {options.train_seconds:g} s each")
    for progress in training([read_problem(path) for path in seen], options.train_seconds, options.rounds):
        print(
            f"  round {progress.round}: {progress.proved} of {progress.tried}, {len(progress.lessons)} in all",
            flush=True,
        )
    if options.save:
        progress.model.save(options.save)
    print(f"MPTP: {len(unseen)} unseen theorems, {options.seconds} s each")
    results = attempts(unseen, options.seconds, progress.model)
    guided = share("guided", proved(results))
    unguided = share("unguided", proved(attempts(unseen, options.seconds)))
    print(f"  guidance adds {guided / max(unguided, 1) - 1:.1%}")
    calibration(unseen, results, options.seconds, progress.model)
    share("guided without watchlists", proved(attempts(unseen, options.seconds, fit(progress.lessons, watchlists=0))))
    if shutil.which("eprover"):
        share("E", Parallel()(delayed(e_proves)(path, options.seconds) for path in unseen))
    else:
        print("  E: not installed")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["tptp", "mptp"])
    parser.add_argument("--test", type=int, default=200, help="theorems held out")
    parser.add_argument("--train", type=int, help="theorems trained on (default: all the rest)")
    parser.add_argument("--seconds", type=int, default=3, help="for each held-out theorem")
    parser.add_argument("--train-seconds", type=float, default=1)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--save", type=Path, help="keep the model in this file")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    with parallel_config(n_jobs=options.jobs), tempfile.TemporaryDirectory() as folder:
        if options.only != "mptp":
            tptp(options.data / "tptp")
        if options.only != "tptp":
            with tarfile.open(options.data / "mptp" / "bushy-half.tar.xz") as archive:
                archive.extractall(folder, filter="data")
            mptp(sorted(Path(folder).rglob("*.p")), options)


if __name__ == "__main__":
    main()
