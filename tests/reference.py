"""The distribution of docs/model.md, worked out by listing every world. It shares only the parser with the engine.

It covers propositions, one-place predicates of a few names, constants with listed ranges, clauses, and universals of
one variable over a clause. It has no links and no open equations. The sections follow those of the page.
"""

import itertools
import operator
import tomllib
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import connected_components

import logicprob as lp

TEMPER = tomllib.loads((Path(__file__).parents[1] / "priors" / "default.toml").read_text())["temper"]
NODES, NODE_WEIGHTS = np.polynomial.legendre.leggauss(12)
ARITHMETIC = {"+": operator.add, "*": operator.mul, "<": operator.lt}
CONNECTIVES = {"and": np.logical_and, "or": np.logical_or, "xor": np.logical_xor, "iff": np.equal, "equals": np.equal}


class Impossible(Exception):
    """The statements cannot all hold with what is given, or the beliefs hold only by ruling out a possible world."""


@dataclass
class Story:
    """Statements, as text. Each axiom is a clause, or a universal over one.

    `rows` are beliefs (atom, p, given) that make up tables of atoms that no clause or law forces. One about `x` is
    stated for each x. `news` are beliefs (sentence, p) with no condition, in a story of propositions with no tables.
    """

    ranges: dict[str, list[int]] = field(default_factory=dict)
    assumed: list[str] = field(default_factory=list)
    rows: list[tuple[str, float, str]] = field(default_factory=list)
    news: list[tuple[str, float]] = field(default_factory=list)
    considered: list[str] = field(default_factory=list)
    observed: list[str] = field(default_factory=list)


# 1. Reading. A cell is a law, as a set of (predicate, sign); an atom, as (predicate, *names); or a constant's name.


def members(s, sign=True, before_arrow=False):
    """The members of a clause, each as (atom, sign, whether it stands before an arrow)."""
    if s.op == "not":
        return members(s.args[0], not sign, before_arrow)
    if s.op == "implies":
        return members(s.args[0], not sign, True) + members(s.args[1], sign, before_arrow)
    if s.op in ("and", "or", "forall", "exists"):
        return [member for part in s.args for member in members(part, sign, before_arrow)]
    return [(s, sign, before_arrow)]


def leaves(s):
    """The atoms and quantified sentences that connectives join."""
    if s.op in ("atom", "equals", "forall", "exists"):
        return [s]
    return [leaf for part in s.args for leaf in leaves(part)]


def law(s):
    """The clause that a universal says of everyone, or that an existential denies."""
    return frozenset((atom.name, sign) for atom, sign, _ in members(s, s.op == "forall"))


def cells(s, x=None):
    """The cells that a sentence is computed from. With `x`, those of its instance about that name."""
    if s.op in ("forall", "exists") and x is None:
        return {law(s)}
    if s.op == "atom" and s.name not in ARITHMETIC:
        return {(s.name, *(x if term.op == "variable" else term.name for term in s.args))}
    if s.op == "apply" and not s.args:
        return {s.name}
    return {cell for part in s.args for cell in cells(part, x)}


def value(s, world, x=None):
    """The value of a sentence or term in a world, whose cells may hold arrays."""
    if s.op in ("forall", "exists"):
        return value(s.args[0], world, x) if x else world[law(s)] == (s.op == "forall")
    if s.op == "numeral":
        return s.name
    if s.op in ("atom", "apply") and s.name not in ARITHMETIC:
        (cell,) = cells(s, x)
        return world[cell]
    parts = [value(part, world, x) for part in s.args]
    if s.op == "true":
        return True
    if s.op == "not":
        return np.logical_not(parts[0])
    if s.op == "implies":
        return np.logical_or(np.logical_not(parts[0]), parts[1])
    return reduce(CONNECTIVES.get(s.op) or ARITHMETIC[s.name], parts)


def is_law(cell):
    return isinstance(cell, frozenset)


def symbols(*sentences):
    """The predicates, propositions and constants that sentences mention."""
    return {cell[0] if isinstance(cell, tuple) else cell for s in sentences for cell in cells(s, "x")}


def heads(clause):
    """The members of an axiom that give way to the others (section 4)."""
    found = members(clause)
    after_arrow = symbols(*(atom for atom, _, before in found if not before))
    found = [member for member in found if symbols(member[0]) <= after_arrow]
    return [atom for atom, sign, _ in found if sign] or [atom for atom, _, _ in found]


def reaches(edges, start):
    """All that a chain of edges leads to from `start`, which is included."""
    found = set(start)
    while more := {b for a, b in edges if a in found} - found:
        found |= more
    return found


def depths(nodes, edges):
    """The longest chain that leads to each node, a cycle counting as one step."""
    graph = np.array([[(a, b) in edges for b in nodes] for a in nodes]).reshape(len(nodes), len(nodes))
    part = dict(zip(nodes, connected_components(graph, connection="strong")[1], strict=True))
    depth = dict.fromkeys(part.values(), 0)
    for _ in nodes:
        for a, b in edges:
            depth[part[b]] = max(depth[part[b]], depth[part[a]] + (part[a] != part[b]))
    return {node: depth[part[node]] for node in nodes}


