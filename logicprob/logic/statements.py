"""What the user has said, whole and in parts."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from logicprob.logic.clauses import Symbol, quantified_literals, remembered, rules, signed_leaves, symbol
from logicprob.logic.rewriting import as_entry
from logicprob.syntax.canonical import conjuncts
from logicprob.syntax.printer import shorten
from logicprob.syntax.seals import BOOKKEEPING, walk_sealed
from logicprob.syntax.statements import Kind, Said
from logicprob.syntax.trees import Sentence, Term

# A "rule" is what a conditional belief of 0 or 1 lets the prover use. Beliefs get it from the belief itself.
Role = Kind | Literal["rule"]
DECLARED = ("define", "close")  # these say what derives a predicate, and claim nothing that a prover could use
_VERBS = {"theory": "axiom", "assume": "assumed", "consider": "considered", "observe": "observed", "lemma": "lemma"}
_VERBS |= {"remember": "remembered", "tally": "tallied"}


@dataclass(frozen=True, eq=False)
class Statement:
    """`form` is what it says for certain. `topic` has all of its leaves, and tells it from other statements."""

    said: Said
    form: Sentence
    topic: Sentence

    @property
    def kind(self) -> Kind:
        return self.said.kind

    @property
    def sentence(self) -> Sentence:
        return self.said.sentence

    def describe(self) -> str:
        return shorten(str(self.said) if self.kind not in _VERBS else f"{_VERBS[self.kind]}: {self.sentence}")

    def parts(self) -> list[tuple[Role, Sentence]]:
        if self.kind == "consider":
            return [("consider", self.form)]
        if self.kind in DECLARED:
            return [(self.kind, self.topic)]
        if self.kind == "domain":
            return [("assume", self.form)]
        if self.kind in ("remember", "tally"):  # a tally claims nothing
            return [("observe", form) for form in conjuncts(self.form) if self.kind == "remember"]
        if self.kind != "believe":
            return [(self.kind, form) for form in conjuncts(self.form)]
        if self.said.is_certain and self.said.given is None:
            return [("assume", form) for form in conjuncts(self.form)]
        rules: list[tuple[Role, Sentence]] = [("rule", form) for form in conjuncts(self.form)]
        return [("believe", self.topic), *rules]


class Part(NamedTuple):
    """One conjunct of a statement. Parts sort into the order in which they were said."""

    number: int
    form: Sentence
    role: Role
    statement: Statement

    @property
    def is_fact(self) -> bool:
        return self.role not in ("consider", "believe", *DECLARED)


class Vocabulary(NamedTuple):
    symbols: tuple[Symbol, ...]  # predicates, and functions that take arguments
    constants: tuple[Term, ...]
    equates: bool
    general: bool  # it has a quantifier, or an equation that does more than give a cell its value
    reaches: bool  # it can bear on leaves that it does not mention


@remembered
def vocabulary(form: Sentence) -> Vocabulary:
    nodes = [node for node in walk_sealed([form]) if node.name not in BOOKKEEPING]
    symbols = [symbol(node) for node in nodes if node.op == "atom" or (node.op == "apply" and node.args)]
    constants = [node for node in nodes if node.op == "apply" and not node.args]
    operators = {node.op for node in nodes}
    general = "forall" in operators or any(node.op == "equals" and not as_entry(node) for node in nodes)
    reaches = general or any(node.op == "atom" and node.depth > 1 for node in nodes)
    return Vocabulary(tuple(dict.fromkeys(symbols)), tuple(constants), "equals" in operators, general, reaches)


@remembered
def may_bound_domain(form: Sentence) -> bool:
    """Whether it can say that anyone at all equals something: the only way to limit how many there are."""
    return vocabulary(form).equates and any(
        sign and leaf.op == "equals" and any(side.op == "variable" for side in leaf.args)
        for source in quantified_literals(form)
        for rule in rules(source, frozenset())
        for member in rule.clause
        for leaf, sign in signed_leaves(member)
    )
