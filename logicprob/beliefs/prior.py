"""The prior's settings, and the weight that they give to each leaf."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files
from itertools import product
from math import exp, inf, log
from os import PathLike
from os.path import isfile
from pathlib import Path
from typing import Any, NamedTuple

from logicprob.beliefs.diagrams import ZERO, log_sum
from logicprob.errors import LogicprobError
from logicprob.logic.clauses import Symbol, symbol
from logicprob.logic.constraints import is_identity
from logicprob.logic.grounding import Grounding
from logicprob.logic.identity import as_attribute, values_by_term
from logicprob.logic.lemmas import claim
from logicprob.syntax.complexity import shared_size
from logicprob.syntax.files import read_text
from logicprob.syntax.trees import Sentence, Term

BUILT_IN = ("default", "paper")


@dataclass(frozen=True)
class Prior:
    """priors/default.toml explains each setting."""

    objective: str
    temper: float
    identity_bits: float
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
    return Prior(**_built_in("default") | settings)


@cache
def _built_in(name: str) -> dict[str, Any]:
    return tomllib.loads(files("logicprob.priors").joinpath(f"{name}.toml").read_text(encoding="utf-8"))


class Forecast(NamedTuple):
    """A learned distribution for a term: these chances, and the `rest` shared out as the prior would."""

    term: Term
    chances: tuple[tuple[int, float], ...] = ()
    rest: float = 1.0

    def log_chance(self, value: int) -> float:
        own = dict(self.chances).get(value)
        return log_sum(log(own) if own else ZERO, log(self.rest) + log_share(value))

    def only(self, value: int) -> "Forecast":
        """Enough for a term that is known to have this value."""
        return self._replace(chances=tuple(pair for pair in self.chances if pair[0] == value))


class Boost(NamedTuple):
    """Log factors on the odds of some values, for one term or else for any term of a function.

    If red were green, a mix of the two would be no surprise. That is no reason to think so: the odds that two
    of the values are one thing are lowered by all the `surprise` that it could explain.
    """

    subject: Term | Symbol
    factors: tuple[tuple[Term, float], ...]
    surprise: float = 0.0
    numbers: tuple[tuple[int, int], ...] = ()  # each numeral that was seen, and how often


class Leanings(NamedTuple):
    """Where discovery moves the coins: predicates' log odds, terms' values, and a floor for some hypotheses."""

    rates: tuple[tuple[Symbol, float], ...] = ()
    forecasts: tuple[Forecast, ...] = ()
    credits: tuple[tuple[Sentence, float], ...] = ()
    trials: tuple[tuple[Sentence, float], ...] = ()  # a floor if it is above even odds, and otherwise a ceiling
    boosts: tuple[Boost, ...] = ()


def log_odds(grounding: Grounding, prior: Prior, leanings: Leanings) -> dict[Sentence, float]:
    """The odds of each leaf where logic leaves it free. Those left out are even.

    Ψ = Σ weight · log P over the cases is greatest where P is the weights, normalised. A case weighs the
    product of its hypotheses' weights, so that maximum is each hypothesis adopted at odds of its weight.
    """
    odds = dict.fromkeys(grounding.aliases, prior.log_identity)
    for hypothesis in grounding.hypotheses:
        weight = prior.log_weight(shared_size(hypothesis))
        odds[hypothesis] = weight if claim(hypothesis) is hypothesis else -weight
    odds |= {leaf: max(odds[leaf], credit) for leaf, credit in leanings.credits if leaf in odds}
    odds |= {leaf: (max if tried > 0 else min)(odds.get(leaf, 0), tried) for leaf, tried in leanings.trials}
    rates, forecasts = dict(leanings.rates), {forecast.term: forecast for forecast in leanings.forecasts}
    odds |= {atom: rates[symbol(atom)] for atom in grounding.atoms if atom.op == "atom" and symbol(atom) in rates}
    for term, values in values_by_term(grounding.atoms).items():
        forecast = forecasts.get(term, Forecast(term))
        shares = [forecast.log_chance(atom.args[1].name) for atom in values]
        # Odds against "none of these", so that each value keeps its share however many are in view.
        none = log(max(1 - sum(map(exp, shares)), 1e-15))
        odds |= {atom: share - none for atom, share in zip(values, shares, strict=True)}
    for atom, change in _boosted(grounding.atoms, leanings.boosts) if leanings.boosts else ():
        odds[atom] = odds.get(atom, 0) + change
    return odds


def _boosted(atoms: list[Sentence], boosts: tuple[Boost, ...]) -> Iterator[tuple[Sentence, float]]:
    factors = {boost.subject: dict(boost.factors) for boost in boosts}
    numbers: dict[object, tuple[tuple[int, int], ...]] = {boost.subject: boost.numbers for boost in boosts}
    for atom in atoms:
        if (attribute := as_attribute(atom)) is not None:
            term, value = attribute
            yield atom, factors.get(term, factors.get(symbol(term), {})).get(value, 0)
        elif is_identity(atom):
            yield atom, -sum(b.surprise for b in boosts if b.surprise and factors[b.subject].keys() >= set(atom.args))
        elif atom.name == "<" and any(side.op == "numeral" for side in atom.args):
            yield atom, _log_odds_of_order(atom.args, numbers)


def _log_odds_of_order(terms: tuple[Term, ...], numbers: Mapping[object, tuple[tuple[int, int], ...]]) -> float:
    """By Laplace's rule, from how often the values that were seen would have made it true."""
    sides = [((t.name, 1),) if t.op == "numeral" else numbers.get(symbol(t), ()) for t in terms]
    true, false = (sum(m * n for (a, m), (b, n) in product(*sides) if (a < b) == truth) for truth in (True, False))
    return log((true + 1) / (false + 1))


def log_share(value: int) -> float:
    """A numeral's share of one unit: 1/(d(d + 1)) goes to those of d digits, equally."""
    digits = len(str(value))
    return -log(digits * (digits + 1)) - log(10 if digits == 1 else 9 * 10 ** (digits - 1))
