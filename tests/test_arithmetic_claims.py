"""Claims of arithmetic, checked against brute force and sympy."""

import math
import operator
import random
from itertools import product

import pytest
import sympy
from sympy.solvers.diophantine.diophantine import diop_DN

from logicprob import canonical, parse
from logicprob.arithmetic import assess
from logicprob.arithmetic.budget import Budget
from logicprob.arithmetic.integers import is_prime, root_floors
from logicprob.arithmetic.quadratics import fundamental_solutions
from logicprob.syntax.trees import apply, rebuild

DIVIDES = "forall d, n. Divides(d, n) <-> exists k. n = d * k"
PRIME = "forall x. Prime(x) <-> 1 < x & forall y, z. y * z = x -> y = 1 | z = 1"
COLLATZ = (
    "forall n. c(2*n) = n",
    "forall n. c(2*n + 1) = 6*n + 4",
    "forall n. it(0, n) = n",
    "forall k, n. it(k + 1, n) = c(it(k, n))",
)
TRIANGLE = ("t(0) = 0", "forall n. t(S(n)) = t(n) + S(n)")


def with_operators(node):
    """`minus(a, b)` stands for a - b, and `over(a, b)` for a / b."""
    args = [with_operators(arg) for arg in node.args]
    names = {"minus": "-", "over": "/"}
    return apply(names[node.name], *args) if node.name in names else rebuild(node, args)


def finding(claim, *premises, effort=0.1):
    return assess(with_operators(parse(claim)), tuple(map(parse, premises or (PRIME, DIVIDES, *TRIANGLE))), effort)


def chance(claim, *premises, effort=0.1):
    found = finding(claim, *premises, effort=effort)
    assert found.truth is None
    return 1 / (1 + math.exp(-found.log_odds))


MEANINGS = {
    "+": operator.add,
    "*": operator.mul,
    "^": operator.pow,
    "<": operator.lt,
    "minus": operator.sub,
    "over": lambda a, b: a // b if b else 0,
    "mod": lambda a, b: a % b if b else a,
    "t": lambda n: n * (n + 1) // 2,
    "Prime": sympy.isprime,
    "Divides": lambda d, n: min(d, n) >= 0 and (n % d == 0 if d else n == 0),
    "equals": operator.eq,
    "not": operator.not_,
    "and": operator.and_,
    "or": operator.or_,
    "implies": operator.le,
    "iff": operator.eq,
}


def brute_force(node, values, limit):
    """With quantifiers cut off at the limit."""
    if node.op in ("forall", "exists"):
        truths = (brute_force(node.args[0], {**values, node.name: n}, limit) for n in range(limit))
        return all(truths) if node.op == "forall" else any(truths)
    if node.op in ("variable", "numeral"):
        return values[node.name] if node.op == "variable" else node.name
    return MEANINGS[node.name if node.op in ("atom", "apply") else node.op](
        *(brute_force(arg, values, limit) for arg in node.args)
    )


def random_term(rng, names, depth=2):
    if not depth or rng.random() < 0.25:
        return rng.choice(names) if rng.random() < 0.65 else str(rng.randrange(13))
    shapes = ["({} + {})"] * 5 + ["({} * {})"] * 5 + ["{}^2", "{}^3", "t({})", "mod({}, {})", "over({}, {})"]
    if rng.random() < 0.1:
        return f"({rng.choice([*names, '2', '3', '6'])}^{rng.choice(names)})"
    return f"({rng.choice(shapes).format(random_term(rng, names, depth - 1), random_term(rng, names, depth - 1))})"


