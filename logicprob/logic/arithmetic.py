"""Building terms and atoms in their simplest form, with closed terms worked out where a theory allows."""

from collections.abc import Hashable, Mapping
from math import isqrt, log10
from operator import floordiv, mod, sub
from typing import Any

from logicprob.errors import LogicprobError
from logicprob.syntax.canonical import FALSE, TRUE, conjoin, negate, to_form
from logicprob.syntax.seals import Operator, needs_seal
from logicprob.syntax.trees import MAX_DIGITS, NUMERAL_LIMIT, N, Node, Sentence, Term, apply, numeral

Computed = frozenset[Hashable]  # which of +, *, ^ and < have their usual meaning on numerals, and perhaps SOLVED
SOLVED = ("solved",)  # Robinson's axioms hold, so a sum or product with one unknown gives that its value
COMPUTABLE = frozenset("+*^<")
_ALWAYS: dict[object, Any] = {Operator.MINUS: sub, Operator.QUOTIENT: floordiv, Operator.MOD: mod}


def calculate(name: object, values: list[Any], computed: Computed) -> int | None:
    """The value of an operation on numerals, or None if it has no set meaning or is too large to write."""
    if name == "S" and len(values) == 1:
        result = values[0] + 1
    elif name in _ALWAYS:
        return _ALWAYS[name](*values) if values[1] or name is Operator.MINUS else None
    elif name not in computed or len(values) != 2:
        return None
    else:
        a, b = values
        if name == "^" and (b < 0 or b.denominator > 1):
            raise LogicprobError(f"an exponent must be a whole number from 0 up, and this one may be {numeral(b)}")
        if name == "^" and (size := max(abs(a.numerator), a.denominator)) > 1 and b > (MAX_DIGITS + 1) / log10(size):
            return None
        result = a + b if name == "+" else a * b if name == "*" else a**b if name == "^" else int(a < b)
    return result if abs(result) < NUMERAL_LIMIT else None


def undo(name: str, result: int, other: int | None) -> int | None:
    """The number that gives this sum or product with the other, or with itself. None if there is no such number."""
    if name == "+":
        value = result // 2 if other is None else result - other
    else:
        value = isqrt(result) if other is None else result // other
    fits = value >= 0 and calculate(name, [value, value if other is None else other], COMPUTABLE) == result
    return value if fits else None


def as_numerals(term: Term) -> tuple[int, ...] | None:
    """The values of its arguments, if it has some and all are numerals."""
    return tuple([arg.name for arg in term.args]) if term.args and all(a.op == "numeral" for a in term.args) else None


def build(node: Node, args: list[Term], computed: Computed) -> Node:
    """The term, atom or equation `node` over other arguments."""
    if isinstance(node.name, Operator):
        return _operation(node.name, args)
    if (
        computed
        and node.op != "apply"
        and (node.op == "equals" or (node.name == "<" and "<" in computed))
        and len(args) == 2
    ):
        # What is too large to write down is larger than any numeral.
        large = [arg.name in computed - {"<"} and len(arg.args) == 2 and as_numerals(arg) is not None for arg in args]
        if any(large) and any(arg.op == "numeral" for arg in args):
            return TRUE if node.op == "atom" and large[1] else FALSE
    if node.op == "equals":
        return equation(*args)
    if computed and all(arg.op == "numeral" for arg in args):
        value = calculate(node.name, [arg.name for arg in args], computed)
        if value is not None and (node.op == "atom") == (node.name == "<"):
            return numeral(value) if node.op == "apply" else TRUE if value else FALSE
    return apply(node.name, *args) if node.op == "apply" else Sentence("atom", node.name, tuple(args))


def _operation(operator: Operator, args: list[Any]) -> Term:
    if operator is Operator.WHEN and (args[0] in (TRUE, FALSE) or args[1] is numeral(0)):
        return args[1] if args[0] is TRUE else numeral(0)
    numbers = [arg.name for arg in args if arg.op == "numeral"]
    if operator is Operator.TOTAL:
        rest = [arg for arg in args if arg.op != "numeral"]
        return apply(operator, *rest, numeral(sum(numbers))) if rest else numeral(sum(numbers))
    value = calculate(operator, numbers, frozenset()) if len(numbers) == len(args) else None
    return apply(operator, *args) if value is None else numeral(value)


def equation(left: Term, right: Term) -> Sentence:
    """One form for both ways round, with a numeral always on the right."""
    if left is right:
        return TRUE
    if left.op == right.op == "numeral":
        return FALSE
    if (left.op == "numeral", left.digest) > (right.op == "numeral", right.digest):
        left, right = right, left
    if right.op == "numeral" and isinstance(right.name, int) and right.name < 0 and not needs_seal([left]):
        return FALSE  # only a difference can be negative
    return Sentence("equals", None, (left, right))


def replace(form: Sentence, values: Mapping[Node, Node], computed: Computed) -> Sentence:
    """Put values for terms or subsentences, and simplify. Quantified parts are left as they are."""
    return rewrite(form, dict(values), computed)


def rewrite(node: N, done: dict[Node, Node], computed: Computed) -> N:
    """`replace`, adding to `done` as it goes."""
    result: Any = done.get(node)
    if result is None:
        if not node.args or node.op == "forall":
            return node
        args = [rewrite(arg, done, computed) for arg in node.args]
        if node.op == "not":
            result = negate(args[0])
        else:
            result = done[node] = conjoin(args) if node.op == "conjunction" else build(node, args, computed)
    return result  # type: ignore[no-any-return]


def normalise(sentence: Sentence, computed: Computed) -> Sentence:
    """The form that the rest of this layer works with."""
    return to_form(sentence, lambda atom: replace(atom, {}, computed) if computed or atom.op == "equals" else atom)
