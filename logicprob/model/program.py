"""The first-order program: the hypotheses in play, and every statement as directed clauses, ready to be grounded."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import log
from typing import NamedTuple, Protocol

from logicprob.arithmetic import Finding
from logicprob.learning.links import Link
from logicprob.learning.prior import Prior
from logicprob.learning.rates import log_spike
from logicprob.learning.samples import Column, is_about_someone
from logicprob.logic.arithmetic import Computed, equation, replace
from logicprob.logic.clauses import (
    Clause,
    Symbol,
    clauses,
    either,
    is_named,
    is_witness,
    leaves,
    rules,
    signed_leaves,
    symbol,
    terms,
    unsigned,
    variables_in_order,
)
from logicprob.logic.definitions import as_definition, opened
from logicprob.logic.direction import antecedents, directed, names_in, patterns, split
from logicprob.logic.graphs import connected, depths
from logicprob.logic.quantifiers import closure, is_generic
from logicprob.logic.ranges import in_order
from logicprob.logic.reading import Reader
from logicprob.logic.rewriting import as_attribute, as_entry, as_laws
from logicprob.logic.statements import Part, may_bound_domain, vocabulary
from logicprob.model.claims import finding
from logicprob.model.identity import Pair, is_invented
from logicprob.model.sorts import Sorts
from logicprob.syntax.canonical import TRUE, conjuncts, negate
from logicprob.syntax.complexity import shared_size
from logicprob.syntax.seals import is_sealed
from logicprob.syntax.statements import Said
from logicprob.syntax.trees import Node, Sentence, Term, apply, variable

# Where two say that different cells come first, the lower number wins.
STRUCTURE, BELIEF, AXIOM, LINK, HYPOTHESIS = range(5)


def anyone(number: int) -> Term:
    """An individual of whom nothing is said."""
    return apply(("anyone", number))


def is_anyone(term: Term) -> bool:
    return isinstance(term.name, tuple) and term.name[0] == "anyone"


def is_example(term: Term) -> bool:
    return isinstance(term.name, tuple) and term.name[0] == "example"


@dataclass(frozen=True, eq=False)
class Rule:
    """A clause that holds for all values of its variables. For a stated probability, it is (¬condition, target).

    `guard` is a hypothesis or its denial, if it holds only under that. An `equation` is a law for cells on numerals.
    """

    clause: Clause
    heads: Clause
    priority: int
    guard: Sentence = TRUE
    said: Said | None = None
    is_equation: bool = False
    is_example: bool = False  # about the stand-in for its witness, so it cannot be combined with another guard's
    is_definition: bool = False  # half of one that goes round in a circle, and so cannot be unfolded

    @cached_property
    def variables(self) -> tuple[Term, ...]:
        return tuple(name for name in variables_in_order(self.clause) if isinstance(name.name, str))

    @cached_property
    def is_covered(self) -> bool:
        """Whether some head is a cell about all of its variables."""
        return any(len(names_in(node)) == len(self.variables) for head in self.heads for node in patterns(head))


class Teacher(Protocol):
    """What the cells need of the learner."""

    def likely_values(self, term: Term) -> list[Term]: ...


class Story(NamedTuple):
    """All that a program depends on. Questions that share one share the program."""

    reader: Reader
    axioms: tuple[Part, ...]  # but for plain facts, which are only grounded
    theory: tuple[Sentence, ...]
    considered: tuple[Sentence, ...]
    believed: tuple[Said, ...]
    mentioned: tuple[Sentence, ...]  # the other universals that are observed or asked about
    prior: Prior
    premises: tuple[Sentence, ...] | None  # what may define symbols of arithmetic, if that is the theory
    learns: bool = False
    spiked: tuple[Symbol, ...] = ()  # predicates of which "all are" and "none is" are hypotheses
    links: tuple[Link, ...] = ()
    discovered: tuple[tuple[Sentence, Link], ...] = ()  # laws, each with the link that it is the spike of
    unlisted: tuple[tuple[Symbol, int], ...] = ()  # for lists of true cases: how many rows are not on them


class Program:
    def __init__(self, story: Story, teacher: Teacher | None) -> None:
        self.story, self.teacher, self.read = story, teacher, story.reader.read
        self.ranges, self.computed = story.reader.ranges, story.reader.computed
        self.listed_names = self.ranges.names().union(filter(self.ranges.is_fixed, self.ranges.unique))
        self.rules: list[Rule] = []
        self.certain: dict[Sentence, bool] = {}  # the universals that are assumed or denied outright
        for part in story.axioms:
            if not story.reader.is_idle(part):
                self.rules += self.axiom(part)
        numbered = in_order(name for name in story.reader.members if not self.ranges.is_fixed(name))
        for clause in ((~equation(*pair),) for pair in combinations(numbered, 2)):  # those of a domain still differ
            self.rules.append(Rule(clause, clause, AXIOM))
        for said in story.believed:
            target, condition = (self.read(opened(s, said.each, self.computed)) for s in _sides(said))
            self.rules.append(Rule((negate(condition), target), (target,), BELIEF, said=said))
        self.considered = [self.read(form) for form in story.considered]
        forms = [*self.considered, *story.mentioned, *(member for rule in self.rules for member in rule.clause)]
        forms += (
            [self.read(part) for rule in story.reader.logic.rules for part in rule.body] if story.reader.logic else []
        )
        named = [leaf for form in forms for leaf in leaves(form) if leaf.op == "forall" and not names_in(leaf)]
        self.named = dict.fromkeys(leaf for leaf in named if self.truth(leaf) is None)
        self.spikes: dict[Sentence, float] = {}  # the laws "all are" and "none is", with their log odds
        self.odds, self.ranks = self.hypotheses()
        for hypothesis in self.odds:
            self.rules += [*self.under(hypothesis), *self.under(negate(hypothesis))]
        units = [rule.clause[0] for rule in self.rules if len(rule.clause) == 1 and rule.priority == AXIOM]
        self.apart = {Pair(unit.args[0].args) for unit in units if unit.op == "not" and unit.args[0].op == "equals"}
        self.same = self.synonyms(unit for unit in units if unit.op == "equals")

    def truth(self, leaf: Sentence) -> bool | None:
        if leaf in self.certain:
            return self.certain[leaf]
        return None if (found := self.finding(leaf)) is None else found.truth

    def finding(self, leaf: Sentence) -> Finding | None:
        """What a search of the natural numbers makes of it, if it is a claim about them."""
        premises = self.story.premises
        return None if premises is None or names_in(leaf) or is_invented(leaf) else finding(leaf, premises)

    def likely_values(self, term: Term) -> list[Term]:
        return [] if self.teacher is None or not term.args else self.teacher.likely_values(term)

    def axiom(self, part: Part) -> Iterator[Rule]:
        sentence = part.statement.sentence
        before, defined = antecedents(sentence), as_definition(sentence, self.computed)
        if defined and defined.head.args and not any(leaf.op == "forall" for leaf in leaves(self.read(defined.body))):
            head, body = defined.head, self.read(defined.body)
            if part.form is conjuncts(part.statement.form)[0]:
                for side, rest in ((head, negate(body)), (~head, body)):
                    yield Rule((side, rest), (side,), AXIOM, is_definition=True)
            return
        for form in conjuncts(self.read(part.form)):
            if unsigned(form).op == "forall":
                self.certain[unsigned(form)] = form.op == "forall"
                is_law = bool(as_laws(form, self.computed))
                for rule in rules(form, self.computed):
                    if not self.ranges.implies(either(*rule.clause)):
                        yield from (Rule(*own, AXIOM, is_equation=is_law) for own in split(rule.clause, before))
                continue
            for clause in clauses(form):
                heads = tuple(member for member in clause if defined and unsigned(member) is defined.head)
                yield Rule(clause, heads or directed(clause, before).heads, AXIOM)

    def under(self, guard: Sentence) -> Iterator[Rule]:
        is_law = bool(as_laws(guard, self.computed))
        own = rules(guard, self.computed)
        if any(rule.variables for rule in own):
            yield from (Rule(*directed(rule.clause), HYPOTHESIS, guard, is_equation=is_law) for rule in own)
            return
        # It only says that there is some example. One stand-in serves all such, and its cells are grounded once.
        witnesses = dict.fromkeys(t for rule in own for m in rule.clause for t in terms(m) if is_witness(t))
        names: dict[Node, Node] = {witness: apply(("example", place)) for place, witness in enumerate(witnesses)}
        for rule in own:
            clause = tuple(replace(member, names, self.computed) for member in rule.clause)
            yield Rule(*directed(clause), HYPOTHESIS, guard, is_example=True)

    def hypotheses(self) -> tuple[dict[Sentence, float], dict[Sentence, int]]:
        """The log odds of each universal where logic leaves it free, and its place in the order of deciding."""
        story, unlisted = self.story, dict(self.story.unlisted)
        stated = {name for said in story.believed if said.each for name in vocabulary(said.sentence).symbols}
        open_ones = [universal for universal in self.named if self.finding(universal) is None] if story.learns else []
        predicates = [*story.spiked, *(symbol(a) for h in open_ones for a in _atoms(h) if is_about_someone(a))]
        spikes = self.spikes
        for predicate in (name for name in predicates if name not in stated and name[0] not in self.computed):
            atom = Column(predicate).atom(tuple(variable(f"x{n}") for n in range(predicate[1])))
            spike = log_spike(predicate[1], story.prior)
            spikes |= {closure(atom): spike - unlisted.get(predicate, 0) * log(2), closure(~atom): spike}
        shorter = [law for universal in open_ones for law in _one_literal_laws(universal, self.computed)]
        laws = [law for law in (*spikes, *shorter, *dict(story.discovered)) if law.op == "forall"]
        laws = [law for law in laws if self.read(law) is law and self.truth(law) is None]
        laws = [law for law in laws if not any(map(story.reader.governs, vocabulary(law).symbols))]
        order, odds, ranks = _order_of_symbols(self.rules), {}, {}
        for universal in dict.fromkeys([*self.named, *laws]):
            law, symbols = negate(universal) if is_generic(universal) else universal, vocabulary(universal).symbols
            bits = shared_size(universal)
            is_decided = not stated.isdisjoint(symbols) or (bool(symbols) and all(map(story.reader.governs, symbols)))
            weight = (1 - bits) * log(2) if is_decided else story.prior.log_weight(bits)
            weight += story.prior.log_identity * _limits_things(law, self.computed)
            odds[universal] = spikes.get(universal, weight if law is universal else -weight)
            tier = symbols[0][1] if universal in spikes else min(bits, 900)
            ranks[universal] = 1000 * tier + min(max((order.get(name, 0) for name in symbols), default=0), 999)
        return odds, ranks

    def synonyms(self, equations: Iterable[Sentence]) -> dict[Term, Term]:
        """For each name that is assumed equal to others, the one that stands for them all."""
        free = [e.args for e in equations if all(is_named(t) and not self.ranges.of(t) for t in e.args)]
        classes = [sorted(own, key=lambda t: (t not in self.listed_names, t.digest)) for own in connected(free)]
        return {name: own[0] for own in classes for name in own[1:]}

    @cached_property
    def standing(self) -> dict[Sentence, None]:
        """The leaves that are grounded whatever is asked."""
        forms = [member for rule in self.rules if not rule.variables and rule.guard is TRUE for member in rule.clause]
        return dict.fromkeys(leaf for form in (*self.odds, *self.considered, *forms) for leaf in leaves(form))

    @cached_property
    def anchors(self) -> tuple[Term, ...]:
        """The individuals that the program singles out: those in its rules, and in its axioms on several cells."""
        found = []
        for rule in self.rules:
            is_fact = len(rule.clause) == 1 and (as_attribute(rule.clause[0]) or as_entry(rule.clause[0]))
            if rule.variables or not is_fact:
                own = [term for member in rule.clause for leaf in leaves(member) for term in _closed_terms(leaf)]
                found += own if rule.variables else [term for term in own if not any(map(is_witness, terms(term)))]
        found += [term for link in self.story.links for term in _closed_terms(link.head)]
        return tuple(dict.fromkeys(found))

    @cached_property
    def sorts(self) -> Sorts:
        links = [(link, (link.head, *link.context)) for link in self.story.links]
        return Sorts([*((rule, rule.clause) for rule in self.rules), *links], self.anchors)

    @cached_property
    def yielding(self) -> frozenset[Rule]:
        """Rules whose head nothing can oppose but rules of this kind. They say nothing of their other cells."""
        general = [rule for rule in self.rules if rule.variables]
        signs = {rule: {(symbol(leaf), s) for m in rule.clause for leaf, s in signed_leaves(m)} for rule in general}
        opposed = Counter(sign for own in signs.values() for sign in own)
        steered = [name for link in self.story.links for name in link.symbols]
        steered += [name for rule in general if rule.said for name, _ in signs[rule]]
        opposed.update((name, truth) for name in steered for truth in (False, True))
        offers: defaultdict[tuple[Symbol, bool], list[Rule]] = defaultdict(list)  # by the sign that would oppose them
        for rule in general:
            if len(rule.heads) == 1 and (head := unsigned(rule.heads[0])).op == "atom" and rule.is_covered:
                offers[symbol(head), head is not rule.heads[0]].append(rule)
        free, found = [sign for sign in offers if not opposed[sign]], set()
        for sign in free:
            for rule in (rule for rule in offers[sign] if rule not in found):
                found.add(rule)
                opposed.subtract(signs[rule])
                free += [other for other in signs[rule] if not opposed[other]]
        return frozenset(found)

    @cached_property
    def triggers(self) -> dict[object, list[tuple[Node, Rule]]]:
        """By symbol, the patterns that call each rule up. Under None are those that any individual calls up."""
        found: defaultdict[object, list[tuple[Node, Rule]]] = defaultdict(list)
        for rule in (rule for rule in self.rules if rule.variables):
            members = rule.heads if rule in self.yielding or rule.is_definition else (*rule.clause, rule.guard)
            nodes = [
                node for member in members for node in patterns(member) if node.op != "forall" or not names_in(node)
            ]
            for node in nodes:
                found[node if node.op == "forall" else symbol(node)].append((node, rule))
            if not any(map(names_in, nodes)) or any(is_sealed(leaf) for m in members for leaf in leaves(m)):
                found[None].append((rule.variables[0], rule))
        return dict(found)


def _sides(said: Said) -> tuple[Sentence, Sentence]:
    return said.sentence, Sentence("true") if said.given is None else said.given


def _order_of_symbols(every: Iterable[Rule]) -> dict[Symbol, int]:
    """How many rules stand between each symbol and those that no rule decides."""
    edges: defaultdict[Symbol, list[Symbol]] = defaultdict(list)
    for rule in every:
        for head in (name for member in rule.heads for name in vocabulary(member).symbols):
            edges[head] += [name for member in rule.clause for name in vocabulary(member).symbols]
    return depths(list(edges), edges, {})


def _limits_things(law: Sentence, computed: Computed) -> bool:
    """Whether it says that anyone at all is something else, which for each of them is a coincidence."""
    equations = (member.args for rule in rules(law, computed) for member in rule.clause if member.op == "equals")
    return any(a.op == "variable" and a not in terms(b) for sides in equations for a, b in (sides, sides[::-1]))


def _atoms(universal: Sentence) -> list[Sentence]:
    return [leaf for leaf, _ in signed_leaves(universal, through_quantifiers=True)]


def _closed_terms(leaf: Sentence) -> list[Term]:
    return [] if leaf.op == "forall" else [term for term in terms(leaf) if not names_in(term)]


def _one_literal_laws(universal: Sentence, computed: Computed) -> Iterator[Sentence]:
    """The shortest laws that would settle it: each of its literals said of everyone, and that all things are one."""
    for side in (universal, negate(universal)):
        for member in (member for rule in rules(side, computed) for member in rule.clause if len(rule.clause) > 1):
            words = vocabulary(member)
            is_simple = unsigned(member).op in ("atom", "equals") and not any(map(is_witness, terms(member)))
            if is_simple and computed.isdisjoint(name for name, _ in words.symbols):
                yield closure(member)
        if may_bound_domain(side) and not vocabulary(side).symbols:
            yield closure(either(Sentence("equals", None, (variable("x"), variable("y")))))
