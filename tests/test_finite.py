"""Domains, counts, sums, definitions and other tools' files, against answers found by listing every world."""

from fractions import Fraction
from itertools import permutations, product
from math import comb, prod
from random import Random

import pytest
from click.testing import CliRunner

import logicprob as lp
from logicprob.shell.cli import main
from logicprob.shell.session import Session
from logicprob.syntax.script import read_lines


def told(script):
    session = Session()
    for line in read_lines(script):
        list(session.run(line))
    return session.reasoner


def chance(worlds, event, condition=lambda _: True):
    fitting = [(weight, world) for weight, world in worlds if condition(world)]
    return sum(weight for weight, world in fitting if event(world)) / sum(weight for weight, _ in fitting)


def tosses(chances):
    for bits in product([False, True], repeat=len(chances)):
        weight = prod(p if bit else 1 - p for p, bit in zip(chances.values(), bits, strict=True))
        yield weight, {key for key, bit in zip(chances, bits, strict=True) if bit}


def agrees(found, expected, is_settled):
    return found == pytest.approx(expected, abs=1e-9) and (found in (0, 1)) == is_settled


@pytest.mark.parametrize(
    "line",
    [
        "domain Suspect = {plum, green}",
        "domain Day = 1..365",
        "assume forall p, q in Suspect, d in 1..n - 1. birthday(p) in {a, 3}",
        "assume exists! p in Suspect. Guilty(p)",
        "assume exists! x. King(x)",
        "assume count{p in Suspect. Armed(p)} > count{Rain, Wind}",
        "assume sum{i in Item. weight(i) if Packed(i)} <= 8.5",
        "assume distinct{p in Suspect. birthday(p)} & distinct(a, b, c) & one_of(A, B)",
        "assume 1 < (die - 3) mod 4 <= die / 2 != -1",
        "define 0.2 Sun; 0.5 Cloud if ~Night",
        "define 1/3 Likes(x, food) if Eats(x, food) for each food",
        "close 0.9 Parent",
        "assume in(ann, mod) & count(a) = sum(2) & if(close)",
    ],
)
def test_it_prints_as_it_was_typed(line):
    assert str(next(read_lines(line)).said()) == line


DICE = {
    "a - b < 0": lambda a, b, c: a - b < 0,
    "a - b - c = -4": lambda a, b, c: a - b - c == -4,
    "1 < (a - 3) mod 4 <= b": lambda a, b, c: 1 < (a - 3) % 4 <= b,
    "(a - 4) / b = c - 1": lambda a, b, c: (a - 4) // b == c - 1,
    "(a - b) * (b - c) > 1.5": lambda a, b, c: (a - b) * (b - c) > 1.5,
    "count{a = b, b = c, a > 2} >= 2": lambda a, b, c: (a == b) + (b == c) + (a > 2) >= 2,
    "count{i in {a, b, c}. i > 1} = 2": lambda *dice: len({i for i in dice if i > 1}) == 2,
    "sum{i in 1..a. i * b if i != c} < 9": lambda a, b, c: sum(i * b for i in range(1, a + 1) if i != c) < 9,
    "exists! i in 0..5. a < i < b": lambda a, b, c: b - a == 2,
    "exists x. x = a - b": lambda a, b, c: a >= b,
    "distinct{i in 0..1. a + i * (b - c)}": lambda a, b, c: b != c,
    "a + b - c < 10": lambda a, b, c: True,
    "a != b & b != c & a != c": lambda *dice: len(set(dice)) == 3,
}


@pytest.mark.parametrize("question", DICE)
def test_arithmetic_on_dice(question):
    reasoner = told("assume a in 1..5 & b in 1..4 & c in 0..3")
    worlds = [(1, world) for world in product(range(1, 6), range(1, 5), range(4))]
    expected = chance(worlds, lambda world: DICE[question](*world))
    assert agrees(reasoner.prob(question), expected, expected in (0, 1))


def test_numbers_are_worked_out_only_while_something_uses_them():
    reasoner = lp.Reasoner()
    before = reasoner.prob("2 + 2 = 4")
    assert before < 1 == reasoner.prob("2 + 2 = 5 - 1") and reasoner.prob("2 + 2 = 4") == before
    reasoner.domain("Face", range(1, 7))
    assert reasoner.prob("2 + 2 = 4") == 1
    reasoner.retract("Face")
    assert reasoner.prob("2 + 2 = 4") == before


def test_a_count_of_open_atoms_agrees_with_its_cases():
    reasoner = told("domain S = {a, b, c}\nobserve Armed(d) & Armed(e) & ~Armed(f)")
    spelled = "Armed(a) & Armed(b) | Armed(a) & Armed(c) | Armed(b) & Armed(c)"
    assert reasoner.prob("count{p in S. Armed(p)} >= 2") == pytest.approx(reasoner.prob(spelled))
    assert reasoner.prob("a = b") == 0


