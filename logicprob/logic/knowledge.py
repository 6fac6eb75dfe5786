"""The list of statements, and what can be proved from it."""

from collections.abc import Iterable, Sequence
from functools import reduce

from logicprob.errors import Contradiction, LimitExceeded, ParseError
from logicprob.logic.arithmetic import Computed, equation, normalise
from logicprob.logic.clauses import Symbol, remembered, symbol
from logicprob.logic.direction import antecedents
from logicprob.logic.groups import Groups, Scope
from logicprob.logic.islands import with_stand_ins
from logicprob.logic.prover import Prover
from logicprob.logic.statements import DECLARED, Statement
from logicprob.logic.theories import Theory
from logicprob.syntax.canonical import TRUE, conjoin, conjuncts
from logicprob.syntax.declarations import members
from logicprob.syntax.parser import both_roles
from logicprob.syntax.printer import excerpt
from logicprob.syntax.seals import Operator, walk_sealed
from logicprob.syntax.statements import Kind, Said, free_variables
from logicprob.syntax.trees import Node, Sentence, apply, atom, numeral, walk

MAX_DEPTH = 10_000  # of a canonical form
MAX_QUANTIFIERS = 50


class Knowledge:
    def __init__(self, theory: Theory, statements: Iterable[Statement] = ()) -> None:
        self.theory = theory
        self.groups = Groups()
        self.roles: dict[tuple[Symbol, bool], None] = {}  # True for a predicate
        self.statements: dict[tuple[object, ...], Statement] = {}  # the user's, in order
        axioms = [Said("theory", axiom) for axiom in theory.axioms]
        for axiom in self.read(axioms + [Said("assume", axiom) for axiom in theory.assumptions]):
            self.index(axiom)
        self.add(statements)

    def read(self, sayings: Sequence[Said]) -> list[Statement]:
        """As statements that could be added or asked about. Nothing changes."""
        own: set[tuple[Symbol, bool]] = set()
        # A logic program may use one name both ways, as Prolog's do, and later sentences may follow it in that.
        for sentence in (s for said in sayings if said.kind not in DECLARED for s in _sentences(said)):
            for name, is_predicate in _roles(sentence):
                is_other = (name, not is_predicate) in self.roles or (name, not is_predicate) in own
                if is_other and (name, is_predicate) not in self.roles:
                    text = str(sentence)
                    raise ParseError.at(text, max(0, text.find(str(name[0]))), both_roles(str(name[0])))
            own.update(_roles(sentence))
        computed = self.theory.computed
        return [Statement(said, _certainty(said, computed), _topic(said, computed)) for said in sayings]

    def add(self, statements: Iterable[Statement]) -> None:
        for statement in statements:
            if (key := _key(statement.said)) not in self.statements:
                self.statements[key] = statement
                self.index(statement)

    def index(self, statement: Statement) -> None:
        self.groups.add(statement)
        for sentence in _sentences(statement.said) if statement.kind != "close" else ():
            self.roles.update(dict.fromkeys(_roles(sentence)))

    def standing(self, said: Said) -> Statement | None:
        """The statement that this one would repeat, or state again."""
        return self.statements.get(_key(said))

    def about(self, said: Said) -> list[Statement]:
        """The statements of any kind that are of this sentence, and have its condition if it has one."""
        declared = [statement for statement in self.statements.values() if _declares(statement.said, said)]
        if said.given is not None:
            found = self.standing(said._replace(each=free_variables(said.sentence, said.given, said.each)))
            return declared if found is None else [*declared, found]

        def subject(other: Said) -> Sentence:
            return _topic(
                Said("believe", other.sentence, None, free_variables(other.sentence, None, other.each)), frozenset()
            )

        wanted = subject(said)
        others = (statement for statement in self.statements.values() if statement.kind not in DECLARED)
        return declared + [statement for statement in others if subject(statement.said) is wanted]

    def supports(self, lemma: Statement) -> bool:
        facts = {part.form for part in self.groups.parts if part.is_fact}
        facts.update(statement.topic for statement in self.statements.values() if statement.kind == "remember")
        return lemma.said.given is None or facts.issuperset(conjuncts(_form(lemma.said.given, self.theory.computed)))

    def prover(self, scope: Scope, facts: Sequence[Sentence], askable: Sequence[Sentence]) -> Prover:
        return Prover([*(part.form for part in scope.facts()), *facts], askable, self.theory.computed)

    def proof(self, new: list[Statement]) -> list[Statement] | None:
        """A minimal set of statements that cannot all hold with the new ones among them, if the prover finds one."""
        scope = self.groups.scope([statement.form for statement in new])
        by_form = {part.statement.form: part.statement for part in scope.facts()}
        by_form |= {statement.form: statement for statement in new if statement.form not in by_form}
        by_form = {
            conjoin([form, *_told_apart(own)]) if own.kind == "domain" else form: own for form, own in by_form.items()
        }
        prover = Prover([], by_form, self.theory.computed)
        core = prover.refute(list(by_form))
        return None if core is None else [by_form[form] for form in prover.shrink(core)]


