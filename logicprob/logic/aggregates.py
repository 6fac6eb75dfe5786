"""Opening a seal: `count`, `sum` and `distinct` are written out case by case, over the ranges that are listed."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import combinations

from logicprob.logic.arithmetic import Computed, build, equation, normalise
from logicprob.logic.clauses import either, leaves, remembered
from logicprob.logic.quantifiers import instance
from logicprob.logic.ranges import Ranges, is_value
from logicprob.syntax.canonical import FALSE, TRUE, conjoin, negate
from logicprob.syntax.seals import AGGREGATES, Operator, free_names, unsealed
from logicprob.syntax.shorthands import as_quantified
from logicprob.syntax.substitution import put_terms
from logicprob.syntax.trees import Sentence, Term, variable

Case = tuple[Sentence, Term]  # a condition, and the value that counts if it holds


class _Unlisted(Exception):
    pass


class Opener:
    def __init__(self, ranges: Ranges, read: Callable[[Sentence], Sentence], spend: Callable[[int], None]) -> None:
        """`spend` is told of the cases as they are listed."""
        self.ranges, self.read, self.spend, self.computed = ranges, read, spend, ranges.computed

    def opened(self, seal: Sentence) -> Sentence | None:
        """None if some range is not listed, as it may be once an outer variable has its value."""
        leaf = unsealed(seal)
        try:
            if leaf.args[0].name is Operator.DISTINCT:
                pairs = list(combinations(self.all_cases(leaf.args[0]), 2))
                return conjoin(either(negate(c), negate(d), negate(equation(s, t))) for (c, s), (d, t) in pairs)
            found = build(leaf, list(map(self.term, leaf.args)), self.computed)
        except _Unlisted:
            return None
        assert isinstance(found, Sentence)
        return found

    def term(self, term: Term) -> Term:
        if term.name in AGGREGATES:
            parts = [self.built(Term("apply", Operator.WHEN, case)) for case in self.all_cases(term)]
            return self.built(Term("apply", Operator.TOTAL, tuple(parts)))
        return self.built(Term("apply", term.name, tuple(map(self.term, term.args)))) if term.args else term

    def built(self, term: Term) -> Term:
        found = build(term, list(term.args), self.computed)
        assert isinstance(found, Term)
        return found

    def all_cases(self, aggregate: Term) -> list[Case]:
        return [case for item in aggregate.args for case in self.cases(item, TRUE)]

    def cases(self, item: Sentence, guard: Sentence) -> Iterator[Case]:
        if item.op != "forall":
            condition = conjoin([guard, self.form(item.args[0])])
            if any(leaf.op == "forall" for leaf in leaves(condition)):
                raise _Unlisted
            if condition is not FALSE:
                yield condition, self.term(item.args[1].args[0])
            return
        name = next(new for n in range(1 << 30) if (new := variable(f"case{n}")) not in free_names(item))
        membership, body = as_quantified(Sentence("forall", None, (put_terms(item.args[0], {item.name: name}),)))
        values = self.ranges.listed(name, self.form(_condition(body) if membership is None else membership))
        if (values := self.ranges.everyone if values is None else values) is None:
            raise _Unlisted
        self.spend(len(values))
        is_doubtful = [not is_value(value) or bool(self.ranges.terms.get(value)) for value in values]
        for place, value in enumerate(values):
            inside = TRUE if membership is None else self.form(_with(membership, name.name, value))
            # Terms such as two dice may have one value, which is one case. Names in a domain are told apart by reading.
            earlier = [other for n, other in enumerate(values[:place]) if is_doubtful[n] or is_doubtful[place]]
            is_first = self.read(conjoin(negate(equation(value, other)) for other in earlier))
            yield from self.cases(_with(body, name.name, value), conjoin([guard, inside, is_first]))

    def form(self, sentence: Sentence) -> Sentence:
        """As it is read, with its free variables left as they are."""
        return self.read(_open_form(sentence, self.computed))


@remembered
def _open_form(sentence: Sentence, computed: Computed) -> Sentence:
    names = [term for term in free_names(sentence) if term.op == "variable"]
    closed = reduce(lambda body, name: Sentence("forall", name.name, (body,)), reversed(names), sentence)
    return reduce(lambda outer, name: instance(outer, name, computed), names, normalise(closed, computed))


@remembered
def _with(sentence: Sentence, name: str, value: Term) -> Sentence:
    return put_terms(sentence, {name: value})


def _condition(item: Sentence) -> Sentence:
    """That the item has some case."""
    if item.op != "forall":
        return item.args[0]  # type: ignore[no-any-return]
    return Sentence("exists", item.name, (_condition(as_quantified(item)[1]),))
