"""The engine gives the distribution that docs/model.md describes, on random stories small enough to list."""

import itertools
import random

import pytest
import reference
from reference import Story

import logicprob as lp

ENOUGH = 16  # stories of each kind whose question logic does not settle
PROPOSITIONS = ["A", "B", "C", "D"]


def literal(rng, atom):
    return rng.choice([atom, atom, f"~({atom})"])


def clause(rng, atoms):
    """A clause of two or three of the atoms, with or without an arrow."""
    literals = [literal(rng, atom) for atom in rng.sample(atoms, min(len(atoms), rng.choice([2, 2, 3])))]
    cut = rng.randrange(len(literals))
    conclusion = " | ".join(literals[cut:])
    return f"{' & '.join(literals[:cut])} -> {conclusion}" if cut else conclusion


def event(rng, atoms):
    first, second = (literal(rng, atom) for atom in rng.sample(atoms, 2))
    return rng.choice([first, first, f"{first} | {second}", f"{first} & {second}"])


def hypothesis(rng, predicates):
    atoms = [f"{predicate}(x)" for predicate in predicates]
    first, second = (literal(rng, atom) for atom in rng.sample(atoms, 2))
    return rng.choice([f"forall x. {first}", f"forall x. {clause(rng, atoms)}", f"exists x. {first} & {second}"])


def vocabulary(rng):
    predicates, names = rng.choice([("PQ", "ab"), ("PQ", "abc"), ("PQR", "ab")])
    return predicates, [f"{predicate}({name})" for predicate in predicates for name in names]


def some(rng, low, high, make, *args):
    return [make(rng, *args) for _ in range(rng.randint(low, high))]


def rule(rng, predicates):
    return f"forall x. {clause(rng, [f'{predicate}(x)' for predicate in predicates])}"


def table(rng, subject, parents):
    """Most of the rows of a conditional probability table."""
    rows = itertools.product(*([parent, f"~{parent}"] for parent in parents))
    return [(subject, rng.randint(1, 19) / 20, " & ".join(row) or "true") for row in rows if rng.random() < 0.8]


# Each kind of story comes with the sentences that its observations and questions are made of.


def propositions(rng):
    return Story(assumed=some(rng, 1, 4, clause, PROPOSITIONS)), PROPOSITIONS


def rates(rng):
    return Story(), vocabulary(rng)[1]


def ground_clauses(rng):
    atoms = [*vocabulary(rng)[1], "A"]
    facts = [literal(rng, atom) for atom in rng.sample(atoms, rng.randint(0, 1))]
    return Story(assumed=some(rng, 1, 3, clause, atoms) + facts), atoms


def rules(rng):
    predicates, atoms = vocabulary(rng)
    return Story(assumed=some(rng, 1, 2, rule, predicates)), atoms


def hypotheses(rng):
    predicates, atoms = vocabulary(rng)
    considered = some(rng, 1, 2, hypothesis, predicates)
    return Story(considered=considered), [*atoms, *(f"({s})" for s in [*considered, hypothesis(rng, predicates)])]


def rules_and_hypotheses(rng):
    predicates, atoms = vocabulary(rng)
    assumed = some(rng, 1, 2, rule, predicates) + some(rng, 0, 1, clause, [*atoms, "A"])
    story = Story(assumed=assumed, considered=some(rng, 0, 1, hypothesis, predicates))
    return story, [*atoms, "A", f"({hypothesis(rng, predicates)})"]


def tables(rng):
    story = Story(assumed=[f"{' & '.join(literal(rng, atom) for atom in rng.sample(PROPOSITIONS, 2))} -> E"])
    for i, subject in enumerate(PROPOSITIONS):
        story.rows += table(rng, subject, rng.sample(PROPOSITIONS[:i], min(i, rng.randint(1, 2))))
    return story, [*PROPOSITIONS, "E"]


def tables_for_each(rng):
    story = Story(rows=table(rng, "P(x)", []) + table(rng, "Q(x)", ["P(x)"]))
    if rng.random() < 0.5:
        story.rows += table(rng, "R(x)", ["P(x)", "Q(x)"])
    else:
        story.assumed.append(f"forall x. {literal(rng, rng.choice(['P(x)', 'Q(x)']))} -> {literal(rng, 'R(x)')}")
    return story, [f"{predicate}({name})" for predicate in "PQR" for name in "ab"]


