"""From a problem to its SZS status: clausify, search within a budget, and check any proof."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise
from time import thread_time

from logicprob.proving.checker import check
from logicprob.proving.clauses import GOAL, Clause
from logicprob.proving.clausify import Clausifier
from logicprob.proving.ordering import rank_symbols
from logicprob.proving.problems import IMPLICIT, Problem
from logicprob.proving.proofs import Proof, Source, proof_of
from logicprob.proving.propositional import SatSearch, is_propositional
from logicprob.proving.queues import Queues
from logicprob.proving.search import Search, without_pure
from logicprob.proving.terms import Signature
from logicprob.syntax.trees import Sentence, Term, all_of, numeral, walk

MAX_WAITING = 3_000_000  # clauses, which take about 3 GB
_MAX_NUMERALS = 100  # that are all told apart; of more, only neighbours are
_COUNTED = 20  # numerals up to this are tied to 0 by successors
_SOURCE_BITS = 400  # axioms beyond these share them, which can only mislead the guidance


@dataclass(frozen=True)
class Result:
    """An SZS `status`, with the checked `proof` if there is one.

    `chance` is there if a model's search ran out: the probability that four times as much would find a proof.
    """

    status: str
    proof: Proof | None
    inferences: int
    seconds: float
    chance: float | None = None


def _numeral_facts(numerals: list[int], successor: bool) -> Iterator[Sentence]:
    """What the language itself says: numerals that are mentioned differ, and S(4) is 5."""
    for pair in combinations(numerals, 2) if len(numerals) <= _MAX_NUMERALS else pairwise(numerals):
        yield ~Sentence("equals", None, tuple(map(numeral, pair)))
    if successor and numerals:
        for value in sorted({*numerals, *range(min(numerals[-1], _COUNTED))} - {0}):
            yield Sentence("equals", None, (Term("apply", "S", (numeral(value - 1),)), numeral(value)))


class Attempt:
    """One search on one problem. To be made and run within `deep_terms`."""

    def __init__(self, problem: Problem) -> None:
        self._started = thread_time()
        self._problem = problem
        self.signature = Signature()
        self.refutation: Clause | None = None
        self.inferences = 0
        nodes = list(walk([*problem.axioms, *problem.conjectures]))
        numerals = sorted(node.name for node in nodes if node.op == "numeral")
        successor = any(node.op == "apply" and node.name == "S" and len(node.args) == 1 for node in nodes)
        # A model of the clauses is one of the problem only if they say all that there is to say of numerals.
        self._faithful = not (successor and numerals) and len(numerals) <= _MAX_NUMERALS
        facts = [Source(fact, IMPLICIT, "axiom") for fact in _numeral_facts(numerals, successor)]
        clausifier = Clausifier(self.signature, {node.name for node in nodes})
        clauses = []
        for number, source in enumerate([*self._sources(), *facts]):
            goal = source.role != "axiom"
            for literals in clausifier.clauses(source.sentence, goal):
                clauses.append(Clause(literals, "input", (), GOAL if goal else 2 << number % _SOURCE_BITS, 0))
                clauses[-1].note = source
        self.inputs = without_pure(clauses)
        self.propositional = is_propositional(self.inputs)
        rank_symbols(self.signature, self.inputs)

    def _sources(self) -> Iterator[Source]:
        problem = self._problem
        if problem.conjectures:
            names = problem.goal_names
            goals = tuple(Source(goal, names.get(goal, "goal"), "conjecture") for goal in problem.conjectures)
            yield Source(~all_of(problem.conjectures), "_and_".join(goal.name for goal in goals), "conjecture", goals)
        for number, axiom in enumerate(problem.axioms, 1):
            role = "negated_conjecture" if axiom in problem.denials else "axiom"
            yield Source(axiom, problem.names.get(axiom, f"axiom{number}"), role)

    def run(self, queues: Queues, seconds: float, inferences: float) -> Result:
        search = SatSearch(self.inputs) if self.propositional else Search(self.inputs, queues)
        status = self._exhaust(search.steps(), queues, self._started + seconds, inferences)
        self.refutation, proof = search.refutation, None
        asked = bool(self._problem.conjectures)
        if self.refutation is not None:
            proof = proof_of(self.refutation)
            check(proof)
            needed = any(source.role == "conjecture" for source in proof.sources())
            status = "Theorem" if needed else "ContradictoryAxioms" if asked else "Unsatisfiable"
        elif status is None:
            saturated = search.complete and self._faithful
            status = "GaveUp" if not saturated else "CounterSatisfiable" if asked else "Satisfiable"
        return Result(status, proof, self.inferences, thread_time() - self._started)

    def _exhaust(self, steps: Iterator[int], queues: Queues, deadline: float, inferences: float) -> str | None:
        """Why the search was stopped, or None if it came to an end."""
        for made in steps:
            self.inferences += made
            if self.inferences > inferences:
                return "ResourceOut"
            if made != 1 or not self.inferences % 32:
                queues.inferences = self.inferences
                if thread_time() > deadline:
                    return "Timeout"
                if queues.added > MAX_WAITING:
                    return "MemoryOut"
        return None
