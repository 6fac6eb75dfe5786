"""Claims about the natural numbers, which are proved, refuted or given odds by searching, before any model is built."""

from functools import lru_cache

from logicprob.arithmetic import Finding, assess
from logicprob.logic.arithmetic import COMPUTABLE, replace
from logicprob.logic.clauses import terms
from logicprob.logic.quantifiers import closure
from logicprob.logic.statements import vocabulary
from logicprob.syntax.canonical import from_form, negate
from logicprob.syntax.seals import Operator, spelled_out
from logicprob.syntax.trees import Node, Sentence, variable

_OPERATIONS = COMPUTABLE | {"S", Operator.MINUS, Operator.QUOTIENT, Operator.MOD}
_IDENTITY_EFFORT = 0.1


@lru_cache(maxsize=1 << 12)
def finding(leaf: Sentence, premises: tuple[Sentence, ...]) -> Finding | None:
    """None unless each of its symbols is one of arithmetic's, or may be defined by the premises."""
    words = vocabulary(leaf)
    defined = {name for premise in premises for name in vocabulary(premise).symbols}
    if not words.symbols or not all(name in defined or name[0] in _OPERATIONS for name in words.symbols):
        return None
    if not words.constants:
        return assess(spelled_out(from_form(leaf)), tuple(map(spelled_out, premises)))
    # What holds of all numbers holds of unknown ones, as `n + m = m + n` does.
    if len(leaf.args) != 2 or not set(words.constants) & set(terms(leaf.args[0])) & set(terms(leaf.args[1])):
        return None
    names: dict[Node, Node] = {name: variable(f"x{place}") for place, name in enumerate(words.constants)}
    general = replace(leaf, names, frozenset())
    for truth, side in ((True, general), (False, negate(general))):
        if (found := assess(from_form(closure(side)), premises, _IDENTITY_EFFORT)) and found.truth:
            return found._replace(truth=truth, log_odds=found.log_odds * (1 if truth else -1))
    return None
