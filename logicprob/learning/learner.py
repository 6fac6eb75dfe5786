"""All that is learned from the statements, looked up by symbol. It never sees a question."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from cachetools import LRUCache

from logicprob.learning import links
from logicprob.learning.entries import Entries, family_facts
from logicprob.learning.equations import Table, function_of
from logicprob.learning.functions import Tables
from logicprob.learning.links import Link
from logicprob.learning.prior import Prior
from logicprob.learning.rates import log_chance, log_spike
from logicprob.learning.records import read_records
from logicprob.learning.samples import Column, Samples, is_about_someone
from logicprob.logic.arithmetic import replace
from logicprob.logic.clauses import Symbol, rules, symbol, unsigned
from logicprob.logic.direction import Directed, antecedents, directed, names_in
from logicprob.logic.knowledge import Knowledge
from logicprob.logic.rewriting import as_attribute, as_cell, as_entry
from logicprob.logic.statements import Part
from logicprob.syntax.canonical import conjuncts, negate
from logicprob.syntax.trees import Node, Sentence, Term, numeral

_COMMONEST = 100  # values of an attribute that a term may take, besides those that it is equated with
_FEW = 2  # observations of a relation, below which it is not taken for a list


class Learner:
    """Reads the statements as they are added. What it says is a pure function of them."""

    def __init__(self, knowledge: Knowledge, prior: Prior, tables: Tables) -> None:
        self.prior = prior
        self.knowledge, self.tables, self.computed = knowledge, tables, knowledge.theory.computed
        self.samples = Samples()
        self.entries = Entries()
        self.read = 0
        self.earlier: defaultdict[Symbol, list[Symbol]] = defaultdict(list)  # by the direction of assumed rules
        self.considered: defaultdict[Symbol, list[Directed]] = defaultdict(list)  # rules, by their one head
        self.sightings: defaultdict[Symbol, Counter[Term]] = defaultdict(Counter)  # of each function's values
        self.values: dict[Term, Term] = {}  # as observed
        self.found: dict[Symbol, list[Link]] = {}
        self.recent = Entries()  # held verbatim, of functions whose older values are being forgotten
        self.weighed: LRUCache[tuple[object, ...], Table] = LRUCache(8)
        self.records = read_records(s.said for s in knowledge.statements.values() if s.kind == "tally")

    def catch_up(self) -> None:
        for part in self.knowledge.groups.parts[self.read :]:
            self.found = {}
            if part.role in ("assume", "observe"):
                self.samples.add(part.form, part.role == "observe", part.statement.said.times)
            if part.role == "observe":
                self.read_value(part)
            elif part.role in ("assume", "consider"):
                self.read_rules(part)
        self.read = len(self.knowledge.groups.parts)

    def read_value(self, part: Part) -> None:
        if entry := as_entry(part.form):
            is_recent = part.statement.kind == "observe" and symbol(part.form.args[0]) in self.records
            (self.recent if is_recent else self.entries).add(entry)
        if (sides := part.form.args if entry else as_attribute(part.form)) and sides[0] not in self.values:
            self.values[sides[0]] = sides[1]
            self.sightings[symbol(sides[0])][sides[1]] += part.statement.said.times

    def read_rules(self, part: Part) -> None:
        before = antecedents(part.statement.sentence)
        for rule in (r for form in conjuncts(part.form) if form.op == "forall" for r in rules(form, self.computed)):
            own = directed(rule.clause, before)
            heads = [unsigned(head) for head in own.heads]
            if part.role == "assume":
                self.samples.add_rule(own)
                for head in heads:
                    self.earlier[symbol(head)] += [symbol(unsigned(m)) for m in own.clause if unsigned(m) is not head]
            elif len(own.clause) > 1 and is_about_someone(heads[0]) and len(names_in(heads[0])) == len(rule.variables):
                self.considered[symbol(heads[0])].append(own)

    def counts(self, predicate: Symbol) -> tuple[int, int]:
        self.catch_up()
        return self.samples.counts[predicate, True], self.samples.counts[predicate, False]

    def unlisted(self, predicate: Symbol) -> int:
        """If a relation's observations are a list of its true cases: how many rows of their names are not on it."""
        true, false = self.counts(predicate)
        if predicate[1] < 2 or true < max(_FEW, self.prior.listed_share * (true + false)):
            return 0
        names = len(self.samples.names[predicate]) * (true + false) / len(self.samples.observed[predicate])
        return max(round(names ** predicate[1]) - true - false, 0)

    def log_odds(self, predicate: Symbol) -> float:
        """That the next draw is true, if no link or rule bears on the predicate."""
        (true, false), rest = self.counts(predicate), (log_spike(predicate[1], self.prior), self.unlisted(predicate))
        return log_chance(true + 1, false, *rest) - log_chance(true, false + 1, *rest)

    def links(self, predicates: Iterable[Symbol]) -> list[Link]:
        """Those of these predicates, and of all that links tie them to. Of a head's links, the first that fits wins."""
        self.catch_up()
        return list(dict.fromkeys(link for predicate in predicates for link in self.network(predicate)))

    def network(self, predicate: Symbol) -> list[Link]:
        if predicate not in self.found:
            members, candidates, own = [predicate], dict[Link, None](), list[Link]()
            for member in members:
                if (sample := self.samples.homes.get(Column(member))) is not None:
                    alone = self.unlisted(member) and len(sample.columns) == 2  # itself, and itself backwards
                    new = [] if alone else links.candidates(sample, member, self.prior)
                    new = [link for link in new if not self.unlisted(symbol(link.head))]  # a list is no sample
                    candidates |= dict.fromkeys(new)
                    members += dict.fromkeys(name for link in new for name in link.symbols if name not in members)
                    own += [] if self.unlisted(member) else links.column_links(self.samples, member, self.prior)
                    own += self.rivals(member)
            best = links.chosen(list(candidates), self.earlier)
            said = {side.rule(truth) for link in best for side in link.sides() for truth in (False, True)}
            every = sorted([*best, *(link for link in own if link.rule() not in said)], key=_precedence)
            self.found |= dict.fromkeys(members, every)
        return self.found[predicate]

    def rivals(self, predicate: Symbol) -> Iterator[Link]:
        """For each considered rule that has met an exception, "most are"."""
        for clause, heads in self.considered.get(predicate, ()):
            head, context = unsigned(heads[0]), tuple(negate(member) for member in clause if member is not heads[0])
            for row, (truth, _) in self.samples.observed[predicate].items():
                values: dict[Node, Node] = dict(zip(head.args, row, strict=True))
                if truth != (head is heads[0]) and all(
                    self.is_known(replace(c, values, self.computed)) for c in context
                ):
                    yield Link(head, context)
                    break

    def is_known(self, literal: Sentence) -> bool:
        if attribute := as_attribute(literal):
            return self.values.get(attribute[0]) is attribute[1]
        return not conjuncts(literal) or self.samples.truth.get(unsigned(literal)) == (literal.op != "not")

    def likely_values(self, term: Term) -> list[Term]:
        """For a function of individuals that is not observed: what its equations give, or its commonest values."""
        self.catch_up()
        if term in self.values or symbol(term) not in self.sightings:
            return []
        if cell := as_cell(term):
            table = self.table(symbol(term))
            values = (table.value(cell, rewriter) for _, rewriter in table.likely)
            return [numeral(value) for value in dict.fromkeys(values) if value is not None]
        counts = self.sightings[symbol(term)]
        return sorted(counts, key=lambda value: (-counts[value], value.digest))[:_COMMONEST]

    def table(self, function: Symbol) -> Table:
        self.catch_up()
        table = self.tables.table(facts := family_facts(self.entries, function))
        if not self.records:
            return table
        fading = self.records.keys() & map(function_of, table.facts)
        recent = tuple(fact for fact in self.recent.of(fading) if fact[0] not in self.entries.cells)
        if (facts, recent) not in self.weighed:
            self.weighed[facts, recent] = table.with_recent(recent, self.records)
        return self.weighed[facts, recent]


def _precedence(link: Link) -> tuple[object, ...]:
    return -len(link.context), -link.score, link.rule().digest