def arrows(clause, head):
    """The order that a clause asks for: its heads after its other cells, and on a cycle with one another."""
    return {(a, b) for a in clause for b in head if a != b}


class Network:
    """The Bayesian network of a story, with the cells that the `asked` sentences need."""

    def __init__(self, story, asked, discover):
        self.ranges = story.ranges
        self.axioms = [lp.parse(text) for text in story.assumed]
        self.rules = [s for s in self.axioms if s.op == "forall"]
        self.observed = [lp.parse(text) for text in story.observed]
        self.rows = [(self.read(s), p, self.read(given)) for s, p, given in story.rows]
        self.news = [(lp.parse(s), p, lp.parse("true")) for s, p in story.news]
        self.beliefs = self.rows + self.news
        self.considered = [lp.parse(text) for text in story.considered]
        self.choose_variables(asked, discover)

    @staticmethod
    def read(text):
        return lp.parse(f"forall x. {text}" if "(x)" in text else text)

    def instances(self, s):
        return self.names if s.op == "forall" else [None]

    # 2. Variables

    def choose_variables(self, asked, discover):
        stated = self.axioms + [s for subject, _, given in self.beliefs for s in (subject, given)]
        events = self.observed + self.considered + asked
        self.laws = {cell for s in events for cell in cells(s) if is_law(cell)}
        ground = {cell for s in stated + events for cell in cells(s, "x") if isinstance(cell, tuple)}
        self.predicates = sorted({atom[0] for atom in ground if len(atom) == 2})
        self.names = sorted({name for atom in ground for name in atom[1:]} - {"x"})
        self.ground = [atom for atom in sorted(ground) if len(atom) == 1] + list(self.ranges)
        self.ground += itertools.product(self.predicates, self.names)
        self.rated, self.spikes = [], set()
        if discover:
            self.add_rates_and_spikes(stated)

    def add_rates_and_spikes(self, stated):
        groups = [symbols(s) for s in self.axioms + self.observed + self.considered]
        groups += [symbols(subject, given) for subject, _, given in self.beliefs]
        shared = {pair for group in groups for pair in itertools.permutations(group, 2)}
        near_evidence = reaches(shared, symbols(*self.observed))
        seen = {cell[0] for s in self.observed for cell in cells(s) if isinstance(cell, tuple)}
        hypotheses = self.laws - {law(rule) for rule in self.rules}
        in_law = {predicate for clause in hypotheses for predicate, _ in clause}
        for predicate in self.predicates:
            if predicate in symbols(*stated):
                has_rate = predicate in near_evidence
            else:
                has_rate = predicate in seen or predicate not in in_law
            self.rated += [predicate] * has_rate

        forced = symbols(*(atom for rule in self.rules for atom in heads(rule)), *(s for s, _, _ in self.beliefs))
        spiked = (set(self.rated) - forced) | in_law
        self.spikes = {frozenset([(predicate, sign)]) for predicate in spiked for sign in (True, False)}
        self.laws |= self.spikes | {frozenset([literal]) for clause in hypotheses for literal in clause}

    # 3. Weights

    def weight(self, cell, world, rates):
        """The weight of a cell's value in a world, at each of the rates."""
        if cell in self.ranges:
            return 1.0
        if is_law(cell):
            complexity = 1 + 12 * len(cell)  # 13 for one literal, and 12 for each further one
            odds = 2 ** (-complexity / TEMPER)
            if cell in self.spikes:
                odds /= 1 - odds
            return odds if world[cell] else 1.0
        p = rates.get(cell[0], 0.5)
        for subject, stated, given in self.rows:
            x = cell[-1] if subject.op == "forall" else None
            if cells(subject, x) == {cell} and value(given, world, x):
                p = stated
        return p if world[cell] else 1 - p

    # 4. Clauses

    def allows(self, world, x):
        """Whether the individual x obeys the rules, and the laws that the world adopts."""
        obeyed = [value(rule, world, x) for rule in self.rules]
        obeyed += [~world[clause] | self.obeys(clause, world, x) for clause in self.laws]
        return reduce(np.logical_and, obeyed, True)

    @staticmethod
    def obeys(clause, world, x):
        return reduce(np.logical_or, [world[predicate, x] == sign for predicate, sign in clause])

    def worlds(self):
        """Every way to meet all the clauses, as a column of values for each cell."""
        variables = [*self.laws, *self.ground]
        grid = np.meshgrid(*(self.ranges.get(cell, [False, True]) for cell in variables))
        world = {cell: column.ravel() for cell, column in zip(variables, grid, strict=True)}
        met = [value(s, world) for s in self.axioms if s not in self.rules]
        met += [self.allows(world, name) for name in self.names]

        someone, witnessed = False, {clause: world[clause] for clause in self.laws}
        for kind in itertools.product([False, True], repeat=len(self.predicates)):
            wider = world | {(predicate, "x"): held for predicate, held in zip(self.predicates, kind, strict=True)}
            allowed = self.allows(wider, "x")
            someone = someone | allowed
            for clause in self.laws:
                witnessed[clause] = witnessed[clause] | (allowed & np.logical_not(self.obeys(clause, wider, "x")))
        possible = reduce(np.logical_and, [*met, someone, *witnessed.values()], np.full(grid[0].size, True))
        if not possible.any():
            raise Impossible
        return [{cell: world[cell][row] for cell in variables} for row in np.flatnonzero(possible)]

    # 5. Order

    def strata(self):
        """The cells, grouped by the time at which they come."""
        by_beliefs, by_axioms, by_laws = set(), set(), set()
        for subject, _, given in self.beliefs:
            for x in self.instances(subject):
                by_beliefs |= arrows(cells(given, x) | cells(subject, x), cells(subject, x))
        for s in self.axioms:
            for x in self.instances(s):
                by_axioms |= arrows(cells(s, x), {cell for atom in heads(s) for cell in cells(atom, x)})
        for clause, x in itertools.product(self.laws, self.names):
            atoms = [(predicate, x) for predicate, _ in clause]
            by_laws |= arrows(atoms, [(predicate, x) for predicate, sign in clause if sign] or atoms)
        edges = set()
        for weaker in (by_beliefs, by_axioms, by_laws):
            edges |= {(a, b) for a, b in weaker if a not in reaches(edges, [b])}
        time = {cell: (2, depth) for cell, depth in depths(self.ground, edges).items()}

        leads = {edge for s in self.axioms for edge in arrows(symbols(s), symbols(*heads(s)))}
        leads |= {edge for subject, _, given in self.beliefs for edge in arrows(symbols(given), symbols(subject))}
        chains = depths(sorted({*self.predicates, *itertools.chain(*leads)}), leads)
        for clause in self.laws:
            depth = max(chains[predicate] for predicate, _ in clause)
            time[clause] = (0, depth) if clause in self.spikes else (1, len(clause), depth)
        return [[cell for cell in time if time[cell] == now] for now in sorted(set(time.values()))]

    def draw(self, worlds, strata, rates, so_far):
        """Each world with its probability, drawing each stratum from the values that some world still has."""
        if not strata:
            yield worlds[0], so_far
            return
        branches = {}
        for world in worlds:
            branches.setdefault(tuple(world[cell] for cell in strata[0]), []).append(world)
        weights = [
            reduce(operator.mul, (self.weight(cell, branch[0], rates) for cell in strata[0]))
            for branch in branches.values()
        ]
        share = so_far / sum(weights)
        for branch, weight in zip(branches.values(), weights, strict=True):
            yield from self.draw(branch, strata[1:], rates, share * weight)

    # 6. Beliefs

    def prior(self):
        """The worlds, as a column for each cell, and their probabilities with the rates integrated out."""
        nodes = np.meshgrid(*[(NODES + 1) / 2] * len(self.rated), indexing="ij", sparse=True)
        measure = reduce(np.multiply.outer, [NODE_WEIGHTS / 2] * len(self.rated), 1.0)
        drawn = self.draw(self.worlds(), self.strata(), dict(zip(self.rated, nodes, strict=True)), measure)
        rows = [(world, np.sum(p)) for world, p in drawn]
        world = {cell: np.array([row[cell] for row, _ in rows]) for cell in [*self.laws, *self.ground]}
        targets = [(value(subject, world), stated) for subject, stated, _ in self.news]
        return world, project(np.array([p for _, p in rows]), targets)


