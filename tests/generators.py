"""Seeded random sentences and situations, and oracles that share no code with the reasoner."""

import re
from itertools import product

import numpy as np
import z3
from scipy.optimize import linprog

import logicprob as lp

ATOMS = ["A", "B", "C", "D", "E"]


def formula(rng, atoms=ATOMS, depth=2):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(["", "~"]) + rng.choice(atoms)
    operator = rng.choice(["&", "&", "|", "|", "->", "->", "<->", "xor"])
    return f"{rng.choice(['', '', '~'])}({formula(rng, atoms, depth - 1)} {operator} {formula(rng, atoms, depth - 1)})"


def random_clauses(rng, variables, count):
    literals = ([rng.choice(["", "~"]) + f"V{v}" for v in rng.sample(range(variables), 3)] for _ in range(count))
    return [f"({' | '.join(clause)})" for clause in literals]


def truth(sentence, world):
    values = [truth(arg, world) for arg in sentence.args] if sentence.op != "atom" else []
    return {
        "atom": lambda: world[str(sentence)],
        "true": lambda: True,
        "false": lambda: False,
        "not": lambda: not values[0],
        "and": lambda: all(values),
        "or": lambda: any(values),
        "implies": lambda: values[1] or not values[0],
        "iff": lambda: values[0] == values[1],
        "xor": lambda: values[0] != values[1],
    }[sentence.op]()


def models(*sentences, atoms=ATOMS):
    parsed = [lp.parse(str(sentence)) for sentence in sentences]
    worlds = (dict(zip(atoms, values, strict=True)) for values in product([False, True], repeat=len(atoms)))
    return [world for world in worlds if all(truth(sentence, world) for sentence in parsed)]


def propositional_story(rng):
    """Consistent (command, sentence) pairs."""
    story = []
    for command in ["assume"] * rng.randint(0, 2) + ["observe"] * rng.randint(1, 4):
        sentence = formula(rng)
        if len(models(sentence, *(said for _, said in story))) > 2:
            story.append((command, sentence))
    return story + [("consider", formula(rng)) for _ in range(rng.randint(0, 2))]


PREDICATES = ["P", "Q", "R", "T"]
GROUND = [f"{predicate}({name})" for predicate in PREDICATES for name in "ab"]


def hypothesis(rng):
    first, second, third = rng.sample(PREDICATES, 3)
    shapes = ["{0}(x)", "{0}(x) -> {1}(x)", "{0}(x) -> ~{1}(x)", "{0}(x) & {1}(x)", "{0}(x) & {1}(x) -> {2}(x)"]
    return "forall x. " + rng.choice(shapes).format(first, second, third)


def quantified_story(rng, individuals="abcd"):
    """Considered hypotheses, and facts drawn from one world, in which the first hypothesis is true."""
    hypotheses = list(dict.fromkeys(hypothesis(rng) for _ in range(rng.randint(2, 5))))
    facts = []
    for name in individuals:
        instance = hypotheses[0].removeprefix("forall x. ").replace("(x)", f"({name})")
        world = rng.choice(models(instance, atoms=[f"{predicate}({name})" for predicate in PREDICATES]))
        facts += [("" if true else "~") + atom for atom, true in world.items() if rng.random() < 0.5]
    return [("consider", h) for h in hypotheses] + [("observe", fact) for fact in facts]


def first_order(rng, depth=3, bound=()):
    def term(nesting=1):
        if nesting and rng.random() < 0.15:
            return f"f({term(nesting - 1)})"
        return rng.choice([*bound, *bound, "a", "b"])

    if depth == 0 or rng.random() < 0.1:
        return rng.choice([f"P({term()})", f"Q({term()})", f"L({term()}, {term()})", f"{term()} = {term()}"])
    if len(bound) < 2 and rng.random() < 0.5:
        name = "xy"[len(bound)]
        return f"({rng.choice(['forall', 'exists'])} {name}. {first_order(rng, depth - 1, (*bound, name))})"
    left, right = (first_order(rng, depth - 1, bound) for _ in range(2))
    return f"{rng.choice(['', '~'])}({left} {rng.choice(['&', '|', '->'])} {right})"