def contradiction(new: list[Statement], conflict: list[Statement], advice: str = "") -> Contradiction:
    refused = [statement for statement in conflict if statement in new] or new
    lines = [f"  {old.describe()}" for old in conflict if old not in refused]
    head = " and ".join(
        s.describe() if s.kind in ("believe", "domain", *DECLARED) else excerpt(s.sentence) for s in refused
    )
    verdict = "contradicts:" if lines else "cannot be true"
    message = "\n".join([f"{head} {verdict}", *lines, *[advice] * bool(advice)])
    return Contradiction(message, [old.sentence for old in conflict])


def _told_apart(domain: Statement) -> list[Sentence]:
    """That its names differ from all others in domains, in one equation each: they have different serial numbers."""
    return [equation(apply(("serial",), name), numeral(abs(name.digest))) for name in members(domain.said)]


def _declares(old: Said, wanted: Said) -> bool:
    """Whether it is a domain or a `close` of that name, or a definition with that head and any body that is given."""
    if old.kind in ("domain", "close"):
        return wanted.given is None and wanted.sentence is atom(old.predicate)
    return old.kind == "define" and wanted.sentence in old.heads and (wanted.given is None or wanted.given is old.given)


def _sentences(said: Said) -> list[Sentence]:
    return [said.sentence] if said.given is None else [said.sentence, said.given]


def _closed(sentence: Sentence, each: tuple[str, ...]) -> Sentence:
    return reduce(lambda body, name: Sentence("forall", name, (body,)), reversed(each), sentence)


def _certainty(said: Said, computed: Computed) -> Sentence:
    if said.kind in DECLARED:
        return TRUE
    if said.kind in ("remember", "tally"):
        return _form(with_stand_ins(said.sentence), computed) if said.kind == "remember" else TRUE
    if said.kind != "believe":
        return _form(said.sentence, computed)
    claim = said.sentence if said.chance[0] else ~said.sentence
    rule = claim if said.given is None else Sentence("implies", None, (said.given, claim))
    return _form(_closed(rule, said.each), computed) if said.is_certain else TRUE


def _topic(said: Said, computed: Computed) -> Sentence:
    """For a belief, its sentence and its condition side by side, where neither can simplify the other away."""
    if said.kind not in ("believe", *DECLARED):
        return _form(said.sentence, computed)
    return Sentence(
        "conjunction", len(said.each), tuple(_form(_closed(s, said.each), computed) for s in _sentences(said))
    )


def _key(said: Said) -> tuple[Kind, Sentence, frozenset[Symbol]]:
    """Each definition is a cause of its own, and `A -> B` leaves another antecedent alone than `~B -> ~A` does."""
    if said.kind == "define":
        key = Sentence("conjunction", said.shares, tuple(_closed(s, said.each) for s in _sentences(said)))
    else:
        key = atom(said.predicate) if said.kind == "domain" else _topic(said, frozenset())
    return said.kind, key, antecedents(said.sentence) if said.kind == "assume" else frozenset()


@remembered
def _form(sentence: Sentence, computed: Computed) -> Sentence:
    form = normalise(sentence, computed)
    if form.depth > MAX_DEPTH:
        raise LimitExceeded(f"a sentence may nest {MAX_DEPTH:,} deep; name some of its parts with <->")
    quantifiers: dict[Node, int] = {}
    for node in walk([form]) if form.depth > MAX_QUANTIFIERS else ():
        quantifiers[node] = (node.op == "forall") + max(map(quantifiers.__getitem__, node.args), default=0)
    if quantifiers.get(form, 0) > MAX_QUANTIFIERS:
        raise LimitExceeded(f"quantifiers may nest {MAX_QUANTIFIERS} deep; name an inner part with a predicate")
    return form


@remembered
def _roles(sentence: Sentence) -> list[tuple[Symbol, bool]]:
    nodes = (node for node in walk_sealed([sentence]) if not isinstance(node.name, Operator))
    return [(symbol(node), node.op == "atom") for node in nodes if node.op in ("atom", "apply")]
