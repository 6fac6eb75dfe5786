"""The convex problem behind both the prior and the update."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Cells:
    """Affine functions of the matrix: `coefficients @ X.ravel() + offsets`, with sparse coefficients."""

    coefficients: Any
    offsets: Array

    def at(self, matrix: Array) -> Array:
        values: Array = self.coefficients @ matrix.ravel() + self.offsets
        return values


@dataclass(frozen=True)
class Scoring:
    """The reward Σ weights · log(cells), where `zeros` must vanish.

    `start` is a positive definite matrix that meets every constraint and makes every cell positive.
    """

    cells: Cells
    weights: Array
    zeros: Cells
    start: Array


@dataclass(frozen=True)
class Problem:
    """Over symmetric X with lower ≤ X ≤ upper, minimise tr(linear · X) − logdet X − the scoring.

    An entry is fixed where its bounds meet. Without a scoring, `linear` is positive definite and the
    diagonal is fixed; any other entry may then leave its bounds at `penalty` a unit. That changes nothing
    where they can be met with room to spare, and gives the nearest answer where they cannot.
    With a scoring, the cells do the bounding, and each entry is either fixed or unbounded.
    """

    linear: Array
    lower: Array
    upper: Array
    penalty: float = 1e3
    scoring: Scoring | None = None
    unbounded: Array | None = None  # the inverse of `linear`, if it is at hand


Solver = Callable[[Problem], Array]
