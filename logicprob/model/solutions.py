"""The likeliest joint values of sentences and terms, and what there is to ask that of."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from logicprob.errors import LimitExceeded, OpenEnded
from logicprob.inference.graph import Factor, indicator
from logicprob.inference.maximisation import likeliest
from logicprob.logic.arithmetic import normalise
from logicprob.logic.clauses import unsigned
from logicprob.logic.direction import names_in
from logicprob.logic.groups import Scope
from logicprob.logic.ranges import is_value
from logicprob.model.circuit import Value
from logicprob.model.model import Model, Question
from logicprob.syntax.printer import excerpt
from logicprob.syntax.seals import is_sealed, sealed
from logicprob.syntax.trees import Node, Sentence, Term, walk

Item = Sentence | Term


def as_form(model: Model, item: Item) -> Sentence:
    """A term is put before the model as the argument of a predicate that says nothing."""
    return normalise(sealed(Sentence("atom", ("asked",), (item,))) if isinstance(item, Term) else item, model.computed)


def value_of(model: Model, question: Question, item: Item, form: Sentence) -> Value:
    """`form` is the item's, as the question has read it."""
    cells = model.grounding(question).cells
    return cells.value(form.args[0]) if isinstance(item, Term) and not is_sealed(form) else cells.test(form)


def solution(model: Model, items: Sequence[Item], given: Sequence[Sentence]) -> list[Term | bool]:
    """A term takes only values that have a name."""
    forms = [as_form(model, item) for item in items]
    for strict in (False, True):
        question = model.question(forms, given, strict)
        network = model.network(question)
        values = [value_of(model, question, *pair) for pair in zip(items, question.asked, strict=True)]
        graph, variables = network.graph(question.observed, values, in_mind=False)
        named = [
            np.array([_has_name(o, item) for o in value.options]) for item, value in zip(items, values, strict=True)
        ]
        for item in (item for item, own in zip(items, named, strict=True) if not own.any()):
            raise OpenEnded(
                f"nothing suggests a value for {excerpt(item)}; give it a range, as in `assume die in 1..6`"
            )
        allowed = [Factor((variable,), indicator(own)) for variable, own in zip(variables, named, strict=True)]
        if (found := likeliest(replace(graph, evidence=[*graph.evidence, *allowed]), variables)) is not None:
            return [value.options[found[variable]] for value, variable in zip(values, variables, strict=True)]
    raise LimitExceeded("no values for these were found that fit the statements; ask for fewer of them")


def _has_name(option: Term | bool, item: Item) -> bool:
    """That a constant is itself says nothing."""
    return isinstance(option, bool) or option.op == "numeral" or (is_value(option) and option is not item)


def mentioned(model: Model) -> list[Node]:
    """The atoms and terms of the statements, once their listed quantifiers are written out, and the defined atoms."""
    parts = [part for part in model.knowledge.groups.parts if part.role not in ("theory", "consider", "close")]
    reader = model.reader(Scope(model.knowledge.groups.parts, [], []))
    forms = [form for part in parts for form in ((part.form,) if part.is_fact else part.form.args)]
    found = list(walk(map(reader.read, forms), lambda node: node.op != "forall"))
    rows = {} if reader.logic is None else reader.logic.rows
    found += [Sentence("atom", name, row) for (name, _), own in rows.items() for row in own]
    return [
        n for n in dict.fromkeys(found) if n.op in ("atom", "apply") and isinstance(n.name, str) and not names_in(n)
    ]


def unknowns(model: Model) -> list[Item]:
    """Each term with several listed values, and each atom about names that no statement gives outright."""
    parts = model.knowledge.groups.parts
    ranges = model.reader(Scope(parts, [], [])).ranges
    given = {unsigned(part.form) for part in parts if part.is_fact}
    given.update(said.sentence for part in parts if (said := part.statement.said).shares == (1,) and said.given is None)
    cells = [node for node in mentioned(model) if all(is_value(arg) and not ranges.of(arg) for arg in node.args)]
    found: list[Item] = [node for node in cells if isinstance(node, Term) and len(ranges.of(node) or ()) > 1]
    found += [
        node for node in cells if isinstance(node, Sentence) and node not in given and node.name not in model.computed
    ]
    return sorted(found, key=lambda node: (node.name, [(arg.op, arg.name) for arg in node.args]))


def instances(model: Model, query: Sentence) -> list[Sentence]:
    """Those of an atom, or of its negation, that a logic program might derive."""
    atom, logic = unsigned(query), model.reader(Scope(model.knowledge.groups.parts, [], [])).logic
    if not names_in(query):
        return [query]
    if logic is None or atom.op != "atom" or (rows := logic.candidates(atom, {})) is None:
        raise OpenEnded(f"the cases of {excerpt(query)} are open-ended; ask about one of them")
    found = [Sentence("atom", atom.name, row) for row in rows if logic.matched(atom, row, {}) is not None]
    return found if atom is query else [~own for own in found]
