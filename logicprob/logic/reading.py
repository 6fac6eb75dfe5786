"""Reading a form in the light of the statements, before any probability is asked of it.

A defined predicate is short for its definition, and a quantifier over a listed range is short for its cases.
Any other quantifier is moved as far inward as it goes.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from logicprob.logic.aggregates import Opener
from logicprob.logic.arithmetic import Computed, equation
from logicprob.logic.clauses import Symbol, either, is_named, leaves, skolemised, symbol, terms, variables
from logicprob.logic.definitions import Definition, as_definition
from logicprob.logic.programs import LogicProgram, Sources
from logicprob.logic.quantifiers import for_all, instance, put, unused
from logicprob.logic.ranges import Ranges, Values, in_order, is_value
from logicprob.logic.statements import Part, vocabulary
from logicprob.syntax.canonical import FALSE, conjoin, conjuncts, negate
from logicprob.syntax.seals import Operator, Seal, is_sealed
from logicprob.syntax.trees import Sentence, Term, numeral, variable

MAX_CASES = 50_000  # for all the quantifiers of one sentence; with more, they are left open


class _TooManyCases(Exception):
    pass


class Reader:
    def __init__(
        self, ranges: Ranges, definitions: dict[Symbol, Definition], logic: LogicProgram | None = None
    ) -> None:
        self.ranges, self.definitions, self.computed = ranges, definitions, ranges.computed
        self.done: dict[Sentence, Sentence] = {}
        self.cases, self.logic = 0, logic
        self.members = ranges.unique if logic is None else logic.members  # of domains
        self.opener = Opener(ranges, self.visit, self.spend)

    def spend(self, cases: int) -> None:
        self.cases -= cases
        if self.cases < 0:
            raise _TooManyCases

    def lists_anything(self) -> bool:
        return bool(self.logic or self.ranges.unique or self.ranges.names())

    def governs(self, predicate: Symbol) -> bool:
        """Whether it is defined or closed."""
        return self.logic is not None and self.logic.governs(predicate)

    def read(self, form: Sentence) -> Sentence:
        if len(self.done) > 4 * MAX_CASES:
            self.done.clear()
        try:
            self.cases = MAX_CASES
            return self.visit(form)
        except _TooManyCases:
            return Reader(Ranges(self.computed), self.definitions).visit(form, expand=False)

    def visit(self, form: Sentence, expand: bool = True) -> Sentence:
        if form.op == "not":
            return negate(self.visit(form.args[0], expand))
        if form.op == "equals" and not is_sealed(form):
            # A name and a numeral are left alone, since that may be what gives the name its range.
            return FALSE if form.args[1].op != "numeral" and all(map(self.ranges.is_fixed, form.args)) else form
        if form.op == "atom" and symbol(form) not in self.definitions:
            return form
        if form not in self.done:
            if form.op == "conjunction":
                self.done[form] = conjoin([self.visit(member, expand) for member in form.args])
            elif form.op == "equals":
                opened = self.opener.opened(form) if expand else None
                self.done[form] = form if opened is None else self.visit(opened)
            else:
                self.done[form] = self.quantified(form, expand) if form.op == "forall" else self.unfolded(form, expand)
        return self.done[form]

    def unfolded(self, atom: Sentence, expand: bool) -> Sentence:
        head, body = self.definitions[symbol(atom)]
        spare = [variable(f"argument{place}") for place in range(len(head.args))]  # so that none is put in twice
        for old, new in [*zip(head.args, spare, strict=True), *zip(spare, atom.args, strict=True)]:
            body = put(body, old, new, self.computed)
        return self.visit(body, expand)

    def quantified(self, universal: Sentence, expand: bool) -> Sentence:
        name = unused(universal)
        body = self.visit(instance(universal, name, self.computed), expand)
        cases = []
        for part in conjuncts(body):
            values = self.ranges.listed(name, negate(part)) if expand else None
            values = self.ranges.everyone if values is None else values
            if values is None or name not in variables(part):
                cases.append(for_all(name, part))
                continue
            self.spend(len(values))
            cases += [
                either(self.visit(put(part, name, value, self.computed)), _is_negative(value)) for value in values
            ]
        return conjoin(cases)

    def is_idle(self, part: Part) -> bool:
        """Whether it is a definition that is put in wherever its predicate stands, and so says nothing more."""
        found = as_definition(part.statement.sentence, self.computed) if part.statement.kind != "believe" else None
        return found is not None and self.definitions.get(symbol(found.head)) == found


@lru_cache(maxsize=32)
def reader(
    definitions: tuple[Definition, ...],
    assumed: tuple[Sentence, ...],
    observed: tuple[Sentence, ...],
    computed: Computed,
    members: frozenset[Term],
    sources: Sources,
) -> Reader:
    """Each range that is found may list another, or leave a definition with no open quantifier.

    Domains have these `members`. A logic program is read in the light of the other ranges, and then lists its own.
    """
    ranges = Ranges(computed, unique=members)
    found = _listing(ranges, definitions, assumed, observed, None)
    if not sources.declared:
        return found
    equations = [form.args for form in assumed + observed if form.op == "equals" and all(map(is_named, form.args))]
    ranges.equated = frozenset(name for sides in equations for name in sides)
    logic = LogicProgram(sources, ranges, found.read)
    ranges.relations |= {predicate: frozenset(rows) for predicate, rows in logic.rows.items()}
    ranges.closed = frozenset(logic.closed).difference(name for name, _ in logic.defined - logic.rows.keys())
    found = _listing(ranges, definitions, assumed, observed, logic)
    logic.read = found.read
    return found


def _is_negative(term: Term) -> Sentence:
    """A difference that is negative is no thing, and so no case of a quantifier."""
    has_minus = any(part.name is Operator.MINUS for part in terms(term))
    return Sentence("atom", "<", (term, numeral(0))) if has_minus else FALSE


def _listing(
    ranges: Ranges,
    definitions: Sequence[Definition],
    assumed: Sequence[Sentence],
    observed: Sequence[Sentence],
    logic: LogicProgram | None,
) -> Reader:
    size = None
    while True:
        found = Reader(ranges, _unfoldable(definitions, ranges), logic)
        if size == (size := (len(ranges.terms), len(ranges.relations), ranges.everyone)):
            return found
        for facts, fewest in ((assumed, 1), (observed, 2)):
            forms = [part for fact in facts for part in conjuncts(found.read(fact))]
            for form in forms:
                _list_for_all(ranges, form)
            _list_terms(ranges, [form for form in forms if not variables(form)], fewest)


def _unfoldable(definitions: Sequence[Definition], ranges: Ranges) -> dict[Symbol, Definition]:
    """Those that are their predicate's only one, go round in no circle, and leave no open quantifier."""
    counts, found = Counter(symbol(head) for head, _ in definitions), dict[Symbol, Definition]()
    waiting = {symbol(one.head): one for one in definitions if counts[symbol(one.head)] == 1}
    while ready := [one for one in waiting.values() if waiting.keys().isdisjoint(vocabulary(one.body).symbols)]:
        for one in ready:
            del waiting[symbol(one.head)]
            if not any(leaf.op == "forall" for leaf in leaves(Reader(ranges, found).read(one.body))):
                found[symbol(one.head)] = one
    return found


