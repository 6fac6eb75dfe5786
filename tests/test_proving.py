import random
from itertools import combinations

import pytest
import z3

import logicprob as lp
from logicprob import proving
from logicprob.proving import Problem, prove
from logicprob.proving.clauses import Clause
from logicprob.proving.ordering import greater
from logicprob.proving.proofs import Proof, Source, Step
from logicprob.proving.subsumption import MultiIndex, embedding
from logicprob.proving.terms import LEFT, Signature, instances, make, substitute, unify
from logicprob.syntax.trees import Sentence

GROUP = ["forall x, y, z. m(m(x, y), z) = m(x, m(y, z))", "forall x. m(e, x) = x", "forall x. m(i(x), x) = e"]


def problem(axioms, *conjectures):
    return Problem(axioms, conjectures)


@pytest.mark.parametrize(
    ("axioms", "conjectures", "status"),
    [
        ([], ["exists x. D(x) -> forall y. D(y)"], "Theorem"),
        ([], ["~exists x. forall y. In(y, x) <-> ~In(y, y)"], "Theorem"),
        (["forall x. exists y. L(x, y)"], ["exists y. forall x. L(x, y)"], "CounterSatisfiable"),
        ([*GROUP, "forall x. m(x, x) = e"], ["forall x, y. m(x, y) = m(y, x)"], "Theorem"),
        (["forall x. f(f(x)) = g(x)"], ["f(a) = g(a)"], "CounterSatisfiable"),
        (["forall x, y. x = a | y = a | x = y"], ["forall x. f(f(f(x))) = f(x)"], "Theorem"),
        (["forall x, y. P(x) | P(y)", "forall x, y. ~P(x) | ~P(y)"], [], "Unsatisfiable"),
        (["forall x. P(x, f(x))"], ["exists x. P(x, x)"], "CounterSatisfiable"),
        (["A"], ["A", "B"], "CounterSatisfiable"),
        (["A", "B"], ["A", "B"], "Theorem"),
        (["P(a)", "forall x. ~P(x)"], ["B"], "ContradictoryAxioms"),
        ([], [], "Satisfiable"),
        (["false"], [], "Unsatisfiable"),
        ([], ["true"], "Theorem"),
        ([], ["1 != 2"], "Theorem"),
        (["P(0)", "forall x. P(x) -> P(S(x))"], ["P(7)"], "Theorem"),
        (["a = 30", "b = S(a)"], ["b != 5"], "GaveUp"),  # true, since S(30) is 31, so it must not be called false
        (["P(sk1)"], ["forall x. P(x)"], "CounterSatisfiable"),
    ],
)
def test_statuses(axioms, conjectures, status):
    assert prove(problem(axioms, *conjectures), None, 20_000).status == status


def random_term(rng, names, depth):
    if depth == 0 or rng.random() < 0.6:
        return rng.choice([*names, *names, "a", "b"])
    if rng.random() < 0.7:
        return f"f({random_term(rng, names, depth - 1)})"
    return f"g({random_term(rng, names, depth - 1)}, {random_term(rng, names, depth - 1)})"


def random_sentence(rng, names, depth):
    if depth == 0:
        s, t = (random_term(rng, names, 2) for _ in range(2))
        return rng.choice([f"P({s})", f"R({s}, {t})", f"{s} = {t}"] * 4 + ["A", "true", "false"])
    op = rng.choice(["forall", "forall", "exists", "~", "&", "|", "|", "->", "<->", "xor"])
    if op in ("forall", "exists"):
        name = rng.choice("xyz")
        return f"({op} {name}. {random_sentence(rng, [*names, name], depth - 1)})"
    left = "" if op == "~" else random_sentence(rng, names, rng.randrange(depth))
    return f"({left} {op} {random_sentence(rng, names, depth - 1)})"


def in_z3(node):
    sort = z3.DeclareSort("U")
    args = [in_z3(arg) for arg in node.args]
    if node.op in ("forall", "exists"):
        return (z3.ForAll if node.op == "forall" else z3.Exists)(z3.Const(node.name, sort), *args)
    if node.op in ("atom", "apply", "variable"):
        return z3.Function(node.name, *[sort] * len(args), z3.BoolSort() if node.op == "atom" else sort)(*args)
    if node.op in ("equals", "iff"):
        return args[0] == args[1]
    if node.op in ("true", "false"):
        return z3.BoolVal(node.op == "true")
    return getattr(z3, node.op.capitalize())(*args)


