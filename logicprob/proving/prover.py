"""The prover, as users call it."""

from dataclasses import replace
from math import inf
from os import PathLike

from logicprob.errors import ArgumentError, LogicprobError
from logicprob.proving.attempts import Attempt, Result
from logicprob.proving.depth import deep_terms
from logicprob.proving.dimacs import read_dimacs
from logicprob.proving.guidance import Guided
from logicprob.proving.models import Model
from logicprob.proving.problems import Problem
from logicprob.proving.queues import Queues
from logicprob.proving.tptp import read_tptp
from logicprob.syntax.files import as_path


def read_problem(path: str | PathLike[str]) -> Problem:
    """A DIMACS file if the name ends in .cnf or .dimacs, and otherwise a TPTP file."""
    path = as_path(path)
    if path.suffix.lower() not in (".cnf", ".dimacs"):
        return read_tptp(path)
    return Problem(read_dimacs(path))


def prove(
    problem: Problem, seconds: float | None = 10, inferences: int | None = None, model: Model | None = None
) -> Result:
    """Search for up to `seconds` of processor time and up to `inferences` inferences. None is no limit."""
    if not isinstance(problem, Problem):
        raise ArgumentError.of("problem", "a Problem", problem, "read_problem reads one from a file")
    limits = inf if seconds is None else seconds, inf if inferences is None else inferences
    if not all(limit >= 0 for limit in limits):
        raise LogicprobError(f"a budget is a number from 0 up, not {seconds if limits[1] >= 0 else inferences}")
    with deep_terms():
        attempt = Attempt(problem)
        if model is None or attempt.propositional:
            return attempt.run(Queues(attempt.inputs), *limits)
        queues = Guided(attempt.inputs, attempt.signature, model)
        result = attempt.run(queues, *limits)
    if result.status in ("Timeout", "ResourceOut") and model.outlook is not None:
        return replace(result, chance=model.outlook.chance(queues.signs()))
    return result
