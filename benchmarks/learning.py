"""Discovery with default settings, over many seeds: accuracy, surprise and time."""

import argparse
import random
import time
from math import log2
from statistics import median

import logicprob as lp


def literal(true, atom):
    return atom if true else f"~{atom}"


def observing(facts):
    """The reasoner, its total surprise, and the seconds that it took."""
    reasoner, start = lp.Reasoner(), time.perf_counter()
    bits = -sum(log2(reasoner.observe(fact)) for fact in facts)
    return reasoner, bits, time.perf_counter() - start


def written(a, sign, b, error=0):
    return f"{a} {sign} {b} = {(a + b if sign == '+' else a * b) + error}"


def arithmetic(rng):
    facts = [(a, sign, b) for a in range(10) for b in range(10) for sign in "+*"]
    rng.shuffle(facts)
    larger = [(rng.randint(10, top), sign, rng.randint(0, top)) for sign, top in [("+", 20), ("*", 12)] * 15]

    def share(reasoner, unseen, least):
        return sum(reasoner.prob(written(*fact)) >= least for fact in unseen) / len(unseen)

    reasoner, _, _ = observing(written(*fact) for fact in facts[:60])
    yield "60 facts: share of unseen ones at 0.9", share(reasoner, facts[60:130] + larger, 0.9)
    yield "60 facts: P(addition is commutative)", reasoner.prob("forall x, y. x + y = y + x")
    _, bits, seconds = observing(written(*fact) for fact in facts[:150])
    yield from [("150 facts: bits", bits), ("150 facts: seconds", seconds)]
    wrong = rng.choice([fact for fact in facts[:150] if fact[1] == "+"])
    reasoner, _, _ = observing(written(*fact, error=fact == wrong) for fact in facts[:150])
    yield "150 facts, one wrong: share of unseen ones at 0.8", share(reasoner, facts[150:] + larger, 0.8)


def table(rng):
    facts = []
    for row in range(100):
        values = [rng.random() < 0.5 for _ in range(30)]
        values[2] |= values[0] and values[1]
        facts += [literal(value, f"P{column}(i{row})") for column, value in enumerate(values)]
    reasoner, _, seconds = observing(facts)
    planted = "forall x. P0(x) & P1(x) -> P2(x)"
    found = {lp.canonical(said): probability for said, probability in reasoner.hypotheses()}
    yield "30 × 100 table: seconds", seconds
    yield "30 × 100 table: the planted rule, as listed", found.pop(lp.canonical(planted), 0)
    yield "30 × 100 table: P(C given A & B)", reasoner.prob("P2(new)", given="P0(new) & P1(new)")
    yield "30 × 100 table: other rules listed", len(found)


def noise(rng):
    yield "200 coin flips: bits", observing(literal(rng.random() < 0.5, f"Heads({i})") for i in range(200))[1]
    reasoner, _, _ = observing(f"g({i // 7}, {i % 7}) = {rng.randrange(10)}" for i in range(49))
    yield "random function table: laws listed", len(reasoner.hypotheses())


def stream(rng):
    reasoner, times = lp.Reasoner(), [time.perf_counter()]
    for i in range(2000):
        reasoner.observe(literal(rng.random() < 0.7, f"Black(r{i})"))
        reasoner.prob("Black(next)")
        times.append(time.perf_counter())
    yield "2,000 observations and queries: seconds", times[-1] - times[0]
    yield "the same: last 500 against first 500", (times[-1] - times[-501]) / (times[500] - times[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    seeds = range(parser.parse_args().seeds)
    for trial in (arithmetic, table, noise, stream):
        runs = [dict(trial(random.Random(seed))) for seed in seeds]
        for name in runs[0]:
            figures = [run[name] for run in runs]
            summary = [median(figures), sum(figures) / len(figures), min(figures), max(figures)]
            print("{}: median {:.3g}, mean {:.3g}, from {:.3g} to {:.3g}".format(name, *summary), flush=True)


if __name__ == "__main__":
    main()
