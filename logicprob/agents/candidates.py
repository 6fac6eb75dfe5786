"""Questions worth weighing when none is proposed: plain facts, in the vocabulary of what has been said."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import reduce
from itertools import count, islice, product

from logicprob.logic.clauses import Symbol, symbol, terms, unsigned, variables
from logicprob.logic.statements import vocabulary
from logicprob.syntax.canonical import conjuncts, to_form
from logicprob.syntax.statements import Said
from logicprob.syntax.substitution import put_terms
from logicprob.syntax.trees import QUANTIFIERS, Sentence, Term, apply, numeral, walk

MAX_CANDIDATES = 60


def likely_questions(subjects: Sequence[Sentence], statements: Sequence[Said]) -> list[Sentence]:
    """The nearest to the subjects, leaving out the subjects themselves and what is plainly known."""
    said = [_mentioning(statement) for statement in statements if statement.kind != "tally"]
    facts = (statement.sentence for statement in statements if statement.kind in ("assume", "observe"))
    known = {unsigned(part) for fact in facts for part in conjuncts(to_form(fact))}
    known.update(unsigned(to_form(subject)) for subject in subjects)
    questions = islice(_questions(subjects, _related(subjects, said), said), len(known) + 20 * MAX_CANDIDATES)
    return [q for q in dict.fromkeys(questions) if unsigned(to_form(q)) not in known][:MAX_CANDIDATES]


def _mentioning(statement: Said) -> Sentence:
    """A closed sentence with all of its symbols, those of a belief's condition too."""
    given = statement.given
    sentence = statement.sentence if given is None else Sentence("implies", None, (given, statement.sentence))
    return reduce(lambda body, name: Sentence("forall", name, (body,)), statement.each, sentence)


def _related(subjects: Sequence[Sentence], said: Sequence[Sentence]) -> list[Sentence]:
    """The subjects, then what shares a name with them, then what shares a name with that, and so on."""
    uses: defaultdict[Hashable, list[Sentence]] = defaultdict(list)
    for sentence in said:
        for name in _names(sentence):
            uses[name].append(sentence)
    found, seen = list(subjects), set(subjects)
    for sentence in found:
        for name in _names(sentence):
            news = [other for other in uses.pop(name, ()) if other not in seen]
            found += news
            seen.update(news)
    return found


def _names(sentence: Sentence) -> tuple[Hashable, ...]:
    words = vocabulary(to_form(sentence))
    return *words.symbols, *words.constants


def _questions(subjects: Sequence[Sentence], related: list[Sentence], said: Sequence[Sentence]) -> Iterator[Sentence]:
    leaves = [node for node in walk(related) if node.op in ("atom", "equals")]
    predicates = list(dict.fromkeys(symbol(leaf) for leaf in leaves if leaf.op == "atom" and leaf.args))
    own = [term for subject in subjects for term in terms(subject) if _is_name(term)]
    stranger = _stranger(related, said)
    yield from (_instance(subject, stranger) for subject in subjects if subject.op in QUANTIFIERS)
    yield from _atoms(predicates, own)
    yield from (leaf for leaf in leaves if not variables(leaf))
    yield from _atoms(predicates, [*own, stranger, *_one_of_each_kind(related)])


def _is_name(term: Term) -> bool:
    return term.op != "variable" and not term.args


def _atoms(predicates: list[Symbol], names: list[Term]) -> Iterator[Sentence]:
    """Earlier names come first, whatever the predicate."""
    names = list(dict.fromkeys(names))
    for place, newest in enumerate(names):
        for name, arity in predicates:
            rows = (
                row for row in product(names[: place + 1] if arity > 1 else [newest], repeat=arity) if newest in row
            )
            yield from (Sentence("atom", name, row) for row in rows)


def _stranger(related: list[Sentence], said: Sequence[Sentence]) -> Term:
    """An individual that nothing mentions: the next number, where the talk is of numbers alone."""
    names = [node for node in walk(related) if isinstance(node, Term) and _is_name(node)]
    if names and all(name.op == "numeral" for name in names):
        return numeral(1 + max(name.name for name in names))
    taken = {node.name for node in walk([*related, *said])}
    return next(apply(name) for number in count() if (name := f"new{number or ''}") not in taken)


def _instance(subject: Sentence, stranger: Term) -> Sentence:
    """Its leading variables become the stranger, and further ones like it."""
    quantifier, values = subject.op, dict[str, Term]()
    while subject.op == quantifier:
        more = len(values)
        values[subject.name] = (
            numeral(stranger.name + more) if stranger.op == "numeral" else apply(stranger.name + "'" * more)
        )
        subject = subject.args[0]
    return put_terms(subject, values)


def _one_of_each_kind(related: list[Sentence]) -> list[Term]:
    """Individuals of whom the same one-place facts are known would all tell the same."""
    facts: defaultdict[Term, set[Hashable]] = defaultdict(set)
    for part in (part for sentence in related for part in conjuncts(to_form(sentence))):
        leaf = unsigned(part)
        for name in filter(_is_name, terms(part)):
            facts[name].add((leaf.name, leaf is part) if leaf.op == "atom" and leaf.args == (name,) else part)
    kinds: dict[frozenset[Hashable], Term] = {}
    for name, known in facts.items():
        kinds.setdefault(frozenset(known), name)
    return list(kinds.values())
