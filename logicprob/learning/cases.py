"""Forgotten observations as *cases*: what was seen of some individuals, without their names, and how often.

A case is an existential sentence that the observations imply, so whatever it proves was proved by them.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping
from functools import reduce
from itertools import combinations, count, permutations
from typing import Any

from logicprob.learning.wording import anyone
from logicprob.logic.arithmetic import normalise
from logicprob.logic.clauses import remembered, terms, unsigned
from logicprob.logic.groups import Groups
from logicprob.logic.islands import MAX_CONSTANTS, is_stand_in, with_stand_ins
from logicprob.logic.statements import vocabulary
from logicprob.syntax.canonical import conjuncts, from_form, negate
from logicprob.syntax.trees import Node, Sentence, Term, all_of, apply, rebuild, walk

Cases = Counter[Sentence]  # the oldest first

_ROOM = {"joint": 96, "single": 128, "other": 24}  # cases of several plain facts, of one, and of anything else
_RECURRENT = 4  # a name in a case seen this often is part of the pattern, as pizza is in Likes(x, pizza)
_PLAIN = frozenset[str]()


@remembered
def names(form: Sentence) -> tuple[Term, ...]:
    """Its individuals. A side of an equation is a value, and so is a numeral unless a predicate is said of it."""
    nodes = list(walk([form]))
    values = {side for node in nodes if node.op == "equals" for side in node.args if not is_stand_in(side)}
    subjects = {arg for node in nodes if node.op == "atom" and node.name != "<" for arg in node.args}
    found = (term for term in terms(form) if not term.args and term.op != "variable" and term not in values)
    return tuple(term for term in found if term.op == "apply" or term in subjects)


def with_facts(cases: Cases, facts: Iterable[Sentence], in_use: set[Term]) -> Cases:
    """Add the facts. A name goes once it is not `in_use`, and all that is known of its bearer becomes one case."""
    held = in_use.union(*(_named(case) for case, times in cases.items() if times >= _RECURRENT))
    result, loose, fresh = Cases(), list(facts), map(apply, count())
    for case, times in cases.items():
        if held.issuperset(_named(case)):
            result[case] = times
        else:
            for _ in range(times):
                renaming = {name: next(fresh) for name in terms(_form(case)) if is_stand_in(name)}
                loose += conjuncts(normalise(_put(with_stand_ins(case), renaming), _PLAIN))
    for island in _islands(list(dict.fromkeys(loose)), held):
        _add(result, island, held, 1)
    return result


def within_room(cases: Cases, groups: Groups) -> Cases:
    """Past the room for its sort, the rarest case is taken apart, or else loses its names, or else is let go."""
    cases = cases.copy()
    for sort, room in _ROOM.items():
        while len(crowd := [case for case in cases if _sort(case) == sort]) > room:
            crowd.sort(key=lambda case: (case.op == "exists", cases[case]))
            # A pair of facts seen together only there may be the one counterexample to a rule.
            pairs = Counter(pair for case in crowd for pair in _pairs(case))
            case = next((case for case in crowd if all(pairs[pair] > 1 for pair in _pairs(case))), crowd[0])
            times, facts = cases.pop(case), conjuncts(_form(case))
            related = _sorted_by((tuple(groups.around([fact])), fact) for fact in facts)
            for piece in related if len(related) > 1 else [[fact] for fact in facts]:
                if len(facts) > 1:
                    _add(cases, piece, set(_named(case)), times)
                elif _named(case):
                    _add(cases, piece, (), times)
    return cases


def _put(sentence: Sentence, values: Mapping[Term, Term]) -> Sentence:
    """Unlike substitution, this replaces numerals too."""
    done: dict[Node, Any] = dict(values.items())
    for node in walk([sentence]):
        if node not in done:
            done[node] = rebuild(node, map(done.__getitem__, node.args))
    return done[sentence]  # type: ignore[no-any-return]


@remembered
def _form(case: Sentence) -> Sentence:
    return normalise(with_stand_ins(case), _PLAIN)


def _named(case: Sentence) -> list[Term]:
    return [name for name in names(_form(case)) if not is_stand_in(name)]


@remembered
def _sort(case: Sentence) -> str:
    facts = conjuncts(_form(case))
    if any(unsigned(fact).op != "atom" or vocabulary(fact).reaches for fact in facts):
        return "other"
    return "joint" if len(facts) > 1 else "single"


@remembered
def _pairs(case: Sentence) -> list[frozenset[Hashable]]:
    signed = [(unsigned(fact).name, fact.op) for fact in conjuncts(_form(case))]
    return list(set(map(frozenset, combinations(signed, 2))))


def _sorted_by(keyed: Iterable[tuple[Hashable, Sentence]]) -> list[list[Sentence]]:
    found: defaultdict[Hashable, list[Sentence]] = defaultdict(list)
    for key, fact in keyed:
        found[key].append(fact)
    return list(found.values())


def _free(facts: Iterable[Sentence], held: Container[Term]) -> list[Term]:
    return list(dict.fromkeys(name for fact in facts for name in names(fact) if name not in held))


def _islands(facts: list[Sentence], held: set[Term]) -> Iterator[list[Sentence]]:
    """The facts that names about to go tie together. Too many names are split up, so that cases can recur."""
    about = defaultdict(list)
    for fact in facts:
        for name in _free([fact], held):
            about[name].append(fact)
    seen = set()
    for first in (fact for fact in facts if fact not in seen):
        island = [first]
        seen.add(first)
        for fact in island:
            for name in _free([fact], held):
                island += (news := [other for other in about.pop(name, ()) if other not in seen])
                seen.update(news)
        if len(_free(island, held)) <= MAX_CONSTANTS:
            yield island
        else:
            yield from _sorted_by((frozenset(_free([fact], held)), fact) for fact in island)


def _add(cases: Cases, facts: list[Sentence], held: Container[Term], times: int) -> None:
    """Islands that differ only in their names come to the very same case."""
    going, whole = _free(facts, held), all_of(map(from_form, facts))
    places = [apply(place) for place in range(len(going))]
    orders = permutations(places) if len(going) <= MAX_CONSTANTS else [tuple(places)]
    forms = (normalise(_put(whole, dict(zip(going, order, strict=True))), _PLAIN) for order in orders)
    case = _existential(min(forms, key=lambda form: form.digest), len(going))
    cases[case] = cases[case] + times if going else 1


@remembered
def _existential(form: Sentence, size: int) -> Sentence:
    parts = sorted(conjuncts(form), key=lambda part: str(from_form(negate(part) if part.op == "not" else part)))
    body = all_of(map(_readable, parts))
    variables = anyone(size, (node.name for node in walk([body])))
    body = _put(body, {apply(place): name for place, name in enumerate(variables)})
    return reduce(lambda inner, name: Sentence("exists", name.name, (inner,)), reversed(variables), body)


def _readable(part: Sentence) -> Sentence:
    if part.op == "not" and part.args[0].op == "conjunction":
        return reduce(Sentence.__or__, sorted((from_form(negate(option)) for option in part.args[0].args), key=str))
    return from_form(part)
