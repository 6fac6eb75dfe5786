"""How a cell comes out where logic leaves it free, and the parameters on which that depends.

The parameters are latent variables: a rate for each predicate and link, a switch for each link, and for each family of
learned functions the set of equations that it follows.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from math import exp, isqrt

import numpy as np

from logicprob.inference.graph import Block, Factor, factor, logarithm
from logicprob.learning import attributes
from logicprob.learning.equations import Table
from logicprob.learning.functions import bears_out
from logicprob.learning.learner import Learner
from logicprob.learning.links import Link
from logicprob.learning.prior import Forecast
from logicprob.learning.rates import log_spike, quadrature
from logicprob.logic.clauses import Symbol, is_named, is_witness, symbol, terms
from logicprob.logic.rewriting import as_cell
from logicprob.model.circuit import YES, Circuit, Test, is_true, negation
from logicprob.model.grounding import Grounding
from logicprob.model.program import is_anyone
from logicprob.solvers.problem import Array
from logicprob.syntax.complexity import shared_size
from logicprob.syntax.trees import Sentence, Term

_NEVER = 60.0  # log odds against what only logic can bring about
TIED_NODES = 12  # the least for a rate whose cells are decided together, as their chances are then no polynomials


def nodes_for(draws: int) -> int:
    """Enough to integrate over a rate exactly or, for many draws, to ten digits."""
    return min(draws // 2 + 1, 4 * isqrt(draws) + 4)


class Weights:
    def __init__(
        self,
        grounding: Grounding,
        circuit: Circuit,
        learner: Learner | None,
        rated: Mapping[Symbol, int],
        copies: Mapping[Term, int],
    ) -> None:
        """`rated` has the predicates with a rate, each with how many of its cases are taken as unlisted."""
        self.grounding, self.circuit, self.learner, self.rated = grounding, circuit, learner, rated
        self.names, self.program, self.prior = grounding.cells.names, grounding.program, grounding.program.story.prior
        self.parameters: dict[Hashable, int] = {}
        self.blocks: dict[int, Block] = {}
        self.tied: set[Symbol] = set()
        self.named_values: defaultdict[Symbol, set[Term]] = defaultdict(set)  # the names that each function may give
        for cell, targets in grounding.cells.targets.items():
            self.named_values[symbol(self.names[cell])].update(filter(is_named, targets))
        self.draws: Counter[Symbol] = Counter()
        for name in self.names.values():
            if name.op == "atom" and all(is_anyone(term) or not is_witness(term) for term in terms(name)):
                self.draws[symbol(name)] += max([copies.get(term, 1) for term in terms(name)], default=1)

    def spread(self, cells: Sequence[int]) -> int:
        """How many values the rates of these cells would have together, if the cells were decided together."""
        rates = {symbol(self.names[cell]) for cell in cells} & self.rated.keys()
        links = {link for cell in cells for link, _ in self.grounding.contexts.get(cell, ())}
        return int(TIED_NODES ** (len(rates) + len(links)) * 2 ** len(links))

    def parameter(self, key: Hashable, log_prior: Array) -> int:
        if key not in self.parameters:
            variable = self.parameters[key] = self.circuit.variable(len(log_prior))
            self.blocks[variable] = Block((variable,), [Factor((variable,), log_prior)])
        return self.parameters[key]

    def cases(self, cell: int, stage: Mapping[int, float], with_rates: bool = True) -> Iterator[tuple[Test, Factor]]:
        """Conditions of which just one holds, each with the cell's log weights under it."""
        name = self.names[cell]
        if cell in self.grounding.cells.chances:
            yield YES, Factor((cell,), np.log(self.grounding.cells.chances[cell]))
        elif isinstance(name, Term):
            yield YES, self.of_term(cell, name)
        elif isinstance(name, Sentence) and (found := self.program.finding(name)):
            yield YES, Factor((cell,), _coin(found.log_odds))
        elif name.op == "forall":
            yield YES, self.of_hypothesis(cell, name)  # type: ignore[arg-type]
        elif with_rates and symbol(name) in self.rated:
            rest = YES
            for link, context in self.grounding.contexts.get(cell, ()):
                if all(stage[other] <= stage[cell] for other in self.circuit.inputs(context.scope)):
                    applies = self.circuit.all_of([context, is_true(self.switch(link))])
                    yield self.circuit.all_of([rest, applies]), self.drawn(cell, link)
                    rest = self.circuit.all_of([rest, negation(applies)])
            yield rest, self.drawn(cell, None)
        else:
            yield YES, Factor((cell,), np.zeros(2))

    def switch(self, link: Link) -> int:
        odds = min(self.prior.log_weight(shared_size(link.rule())), link.log_price)
        return self.parameter(("switch", link), _coin(odds))

    def drawn(self, cell: int, link: Link | None) -> Factor:
        predicate = symbol(self.names[cell])
        nodes = max(nodes_for(self.draws[predicate]), TIED_NODES * (predicate in self.tied))
        rates, log_prior = quadrature(nodes, 0 if link else self.rated[predicate])
        return factor([cell, self.parameter(link or predicate, log_prior)], np.log([1 - rates, rates]))

    def of_hypothesis(self, cell: int, universal: Sentence) -> Factor:
        """Under equations that bear a law out on small numerals, it is all but sure."""
        own = _coin(self.program.odds[universal])
        if (link := dict(self.program.story.discovered).get(universal)) and universal not in self.program.spikes:
            # It is the spike of its link's rate. While the link is off, it is only as likely as being named makes it.
            off = own if universal in self.program.named else _coin(-_NEVER)
            on = _coin(np.logaddexp(off[1] - off[0], log_spike(len(link.head.args), self.prior)))
            return factor([self.switch(link), cell], np.array([off, on]))
        functions = dict.fromkeys(symbol(term) for term in terms(universal) if term.args) if self.learner else {}
        for table in (self.learner.table(function) for function in functions if self.learner):
            theories = table.likely
            if any(borne := [bool(table.facts) and bears_out(rewriter, universal) for _, rewriter in theories]):
                sure = np.log([self.prior.doubt, 1 - self.prior.doubt])
                return factor([self.theory(table), cell], np.array([sure if so else own for so in borne]))
        return Factor((cell,), own)

    def theory(self, table: Table) -> int:
        logs = np.array([theory.log_weight for theory, _ in table.likely])
        return self.parameter(("theory", *table.facts), logs - np.logaddexp.reduce(logs))

    def of_term(self, cell: int, term: Term) -> Factor:
        targets, listed = self.grounding.cells.targets[cell], self.program.ranges.of(term)
        base = np.full(len(targets), 1 / len(targets)) if listed else self.unlisted(term, targets)
        if self.learner is None or not term.args:
            return Factor((cell,), np.log(base))
        size = len(listed) if listed else None
        seen, counts = self.learner.values.get(term), self.learner.sightings.get(symbol(term), Counter())
        entry = None if listed else as_cell(term)
        table = self.learner.table(symbol(term)) if entry else None
        if entry and table is not None and table.facts and entry not in table.expected:
            forecasts = [table.forecast(entry, theory, table.value(entry, own)) for theory, own in table.likely]
            return factor(
                [self.theory(table), cell], logarithm([_mixed(one, targets, base, term) for one in forecasts])
            )
        chances = _mixed(attributes.forecast(counts, size), targets, base, term)
        if seen is not None and seen in targets:
            place = targets.index(seen)
            if entry and table is not None and entry in table.expected:
                chance = exp(max(table.expected[entry], -700))
            else:
                chance = attributes.hindsight(counts, seen, base[place], size)
            chance, chances[place] = min(chance, 1 - 1e-12), 0
            chances *= (1 - chance) / chances.sum()
            chances[place] = chance
        return Factor((cell,), logarithm(chances))

    def unlisted(self, term: Term, targets: Sequence[Term]) -> Array:
        """Each numeral has its share, and the term itself, which is last, what they leave. Others are coincidences."""
        sightings = self.learner.sightings if self.learner else {}
        seen = Counter[Term]() if as_cell(term) or not term.args else sightings.get(symbol(term), Counter())
        shares = attributes.shares(seen, targets)
        weights = np.array([share or exp(self.prior.log_identity) for share in shares])
        # If white were black, a mix of the two would be no surprise. That is no reason to think so.
        for function, values in self.named_values.items():
            if term in values and sightings.get(function):
                chance = exp(max(attributes.log_likelihood(sightings[function], self.prior), -300))
                weights *= [chance if target in values else 1 for target in targets]
        weights[-1] = max(1 - sum(shares), 1e-12)
        return np.asarray(weights / weights.sum())


def _coin(log_odds: float) -> Array:
    return np.asarray(np.array([0, log_odds]) - np.logaddexp(0, log_odds))


def _mixed(forecast: Forecast, targets: Sequence[Term], base: Array, term: Term) -> Array:
    """A value that is not among the targets counts as the term's own."""
    chances = np.array([forecast.chances.get(target, 0) for target in targets]) + forecast.rest * base
    chances[-1] += max(1 - chances.sum(), 0) * (targets[-1] is term)
    return np.asarray(chances / chances.sum())
