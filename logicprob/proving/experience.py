"""One search, recorded as plain data to learn from: which clauses helped towards the proof, and which did not."""

from math import inf
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from logicprob.proving.attempts import Attempt
from logicprob.proving.clauses import Clause
from logicprob.proving.depth import deep_terms
from logicprob.proving.features import COUNTS, MAX_SIZE, Features, Matrix
from logicprob.proving.guidance import Guided
from logicprob.proving.models import Model, booster
from logicprob.proving.outlook import Course
from logicprob.proving.problems import Problem
from logicprob.proving.proofs import ancestors
from logicprob.proving.queues import Queues
from logicprob.proving.watchlists import Written, write_clause

_TAKEN, _LEFT_WAITING = 250, 100  # useless clauses of each kind that are kept from a search


class Lesson(NamedTuple):
    """A sample of clauses, each with a row of features, a label, and how many had been given when it was made."""

    rows: Any
    useful: NDArray[np.bool_]
    births: list[int]
    conjecture: Matrix
    givens: list[Written]
    proof: list[Written]


class Experience(NamedTuple):
    course: Course
    lesson: Lesson | None


class _Recording(Queues):
    """Notes when each clause was made, and which were given."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.births: dict[Clause, int] = {}
        self.givens: list[Clause] = []

    def add(self, clause: Clause) -> int:
        size = super().add(clause)
        if size <= MAX_SIZE:
            self.births[clause] = len(self.givens)
        return size

    def given(self, clause: Clause) -> None:
        super().given(clause)
        # A larger clause subsumes none that is watched, and may be too deep to pickle.
        if sum(literal.size for literal in clause.literals) <= MAX_SIZE:
            self.givens.append(clause)


class _GuidedRecording(_Recording, Guided):
    pass


def _lesson(attempt: Attempt, refutation: Clause, record: _Recording) -> Lesson | None:
    needed = set(ancestors(refutation))
    sample = [clause for clause in record.births if clause in needed]
    if not sample:
        return None
    proof = [write_clause(clause) for clause in sample]
    for waiting, most in (False, _TAKEN), (True, _LEFT_WAITING):
        useless = [clause for clause in record.births if clause.waiting == waiting and clause not in needed]
        sample += Random(0).sample(useless, min(most, len(useless)))
    features = Features(record, attempt.inputs, range(COUNTS))
    return Lesson(
        rows=sparse.csr_matrix(features.rows(sample)),
        useful=np.arange(len(sample)) < len(proof),
        births=[record.births[clause] for clause in sample],
        conjecture=features.conjecture,
        givens=[write_clause(clause) for clause in record.givens],
        proof=proof,
    )


def experience(problem: Problem, seconds: float, model: Model | None) -> Experience:
    if model is not None:
        booster(model.trees)  # before the clock starts, since the first one in a process imports LightGBM
    with deep_terms():
        attempt = Attempt(problem)
        inputs = attempt.inputs
        record = _Recording(inputs) if model is None else _GuidedRecording(inputs, attempt.signature, model)
        result = attempt.run(record, seconds, inf)
        lesson = None if attempt.refutation is None else _lesson(attempt, attempt.refutation, record)
    signs = record.course if isinstance(record, Guided) else {}
    return Experience(Course(signs, result.inferences, result.proof is not None), lesson)
