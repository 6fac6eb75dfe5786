"""Existentials whose witnesses are listed: if someone did it, and only three could have, then one of those three did.

A witness is nobody in view, so without this the three could all be innocent.
"""

from collections.abc import Iterator, Sequence

from logicprob.logic.arithmetic import Computed, replace
from logicprob.logic.clauses import clauses, is_witness, remembered, rules, terms, unsigned, variables
from logicprob.logic.constraints import Constraint, directed, is_identity
from logicprob.logic.prover import Prover
from logicprob.syntax.canonical import conjoin, negate
from logicprob.syntax.trees import Sentence, Term, walk

_MAX_CASES = 150  # for all the quantifiers of one sentence together
_PATIENCE = 0.05


@remembered
def suspect_constraints(
    assumed: tuple[Sentence, ...], observed: tuple[Sentence, ...], sources: tuple[Sentence, ...], computed: Computed
) -> list[Constraint]:
    """For each of the quantified `sources` that promises someone, what it is proved to say of the listed names."""
    universals = [fact for fact in assumed + observed if fact.op == "forall"]
    lists = list(dict.fromkeys(names for fact in universals for names in _lists(fact, computed)))
    everyone = tuple(dict.fromkeys(name for names in lists for name in names))
    found = []
    for source in (source for source in sources if lists and _promises(source, computed)):
        depth = sum(node.op == "forall" for node in walk([source]))
        for names in (names for names in dict.fromkeys([*lists, everyone]) if len(names) ** depth <= _MAX_CASES):
            conclusion = _spelled_out(source, names, (), computed)
            if (premises := _premises(conclusion, assumed, [*observed, source], computed)) is not None:
                found += [_given(premises, directed(clause)) for clause in clauses(conclusion)]
                break
    return found


def _lists(fact: Sentence, computed: Computed) -> Iterator[tuple[Term, ...]]:
    """The names in each of its rules like `Suspect(x) -> x = a | x = b`."""
    for rule in rules(fact, computed):
        sides = [side for member in rule.clause if is_identity(member) and variables(member) for side in member.args]
        names = [side for side in sides if side.op != "variable" and not is_witness(side)]
        if len(rule.variables) == 1 and names:
            yield tuple(sorted(names, key=lambda name: name.digest))


def _promises(source: Sentence, computed: Computed) -> bool:
    return any(is_witness(term) for rule in rules(source, computed) for member in rule.clause for term in terms(member))


def _spelled_out(form: Sentence, names: Sequence[Term], bound: tuple[Term, ...], computed: Computed) -> Sentence:
    """As it would read if there were nobody else."""
    if form.op == "not":
        return negate(_spelled_out(form.args[0], names, bound, computed))
    if form.op == "conjunction":
        return conjoin([_spelled_out(member, names, bound, computed) for member in form.args])
    if form.op == "forall":
        return conjoin([_spelled_out(form.args[0], names, (name, *bound), computed) for name in names])
    return replace(form, {index: bound[index.name] for index in variables(form)}, computed)


def _premises(
    conclusion: Sentence, assumed: tuple[Sentence, ...], literals: list[Sentence], computed: Computed
) -> list[Sentence] | None:
    """The literals that a proof needs, or None if none is found."""
    usable = [*dict.fromkeys(literals), denial := negate(conclusion)]
    prover = Prover(assumed, usable, computed, _PATIENCE)
    if (core := prover.refute(usable)) is None or denial not in (core := prover.shrink(core)):
        return None
    return [literal for literal in core if literal is not denial]


def _given(premises: list[Sentence], plain: Constraint) -> Constraint:
    early = (*(unsigned(premise) for premise in premises if unsigned(premise) not in plain.late), *plain.early)
    return Constraint((*map(negate, premises), *plain.clause), early, plain.late)
