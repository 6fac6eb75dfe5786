"""Horvitz and Klein's experiment, calibration on fresh problems, and the worth of knowing when to stop."""

import argparse
import random
import time

import numpy as np

from logicprob.proving.deliberation import Deliberator
from logicprob.proving.matrix import Search
from logicprob.proving.profiles import Profile, random_problems

ACTIONS = {"accept": (1, 0), "reject": (0, 1)}


def experiment():
    for presort in (False, True):
        batches = [Profile(Search(p, presort=presort) for p in random_problems(750, seed=seed)) for seed in range(10)]
        figures = np.array([(batch.prior, batch.survival(0.4), batch.posterior(0.4)) for batch in batches])
        shown = (f"{mean:.3f} (SD {sd:.3f})" for mean, sd in zip(figures.mean(0), figures.std(0, ddof=1), strict=True))
        print("  presort={}: prior {}, survival at 40% {}, posterior {}".format(presort, *shown), flush=True)


def calibration(name, beliefs, truths):
    """Over ten equal bins of belief, for the searches that had not finished."""
    beliefs, truths = np.array(beliefs), np.array(truths)
    bins = [(beliefs > low) & (beliefs <= low + 0.1) & (beliefs < 1) for low in np.arange(10) / 10]
    gaps = [(abs(beliefs[inside].mean() - truths[inside].mean()), inside.sum()) for inside in bins if inside.any()]
    mean = sum(gap * size for gap, size in gaps) / sum(size for _, size in gaps)
    worst = max(gap for gap, size in gaps if size >= 500)
    print(f"  calibration, {name}: mean gap {mean:.3f}, worst bin of 500 or more {worst:.3f}", flush=True)


def family(count, **shape):
    profile = Profile(map(Search, random_problems(count, seed=100, **shape)))
    fresh, rng = list(random_problems(count, seed=200, **shape)), random.Random(0)
    finished = [Search(problem) for problem in fresh]
    started = time.process_time()
    truths = [search.advance() for search in finished]
    rate = sum(search.steps for search in finished) / (time.process_time() - started)
    whole = np.mean([search.steps for search in finished])
    print(f"{shape}: prior {profile.prior:.3f}, {whole:.0f} steps to finish, {rate:,.0f} steps a second")

    plain = Profile(Search(problem, presort=False) for problem in random_problems(count, seed=100, **shape))
    searches = [Search(problem, presort=False) for problem in fresh]
    lasted = [(truth, k / 10) for s in searches for truth in [s.advance()] for k in range(10) if s.share >= k / 10]
    calibration("equation 3", [plain.posterior(share) for _, share in lasted], [truth for truth, _ in lasted])
    stops = {
        "stopped at random shares": lambda search, k: search.advance(share=(k + rng.random()) / 10),
        "stopped after random numbers of steps": lambda search, _: search.advance(steps=rng.uniform(0, whole / 2)),
    }
    for name, stop in stops.items():
        beliefs = []
        for search in map(Search, fresh):
            beliefs += [(stop(search, k), profile.belief(search))[1] for k in range(10)]
        calibration(name, beliefs, np.repeat(truths, 10))

    for price, deadline in [(0.1, np.inf), (0.2, np.inf), (0.3, np.inf), (0.4, np.inf), (0.3, round(2 * whole))]:
        deliberator = Deliberator(profile, ACTIONS, price / whole, deadline)

        def earned(decisions, cost=price / whole):
            pairs = zip(decisions, truths, strict=True)
            return np.array([ACTIONS[d.action][not truth] - cost * d.steps for d, truth in pairs])

        def utmost(search, deliberator=deliberator):
            search.advance(deliberator.deadline)
            return deliberator.act(search)

        ours, now, late = (
            earned(map(way, map(Search, fresh))) for way in (deliberator.decide, deliberator.act, utmost)
        )
        error = max((ours - other).std() for other in (now, late)) / count**0.5
        print(f"  a mean search costs {price}, deadline {deadline}: by value {ours.mean():.3f},", end=" ")
        print(f"at once {now.mean():.3f}, to the end {late.mean():.3f} (differences ± {error:.3f})", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=5000)
    count = parser.parse_args().problems
    print("Ten batches of 750 problems:")
    experiment()
    family(count, clauses=20, symbols=4)
    family(count, clauses=28, symbols=6)


if __name__ == "__main__":
    main()
