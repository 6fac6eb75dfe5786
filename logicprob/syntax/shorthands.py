"""Shorthands: `<=`, chained comparisons, `distinct`, `one_of`, `in` and `exists!`, as the sentences they stand for.

Each is an ordinary sentence whose top connective has a `Mark` for its name. Logic pays no heed to a connective's
name, and the printer reads the mark to write the sentence as it was typed.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import combinations
from typing import Any, NamedTuple

from logicprob.syntax.names import fresh_names
from logicprob.syntax.seals import Operator, is_natural, needs_seal, sealed, unsealed, walk_sealed
from logicprob.syntax.substitution import put_terms
from logicprob.syntax.trees import Node, Sentence, Term, all_of, variable, walk

_PLAIN_SIGNS = {"≠": "!=", "≤": "<=", "≥": ">="}


class Mark(NamedTuple):
    """Which shorthand it is, and how many parts it has. `is_added` if the connective is there only to carry it."""

    kind: str
    size: int = 1
    is_added: bool = False


def marked(kind: str, sentence: Sentence, size: int = 1) -> Sentence:
    if sentence.name is None and sentence.op != "equals":
        return Sentence(sentence.op, Mark(kind, size), sentence.args)
    return Sentence("and", Mark(kind, size, is_added=True), (sentence, Sentence("true")))


def kind_of(sentence: Sentence) -> str | None:
    return sentence.name.kind if isinstance(sentence.name, Mark) else None


def unmarked(sentence: Sentence) -> Sentence:
    inner: Sentence = sentence.args[0] if sentence.name.is_added else Sentence(sentence.op, None, sentence.args)
    return inner


def chained(sentence: Sentence, size: int) -> list[Sentence]:
    """The parts of a conjunction or disjunction of so many, which groups to the left."""
    found = []
    for _ in range(size - 1):
        sentence, last = sentence.args
        found.append(last)
    return [sentence, *reversed(found)]


def parts(sentence: Sentence) -> list[Sentence]:
    """Those of a marked conjunction or disjunction."""
    return chained(unmarked(sentence), sentence.name.size)


def equals(left: Term, right: Term) -> Sentence:
    return sealed(Sentence("equals", None, (left, right)))


def compare(relation: str, left: Term, right: Term, is_link: bool = False) -> Sentence:
    """A plain `a > b` is just `b < a`, unless it is a link of a chain."""
    relation = _PLAIN_SIGNS.get(relation, relation)
    if relation in ("=", "!="):
        return equals(left, right) if relation == "=" else ~equals(left, right)
    sides = (right, left) if relation[0] == ">" else (left, right)
    less = sealed(Sentence("atom", "<", sides))
    if relation in ("<=", ">="):
        return marked(relation, less | equals(*sides))
    return marked(">", less) if relation == ">" and (is_link or needs_seal(sides)) else less


def as_comparison(sentence: Sentence) -> tuple[str, Term, Term] | None:
    """The arguments that `compare` made it from."""
    kind = kind_of(sentence)
    if kind in ("<=", ">=", ">"):
        first, second = unsealed(sentence.args[0]).args
        return (kind, first, second) if kind == "<=" else (kind, second, first)
    leaf = unsealed(sentence.args[0] if sentence.op == "not" else sentence)
    if kind is None and leaf.op == "equals":
        return "!=" if sentence.op == "not" else "=", leaf.args[0], leaf.args[1]
    is_order = kind is None and sentence.op != "not" and leaf.op == "atom" and (leaf.name, len(leaf.args)) == ("<", 2)
    return ("<", leaf.args[0], leaf.args[1]) if is_order else None


def chain(relations: Sequence[str], terms: Sequence[Term]) -> Sentence:
    is_long = len(relations) > 1
    links = [compare(relation, terms[n], terms[n + 1], is_long) for n, relation in enumerate(relations)]
    return marked("chain", all_of(links), len(links)) if is_long else links[0]


def distinct(terms: Sequence[Term]) -> Sentence:
    pairs = all_of(~equals(*pair) for pair in combinations(terms, 2))
    return marked("distinct", pairs, len(terms)) if len(terms) > 1 else pairs


def distinct_terms(sentence: Sentence) -> list[Term]:
    size = sentence.name.size
    pairs = [unsealed(pair.args[0]).args for pair in chained(unmarked(sentence), size * (size - 1) // 2)[: size - 1]]
    return [pairs[0][0], *(pair[1] for pair in pairs)]


def one_of(options: Sequence[Sentence]) -> Sentence:
    found = all_of([reduce(Sentence.__or__, options), *(~(a & b) for a, b in combinations(options, 2))])
    return marked("one_of", found, len(options)) if len(options) > 1 else found


def options_of(sentence: Sentence) -> list[Sentence]:
    size = sentence.name.size
    return chained(chained(unmarked(sentence), 1 + size * (size - 1) // 2)[0], size)


def in_domain(term: Term, name: str) -> Sentence:
    return marked("in domain", sealed(Sentence("atom", name, (term,))))


def in_list(term: Term, values: Sequence[Term]) -> Sentence:
    return marked("in list", reduce(Sentence.__or__, [equals(term, value) for value in values]), len(values))


def in_range(term: Term, low: Term, high: Term) -> Sentence:
    return marked("in range", compare("<=", low, term) & compare("<=", term, high), 2)


def as_membership(sentence: Sentence) -> tuple[Term, list[Any]] | None:
    """The term, and what stands for its set: a domain's name, the listed values, or the two ends."""
    kind = kind_of(sentence)
    if kind == "in range":
        (low, term), (_, high) = (unsealed(side.args[0]).args for side in sentence.args)
        return term, [low, high]
    if kind in ("in domain", "in list"):
        leaves = list(map(unsealed, parts(sentence)))
        return leaves[0].args[0], [leaf.name if kind == "in domain" else leaf.args[1] for leaf in leaves]
    return None


def quantified(op: str, name: str, membership: Sentence | None, body: Sentence) -> Sentence:
    """With a `membership`, it is only over the things of which that holds."""
    if membership is not None:
        body = Sentence("implies" if op == "forall" else "and", Mark("within"), (membership, body))
    return Sentence(op, name, (body,))


def as_quantified(sentence: Sentence) -> tuple[Sentence | None, Sentence]:
    """A quantifier's membership, if it has one, and its body."""
    [body] = sentence.args
    return body.args if kind_of(body) == "within" else (None, body)


def exactly_one(name: str, body: Sentence) -> Sentence:
    """`exists!` with no set: something is so, and whatever is so is that thing."""
    other = next(fresh_names({name, *(node.name for node in walk([body]))}))
    same = Sentence("equals", None, (variable(other), variable(name)))
    only = Sentence("forall", other, (Sentence("implies", None, (put_terms(body, {name: variable(other)}), same)),))
    return marked("exists!", Sentence("exists", name, (body & only,)))


def uses_numbers(roots: Iterable[Node]) -> bool:
    """Whether they have a range of numerals, a count, a sum, a difference, a quotient, a remainder or a decimal."""
    return any(_is_arithmetic(node) or _lists_numerals(node) for node in walk_sealed(roots))


def _is_arithmetic(node: Node) -> bool:
    if isinstance(node, Term) and node.op == "numeral":
        return not is_natural(node)
    return isinstance(node.name, Operator) and node.name not in (Operator.DISTINCT, Operator.ITEM)


def _lists_numerals(node: Node) -> bool:
    if not isinstance(node, Sentence) or (kind := kind_of(node)) not in ("in range", "in list"):
        return False
    return kind == "in range" or all(unsealed(part).args[1].op == "numeral" for part in parts(node))
