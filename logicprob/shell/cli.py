"""The `logicprob` command."""

import gc
import sys
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from pkgutil import iter_modules
from typing import BinaryIO

import click

from logicprob.errors import LogicprobError
from logicprob.saving import MODELS, only_whole
from logicprob.shell.display import as_json, echo, show
from logicprob.shell.hints import ASKING, counting_hints, hints
from logicprob.shell.progress import with_progress
from logicprob.shell.repl import repl
from logicprob.shell.session import Session
from logicprob.syntax.files import decode
from logicprob.syntax.script import located, read_lines

DEMOS = sorted(module.name for module in iter_modules(import_module("logicprob.examples").__path__))
_ELSEWHERE = ("estimate", "prove", "train")  # each has a module, which is imported only when it is called


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*super().list_commands(ctx), *_ELSEWHERE]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _ELSEWHERE:
            command: click.Command = getattr(import_module(f"logicprob.shell.{cmd_name}"), cmd_name)
            return command
        return super().get_command(ctx, cmd_name)

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except LogicprobError as error:
            echo(str(error), "red", err=True)
            sys.exit(2)
        except KeyboardInterrupt:
            echo("interrupted", "yellow", err=True)
            sys.exit(130)  # click would give 1, which says that an `expect` failed


@click.group(cls=_Program, invoke_without_command=True)
@click.version_option(package_name="logicprob")
@click.pass_context
def main(context: click.Context) -> None:
    """Probabilities for first-order sentences. With no command, opens the REPL."""
    gc.set_threshold(50_000)  # statements pile up and are never garbage, so frequent searches for it find none
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if context.invoked_subcommand is None:
        sys.exit(repl())


@main.command()
@click.argument("script", type=click.File("rb"))
@click.option("--json", "in_json", is_flag=True, help="Print one JSON object for each answer.")
def run(script: BinaryIO, in_json: bool) -> None:
    """Run SCRIPT, or standard input for -. A .bif network or a .pl program may stand for a script.

    Exits with 1 if an `expect` fails, and with 2 on an error.
    """
    session, failed = Session(), False
    name = getattr(script, "name", "<stdin>")
    if Path(name).suffix.lower() in MODELS:
        for reply in with_progress(session.load_model(Path(name)), name):
            click.echo(as_json(reply)) if in_json else show(reply)
        return
    session.files += [Path(name)] * (name != "<stdin>")
    for line in only_whole(read_lines(decode(script.read(), name)), name):
        if line.command in ("quit", "exit"):
            break
        with located(name, line):
            for hint in hints(session.reasoner, line) if line.command in ASKING else counting_hints(line):
                echo(f"{name}:{line.number}: hint: {hint}", "yellow", err=True)
            for reply in with_progress(session.run(line), f"line {line.number}"):
                failed |= bool(reply.failed)
                if not in_json:
                    show(reply)
                elif reply.value is not None:
                    click.echo(as_json(reply))
    sys.exit(int(failed))


@main.command()
@click.argument("name", type=click.Choice(DEMOS))
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw the story in this file.")
def demo(name: str, plot: Path | None) -> None:
    """Run one of the demos."""
    trace = import_module(f"logicprob.examples.{name}").run()
    if plot is not None:
        trace.plot(plot)
