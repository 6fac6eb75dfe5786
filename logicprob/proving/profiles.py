"""How searches go on a family of problems, and what that says of one that has not finished (§5 and §6)."""

import random
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from logicprob.errors import LimitExceeded, LogicprobError
from logicprob.proving.matrix import Search
from logicprob.solvers.problem import Array

Runs = NDArray[np.intp]  # numbers of measured runs

MAX_STEPS = 10_000_000  # for one of the problems measured
CHECKPOINTS = sorted({0, *np.geomspace(1, MAX_STEPS, 200).round().astype(int).tolist()})  # steps, a twelfth apart
_FEW_PEERS = 5
_ROUNDING = 1e-12


def random_problems(
    count: int, clauses: int = 20, literals: int = 3, symbols: int = 4, seed: int = 0
) -> Iterator[list[list[int]]]:
    """Each clause has different symbols, negated on the toss of a coin. The defaults are Horvitz and Klein's."""
    if not 0 < literals <= symbols:
        raise LogicprobError(f"a clause cannot have {literals} different symbols out of {symbols}")
    rng, alphabet = random.Random(seed), range(1, symbols + 1)
    for _ in range(count):
        yield [[rng.choice((s, -s)) for s in rng.sample(alphabet, literals)] for _ in range(clauses)]


class Profile:
    """Runs each of the searches to its end, noting its share at each of the `checkpoints`.

    `verdicts` and `lengths` have each run's result and steps. `beliefs` has, for each run and checkpoint, what
    would be believed of a search that stood as it did.
    """

    def __init__(self, searches: Iterable[Search]) -> None:
        runs = [_measured(search) for search in searches]
        if not runs:
            raise LogicprobError("a profile needs at least one problem")
        verdicts, lengths, ends, trails = zip(*runs, strict=True)
        self.verdicts, self.lengths = np.array(verdicts), np.array(lengths)
        # As if there had been one more claim of each kind, lasting to the end, so that no belief is ever certain.
        self.prior = (sum(verdicts) + 1) / (len(runs) + 2)
        self._refuted_at = np.sort([*np.array(ends)[~self.verdicts], 1.0])

        self.checkpoints = np.array(CHECKPOINTS[: 1 + max(map(len, trails))])
        self.beliefs = np.repeat(self.verdicts[:, None], len(self.checkpoints), axis=1).astype(float)
        self._bands = []
        for column, steps in enumerate(self.checkpoints):
            running = np.flatnonzero(self.lengths > steps)
            shares = np.array([trails[run][column] for run in running])
            edges = _edges(shares)
            places = edges.searchsorted(shares, side="right")
            bands = [running[places == place] for place in range(len(edges) + 1)]
            self._bands.append((edges, bands))
            for place, band in enumerate(bands):
                self.beliefs[band, column] = self._blend(band, shares[places == place])

    def survival(self, share: float) -> float:
        """The chance that a false claim lasts through that share of the paths."""
        if not 0 <= share <= 1:
            raise LogicprobError(f"a share is from 0 to 1, not {share!r}")
        return float(self._survival(np.array(share)))

    def posterior(self, share: float) -> float:
        """The probability of a claim, given only that it has lasted through that share (equation 3)."""
        return self.prior / (self.prior + (1 - self.prior) * self.survival(share))

    def belief(self, search: Search) -> float:
        """The probability of its claim so far, which is 1 or 0 only once it has finished.

        The steps that it took to close its share are evidence too, so it is judged by the runs that stood as it does.
        """
        if search.verdict is not None:
            return float(search.verdict)
        column, band = self.standing(search)
        return float(self._blend(self.bands(column)[band], np.array(search.share)))

    def standing(self, search: Search) -> tuple[int, int]:
        """The last checkpoint that it passed, and the band that its share falls in there."""
        column = int(self.checkpoints.searchsorted(search.steps, side="right")) - 1
        return column, int(self._bands[column][0].searchsorted(search.share, side="right"))

    def bands(self, column: int) -> list[Runs]:
        """The measured runs that were still going at that checkpoint, in bands from the least share up."""
        return self._bands[column][1]

    def _survival(self, shares: Array) -> Array:
        return np.asarray(1 - self._refuted_at.searchsorted(shares - _ROUNDING) / len(self._refuted_at))

    def _blend(self, peers: Runs, shares: Array) -> Array:
        """How the peers turned out. Where they are few, equation 3 takes over."""
        by_share = self.prior / (self.prior + (1 - self.prior) * self._survival(shares))
        return np.asarray((self.verdicts[peers].sum() + _FEW_PEERS * by_share) / (len(peers) + _FEW_PEERS))


def _edges(shares: Array) -> Array:
    """Between bands of about equal size. More runs afford more bands, and more runs in each."""
    bands = max(1, round(len(shares) ** 0.5 / 5))
    edges = np.unique(np.sort(shares)[len(shares) * np.arange(1, bands) // bands])
    return np.asarray(edges[edges > shares.min(initial=1)])


def _measured(search: Search) -> tuple[bool, int, float, list[float]]:
    if not isinstance(search, Search) or search.steps:
        raise LogicprobError("a profile is measured on new searches: pass Search(problem) for each problem")
    trail: list[float] = []
    for steps in CHECKPOINTS:
        if (verdict := search.advance(steps - search.steps)) is not None:
            return verdict, search.steps, search.share, trail
        trail.append(search.share)
    raise LimitExceeded(f"a search took over {MAX_STEPS:,} steps; measure the profile on smaller problems")