def random_formula(rng, names, depth, quantifiers):
    """Its quantifiers are bounded, by numbers under 9."""
    if quantifiers and rng.random() < 0.5:
        name = f"v{len(names)}"
        body = random_formula(rng, [*names, name], depth, quantifiers - 1)
        shape = rng.choice(["(forall {0}. {0} < {1} -> {2})", "(exists {0}. {0} < {1} & {2})"])
        return shape.format(name, rng.randrange(9), body)
    if depth and rng.random() < 0.7:
        shape = rng.choice(["({} & {})", "({} | {})", "({} -> {})", "({} -> {})", "({} <-> {})", "~({} & {})"])
        return shape.format(*(random_formula(rng, names, depth - 1, quantifiers) for _ in range(2)))
    shapes = [
        "{} = {}",
        "{} = {}",
        "{} != {}",
        "{} < {}",
        "{} <= {}",
        "Prime({})",
        "Divides({}, {})",
        "Prime(minus({}, {}))",
    ]
    return rng.choice(shapes).format(random_term(rng, names), random_term(rng, names))


def check_bounded(seed):
    rng = random.Random(seed)
    claim = f"forall x. x < 9 -> exists y. y < 7 & {random_formula(rng, ['x', 'y'], 2, 1)}"
    sentence = with_operators(parse(claim))
    found = assess(canonical(sentence) if seed % 2 else sentence, tuple(map(parse, (PRIME, DIVIDES, *TRIANGLE))))
    assert found.truth == brute_force(parse(claim), {}, 9), claim


def check_unbounded(seed):
    """A proof must survive a search, and a counterexample must be one."""
    rng = random.Random(seed)
    claim = f"forall x, y. {random_formula(rng, ['x', 'y'], 1, 0)} | {random_formula(rng, ['x', 'y'], 1, seed % 2)}"
    found, body = finding(claim, effort=0.05), parse(claim).args[0].args[0]
    if found.truth:
        assert all(brute_force(body, {"x": x, "y": y}, 9) for x, y in product(range(14), repeat=2)), claim
    elif found.truth is False and max(found.counterexample.values()) < 1000:
        assert not brute_force(body, found.counterexample, 9), claim
    return found.truth


def test_bounded_claims_agree_with_brute_force():
    for seed in range(80):
        check_bounded(seed)


def test_no_certainty_about_an_unbounded_claim_is_wrong():
    truths = [check_unbounded(seed) for seed in range(50)]
    assert truths.count(True) >= 5 and truths.count(False) >= 5


def check_equation(seed):
    rng = random.Random(seed)
    monomials = ["x^2", "y^2", "x*y", "x", "y", "1"] + ["x^3", "2^x", "3^y"] * (seed % 3 == 0)
    sides = [[], []]
    for monomial in rng.sample(monomials, rng.randint(3, 5)):
        sides[rng.randrange(2)].append(f"{rng.randint(1, 30)} * {monomial}")
    equation = " = ".join(" + ".join(side) or "0" for side in sides)
    found = finding(f"exists x, y. {equation}")
    holds = eval(f"lambda x, y: {equation.replace('^', '**').replace('=', '==')}")
    if found.truth:
        assert holds(**found.witness), equation
    else:
        assert not any(holds(x, y) for x, y in product(range(60), repeat=2)), equation
    return found.truth


def test_diophantine_equations_agree_with_brute_force():
    truths = [check_equation(seed) for seed in range(40)]
    assert truths.count(True) >= 5 and truths.count(False) >= 5


def test_pell_equations_agree_with_sympy():
    rng = random.Random(0)
    for _ in range(200):
        d, n = rng.randrange(2, 500), rng.choice([-1, 1]) * rng.randrange(1, 200)
        if math.isqrt(d) ** 2 != d:
            found = fundamental_solutions(d, n, Budget(10**6))
            assert all(p * p - d * q * q == n for p, q in found) and bool(found) == bool(diop_DN(d, n))


def test_primality_agrees_with_sympy():
    rng = random.Random(0)
    pseudoprimes = [3215031751, 3825123056546413051, 318665857834031151167461]
    for n in [*range(2000), *pseudoprimes, *(rng.getrandbits(bits) | 1 for bits in range(15, 120) for _ in range(10))]:
        assert is_prime(n, Budget(10**6)) == sympy.isprime(n)


