import json
import random
from functools import reduce
from itertools import product

import numpy as np
import pytest
from click.testing import CliRunner
from generators import ATOMS, formula, models

import logicprob as lp
from logicprob.heuristics import Circuit, Everything, Modulo, Track, estimate, exact
from logicprob.shell.cli import main

FIGURE_2 = "((Z1 | Z2) & (Z1 xor Z3)) xor ((Z1 xor Z3) & (Z2 | Z3))"
SMALL = "# a comment\nINPUT(a)\nINPUT(b)\nOUTPUT(y)\nOUTPUT(n)\nn = NAND(a, b)\ny = OR(n, a)\n"
OPERATORS = {"AND": np.logical_and, "OR": np.logical_or, "XOR": np.logical_xor}
NEGATED = {"NAND": "AND", "NOR": "OR", "XNOR": "XOR"}


def bench(inputs, gates):
    """A circuit whose gates are all outputs, and their true probabilities, from every input in turn."""
    values = dict(zip(inputs, np.array(list(product([False, True], repeat=len(inputs)))).T, strict=True))
    lines = [f"INPUT({name})" for name in inputs]
    for name, (kind, operands) in gates.items():
        values[name] = reduce(OPERATORS[NEGATED.get(kind, kind)], map(values.get, operands)) ^ (kind in NEGATED)
        lines += [f"OUTPUT({name})", f"{name} = {kind}({', '.join(operands)})"]
    return Circuit.parse("\n".join(lines)), {name: values[name].mean() for name in gates}


def random_circuit(seed):
    rng, inputs, gates = random.Random(seed), [f"i{n}" for n in range(12)], {}
    for n in range(60):
        gates[f"g{n}"] = rng.choice([*OPERATORS, *NEGATED]), rng.choices([*inputs, *gates][-25:], k=rng.randint(1, 3))
    return bench(inputs, gates)


def multiplier(bits):
    gates = {}

    def gate(kind, *operands):
        gates[name := f"g{len(gates)}"] = kind, operands
        return name

    columns = [[gate("AND", f"a{i}", f"b{n - i}") for i in range(bits) if 0 <= n - i < bits] for n in range(2 * bits)]
    for column, carries in zip(columns, [*columns[1:], []], strict=True):
        while len(column) > 1:
            x, y, *z = (column.pop(0) for _ in range(min(3, len(column))))
            column.append(gate("XOR", half := gate("AND", gate("OR", x, y), gate("NAND", x, y)), *z))
            carries.append(gate("OR", gate("AND", x, y), *(gate("AND", half, each) for each in z)))
    return bench([f"{word}{i}" for word in "ab" for i in range(bits)], gates)


def error(estimates, truth):
    return np.mean([abs(estimates[name] - truth[name]) for name in truth])


def command(text, *options):
    return CliRunner().invoke(main, ["estimate", "-", *options], input=text)


def test_figure_2():
    assert estimate(FIGURE_2) == 30 / 64
    assert estimate(FIGURE_2, Everything()) == estimate(lp.parse(FIGURE_2), Track("Z1 xor Z3")) == 2 / 8


def test_sentences_are_exact_with_everything_tracked():
    rng = random.Random(0)
    for sentence in (formula(rng, depth=4) for _ in range(25)):
        assert estimate(sentence, Everything()) == len(models(sentence)) / 2 ** len(ATOMS)


@pytest.mark.parametrize("seed", range(5))
def test_circuits_are_exact_where_they_are_tracked(seed):
    circuit, truth = random_circuit(seed)
    assert estimate(circuit, Everything()) == truth
    tracked = estimate(circuit, Track("g40", "g50"))
    assert (tracked["g40"], tracked["g50"]) == (truth["g40"], truth["g50"])
    assert all(0 <= chance <= 1 for chance in tracked.values())


@pytest.mark.parametrize("steps", [0, 100_000])
def test_past_the_budget_it_still_beats_independence_and_claims_no_false_certainty(steps, monkeypatch):
    monkeypatch.setattr(exact, "STEPS", steps)
    for circuit, truth in (multiplier(7), random_circuit(0), random_circuit(1)):
        estimates = estimate(circuit, Everything())
        assert error(estimates, truth) < min(0.01, error(estimate(circuit), truth) / 2)
        assert all(0 < chance < 1 or chance == truth[name] for name, chance in estimates.items())


def test_an_argument_mends_only_what_it_names():
    sentence = "(A & A) | (B & B)"
    assert [estimate(sentence, *tracks) for tracks in ([], [Track("A")], [Track("A"), Track("B")])] == [
        7 / 16,
        5 / 8,
        3 / 4,
    ]


