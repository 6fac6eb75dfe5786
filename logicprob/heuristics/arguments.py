"""The one idea: a quantity and a set of arguments give an estimate."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, Protocol, TypeVar, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from logicprob.errors import LogicprobError
from logicprob.solvers.problem import Array


@dataclass(frozen=True)
class Argument:
    """A reason to doubt some presumption of independence. A quantity ignores the kinds that do not bear on it."""


@dataclass(frozen=True)
class Everything(Argument):
    """Track every correlation that can be tracked."""


@dataclass(frozen=True, init=False)
class Track(Argument):
    """Track how these wires of a circuit are correlated."""

    wires: tuple[Any, ...]

    def __init__(self, *wires: Any) -> None:
        object.__setattr__(self, "wires", wires)


@dataclass(frozen=True)
class Covariances(Argument):
    """Track every covariance, and presume that the wires are jointly Gaussian (D.3)."""


@dataclass(frozen=True)
class Order(Argument):
    """Track all cumulants up to this order."""

    order: int

    def __post_init__(self) -> None:
        require_whole(self.order, 1, "an order")


A = TypeVar("A", bound=Argument)
Arguments = frozenset[Argument]


@runtime_checkable
class Quantity(Protocol):
    def estimate(self, arguments: Arguments) -> Any: ...


def of_kind(arguments: Arguments, kind: type[A]) -> list[A]:
    """In an order that is the same in every run."""
    return sorted((argument for argument in arguments if isinstance(argument, kind)), key=repr)


def highest_order(arguments: Arguments) -> int:
    return max([2 if Covariances() in arguments else 1, *(each.order for each in of_kind(arguments, Order))])


def require_whole(value: object, least: int, what: str) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise LogicprobError(f"{what} must be a whole number from {least} up, not {value!r}")


def real_array(values: ArrayLike, what: str) -> Array:
    try:
        array: Array = np.asarray(values).astype(float, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        raise LogicprobError(f"{what} must be an array of real numbers") from None
    if not np.isfinite(array).all():
        raise LogicprobError(f"{what} must hold finite numbers only")
    return array
