"""The train-prove loop: prove some problems, learn from the proofs, and prove more with what was learned."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import ceil
from random import Random
from typing import Any, NamedTuple

from joblib import Parallel, delayed

from logicprob.errors import LogicprobError
from logicprob.proving.experience import Lesson, experience
from logicprob.proving.fitting import fit
from logicprob.proving.models import Model, lightgbm
from logicprob.proving.outlook import Course, fit_outlook
from logicprob.proving.problems import Problem
from logicprob.proving.watchlists import CHOICES

_FIRST_ROUND = (0, 0.15, 0.4, 0.7, 1)  # it learns as it goes, so that few searches are unguided
_LATER_ROUNDS = (0, 0.5, 1)
_KEPT = 3  # proofs of one problem


class Progress(NamedTuple):
    """The state after a batch, in which `proved` of `tried` problems were proved."""

    round: int
    tried: int
    proved: int
    lessons: dict[int, list[Lesson]]
    model: Model | None


def training(
    problems: Sequence[Problem],
    seconds: float = 1,
    rounds: int = 2,
    watchlists: int = 32,
    choice: str = "mean",
    jobs: int | None = None,
) -> Iterator[Progress]:
    """Try each problem once a round, in batches that go through joblib. Every batch ends with a new model."""
    if choice not in CHOICES:
        raise LogicprobError(f"choice must be one of {', '.join(CHOICES)}, not {choice!r}")
    if not seconds > 0 or rounds < 1 or watchlists < 0:
        raise LogicprobError("seconds and rounds must be above 0, and watchlists at least 0")
    lightgbm()
    order = Random(0).sample(range(len(problems)), len(problems))
    lessons: dict[int, list[Lesson]] = {}
    unseen: list[Course] = []  # guided searches on problems that the model had not met
    model = None
    for number in range(1, rounds + 1):
        for start, end in pairwise(_FIRST_ROUND if number == 1 else _LATER_ROUNDS):
            if not (batch := order[ceil(start * len(order)) : ceil(end * len(order))]):
                continue
            found = Parallel(n_jobs=jobs)(delayed(experience)(problems[index], seconds, model) for index in batch)
            for index, (course, lesson) in zip(batch, found, strict=True):
                if lesson is not None:
                    lessons[index] = [*lessons.get(index, []), lesson][-_KEPT:]
                if number == 1:
                    unseen.append(course)
            if lessons:
                model = replace(fit(lessons, watchlists, choice), outlook=fit_outlook(unseen))
            yield Progress(number, len(batch), sum(course.proved for course, _ in found), lessons, model)
    if model is None:
        raise LogicprobError("no search found a proof to learn from; allow more seconds, or add easier problems")


def train(problems: Sequence[Problem], **options: Any) -> Model:
    """The last model of `training`, which takes the same options."""
    *_, last = training(problems, **options)
    assert last.model is not None
    return last.model