def tell(story, **settings):
    reasoner = lp.Reasoner(**{"discover": False} | settings)
    for command, sentence in story:
        getattr(reasoner, command)(sentence)
    return reasoner


def rename(text):
    """New names, in the opposite alphabetical order."""
    return re.sub(r"\b[A-Zabcd]\b", lambda name: f"n{999 - ord(name[0])}", text)


_THING = z3.DeclareSort("Thing")


def to_z3(node):
    args = [to_z3(arg) for arg in node.args]
    if node.op in ("atom", "apply", "variable"):
        result = z3.BoolSort() if node.op == "atom" else _THING
        return z3.Function(node.name, *[_THING] * len(args), result)(*args)
    if node.op in ("forall", "exists"):
        return (z3.ForAll if node.op == "forall" else z3.Exists)([z3.Const(node.name, _THING)], args[0])
    if node.op in ("true", "false"):
        return z3.BoolVal(node.op == "true")
    connectives = {"not": z3.Not, "and": z3.And, "or": z3.Or, "implies": z3.Implies, "xor": z3.Xor}
    return connectives[node.op](*args) if node.op in connectives else args[0] == args[1]


def satisfiable(*sentences):
    """True, False, or None if z3 cannot tell."""
    solver = z3.Solver()
    solver.set("rlimit", 200_000)
    solver.add(*[to_z3(lp.parse(str(sentence))) for sentence in sentences])
    return {"sat": True, "unsat": False}.get(str(solver.check()))


def stated_problem(rng, atoms):
    """Beliefs as (sentence, p, given), read off one hidden distribution, with assumptions that it meets."""
    assumed = [said for said in [formula(rng, atoms)] * rng.randint(0, 1) if len(models(said, atoms=atoms)) > 3]
    worlds = models(*assumed, atoms=atoms)
    worlds = rng.sample(worlds, min(len(worlds), 40))
    weights = [rng.random() ** 3 + 1e-3 for _ in worlds]

    def mass(*sentences):
        parsed = [lp.parse(sentence) for sentence in sentences]
        return sum(w for w, world in zip(weights, worlds, strict=True) if all(truth(s, world) for s in parsed))

    believed = {}
    for _ in range(rng.randint(2, 8)):
        said, given = formula(rng, atoms, rng.randint(0, 2)), rng.choice([None, formula(rng, atoms, rng.randint(0, 1))])
        if mass(given or "true"):
            p = mass(said, given or "true") / mass(given or "true")
            stated = p if rng.random() < 0.7 else (max(0, p - rng.random() / 5), min(1, p + rng.random() / 5))
            believed[lp.canonical(said), given and lp.canonical(given)] = said, stated, given
    observed = [said for said in [formula(rng, atoms, 1)] * rng.randint(0, 1) if mass(said)]
    return assumed, list(believed.values()), observed


def bounds_by_listing(asked, assumed, believed, observed, atoms):
    """A linear program with an unknown for every world. None if there is no distribution."""
    worlds = models(*assumed, atoms=atoms)

    def holds(*sentences):
        parsed = [lp.parse(sentence) for sentence in sentences]
        return np.array([all(truth(s, world) for s in parsed) for world in worlds], dtype=float)

    rows = [np.zeros(len(worlds))]
    for said, p, given in believed:
        (low, high), both, condition = np.broadcast_to(p, 2), holds(said, given or "true"), holds(given or "true")
        rows += [low * condition - both, both - high * condition]
    ends = [
        linprog(sign * holds(asked, *observed), rows, np.zeros(len(rows)), [holds(*observed)], [1]) for sign in (1, -1)
    ]
    return (ends[0].fun, -ends[1].fun) if ends[0].success else None
