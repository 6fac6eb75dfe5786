import pickle
import random

import pytest
from generators import first_order, formula
from lark import Lark, Token
from lark.lexer import Lexer

import logicprob as lp
from logicprob.syntax.grammar import grammar_text
from logicprob.syntax.trees import variable


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("~A & B | C xor D -> E <-> F", "(((((~A) & B) | C) xor D) -> E) <-> F"),
        ("A -> B -> C", "A -> (B -> C)"),
        ("a + b * c ^ d ^ e = 0", "a + (b * (c ^ (d ^ e))) = 0"),
        ("¬A ∧ B ∨ C ⊕ D → E ↔ ⊤", "~A & B | C xor D -> E <-> true"),
        ("NOT A AND !B or C IMPLIES D iff ⊥ <=> A => B ⟷ C", "~A & ~B | C -> D <-> false <-> A -> B <-> C"),
        ("∀x∀y (L(x, y))", "forall x. forall y. L(x, y)"),
        ("all x y: L(x, y)", "forall x, y. L(x, y)"),
        ("∃x P(x) → A", "(exists x. P(x)) -> A"),
        ("A & ~forall x. P(x) | B", "A & ~(forall x. (P(x) | B))"),
        ("a ≠ b & a ≥ b & a > b", "~(a = b) & a >= b & b < a"),
        ("forall x in(x, mod) & a ∈ D", "(forall x. in(x, mod)) & a in D"),
        ("a - b - c mod 2 * d = 0", "(a - b) - ((c mod 2) * d) = 0"),
        ("2 × 3 · 4 ≤ 5", "2 * 3 * 4 <= 5"),
        ("SSS0 = S(4)", "3 = 5"),
        ("forall x. P(SSx)", "forall x. P(S(S(x)))"),
        ('P(“mr.smith”, "ann")', 'P("mr.smith", ann)'),
        ("P(cafe\u0301)", "P(caf\u00e9)"),
        ("\tA\u00a0&\r\n B  # why", "A & B"),
    ],
)
def test_reads_as(text, same):
    assert lp.parse(text) == lp.parse(same)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("a >= b", "b < a | b = a"),
        ("a < b = c", "a < b & b = c"),
        ("distinct(a, b, c)", "a != b & a != c & b != c"),
        ("one_of(A, B)", "(A | B) & ~(A & B)"),
        ("exists x in {a, b}. P(x)", "exists x. (x = a | x = b) & P(x)"),
    ],
)
def test_a_shorthand_stands_for(text, meaning):
    assert lp.equivalent(text, meaning) and str(lp.parse(text)) == text


@pytest.mark.parametrize("name", ["android", "order", "True", "y1984", "o'hara", "किताब", "_a", "Sam", "notable"])
def test_plain_names(name):
    assert lp.parse(f"P({name})") == lp.atom("P", name)


@pytest.mark.parametrize(
    ("text", "line", "column", "message"),
    [
        ("A &", 1, 4, "expected a sentence"),
        ("(A &\n B", 2, 3, "')'"),
        ("A B", 1, 3, "a connective"),
        ("P(a,)", 1, 5, "a term"),
        ("P(mr.smith)", 1, 5, '"mr.smith"'),
        ("P(3rd)", 1, 4, '"3rd"'),
        ("P(and)", 1, 3, '"and"'),
        ("P(true)", 1, 3, '"true"'),
        ('P("ann)', 1, 3, "closing quote"),
        ("P(X1)", 1, 3, "forall X1."),
        ("∀x R(x) → B(x)", 1, 13, "forall x (…)"),
        ("P(n) & forall n. Q(n)", 1, 3, "unbound"),
        ("Tall(a) & Tall(a) = b", 1, 11, "<->"),
        ("(A & B) = C", 1, 4, "<->"),
        ("1 + 2", 1, 3, "found a term"),
    ],
)
def test_errors_point_and_explain(text, line, column, message):
    with pytest.raises(lp.ParseError) as caught:
        lp.parse(text)
    assert (caught.value.line, caught.value.column) == (line, column)
    assert message in str(caught.value)
    assert str(caught.value).endswith("\n  " + " " * (column - 1) + "^")


class NoLexer(Lexer):
    """Terminals are checked by .ci/run, with a package that would slow every start if it were installed."""

    def __init__(self, conf):
        pass

    def lex(self, tokens):
        return iter(tokens)