def project(p, targets):
    """The nearest distribution that gives each event its target, by iterative proportional fitting."""
    for _ in range(500):
        if all(abs(p[event].sum() - target) < 1e-13 for event, target in targets):
            return p
        for event, target in targets:
            if event.all() or not event.any():
                raise Impossible
            p = np.where(event, p * target / p[event].sum(), p * (1 - target) / p[~event].sum())
    raise Impossible


def posterior(story, asked, given, discover):
    """The worlds that the evidence leaves, and their probabilities."""
    network = Network(story, [*asked, given], discover)
    world, p = network.prior()
    for evidence in [*network.observed, given]:
        p = p * value(evidence, world)
    if not p.any():
        raise Impossible
    return {cell: column[p > 0] for cell, column in world.items()}, p[p > 0] / p.sum()


def prob(story, question, given="true", discover=True):
    """The probability of a question. Raises `Impossible`."""
    question, given = lp.parse(question), lp.parse(given)
    world, p = posterior(story, [question], given, discover)
    settled = {cell: world[cell][0] for cell in cells(question) if is_law(cell) and len(set(world[cell])) == 1}
    if settled and len(leaves(question)) > len(settled):
        # What is proved or refuted is only a truth value, and brings no hypotheses in.
        world, p = posterior(story, [s for s in leaves(question) if cells(s).isdisjoint(settled)], given, discover)
    return float(np.sum(p * value(question, world | settled)))
