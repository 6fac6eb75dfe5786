"""Whether stated probabilities can all hold, and if not, which few of the statements are to blame."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count

from logicprob.errors import Contradiction, OpenEnded
from logicprob.logic.clauses import leaves
from logicprob.logic.groups import Scope
from logicprob.logic.knowledge import Knowledge, contradiction
from logicprob.logic.statements import Part, Statement, vocabulary
from logicprob.model.bounds import has_no_room, open_bounds
from logicprob.model.model import Model
from logicprob.model.witness import sides
from logicprob.syntax.canonical import conjuncts
from logicprob.syntax.printer import decimal

# Leaves around a new statement that are checked at once, where the statements are sparse and where they are dense.
# A contradiction that reaches further is found when a question is next asked.
_SPARSE, _DENSE = 150, 6
_ALWAYS_WHOLE, _DENSITY = 12, 3


def check(model: Model, new: list[Statement]) -> None:
    """Raise `Contradiction` if the new statements leave some belief, condition or observation no room."""
    scope = model.knowledge.groups.scope([statement.topic for statement in new])
    parts = _nearby([part for part in scope.parts if part.role != "consider"], parts_of(new))
    if (found := conflict(parts, lambda own: has_no_room(model, own, []))) is not None:
        raise refusal(model, new, found)


def parts_of(new: list[Statement]) -> list[Part]:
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


def conflict(parts: list[Part], is_impossible: Callable[[Scope], bool]) -> list[Statement] | None:
    """A minimal list of their statements that cannot all hold, if one can be found (QuickXplain)."""

    def fails(statements: Sequence[Statement]) -> bool:
        chosen = set(statements)
        with suppress(OpenEnded):  # without the statement that lists a range, nothing can be shown
            return is_impossible(Scope([part for part in parts if part.statement in chosen], [], []))
        return False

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


def refusal(model: Model, new: list[Statement], found: list[Statement]) -> Contradiction:
    """With no new statement among those found, it is the latest that is blamed."""
    blamed = [statement for statement in found if statement in new] or found[-1:]
    rest = [statement for statement in found if statement not in blamed]
    return contradiction(blamed, found, _advice(model, blamed[-1], rest))


def _advice(model: Model, blamed: Statement, rest: list[Statement]) -> str:
    every = [*rest, blamed]
    if any(s.said.each for s in every) and any(s.kind == "assume" and vocabulary(s.form).constants for s in every):
        return "what is believed of each individual holds of this one too; use observe for what is known of it"
    if blamed.kind == "believe" and rest and all(statement.kind != "observe" for statement in rest):
        target, condition = sides(blamed.said, model.computed)
        others = Model(Knowledge(model.knowledge.theory, rest), model.prior, None, model.inference)
        low, high, _ = open_bounds(others, target, list(conjuncts(condition)), "auto")
        if blamed.said.chance[1] < low:
            return f"the least possible is {decimal(low)}"
        if blamed.said.chance[0] > high:
            return f"the greatest possible is {decimal(high)}"
    return "a condition must stay possible" if any(s.said.given is not None for s in every) else ""
