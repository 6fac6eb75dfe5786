"""Bayesian networks beside pgmpy, and reliability and smokers beside ProbLog, each on the same file.

The peers are timed if they are installed for the Python given with --peers. They run in a process of their own, and
neither side's time includes starting Python or importing.
"""

import argparse
import json
import subprocess
import sys
import time
from itertools import product
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

QUESTIONS = 20


def random_network(size):
    """Variables of two or three states, each with up to three of the ten before it as parents."""
    rng, sizes, lines = Random(size), [], ["network random {\n}"]
    for number in range(size):
        sizes.append(rng.randint(2, 3))
        states = ", ".join(f"s{n}" for n in range(sizes[-1]))
        lines.append(f"variable v{number} {{\n  type discrete [ {sizes[-1]} ] {{ {states} }};\n}}")
    for number in range(size):
        parents = rng.sample(range(max(0, number - 10), number), min(number, rng.randint(1, 3)))
        lines.append(f"probability ( v{number}{' | ' * bool(parents)}{', '.join(f'v{p}' for p in parents)} ) {{")
        for case in product(*(range(sizes[parent]) for parent in parents)):
            cuts = [0, *sorted(rng.sample(range(1, 100), sizes[number] - 1)), 100]
            row = ", ".join(str((cuts[n + 1] - cuts[n]) / 100) for n in range(sizes[number]))
            lines.append(f"  ({', '.join(f's{n}' for n in case)}) {row};" if parents else f"  table {row};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def grid(size):
    """Two-terminal reliability, between opposite corners, with links that work both ways."""
    steps = [(r, c, r + down, c + 1 - down) for r, c in product(range(size), repeat=2) for down in (0, 1)]
    lines = [f"0.7::edge(n{r}_{c}, n{s}_{d})." for r, c, s, d in steps if max(s, d) < size]
    lines += ["link(X, Y) :- edge(X, Y).", "link(X, Y) :- edge(Y, X).", "reach(n0_0)."]
    return "\n".join([*lines, "reach(Y) :- link(X, Y), reach(X).", f"query(reach(n{size - 1}_{size - 1}))."])


def smokers(size):
    """A ring in which each person is a friend of the two on either side."""
    lines = [f"person(p{n})." for n in range(size)]
    lines += [f"friend(p{n}, p{(n + step) % size})." for n in range(size) for step in (-2, -1, 1, 2)]
    lines += ["0.3::smokes(X) :- person(X).", "0.2::smokes(X) :- friend(X, Y), smokes(Y)."]
    return "\n".join([*lines, "evidence(smokes(p1), true).", "query(smokes(p0))."])


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def our_network(path):
    """The questions, each with up to eight observed variables that can hold together; their answers; and the times."""
    import logicprob as lp
    from logicprob.syntax.shorthands import as_membership

    def text(settings):
        return " & ".join(f'"{name}" = "{state}"' for name, state in settings.items()) or None

    reasoner, loading = timed(lambda: lp.Reasoner.load(path))
    listed = [as_membership(said.sentence) for said in reasoner.said() if said.kind == "assume"]
    states, rng, questions = {term.name: [own.name for own in values] for term, values in listed}, Random(0), []
    while len(questions) < QUESTIONS:
        asked, *seen = rng.sample(list(states), min(len(states), 1 + len(questions) % 9))
        given = {name: rng.choice(states[name]) for name in seen}
        if not given or reasoner.prob(f"~({text(given)})") < 1:
            questions.append([asked, states[asked][0], given])
    runs = [timed(lambda q=q: reasoner.prob(text({q[0]: q[1]}), text(q[2]))) for q in questions]
    return questions, [value for value, _ in runs], loading, median(seconds for _, seconds in runs)


def our_program(path):
    import logicprob as lp

    def work():
        reasoner = lp.Reasoner()
        [query] = reasoner.include(path)
        return reasoner.answer(query.sentence)

    answer, seconds = timed(work)
    return answer.value, seconds, answer.method


def in_pgmpy(path, questions):
    from pgmpy.inference import VariableElimination
    from pgmpy.readwrite import BIFReader

    engine, loading = timed(lambda: VariableElimination(BIFReader(path).get_model()))
    runs = [timed(lambda q=q: engine.query([q[0]], q[2], show_progress=False)) for q in questions]
    values = [float(found.get_value(**{q[0]: q[1]})) for (found, _), q in zip(runs, questions, strict=True)]
    return values, loading, median(seconds for _, seconds in runs)


def in_problog(path):
    from problog import get_evaluatable
    from problog.program import PrologFile

    found, seconds = timed(lambda: get_evaluatable("sdd").create_from(PrologFile(path)).evaluate())
    return *found.values(), seconds


def peer(options, *arguments):
    """None if it is not installed, or takes too long."""
    try:
        command = [options.peers, __file__, "--as-peer", json.dumps(arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=options.seconds)
    except subprocess.TimeoutExpired:
        return None
    return None if done.returncode else json.loads(done.stdout.splitlines()[-1])


def compare_networks(options, paths):
    for path in paths:
        questions, values, loading, each = our_network(path)
        line = f"{path.stem:12} loads in {loading:.2f} s, and answers in {1000 * each:.2f} ms"
        if found := peer(options, str(path), questions):
            error = max(abs(ours - theirs) for ours, theirs in zip(values, found[0], strict=True))
            line += f"; pgmpy {found[1]:.2f} s and {1000 * found[2]:.2f} ms; they differ by {error:.0e}"
        print(line, flush=True)


def compare_programs(options, folder):
    for family, sizes in ((grid, options.grids), (smokers, options.smokers)):
        is_keeping_up = True
        for size in sizes:
            (path := folder / f"{family.__name__}{size}.pl").write_text(family(size))
            value, seconds, method = our_program(path)
            is_keeping_up = found = is_keeping_up and peer(options, str(path))
            theirs = f"{found[0]:.6f} in {found[1]:.2f} s" if found else "no answer"
            print(f"{path.stem:12} {value:.6f} [{method}] in {seconds:.2f} s; ProbLog {theirs}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", type=Path, help=".bif files")
    parser.add_argument("--random", nargs="*", type=int, default=[200], help="sizes of random networks")
    parser.add_argument("--grids", nargs="*", type=int, default=[3, 4, 5, 7])
    parser.add_argument("--smokers", nargs="*", type=int, default=[6, 8, 10, 20])
    parser.add_argument("--peers", default=sys.executable, help="a Python with pgmpy, problog and pysdd")
    parser.add_argument("--seconds", type=float, default=20, help="for one run of a peer")
    parser.add_argument("--as-peer", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.as_peer:
        print(json.dumps((in_pgmpy if len(options.as_peer) > 1 else in_problog)(*options.as_peer)))
        return
    with TemporaryDirectory() as name:
        made = [Path(name) / f"random{size}.bif" for size in options.random]
        for path, size in zip(made, options.random, strict=True):
            path.write_text(random_network(size))
        compare_networks(options, [*options.networks, *made])
        compare_programs(options, Path(name))


if __name__ == "__main__":
    main()