def test_every_whole_root_is_found():
    rng = random.Random(0)
    x = sympy.Symbol("x")
    for _ in range(60):
        roots = [rng.randint(-20, 10 ** rng.randint(1, 9)) for _ in range(rng.randint(1, 4))]
        poly = sympy.Poly(math.prod(x - root for root in roots) * (3 * x - rng.randint(-5, 50)), x)
        found = root_floors({k: int(c) for (k,), c in poly.terms()}, Budget(10**6))
        assert {root for root in roots if root >= 0} <= set(found)


@pytest.mark.parametrize(
    "meaning",
    [
        "p > 1 & forall d. Divides(d, p) -> d = 1 | d = p",
        "p >= 2 & ~exists a, b. 1 < a & 1 < b & a * b = p",
        "2 <= p & forall d. 1 < d & d * d <= p -> ~Divides(d, p)",
        "p != 0 & p != 1 & forall a, b. a < p & b < p -> a * b != p",
        "p > 1 & forall a, b. p != SSa * SSb",
        "p > 1 & forall d. 1 < d & d < p -> mod(p, d) != 0",
    ],
)
def test_primality_is_recognised_however_it_is_worded(meaning):
    definitions = f"forall p. Atom(p) <-> {meaning}", DIVIDES
    semiprime = sympy.nextprime(10**20) * sympy.nextprime(10**21)
    for n in (0, 1, 2, 9, 97, sympy.nextprime(10**40), semiprime):
        assert finding(f"Atom({n})", *definitions).truth == sympy.isprime(n)


def test_a_name_counts_for_nothing():
    rough = "forall p. Prime(p) <-> p > 1 & forall d. 1 < d & d < p & d < 500 -> ~Divides(d, p)"
    assert finding(f"Prime({503 * 509})", rough, DIVIDES).truth is True


@pytest.mark.parametrize(
    ("claim", "premises"),
    [
        ("forall x. x + a = a + x", [PRIME]),
        ("Prime(7)", [DIVIDES]),
        ("forall x. Raven(x) -> Black(x)", ["forall x. Raven(x) -> Black(x)"]),
        ("forall x. f(x) = x", ["f(0) = 0", "f(1) = 1"]),
        ("f(1, 2) = 3", ["forall x, y. f(x, y) = f(y, x)"]),
        ("A(1)", ["forall x. A(x) <-> B(x)"]),
    ],
)
def test_what_is_not_arithmetic_is_declined(claim, premises):
    assert finding(claim, *premises) is None


def test_recursive_definitions_are_worked_out():
    ackermann = (
        "forall n. A(0, n) = n + 1",
        "forall m. A(m + 1, 0) = A(m, 1)",
        "forall m, n. A(m + 1, n + 1) = A(m, A(m + 1, n))",
    )
    counting = "p(0) = 0", "forall n. Prime(Sn) -> p(Sn) = S(p(n))", "forall n. ~Prime(Sn) -> p(Sn) = p(n)", PRIME
    assert finding(f"A(3, 3) = {2**6 - 3}", *ackermann).truth
    assert finding(f"p(2000) = {sympy.primepi(2000)}", *counting).truth
    assert finding("Even(3001)", "Even(0)", "forall n. Even(Sn) <-> ~Even(n)").truth is False


@pytest.mark.parametrize(
    "claim",
    [
        "forall n. 2 * t(n) = n * (n + 1)",
        "forall n. n < 2^n",
        "forall x, y. x * x = 3 * y * y -> y = 0",
        "forall x, y. 2 * x * y <= x * x + y * y",
        "forall x. x > 0 -> ~Prime(x^4 + 64)",
        "forall n. ~Prime(271129 * 2^n + 1)",
        "forall n, d. Divides(d, 21 * n + 4) & Divides(d, 14 * n + 3) -> d = 1",
        "forall n. ~Divides(1000003, n * n + 1)",
        "forall x, y, z. 10007 * z^2 = x^2 + y^2 -> z = 0",
        f"exists q. 3^(5^9) = 1000 * q + {pow(3, 5**9, 1000)}",
        f"exists q. 3^3^3^3^3 = 100 * q + {pow(3, pow(3, 3**27, 40), 100)}",
    ],
)
def test_theorems_are_proved(claim):
    assert finding(claim, effort=1).truth is True


