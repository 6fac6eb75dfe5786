import random
from itertools import combinations, product

import cvxpy as cp
import numpy as np
import pytest
from generators import GROUND, quantified_story, tell

import logicprob as lp
from logicprob.inference import paper, update
from logicprob.solvers import alternating, newton, reference
from logicprob.solvers.linalg import sandwich, symmetric


def random_update(seed, kind, size=8):
    """The problem that a level 1 update poses, from a distribution over random worlds and a likelihood."""
    rng = np.random.default_rng(seed)
    worlds = rng.random((4 * size, size)) < rng.uniform(0.2, 0.8, size)
    worlds[:, 0] |= worlds[:, 1]
    if kind != "regular":  # two equal rows, and one that is the sum of two others
        worlds[:, 2] = worlds[:, 3]
        worlds[:, 4], worlds[:, 5] = worlds[:, 6] & worlds[:, 7], worlds[:, 6] & ~worlds[:, 7]
    rows = np.column_stack([np.ones(len(worlds), dtype=bool), worlds])
    literals = np.stack([~rows, rows], axis=-1).reshape(len(worlds), -1)
    weights = rng.dirichlet(np.ones(len(worlds)))
    column = (weights * rng.random(len(worlds)) ** 2) @ literals
    if kind == "nearly infeasible":
        column[2:] *= rng.uniform(0.9, 1.1, 2 * size)
    problems = []
    update.condition((literals.T * weights) @ literals, column, [], lambda p: problems.append(p) or newton.solve(p))
    return problems[0]


@pytest.mark.parametrize("kind", ["regular", "singular", "nearly infeasible"])
@pytest.mark.parametrize("seed", range(4))
def test_the_solvers_agree(seed, kind):
    problem = random_update(seed, kind)
    assert np.abs(newton.solve(problem) - reference.solve(problem)).max() < 1e-4


def test_conjugate_gradients_agree_with_direct_steps(monkeypatch):
    problem = random_update(0, "singular", size=40)
    monkeypatch.setattr(newton, "_ALWAYS_DIRECT", 10**6)
    direct = newton.solve(problem)
    monkeypatch.setattr(newton, "_ALWAYS_DIRECT", 0)
    monkeypatch.setattr(newton, "_NEVER_DIRECT", 200)
    assert np.abs(newton.solve(problem) - direct).max() < 1e-5


def test_sparse_products_agree_with_dense_ones():
    rng = np.random.default_rng(0)
    outer = np.cov(rng.random((60, 200)))
    entries = np.nonzero(np.triu(rng.random((60, 60)) < 0.03) | np.eye(60, dtype=bool))
    values = rng.random(len(entries[0]))
    expected = (outer @ symmetric(60, entries, values) @ outer)[entries]
    assert np.allclose(sandwich(outer, entries, values), expected, rtol=1e-12, atol=0)


def test_a_stiff_problem_is_reached_in_stages(monkeypatch):
    problem = random_update(1, "nearly infeasible", size=12)
    direct = newton.solve(problem)
    monkeypatch.setattr(newton, "_DIRECT_STEPS", 1)
    monkeypatch.setattr(newton, "_EXCHANGES", 1)
    assert np.abs(newton.solve(problem) - direct).max() < 1e-5


@pytest.mark.parametrize("seed", range(3))
def test_the_solvers_agree_through_the_reasoner(seed):
    story = [("consider", atom) for atom in GROUND] + quantified_story(random.Random(seed), "ab")
    ours, theirs = (tell(story, level=1, solver=solver).moments(GROUND) for solver in ("newton", "scs"))
    assert np.abs(ours - theirs).max() < 1e-4


