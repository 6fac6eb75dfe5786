"""Logic programs: the rules of defined and closed predicates, and the atoms that those rules might derive.

A `define` is a rule as it stands. A closed predicate gets its rules from the other statements: each clause that can
make it true is one (Clark's completion). The atoms that might hold are found bottom-up, by semi-naive evaluation
with every uncertain literal taken as true. A predicate is *open-ended* if they cannot be listed.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import count, product
from typing import NamedTuple

from logicprob.errors import LimitExceeded, LogicprobError
from logicprob.logic.arithmetic import equation, replace
from logicprob.logic.clauses import Symbol, is_named, leaves, rules, signed_leaves, symbol, unsigned
from logicprob.logic.definitions import opened
from logicprob.logic.direction import names_in
from logicprob.logic.graphs import components
from logicprob.logic.quantifiers import instance, put
from logicprob.logic.ranges import MAX_VALUES, Ranges, Values
from logicprob.logic.statements import vocabulary
from logicprob.syntax.canonical import FALSE, TRUE, conjoin, conjuncts, negate
from logicprob.syntax.printer import shorten
from logicprob.syntax.statements import Said
from logicprob.syntax.trees import Node, Sentence, Term, variable, walk

Binding = dict[Node, Node]
MAX_ROWS = 200_000  # of one predicate


class Sources(NamedTuple):
    """The `define` and `close` statements, and whatever else mentions a closed predicate."""

    declared: tuple[Said, ...] = ()
    assumed: tuple[Sentence, ...] = ()
    observed: tuple[Sentence, ...] = ()
    believed: tuple[Said, ...] = ()


class Cause(NamedTuple):
    """Each instance picks at most one of the heads, with these `shares`. This rule needs it to pick `choice`."""

    label: int
    shares: tuple[float, ...]
    choice: int
    variables: tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Derivation:
    """The head holds if all of the body does, and the cause fires. With `is_free`, it only may."""

    head: Sentence
    body: tuple[Sentence, ...]
    source: str | Said
    cause: Cause | None = None
    is_free: bool = False

    @cached_property
    def variables(self) -> tuple[Term, ...]:
        return tuple(node for node in walk([self.head, *self.body]) if node.op == "variable" and names_in(node))

    def describe(self) -> str:
        return shorten(str(self.source))


class LogicProgram:
    def __init__(self, sources: Sources, ranges: Ranges, read: Callable[[Sentence], Sentence]) -> None:
        """Adds to the `ranges` the names that it takes to differ."""
        self.ranges, self.read, self.computed, self.fresh = ranges, read, ranges.computed, count()
        self.members = ranges.unique
        self.closed = {said.predicate: said.chance[0] for said in sources.declared if said.kind == "close"}
        found = [rule for said in sources.declared if said.kind == "define" for rule in self.defining(said)]
        found += self.completing(sources)
        ranges.unique |= {t for rule in found for t in rule.head.args if is_named(t) and t not in ranges.equated}
        found += self.unlisted(found)
        self.defined = {symbol(rule.head) for rule in found}
        self.cycles = self.stratified(found)
        self.known: dict[Sentence, list[tuple[Derivation, Binding, list[Sentence]]]] = {}
        self.ground: defaultdict[Sentence, list[Derivation]] = defaultdict(list)
        self.general: defaultdict[Symbol, list[Derivation]] = defaultdict(list)
        self.rows: dict[Symbol, dict[Values, None]] = {
            p: {} for p in self.cycles if self.governs(p)
        }  # unless open-ended
        self.index: defaultdict[tuple[Symbol, int, Node], list[Values]] = defaultdict(list)
        self.rules = [branch for rule in found for branch in self.branches(self.with_plain_head(rule))]
        self.rules = self.linearised(self.rules)
        by_cycle = defaultdict(list)
        for rule in self.rules:
            (self.general[symbol(rule.head)] if names_in(rule.head) else self.ground[rule.head]).append(rule)
            by_cycle[self.cycles[symbol(rule.head)]].append(rule)
        for number in sorted(by_cycle):
            self.evaluate(by_cycle[number])

    def governs(self, predicate: Symbol) -> bool:
        return predicate in self.defined or predicate[0] in self.closed

    def defining(self, said: Said) -> Iterator[Derivation]:
        body = TRUE if said.given is None else self.read(opened(said.given, said.each, self.computed))
        names = tuple(variable(f"each{place}") for place in range(len(said.each)))
        label = hash((said.sentence.digest, 0 if said.given is None else said.given.digest, said.shares))
        for choice, (head, share) in enumerate(zip(said.heads, said.shares, strict=True)):
            cause = None if said.shares == (1,) else Cause(label, said.shares, choice, names)
            own = self.read(opened(head, said.each, self.computed))
            if own.op != "atom":
                raise LogicprobError(f"{head} is a domain, or is defined with <->, so it cannot also have `{said}`")
            yield Derivation(own, conjuncts(body if share else FALSE), said, cause)

    def completing(self, sources: Sources) -> list[Derivation]:
        """An observed fact is evidence where something else could account for it, and otherwise lists a case."""
        found = [rule for form in sources.assumed for rule in self.forced(form, is_free=False)]
        for said in sources.believed:
            target, given = (self.read(opened(s, said.each, self.computed)) for s in (said.sentence, _given(said)))
            heads = [leaf for leaf in leaves(target) if leaf.name in self.closed]
            found += [Derivation(head, conjuncts(given), said, is_free=True) for head in heads]
        seen = [rule for form in sources.observed for rule in self.forced(form, is_free=form.op != "atom")]
        if not seen or not (any(said.shares for said in sources.declared) or any(r.body or r.is_free for r in found)):
            return found + seen
        unseen = LogicProgram(sources._replace(observed=()), copy(self.ranges), self.read)
        return found + [rule for rule in seen if rule.variables or not unseen.deriving(rule.head)]

    def forced(self, form: Sentence, is_free: bool) -> Iterator[Derivation]:
        """A clause with several closed atoms to choose from, or with one deep inside, leaves them free."""
        for rule in rules(self.read(form), self.computed):
            own = {m: [a for a in _positive(m) if a.name in self.closed] for m in rule.clause}
            body = tuple(part for member, atoms in own.items() if not atoms for part in conjuncts(negate(member)))
            heads = [atom for atoms in own.values() for atom in atoms]
            for head in heads:
                free = is_free or len(heads) > 1 or head not in own
                yield Derivation(head, body, f"close {head.name}", is_free=free)

    def unlisted(self, found: Sequence[Derivation]) -> Iterator[Derivation]:
        """With a share below 1, the missing cases are spread evenly over the unlisted rows among those named."""
        facts: defaultdict[Symbol, set[Values]] = defaultdict(set)
        for rule in (rule for rule in found if self.closed.get(rule.head.name, 1) < 1):
            facts[symbol(rule.head)].update([rule.head.args] * (not rule.variables))
        for (name, arity), rows in facts.items():
            missing = max(len(rows), 1) * (1 / self.closed[str(name)] - 1)
            places = len({term for row in rows for term in row}) ** arity - len(rows)
            head = Sentence("atom", name, names := tuple(variable(f"each{place}") for place in range(arity)))
            cause = Cause(head.digest, (missing / max(places, missing + 1),), 0, names)
            yield Derivation(head, (), f"close {name}", cause)

    def stratified(self, found: Sequence[Derivation]) -> dict[Symbol, int]:
        """For each predicate, the number of its cycle. Those that it depends on have lower numbers."""
        edges: defaultdict[Symbol, dict[Symbol, None]] = defaultdict(dict)
        for rule in found:
            edges[symbol(rule.head)].update((name, None) for part in rule.body for name in vocabulary(part).symbols)
        return {name: number for number, cycle in enumerate(components(edges, edges)) for name in cycle}

    def is_recursive(self, rule: Derivation, form: Sentence) -> bool:
        own = self.cycles[symbol(rule.head)]
        return any(self.cycles.get(name) == own for name in vocabulary(form).symbols)

    def with_plain_head(self, rule: Derivation) -> Derivation:
        """`P(x + 1) if B` is `P(y) if y = x + 1 & B`."""
        args = [t if t.op == "variable" or self.ranges.is_fixed(t) else self.new_variable() for t in rule.head.args]
        equations = [equation(new, old) for new, old in zip(args, rule.head.args, strict=True) if new is not old]
        head = Sentence("atom", rule.head.name, tuple(args))
        return Derivation(head, (*rule.body, *equations), rule.source, rule.cause, rule.is_free)

    def new_variable(self) -> Term:
        return variable(f"inner{next(self.fresh)}")

    def branches(self, rule: Derivation) -> Iterator[Derivation]:
        """The rule, split until each recursive atom, and each that can list a variable, is a literal of the body."""

        def split(form: Sentence) -> list[tuple[Sentence, ...]]:
            is_recursive = self.is_recursive(rule, form)
            is_existential = form.op == "not" and form.args[0].op == "forall"
            lists = bool(names_in(form)) and (is_existential or any(self.governs(symbol(a)) for a in _positive(form)))
            lists &= not is_existential or not names_in(form) <= names_in(rule.head)
            if not is_recursive and not lists:
                return [(form,)]
            if form.op == "conjunction":
                return [sum(parts, ()) for parts in product(*map(split, form.args))]
            if form.op == "not" and (inner := form.args[0]).op == "conjunction":
                return [branch for member in inner.args for branch in split(negate(member))]
            if form.op == "not" and inner.op == "forall":
                return split(negate(instance(inner, self.new_variable(), self.computed)))
            if form.op == "atom" and not any(self.is_recursive(rule, arg) for arg in form.args if arg.args):
                return [(form,)]
            way = "its own negation" if unsigned(form).op == "atom" else "itself through a quantifier or a count"
            raise LogicprobError(
                f"{rule.head.name} depends on {way}, in `{rule.describe()}`; "
                "negation must be stratified, so that no cycle of definitions passes through it"
            )

        for body in split(conjoin(rule.body)):
            parts = tuple(part for form in body for part in conjuncts(form))
            yield Derivation(rule.head, parts, rule.source, rule.cause, rule.is_free)

    def linearised(self, every: list[Derivation]) -> list[Derivation]:
        """Where transitivity is a predicate's only recursion, a path is as well one step and then a path."""
        recursive = {rule: any(self.is_recursive(rule, form) for form in rule.body) for rule in every}
        closures = {symbol(rule.head) for rule in every if _is_transitivity(rule)}
        closures -= {symbol(r.head) for r in every if r.is_free or (recursive[r] and not _is_transitivity(r))}
        found = [rule for rule in every if symbol(rule.head) not in closures or not recursive[rule]]
        for step in [rule for rule in found if symbol(rule.head) in closures]:
            (start, middle), end = step.head.args, self.new_variable()
            head, rest = (Sentence("atom", step.head.name, (first, end)) for first in (start, middle))
            found.append(Derivation(head, (*step.body, rest), step.source, step.cause))
        return found

    def evaluate(self, own: Sequence[Derivation]) -> None:
        """Find the rows of one cycle of predicates, or that it is open-ended."""
        using = defaultdict(list)
        for rule, atom in ((r, a) for r in own for a in r.body if a.op == "atom" and self.is_recursive(r, a)):
            using[symbol(atom)].append((rule, atom))
        waiting: list[tuple[Derivation, Binding | None]] = [(rule, {}) for rule in own]
        numbers: set[Term] = set()  # that recursion has worked out
        for rule, start in waiting:
            for binding, _ in [] if start is None else list(self.instances(rule, start)):
                head = replace(rule.head, binding, self.computed)
                if names_in(head):
                    for predicate in {symbol(other.head) for other in own}:
                        del self.rows[predicate]
                    return
                numbers.update(term for term in head.args if start and term.op == "numeral")
                if len(numbers) > MAX_VALUES:
                    raise LimitExceeded(
                        f"`{rule.describe()}` is a recursion over something open-ended: it has reached "
                        f"{MAX_VALUES:,} different numbers; bound its variables, as with `x in 0..100`"
                    )
                if self.is_new(head):
                    waiting += [(other, self.matched(atom, head.args, {})) for other, atom in using[symbol(head)]]

    def is_new(self, atom: Sentence) -> bool:
        """Note that it might hold."""
        rows = self.rows[symbol(atom)]
        if atom.args in rows:
            return False
        if len(rows) >= MAX_ROWS:
            raise LimitExceeded(f"{atom.name} has over {MAX_ROWS:,} cases; give its variables smaller ranges")
        rows[atom.args] = None
        for place, value in enumerate(atom.args):
            self.index[symbol(atom), place, value].append(atom.args)
        return True

    def matched(self, pattern: Sentence, row: Values, binding: Binding) -> Binding | None:
        """With the pattern's variables bound to fit the row. A term whose value is in doubt fits anything."""
        found = dict(binding)
        for term, value in zip(pattern.args, row, strict=True):
            own = found.setdefault(term, value) if term.op == "variable" else term
            if own is not value and (term.op == "variable" or self.ranges.is_fixed(term)):
                return None
        return found

    def candidates(self, atom: Sentence, binding: Binding) -> Iterable[Values] | None:
        if (rows := self.rows.get(symbol(atom))) is None:
            return None
        known = [(n, binding.get(t, t)) for n, t in enumerate(atom.args) if t in binding or self.ranges.is_fixed(t)]
        return min([rows, *(self.index.get((symbol(atom), *pair), ()) for pair in known)], key=len)

    def instances(self, rule: Derivation, binding: Binding) -> Iterator[tuple[Binding, list[Sentence]]]:
        """Each way to bind its other variables that might make the body true, with that body.

        Variables are joined on listed atoms, or else range over their supports. Any that neither lists stay free.
        """
        unbound = [name for name in rule.variables if name not in binding]
        joins = [(a, self.candidates(a, binding)) for a in rule.body if a.op == "atom" and set(a.args) & set(unbound)]
        if listed := [(atom, list(rows)) for atom, rows in joins if rows is not None]:
            atom, rows = min(listed, key=lambda join: len(join[1]))
            for wider in (self.matched(atom, row, binding) for row in rows):
                yield from () if wider is None else self.instances(rule, wider)
            return
        body = [self.substituted(form, binding) for form in rule.body]
        if any(map(self.is_ruled_out, body)):
            return
        for name in unbound:
            values = self.ranges.listed(name, conjoin(body))
            if values is not None and all(map(self.ranges.is_fixed, values)):
                for value in values:
                    yield from self.instances(rule, binding | {name: value})
                return
        yield binding, body

    def substituted(self, form: Sentence, binding: Binding) -> Sentence:
        if all(leaf.op != "forall" for leaf in leaves(form)):
            return self.read(replace(form, binding, self.computed))
        for name, value in binding.items():
            form = put(form, name, value, self.computed)
        return self.read(form)

    def is_ruled_out(self, form: Sentence) -> bool:
        rows = self.rows.get(symbol(form)) if form.op == "atom" else None
        return form is FALSE or (
            rows is not None and form.args not in rows and all(map(self.ranges.is_fixed, form.args))
        )

    def is_in_doubt(self, node: Node) -> bool:
        """Whether it is an atom about fixed values that only the rules can settle."""
        return node.op == "atom" and self.governs(symbol(node)) and all(map(self.ranges.is_fixed, node.args))

    def deriving(self, atom: Sentence) -> list[tuple[Derivation, Binding, list[Sentence]]]:
        """The instances that have this ground atom as their head."""
        if (rows := self.rows.get(symbol(atom))) is not None and atom.args not in rows:
            return []
        if atom not in self.known:
            own = (*self.ground.get(atom, ()), *self.general.get(symbol(atom), ()))
            starts = [(rule, start) for rule in own if (start := self.matched(rule.head, atom.args, {})) is not None]
            self.known[atom] = [(rule, *found) for rule, start in starts for found in self.instances(rule, start)]
        return self.known[atom]


def _is_transitivity(rule: Derivation) -> bool:
    if rule.cause is not None or len(rule.variables) != 3 or len(rule.head.args) != 2 or len(names_in(rule.head)) != 2:
        return False
    (start, end), [middle] = rule.head.args, set(rule.variables) - set(rule.head.args)
    return set(rule.body) == {Sentence("atom", rule.head.name, pair) for pair in ((start, middle), (middle, end))}


def _given(said: Said) -> Sentence:
    return Sentence("true") if said.given is None else said.given


def _positive(form: Sentence) -> list[Sentence]:
    """The atoms whose truth can help to make it true, outside any quantifier."""
    return [leaf for leaf, sign in signed_leaves(form) if sign and leaf.op == "atom"]
