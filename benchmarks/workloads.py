"""Inputs that grow with a size. Each is listed with the size that users usually bring, and the command that runs it."""

import random
from itertools import product

WORKLOADS = {}


def workload(usual, command="run"):
    def register(function):
        WORKLOADS[function.__name__] = function, usual, command
        return function

    return register


@workload(1)
def first_answer(size):
    yield from ["assume forall x. Man(x) -> Mortal(x)", "observe Man(socrates)"]
    yield from ["prob Mortal(socrates)", "prob Mortal(plato)"] * size


@workload(10_000)
def many_groups(size):
    yield from (f"observe {'~' * (n % 7 == 0)}P{n // 5}(c{n % 5})" for n in range(size))
    yield from ["prob P1(d)", "prob P0(c0)"]


@workload(10_000)
def groups_with_rules(size):
    for n in range(size // 5):
        yield f"assume forall x. P{n}(x) -> Q{n}(x)"
        yield from (f"observe P{n}({name})" for name in "abcd")
    yield "prob Q1(e)"


@workload(300)
def many_constants(size):
    yield from ["assume forall x. Raven(x) -> Bird(x)", "consider forall x. Raven(x) -> Black(x)"]
    for n in range(size):
        yield f"observe Raven(c{n}) & Black(c{n})" if n % 3 else f"observe ~Bird(c{n})"
    yield from ["prob Black(new) given Raven(new)", "hypotheses", "rates", "explain Black(c0)"]


@workload(10)
def three_variables(size):
    yield "assume forall x, y, z. Above(x, y) & Above(y, z) -> Above(x, z)"
    yield from (f"observe Above(b{n}, b{n + 1})" for n in range(size))
    yield from [f"expect 1 Above(b0, b{size})", f"prob Above(b{size}, b0)"]


@workload(20)
def family_tree(size):
    yield "assume forall x, y, z. Parent(x, y) & Parent(y, z) -> Grandparent(x, z)"
    yield from (f"observe Parent(p{(n - 1) // 2}, p{n})" for n in range(1, size))
    yield from ["expect 1 Grandparent(p0, p5)", "prob Grandparent(p5, p0)"]


@workload(40)
def friendships(size):
    rng = random.Random(0)
    yield "consider forall x, y. Friend(x, y) -> Friend(y, x)"
    for a, b in (rng.sample(range(size), 2) for _ in range(size // 2)):
        yield from [f"observe Friend(p{a}, p{b})", f"observe Friend(p{b}, p{a})"]
    yield "prob forall x, y. Friend(x, y) -> Friend(y, x)"


@workload(200)
def long_chain(size):
    yield from (f"assume A{n} -> A{n + 1}" for n in range(size))
    yield from [f"prob A{size // 2} & ~A1", "observe A0", f"expect 1 A{size}", f"explain A{size}"]


@workload(40)
def chain_of_rules(size):
    yield from (f"assume forall x. P{n}(x) -> P{n + 1}(x)" for n in range(size))
    yield from ["observe P0(a)", f"expect 1 P{size}(a)", "prob P3(b)"]


@workload(8)
def many_hypotheses(size):
    rng = random.Random(0)
    for first, second in (rng.sample(range(size), 2) for _ in range(size)):
        yield f"consider forall x. P{first}(x) -> P{second}(x)"
    yield from (f"observe P{rng.randrange(size)}(c{n % 5})" for n in range(20))
    yield "hypotheses"


@workload(20)
def equality(size):
    yield from (f"assume c{n} = c{n + 1}" for n in range(size))
    yield from ["observe Tall(f(c0))", f"expect 1 Tall(f(c{size}))", "prob Tall(c1)", "prob c0 = d"]


@workload(30)
def attributes(size):
    yield from (f"observe colour(c{n}) = {['black', 'black', 'white'][n % 3]}" for n in range(size))
    yield "predict colour(new)"


@workload(100)
def ages(size):
    yield from (f"observe age(p{n}) = {n * n % 80} & Tall(p{n})" for n in range(size))
    yield "predict age(new)"


@workload(3)
def suspects(size):
    names = [f"p{n}" for n in range(size)]
    yield f"assume distinct({', '.join(names)})"
    yield "assume forall x. Killer(x) -> " + " | ".join(f"x = {name}" for name in names)
    yield from ["assume exists x. Killer(x)", "assume forall x, y. Killer(x) & Killer(y) -> x = y"]
    yield from ["observe ~Killer(p0)", "prob Killer(p1)"]


@workload(100)
def conjectures(size):
    yield from [
        "set theory arithmetic",
        "assume forall x. Prime(x) <-> 1 < x & forall y, z. y * z = x -> y = 1 | z = 1",
    ]
    yield from [f"prob Prime({size + 9})", f"prob forall x. exists p. x + {size} < p & Prime(p)"]


@workload(300)
def long_numerals(size):
    number = int("7" * size)
    yield from ["set theory arithmetic", f"observe n = {number}", f"expect 1 n + 1 > {number}", "predict n + 5"]
    yield f"prob m = {number}"


@workload(15)
def learning_sums(size):
    pairs = random.Random(0).sample(list(product(range(13), repeat=2)), size)
    yield from (f"observe {a} + {b} = {a + b}" for a, b in pairs)
    yield from ["predict 14 + 3", "hypotheses"]


@workload(30)
def network(size):
    rng = random.Random(0)
    yield from ["believe 0.3 V0", "believe 0.6 V1"]
    for n, (first, second) in product(range(2, size), product(["", "~"], repeat=2)):
        yield f"believe {rng.randint(1, 99)}% V{n} given {first}V{n - 1} & {second}V{max(0, n - 2 - n % 3)}"
    yield from [f"observe V{size - 1}", f"observe ~V{size // 2}", "prob V1", "bounds V2", "explain V3"]


@workload(30)
def uncertain_chain(size):
    yield "believe 0.99 A0"
    yield from (f"believe 0.999 A{n} -> A{n + 1}" for n in range(size))
    yield from [f"bounds A{size}", f"prob A{size}"]


@workload(100)
def patients(size):
    yield from ["believe 1% Ill(x) for each x", "believe 0.9 Positive(x) given Ill(x) for each x"]
    yield "believe 0.05 Positive(x) given ~Ill(x) for each x"
    yield from (f"observe {'~' * bool(n % 9)}Positive(p{n})" for n in range(size))
    yield from ["prob Ill(p0)", "bounds Ill(p0)"]


@workload(100)
def table(size):
    rng = random.Random(0)
    rows = [[f"c{n}", *(rng.choice(["yes", "no", "no", ""]) for _ in range(20))] for n in range(size)]
    with open("facts.csv", "w", encoding="utf-8") as file:
        file.writelines(",".join(row) + "\n" for row in [["name", *(f"P{p}" for p in range(20))], *rows])
    yield from ["load facts.csv", "prob P0(new) given P1(new)", "hypotheses", "save saved.logic", "load saved.logic"]


@workload(100)
def retracting(size):
    yield from (f"observe Tall(c{n})" for n in range(size))
    yield from (f"retract Tall(c{n})" for n in range(0, size, 10))
    yield from (f"believe {n % 9 + 1}0% Rain" for n in range(size // 10))


@workload(3)
def puzzle(size):
    for kind in (f"kind{n}" for n in range(size)):
        yield f"assume distinct({kind}a, {kind}b, {kind}c, {kind}d)"
        yield from ("assume " + " | ".join(f"{kind}{item} = {place}" for place in range(4)) for item in "abcd")
    yield from (f"observe kind{n}{'abc'[n % 3]} = kind{n + 1}d" for n in range(size - 1))
    yield from ["observe kind0b = 1", "predict kind1d"]


@workload(200)
def limited_memory(size):
    yield "set memory 20"
    yield from (f"observe Raven(c{n}) & Black(c{n})" if n % 3 else f"observe ~Black(c{n})" for n in range(size))
    yield "prob Black(new) given Raven(new)"


@workload(10)
def suggesting(size):
    yield "believe 0.1 Ill"
    for n in range(size):
        yield from [f"believe {50 + n % 40}% Sign{n} given Ill", f"believe {5 + n % 30}% Sign{n} given ~Ill"]
    yield from ["observe Sign0", "suggest Ill"]


@workload(10)
def thinking(size):
    yield from (f"assume forall x. P{n}(x) -> P{n + 1}(f(x))" for n in range(size))
    yield from ["assume exists x. P0(x)", f"think exists x. P{size}(x)", f"expect 1 exists x. P{size}(x)"]


@workload(100, "prove")
def proving(size):
    yield from (f"fof(step{n}, axiom, ![X]: (p{n}(X) => ?[Y]: (p{n + 1}(Y) & f(Y) = X)))." for n in range(size))
    yield f"fof(goal, conjecture, p0(a) => ?[X]: p{size}(X))."


@workload(300, "estimate")
def circuit(size):
    rng = random.Random(0)
    yield from (f"INPUT(w{n})" for n in range(40))
    for n in range(40, 40 + size):
        first, second = rng.sample(range(max(0, n - 200), n), 2)
        yield f"w{n} = {rng.choice(['NAND', 'NOR', 'XOR'])}(w{first}, w{second})"
    yield from (f"OUTPUT(w{n})" for n in range(20 + size, 40 + size))
