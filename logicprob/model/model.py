"""From the statements around some forms to their program, their grounding and their network, each kept for reuse."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from cachetools import LRUCache

from logicprob.inference.queries import Inference
from logicprob.learning.learner import Learner
from logicprob.learning.links import Link
from logicprob.learning.prior import Prior
from logicprob.learning.samples import is_about_someone
from logicprob.logic.clauses import Symbol, is_witness, leaves, remembered, symbol, terms, unsigned
from logicprob.logic.definitions import as_definition
from logicprob.logic.direction import names_in
from logicprob.logic.groups import Scope
from logicprob.logic.knowledge import Knowledge
from logicprob.logic.programs import Sources
from logicprob.logic.reading import Reader, reader
from logicprob.logic.rewriting import as_attribute, as_entry
from logicprob.logic.statements import DECLARED, vocabulary
from logicprob.model import stated
from logicprob.model.grounding import Grounding, View, ground
from logicprob.model.network import Network
from logicprob.model.program import Program, Story, anyone
from logicprob.model.strata import Strata
from logicprob.syntax.declarations import members
from logicprob.syntax.seals import walk_sealed
from logicprob.syntax.trees import Sentence, Term, walk

STRANGERS = 3  # places that are kept for individuals whom no statement names, where rules tie individuals together
TIED_INSTANCES = 600  # of one such rule
_NEAR = 130  # of one such rule, once they cannot all be in view


class Question(NamedTuple):
    """Some forms, with what bears on them, all as they are read."""

    scope: Scope
    view: View
    observed: list[Sentence]
    asked: list[Sentence]
    rated: tuple[tuple[Symbol, int], ...]


class Model:
    """What is kept here only saves time."""

    def __init__(self, knowledge: Knowledge, prior: Prior, learner: Learner | None, inference: Inference) -> None:
        self.knowledge, self.prior, self.learner, self.inference = knowledge, prior, learner, inference
        self.computed = knowledge.theory.computed
        self.programs: LRUCache[Story, Program] = LRUCache(16)
        self.groundings: LRUCache[object, Grounding] = LRUCache(8)
        self.networks: LRUCache[object, Network] = LRUCache(8)

    def question(self, asked: Sequence[Sentence], given: Sequence[Sentence], strict: bool = False) -> Question:
        """With all the evidence that bears on it, through what was learned too."""
        groups, forms, links = self.knowledge.groups, [*asked, *given], list[Link]()
        while self.learner is not None:
            around = groups.around([*forms, *(link.rule() for link in links)])
            found = self.learner.links(key for group in around for key in group.keys if isinstance(key, tuple))
            found = [link for link in found if not groups.governs(symbol(link.head))]
            if len(found) == len(links):
                break
            links = found
        scope = groups.scope([*forms, *(link.rule() for link in links)], whole=True)
        return self.posed(scope, asked, given, strict, links if self.learner else None)

    def posed(
        self,
        scope: Scope,
        asked: Sequence[Sentence],
        given: Sequence[Sentence] = (),
        strict: bool = True,
        links: list[Link] | None = None,
    ) -> Question:
        """Within a scope. With no `links`, nothing learned comes in: that is enough where only the clauses matter."""
        read = (reading := self.reader(scope)).read
        assumed = [part for part in scope.parts if part.role == "assume"]
        is_fact = {part: _is_fact(part.form) and read(part.form) is part.form for part in assumed}
        seen = [part.form for part in scope.parts if part.role in ("observe", "lemma") and not reading.is_idle(part)]
        observed, asked = [read(form) for form in dict.fromkeys([*seen, *given])], [read(form) for form in asked]
        said = dict.fromkeys(leaf for form in (*observed, *asked) for leaf in leaves(form))
        story = Story(
            reading,
            tuple(part for part in assumed if not is_fact[part]),
            scope.forms("theory"),
            scope.forms("consider"),
            scope.believed(),
            tuple(sorted((leaf for leaf in said if leaf.op == "forall"), key=lambda leaf: leaf.digest)),
            self.prior,
            premises(scope) if self.knowledge.theory.is_standard else None,
        )
        rated: dict[Symbol, int] = {}
        if links is not None:
            story, rated = self.with_learning(story, scope, [*said], links)
        program = self.program(story)
        facts = tuple(part.form for part in assumed if is_fact[part])
        seeds = tuple(leaf for leaf in said if leaf not in program.standing)
        has_equations = any(rule.is_equation for rule in program.rules)
        view = View(program, facts, seeds, tuple(filter(as_entry, observed)) if has_equations else (), strict)
        view = _with_everyone(view, scope, [*asked, *given]) if is_tied(program) else view
        return Question(scope, view, observed, asked, tuple(rated.items()))

    def reader(self, scope: Scope) -> Reader:
        """What is observed lists a range only where nothing is believed, since beliefs hold before it."""
        roles = ("assume",) if scope.believed() else ("assume", "observe")
        parts = [part for part in scope.parts if part.role in roles and part.statement.kind != "believe"]
        found = dict.fromkeys(as_definition(part.statement.sentence, self.computed) for part in parts)
        steered = {name for part in scope.parts if part.role == "believe" for name in vocabulary(part.form).symbols}
        steered -= {(part.statement.said.predicate, 1) for part in parts if part.statement.kind == "domain"}
        definitions = tuple(d for d in found if d and names_in(d.head) and symbol(d.head) not in steered)
        listing = [part for part in parts if _may_list(part.form, part.role)]
        if any(part.form.op == "forall" for part in listing):  # then a plain fact may put a name on a list
            listing = [part for part in parts if part in listing or part.form.op in ("atom", "forall")]
        forms = [tuple(part.form for part in listing if part.role == role) for role in ("assume", "observe")]
        names = frozenset(
            name for part in parts if part.statement.kind == "domain" for name in members(part.statement.said)
        )
        return reader(definitions, forms[0], forms[1], self.computed, names, _sources(scope))

    def with_learning(
        self, story: Story, scope: Scope, said: list[Sentence], links: list[Link]
    ) -> tuple[Story, dict[Symbol, int]]:
        """A predicate has a rate unless statements speak of it and no observation can teach one.

        Through what is assumed, any linked observation can. Through hypotheses, only one of its own atoms does.
        """
        assert self.learner is not None
        groups, rated, spiked = self.knowledge.groups, {}, []
        general = [*said, *(leaf for form in story.considered for leaf in leaves(story.reader.read(form)))]
        supposed = {name for leaf in general if leaf.op == "forall" for name in _predicates(leaf)}
        seen = {symbol(leaf) for form in scope.forms("observe") for leaf in leaves(story.reader.read(form))}
        decided = {name for said in story.believed for name in vocabulary(said.sentence).symbols}
        forms = chain(said, (part.form for part in scope.parts if part.role != "theory"), map(Link.rule, links))
        for predicate in sorted({name for form in forms for name in _predicates(form)}, key=str):
            roles = groups.stated.get(predicate, set())
            is_assumed = not roles.isdisjoint(("assume", "believe", "theory"))
            is_taught = (
                groups.groups[predicate].observed if is_assumed else predicate in seen or predicate not in supposed
            )
            if is_taught and predicate[0] not in self.computed and not groups.governs(predicate):
                rated[predicate] = self.learner.unlisted(predicate)
                spiked += [predicate] * (predicate not in decided and not self.learner.earlier.get(predicate))
        bare = {link: Link(link.head, link.context, link.log_price) for link in links}  # counts change too often
        return story._replace(
            learns=True,
            spiked=tuple(spiked),
            links=tuple(bare.values()),
            discovered=tuple((law.rule(bool(law.true)), bare[link]) for link in links for law in link.laws()),
            unlisted=tuple(pair for pair in rated.items() if pair[1]),
        ), rated

    def program(self, story: Story) -> Program:
        if story not in self.programs:
            self.programs[story] = Program(story, self.learner if story.learns else None)
        return self.programs[story]

    def grounding(self, question: Question) -> Grounding:
        if (key := (question.view, self.learned(question))) not in self.groundings:
            self.groundings[key] = ground(question.view)
        return self.groundings[key]

    def learned(self, question: Question) -> int:
        """A number that changes with whatever is learned of functions."""
        return len(self.learner.values) if self.learner and question.view.program.story.learns else 0

    def network(self, question: Question) -> Network:
        folds = tuple(question.scope.folds)
        if (key := (question.view, self.learned(question), question.rated, folds)) not in self.networks:
            network = Network(self.grounding(question), self.learner, dict(question.rated), folds)
            if network.roots:
                from logicprob.model.paper import weigh_roots  # scipy is slow to import

                weigh_roots(network, self.inference)
            if network.grounding.beliefs:
                stated.shape(network)
            network.complete()
            self.networks[key] = network
        return self.networks[key]


def premises(scope: Scope) -> tuple[Sentence, ...]:
    """The assumptions as they were typed, if any of them may be a definition."""
    assumed = (part.statement for part in scope.parts if part.statement.kind == "assume")
    found = tuple(dict.fromkeys(statement.sentence for statement in assumed))
    return found if any(node.op == "forall" for node in walk(found)) else ()


def _sources(scope: Scope) -> Sources:
    declared = tuple(part.statement.said for part in scope.parts if part.role in DECLARED)
    closed = {said.predicate for said in declared if said.kind == "close"}
    near = [part for part in scope.parts if closed and any(name in closed for name, _ in vocabulary(part.form).symbols)]
    own = Scope(near, [], [])
    return Sources(declared, own.forms("assume"), own.forms("observe"), own.believed())


@remembered
def _is_fact(form: Sentence) -> bool:
    return unsigned(form).op == "atom" and unsigned(form).depth <= 1 and unsigned(form).name != "<"


@remembered
def _may_list(form: Sentence, role: str) -> bool:
    if role == "observe" and (as_attribute(form) or as_entry(form)):
        return False
    return vocabulary(form).equates or ("<", 2) in vocabulary(form).symbols


@remembered
def _predicates(form: Sentence) -> tuple[Symbol, ...]:
    return tuple(
        symbol(n) for n in walk_sealed([form]) if n.op == "atom" and isinstance(n.name, str) and is_about_someone(n)
    )


@lru_cache(maxsize=64)
def is_tied(program: Program) -> bool:
    """Whether the rules can make cells about one individual depend on cells about others, as transitivity does."""
    wide = [rule for rule in program.rules if len(rule.variables) > 1]
    if not all(rule.is_covered for rule in wide):
        return True
    narrow = [r for r in wide if any(0 < len(names_in(m)) < len(r.variables) for m in r.clause)]
    if program.yielding.issuperset(narrow):
        return False
    # What is passed back may yet tie two individuals, and trying it on two tells.
    pair = anyone(0), anyone(1)
    grounding = ground(View(program, (), (), strangers=pair))
    strata = Strata(grounding, grounding.circuit, [], lambda _: 1)

    def about(cell: int) -> frozenset[Term]:
        return frozenset(pair).intersection(terms(grounding.cells.names[cell]))

    for stratum in dict.fromkeys(strata.of.values()):
        literals = {n for own, rests in stratum.clauses.items() for n in own.union(*rests)}
        if not all(about(cell) <= about(stratum.cells[0]) for n in literals for cell in strata.cells[n]):
            return True
    return False


def _individuals(forms: Iterable[Sentence]) -> list[Term]:
    """The names that an atom or a function is applied to, or that are equated."""
    found = (t for form in forms for leaf in leaves(form) if leaf.op != "forall" for t in terms(leaf))
    return list(dict.fromkeys(term for term in found if not term.args and not names_in(term) and not is_witness(term)))


def _with_everyone(view: View, scope: Scope, asked: list[Sentence]) -> View:
    """All who are named, and then the strangers. If they are too many, those nearest the question stand for them."""
    program, folded = view.program, {name for fold in scope.folds for name in fold.constants}
    forms = [program.read(part.form) for part in scope.parts if part.role not in ("theory", "believe")]
    named = [name for name in dict.fromkeys([*_individuals(forms), *program.anchors]) if name not in folded]
    named = [name for name in named if not program.ranges.of(name)]
    strangers = [name for name in _individuals(asked) if name not in named]
    width = max(len(rule.variables) for rule in program.rules)
    if strangers and len(strangers) <= STRANGERS:
        strangers += map(anyone, range(STRANGERS - len(strangers)))
    if (len(named) + len(strangers)) ** width <= TIED_INSTANCES:
        is_partial = bool(folded) or len(strangers) > STRANGERS
        return view._replace(named=tuple(named), strangers=tuple(strangers), is_partial=is_partial)
    near = dict.fromkeys(_individuals(asked))
    rows = [_individuals([form]) for form in forms]
    most = max(len(near), int(_NEAR ** (1 / width)))
    for name in (waiting := list(near)):
        for other in (other for row in rows if name in row for other in row):
            if other not in near and other not in folded and len(near) < most:
                near[other] = None
                waiting.append(other)
    return view._replace(named=tuple(near), is_partial=True)
