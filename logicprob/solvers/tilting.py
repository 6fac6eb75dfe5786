"""The distribution of least divergence in which some scores average zero, or at least zero.

It is the old one times exp(tilt · scores), where the tilt minimises the log of the total weight.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from logicprob.solvers import trellis
from logicprob.solvers.linalg import cholesky, inverse, logdet, logdet_hessian, solve_definite, symmetric
from logicprob.solvers.problem import Array
from logicprob.solvers.trellis import Scored

Mask = NDArray[np.bool_]

MAX_STEPS = 150
_TOLERANCE, _ENOUGH = 1e-11, 1e-7  # on each average, as a share of the score's average size
_FIRST_STRIDE, _DIVERGED = 3.0, 5000.0
_RIDGE = 5e-6


class Slope(NamedTuple):
    value: float
    gradient: Array
    size: Array  # what each entry of the gradient is small against
    hessian: Callable[[], Array]


Objective = Callable[[Array], Slope | None]  # None outside its domain


class Fit(NamedTuple):
    """Without `room`, the averages can be met only by taking some worlds' weight to zero."""

    tilt: Array
    room: bool


def log_total(layers: Sequence[Scored], count: int, fixed: int = 0) -> Objective:
    """The first `fixed` layers keep their distribution, and only the rest are tilted, given them."""
    before, _ = trellis.flows(layers[:fixed], trellis.choices(layers, np.zeros(count))[1], np.ones(1))
    start = np.bincount(layers[fixed - 1].layer.next.ravel(), before[-1].ravel()) if fixed else np.ones(1)
    settled, settled_size = trellis.means(layers, before, count)
    free = layers[fixed:]

    def slope(tilt: Array) -> Slope:
        totals, chosen = trellis.choices(free, tilt)
        passing, _ = trellis.flows(free, chosen, start.astype(float))
        mean, size = trellis.means(free, passing, count)

        def hessian() -> Array:
            second, first = trellis.products(free, chosen, passing, count)
            second -= (first.T * start) @ first
            return second

        return Slope(float(start @ totals + settled @ tilt), mean + settled, size + settled_size, hessian)

    return slope


class Agreement:
    """Ties regions together through one positive definite matrix, whose logdet stands for their joint entropy.

    The last scores are each tied to one entry. A further unknown for each row then fixes the diagonal at 1.
    """

    def __init__(self, regions: Objective, count: int, entries: Sequence[tuple[int, int]], size: int) -> None:
        self.regions, self.count, self.size = regions, count, size
        self.first = count - len(entries)
        self.weight = max(1, len(entries) / size / 2)  # about as much as the regions have together, for each row
        distinct, self.entry = np.unique(
            [*entries, *zip(range(size), range(size), strict=True)], axis=0, return_inverse=True
        )
        self.entries = tuple(distinct.T)

    def factor(self, tilt: Array) -> Array | None:
        return cholesky(
            np.eye(self.size)
            + symmetric(self.size, self.entries, np.bincount(self.entry, tilt[self.first :]) / self.weight)
        )

    def matrix(self, tilt: Array) -> Array:
        factor = self.factor(tilt)
        assert factor is not None
        return inverse(factor)

    def __call__(self, tilt: Array) -> Slope | None:
        factor, local = self.factor(tilt), self.regions(tilt[: self.count])
        if factor is None or local is None:
            return None
        matrix, tied = inverse(factor), slice(self.first, None)
        gradient = np.append(local.gradient, np.full(self.size, 1 + _RIDGE))
        gradient[tied] -= matrix[self.entries][self.entry]

        def hessian() -> Array:
            whole = np.pad(local.hessian(), (0, self.size))
            whole[tied, tied] += (logdet_hessian(matrix, self.entries) / self.weight)[self.entry][:, self.entry]
            return whole

        value = local.value - self.weight * logdet(factor) / 2 + (1 + _RIDGE) * tilt[self.count :].sum()
        return Slope(value, gradient, np.append(local.size, np.ones(self.size)), hessian)


def minimise(
    objective: Objective, one_sided: Mask, tolerance: float = _TOLERANCE, steps: int = MAX_STEPS
) -> Fit | None:
    """Newton's method, with the `one_sided` entries kept from going negative. None if there is no minimum."""
    tilt, stride = np.zeros(len(one_sided)), _FIRST_STRIDE
    here, last = objective(tilt), 0.0
    assert here is not None
    for _ in range(steps):
        if _error(here, tilt, one_sided) < tolerance or np.abs(tilt).max() > _DIVERGED:
            break
        step = _step(here, tilt, one_sided, tolerance / 100)
        longest = np.abs(step).max()
        step *= min(1, stride / max(longest, 1e-300))
        for halvings in range(30):
            moved = tilt + step / 2**halvings
            moved[one_sided] = np.maximum(moved[one_sided], 0)
            there = objective(moved)
            # What a rare condition gains is lost in rounding, so a short step that does no visible harm is taken.
            slack = 1e-13 * (1 + abs(here.value)) if np.abs(moved - tilt).max() <= 1.5 else 0
            if there is not None and there.value <= here.value + 1e-4 * here.gradient @ (moved - tilt) + slack:
                break
        else:
            break
        stride = 2 * stride if longest > stride and not halvings else stride
        tilt, here, last = moved, there, float(np.abs(moved - tilt).max())
    # Near an ordinary minimum the steps shrink fast. Towards one at infinity they do not.
    return Fit(tilt, last < 0.05) if _error(here, tilt, one_sided) < max(_ENOUGH, tolerance) else None


def _error(here: Slope, tilt: Array, one_sided: Mask) -> float:
    unmet = np.where(one_sided & (tilt == 0), np.minimum(here.gradient, 0), here.gradient)
    return float((np.abs(unmet) / np.maximum(here.size, 1e-300)).max(initial=0))


def _step(here: Slope, tilt: Array, one_sided: Mask, damping: float) -> Array:
    """Entries that would go negative are pinned at zero, and the others solved for again."""
    hessian = here.hessian()
    # Statements often repeat one another, which leaves directions with no curvature.
    np.fill_diagonal(hessian, np.maximum(hessian.diagonal(), 0) * (1 + 10 * damping) + damping * here.size + 1e-300)
    free = ~(one_sided & (tilt == 0) & (here.gradient >= 0))
    step = np.zeros(len(tilt))
    while free.any():
        inner = hessian if free.all() else hessian[free][:, free]
        newton = -solve_definite(inner, (here.gradient + hessian @ step)[free])
        with np.errstate(divide="ignore", invalid="ignore"):
            room = np.where(one_sided[free] & (newton < 0), -(tilt + step)[free] / newton, np.inf)
        if (first := room.min()) >= 1:
            step[free] += newton
            break
        step[free] += first * newton
        pinned = np.flatnonzero(free)[room <= first]
        step[pinned], free[pinned] = -tilt[pinned], False
    return step
