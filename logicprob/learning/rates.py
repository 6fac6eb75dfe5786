"""Rates in the network: wherever logic leaves an atom free, it is a draw from its predicate's urn.

The network tosses a fixed coin for each atom. One likelihood for each predicate then divides those coins
out and puts the urn in, as a function of how many draws were true and how many false. An atom that a
hypothesis forces is no draw, which is how "all are" comes to beat "most are".
"""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from logicprob.beliefs.diagrams import ONE, ZERO, Decision, Diagram, TooLarge, Workbench, support
from logicprob.beliefs.evidence import Likelihood
from logicprob.beliefs.network import Network
from logicprob.learning.implied import ruled_out
from logicprob.learning.links import Link
from logicprob.learning.rules import generalisation_form
from logicprob.learning.tally import Context, Feature, Tally, is_about_someone
from logicprob.learning.urns import Urn
from logicprob.logic.clauses import Symbol, is_witness, symbol, terms
from logicprob.logic.constraints import clause_leaves
from logicprob.logic.islands import Fold
from logicprob.syntax.trees import Sentence

_BUDGET = 40_000  # steps for all predicates together; those left over keep their fixed coins
UNKNOWN_EACH, _UNKNOWN_ALL = 12, 40  # draws whose outcome is open, for one predicate and for all
_DOUBTS = 3  # open atoms on which it may turn whether an atom is a draw at all
_FALSE = 2**26  # a count diagram's value is trues + falses × this


def urn(predicate: Symbol, context: Context, hypotheses: frozenset[Sentence]) -> Urn:
    """Where "all are" or "none is" stands in the network as a hypothesis, the urn must not count it again."""
    if not hypotheses:
        return Urn()
    every, none = (generalisation_form(Feature(predicate, truth), context) in hypotheses for truth in (True, False))
    return Urn(0.0 if every else Urn().every, 0.0 if none else Urn().none)


class _Draw(NamedTuple):
    atom: Sentence
    free: Diagram  # the cases in which logic leaves it open
    copies: int
    truth: bool | None  # if it is known


