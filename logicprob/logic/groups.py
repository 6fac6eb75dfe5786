"""Statements sorted into independent groups, and the part of them that one question needs."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from cachetools import LRUCache

from logicprob.logic.clauses import (
    Rule,
    Symbol,
    leaves,
    quantified_literals,
    remembered,
    rules,
    signed_leaves,
    symbol,
    unsigned,
)
from logicprob.logic.idle import Idle
from logicprob.logic.islands import Fold, Islands
from logicprob.logic.statements import DECLARED, Part, Role, Statement, may_bound_domain, vocabulary
from logicprob.syntax.canonical import conjuncts, negate
from logicprob.syntax.seals import unsealed
from logicprob.syntax.statements import Said
from logicprob.syntax.trees import Node, Sentence, Term, walk


@dataclass(frozen=True)
class Scope:
    """What bears on a question. `background` can matter only by limiting how many individuals there are."""

    parts: list[Part]
    folds: list[Fold]
    background: list[Part]

    def forms(self, *roles: Role) -> tuple[Sentence, ...]:
        return tuple(dict.fromkeys([part.form for part in self.parts if part.role in roles]))

    def believed(self) -> tuple[Said, ...]:
        """In an order that does not depend on when they were said."""
        parts = sorted((part for part in self.parts if part.role == "believe"), key=lambda part: part.form.digest)
        return tuple(part.statement.said for part in parts)

    def facts(self) -> list[Part]:
        return [part for part in self.parts + self.background if part.is_fact]


@dataclass(eq=False)
class _Group:
    keys: list[Hashable] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)  # plain, general and idle
    plain: list[Part] = field(default_factory=list)
    general: list[Part] = field(default_factory=list)  # with whatever is considered or believed, which is never folded
    reaches: bool = False  # some part bears on atoms that it does not mention
    believes: bool = False  # some part is a stated probability
    counts_heads: bool = False  # some part may turn on how many individuals there are
    equates: bool = False  # some fact has an equation or a comparison, and so may list a range
    lists: bool = False  # some universal may list the things that a predicate is true of
    derives: bool = False  # some part defines or closes a predicate
    constrains: bool = False  # some part could be at odds with a definition
    unkeyed: list[Term] = field(default_factory=list)  # constants that tie it to no other group so far
    observed: bool = False  # some part is an observation
    is_sample: bool = True  # every part is an observed literal about names
    affirmative: bool = True  # its facts hold if every predicate is true of everyone


class Groups:
    """Two parts are in one group if they share a predicate, a function, or a constant in some equation.

    Other constants tie nothing: without equality, what `Tall` says of someone is no news about `Rich`.
    """

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.groups: dict[Hashable, _Group] = {}
        self.bounding: list[Hashable] = []
        self.closing: list[Hashable] = []  # those of them that may list everyone, and so bear on every name
        self.stated: defaultdict[Symbol, set[Role]] = defaultdict(set)  # the kinds of statement that use each symbol
        self.by_atom: defaultdict[Node, list[Part]] = defaultdict(list)
        self.by_constant: defaultdict[Term, dict[Symbol, None]] = defaultdict(dict)
        self.closed: set[object] = set()
        self.defined: set[Symbol] = set()
        self.idle = Idle()
        self.signs: set[tuple[Symbol, bool]] = set()
        self.folded: LRUCache[tuple[tuple[_Group, ...], frozenset[Term]], tuple[Islands, list[int]]] = LRUCache(8)

    def add(self, statement: Statement) -> None:
        for role, form in statement.parts():
            part, words = Part(len(self.parts) + 1, form, role, statement), vocabulary(form)
            self.parts.append(part)
            keys = self.keys(form) or [None]
            if role == "close":
                self.closed.add(form.args[0].name)
                keys += [name for name in self.stated if name[0] == form.args[0].name]
            self.defined.update(symbol(unsealed(head)) for head in statement.said.heads if role == "define")
            group = self.unite(keys)
            group.lists |= role != "theory" and part.is_fact and _may_list(form)
            group.unkeyed += words.constants
            while group.lists and group.unkeyed:  # a name that may be on a list is as good as equated
                names, group.unkeyed = group.unkeyed, []
                linked = [key for name in names for key in self.by_constant.get(name, ())]
                group = self.unite([keys[0], *names, *linked])
            group.parts.append(part)
            for awake in self.idle.add(part):
                (group.plain if _is_plain(awake) else group.general).append(awake)
            group.derives |= role in DECLARED
            group.constrains |= _constrains(part)
            group.reaches |= words.reaches or group.derives
            group.counts_heads |= statement.kind != "domain" and _counts_heads(form)
            group.believes |= role == "believe"
            group.equates |= role != "theory" and (words.equates or ("<", 2) in words.symbols or group.derives)
            group.observed |= role == "observe"
            group.is_sample &= role == "observe" and unsigned(form).op == "atom" and not words.reaches
            for name in words.symbols:
                self.stated[name].add("believe" if statement.kind == "believe" else role)
            if statement.kind not in ("theory", "domain") and part.is_fact and may_bound_domain(form):
                self.bounding.append(keys[0])
                if form.op == "forall" and any(map(_lists_everyone, rules(form, frozenset()))):
                    self.closing.append(keys[0])
            for leaf in _subjects(form):
                self.by_atom[leaf].append(part)
            for constant in words.constants if words.symbols else ():
                self.by_constant[constant][words.symbols[0]] = None
            if part.is_fact:
                group.affirmative = group.affirmative and _is_affirmative(form)
                self.signs.update(_signs(form))

    def keys(self, form: Sentence) -> list[Hashable]:
        symbols, constants, equates, *_ = vocabulary(form)
        symbols += tuple((name, 0) for name, _ in symbols if name in self.closed)
        if equates:
            return [*symbols, *constants, *(key for name in constants for key in self.by_constant.get(name, ()))]
        return [*symbols, *(name for name in constants if name in self.groups)]

    def find(self, keys: Iterable[Hashable]) -> list[_Group]:
        return list(dict.fromkeys(self.groups[key] for key in keys if key in self.groups))

    def unite(self, keys: list[Hashable]) -> _Group:
        found = self.find(keys)
        group = max(found, key=lambda other: len(other.keys) + len(other.parts), default=_Group())
        for other in found:
            if other is not group:
                group.parts += other.parts
                group.plain += other.plain
                group.general += other.general
                group.reaches |= other.reaches
                group.believes |= other.believes
                group.counts_heads |= other.counts_heads
                group.equates |= other.equates
                group.lists |= other.lists
                group.derives |= other.derives
                group.constrains |= other.constrains
                group.unkeyed += other.unkeyed
                group.observed |= other.observed
                group.is_sample &= other.is_sample
                group.affirmative &= other.affirmative
                keys = keys + other.keys
        for key in keys:
            if self.groups.get(key) is not group:
                self.groups[key] = group
                group.keys.append(key)
        return group

    def around(self, forms: Iterable[Sentence]) -> list[_Group]:
        return self.find(key for form in forms for key in self.keys(form) or [None])

    def scope(self, forms: Sequence[Sentence], whole: bool = False) -> Scope:
        """What a proof could need. With `whole`, also the rest of those groups, which may be evidence of a rate."""
        groups, bounding = self.around(forms), self.find(self.bounding)
        groups = list(dict.fromkeys(groups + self.find(self.closing))) if whole else groups
        asks_size = any(map(_counts_heads, forms))
        if any(group.derives for group in groups):  # to a logic program no individual is like another
            parts, folds = [part for group in groups for part in group.parts], list[Fold]()
        elif whole or any(group.reaches for group in groups) or any(vocabulary(form).reaches for form in forms):
            counted = asks_size or bounding or any(group.counts_heads for group in groups)
            # Where individuals may be few, nobody is surely one of a kind.
            called = self.idle.among(group.parts for group in groups) if counted else self.idle.called_up(forms)
            parts, folds = self.fold(groups, [*forms, *(part.form for part in called)])
            parts += called
        else:
            parts, folds = self.linked_by_atoms(forms), []
        if asks_size or not set(bounding).isdisjoint(groups):
            bounding = self.find(self.groups)
        elif bounding:
            bounding += groups
        inside = {part.number for part in parts}
        rest = [part for group in bounding for part in group.parts if part.number not in inside]
        return Scope(sorted(parts), folds, sorted(rest))

    def linked_by_atoms(self, forms: Sequence[Sentence]) -> list[Part]:
        """With no rule about, parts bear on one another only through the very same atom or cell."""
        atoms = list(dict.fromkeys(leaf for form in forms for leaf in _subjects(form)))
        seen = set(atoms)
        parts: dict[int, Part] = {}
        for atom in atoms:
            for part in self.by_atom.get(atom, ()):
                if part.number not in parts:
                    parts[part.number] = part
                    atoms += [leaf for leaf in _subjects(part.form) if leaf not in seen]
                    seen.update(_subjects(part.form))
        return list(parts.values())

    def fold(self, groups: list[_Group], forms: Sequence[Sentence]) -> tuple[list[Part], list[Fold]]:
        general = [part for group in groups for part in group.general]
        singling = [part.form for part in general] + [form for form in forms if quantified_literals(form)]
        key = tuple(groups), frozenset(name for form in singling for name in vocabulary(form).constants)
        # Only the facts that are new since the last such question need sorting into islands.
        islands, counts = self.folded.pop(key, (Islands(key[1]), [0] * len(groups)))
        news = sorted(part for group, count in zip(groups, counts, strict=True) for part in group.plain[count:])
        if news and any(counts) and news[0].number < islands.latest:  # groups have merged
            return self.fold(groups, forms)
        for part in news:
            islands.add(part)
        self.folded[key] = islands, [len(group.plain) for group in groups]
        plain, folds = islands.fold(name for form in forms for name in vocabulary(form).constants)
        return general + plain, folds

    def is_lone_atom(self, form: Sentence) -> bool:
        """Whether it is a new atom about names, and all that is said of its predicate is observed of other names."""
        if form.op != "atom" or form.depth > 1 or form in self.by_atom or self.bounding:
            return False
        return all(group.is_sample for group in self.around([form]))

    def governs(self, predicate: Symbol) -> bool:
        """Whether it is defined or closed, and so has no rate."""
        return predicate in self.defined or predicate[0] in self.closed

    def is_free_fact(self, atom: Sentence) -> bool:
        """Whether it is about names, no definition decides it, and nothing linked to it could object."""
        is_plain = atom.depth <= 1 and atom.name != "<" and symbol(atom) not in self.defined
        return is_plain and not any(group.constrains for group in self.around([atom]))

    def may_object(self, statement: Statement) -> bool:
        """Whether a `define` or `close` needs checking. It does not among facts and plain definitions."""
        heads = {symbol(unsealed(head)) for head in statement.said.heads} if statement.kind == "define" else set()
        names = [name for name in self.stated if name[0] == statement.said.predicate] if not heads else []
        is_claimed = any(not self.stated[head] <= set(DECLARED) for head in heads if head in self.stated)
        near = self.find([*self.keys(statement.topic), *names])
        return is_claimed or _is_intricate(statement) or any(group.constrains for group in near)

    def is_harmless(self, form: Sentence) -> bool:
        """Whether it plainly cannot contradict what is known, so that adding it needs no proof search.

        It cannot if it and its groups all hold when every predicate is true of everyone. Nor if it holds once
        predicates that nothing denies are true, and the like for false.
        """
        if self.bounding:
            return False  # even naming a numeral can be one individual too many
        if any(group.derives for group in self.around([form])):
            return all(part.op == "atom" and self.is_free_fact(part) for part in conjuncts(form))
        if _is_affirmative(form) and all(group.affirmative for group in self.around([form])):
            return True
        own = set(_signs(form))

        def undisputed(predicate: Symbol) -> bool | None:
            signs = [sign for sign in (True, False) if (predicate, sign) in own or (predicate, sign) in self.signs]
            return signs[0] if len(signs) == 1 else None

        return _holds_if_uniform(form, undisputed)


def _is_plain(part: Part) -> bool:
    """Whether it may be folded with others like it. An axiom on several atoms singles its individuals out."""
    is_literal = unsigned(part.form).op != "conjunction"
    return part.is_fact and not vocabulary(part.form).general and (is_literal or part.role in ("observe", "lemma"))


def _constrains(part: Part) -> bool:
    if part.role in DECLARED:
        return _is_intricate(part.statement)
    return part.statement.kind not in ("domain", "consider", "theory") and not (
        part.role == "assume" and part.form.op == "atom"
    )


def _is_intricate(statement: Statement) -> bool:
    """Whether a definition has more to it than atoms about names and variables, with `&` and `|`."""
    nodes = walk(own for own in (statement.sentence, statement.said.given) if own is not None)
    return any(node.args and node.op not in ("and", "or", "atom") for node in nodes)


def _may_list(form: Sentence) -> bool:
    return may_bound_domain(form) or (form.op == "forall" and ("<", 2) in vocabulary(form).symbols)


def _lists_everyone(rule: Rule) -> bool:
    return len(rule.variables) == 1 and all(member.op == "equals" and member.depth == 1 for member in rule.clause)


@remembered
def _is_affirmative(form: Sentence) -> bool:
    return (form.op == "atom" and form.name != "<") or _holds_if_uniform(form, lambda _: True)


def _holds_if_uniform(form: Sentence, setting: Callable[[Symbol], bool | None]) -> bool:
    """Whether it is true if each predicate is true, or false, of everyone. None leaves a predicate unknown."""
    truth: dict[Sentence, bool | None] = {}
    for node in walk([form], lambda node: node.op not in ("atom", "equals")):
        if node.op in ("atom", "equals"):
            truth[node] = setting(symbol(node)) if node.op == "atom" and node.name != "<" else None
        else:
            values = [truth[arg] for arg in node.args]
            value = False if False in values else None if None in values else True
            truth[node] = not value if node.op == "not" and value is not None else value
    return truth[form] is True


def _counts_heads(form: Sentence) -> bool:
    return vocabulary(form).equates and (may_bound_domain(form) or may_bound_domain(negate(form)))


@remembered
def _subjects(form: Sentence) -> list[Node]:
    return [leaf.args[0] if leaf.op == "equals" else leaf for leaf in leaves(form)]


def _signs(form: Sentence) -> list[tuple[Symbol, bool]]:
    return [(symbol(leaf), sign) for leaf, sign in signed_leaves(form, through_quantifiers=True)]
