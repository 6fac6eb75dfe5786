"""From recorded proofs to a model: choose the watchlists, and grow trees that tell useful clauses from useless."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from logicprob.proving.depth import deep_terms
from logicprob.proving.experience import Lesson
from logicprob.proving.features import COUNTS, FIGURES, Matrix
from logicprob.proving.models import Model, lightgbm
from logicprob.proving.terms import Signature
from logicprob.proving.watchlists import Watchlists, choose, read_clause

_CANDIDATES = 128  # proofs to choose watchlists from, and searches to judge them by
_COLUMNS = 400  # of counts, that the final trees may read
_TREES = 200
_USEFUL = 4  # the weight of a useful clause, since passing one over costs far more than giving a useless one
_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.1,
    "num_leaves": 64,
    "min_data_in_leaf": 20,
    "lambda_l2": 5,
    "feature_fraction_bynode": 0.2,
    "max_bin": 31,
    "num_threads": 1,
    "force_col_wise": True,
    "deterministic": True,
    "verbose": -1,
}
Lessons = Mapping[int, Sequence[Lesson]]  # by problem


def _states(lessons: Lessons, watched: Mapping[int, Lesson]) -> list[Matrix]:
    """The proof states that each search went through. Its own proof is hidden, as a new problem has none."""
    signature = Signature()
    watchlists = Watchlists([lesson.proof for lesson in watched.values()], signature)
    return [
        watchlists.replay([read_clause(given, signature) for given in lesson.givens])
        * np.array([owner != problem for owner in watched], np.float32)
        for problem in lessons
        for lesson in lessons[problem]
    ]


def _watched(lessons: Lessons, count: int, choice: str) -> dict[int, Lesson]:
    if not count:
        return {}
    problems = list(lessons)[: max(count, _CANDIDATES)]
    candidates = {problem: lessons[problem][-1] for problem in problems}
    states = _states({problem: [lesson] for problem, lesson in candidates.items()}, candidates)
    chosen = choose(np.array([each.mean(axis=0) for each in states]), count, choice)
    return {problems[position]: candidates[problems[position]] for position in chosen}


def _grow(rows: Any, useful: Any, weights: Any, trees: int) -> Any:
    return lightgbm().train(_SETTINGS, lightgbm().Dataset(rows, useful, weight=weights), trees)


def fit(lessons: Lessons, watchlists: int = 32, choice: str = "mean") -> Model:
    with deep_terms():
        watched = _watched(lessons, watchlists, choice)
        states = _states(lessons, watched)
    flat = [lesson for problem in lessons for lesson in lessons[problem]]
    rows = sparse.vstack([lesson.rows for lesson in flat], format="csr")
    useful = np.concatenate([lesson.useful for lesson in flat])
    weights = np.concatenate([np.full(len(one.useful), len(all_) ** -0.5) for all_ in lessons.values() for one in all_])
    weights[useful] *= _USEFUL
    # A first, rough model finds the columns worth computing during a search.
    gains = _grow(rows, useful, weights, _TREES // 3).feature_importance("gain")[FIGURES : FIGURES + COUNTS]
    columns = sorted(int(column) for column in np.argsort(-gains, kind="stable")[:_COLUMNS] if gains[column] > 0)
    context = [
        sparse.csr_matrix(np.hstack([np.tile(lesson.conjecture, (len(lesson.births), 1)), its_states[lesson.births]]))
        for lesson, its_states in zip(flat, states, strict=True)
    ]
    kept = rows[:, [*range(FIGURES), *(FIGURES + column for column in columns)]]
    trees = _grow(sparse.hstack([kept, sparse.vstack(context)], format="csr"), useful, weights, _TREES)
    return Model(trees.model_to_string(), columns, [lesson.proof for lesson in watched.values()])
