import random

import pytest
from generators import first_order, formula, models, satisfiable

import logicprob as lp

RULES = [
    ("{0} & {1}", "{1} & {0}"),
    ("{0} & ({1} & {2})", "({0} & {1}) & {2}"),
    ("{0} & {0}", "{0}"),
    ("{0} & ~{0}", "false"),
    ("~~{0}", "{0}"),
    ("{0} & false", "false"),
    ("{0} & true", "{0}"),
    ("~false", "true"),
    ("{0} | {1}", "~(~{0} & ~{1})"),
    ("{0} -> {1}", "{1} | ~{0}"),
    ("{0} <-> {1}", "({0} -> {1}) & ({1} -> {0})"),
    ("{0} xor {1}", "~({0} <-> {1})"),
    ("exists u. P(u) & {0}", "~(forall u. ~(P(u) & {0}))"),
    ("forall u. L(u, a) | {0}", "forall v. L(v, a) | {0}"),
]
CONTEXTS = ["{}", "~({})", "({}) & A", "B | ~(C & ({}))", "forall w. Q(w) -> ({})", "({}) <-> D"]


@pytest.mark.parametrize(("left", "right"), RULES)
def test_each_rule_holds_in_any_context(left, right):
    rng = random.Random(left)
    for _ in range(30):
        parts = [f"({rng.choice([formula(rng), formula(rng, ['A', 'true']), first_order(rng)])})" for _ in range(3)]
        context = rng.choice(CONTEXTS)
        first, second = (context.format(side.format(*parts)) for side in (left, right))
        assert lp.equivalent(first, second)
        assert len({lp.canonical(first), lp.canonical(second)}) == 1


def test_the_truth_table_is_kept():
    rng = random.Random(0)
    for _ in range(150):
        text = formula(rng, ["A", "B", "C", "true", "false"], depth=4)
        assert models(lp.canonical(text), atoms="ABC") == models(text, atoms="ABC")


def test_first_order_meaning_is_kept_and_the_form_is_stable():
    rng = random.Random(0)
    for _ in range(60):
        text = first_order(rng, 4)
        form = lp.canonical(text)
        assert satisfiable(f"{text} xor ({form})") is not True
        assert lp.canonical(form) == form == lp.parse(str(form))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("A & (B | C)", "A & B | A & C"),
        ("A | A & B", "A"),
        ("forall x, y. L(x, y)", "forall y, x. L(x, y)"),
        ("forall x. L(x, a)", "forall x. L(x, x)"),
        ("a = b", "b = a"),
    ],
)
def test_no_more_than_trivial_equivalence(first, second):
    assert not lp.equivalent(first, second)


def test_a_conjunction_that_surfaces_late():
    text = "Z"
    for i in range(2000):
        text = f"A{i} & ~(~({text}) & {['true', '(B | ~B)'][i % 2]})"
    assert lp.equivalent(text, " & ".join(["Z", *(f"A{i}" for i in range(2000))]))


def test_nested_biconditionals_are_not_copied():
    text = " <-> ".join(f"A{i}" for i in range(300))
    assert lp.equivalent(text, f"~~({text})")
    assert lp.canonical(text) != lp.canonical(text + " <-> B")