def test_the_grammar_has_no_conflicts():
    parser = Lark(grammar_text(), parser="lalr", lexer=NoLexer, start=["sentence", "question"], strict=True)
    assert parser.parse([Token("NAME", "A")], "sentence").data == "sentence"


def test_printing_parses_back():
    rng = random.Random(0)
    for text in [first_order(rng, 4) for _ in range(200)] + [formula(rng, depth=4) for _ in range(100)]:
        sentence = lp.parse(text)
        assert lp.parse(str(sentence)) == sentence


@pytest.mark.parametrize(
    "name", ["x", "SS0", "Sx", "and", "a b", 'say "hi"\\', "two\nlines", "", "7", "P", "+", "\x1b[1m"]
)
def test_any_name_survives_printing(name):
    for sentence in (lp.atom(name), lp.atom(name, name, 3), lp.atom("Q", name) & lp.atom("P")):
        both = sentence & lp.parse("forall x. Q(x)")
        assert lp.parse(str(both)) == both


def test_only_logicprob_errors_come_out_of_noise():
    rng = random.Random(1)
    pieces = [*'()~&|,.:=<+*^"“#\\ ∀x1S', "forall ", "P", "->", "one_of", "given", "true", "\n", "é"]
    parsed = 0
    for _ in range(3000):
        try:
            sentence = lp.parse("".join(rng.choices(pieces, k=rng.randint(1, 7))))
        except lp.LogicprobError:
            continue
        parsed += 1
        assert lp.parse(str(sentence)) == sentence
    assert parsed > 20


def test_sentences_are_values():
    a, b = lp.parse("A"), lp.parse("B")
    assert ~a & b | a == lp.parse("~A & B | A")
    assert pickle.loads(pickle.dumps(a & b)) == a & b
    with pytest.raises(TypeError):
        a and b  # noqa: B018
    with pytest.raises(AttributeError):
        a.name = "B"


def test_depth_is_no_obstacle():
    for text in ["~" * 3000 + "A", "(" * 3000 + "A" + " & B)" * 3000, "P(" + "f(" * 3000 + "3000" + ")" * 3001]:
        sentence = lp.parse(text)
        assert lp.parse(str(sentence)) == sentence
        assert lp.equivalent(sentence, lp.canonical(sentence))


def test_substitution_renames_what_would_capture():
    body = lp.parse("forall x. exists y. L(x, y) & (forall x. P(x))").args[0]
    assert str(lp.substitute(body, {"x": variable("y")})) == "exists z. L(y, z) & (forall x. P(x))"
    assert lp.substitute(body, {"x": "a"}) == lp.parse("exists y. L(a, y) & (forall x. P(x))")
    assert str(lp.substitute("exists y. L(a, y, S(b))", {"a": "y", "b": 4})) == 'exists x. L("y", x, 5)'


@pytest.mark.parametrize(
    ("text", "bits"),
    [
        ("A", 5),
        ("~P(a)", 9),
        ("a != b", 9),
        ("P(f(a, b))", 17),
        ("forall x. P(x)", 13),
        ("A <-> B", 13),
        ("A xor B", 13),
    ],
)
def test_complexity_follows_the_paper(text, bits):
    assert lp.complexity(text) == bits


def test_a_numeral_costs_its_digits():
    assert lp.complexity("P(7)") == lp.complexity("P(a)") < lp.complexity("P(10000)") == lp.complexity("P(99999)") < 30


@pytest.mark.parametrize("text", ["A", " ~Rain ", "P(a,b, 07)", "~L(S0, all_a)", "P(x)", "P(not)", "true", "P(P, 1a)"])
def test_a_plain_fact_reads_as_the_grammar_would_have_it(text):
    def outcome(text):
        try:
            return lp.parse(text)
        except lp.ParseError as error:
            return error.reason, error.column

    assert outcome(text) == outcome(text + "# a comment takes it through the grammar")


@pytest.mark.parametrize("text", ['a = b & "c & d = e" = "TRUE" & in = mod', "SS0 = b", "a = a & a = b & a = c"])
def test_settings_read_as_the_grammar_would_have_them(text):
    assert lp.parse(text) is lp.parse(f"({text})")
