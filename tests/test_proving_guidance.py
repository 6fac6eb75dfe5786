import json
import pickle
import random
from math import log
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import logicprob as lp
from logicprob.proving import Model, Problem, prove, read_problem, train
from logicprob.proving.experience import experience
from logicprob.proving.features import sdbm
from logicprob.proving.outlook import FACTOR, Course, Outlook, fit_outlook
from logicprob.proving.terms import Signature
from logicprob.proving.watchlists import CHOICES, Watchlists, choose, read_clause
from logicprob.shell.cli import main


def counting(steps):
    """Counting up is what is needed. The other rules make smaller clauses without end."""
    target = "up(" * steps + "zero" + ")" * steps
    return f"""
        fof(start, axiom, reached(zero, a, a, a, a)).
        fof(step, axiom, ![X]: (reached(X, a, a, a, a) => reached(up(X), a, a, a, a))).
        fof(left, axiom, ![X, Y]: (idle(X, Y) => idle(up(X), a))).
        fof(right, axiom, ![X, Y]: (idle(X, Y) => idle(down(X), a))).
        fof(end, axiom, reached({target}, a, a, a, a) => done).
        fof(goal, conjecture, idle(a, a) => (done | idle(b, b))).
    """


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("problems")
    for steps in range(2, 6):
        (folder / f"count{steps}.p").write_text(counting(steps))
    return folder


@pytest.fixture(scope="module")
def saved_model(folder):
    path = folder / "model.json"
    result = CliRunner().invoke(main, ["train", str(folder), "--model", str(path), "--rounds", "1", "--jobs", "1"])
    assert result.exit_code == 0 and "learned from 4 of 4" in result.stdout, result.output
    return path


def test_guidance_shortens_the_search_on_a_harder_problem(saved_model, tmp_path):
    (tmp_path / "long.p").write_text(counting(12))
    harder = read_problem(tmp_path / "long.p")
    guided = prove(harder, None, 5000, Model.load(saved_model))
    assert guided.status == "Theorem"
    assert prove(harder, None, 3 * guided.inferences).status == "ResourceOut"


@pytest.mark.parametrize("options", [{"watchlists": 0}, *({"choice": choice, "watchlists": 2} for choice in CHOICES)])
def test_any_choice_of_watchlists_gives_a_working_model(folder, options):
    problems = [read_problem(path) for path in sorted(folder.glob("*.p"))]
    model = train(problems, rounds=1, jobs=1, **options)
    assert len(model.watchlists) == options["watchlists"] and prove(problems[0], model=model).status == "Theorem"


def test_a_model_of_version_0_1_still_guides(tmp_path):
    (tmp_path / "long.p").write_text(counting(12))
    harder = read_problem(tmp_path / "long.p")
    guided = prove(harder, None, 5000, Model.load(Path(__file__).parent / "saved" / "0.1" / "model.json"))
    assert guided.status == "Theorem" and prove(harder, None, guided.inferences).status == "ResourceOut"


def test_deep_problems_and_their_lessons_can_be_sent_to_workers():
    deep = "f(" * 600 + "a" + ")" * 600
    axioms = [
        " & ".join(f"P{n}(a)" for n in range(1500)),
        "forall x. P7(x) -> Q(x)",
        f"R({deep})",
        "forall x. R(x) -> T",
    ]
    problem = Problem(axioms, ["Q(a) & T"])
    assert pickle.loads(pickle.dumps(problem)) == problem
    assert pickle.loads(pickle.dumps(experience(problem, 10, None))).lesson.proof


def test_guidance_leaves_the_search_complete(saved_model):
    problem = Problem([lp.parse("forall x. P(x) | Q(x)"), lp.parse("~P(a)")], [lp.parse("Q(b)")])
    assert prove(problem, model=Model.load(saved_model)).status == "CounterSatisfiable"


