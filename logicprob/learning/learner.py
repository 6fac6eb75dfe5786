"""Discovery, one question at a time: which proposals, rates and forecasts bear on it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from operator import attrgetter

from cachetools import LRUCache

from logicprob.beliefs.diagrams import support
from logicprob.beliefs.evidence import Likelihood
from logicprob.beliefs.lessons import Lesson
from logicprob.beliefs.network import Network
from logicprob.beliefs.prior import Forecast, Leanings, Prior
from logicprob.learning.attributes import boosts, rival_values, sightings_in_view
from logicprob.learning.entries import Entries, family_facts
from logicprob.learning.equations import Table, function_of
from logicprob.learning.functions import Tables, credit, forecasts, functions_in, is_numeric, likely_values
from logicprob.learning.links import Link, best_links, own_links
from logicprob.learning.rates import UNKNOWN_EACH, Rates, urn
from logicprob.learning.records import read_records
from logicprob.learning.rules import antecedents, crowding, simpler_reasons
from logicprob.learning.tally import Feature, Tally, is_about_someone, places
from logicprob.learning.trials import Trials, laws_behind
from logicprob.learning.urns import Urn
from logicprob.logic.clauses import Symbol, symbol, terms, unsigned
from logicprob.logic.constraints import clause_leaves
from logicprob.logic.groups import Scope
from logicprob.logic.identity import listings
from logicprob.logic.knowledge import Knowledge
from logicprob.logic.rewriting import as_entry
from logicprob.logic.statements import vocabulary
from logicprob.syntax.complexity import shared_size
from logicprob.syntax.trees import Sentence, Term

_MAX_LINKS = 6  # for one predicate
_digest = attrgetter("digest")


class Learner:
    """Reads the statements as they are added. What it says is a pure function of them."""

    def __init__(self, knowledge: Knowledge, prior: Prior, tables: Tables) -> None:
        self.prior = prior
        self.knowledge, self.tables, self.computed = knowledge, tables, knowledge.theory.computed
        self.tally = Tally()
        self.entries = Entries()
        self.read = 0
        self.recent = Entries()  # held verbatim, of functions whose older values are being forgotten
        self.weighed: LRUCache[tuple[object, ...], Table] = LRUCache(8)
        self.records = read_records(s.said for s in knowledge.statements.values() if s.kind == "tally")

    def catch_up(self) -> None:
        for part in self.knowledge.groups.parts[self.read :]:
            if part.is_fact:
                self.tally.add(part.form, part.role == "observe", part.statement.said.times)
            if part.role == "observe" and (entry := as_entry(part.form)):
                is_recent = part.statement.kind == "observe" and symbol(part.form.args[0]) in self.records
                (self.recent if is_recent else self.entries).add(entry)
        self.read = len(self.knowledge.groups.parts)

    def table(self, function: Symbol, conditions: Sequence[Sentence] = ()) -> Table:
        self.catch_up()
        news = [fact for fact in map(as_entry, conditions) if fact and fact[0] not in self.entries.cells]
        supposed = Entries(fact for fact in news if function_of(fact[0]) not in self.records)
        table = self.tables.table(facts := family_facts([self.entries, supposed], function))
        if not self.records:
            return table
        fading = self.records.keys() & map(function_of, table.facts)
        passing = dict.fromkeys([*self.recent.of(fading), *Entries(news).of(fading)])
        recent = tuple(fact for fact in passing if fact[0] not in self.entries.cells)
        if (facts, recent) not in self.weighed:
            self.weighed[facts, recent] = table.with_recent(recent, self.records)
        return self.weighed[facts, recent]

    def likely(self, term: Term) -> list[Term]:
        """The values that the learned tables suggest for a term."""
        self.catch_up()
        functions = dict.fromkeys(symbol(part) for part in terms(term) if part.args) if is_numeric(term) else {}
        tables = map(self.table, functions)
        return [entry.args[1] for table in tables if table.facts for entry in likely_values(table.forecast(term))]

    def lone_odds(self, atom: Sentence) -> float | None:
        self.catch_up()
        if not is_about_someone(atom) or atom.name in self.computed:
            return 0.0
        if _links_for(self.tally, [atom])[symbol(atom)]:
            return None
        return Urn().log_odds(*self.tally.counts(symbol(atom)))

    def lesson(self, scope: Scope, asked: Sequence[Sentence], conditions: Sequence[Sentence]) -> Lesson:
        self.catch_up()
        tally, question = self.tally.also_observing(conditions), clause_leaves(asked)
        atoms = sorted((a for a in question if is_about_someone(a) and a not in tally.truth), key=_digest)
        links = _links_for(tally, atoms)
        # Folded islands must differ wherever a context does.
        contexts = [f.atom(a.args) for a in atoms for link in links[symbol(a)] for f in link.context if f.place is None]
        if contexts and scope.folds:
            scope = self.knowledge.groups.scope([*asked, *conditions, *contexts])

        forms = [*asked, *conditions, *(part.form for part in scope.parts if part.role != "theory")]
        facts = [*scope.forms("assume", "observe"), *conditions]
        settled = set(map(unsigned, facts))
        named = [leaf for leaf in clause_leaves([*asked, *scope.forms("consider")]) if leaf.op == "forall"]
        open_hypotheses = [leaf for leaf in named if leaf not in settled]
        laws = laws_behind(question, self.computed) if self.computed or self.entries.cells else []
        credits = _where_known([*open_hypotheses, *laws], lambda leaf: self.credit(leaf, conditions))
        trials = Trials(scope.parts, self.prior, self.computed)
        laws = [law for law in laws if (trials.log_odds(law) or 0) > 0 or law in dict(credits)]
        reasons = simpler_reasons(named, scope.forms("assume"), tally, self.computed)
        unwelcome = crowding(forms, self.computed) if reasons else ()
        proposals = (*(reason for reason in reasons if reason not in unwelcome), *laws)
        for hypothesis in dict.fromkeys([*proposals, *open_hypotheses]):
            for predicate, context in antecedents(hypothesis, self.computed):
                rival = Link(context, self.prior.log_weight(shared_size(hypothesis)))
                links[predicate] = [rival, *(link for link in links.get(predicate, []) if link.context != context)]
                del links[predicate][_MAX_LINKS:]

        hypotheses = frozenset([*proposals, *(leaf for leaf in clause_leaves(forms) if leaf.op == "forall")])
        used = (name for form in forms for name in vocabulary(form).symbols if name not in trials.defined)
        symbols = dict.fromkeys(name for name in used if name[1] and name[0] not in self.computed)
        # Stated probabilities hold before the observations, so the coins that they are fitted to must not learn.
        coins = [] if scope.believed() else sorted(symbols, key=str)
        rates = tuple((name, _coin(tally, name, hypotheses)) for name in coins)
        expected = self.expectations(forms, conditions)
        plain = {leaf.args[0] for leaf in question if as_entry(leaf)}
        nested = [t for leaf in question for t in terms(leaf) if t in expected and t not in plain]
        values = tuple(value for term in nested for value in likely_values(expected[term]))

        def correction(network: Network, evidence: list[Likelihood], variables: list[int]) -> list[Likelihood]:
            observed = [variable for likelihood in evidence for variable in support(likelihood.diagram)]
            return Rates(network, tally, scope.folds, atoms, links, symbols).likelihoods(observed, variables)

        seen = sightings_in_view(scope, asked)
        listed = {symbol(term) for fact in facts for term, _ in listings(fact, self.computed)}
        leanings = Leanings(
            rates,
            tuple(expected[term] for term in sorted(expected, key=_digest)),
            credits,
            _where_known(clause_leaves([*forms, *proposals]), trials.log_odds),
            boosts(seen | dict.fromkeys(conditions, 1), scope.sightings, listed, self.prior, "<" in self.computed),
        )
        rivals = rival_values(question, seen, scope.sightings)
        return Lesson(scope, (*proposals, *values, *rivals), leanings, correction if symbols else None)

    def expectations(self, forms: list[Sentence], conditions: Sequence[Sentence]) -> dict[Term, Forecast]:
        expected: dict[Term, Forecast] = {}
        if self.entries.cells or any(map(as_entry, conditions)):
            numeric = dict.fromkeys(t for form in forms for t in terms(form) if t.args and is_numeric(t))
            for function in functions_in(forms):
                if (table := self.table(function, conditions)).facts:
                    expected |= forecasts(table, (term for term in numeric if symbol(term) == function))
        return expected

    def credit(self, hypothesis: Sentence, conditions: Sequence[Sentence]) -> float | None:
        """Log odds from working out its instances by what was learned."""
        tables = (self.table(function, conditions) for function in functions_in([hypothesis]))
        odds = (credit(table, hypothesis) for table in tables if table.facts)
        return next((one for one in odds if one is not None), None)


def _where_known(
    leaves: Iterable[Sentence], log_odds: Callable[[Sentence], float | None]
) -> tuple[tuple[Sentence, float], ...]:
    found = [(leaf, odds) for leaf in leaves if (odds := log_odds(leaf)) is not None]
    return tuple(sorted(found, key=lambda pair: pair[0].digest))


def is_run(parts: Sequence[Sentence]) -> bool:
    """Whether these hold more facts about one predicate or function than a single lesson can learn across."""
    atoms = [unsigned(part) for part in parts]
    draws = Counter(symbol(atom) for atom in atoms if is_about_someone(atom))
    return max(draws.values(), default=0) > UNKNOWN_EACH or sum(as_entry(atom) is not None for atom in parts) > 1


def _coin(tally: Tally, predicate: Symbol, hypotheses: frozenset[Sentence]) -> float:
    """The fixed coin, for draws that the urn's likelihood leaves out. A lone draw is not its own evidence."""
    true, false = tally.counts(predicate)
    return urn(predicate, (), hypotheses).log_odds(*((true, false) if true + false > 1 else (0, 0)))


def _links_for(tally: Tally, atoms: list[Sentence]) -> dict[Symbol, list[Link]]:
    """For each predicate asked about, its best links among what is known, or asked earlier, of the same row."""
    usable: dict[Symbol, list[list[Feature]]] = {}
    earlier: dict[object, list[Feature]] = {}
    for atom in atoms:
        row = atom.args
        usable.setdefault(symbol(atom), []).extend([tally.known_of(row), list(earlier.get(row, ())), places(atom)])
        for truth in (False, True):
            earlier.setdefault(row, []).append(Feature(symbol(atom), truth))
            if len(row) == 2:
                earlier.setdefault(row[::-1], []).append(Feature(symbol(atom), truth, backwards=True))
    return {
        p: (own_links(tally, p, chain(*lists)) if p[1] > 1 else []) + best_links(tally, p, chain(*lists))
        for p, lists in usable.items()
    }
