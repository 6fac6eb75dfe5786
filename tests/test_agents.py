"""The agents against brute force over truth tables, which shares no code with the reasoner."""

import random
from itertools import product
from math import log2

import pytest

import logicprob as lp
from logicprob.agents import GreedyLearner, PatientLearner, UtilityMaximiser, best_question

NAMES = "ABCD"


def puzzle(seed):
    """A reasoner, its equally likely worlds, and sentences with the worlds in which each is true."""
    rng, everywhere = random.Random(seed), set(product((False, True), repeat=len(NAMES)))

    def formula(depth):
        if not depth:
            place = rng.randrange(len(NAMES))
            return NAMES[place], {world for world in everywhere if world[place]}
        (a, x), (b, y) = formula(depth - 1), formula(rng.randrange(depth))
        return rng.choice([(f"({a} & ~{b})", x - y), (f"({a} | {b})", x | y), (f"({a} xor {b})", x ^ y)])

    reasoner, (seen, worlds) = lp.Reasoner(discover=False), formula(2)
    worlds |= {world for world in everywhere if world[0]}
    reasoner.observe(f"{seen} | A")
    subject, *questions = [formula(depth) for depth in (3, 0, 1, 1, 2)]
    return reasoner, worlds, subject, {lp.parse(text): where for text, where in questions}


def doubt(worlds, where):
    return -sum(p * log2(p) for p in (len(worlds & where) / len(worlds), len(worlds - where) / len(worlds)) if p)


def policies(questions, depth):
    """Every decision tree."""
    return (
        [(q, *rest) for q in questions for rest in product(policies(questions, depth - 1), repeat=2)] if depth else [()]
    )


def expected(policy, worlds, questions, worth, history=()):
    if not policy:
        return worth(history, worlds)
    question, *branches = policy
    sides = zip((True, False), (worlds & questions[question], worlds - questions[question]), branches, strict=True)
    return sum(
        len(side) / len(worlds) * expected(branch, side, questions, worth, (*history, (question, answer)))
        for answer, side, branch in sides
        if side
    )


@pytest.mark.parametrize("seed", range(12))
def test_all_three_match_brute_force(seed):
    reasoner, worlds, (subject, where), questions = puzzle(seed)

    def left(policy):
        return expected(policy, worlds, questions, lambda _, rest: doubt(rest, where))

    ranked = best_question(reasoner, subject, questions)
    assert dict(ranked) == pytest.approx({q: left(()) - left((q, (), ())) for q in questions}, abs=1e-6)
    assert [bits for _, bits in ranked] == sorted(dict(ranked).values(), reverse=True)

    plan = PatientLearner(reasoner, subject, questions, horizon=2).plan()
    assert plan.value == pytest.approx(min(map(left, policies(questions, 2))), abs=1e-6)
    own = [policy for policy in policies(questions, 2) if policy[0] is plan.question] or [()]
    assert plan.value == pytest.approx(min(map(left, own)), abs=1e-6)

    def prize(history):
        return random.Random(f"{seed} {history}").random()

    def value(policy):
        return expected(
            policy, worlds, questions, lambda h, rest: prize(h) + prize(h[:1]) * len(rest & where) / len(rest)
        )

    plan = UtilityMaximiser(reasoner, lambda h: {"true": prize(h), subject: prize(h[:1])}, questions, 2).plan()
    best = max(policies(questions, 2), key=value)
    assert plan == (best[0], pytest.approx(value(best), abs=1e-6))


def test_patience_solves_a_parity_puzzle_that_defeats_greed():
    for a, b in product((False, True), repeat=2):
        world = {"A": a, "B": b, "Hint": True, "Rumour": True}
        ends = []
        for learner in (GreedyLearner, PatientLearner):
            r = lp.Reasoner()
            r.assume("Odd <-> A xor B", "Hint <-> Odd | N1 | N2", "Rumour <-> Odd | N3 | N4")
            learner(r, "Odd", world, horizon=2).run(lambda question, world=world: world[question.name])
            ends.append(r.prob("Odd"))
        assert 0.3 < ends[0] < 0.7 and ends[1] == (a != b)


def test_the_greedy_learner_bisects_and_then_stops():
    r = lp.Reasoner(discover=False)
    rules = [f"From{n}" for n in range(8)]
    r.assume(f"one_of({', '.join(rules)})", *(f"Fits({n}) <-> {' | '.join(rules[: n + 1])}" for n in range(8)))
    history = GreedyLearner(r, rules, [f"Fits({n})" for n in range(8)]).run(lambda q: q.args[0].name >= 5)
    assert len(history) == 3 and r.prob("From5") == 1


def test_a_patient_learner_does_not_dawdle():
    r = lp.Reasoner()
    assert PatientLearner(r, "A", ["B", "C", "A"], horizon=3).run(lambda _: False) == ((lp.parse("A"), False),)


def test_a_maximiser_explores_only_when_there_is_time_to_gain_by_it():
    def first_pull(horizon):
        r = lp.Reasoner()
        r.observe("Left(a)", "Left(b)", "Left(c)", "Left(d)", "~Left(e)", "~Left(f)", "~Left(g)")

        def arms(history):
            return [f"Left({len(history)})", f"Right({len(history)})"]

        return UtilityMaximiser(r, lambda history: sum(won for _, won in history), arms, horizon).plan().question.name

    assert (first_pull(1), first_pull(3)) == ("Left", "Right")


def test_questions_are_made_from_the_statements_and_change_nothing():
    r = lp.Reasoner()
    r.assume("forall x. Flu(x) -> Fever(x)", "Snow -> Cold")
    r.observe(*(f"Raven(r{i})" for i in range(30)), "~Black(shoe)")
    said = r.statements()
    assert str(best_question(r, "Flu(ann)")[0][0]) == "Fever(ann)"
    wason = [str(question) for question, _ in best_question(r, "forall x. Raven(x) -> Black(x)")]
    assert {"Raven(shoe)", "Black(r0)"} <= set(wason) and "Black(r1)" not in wason
    assert best_question(r, "Raven(r0)") == [] and r.statements() == said


def test_stated_probabilities_suggest_the_sharper_test():
    r = lp.Reasoner()
    r.believe("Ill(x)", 0.1, each="x")
    for test, accuracy in (("Swab", 0.7), ("Scan", 0.95)):
        r.believe(f"{test}(x)", accuracy, given="Ill(x)", each="x")
        r.believe(f"{test}(x)", 1 - accuracy, given="~Ill(x)", each="x")
    assert [str(question) for question, _ in best_question(r, "Ill(ann)")] == ["Scan(ann)", "Swab(ann)"]


def test_bad_input_is_refused():
    r = lp.Reasoner()
    with pytest.raises(lp.LogicprobError, match="True or False"):
        GreedyLearner(r, "A", ["A"]).step(lambda _: None)
    with pytest.raises(lp.LogicprobError, match="horizon"):
        PatientLearner(r, "A", ["A"], horizon=-1)
    with pytest.raises(lp.LogicprobError, match="finite number"):
        UtilityMaximiser(r, lambda _: None, ["A"], horizon=1).plan()
    with pytest.raises(lp.LimitExceeded, match="shorten the horizon"):
        PatientLearner(r, "A", [f"B{i}" for i in range(40)], horizon=10).plan()
    assert r.statements() == []
