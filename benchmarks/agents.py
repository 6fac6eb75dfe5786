"""Choosing questions against asking at random, patience against greed, and the cost of limited memory."""

import argparse
import gc
import random
import sys
import time
from functools import cache
from itertools import count, islice, product
from statistics import mean

import logicprob as lp
from logicprob.agents import GreedyLearner, PatientLearner

SURE = 0.95
COMPARED = 300  # observations; beyond these, full memory is slow on function values
FEATURES = ("Red", "Big", "Round", "Heavy", "Shiny")
NUMBER_RULES = {
    **{f"Times{k}": lambda n, k=k: n % k == 0 for k in (2, 3, 4, 5, 6, 7, 10)},
    **{f"EndsIn{k}": lambda n, k=k: n % 10 == k for k in (1, 2, 5)},
    "Odd": lambda n: n % 2 == 1,
    "Square": lambda n: round(n**0.5) ** 2 == n,
    "Cube": lambda n: round(n ** (1 / 3)) ** 3 == n,
    "PowerOf2": lambda n: n.bit_count() == 1,
    "PowerOf3": lambda n: 81 % n == 0,
    "Prime": lambda n: n > 1 and all(n % k for k in range(2, n)),
}


def concept_game():
    """Things glow if they have certain features. Returns the reasoner, the subjects, and each rule's answers."""
    reasoner, needs = lp.Reasoner(discover=False), [f"Needs{feature}" for feature in FEATURES]
    choices = list(product((True, False), repeat=len(FEATURES)))
    things = {lp.atom("Glows", f"thing{i}"): has for i, has in enumerate(choices)}
    for glows, has in things.items():
        reasoner.assume(f"{glows} <-> true" + "".join(f" & ~{n}" for n, h in zip(needs, has, strict=True) if not h))
    answers = {
        " & ".join("~" * (not on) + need for need, on in zip(needs, rule, strict=True)): {
            glows: all(h >= on for h, on in zip(has, rule, strict=True)) for glows, has in things.items()
        }
        for rule in choices
    }
    return reasoner, needs, answers


def number_game():
    """One of 16 rules picks out numbers up to 40."""
    reasoner, numbers = lp.Reasoner(discover=False), range(1, 41)
    reasoner.assume(f"one_of({', '.join(NUMBER_RULES)})")
    for n in numbers:
        reasoner.assume(f"Fits({n}) <-> " + " | ".join(name for name, rule in NUMBER_RULES.items() if rule(n)))
    answers = {name: {lp.atom("Fits", n): rule(n) for n in numbers} for name, rule in NUMBER_RULES.items()}
    return reasoner, list(NUMBER_RULES), answers


def hidden_rules(game, seeds):
    start, about, answers = game()

    @cache  # the learner is deterministic, so games that have gone alike so far share its next question
    def choice(seen):
        reasoner = start.copy()
        reasoner.observe(*seen)
        return GreedyLearner(reasoner, about, next(iter(answers.values()))).plan().question

    def questions(rule, pick):
        reasoner, seen = start.copy(), ()
        while reasoner.prob(rule) < SURE:
            question = pick(reasoner, seen)
            seen += (question if answers[rule][question] else ~question,)
            reasoner.observe(seen[-1])
        return len(seen)

    counts = []
    for rng in map(random.Random, seeds):
        rule = rng.choice(list(answers))
        order = rng.sample(list(answers[rule]), len(answers[rule]))
        anything, rest = iter(order), iter(order)
        pickers = (
            lambda _, seen: choice(seen),
            lambda *_, left=anything: next(left),
            lambda reasoner, _, left=rest: next(q for q in left if 0 < reasoner.prob(q) < 1),
        )
        counts.append([questions(rule, pick) for pick in pickers])
    greedy, blind, careful = map(mean, zip(*counts, strict=True))
    print(f"{game.__name__}: questions to reach {SURE}: greedy {greedy:.2f}, random {blind:.2f}", end=" ")
    print(f"(ratio {greedy / blind:.2f}), random among those still open {careful:.2f}", flush=True)


def parity():
    """Three bits settle the question together and say nothing alone. Three hints each say a little."""
    bits, hints = ["A", "B", "C"], ["H1", "H2", "H3"]
    for learner in (GreedyLearner, PatientLearner):
        reasoner = lp.Reasoner()
        reasoner.assume("Odd <-> A xor B xor C", *(f"{hint} <-> Odd | Noise{hint} | More{hint}" for hint in hints))
        started = time.process_time()
        asked = [str(question) for question, _ in learner(reasoner, "Odd", bits + hints, 3).run(lambda _: True)]
        seconds = time.process_time() - started
        print(f"parity: {learner.__name__} asks {asked}, ends at {reasoner.prob('Odd'):.3g}, in {seconds:.2f} s")


def literal(true, atom):
    return atom if true else f"~{atom}"


def one_fact_each(rng):
    return (literal(rng.random() < 0.7, f"Black(r{i})") for i in count())


def three_facts_each(rng):
    for i in count():
        raven, big = rng.random() < 0.5, rng.random() < 0.3
        facts = {"Raven": raven, "Big": big, "Black": raven or rng.random() < 0.3}
        yield from (literal(true, f"{name}(r{i})") for name, true in facts.items())


def function_values(rng):
    return (f"f({i}) = {i + 2}" for i in count())


def noisy_values(rng):
    return (f"f({i}) = {i + 2 if rng.random() < 0.9 else rng.randrange(100)}" for i in count())


STREAMS = [
    (one_fact_each, []),
    (one_fact_each, ["forall x. Black(x)"]),
    (three_facts_each, []),
    (three_facts_each, ["forall x. Raven(x) -> Black(x)", "forall x. Big(x) -> Black(x)"]),
    (function_values, []),
    (function_values, ["forall x. f(x) = SSx"]),
    (noisy_values, []),
]


def memory(stream, considered, length):
    """Memory is Python's count of live blocks, at its highest in a tenth of the stream: the second, and the last."""
    limited, full = lp.Reasoner(memory=20), lp.Reasoner()
    for reasoner in (limited, full):
        reasoner.consider(*considered)
    facts, tenth = stream(random.Random(0)), length // 10
    early = list(islice(facts, min(COMPARED, tenth)))
    gaps = [abs(limited.observe(fact) - full.observe(fact)) for fact in early]
    del full, reasoner
    costs = []
    for size in [tenth - len(early)] + [tenth] * 9:
        gc.collect()
        started, blocks = time.process_time(), 0
        for fact in islice(facts, size):
            limited.observe(fact)
            blocks = max(blocks, sys.getallocatedblocks())
        costs.append((1000 * (time.process_time() - started) / tenth, blocks))
    (first_ms, first_blocks), (last_ms, last_blocks) = costs[1], costs[-1]
    print(f"{stream.__name__}, {len(considered)} considered: {first_ms:.1f} then {last_ms:.1f} ms a step,", end=" ")
    print(f"{first_blocks:,} then {last_blocks:,} blocks, {len(limited.said())} statements;", end=" ")
    print(f"predictions differ from full memory's by {mean(gaps):.4f}, at worst {max(gaps):.4f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--observations", type=int, default=20_000)
    arguments = parser.parse_args()
    parity()
    for game in (concept_game, number_game) if arguments.games else ():
        hidden_rules(game, range(arguments.games))
    for stream, considered in STREAMS if arguments.observations else ():
        memory(stream, considered, arguments.observations)


if __name__ == "__main__":
    main()