def compare_with_z3(seed):
    """The status on which both agree, or None if either could not tell."""
    rng = random.Random(seed)
    made = problem([random_sentence(rng, [], rng.randint(2, 6)) for _ in range(rng.randint(3, 7))])
    status = prove(made, None, 300).status
    if status not in ("Satisfiable", "Unsatisfiable"):
        return None
    solver = z3.Solver()
    solver.set("rlimit", 30_000)
    solver.add([in_z3(axiom) for axiom in made.axioms])
    expected = {"sat": "Satisfiable", "unsat": "Unsatisfiable"}.get(str(solver.check()))
    assert expected in (None, status), [str(axiom) for axiom in made.axioms]
    return expected


def test_random_problems_agree_with_z3():
    agreed = [compare_with_z3(seed) for seed in range(60)]
    assert agreed.count("Satisfiable") >= 10 and agreed.count("Unsatisfiable") >= 10


def test_nested_equivalences_do_not_multiply_out():
    chain = " <-> ".join(f"P{number}(x)" for number in range(40))
    assert prove(problem([f"forall x. {chain}"]), None, 0).status in ("ResourceOut", "Satisfiable")


def test_the_pigeonhole_principle_gets_a_checked_proof():
    somewhere = [" | ".join(f"In(p{pigeon}, h{hole})" for hole in range(5)) for pigeon in range(6)]
    apart = [f"~In(p{p}, h{hole}) | ~In(p{q}, h{hole})" for p, q in combinations(range(6), 2) for hole in range(5)]
    assert prove(problem(somewhere + apart)).status == "Unsatisfiable"
    assert prove(problem(somewhere[1:] + apart)).status == "Satisfiable"


def test_budgets_stop_an_endless_search_and_repeat():
    endless = problem(["P(a, a)", "forall x, y. P(x, y) -> P(f(x), a) & P(g(x), a)"])
    first, second = (prove(endless, None, 200) for _ in range(2))
    assert first.status == "ResourceOut" and first.proof is None and first.inferences == second.inferences
    assert prove(endless, 0.01).status == "Timeout"
    with pytest.raises(lp.LogicprobError, match="budget"):
        prove(endless, float("nan"))


def test_dropping_a_huge_clause_is_not_saturation():
    doubling = ["P(a, c0)", *(f"forall x. P(x, c{n}) -> P(g(x, x), c{n + 1})" for n in range(12))]
    assert prove(problem(doubling, "exists x. P(x, c12)"), None, 20_000).status in ("Theorem", "GaveUp")


def literals(text):
    sentence = lp.parse(f"forall x, y. {text}").args[0].args[0]
    found = []
    while sentence.op == "or":
        sentence, last = sentence.args
        found.append(last)
    return (sentence, *found)


@pytest.mark.parametrize(
    ("rule", "parents", "right", "wrong"),
    [
        ("resolution", ["P(x) | Q(x)", "~P(a)"], "Q(a)", "Q(x)"),
        ("resolution", ["P(x, f(x)) | A", "~P(y, y) | ~A"], "P(x, f(x)) | ~P(y, y)", "A | ~A"),
        ("superposition", ["P(f(a))", "f(x) = x | Q(x)"], "P(a) | Q(a)", "P(a)"),
        ("rewriting", ["R(f(a), f(a))", "f(x) = b"], "R(b, f(a))", "R(a, f(a))"),
        ("factoring", ["P(x) | P(a)"], "P(a)", "P(x)"),
        ("equality_resolution", ["f(x) != f(a) | P(x)"], "P(a)", "P(b)"),
        ("equality_factoring", ["x = a | c = b"], "a != b | c = b", "c = b"),
        ("propagation", ["A | B", "~B | C | A"], "A | C", "C"),
    ],
)
def test_the_checker_refuses_what_does_not_follow(rule, parents, right, wrong):
    source = Source(Sentence("true"), "given", "axiom")
    inputs = [Step(literals(parent), "input", (), source) for parent in parents]

    def proof(conclusion):
        return Proof(
            (*inputs, Step(literals(conclusion), rule, tuple(range(len(inputs)))), Step((), "input", (), source))
        )

    proving.check(proof(right))
    with pytest.raises(proving.InvalidProof, match="does not follow"):
        proving.check(proof(wrong))