def test_the_relaxation_rejects_example_1():
    """p, q and r each have probability 1/2; p agrees with q, and q with r, yet p and r exclude each other."""
    signs = np.array([[1, 1, -1], [1, 1, 1], [-1, 1, 1]])
    joint = np.full((8, 8), 0.25)
    joint[2:, 2:] += np.kron(signs, [[0.25, -0.25], [-0.25, 0.25]])
    joint[0], joint[:, 0], joint[1, 2:], joint[2:, 1], joint[1, 1] = 0, 0, 0.5, 0.5, 1
    witness = np.array([1, -1, 1])
    assert witness @ joint[3::2, 3::2] @ witness == -0.5

    # With no cell forbidden by logic, the relaxation moves far away, to a matrix that is a covariance.
    possible = joint + 1e-12 * (joint == 0) * np.kron(1 - np.eye(4), np.ones((2, 2))) * np.outer(*[joint[1] > 0] * 2)
    moved = update.project(possible, newton.solve)[np.arange(1, 8, 2)][:, 1::2]
    assert np.abs(moved - joint[1::2, 1::2]).max() > 0.1
    assert np.linalg.eigvalsh(moved).min() > -1e-3

    reasoner = lp.Reasoner(level=1)
    reasoner.assume("p <-> q", "q <-> r", "~(p & r)")
    assert reasoner.prob("p") == 0


PAPER_CASES = [
    # sentences; the truth of each in every world
    (["A", "B", "A & B"], [(a, b, a and b) for a, b in product([0, 1], repeat=2)]),
    (["A", "A | B", "B"], [(a, a or b, b) for a, b in product([0, 1], repeat=2)]),
    (["forall x. P(x)", "P(a)", "P(b)"], [(0, a, b) for a, b in product([0, 1], repeat=2)] + [(1, 1, 1)]),
]


@pytest.mark.parametrize("settings", [{"level": "exact"}, {"level": 1}, {"level": 1, "solver": "scs"}])
@pytest.mark.parametrize(("sentences", "worlds"), PAPER_CASES)
def test_the_paper_prior_maximises_its_objective(settings, sentences, worlds):
    worlds, bits = np.array(worlds), [lp.complexity(sentence) for sentence in sentences]
    events = [(worlds[:, i] == truth, bits[i]) for i in range(3) for truth in (0, 1)]
    for (i, j), (first, second) in product(combinations(range(3), 2), product([0, 1], repeat=2)):
        events.append(((worlds[:, i] == first) & (worlds[:, j] == second), bits[i] + bits[j] + 3))
    # At level 1 a world's chance may be negative, as long as the moment matrix is positive semidefinite.
    chances, rows = cp.Variable(len(worlds)), np.column_stack([np.ones(len(worlds)), worlds])
    coherent = chances >= 0 if settings["level"] == "exact" else rows.T @ cp.diag(chances) @ rows >> 0
    psi = sum(2.0 ** (12 - cost) * cp.log(event @ chances) for event, cost in events if event.any())
    cp.Problem(cp.Maximize(psi), [cp.sum(chances) == 1, coherent]).solve(solver=cp.CLARABEL)
    found = tell([("consider", sentence) for sentence in sentences], prior="paper", **settings).moments(sentences)
    assert np.abs(found[1:, 1:] - (worlds.T * chances.value) @ worlds).max() < 0.005


@pytest.mark.parametrize("extra", [[], ["A0 & A1", "forall x. P(x)", "P(a)"]], ids=["atoms", "mixed"])
def test_the_paper_s_prior_is_the_same_by_either_method(extra, monkeypatch):
    rng = random.Random(0)
    story = [("assume", f"H{h} -> " + " & ".join(f"A{a}" for a in rng.sample(range(12), 4))) for h in range(5)]
    rows = [f"H{h}" for h in range(5)] + [f"A{a}" for a in range(12)] + extra
    story += [("consider", row) for row in rows]
    by_newton = tell(story, prior="paper", level=1).moments(rows)
    monkeypatch.setattr(paper, "_FEW_ROWS", 0)
    assert tell(story, prior="paper", level=1).moments(rows) == pytest.approx(by_newton, abs=5e-3)


def test_alternating_directions_update_as_newton_does(monkeypatch):
    rng = random.Random(0)
    story = [("assume", f"H{h} -> " + " & ".join(f"A{a}" for a in rng.sample(range(27), 8))) for h in range(9)]
    rows = [f"H{h}" for h in range(9)] + [f"A{a}" for a in range(27)]
    story += [("consider", row) for row in rows] + [("observe", "A1"), ("observe", "~A2")]
    by_newton = tell(story, prior="paper", level=1).moments(rows)
    monkeypatch.setattr(newton, "_solve_dual", alternating.solve_bounded)
    assert tell(story, prior="paper", level=1).moments(rows) == pytest.approx(by_newton, abs=2e-3)