@pytest.mark.parametrize(("people", "days"), [(4, 5), (6, 5), (23, 365)])
def test_birthdays(people, days):
    reasoner = told(f"assume forall p in 1..{people}. born(p) in 1..{days}")
    expected = prod(Fraction(days - n, days) for n in range(people))
    assert agrees(reasoner.prob(f"distinct{{p in 1..{people}. born(p)}}"), float(expected), not expected)


@pytest.mark.parametrize(
    "step",
    [
        "Road(x, z) & Route(z, y)",
        "Route(x, z) & Road(z, y)",
        "Route(x, z) & Route(z, y)",
        "Route(x, z) & Route(z, y) & x != z",
    ],
)
@pytest.mark.parametrize("seed", range(4))
def test_routes_are_the_least_fixed_point(step, seed):
    rng, towns = Random(seed), "abcd" if "!=" in step else "abcde"
    roads = {pair: rng.choice([0.3, 0.6]) for pair in rng.sample(list(permutations(towns, 2)), 2 * len(towns) - 1)}
    reasoner = told("\n".join(f"define {p} Road({a}, {b})" for (a, b), p in roads.items()))
    reasoner.define("Route(x, y)", "Road(x, y)")
    reasoner.define("Route(x, y)", step)
    reasoner.define("OneWay(x, y)", "Route(x, y) & ~Route(y, x)")

    def closure(pairs):
        for via in towns:
            pairs = pairs | {(a, b) for a, b in product(towns, repeat=2) if (a, via) in pairs and (via, b) in pairs}
        return pairs

    worlds = [(weight, closure(built)) for weight, built in tosses(roads)]
    (a, b), (c, d) = rng.sample(list(roads), 2)
    for question, event in {
        f"Route({b}, {a})": lambda w: (b, a) in w,
        f"OneWay({a}, {d})": lambda w: (a, d) in w and (d, a) not in w,
        f"count{{x. Route({a}, x)}} = 2": lambda w: sum((a, town) in w for town in towns) == 2,
    }.items():
        expected = chance(worlds, event, lambda w: (c, d) in w)
        assert agrees(reasoner.prob(question, given=f"Route({c}, {d})"), expected, expected in (0, 1))


def test_a_cycle_too_dense_to_count_is_sampled():
    size, alone, passed = 12, 0.1, 0.1
    reasoner = told(f"domain P = 1..{size}\ndefine {alone} Ill(x) if P(x)\ndefine {passed} Ill(y) if P(y) & Ill(x)")

    def spared(well, new):
        """The Reed-Frost chain: the chance that one person escapes, with so many others well and newly ill."""
        escape = 1 - alone if new is None else (1 - passed) ** new
        ways = [comb(well, k) * (1 - escape) ** k * escape ** (well - k) for k in range(well + 1)]
        return escape * sum(way * (spared(well - k, k) if k else 1) for k, way in enumerate(ways))

    answer = reasoner.answer("~Ill(1)")
    assert answer.method == "sampled" and answer.value == pytest.approx(spared(size - 1, None), abs=0.01)


def test_exclusive_heads_and_the_open_world():
    reasoner = told("believe 0.4 Night\ndefine 0.2 Sun; 0.5 Cloud if ~Night\ndefine 0.1 Cloud")
    assert reasoner.prob("Sun") == pytest.approx(0.6 * 0.2)
    assert reasoner.prob("Sun & Cloud") == pytest.approx(0.6 * 0.2 * 0.1)
    assert reasoner.prob("Night", given="Sun") == 0


def test_a_definition_rests_on_a_rate_that_is_learned():
    reasoner = told("define 0.5 Ill(x) if Travelled(x)\nobserve Travelled(a) & Travelled(b) & ~Travelled(c)")
    assert reasoner.prob("Ill(d)") == pytest.approx(reasoner.prob("Travelled(d)") / 2)
    assert reasoner.prob("Travelled(d)", given="Ill(e)") > reasoner.prob("Travelled(d)") > 0.5


@pytest.mark.parametrize("first", [0, 1, 4])
def test_a_closed_predicate_holds_only_where_a_statement_says_so(first):
    lines = ["assume Meets(a, b)", "observe Meets(b, c)", "believe 0.3 Meets(c, d)"]
    lines += ["assume forall x, y. Meets(x, y) & Polite(y) -> Meets(y, x)"]
    reasoner = told("\n".join([*lines[:first], "close Meets", *lines[first:]]))
    assert [reasoner.prob(f"Meets({pair})") for pair in ("a, b", "b, c", "a, c", "a, stranger")] == [1, 1, 0, 0]
    assert reasoner.prob("Meets(c, d)") == pytest.approx(0.3)
    assert reasoner.prob("Meets(b, a) <-> Polite(b)") == 1


