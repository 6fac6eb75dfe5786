"""The Knuth-Bendix order on terms, and the literals of a clause that it leaves open to inference."""

from collections import Counter
from collections.abc import Sequence

from logicprob.proving.clauses import Clause, orientations
from logicprob.proving.terms import VARIABLE, Signature, Term, subterms


def rank_symbols(signature: Signature, clauses: Sequence[Clause]) -> None:
    """Rare symbols rank high, so that they are the first to be rewritten or resolved away."""
    uses = Counter(term.head for clause in clauses for term in subterms(clause.literals))
    symbols = [signature.equals, *signature.predicates.values(), *signature.functions.values()]
    symbols.sort(key=lambda symbol: (symbol.arity > 0, -uses[symbol] - uses[symbol.opposite]))
    for rank, symbol in enumerate(symbols):
        symbol.rank = symbol.opposite.rank = rank


def greater(first: Term, second: Term) -> bool:
    """Whether every instance of the first is above that of the second. Literals compare as their atoms do."""
    if first.size < second.size or second.variables & ~first.variables or first is second:
        return False
    if first.size == second.size:
        if first.head is VARIABLE or second.head is VARIABLE or first.head.rank < second.head.rank:
            return False
        if first.head.rank == second.head.rank:
            differing = [pair for pair in zip(first.args, second.args, strict=True) if pair[0] is not pair[1]]
            if not differing or not greater(*differing[0]):
                return False
    return not second.variables or _has_variables_of(first, second)


def _has_variables_of(first: Term, second: Term) -> bool:
    """Whether each variable occurs at least as often in the first."""
    spare = [term for term in subterms((first,)) if term.head is VARIABLE]
    for term in subterms((second,)):
        if term.head is VARIABLE:
            if term not in spare:
                return False
            spare.remove(term)
    return True


def _outranks(first: Term, second: Term) -> bool:
    """The order on literals, with equations below all else. Missing a case costs work, never a proof."""
    if not second.head.equality:
        return not first.head.equality and greater(first, second)
    if not first.head.equality:
        return True
    for top, rest in orientations(first):
        if greater(top, second.args[0]) and greater(top, second.args[1]):
            return True
        for other_top, other_rest in orientations(second):
            if top is other_top and first.head is second.head and greater(rest, other_rest):
                return True
    return False


def _maximal(literals: Sequence[Term]) -> list[Term]:
    by_size = sorted(literals, key=lambda literal: (literal.head.equality, -literal.size, -literal.head.rank))
    found: list[Term] = []
    for literal in by_size:
        if not any(_outranks(other, literal) for other in found):
            found.append(literal)
    return found


def eligible(literals: Sequence[Term]) -> list[Term]:
    """One selected negative literal, or else the maximal ones. Inferences on these alone are complete."""
    if len(literals) == 1:
        return list(literals)
    negative = [literal for literal in literals if not literal.head.positive]
    if not negative:
        return _maximal(literals)
    for literal in negative:
        if literal.head.equality and any(
            side.head is VARIABLE and not side.variables & other.variables for side, other in orientations(literal)
        ):
            return [literal]
    if len(maximal := _maximal(literals)) == 1:
        return maximal
    return [max(negative, key=lambda each: (not each.variables, not each.head.equality, each.size, each.head.rank))]