class Rates:
    def __init__(
        self,
        network: Network,
        tally: Tally,
        folds: Iterable[Fold],
        asked: Sequence[Sentence],
        links: dict[Symbol, list[Link]],
        predicates: Container[Symbol],
    ) -> None:
        """`asked` are the question's atoms. Of two, only the earlier can be the context of the other."""
        self.network, self.tally, self.links, self.predicates = network, tally, links, predicates
        self.copies = {name: fold.copies + 1 for fold in folds for name in fold.constants}
        self.position = {atom: number for number, atom in enumerate(asked)}
        self.hypotheses = frozenset(network.names[variable] for variable in network.hypotheses)
        self.known = {network.numbers[a]: tally.truth[a] for a in network.names if a in tally.truth}
        self.bench = Workbench(_BUDGET)
        self.unknown = 0
        self.ruled_out: dict[tuple[int, bool], Diagram] = {}

    def likelihoods(self, observed: Collection[int], asked: Collection[int]) -> list[Likelihood]:
        """For the atoms that these variables depend on. Of those not known, only the ones they mention count."""
        variables = {*observed, *asked}
        blocks = self.network.ancestry(variables)
        self.ruled_out = ruled_out(self.network, blocks, self.known)
        # What the question depends on counts too where its coin has not learned, or where a quantifier is short for it.
        short = any(leaf.op == "forall" and leaf not in self.hypotheses for leaf in self.leaves(asked))
        further = self.network.stated or self.ruled_out or short
        behind = [v for block in self.network.ancestry(asked) for v in block.variables] if further else []
        mentioned = set(self.leaves([*variables, *behind]))
        atoms = defaultdict(list)
        for block in blocks:
            for name in map(self.network.names.__getitem__, block.variables):
                if is_about_someone(name) and symbol(name) in self.predicates and not any(map(is_witness, terms(name))):
                    atoms[symbol(name)].append(name)
        found = []
        try:
            for predicate in sorted(atoms, key=lambda p: not any(atom in self.position for atom in atoms[p])):
                asked_first = sorted(atoms[predicate], key=lambda atom: atom not in self.position)
                factor = self.factor(predicate, asked_first, mentioned)
                if isinstance(factor, Decision):
                    found.append(Likelihood(factor, factor))
        except TooLarge:
            pass
        return found

    def leaves(self, variables: Iterable[int]) -> tuple[Sentence, ...]:
        return clause_leaves(self.network.names[variable] for variable in variables)

    def factor(self, predicate: Symbol, atoms: list[Sentence], mentioned: set[Sentence]) -> Diagram:
        links = self.links.get(predicate, []) if all(map(self.is_alone, atoms)) else []
        lone = len(atoms) == 1 and self.weight(atoms[0]) == 1
        if lone and not links and sum(self.tally.counts(predicate)) == self.tally.is_observed(atoms[0]):
            return ONE  # the only draw, for which the coin is already right
        draws = self.draws(atoms, mentioned)
        tails, heads = self.network.coins[self.network.numbers[atoms[0]]]
        counted = [draw for draw in draws if not self.is_waived(draw)]
        options = [self.explanation(predicate, atoms, counted, None)]
        for link in links:
            options.append(self.bench.times(self.explanation(predicate, atoms, counted, link.context), link.log_prior))
        tossed = [self.scored(draw, draw.free, -heads * draw.copies, -tails * draw.copies) for draw in draws]
        return self.bench.product([reduce(self.bench.plus, options), *tossed])

    def is_waived(self, draw: _Draw) -> bool:
        """To "most ravens are black", a crowd not known to be ravens is outside at no cost. So it is to "all are"."""
        if draw.copies == 1 or draw.atom in self.tally.truth or not isinstance(draw.free, Decision):
            return False
        contexts = (link.context for links in self.links.values() for link in links)
        return any(feature.predicate == symbol(draw.atom) for context in contexts for feature in context)

    def is_alone(self, atom: Sentence) -> bool:
        return len(self.network.blocks[self.network.numbers[atom]].variables) == 1

    def weight(self, atom: Sentence) -> int:
        return max([self.copies.get(term, 1) for term in terms(atom)])

    def draws(self, atoms: list[Sentence], mentioned: set[Sentence]) -> list[_Draw]:
        found, unknown = [], 0
        for atom in atoms:
            draw = _Draw(atom, self.freedom(atom), self.weight(atom), self.tally.truth.get(atom))
            doubts = support(draw.free) - self.network.hypotheses
            # Copies of an island need not turn out alike, so an open draw cannot stand for them.
            followed = (
                atom in mentioned
                and len(doubts) <= _DOUBTS
                and draw.copies == 1
                and unknown < UNKNOWN_EACH
                and self.unknown < _UNKNOWN_ALL
            )
            if atom in self.tally.truth and not (doubts and followed):
                found.append(draw._replace(free=self.bench.exists(draw.free, doubts)))
            elif followed and draw.free != ZERO:
                unknown, self.unknown = unknown + 1, self.unknown + 1
                found.append(draw)
            elif self.ruled_out:
                found += self.implied(draw._replace(free=self.bench.exists(draw.free, doubts)))
        return found

    def implied(self, draw: _Draw) -> list[_Draw]:
        """Wherever the evidence leaves an open atom only one value, it is as good as seen."""
        variable = self.network.numbers[draw.atom]
        cases = {truth: self.ruled_out.get((variable, not truth), ZERO) for truth in (False, True)}
        draws = (draw._replace(free=self.bench.times(draw.free, where), truth=truth) for truth, where in cases.items())
        return [draw for draw in draws if draw.free != ZERO]

    def freedom(self, atom: Sentence) -> Diagram:
        variable, bench = self.network.numbers[atom], self.bench
        block, stated = self.network.blocks[variable], self.network.decided.get(variable, ZERO)
        if stated == ONE or (atom in self.tally.truth and not self.tally.is_observed(atom)):
            return ZERO
        parents = {parent: self.known[parent] for parent in block.parents if parent in self.known}
        near = [c for c in block.constraints if block.parents or variable in support(c)] + [bench.complement(stated)]
        constraint = bench.restrict(bench.product(near), parents)
        if atom not in self.tally.truth:
            # Atoms that a constraint ties together are not so many draws. Seen ones count, or a hypothesis that
            # tied them would escape the cost of learning their rate.
            return bench.complement(bench.exists(bench.complement(constraint), block.variables))
        either_way = (bench.restrict(constraint, {variable: truth}) for truth in (False, True))
        return bench.product(bench.exists(side, block.variables) for side in either_way)

    def scored(self, draw: _Draw, where: Diagram, if_true: float, if_false: float) -> Diagram:
        """One of the two values where the sentence `where` holds, by how the draw falls; elsewhere 0."""
        value: Diagram = if_true if draw.truth else if_false
        if draw.truth is None:
            value = self.bench.decide(self.network.numbers[draw.atom], if_false, if_true)
        return self.bench.rewrite(self.bench.times(where, value), value=lambda v: 0.0 if v == ZERO else v)

    def explanation(
        self, predicate: Symbol, atoms: list[Sentence], draws: list[_Draw], context: Context | None
    ) -> Diagram:
        """The chance of the draws from one urn, or from one inside the context and another outside it."""
        everywhere = self.elsewhere(predicate, atoms, ())
        if context is None:
            return self.chance(urn(predicate, (), self.hypotheses), everywhere, [(draw, draw.free) for draw in draws])
        within, bench = self.elsewhere(predicate, atoms, context), self.bench
        inside = [(draw, self.within(draw.atom, context)) for draw in draws]
        opposite = (
            (context[0]._replace(truth=not context[0].truth),)
            if len(context) == 1 and context[0].place is None
            else None
        )
        return bench.times(
            self.chance(
                urn(predicate, context, self.hypotheses), within, [(d, bench.times(d.free, w)) for d, w in inside]
            ),
            self.chance(
                Urn() if opposite is None else urn(predicate, opposite, self.hypotheses),
                everywhere - within,
                [(d, bench.times(d.free, bench.complement(w))) for d, w in inside],
            ),
        )

    def elsewhere(self, predicate: Symbol, atoms: list[Sentence], context: Context) -> int:
        """The count of observed draws that are not in the network, where no rule can reach them."""
        true, false = self.tally.counts(predicate, context)
        for atom in filter(self.tally.is_observed, atoms):
            if all(self.tally.has(atom.args, feature) for feature in context):
                true -= self.weight(atom) * self.tally.truth[atom]
                false -= self.weight(atom) * (not self.tally.truth[atom])
        return max(true, 0) + _FALSE * max(false, 0)

    def within(self, atom: Sentence, context: Context) -> Diagram:
        return self.bench.product(self.has(atom, feature) for feature in context)

    def has(self, atom: Sentence, feature: Feature) -> Diagram:
        """An open feature can count only if it is decided before the atom."""
        parent, network = feature.atom(atom.args), self.network
        if feature.place is not None or parent not in network.numbers:
            return ONE if self.tally.has(atom.args, feature) else ZERO
        own, theirs = network.blocks[network.numbers[atom]], network.blocks[network.numbers[parent]]
        if own in network.ancestry(theirs.variables):
            return ZERO
        if parent in self.tally.truth:
            return ONE if self.tally.truth[parent] == feature.truth else ZERO
        asked_before = self.position.get(parent, len(self.position)) < self.position.get(atom, -1)
        earlier = asked_before or theirs in network.ancestry(own.variables)
        return (
            self.bench.literal(network.numbers[parent], feature.truth) if earlier and self.weight(atom) == 1 else ZERO
        )

    def chance(self, urn: Urn, start: int, draws: list[tuple[_Draw, Diagram]]) -> Diagram:
        counts = self.bench.product(
            self.scored(draw, where, float(draw.copies), float(_FALSE * draw.copies)) for draw, where in draws
        )
        return self.bench.rewrite(counts, value=lambda v: urn.log_chance(*divmod(int(v) + start, _FALSE)[::-1]))
