"""Giving a name to "there is someone such that", so that a rule can be read in its own direction.

In `Owns(x, y) -> Rich(x)`, the atom with more variables has to give way, so ten such rules would make owning
anything rare. Through `OwnsSomething(x)`, it gives way only to that, and the consequents follow from it.
"""

from logicprob.logic.arithmetic import replace
from logicprob.logic.clauses import Rule, remembered, variables, variables_in_order
from logicprob.logic.constraints import late_patterns
from logicprob.syntax.trees import Node, Sentence, Term, variable


@remembered
def split(rule: Rule) -> tuple[Rule, ...]:
    consequents = [member for member in rule.clause if member.op == "atom"]
    kept = frozenset[Term]().union(*map(variables, consequents))
    inner = tuple(member for member in rule.clause if not variables(member) <= kept)
    if not consequents or not inner or any(member in late_patterns(rule) for member in consequents):
        return (rule,)
    # The name goes by shape alone, so that rules with the same antecedent share it.
    names = variables_in_order(inner)
    numbered: dict[Node, Node] = {name: variable(2 * place + (name in kept)) for place, name in enumerate(names)}
    shape = tuple(replace(member, numbered, frozenset()).digest for member in inner)
    someone = Sentence("atom", ("someone", shape), tuple(name for name in names if name in kept))
    halves = (*inner, someone), (~someone, *(member for member in rule.clause if member not in inner))
    return tuple(Rule(rule.source, half) for half in halves)
