"""The prior as a network: blocks of variables, each decided given earlier ones.

A block's variables are tossed by their coins until its constraint holds. That is the extension of greatest
entropy that leaves everything earlier as it was. Whatever a block could not satisfy is passed back as a
constraint on earlier blocks, so the process never meets a dead end.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from logicprob.beliefs.diagrams import ONE, ZERO, Diagram, TooLarge, Workbench, coin, support
from logicprob.beliefs.forcing import gains
from logicprob.beliefs.prior import Leanings, Prior, load_prior, log_odds
from logicprob.beliefs.stages import neighbourly, stages
from logicprob.logic.arithmetic import Computed
from logicprob.logic.clauses import Clause, either, is_witness, remembered, terms, unsigned
from logicprob.logic.constraints import clause_leaves
from logicprob.logic.grounding import Situation, ground, situation
from logicprob.logic.groups import Scope
from logicprob.syntax.canonical import conjuncts
from logicprob.syntax.trees import Sentence

if TYPE_CHECKING:
    from logicprob.solvers.problem import Array

T = TypeVar("T")
Posted = tuple[Diagram, frozenset[int]]  # a constraint and its variables

BLOCK_BUDGET = 20_000  # steps to build the diagram of one block
_SENTENCE_BUDGET = 60_000
_NARROW = 12  # leaves; a wider sentence gets a variable for each of its members
FAIR = coin(0)


@dataclass(frozen=True, eq=False)
class Block:
    """Given `parents`, the chance of its variables is in proportion to their coins, `constraints` and `weights`.

    `scale` makes the chances add up to the same, whatever the parents are. Stated probabilities give the weights,
    and to a block with no parents the chance of each pair of literals. That may be all that is known of it.
    """

    variables: tuple[int, ...]
    parents: frozenset[int]
    constraints: tuple[Diagram, ...]
    scale: Diagram = ONE
    weights: tuple[Diagram, ...] = ()
    pairs: "Callable[[], Array] | None" = None
    countable: bool = True

    @property
    def factors(self) -> tuple[Diagram, ...]:
        if not self.countable:
            raise TooLarge
        return *self.constraints, *self.weights, self.scale


class Network:
    def __init__(
        self, situation: Situation, prior: Prior, leanings: Leanings, shifts: Mapping[Sentence, float]
    ) -> None:
        """`shifts` are added to the log odds of some leaves."""
        grounding = ground(situation)
        constraints = list(dict.fromkeys(grounding.constraints))
        every = [*grounding.hypotheses, *grounding.atoms, *clause_leaves(m for c in constraints for m in c.clause)]
        self.stated = grounding.stated
        links = [clause_leaves(c.clause) for c in constraints] + [one.leaves for one in self.stated]
        self.names = neighbourly(list(dict.fromkeys(every)), links)
        self.numbers = {leaf: number for number, leaf in enumerate(self.names)}
        odds = log_odds(grounding, prior, leanings)
        odds |= {leaf: odds.get(leaf, 0) + shift for leaf, shift in shifts.items()}
        self.coins = [coin(odds[leaf]) if leaf in odds else FAIR for leaf in self.names]
        self.hypotheses = frozenset(self.numbers[leaf] for leaf in grounding.hypotheses)
        truths = {unsigned(fact): fact.op != "not" for fact in situation.observed or ()}
        self.seen = {self.numbers[leaf]: truth for leaf, truth in truths.items() if leaf in self.numbers}
        self.blocks: dict[int, Block] = {}  # by variable, earlier blocks first
        self.wide_clauses: list[Posted] = []  # those on three variables or more
        self.loose: list[Diagram] = []  # constraints too tangled for their block, to be conditioned on
        self.instances: set[Diagram] = set()  # those of them that are only instances of rules
        self.decided: dict[int, Diagram] = {}  # the cases in which stated probabilities decide a variable
        self.cramped = False  # whether they leave some possible world no weight
        self.bench = Workbench(0)

        kept_in_mind = [*grounding.hypotheses, *map(unsigned, situation.considered)]
        roots = clause_leaves(kept_in_mind) if prior.objective == "pairs" else ()
        self.roots = tuple(sorted(self.numbers[leaf] for leaf in roots))
        stage = stages(self.names, constraints, set(roots))
        self.build(
            [stage[leaf] for leaf in self.names], dict.fromkeys(c.clause for c in constraints), grounding.instances
        )
        self.in_mind = list(dict.fromkeys(self.define(form) for form in kept_in_mind))
        defined = [self.blocks[variable] for variable in range(len(stage), len(self.names))]
        self.wide_clauses += [(block.constraints[0], block.parents.union(block.variables)) for block in defined]
        self.bench = Workbench(0)  # lets go of the steps between

    def build(self, stage: list[int], clauses: Iterable[Clause], instances: Container[Clause]) -> None:
        waiting: defaultdict[int, list[Posted]] = defaultdict(list)

        def post(constraint: Diagram) -> frozenset[int]:
            if variables := support(constraint):
                waiting[max([stage[variable] for variable in variables])].append((constraint, variables))
            return variables

        tangled = []
        for clause in clauses:
            self.bench.budget = _SENTENCE_BUDGET + 20 * len(clause_leaves(clause))
            try:
                diagram = self.spell_clause(clause)
                if clause in instances:
                    self.instances.add(diagram)
                if len(variables := post(diagram)) > 2:
                    self.wide_clauses.append((diagram, variables))
            except TooLarge:
                tangled.append(either(*clause))
        members = defaultdict(list)
        for variable, number in enumerate(stage):
            members[number].append(variable)
        blocks = []
        for number in sorted(members, reverse=True):
            together = self.roots if number < 0 else ()
            for tied, constraints in _components(members[number], waiting.pop(number, []), together):
                block, required = self.block(tied, constraints)
                blocks.append(block)
                post(required)
        self.blocks = {variable: block for block in reversed(blocks) for variable in block.variables}
        self.loose += [self.event(form) for form in tangled]
        self.instances.intersection_update(self.loose)

    def block(self, variables: tuple[int, ...], constraints: list[Posted]) -> tuple[Block, Diagram]:
        """The block, and what it requires of its parents."""
        diagrams = list(dict.fromkeys(diagram for diagram, _ in constraints))
        if all(involved.issubset(variables) for _, involved in constraints):
            return Block(variables, frozenset(), tuple(diagrams)), ONE
        coins = {variable: self.coins[variable] for variable in variables}

        def weigh(kept: list[Diagram]) -> tuple[Block, Diagram]:
            constraint = self.bench.product(kept)
            total = self.bench.average(constraint, coins)
            required = self.bench.rewrite(total, value=lambda value: ZERO if value == ZERO else ONE)
            parents = support(constraint).difference(variables)
            return Block(variables, parents, (constraint,), self.bench.power(total, -1)), required

        result, left_over = within_budget(self.bench, diagrams, weigh)
        self.loose += [diagram for diagram in left_over if not any(map(self.is_promised, support(diagram)))]
        if left_over:
            self.credit(diagrams, set(diagrams).difference(left_over))
        return result

    def credit(self, every: list[Diagram], kept: Container[Diagram]) -> None:
        """Hypotheses still get the evidence of the instances that were let go."""
        counted = gains((diagram for diagram in every if diagram in kept), self.seen, self.hypotheses, self.coins)
        for hypothesis, gain in gains(every, self.seen, self.hypotheses, self.coins).items():
            false, true = self.coins[hypothesis]
            self.coins[hypothesis] = coin(true - false + gain - counted[hypothesis])

    def is_promised(self, variable: int) -> bool:
        """Conditioning on what a hypothesis or an existential requires would count against it, so that is let go."""
        return variable in self.hypotheses or any(map(is_witness, terms(self.names[variable])))

    def spell_clause(self, clause: tuple[Sentence, ...]) -> Diagram:
        """Most clauses are just literals, whose diagram is a single path."""
        signs = {self.numbers.get(unsigned(member), -1): member.op != "not" for member in clause}
        if -1 in signs or len(signs) < len(clause):
            return self.spell(either(*clause), {})
        rest: Diagram = ZERO
        for variable in sorted(signs, reverse=True):
            rest = self.bench.decide(variable, *((rest, ONE) if signs[variable] else (ONE, rest)))
        return rest

    def spell(self, form: Sentence, done: dict[Sentence, Diagram], sign: bool = True) -> Diagram:
        """The diagram of a form over its leaves, or over whichever of its parts are in `done`."""
        if form.op == "not":
            return self.spell(form.args[0], done, not sign)
        if form.op != "conjunction":
            return self.bench.literal(self.numbers[form], sign)
        if form not in done:
            done[form] = self.bench.product([self.spell(member, done) for member in form.args])
        return done[form] if sign else self.bench.complement(done[form])

    @property
    def answer(self) -> int:
        """A variable after all the others, for what a question comes to."""
        return len(self.names)

    def for_question(self) -> "Network":
        """A copy to which a question can add variables, leaving this one as it is."""
        other = copy(self)
        other.names, other.numbers, other.coins = list(self.names), dict(self.numbers), list(self.coins)
        other.blocks, other.bench = dict(self.blocks), Workbench(0)
        return other

    def event(self, form: Sentence) -> Diagram:
        """A small diagram for any form, at the price of new variables if it is wide."""
        positive = unsigned(form)
        wide = positive not in self.numbers and _few_leaves(positive) is None
        parts = [(self.define(unsigned(member)), member.op != "not") for member in positive.args] if wide else []
        self.bench.budget = float("inf")  # what follows is narrow or a single path
        if positive in self.numbers:
            return self.bench.literal(self.numbers[positive], positive is form)
        if not wide:
            return self.spell(form, {})
        return self.spell(form, {positive: self.bench.product([self.bench.literal(*part) for part in parts])})

    def define(self, form: Sentence) -> int:
        """The variable that stands for a form which is not a negation."""
        if form not in self.numbers:
            meaning = self.event(form)
            variable = self.numbers[form] = len(self.names)
            self.names.append(form)
            self.coins.append(FAIR)
            cases = {ZERO: self.bench.literal(variable, False), ONE: self.bench.literal(variable, True)}
            constraint = self.bench.rewrite(meaning, value=cases.__getitem__)
            self.blocks[variable] = Block((variable,), support(meaning), (constraint,), -FAIR[0])
        return self.numbers[form]

    def ancestry(self, variables: Iterable[int]) -> list[Block]:
        """The blocks that these variables depend on, their own included."""
        found = list(dict.fromkeys(self.blocks[variable] for variable in sorted(variables)))
        seen = set(found)
        for block in found:
            for parent in sorted(block.parents):
                if self.blocks[parent] not in seen:
                    seen.add(self.blocks[parent])
                    found.append(self.blocks[parent])
        return found


def plain_network(scope: Scope, asked: list[Sentence], evidence: Sentence, computed: Computed) -> Network:
    """For when only the constraints matter, and not the coins."""
    return Network(situation(scope, asked, conjuncts(evidence), computed), load_prior("default"), Leanings(), {})


@remembered
def _few_leaves(form: Sentence) -> frozenset[Sentence] | None:
    """Its leaves, or None if it is wide. Listing them all at each level of a deep form would be quadratic."""
    if form.op not in ("not", "conjunction"):
        return frozenset([form])
    found = frozenset[Sentence]()
    for member in form.args:
        if (more := _few_leaves(member)) is None or len(found := found | more) > _NARROW:
            return None
    return found


def within_budget(
    bench: Workbench, constraints: list[Diagram], use: Callable[[list[Diagram]], T]
) -> tuple[T, list[Diagram]]:
    """Use as many of the constraints as one block's budget allows. Also returns those left over."""
    ordered = sorted(constraints, key=lambda diagram: len(support(diagram)) > 1)  # facts, then the nearest
    count = len(ordered)
    while True:
        bench.budget = BLOCK_BUDGET + 40 * count
        try:
            return use(ordered[:count]), ordered[count:]
        except TooLarge:
            count //= 3


def connected(links: Iterable[Sequence[int]]) -> list[list[int]]:
    """The sets of numbers that these links tie together."""
    home: dict[int, list[int]] = {}
    for link in links:
        for number in link:
            small, large = sorted((home.setdefault(number, [number]), home[link[0]]), key=len)
            if small is not large:
                large += small
                home.update(dict.fromkeys(small, large))
    return [sorted(group) for number, group in home.items() if group[0] == number]


def _components(
    variables: list[int], constraints: list[Posted], together: tuple[int, ...]
) -> Iterable[tuple[tuple[int, ...], list[Posted]]]:
    """The variables of one stage, split wherever no constraint ties them, each set with its constraints."""
    here = set(variables)
    inside = [[variable for variable in involved if variable in here] for _, involved in constraints]
    groups = [tuple(group) for group in connected([*([variable] for variable in variables), *inside, together])]
    home = {variable: group for group in groups for variable in group}
    own: dict[int, list[Posted]] = {group[0]: [] for group in groups}
    for constraint, tied in zip(constraints, inside, strict=True):
        own[home[tied[0]][0]].append(constraint)
    return [(group, own[group[0]]) for group in groups]