def test_a_limited_memory_keeps_the_cases_of_a_closed_predicate():
    reasoner = told("set memory 1\nclose P\nobserve P(a)\nobserve P(b)\nobserve P(c)")
    assert reasoner.prob("P(a) & ~P(d)") == 1


def test_what_follows_takes_domains_and_definitions_into_account():
    reasoner = told("domain S = {a, b}\ndefine 0.5 P(a)")
    assert [reasoner.follows(claim) for claim in ("a != b", "~P(b)", "P(a)")] == [1, 1, 0]


def test_a_share_of_the_cases_is_listed():
    reasoner = told("assume Parent(a, b) & Parent(b, c) & Parent(c, d)\nclose 0.75 Parent")
    assert sum(reasoner.prob(f"Parent({a}, {b})") for a, b in product("abcd", repeat=2)) == pytest.approx(4)


def test_likeliest_sums_out_what_is_not_asked():
    reasoner = told("assume a in 1..4 & b in 1..4 & c in 1..4\nassume a < b | c = 4\nbelieve 0.7 Rain")
    worlds = [(1, w) for w in product(range(1, 5), repeat=3) if (w[0] < w[1] or w[2] == 4) and w[1] > 1]
    table = {
        (a, d): chance(worlds, lambda w, a=a, d=d: (w[0], w[1] - w[2]) == (a, d))
        for a, d in product(range(1, 5), range(-3, 4))
    }
    values, probability = reasoner.likeliest("a", "b - c", "Rain", given="b > 1")
    assert values["Rain"] is True and table[values["a"], values["b - c"]] == max(table.values())
    assert probability == pytest.approx(0.7 * max(table.values()))


def test_rank_predict_and_explain_take_a_condition():
    reasoner = told("domain S = {a, b, c}\nassume exists! p in S. Guilty(p)\nassume die in 1..6")
    assert reasoner.rank("Guilty(x)", given="S(x) & ~Guilty(a)") == pytest.approx({"b": 0.5, "c": 0.5, "a": 0})
    assert reasoner.predict("die - 6", given="die > 4") == pytest.approx({-1: 0.5, 0: 0.5})
    why = reasoner.explain("Guilty(c)", given="~Guilty(a) & ~Guilty(b)")
    assert why.status == "proved" and "domain S = {a, b, c}" in map(str, why.statements)


def test_declarations_are_saved_undone_and_retracted(tmp_path):
    lines = ["domain S = {a, b}", "define 0.2 P(x); 0.5 Q(x) if S(x)", "assume R(a)", "close R"]
    reasoner = told("\n".join([*lines, "define P(b)", "undo"]))
    reasoner.save(tmp_path / "saved.logic")
    loaded = lp.Reasoner.load(tmp_path / "saved.logic")
    assert list(map(str, loaded.said())) == lines and loaded.prob("P(b) & ~R(b)") == pytest.approx(0.2)
    assert not told("\n".join([*lines, *(f"retract {line}".replace("assume ", "") for line in lines)])).said()
    loaded.retract("P(x)")
    loaded.retract("close R")
    assert list(map(str, loaded.said())) == lines[::2]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("domain D = 5..1", "empty"),
        ("assume a in {}", "empty"),
        ("assume a in 1..1000000000", "10,000 values"),
        ("domain D = {a, a}", "twice"),
        ("domain D = {a}\ndomain D = {b}", "a domain already"),
        ("domain D = {a, b}\nassume a = b", "contradicts"),
        ("prob 1 / 0 = 1", "division by zero"),
        ("assume a in 0..3\nprob 6 mod a = 1", "division by zero"),
        ("prob a - 1 = 2", "a has no numbers listed"),
        ("prob count{x in Person. Rich(x)} = 1", "open-ended"),
        ("define A if ~B\ndefine B if A", "negation must be stratified"),
        ("define Up(x) if Over(x, y) & Up(y) | Top(x)\nprob Up(a)", "open-ended"),
        ("define N(0)\ndefine N(S(x)) if N(x)", "recursion over something open-ended"),
        ("define 0.6 A; 0.6 B", "add up to 1.2"),
        ("define A & B", "is an atom"),
        ("assume A\ndefine A if false", "contradicts"),
        ("define A if B\nobserve A & ~B", "contradicts"),
        ("close 0 P", "above 0"),
        ("rank Rain", "one free variable"),
    ],
)
def test_bad_input_names_its_cause(script, message):
    with pytest.raises(lp.LogicprobError, match=message):
        told(script)


