"""Generalisations about predicates as sentences, and sentences as generalisations."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import islice, permutations

from logicprob.learning.tally import Context, Feature, Tally, is_about_someone
from logicprob.logic.arithmetic import Computed, normalise
from logicprob.logic.clauses import Rule, Symbol, is_witness, remembered, rules, symbol, terms, unsigned, variables
from logicprob.logic.constraints import late_patterns
from logicprob.logic.lemmas import claim
from logicprob.logic.statements import may_bound_domain
from logicprob.syntax.names import fresh_names
from logicprob.syntax.trees import Sentence, Term, all_of, variable, walk

_MAX_HYPOTHESES = 9  # with those proposed; more would crowd out the user's own


def anyone(arity: int, taken: Iterable[object] = ()) -> tuple[Term, ...]:
    return tuple(map(variable, islice(fresh_names(set(map(str, taken))), arity)))


def closed(body: Sentence) -> Sentence:
    """The body, for all values of its variables."""
    names = [node.name for node in walk([body]) if node.op == "variable"]
    return reduce(lambda inner, name: Sentence("forall", name, (inner,)), sorted(names, reverse=True), body)


def reading(conclusion: Feature, context: Context) -> tuple[Sentence, Sentence | None]:
    """The conclusion and its condition, if any, as they would be written of anyone."""
    row = list(anyone(conclusion.predicate[1], (feature.predicate[0] for feature in (conclusion, *context))))
    for feature in context:
        if feature.backwards:
            row.reverse()  # so that it reads R(x, y) -> R(y, x)
        elif feature.place is not None:
            place, other = feature.place
            row[place] = row[other] if isinstance(other, int) else other
    premises = [feature.literal(tuple(row)) for feature in context if feature.place is None]
    return conclusion.literal(tuple(row)), all_of(premises) if premises else None


def generalisation(conclusion: Feature, context: Context) -> Sentence:
    said, premise = reading(conclusion, context)
    return closed(said if premise is None else Sentence("implies", None, (premise, said)))


@remembered
def generalisation_form(conclusion: Feature, context: Context) -> Sentence:
    return normalise(generalisation(conclusion, context), frozenset())


def simpler_reasons(
    hypotheses: Sequence[Sentence], assumed: Sequence[Sentence], tally: Tally, computed: Computed
) -> tuple[Sentence, ...]:
    """Universals that would make a hypothesis true: no ravens at all, or everything black.

    With these in view, a weaker hypothesis is likelier than a stronger one, though it takes longer to say.
    Those of one literal come first. If there is room, so do rules with a condition fewer, and whatever
    an assumed rule leads on from.
    """
    found = dict.fromkeys(reason for hypothesis in hypotheses for reason in _reasons(hypothesis, computed))
    shorter = [rule for hypothesis in hypotheses for rule in _shortened(hypothesis, tally, computed)]
    steps = [step for fact in assumed if found and fact.op == "forall" for step in _steps(fact, computed)]
    causes = list(found)
    for effect in causes:
        causes += [cause for cause, other in steps if other is effect and cause not in causes]
        if len(causes) > _MAX_HYPOTHESES:
            break
    options = (dict.fromkeys(option) for option in ([*causes, *shorter], [*found, *shorter], found))
    return next((tuple(option) for option in options if len({*option, *hypotheses}) <= _MAX_HYPOTHESES), ())


def crowding(forms: Iterable[Sentence], computed: Computed) -> set[Sentence]:
    """Universals that would leave room for few individuals: if only one is king, that everyone is.

    Proposing one would bear on every equation between names, however unrelated.
    """
    limiting = (
        rule for form in forms if form.op == "forall" and may_bound_domain(form) for rule in rules(form, computed)
    )
    members = (member for rule in limiting for member in rule.clause if is_about_someone(unsigned(member)))
    return {generalisation_form(_denial(member), ()) for member in members}


def _plain_rules(universal: Sentence, computed: Computed) -> Iterator[Rule]:
    """Those whose members are all literals about the very same variables."""
    for rule in rules(universal, computed):
        atoms = [unsigned(member) for member in rule.clause]
        if all(is_about_someone(atom) and atom.name not in computed and atom.args == rule.variables for atom in atoms):
            yield rule


def _shortened(hypothesis: Sentence, tally: Tally, computed: Computed) -> Iterator[Sentence]:
    """Those that more rows bear out. On the very same evidence, they would make a long rule beat a short one."""
    for rule in (rule for rule in _plain_rules(hypothesis, computed) if len(rule.clause) == 3):
        for conclusion, kept, dropped in permutations(rule.clause):
            if unsigned(conclusion) in late_patterns(rule):
                contexts = (_denial(kept),), (_denial(kept), _denial(dropped))
                wider, narrower = (sum(tally.counts(symbol(unsigned(conclusion)), context)) for context in contexts)
                if wider > narrower:
                    yield normalise(closed(conclusion | kept), computed)


def _denial(member: Sentence) -> Feature:
    return Feature(symbol(unsigned(member)), member.op == "not")


@remembered
def _steps(fact: Sentence, computed: Computed) -> list[tuple[Sentence, Sentence]]:
    """Pairs of universals such that this makes the first imply the second."""
    return [
        (normalise(closed(~first), computed), normalise(closed(second), computed))
        for rule in _plain_rules(fact, computed)
        for first, second in (permutations(rule.clause) if len(rule.clause) == 2 else ())
    ]


@remembered
def _reasons(hypothesis: Sentence, computed: Computed) -> list[Sentence]:
    sides = dict.fromkeys([hypothesis, claim(hypothesis)])
    members = [member for side in sides for rule in rules(side, computed) for member in rule.clause]
    found = []
    for member in members:
        atom = unsigned(member)
        if is_about_someone(atom) and atom.name not in computed and variables(atom):
            if atom.depth == 1 and not any(map(is_witness, terms(atom))):
                found.append(normalise(closed(member), computed))
            found.append(generalisation_form(Feature(symbol(atom), atom is member), ()))
    return found


def antecedents(hypothesis: Sentence, computed: Computed) -> Iterator[tuple[Symbol, Context]]:
    """The predicate and context of each plain rule in it. "Most ravens are black" is a rival to "all are"."""
    for rule in rules(hypothesis, computed):
        late, atoms = late_patterns(rule), [unsigned(member) for member in rule.clause]
        plain = all(is_about_someone(atom) and atom.args == atoms[0].args for atom in atoms)
        if plain and len(late) == 1 and 2 <= len(atoms) <= 3:
            others = [member for member in rule.clause if unsigned(member) is not late[0]]
            yield symbol(late[0]), tuple(sorted(map(_denial, others), key=str))
