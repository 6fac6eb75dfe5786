"""`logicprob train`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from joblib import parallel_config

from logicprob.errors import LogicprobError
from logicprob.proving import read_problem
from logicprob.proving.training import training
from logicprob.proving.watchlists import CHOICES
from logicprob.syntax.files import check_writable

_POSITIVE = click.FloatRange(min=0, min_open=True)


@contextmanager
def _workers(jobs: int | None, scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        with parallel_config(n_jobs=jobs or -1):
            yield
        return
    try:
        from distributed import Client

        client = Client(scheduler)  # type: ignore[no-untyped-call]
    except ImportError:
        raise LogicprobError("--scheduler needs Dask; install it with pip install distributed") from None
    except (OSError, ValueError) as error:
        raise LogicprobError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
    with client, parallel_config(backend="dask", n_jobs=jobs or -1):
        yield


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", type=click.Path(dir_okay=False, path_type=Path), required=True, help="Write the model here.")
@click.option("--seconds", type=_POSITIVE, default=1, help="Processor time for each search.")
@click.option("--rounds", type=click.IntRange(min=1), default=2, help="How often to try each problem.")
@click.option("--watchlists", type=click.IntRange(min=0), default=32, help="How many proofs to watch.")
@click.option("--choice", type=click.Choice(CHOICES), default="mean", help="How to choose them.")
@click.option("--jobs", type=click.IntRange(min=1), show_default="one a core", help="Searches to run at once.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the searches on the Dask cluster with this scheduler.")
def train(
    folder: Path,
    model: Path,
    seconds: float,
    rounds: int,
    watchlists: int,
    choice: str,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Learn to guide `prove` from the TPTP problems (*.p) in and below FOLDER."""
    check_writable(model)
    paths = sorted(path for path in folder.rglob("*.[pP]") if path.is_file())
    if not paths:
        raise LogicprobError(f"{folder} has no TPTP problems; their names must end in .p")
    problems = [read_problem(path) for path in paths]
    with _workers(jobs, scheduler):
        for progress in training(problems, seconds, rounds, watchlists, choice):
            known = f"learned from {len(progress.lessons)} of {len(problems)} so far"
            click.echo(f"round {progress.round}: proved {progress.proved} of {progress.tried}; {known}")
    assert progress.model is not None
    progress.model.save(model)
    click.echo(f"saved {model}")
