"""The instances of rules that a proof could need, within a bound on rank (§2.3.2).

Picture every atom as false until some clause offers to make it true. A rule then holds of itself except
where all its negative atoms are on offer, so only those instances are made.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

from logicprob.logic.arithmetic import Computed
from logicprob.logic.clauses import (
    Clause,
    Rule,
    Symbol,
    is_witness,
    remembered,
    signed_leaves,
    symbol,
    terms,
    unsigned,
    variables,
    variables_in_order,
)
from logicprob.logic.matching import Matcher, same
from logicprob.syntax.canonical import TRUE, negate
from logicprob.syntax.trees import Node, Sentence, Term, apply, numeral, walk

Trigger = tuple[tuple[Node, ...], tuple[int, ...]]

# Matches allowed to one rule at ranks 0, 1, 2 and 3.
_BY_ATOMS = (50_000, 1500, 300, 30)
_BY_TERMS = (1500, 300, 30, 10)
_BY_ARITHMETIC = (40, 20, 10, 5)  # where closed terms are worked out, long chains of instances are needless
_FOR_WITNESSES = (300, 60, 10, 0)
_BLIND = (40, 0, 0, 0)
MAX_INSTANCES = 100_000
_SMALL_NUMERALS = 30  # are tried as values even if nobody mentions them


class Instances:
    def __init__(self, rules: list[Rule], computed: Computed, patience: float) -> None:
        """`patience` is the share of the usual quotas that each rule gets."""
        self.computed = computed
        self.rules = rules
        self.matcher: Matcher[Rule] = Matcher(len(_BY_ATOMS) - 1)
        self.made: set[tuple[Rule, tuple[Term, ...]]] = set()
        self.largest = -1
        # A predicate that no rule denies is better pictured as true, so that only denials call for instances.
        self.denied = {name for rule in rules if rule.variables for name in _denied(rule)}
        # Transitivity need only add one step at a time to a path, which takes n² instances and not n³.
        self.transitive = {
            rule: guards for rule in rules if (guards := _path_and_step(rule)) and guards[0].name not in computed
        }
        self.stepped = {symbol(path) for path, _ in self.transitive.values()}
        for rule in rules:
            if rule in self.transitive:
                self.matcher.watch(self.transitive[rule], rule, _BY_ATOMS)
            elif rule.variables:
                for patterns, quotas in _triggers(rule, self.guards(rule), computed):
                    self.matcher.watch(patterns, rule, [max(int(patience * n), min(n, 200)) for n in quotas])

    def guards(self, rule: Rule) -> tuple[Node, ...]:
        """The atoms that must be on offer, and the terms that must be equal, before an instance can matter."""
        guards: list[Node] = []
        for member in rule.clause:
            leaf = unsigned(member)
            if self.computed and any(node.name in self.computed for node in walk([leaf])):
                continue  # worked out, so never on offer
            if leaf.op == "atom" and (leaf is not member) == (symbol(leaf) in self.denied):
                guards.append(leaf)
            elif leaf.op == "equals" and leaf is not member:
                guards.append(same(*leaf.args))
        return tuple(guards)

    def offer(self, forms: Iterable[Sentence], rank: int = 0, steps: bool = True) -> None:
        """Take note of forms that may be true. What only transitivity offers is a path, and not one of its `steps`."""
        for form in forms:
            for leaf, sign in signed_leaves(form):
                if leaf.op != "forall":
                    self.matcher.meet_terms(leaf.args, rank)
                if leaf.op == "atom" and (sign == (symbol(leaf) in self.denied) or leaf.name in self.computed):
                    self.matcher.meet(leaf)
                    if steps and symbol(leaf) in self.stepped:
                        self.matcher.meet(_as_step(leaf))

    def start(self) -> Iterator[Clause]:
        """The first instances, once every sentence has been offered."""
        matcher = self.matcher
        for rule in self.rules:
            matcher.meet_terms(_closed_terms(rule), 0)
        self.largest = max((term.name for term in matcher.rank if term.op == "numeral"), default=-1)
        if any(term.name == "S" or term.name in self.computed for rule in self.rules for term in walk(rule.clause)):
            matcher.meet_terms(map(numeral, range(min(self.largest, _SMALL_NUMERALS) + 1)), 0)
        if not matcher.rank:
            matcher.meet_terms([apply(("anyone",))], 0)  # there is always somebody
        for rule in self.rules:
            if not rule.variables:
                self.offer(rule.clause)
                yield (negate(rule.source), *rule.clause)
        yield from self.more()

    def more(self) -> Iterator[Clause]:
        for rule, binding, rank in islice(self.matcher.matches(), 4 * MAX_INSTANCES):
            values = tuple([binding[name] for name in rule.variables])
            if (rule, values) in self.made:
                continue
            if len(self.made) >= MAX_INSTANCES:
                self.matcher.cut_short = True
                return
            self.made.add((rule, values))
            clause = rule.instance(values, self.computed)
            if TRUE not in clause:
                if self.largest > 0:  # counting up to a mentioned numeral invents nothing
                    numerals = [t for t in walk(clause) if t.op == "numeral" and t.name <= self.largest]
                    self.matcher.meet_terms(numerals, 0)
                self.offer(clause, rank + 1, steps=rule not in self.transitive)
                yield (negate(rule.source), *clause)


def _as_step(atom: Sentence) -> Sentence:
    return Sentence("atom", ("step", atom.name), atom.args)


@remembered
def _path_and_step(rule: Rule) -> tuple[Sentence, Sentence] | None:
    """The two premises, if the rule says that a relation is transitive."""
    ends = [member for member in rule.clause if member.op == "atom" and len(member.args) == 2]
    if len(ends) != 1 or len(rule.variables) != 3 or len(middle := set(rule.variables) - set(ends[0].args)) != 1:
        return None
    (first, last), [between] = ends[0].args, middle
    path, step = (Sentence("atom", ends[0].name, pair) for pair in ((first, between), (between, last)))
    return (path, _as_step(step)) if set(rule.clause) == {ends[0], ~path, ~step} else None


@remembered
def _denied(rule: Rule) -> list[Symbol]:
    return [symbol(leaf) for member in rule.clause for leaf, sign in signed_leaves(member) if not sign]


@remembered
def _closed_terms(rule: Rule) -> list[Term]:
    return [term for member in rule.clause for term in terms(member) if not variables(term)]


@remembered
def _triggers(rule: Rule, guards: tuple[Node, ...], computed: Computed) -> list[Trigger]:
    """Sets of patterns that give every variable a value, each with its quotas."""
    arithmetic = bool(computed) and all(
        node.name in computed or node.name == "S" or is_witness(node)
        for node in walk(rule.clause)
        if node.op in ("atom", "apply")
    )
    found = _completed(rule, guards, computed, arithmetic)
    # A guard such as `L(f(x), x)` waits for its term, which perhaps only this very rule would bring about.
    plain = tuple(guard for guard in guards if not any(term.args and variables(term) for term in terms(guard)))
    if plain != guards and not arithmetic:
        witnessed = any(is_witness(term) for guard in guards for term in terms(guard))
        found.append(((*plain, *rule.variables), _FOR_WITNESSES if witnessed else _BLIND))
    return found


def _completed(rule: Rule, guards: tuple[Node, ...], computed: Computed, arithmetic: bool) -> list[Trigger]:
    """The guards, with known terms for the variables that they leave free, or failing that with anything."""
    unbound = [name for name in rule.variables if all(name not in variables(guard) for guard in guards)]
    functions = [
        term
        for term in walk(rule.clause, lambda node: not isinstance(node, Term) or is_witness(node))
        if term.op == "apply" and not is_witness(term) and variables(term)
    ]
    comparisons = sorted((m for m in rule.clause if unsigned(m).name in computed), key=lambda m: m.op != "not")
    functions = list(map(unsigned, comparisons)) or functions
    useful = [term for term in functions if not variables(term).isdisjoint(unbound)]
    by_terms = _BY_ARITHMETIC if arithmetic else _BY_TERMS
    if not useful:
        invents = functions or (unbound and any(is_witness(term) and term.args for term in walk(rule.clause)))
        return [((*guards, *unbound), by_terms if invents else _BY_ATOMS)]
    enough = next((n for n in range(len(useful)) if set(variables_in_order(useful[:n])) >= set(unbound)), len(useful))
    covering = [(term,) for term in useful if variables(term).issuperset(unbound)] or [tuple(useful[:enough])]
    # `Sx` fits every numeral, and so would count down from the largest. That is needless if another term will do.
    counting = [cover for cover in covering if all(term.name == "S" for term in walk(cover) if term.args)]
    brief = counting if len(counting) < len(covering) else []
    found: list[Trigger] = [((*guards, *c, *unbound), _BY_ARITHMETIC if c in brief else by_terms) for c in covering]
    return found + ([((*guards, *unbound), _BLIND)] if len(unbound) == 1 or not arithmetic else [])
