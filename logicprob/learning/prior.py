"""The prior's settings: the numbers that shape every probability."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files
from math import exp, inf, log, log1p
from os import PathLike
from os.path import isfile
from pathlib import Path
from typing import Any, NamedTuple

from logicprob.errors import LogicprobError
from logicprob.syntax.files import read_text
from logicprob.syntax.trees import Term

BUILT_IN = ("default", "paper")


@dataclass(frozen=True)
class Prior:
    """priors/default.toml explains each setting."""

    objective: str
    temper: float
    identity_bits: float
    listed_share: float
    exceptions: float
    law_bits: float
    novelty: float
    doubt: float
    entropy: float

    @property
    def log_identity(self) -> float:
        return -self.identity_bits * log(2)

    def log_weight(self, complexity: int) -> float:
        return -complexity * log(2) / self.temper


def load_prior(name: str | PathLike[str] | Mapping[str, Any]) -> Prior:
    if isinstance(name, str) and name in BUILT_IN:
        settings = _built_in(name)
    elif isinstance(name, Mapping):
        settings, name = dict(name.items()), "prior"
    elif isinstance(name, str | PathLike) and isfile(name):
        try:
            settings = tomllib.loads(read_text(Path(name)))
        except tomllib.TOMLDecodeError as error:
            raise LogicprobError(f"{name} is not TOML: {error}") from None
    else:
        raise LogicprobError(f"prior must be {', '.join(BUILT_IN)} or the path of a TOML file, not {str(name)!r}")
    known = [setting.name for setting in fields(Prior)]
    for key, value in settings.items():
        if key not in known:
            raise LogicprobError(f"{name}: unknown setting {key!r}; the settings are {', '.join(known)}")
        if key == "objective" and value not in ("cases", "pairs"):
            raise LogicprobError(f'{name}: objective must be "cases" or "pairs", not {value!r}')
        if key != "objective" and (type(value) not in (int, float) or not 0 < value < inf):
            raise LogicprobError(f"{name}: {key} must be a positive number, not {value!r}")
        if key in ("exceptions", "doubt") and value >= 1:
            raise LogicprobError(f"{name}: {key} must be a probability below 1, not {value!r}")
    return Prior(**_built_in("default") | settings)


@cache
def _built_in(name: str) -> dict[str, Any]:
    return tomllib.loads(files("logicprob.priors").joinpath(f"{name}.toml").read_text(encoding="utf-8"))


class Forecast(NamedTuple):
    """A learned distribution for a term: these chances, and the `rest` shared out as the prior would."""

    chances: Mapping[Term, float] = {}
    rest: float = 1.0


def log_share(value: int) -> float:
    """A numeral's share of one unit: 1/(d(d + 1)) goes to those of d digits, equally."""
    digits = len(str(value))
    return -log(digits * (digits + 1)) - log(10 if digits == 1 else 9 * 10 ** (digits - 1))


def log_sum(a: float, b: float) -> float:
    a, b = (a, b) if a > b else (b, a)
    return a if b == -inf else a + log1p(exp(b - a))
