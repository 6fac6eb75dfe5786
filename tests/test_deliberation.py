import random
from itertools import pairwise, product

import numpy as np
import pytest

import logicprob as lp
from logicprob.proving.deliberation import Deliberator
from logicprob.proving.matrix import Search
from logicprob.proving.profiles import Profile, random_problems

ACTIONS = {"accept": (1, 0), "reject": (0, 1)}


@pytest.fixture(scope="module")
def profile():
    return Profile(map(Search, random_problems(1500)))


@pytest.fixture(scope="module")
def fresh():
    return [(problem, Search(problem).advance()) for problem in random_problems(1000, seed=1)]


def test_the_share_is_that_of_the_paths_before_the_first_open_one():
    rng = random.Random(0)
    for _ in range(150):
        matrix = [rng.sample([-3, -2, -1, 1, 2, 3], rng.randint(1, 3)) for _ in range(rng.randint(0, 8))]
        is_open = [all(-literal not in path for literal in path) for path in product(*matrix)]
        search, shares = Search(matrix, presort=False), [0]
        while search.advance(1) is None:
            shares.append(search.share)
        assert search.verdict == (not any(is_open)) == Search(matrix).advance()
        assert search.share == pytest.approx([*is_open, True].index(True) / len(is_open))
        assert all(a <= b < 1 for a, b in pairwise(shares))


def test_sentences_get_the_verdict_of_a_truth_table():
    rng = random.Random(0)

    def formula(depth):
        if not depth:
            return rng.choice([("A", 0xF0), ("~B", 0x33), ("P(c)", 0xAA), ("~A", 0x0F), ("true", 0xFF)])
        (a, x), (b, y) = formula(depth - 1), formula(rng.randrange(depth))
        sign, table = rng.choice([("&", x & y), ("|", x | y), ("->", ~x & 0xFF | y), ("xor", x ^ y)])
        return f"({a} {sign} {b})", table

    for _ in range(200):
        (premise, x), (conclusion, y) = formula(4), formula(3)
        assert Search([premise], conclusion).advance() == (not x & ~y)
    wide = " | ".join(f"A{i} & B{i}" for i in range(6))  # too long to multiply out
    assert Search([*(f"~A{i}" for i in range(5)), wide], "B5").advance() is True
    assert Search([[1, -2], "p2"], "p1").advance() and Search([[]]).verdict and Search([]).verdict is False


def test_horvitz_and_kleins_experiment():
    profile = Profile(Search(problem, presort=False) for problem in random_problems(1500))
    assert profile.prior == profile.posterior(0) == pytest.approx(0.292, abs=0.03)
    assert profile.survival(0.4) == pytest.approx(0.205, abs=0.03)
    assert profile.posterior(0.4) == pytest.approx(0.663, abs=0.045)


def test_beliefs_are_calibrated_and_never_certain_before_the_end(profile, fresh):
    pairs = []
    for problem, truth in fresh:
        search = Search(problem)
        while search.advance(15) is None:
            pairs.append((profile.belief(search), truth))
        assert profile.belief(search) == truth
    beliefs, truths = np.array(pairs).T
    assert beliefs.min() > 0 and beliefs.max() < 1
    bins = (beliefs * 5).astype(int)
    assert sum(abs((beliefs - truths)[bins == k].sum()) for k in range(5)) / len(pairs) < 0.03


@pytest.mark.parametrize("cost", [lambda steps: 0.0017 * steps, lambda steps: (steps / 500) ** 2])
def test_stopping_by_value_beats_both_extremes(profile, fresh, cost):
    deliberator = Deliberator(profile, ACTIONS, cost)

    def earned(way):
        decisions = [(way(Search(problem)), truth) for problem, truth in fresh]
        return np.mean([ACTIONS[d.action][not truth] - cost(d.steps) for d, truth in decisions])

    def finish(search):
        search.advance()
        return deliberator.act(search)

    ours, now = earned(deliberator.decide), earned(deliberator.act)
    assert ours > max(now, earned(finish)) + 0.03
    assert deliberator.net_value(Search(fresh[0][0])) == pytest.approx(ours - now, abs=0.04)


def test_when_thinking_is_free_dear_pointless_or_cut_short(profile, fresh):
    problem = max((problem for problem, truth in fresh[:50] if truth), key=str)
    assert Deliberator(profile, ACTIONS).decide(Search(problem))[:2] == ("accept", 1)
    assert Deliberator(profile, ACTIONS, cost=1).decide(Search(problem)).steps == 0
    assert Deliberator(profile, {"go": (2, 1), "stay": (0, 0)}).decide(Search(problem)).steps == 0
    hurried = Deliberator(profile, ACTIONS, deadline=37).decide(Search(problem))
    assert hurried.steps == 37 and 0 < hurried.belief < 1


def test_it_gives_up_on_a_problem_far_harder_than_those_measured(profile):
    [problem] = random_problems(1, clauses=400, symbols=80)
    assert Deliberator(profile, ACTIONS, cost=1e-9).decide(Search(problem)).steps <= 2 * profile.lengths.max()


def test_bad_input_is_refused(profile):
    for attempt, message in [
        (lambda: Search(["forall x. P(x)"]), "no quantifier"),
        (lambda: Search([[1, 0]]), "other than 0"),
        (lambda: Search([1, 2]), "a list of whole numbers"),
        (lambda: Profile([]), "at least one"),
        (lambda: Profile([[[1]]]), "pass Search"),
        (lambda: profile.posterior(40), "from 0 to 1"),
        (lambda: Deliberator(profile, {"go": 1}), "two finite utilities"),
        (lambda: Deliberator(profile, ACTIONS, cost=-1), "cost must"),
        (lambda: Deliberator(profile, ACTIONS, deadline=float("nan")), "deadline must"),
    ]:
        with pytest.raises(lp.LogicprobError, match=message):
            attempt()
