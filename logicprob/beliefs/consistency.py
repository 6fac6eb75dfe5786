"""Whether stated probabilities can all hold, and if not, which few of the statements are to blame."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count

from logicprob.beliefs.bounds import open_bounds
from logicprob.beliefs.network import plain_network
from logicprob.errors import Contradiction
from logicprob.logic.arithmetic import Computed
from logicprob.logic.clauses import leaves
from logicprob.logic.groups import Scope
from logicprob.logic.knowledge import Knowledge, contradiction
from logicprob.logic.stated import of_anyone
from logicprob.logic.statements import Part, Statement, vocabulary
from logicprob.syntax.canonical import TRUE, conjoin, conjuncts
from logicprob.syntax.printer import decimal
from logicprob.syntax.trees import Sentence

_STATES = 1 << 11
# Leaves around a new statement that are checked at once, where the statements are sparse and where they are dense.
# A contradiction that reaches further is found when a question is next asked.
_SPARSE, _DENSE = 150, 6
_ALWAYS_WHOLE, _DENSITY = 12, 3


def check(knowledge: Knowledge, new: list[Statement]) -> None:
    """Raise `Contradiction` if the new statements leave some belief, condition or observation no room."""
    scope = knowledge.groups.scope([statement.topic for statement in new])
    parts = _nearby([part for part in scope.parts if part.role != "consider"], _parts(new))
    if (found := conflict(parts, knowledge.theory.computed)) is not None:
        raise refusal(knowledge, new, found)


def conflict_with(knowledge: Knowledge, scope: Scope, new: list[Statement]) -> list[Statement] | None:
    return conflict([part for part in scope.parts if part.role != "consider"] + _parts(new), knowledge.theory.computed)


def _parts(new: list[Statement]) -> list[Part]:
    numbers = count(1 << 60)
    return [Part(next(numbers), form, role, statement) for statement in new for role, form in statement.parts()]


def _nearby(parts: list[Part], new: list[Part]) -> list[Part]:
    """The new parts, with the general ones and those on the nearest leaves."""
    using = defaultdict(list)
    for part in parts:
        for leaf in leaves(part.form):
            using[leaf].append(part)
    if len(using) <= _ALWAYS_WHOLE:
        return parts + new
    links = {frozenset(leaves(part.form)) for part in parts if part.role == "believe"}
    near = dict.fromkeys(leaf for part in new for leaf in leaves(part.form))
    most = len(near) + (_DENSE - 2 if len(links) > _DENSITY * len(using) else _SPARSE)
    for leaf in (waiting := list(near)):
        for other in (other for part in reversed(using[leaf]) for other in leaves(part.form)):
            if len(near) < most and other not in near:
                near[other] = None
                waiting.append(other)
    if any(vocabulary(part.form).reaches for part in parts + new):
        return parts + new
    return [part for part in parts if all(leaf in near for leaf in leaves(part.form))] + new


def is_impossible(scope: Scope, forms: list[Sentence], computed: Computed) -> bool:
    """Whether the statements provably leave no chance for the observations and these forms together."""
    from logicprob.beliefs.programs import is_refuted  # numpy and scipy are slow to import

    evidence = conjoin([*scope.forms("observe", "lemma"), *forms])
    return is_refuted(plain_network(scope, [], evidence, computed), evidence, _STATES)


def conflict(parts: list[Part], computed: Computed) -> list[Statement] | None:
    """A minimal list of their statements that cannot all hold, if one can be found."""

    def fails(statements: Sequence[Statement]) -> bool:
        chosen = set(statements)
        return is_impossible(Scope([part for part in parts if part.statement in chosen], [], []), [], computed)

    every = list(dict.fromkeys(part.statement for part in parts))
    if not fails(every):
        return None
    needed = set(_least(fails, [], every[::-1]))
    return [statement for statement in every if statement in needed]


def _least(fails: Callable[[list[Statement]], bool], kept: list[Statement], rest: list[Statement]) -> list[Statement]:
    """A minimal part of `rest` that fails with `kept`, given that all of it does and none of it does not."""
    if len(rest) == 1:
        return rest
    first, second = rest[: len(rest) // 2], rest[len(rest) // 2 :]
    if fails(kept + first):
        return _least(fails, kept, first)
    late = _least(fails, kept + first, second)
    return late if fails(kept + late) else _least(fails, kept + late, first) + late


def refusal(knowledge: Knowledge, new: list[Statement], found: list[Statement]) -> Contradiction:
    """With no new statement among those found, it is the latest that is blamed."""
    blamed = [statement for statement in found if statement in new] or found[-1:]
    rest = [statement for statement in found if statement not in blamed]
    return contradiction(blamed, found, _advice(knowledge, blamed[-1], rest))


def _advice(knowledge: Knowledge, blamed: Statement, rest: list[Statement]) -> str:
    every = [*rest, blamed]
    if any(s.said.each for s in every) and any(s.kind == "assume" and vocabulary(s.form).constants for s in every):
        return "what is believed of each individual holds of this one too; use observe for what is known of it"
    if blamed.kind == "believe" and rest and all(statement.kind != "observe" for statement in rest):
        one = of_anyone(blamed.said, knowledge.theory.computed)
        given: list[Sentence] = [*conjuncts(one.condition)] if one.condition is not TRUE else []
        low, high, _ = open_bounds(Knowledge(knowledge.theory, rest), one.target, given, "auto")
        if blamed.said.chance[1] < low:
            return f"the least possible is {decimal(low)}"
        if blamed.said.chance[0] > high:
            return f"the greatest possible is {decimal(high)}"
    return "a condition must stay possible" if any(s.said.given is not None for s in every) else ""