def test_a_local_dask_cluster_trains_the_same_model(folder):
    from distributed import LocalCluster

    problems = [read_problem(path) for path in sorted(folder.glob("*.p"))]
    path = folder / "spread.json"
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=2, processes=False, protocol="tcp", **local) as cluster:
        arguments = ["--model", str(path), "--rounds", "1", "--scheduler", cluster.scheduler_address]
        assert CliRunner().invoke(main, ["train", str(folder), *arguments]).exit_code == 0
        assert sum(worker.state.executed_count for worker in cluster.workers.values()) > 0
    assert Model.load(path) == train(problems, rounds=1)


def test_running_out_of_time_gives_the_chance_of_a_proof(saved_model, tmp_path):
    (tmp_path / "open.p").write_text(counting(3).replace("reached(zero", "reached(one"))
    model = Model.load(saved_model)
    even = Outlook(log(log(2) / log(FACTOR)), [0] * 4, [0] * 4, [1] * 4)
    Model(model.trees, model.columns, model.watchlists, even).save(tmp_path / "model")
    arguments = ["prove", str(tmp_path / "open.p"), "--seconds", "0.02", "--model"]
    output = CliRunner().invoke(main, [*arguments, str(tmp_path / "model")]).stdout
    assert "% SZS status Timeout" in output and "Probability of a proof within 0.08 s: 0.5\n" in output
    assert "too few searches" in CliRunner().invoke(main, [*arguments, str(saved_model)]).stdout


def test_the_outlook_recovers_known_chances_from_searches_cut_short():
    rng, courses, rates = random.Random(0), [], {0: 0.1, 1: 0.6}
    for kind in [0, 1] * 1000:
        needed, allowed = 256 * np.exp(rng.expovariate(rates[kind])), rng.uniform(500, 9000)
        signs = {at: [log(at), kind] for at in (256, 512, 1024, 2048, 4096) if at < min(needed, allowed)}
        courses.append(Course(signs, min(needed, allowed), needed < allowed))
    outlook = fit_outlook(courses)
    for kind, rate in rates.items():
        assert outlook.chance([log(1000), kind]) == pytest.approx(1 - FACTOR**-rate, abs=0.03)


def test_damaged_models_are_refused(saved_model, tmp_path):
    text = saved_model.read_text()
    assert "Tree=0" in json.loads(text)["model"]["trees"]
    for damaged in text[:500], text.replace("Tree=0", "Tree=7"), text.replace("model 1", "model 9"), "[]":
        (tmp_path / "model").write_text(damaged)
        with pytest.raises(lp.LogicprobError, match="train"):
            Model.load(tmp_path / "model")


def test_training_needs_a_proof(tmp_path):
    arguments = ["train", str(tmp_path), "--model", str(tmp_path / "model"), "--jobs", "1"]
    assert "no TPTP problems" in CliRunner().invoke(main, arguments).stderr
    (tmp_path / "false.p").write_text("fof(goal, conjecture, p).")
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 2 and "no search found a proof" in result.stderr and not (tmp_path / "model").exists()


def test_the_hash_is_the_published_one():
    assert [sdbm(text, 69) for text in ("love", "(=,f,g)", "(f, *, *)")] == [0, 33, 8]


def test_the_proof_state_is_the_share_of_each_proof_that_is_subsumed():
    hero, father = [True, "hero", ["zar"]], [True, "father", ["zar"]]
    signature = Signature()
    watchlists = Watchlists([[[father, hero], [father]], [[hero]]], signature)
    givens = [[[False, "hero", 0]], [[True, "hero", 0]], [hero], [father]]
    states = watchlists.replay([read_clause(given, signature) for given in givens])
    assert states.tolist() == [[0, 0], [0, 0], [0.5, 1], [0.5, 1], [1, 1]]


def test_the_four_ways_of_choosing_proofs():
    columns = [[0.9, 0.8, 0.9, 0.8], [0.8, 0.7, 0.8, 0.7], [0.9, 0.0, 0.9, 0.0], [0.2, 0.2, 0.1, 0.1]]
    means = np.array(columns).T
    assert choose(means, 2, "mean") == [0, 1]
    assert choose(means, 1, "variance") == [2]
    assert choose(means, 2, "correlation") == [0, 3]
    assert sorted(choose(means, 9, "random")) == [0, 1, 2, 3]