def _list_for_all(ranges: Ranges, form: Sentence) -> None:
    """What a universal lists: everything that there is, a function's values, or a relation's rows."""
    if form.op != "forall":
        return
    name = variable("x")
    if (values := ranges.listed(name, instance(form, name, ranges.computed))) and all(map(is_value, values)):
        ranges.everyone = ranges.everyone or values
    body = skolemised(form, ranges.computed)
    for term in (term for term in terms(body) if _is_general(term) and isinstance(term.name, str)):
        if (values := ranges.listed(term, body)) and len(values) > 1 and all(map(is_value, values)):
            ranges.terms.setdefault(symbol(term), values)
    for denied in (conjuncts(negate(part)) for part in conjuncts(body)):
        for atom in (atom for atom in denied if atom.op == "atom" and atom.name not in ranges.computed):
            rest = negate(conjoin(other for other in denied if other is not atom))
            if _is_general(atom) and symbol(atom) not in ranges.relations and (rows := ranges.rows(atom, rest)):
                ranges.relations[symbol(atom)] = rows


def _is_general(node: Sentence | Term) -> bool:
    return bool(node.args) and len(variables(node).intersection(node.args)) == len(node.args)


def _list_terms(ranges: Ranges, facts: Sequence[Sentence], fewest: int) -> None:
    """A term needs at least the `fewest` values. One that is given as a name is no list, but an equation."""
    about = defaultdict(list)
    for fact in facts:
        for term in _subjects(fact, ranges):
            about[term].append(fact)
    found: dict[Term, Values] = {}
    for term, own in about.items():
        if term not in ranges.terms and (fewest == 1 or ranges.of(term) is None):
            general = [either(*(equation(term, value) for value in known)) for known in [ranges.of(term)] if known]
            values = ranges.listed(term, conjoin(own + general)) or ()
            if all(value.op == "numeral" for value in values):
                values = ranges.narrowed(term, values, own)
            if all(map(is_value, values)) and len(values) >= (fewest if values and values[0].op == "numeral" else 2):
                found[term] = values
    # A list of names that have lists themselves waits for the next round, when it will be a list of their values.
    names = ranges.names()
    ranges.terms |= {t: in_order(v) for t, v in found.items() if found.keys().isdisjoint(v) and t not in names}


def _subjects(fact: Sentence, ranges: Ranges) -> Iterator[Term]:
    computed: Container[object] = {"S", *ranges.computed}
    for leaf in leaves(fact):
        if leaf.op == "equals" or leaf.name in ranges.computed or symbol(leaf) in ranges.relations:
            yield from (
                t
                for t in terms(leaf)
                if t.op == "apply"
                and not (t.args and t.name in computed)
                and t.depth < 2
                and not isinstance(t.name, Operator | Seal)
            )