def test_the_properties_of_section_4():
    rng = random.Random(1)
    for _ in range(8):
        sentence, other = formula(rng, depth=3), formula(rng, ["P", "Q"])
        first, second = Track("A", "B"), Track("C")
        for arguments in ([], [first, second], [Everything()]):
            chance = estimate(sentence, *arguments)
            assert (estimate("true", *arguments), estimate("false", *arguments)) == (1, 0)
            assert estimate(f"~{sentence}", *arguments) == pytest.approx(1 - chance)
            assert estimate(sentence, *reversed(arguments), *arguments, Track("P"), Modulo(3)) == chance
            assert estimate(f"{sentence} & {other}", *arguments) == pytest.approx(chance * estimate(other, *arguments))
        assert estimate(f"{sentence} -> {sentence}", Everything()) == 1
    assert estimate("A & A") + estimate("A & ~A") == estimate("A")
    assert estimate("A | A") != estimate("A | false")  # independent gates respect no proof


def test_the_properties_that_hold_past_the_budget(monkeypatch):
    monkeypatch.setattr(exact, "STEPS", 0)
    sentence = formula(random.Random(2), [f"A{n}" for n in range(20)], depth=6)
    chance = estimate(sentence, Track("A1"), Track("A2", "A3"))
    assert estimate(f"~{sentence}", Track("A3", "A2"), Track("A1"), Track("A1")) == pytest.approx(1 - chance)
    assert (estimate("true", Everything()), estimate("false", Everything())) == (1, 0)


@pytest.mark.parametrize("steps", [0, exact.STEPS])
def test_tiny_probabilities_keep_their_digits(steps, monkeypatch):
    monkeypatch.setattr(exact, "STEPS", steps)
    some = " | ".join(f"A{n}" for n in range(300))
    assert estimate(f"~({some})") == estimate(f"~({some})", Everything()) == 2**-300
    assert estimate(f"~({some}) & ~A299", Everything()) / 2**-300 == pytest.approx(1, rel=1e-3)
    assert estimate(some) < 1
    assert estimate(" & ".join(f"A{n}" for n in range(1200))) > 0


def test_overlapping_conjunctions_count_each_input_once():
    first, second = (" & ".join(f"A{n}" for n in range(start, start + 80)) for start in (0, 40))
    assert estimate(f"({first}) & ({second})", Everything()) == 2**-120


def test_words_compared_bit_by_bit():
    sentence = " & ".join(f"({x}{bit} <-> {y}{bit})" for x, y in ("AB", "BC", "CA") for bit in range(30))
    assert estimate(sentence, Everything()) == 2**-60


def test_the_command():
    assert command(SMALL).output == "P(y) = 1\nP(n) = 0.75\n"
    assert json.loads(command(SMALL, "--json", "--independent").output) == {"y": 0.875, "n": 0.75}
    assert json.loads(command(SMALL, "--json", "--track", "n,a").output) == {"y": 1, "n": 0.75}
    assert command(SMALL, "--track", "q").exit_code == 2


def test_files_as_people_save_them(tmp_path):
    untidy = "\r\n".join(reversed(SMALL.lower().replace(" ", "\t").replace("(", " ( ").splitlines()))
    (tmp_path / "small.bench").write_bytes(untidy.encode("utf-8-sig"))
    assert estimate(Circuit.load(tmp_path / "small.bench"), Everything()) == {"y": 1, "n": 0.75}
    constants = Circuit.parse("INPUT(1)\nOUTPUT(1)\nOUTPUT(2)\nOUTPUT(3)\n2 = vdd\n3 = BUFF(4)\n4 = NOT(2)")
    assert estimate(constants) == estimate(constants, Everything()) == {"1": 0.5, "2": 1, "3": 0}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("z = AND(a, q)", ":8: q is neither an input"),
        ("n = NOT(a)", ":8: n is already defined, on line 6"),
        ("z = AND(a, z)", "z depends on itself"),
        ("z = DFF(a)", "write INPUT(z)"),
        ("z = MAJ(a, b, n)", "unknown gate MAJ"),
        ("z = NOT(a, b)", "cannot take 2"),
        ("z = AND()", "cannot take 0"),
        ("z = AND(a, b", "expected INPUT(a)"),
    ],
)
def test_a_bad_line_is_named(line, message):
    result = command(SMALL + line)
    assert result.exit_code == 2 and message in result.output


def test_what_is_no_circuit_is_refused():
    assert "no OUTPUT" in command("").output
    for sentence in ("forall x. P(x)", "A & a = b"):
        with pytest.raises(lp.LogicprobError, match="no quantifiers or equations"):
            estimate(sentence)
    with pytest.raises(lp.LogicprobError, match="expected an argument"):
        estimate("A", "A")
