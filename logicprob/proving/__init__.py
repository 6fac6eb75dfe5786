"""Proof search, and belief while it runs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from logicprob.proving.attempts import Result
    from logicprob.proving.checker import InvalidProof, check
    from logicprob.proving.models import Model
    from logicprob.proving.portfolio import prove_or_refute
    from logicprob.proving.problems import Problem
    from logicprob.proving.proofs import Proof
    from logicprob.proving.prover import prove, read_problem
    from logicprob.proving.thinking import think
    from logicprob.proving.training import train

__all__ = [
    "InvalidProof",
    "Model",
    "Problem",
    "Proof",
    "Result",
    "check",
    "prove",
    "prove_or_refute",
    "read_problem",
    "think",
    "train",
]

_HOMES = {
    "InvalidProof": "checker",
    "Model": "models",
    "Problem": "problems",
    "Proof": "proofs",
    "Result": "attempts",
    "check": "checker",
    "prove": "prover",
    "prove_or_refute": "portfolio",
    "read_problem": "prover",
    "think": "thinking",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    """A module is imported when one of its names is first used."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
