"""The chance that an unfinished search would find a proof if it went on.

Proofs are taken to arrive at a rate, per unit of log(inferences), whose logarithm is linear in a few signs of
how the search is going. Fitting a rate lets a search that was cut off count for just as long as it was watched.
"""

from collections.abc import Sequence
from math import exp, expm1, log
from typing import NamedTuple

import numpy as np

FACTOR = 4  # "more search" is this many times as much in all
_MIN_SEARCHES = 10
_RIDGE = 2.0


class Course(NamedTuple):
    """How one search went: its signs at each doubling of the inferences, and where and how it ended."""

    signs: dict[int, list[float]]
    inferences: int
    proved: bool


class Outlook(NamedTuple):
    """Signs are held within the range that was seen, and then weighed."""

    bias: float
    weights: list[float]
    lowest: list[float]
    highest: list[float]

    def chance(self, signs: Sequence[float]) -> float:
        rate = exp(self.bias + float(np.clip(signs, self.lowest, self.highest) @ np.array(self.weights)))
        return min(-expm1(-rate * log(FACTOR)), 0.99)


def fit_outlook(courses: Sequence[Course]) -> Outlook | None:
    """Poisson regression by Newton's method. None if too few searches lasted long enough to learn from."""
    watched = [(course, at) for course in courses for at in course.signs if course.inferences > at]
    if sum(bool(course.signs) for course in courses) < _MIN_SEARCHES or not watched:
        return None
    signs = np.array([course.signs[at] for course, at in watched])
    proved = np.array([course.proved and course.inferences <= FACTOR * at for course, at in watched])
    exposure = np.log([min(FACTOR, course.inferences / at) for course, at in watched])
    centre, scale = signs.mean(axis=0), signs.std(axis=0) + 1e-6
    design = np.column_stack([np.ones(len(signs)), (signs - centre) / scale])
    start = np.zeros(design.shape[1])
    start[0] = log((proved.sum() + 0.5) / (exposure.sum() + 1))
    weights = start.copy()
    for _ in range(100):
        expected = exposure * np.exp(design @ weights)
        gradient = design.T @ (proved - expected) - _RIDGE * (weights - start)
        step = np.linalg.solve(design.T * expected @ design + _RIDGE * np.eye(len(weights)), gradient)
        weights += step / max(1, 2 * np.abs(step).max())
    slopes = weights[1:] / scale
    bias = float(weights[0] - slopes @ centre)
    return Outlook(bias, slopes.tolist(), signs.min(axis=0).tolist(), signs.max(axis=0).tolist())
