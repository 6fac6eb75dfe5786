"""Quantifiers whose range is listed, as by `forall x. Suspect(x) -> x = a | x = b | x = c`.

"Every suspect is tall" is then just a way to say three things, and needs no prior of its own. And if some suspect
did it, one of those three did. A witness is nobody in view, so without that the three could all be innocent.
"""

from collections.abc import Iterable, Iterator, Sequence

from logicprob.logic.arithmetic import Computed, replace
from logicprob.logic.clauses import clauses, is_witness, leaves, remembered, rules, terms, unsigned, variables
from logicprob.logic.constraints import Constraint, directed, is_identity
from logicprob.logic.prover import Prover
from logicprob.syntax.canonical import conjoin, negate
from logicprob.syntax.trees import Sentence, Term, walk

Forms = tuple[Sentence, ...]
Names = tuple[Term, ...]

_MAX_CASES = 150  # for all the quantifiers of one sentence together
_PATIENCE = 0.05


@remembered
def abbreviations(assumed: Forms, universals: Forms, computed: Computed) -> dict[Sentence, list[Constraint]]:
    """The universals that are proved to say no more than they say of the listed names, each with its definition."""
    lists, found = _lists(assumed, computed), {}
    facts = list(filter(is_function_free, assumed)) if lists else []
    for universal in filter(is_function_free, universals) if lists else ():
        for meaning in filter(leaves, _readings(universal, lists, computed)):
            both_ways = [(universal, negate(meaning)), (negate(universal), meaning)]
            prover = Prover(facts, [member for pair in both_ways for member in pair], computed, _PATIENCE)
            if all(prover.refute(pair) is not None for pair in both_ways):
                found[universal] = [Constraint(pair, leaves(meaning), (universal,)) for pair in both_ways]
                break
    return found


@remembered
def narrowed_promises(assumed: Forms, observed: Forms, sources: Forms, computed: Computed) -> list[Constraint]:
    """For each of the quantified `sources` that promises someone, what it is proved to say of the listed names."""
    lists, found = _lists(assumed + observed, computed), []
    for source in (source for source in sources if lists and is_function_free(source) and _promises(source, computed)):
        for conclusion in _readings(source, lists, computed):
            if (premises := _premises(conclusion, assumed, [*observed, source], computed)) is not None:
                found += [_given(premises, directed(clause)) for clause in clauses(conclusion)]
                break
    return found


@remembered
def is_function_free(form: Sentence) -> bool:
    """Spelling out any other would make new terms, each of which might be anyone on the list."""
    return not any(term.args for term in terms(form))


def _lists(facts: Iterable[Sentence], computed: Computed) -> list[Names]:
    """The names in each rule that lists some, and then all of those together."""
    found = []
    for rule in (rule for fact in facts if fact.op == "forall" for rule in rules(fact, computed)):
        sides = [side for member in rule.clause if is_identity(member) and variables(member) for side in member.args]
        names = [side for side in sides if side.op != "variable" and not is_witness(side)]
        if len(rule.variables) == 1 and names:
            found.append(names)
    found += [[name for names in found for name in names]] if found else []
    return list(dict.fromkeys(tuple(sorted(set(names), key=lambda name: name.digest)) for names in found))


def _promises(source: Sentence, computed: Computed) -> bool:
    return any(is_witness(term) for rule in rules(source, computed) for member in rule.clause for term in terms(member))


def _readings(form: Sentence, lists: list[Names], computed: Computed) -> Iterator[Sentence]:
    """As it would read if there were nobody but those on one list."""
    depth = sum(node.op == "forall" for node in walk([form]))
    return (_spelled_out(form, names, (), computed) for names in lists if len(names) ** depth <= _MAX_CASES)


def _spelled_out(form: Sentence, names: Sequence[Term], bound: Names, computed: Computed) -> Sentence:
    if form.op == "not":
        return negate(_spelled_out(form.args[0], names, bound, computed))
    if form.op == "conjunction":
        return conjoin([_spelled_out(member, names, bound, computed) for member in form.args])
    if form.op == "forall":
        return conjoin([_spelled_out(form.args[0], names, (name, *bound), computed) for name in names])
    return replace(form, {index: bound[index.name] for index in variables(form)}, computed)


def _premises(conclusion: Sentence, assumed: Forms, literals: list[Sentence], computed: Computed) -> Forms | None:
    """The literals that a proof needs, or None if none is found."""
    usable = [*dict.fromkeys(literals), denial := negate(conclusion)]
    prover = Prover(assumed, usable, computed, _PATIENCE)
    if (core := prover.refute(usable)) is None or denial not in (core := prover.shrink(core)):
        return None
    return tuple(literal for literal in core if literal is not denial)


def _given(premises: Forms, plain: Constraint) -> Constraint:
    early = (*(unsigned(premise) for premise in premises if unsigned(premise) not in plain.late), *plain.early)
    return Constraint((*map(negate, premises), *plain.clause), early, plain.late)