NETWORK = """network lawn { property made up; }
variable sky { type discrete [ 3 ] { clear, 0-5_clouds, storm }; }
variable rain { type discrete [ 2 ] { yes, no }; }
variable grass { type discrete [ 2 ] { wet, dry }; }
probability ( sky ) { table 0.333, 0.333, 0.333; }
probability ( rain | sky ) { table 0.0, 0.4, 1.0, 1.0, 0.6, 0.0; }
probability ( grass | sky, rain ) { (clear, yes) 0, 0; (storm, yes) 0.9, 0.1; default 0.2, 0.8; }
"""


def test_a_network_answers_as_its_tables_do_however_it_is_reached(tmp_path):
    (tmp_path / "lawn.bif").write_text(NETWORK)
    reasoner = lp.Reasoner.load(tmp_path / "lawn.bif")
    reasoner.save(tmp_path / "lawn.logic")
    general = lp.Reasoner.load(tmp_path / "lawn.logic")
    general.assume("Mud <-> grass = wet")
    for own in (reasoner, general):
        assert own.prob('sky = "0-5_clouds"', given="grass = wet") == pytest.approx(0.2 / (0.2 + 0.2 + 0.9))
        assert own.prob("rain = yes", given="sky = storm") == 1
        with pytest.raises(lp.Contradiction):
            own.prob("grass = wet", given="sky = clear & rain = yes")


def test_a_program_answers_its_queries(tmp_path):
    (tmp_path / "coins.pl").write_text(
        "0.5::heads(1). 0.5::heads(1). 1/4::heads('Two'); 1/4::edge.\n"
        "some :- heads(_). none :- \\+ heads(X).\nevidence(edge, false).\nquery(heads(X)). query(none)."
    )
    output = CliRunner().invoke(main, ["run", str(tmp_path / "coins.pl")]).output
    assert [line.split("  ")[0] for line in output.splitlines()] == [
        "P(heads(1)) = 0.75",
        "P(heads(Two)) = 0.3333",
        "P(none) = 0.1667",
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.bif", NETWORK.replace("0.9, 0.1", "0.9, 0.3"), "7:.*grass adds up to 1.2"),
        ("a.bif", NETWORK.replace(" default 0.2, 0.8;", ""), r"no row for \(clear, no\)"),
        ("a.bif", NETWORK.replace("( sky ) { table", "( sky | rain ) { default"), "cycle"),
        ("a.bif", NETWORK[:90], "found the end"),
        ("a.pl", "p(f(a)).", "function symbols such as f"),
        ("a.pl", "q(1). p(X) :- q(Y), X is Y + 1.", "built-ins such as is"),
        ("a.pl", "p(X) :- between(1, 3, X).", "between/3"),
        ("a.pl", ":- use_module(library(lists)).", "use_module"),
        ("a.pl", "p([a]).", "lists"),
        ("a.pl", "t(0.5)::p.", "decimals|must be a number"),
        ("a.pl", "p :- \\+ p.", "stratified"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(lp.LogicprobError, match=message):
        lp.Reasoner.load(tmp_path / name)


@pytest.mark.parametrize(
    ("question", "given", "expected"),
    [
        ("c(1) <= 4 & c(2) <= 4", None, 4 * 3 / (52 * 51)),
        ("c(2) <= 4", "c(1) <= 4", 3 / 51),
        ("exists i in 1..5. c(i) <= 4", None, 1 - comb(48, 5) / comb(52, 5)),
        ("forall i in 1..5. c(i) <= 13", None, comb(13, 5) / comb(52, 5)),
        ("count{i in 1..5. c(i) <= 4} = 4", None, 48 / comb(52, 5)),
        ("count{i in 1..5. c(i) mod 13 = 0} = 2", None, comb(4, 2) * comb(48, 3) / comb(52, 5)),
        ("c(1) = 7 & c(2) = 7", None, 0),
    ],
)
def test_a_hand_of_cards_is_hypergeometric(question, given, expected):
    r = lp.Reasoner()
    r.assume("forall i in 1..5. c(i) in 1..52", "distinct{i in 1..5. c(i)}")
    assert r.prob(question, given=given) == pytest.approx(expected, rel=1e-9, abs=0)


def test_a_range_that_ends_in_a_term_has_no_case_below_its_start():
    r = lp.Reasoner()
    r.assume("n in 1..30")
    assert r.prob("forall k in 2..n-1. n mod k != 0") == pytest.approx(11 / 30)
    assert r.prob("sum{k in 1..n-1. k if n mod k = 0} = n") == pytest.approx(2 / 30)
