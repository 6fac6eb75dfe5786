"""`logicprob prove`."""

from pathlib import Path

import click

from logicprob import proving
from logicprob.errors import LimitExceeded, LogicprobError
from logicprob.proving.outlook import FACTOR
from logicprob.proving.tptp import Unsupported


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--seconds", type=click.FloatRange(min=0), default=10, show_default=True, help="Processor time to use.")
@click.option("--model", type=click.Path(path_type=Path), help="Be guided by this model from `logicprob train`.")
def prove(file: Path, seconds: float, model: Path | None) -> None:
    """Prove the TPTP or DIMACS problem in FILE.

    Prints its SZS status, and any proof or finite model once it has been checked.
    """
    guide = None if model is None else proving.Model.load(model)
    name = " ".join(file.stem.split())
    try:
        result, structure = proving.prove_or_refute(proving.read_problem(file), seconds, guide)
    except LogicprobError as error:  # programs that run provers look for a status, whatever happens
        statuses = {Unsupported: "Inappropriate", LimitExceeded: "Inappropriate", proving.InvalidProof: "Error"}
        click.echo(f"% SZS status {statuses.get(type(error), 'InputError')} for {name}")
        raise
    click.echo(f"% SZS status {result.status} for {name}")
    if result.proof is not None:
        click.echo(f"% SZS output start CNFRefutation for {name}\n{result.proof}")
        click.echo(f"% SZS output end CNFRefutation for {name}")
    if structure is not None:
        click.echo(f"% SZS output start FiniteModel for {name}\n{structure}\n% SZS output end FiniteModel for {name}")
    click.echo(f"% {result.inferences:,} inferences in {result.seconds:.2f} s")
    if result.chance is not None:
        shown = f"{max(result.chance, 0.001):.2g}"
        click.echo(f"% Probability of a proof within {FACTOR * seconds:g} s: {shown}")
    elif guide is not None and result.status == "Timeout":
        click.echo("% No probability of a proof: the model has seen too few searches like this one")