def test_the_checker_refuses_circles_and_loose_ends():
    steps = prove(problem(GROUP, "forall x. m(x, e) = x")).proof.steps
    with pytest.raises(proving.InvalidProof, match="empty clause"):
        proving.check(Proof(steps[:-1]))
    with pytest.raises(proving.InvalidProof, match="come before"):
        proving.check(Proof((Step((), "factoring", (0,)),)))


def grown(rng, signature, depth):
    if depth == 0 or rng.random() < 0.4:
        return rng.choice([*LEFT[:3], make(signature.function("a", 0), ())])
    head = signature.function(*rng.choice([("f", 1), ("g", 2)]))
    return make(head, tuple(grown(rng, signature, depth - 1) for _ in range(head.arity)))


def test_unifiers_unify_and_the_order_survives_substitution():
    rng, signature = random.Random(0), Signature()
    unified = ordered = 0
    for _ in range(1000):
        s, t = grown(rng, signature, 3), grown(rng, signature, 3)
        if (bindings := unify((s,), (t,))) is not None:
            unified += 1
            assert len(set(instances((s, t), bindings))) == 1
        if greater(s, t):
            ordered += 1
            values = {variable: grown(rng, signature, 3) for variable in LEFT[:3]}
            assert greater(substitute(s, values), substitute(t, values)) and not greater(t, s)
    assert min(unified, ordered) > 100


def test_the_multi_index_finds_all_that_a_scan_finds():
    rng, signature, index = random.Random(0), Signature(), MultiIndex()
    heads = [head for name in "PQ" for head in (signature.predicate(name, 2), signature.predicate(name, 2).opposite)]
    clauses = []
    for _ in range(100):
        chosen = rng.choices([*heads, signature.equals], k=rng.randint(1, 3))
        parts = {make(head, (grown(rng, signature, 1), grown(rng, signature, 1))): None for head in chosen}
        clauses.append(Clause(list(parts), "input", (), 0, 0))
    pairs = {(c, d) for c in clauses for d in clauses if embedding(c.literals, d.literals, True)}  # before any mask
    for clause in clauses:
        index.add(clause)
    assert len(pairs) > 300
    assert pairs == {(c, d) for d in clauses for c, _ in index.above(d.literals)}
    assert pairs == {(c, d) for c in clauses for d, _ in index.below(c.literals, True)}


RIGHT_IDENTITY = "forall x. m(x, e) = x"
INVERSES = "forall x. exists y. m(y, x) = e"


@pytest.fixture
def group():
    """With powers, which count upward, so that `prob` does not try superposition itself."""
    reasoner = lp.Reasoner()
    reasoner.assume(*GROUP[:2], INVERSES, "Tall(e)", "forall x, n. power(x, Sn) = m(x, power(x, n))")
    return reasoner


def test_thinking_settles_what_instantiation_missed(group):
    assert 0 < group.prob(RIGHT_IDENTITY) < 1
    assert proving.think(group, RIGHT_IDENTITY) is True
    assert group.prob(RIGHT_IDENTITY) == 1
    group.retract("Tall(e)")  # the proof did not use it
    assert group.prob(RIGHT_IDENTITY) == 1
    group.retract(INVERSES)
    assert group.prob(RIGHT_IDENTITY) < 1


def test_thinking_refutes_with_the_axioms_of_a_theory():
    reasoner = lp.Reasoner(theory="Q")
    assert proving.think(reasoner, "exists x. x + 3 = 2") is False
    assert reasoner.prob("exists x. x + 3 = 2") == 0


def test_fruitless_thinking_changes_nothing(group):
    said = group.said()
    assert proving.think(group, "Tall(bob)", inferences=100) is None
    assert proving.think(group, RIGHT_IDENTITY, inferences=2) is None
    assert group.said() == said


def test_a_question_names_a_hidden_contradiction():
    reasoner, axioms = lp.Reasoner(), [*GROUP[:2], INVERSES, f"~{RIGHT_IDENTITY}"]
    reasoner.assume("Tall(e)", *axioms)
    with pytest.raises(lp.Contradiction) as caught:
        reasoner.prob("Tall(m(a, b))")
    assert set(caught.value.conflict) == set(map(lp.parse, axioms))


def test_thinking_names_a_hidden_contradiction(group):
    group.assume(f"~{RIGHT_IDENTITY}")
    with pytest.raises(lp.Contradiction) as caught:
        proving.think(group, "Tall(m(a, b))", inferences=200)
    assert set(caught.value.conflict) == set(map(lp.parse, [*GROUP[:2], INVERSES, f"~{RIGHT_IDENTITY}"]))
