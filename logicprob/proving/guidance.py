"""Learned guidance: a model chooses every other given clause, and the usual queues choose the rest."""

from collections.abc import Sequence
from heapq import heappush
from math import log
from statistics import fmean

import numpy as np

from logicprob.proving.clauses import Clause
from logicprob.proving.features import MAX_SIZE, Features
from logicprob.proving.models import Model, booster
from logicprob.proving.queues import Heap, Queues, take
from logicprob.proving.terms import Signature
from logicprob.proving.watchlists import Watchlists

_BATCH = 1024  # clauses scored at once, at most
_FIRST_LOOK = 256  # inferences before the signs are first noted


class Guided(Queues):
    def __init__(self, inputs: Sequence[Clause], signature: Signature, model: Model) -> None:
        super().__init__(inputs)
        self._booster = booster(model.trees)
        self._features = Features(self, inputs, model.columns)
        self._watchlists = Watchlists(model.watchlists, signature)
        self._inputs = len(inputs)
        self._best: Heap = []
        self._unscored: list[Clause] = []
        self._scored = 0
        self._its_turn = True
        self._last = 0.0
        self._chosen: list[float] = []  # the scores of the clauses that the model has given
        self._next_look = _FIRST_LOOK
        self.course: dict[int, list[float]] = {}

    def add(self, clause: Clause) -> int:
        size = super().add(clause)
        if size <= MAX_SIZE:
            self._unscored.append(clause)
            if len(self._unscored) >= _BATCH:
                self._score()
        return size

    def _score(self) -> None:
        clauses = [clause for clause in self._unscored if clause.waiting]
        self._unscored = []
        if not clauses:
            return
        context = np.concatenate([self._features.conjecture, self._watchlists.state])
        rows = np.hstack([self._features.rows(clauses), context[None].repeat(len(clauses), axis=0)])
        scores = self._booster.predict(rows, raw_score=True, num_threads=1).tolist()
        for age, (score, clause) in enumerate(zip(scores, clauses, strict=True), self._scored):
            heappush(self._best, (-score, age, clause))
        self._scored += len(clauses)

    def pop(self) -> Clause | None:
        if self._its_turn:
            self._score()
            if (clause := take(self._best)) is not None:
                self._last = -self._best[0][0] if self._best else self._last
                return clause
        return super().pop()

    def given(self, clause: Clause) -> None:
        if self._its_turn:
            self._chosen.append(self._last)
        else:
            super().given(clause)
        self._its_turn = not self._its_turn
        self._watchlists.advance(clause.literals)
        if self.inferences >= self._next_look:
            self.course[self.inferences] = self.signs()
            self._next_look = 2 * self.inferences

    def signs(self) -> list[float]:
        """How the search is going: its length and breadth, and how good its best clauses have lately looked."""
        lately = fmean(self._chosen[len(self._chosen) // 2 :] or [0])
        return [log(1 + self.inferences), log(1 + self._inputs), log(1 + len(self._chosen)), lately]
