"""The arguments of `Reasoner`, checked."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from typing import Any

from logicprob.errors import LogicprobError
from logicprob.inference.queries import Level
from logicprob.learning.prior import BUILT_IN, Prior, load_prior
from logicprob.logic.theories import Theory, load_theory
from logicprob.solvers import SOLVERS

PriorLike = str | PathLike[str] | Mapping[str, Any]
TheoryLike = str | PathLike[str] | Sequence[str] | None


@dataclass(frozen=True)
class Settings:
    prior: Prior
    theory: Theory
    level: Level
    solver: str
    discover: bool
    memory: int | None

    @classmethod
    def read(
        cls, prior: PriorLike, theory: TheoryLike, level: Level, solver: str, discover: bool, memory: int | None
    ) -> "Settings":
        if level not in ("auto", "exact") and (type(level) is not int or level < 1):
            raise LogicprobError(f'level must be "auto", "exact" or a whole number from 1 up, not {level!r}')
        if not isinstance(solver, str) or solver not in SOLVERS:
            raise LogicprobError(f"solver must be {' or '.join(SOLVERS)}, not {solver!r}")
        if not isinstance(discover, bool):
            raise LogicprobError(f"discover must be true or false, not {discover!r}")
        if memory is not None and (type(memory) is not int or memory < 0):
            raise LogicprobError(f"memory must be a whole number of observations, or none, not {memory!r}")
        return cls(load_prior(prior), load_theory(theory), level, solver, discover, memory)

    def arguments(self) -> dict[str, Any]:
        """With what files held in place of their names, so that these alone give the same settings again."""
        prior = self.prior
        return {
            "prior": next((name for name in BUILT_IN if load_prior(name) == prior), asdict(prior)),
            "theory": self.theory.source,
            "level": self.level,
            "solver": self.solver,
            "discover": self.discover,
            "memory": self.memory,
        }