def projections(rng):
    subjects = {lp.canonical(lp.parse(s)): s for s in some(rng, 1, 2, event, PROPOSITIONS)}
    news = [(s, rng.randint(4, 16) / 20) for s in subjects.values()]
    return Story(assumed=some(rng, 0, 2, clause, PROPOSITIONS), news=news), PROPOSITIONS


def overlap(first, second):
    return {u < v for u in first for v in second} == {True, False}


def numbers(rng):
    """Sums and comparisons, of which the ranges alone settle none."""
    ranges = {name: sorted(rng.sample(range(13), rng.randint(2, 4))) for name in "kmn"}
    atoms = []
    for first, second in itertools.permutations(ranges, 2):
        u, v = rng.choice(ranges[first][1:]), rng.choice(ranges[second])
        sums = [f"{first} + {second} = {u + v}", f"{first} + {second} < {u + v}"]
        comparison = [f"{first} < {second}"] if overlap(ranges[first], ranges[second]) else []
        atoms.append(rng.choice([f"{first} = {u}", f"{first} < {u}", *comparison, *sums]))
    story = Story(ranges=ranges, assumed=some(rng, 0, 2, clause, [*atoms, "A"]))
    if rng.random() < 0.3:
        story.rows = table(rng, "B", ["A"])
    return story, [*atoms, "A", "B"]


def case(kind, seed):
    """A story, a question, and what is given."""
    rng = random.Random(f"{kind.__name__} {seed}")
    story, atoms = kind(rng)
    story.observed = some(rng, 0, 3, event, atoms)
    return story, event(rng, atoms), rng.choice(["true", event(rng, atoms)])


def reasoner(story, discover):
    r = lp.Reasoner(discover=discover, theory="arithmetic" if story.ranges else None)
    for name, values in story.ranges.items():
        r.assume(" | ".join(f"{name} = {value}" for value in values))
    for s in story.assumed:
        r.assume(s)
    for s, p, given in story.rows:
        r.believe(s, p, given=None if given == "true" else given, each="x" if "(x)" in s else None)
    for s, p in story.news:
        r.believe(s, p)
    for s in story.considered:
        r.consider(s)
    for s in story.observed:
        r.observe(s)
    return r


def repeats_an_axiom(story):
    """Of two axioms that differ only in where the arrow is, the engine keeps the direction of the first."""
    return len({lp.canonical(lp.parse(s)) for s in story.assumed}) < len(set(story.assumed))


def ties_what_an_axiom_orders(story, *asked):
    """The engine decides a hypothesis's heads together, even where an axiom puts one of them first."""
    sentences = map(lp.parse, [*story.considered, *story.observed, *asked])
    laws = [cell for s in sentences for cell in reference.cells(s) if reference.is_law(cell)]
    return bool(story.assumed) and any(len(law) > 1 and sum(sign for _, sign in law) != 1 for law in laws)


def may_have_links(story):
    """Whether a considered rule may have met an exception, or two predicates are seen of two names each."""
    parts = [lp.parse(part) for s in story.observed for part in s.split(" & ") if "x" not in s and "|" not in s]
    atoms = {cell for part in parts for cell in reference.cells(part) if isinstance(cell, tuple) and len(cell) == 2}
    return len(atoms) >= (2 if story.considered else 4)


def answers(kind, seed, discover):
    """The engine's answer and the reference's, or None if the story is not one to compare."""
    story, question, given = case(kind, seed)
    if repeats_an_axiom(story) or ties_what_an_axiom_orders(story, question, given):
        return None
    if discover and may_have_links(story):
        return None
    try:
        expected = reference.prob(story, question, given, discover)
    except reference.Impossible:
        return None
    r, condition = reasoner(story, discover), None if given == "true" else given
    if r.answer(question, given=condition).method not in ("exact", "proved", "refuted"):
        return None
    return r.prob(question, given=condition), expected


KINDS = [propositions, rates, ground_clauses, rules, hypotheses, rules_and_hypotheses]
KINDS += [tables, tables_for_each, projections, numbers]


@pytest.mark.parametrize("discover", [True, False])
@pytest.mark.parametrize("kind", KINDS)
def test_the_engine_agrees_with_listing_the_worlds(kind, discover):
    open_questions = 0
    for seed in range(300):
        if found := answers(kind, seed, discover):
            engine, expected = found
            assert engine == pytest.approx(expected, abs=1e-9), case(kind, seed)
            open_questions += 0.001 < expected < 0.999
        if open_questions == ENOUGH:
            break
    assert open_questions == ENOUGH
