"""The direction of a clause: which of its members give way to the others.

`Dog(rex) -> Barks(rex)` is a fact about barking, and should not make Rex less likely to be a dog. So `Dog(rex)` is
decided first, freely, and `Barks(rex)` afterwards, to fit. The members that give way are the clause's *heads*.
"""

from collections.abc import Container, Iterator
from typing import NamedTuple

from logicprob.logic.arithmetic import replace
from logicprob.logic.clauses import Clause, Symbol, leaves, remembered, signed_leaves, symbol, terms, variables
from logicprob.logic.clauses import variables_in_order as in_order
from logicprob.syntax.seals import walk_sealed
from logicprob.syntax.trees import Node, Sentence, Term, variable, walk


class Directed(NamedTuple):
    clause: Clause
    heads: Clause


@remembered
def antecedents(sentence: Sentence) -> frozenset[Symbol]:
    """The symbols that stand only before an arrow, in a sentence as it was typed."""
    before, after, waiting = set[Symbol](), set[Symbol](), [sentence]
    for node in waiting:
        if node.op in ("forall", "and", "implies"):
            before.update(_symbols(node.args[0]) if node.op == "implies" else ())
            waiting += node.args[node.op == "implies" :]
        else:
            after.update(_symbols(node))
    return frozenset(before - after)


@remembered
def _symbols(node: Sentence) -> frozenset[Symbol]:
    """Predicates, and the functions and constants of equations and comparisons."""
    found = [part for part in walk_sealed([node]) if part.op in ("atom", "equals")]
    compared = [t for leaf in found if leaf.op == "equals" or leaf.name == "<" for t in terms(leaf) if t.op == "apply"]
    return frozenset(map(symbol, [*(leaf for leaf in found if leaf.op == "atom" and leaf.name != "<"), *compared]))


@remembered
def patterns(form: Sentence) -> tuple[Node, ...]:
    """Its atoms, its hypotheses and its terms that apply a function: all that stands for a cell."""
    found = leaves(form)
    found += tuple(node for node in walk(found, lambda node: node.op != "forall") if node.op == "atom")  # in counts
    inner = [term for leaf in found if leaf.op != "forall" for term in terms(leaf) if term.args]
    return tuple(dict.fromkeys([*(leaf for leaf in found if leaf.op != "equals"), *inner]))


def names_in(node: Node) -> frozenset[Term]:
    """Its free variables."""
    return frozenset(name for name in variables(node) if isinstance(name.name, str))


def _consequents(members: Clause, before: Container[Symbol]) -> Clause:
    """Those after the arrow, and of those the ones that the clause can make true, as far as there are any."""
    members = tuple(m for m in members if not any(name in before for name in _symbols(m))) or members
    return tuple(member for member in members if any(sign for _, sign in signed_leaves(member))) or members


def directed(clause: Clause, before: Container[Symbol] = ()) -> Directed:
    """The members with the most variables give way, whichever side of the arrow they are on.

    Otherwise each stranger `y` in `Parent(x, y) -> Adult(x)` would be one more reason to think `x` an adult.
    """
    reach = {member: [names_in(node) for node in patterns(member)] or [frozenset()] for member in clause}
    every = {names for own in reach.values() for names in own}
    widest = tuple(m for m in clause if any(not any(names < other for other in every) for names in reach[m]))
    return Directed(clause, _consequents(widest, before))


def split(clause: Clause, before: Container[Symbol]) -> Iterator[Directed]:
    """An axiom's clause, with a name for "there is someone such that" where that lets it keep its own direction.

    In `Owns(x, y) -> Rich(x)` it is `Owns` that gives way, so ten such rules would make owning anything rare. Through
    `OwnsSomething(x)`, it gives way only to that, and the consequents follow from it.
    """
    whole, wanted = directed(clause, before), _consequents(clause, before)
    kept = frozenset[Term]().union(*map(names_in, wanted))
    inner = tuple(member for member in clause if not names_in(member) <= kept)
    if not inner or not any(map(patterns, wanted)) or any(member in whole.heads for member in wanted):
        yield whole
        return
    # The name goes by shape alone, so that rules with the same antecedent share it.
    names = in_order(inner)
    numbered: dict[Node, Node] = {name: variable(2 * place + (name in kept)) for place, name in enumerate(names)}
    shape = tuple(replace(member, numbered, frozenset()).digest for member in inner)
    someone = Sentence("atom", ("someone", shape), tuple(name for name in names if name in kept))
    yield Directed((*inner, someone), directed(inner, before).heads)
    yield Directed((~someone, *(member for member in clause if member not in inner)), wanted)