def test_distant_counterexamples_are_found():
    found = finding("forall x, y. 109 * x * x + 1 = y * y -> x = 0").counterexample
    assert found["x"] > 10**12 and 109 * found["x"] ** 2 + 1 == found["y"] ** 2
    found = finding("forall n, d. Divides(d, n^7 + 5) & Divides(d, (n + 1)^7 + 5) -> d = 1", effort=1).counterexample
    assert math.gcd(found["n"] ** 7 + 5, (found["n"] + 1) ** 7 + 5) > 1
    found = finding("forall n. n > 10^7 -> exists a, b, c. n = a^2 + b^2 + c^2", effort=0.5).counterexample
    assert found["n"] % 8 == 7
    peak = round(3 / math.log1p(1 / 8000))
    bound = peak**3 * 8000**peak // 8001**peak
    found = finding(f"forall n. n^3 * 8000^n < {bound} * 8001^n", effort=0.5).counterexample
    assert found["n"] ** 3 * 8000 ** found["n"] >= bound * 8001 ** found["n"]
    found = finding("forall n. ~Divides(1000003, 2^n + 17)").counterexample
    assert (pow(2, found["n"], 1000003) + 17) % 1000003 == 0


@pytest.mark.parametrize(
    ("shape", "believed", "false"),
    [
        ("forall n. n > 1 -> exists p, q. Prime(p) & Prime(q) & {} * n = p + q", 2, 3),
        ("forall n. exists p. n < p & Prime(p) & Prime(p + {})", 2, 3),
    ],
)
def test_a_conjecture_is_believed_and_its_false_twin_is_not(shape, believed, false):
    assert chance(shape.format(believed)) > 0.9
    assert finding(shape.format(false)).truth is False


def test_a_search_that_finds_no_witness_lowers_the_odds_and_proves_nothing():
    assert chance("forall n. exists k. it(k, n + 1) = 7", *COLLATZ) < 0.1
    assert chance("forall n. exists k. it(k, n + 1) = 1", *COLLATZ, effort=0.5) > 0.8


def test_counterexamples_expected_beyond_the_search_count_against_a_claim():
    offsets = (0, 2, 6, 8, 12, 18, 20, 26, 30, 32, 36, 42)
    assert chance(f"forall x. x > 11 -> ~({' & '.join(f'Prime(x + {d})' for d in offsets)})") < 0.3
    assert chance("forall x, y. y^2 + 2 = x^3 -> x = 3") > 0.9


def test_the_trend_of_a_recursive_function_counts():
    assert chance("forall n. t(n) < 10^15") < 0.3
    assert chance("forall n. t(n)^2 < n^4 + 2") > 0.9


def test_numbers_too_large_to_test_get_the_odds_of_numbers_like_them():
    density = 1 / (2**40 * math.log(2))
    assert density < chance("Prime(2^(2^40) + 1)") < 20 * density
    for digit in (0, 3, 9):
        middle = f"exists a, b. 7^7^7^7 = (10 * a + {digit}) * 10^(10^9) + b & b < 10^(10^9)"
        assert chance(middle) == pytest.approx(0.1)
    leading = [chance(f"exists k. {d} * 10^k <= 7^7^7^7 & 7^7^7^7 < {d + 1} * 10^k") for d in range(1, 10)]
    assert sum(leading) == pytest.approx(1)


def test_a_claim_and_its_negation_get_opposite_odds_in_any_form():
    claim = parse("forall x. exists p. x < p & p <= 2 * x + 2 & Prime(p)")
    odds = [assess(each, (parse(PRIME),), 0.05).log_odds for each in (claim, claim, ~claim, canonical(claim))]
    assert odds[0] == odds[1] == -odds[2] > 0 and odds[3] == pytest.approx(odds[0], abs=0.1)
