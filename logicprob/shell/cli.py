"""The `logicprob` command."""

import sys
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import BinaryIO

import click

from logicprob.errors import LogicprobError
from logicprob.shell.display import as_json, as_text, error_text
from logicprob.shell.repl import repl
from logicprob.shell.session import Session
from logicprob.syntax.script import decode, read_lines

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
            click.echo(error, err=True)
            sys.exit(2)


@click.group(cls=_Program, invoke_without_command=True)
@click.version_option(package_name="logicprob")
@click.pass_context
def main(context: click.Context) -> None:
    """Probabilities for first-order sentences. With no command, opens the REPL."""
    if context.invoked_subcommand is None:
        sys.exit(repl())


@main.command()
@click.argument("script", type=click.File("rb"))
@click.option("--json", "in_json", is_flag=True, help="Print one JSON object for each answer.")
def run(script: BinaryIO, in_json: bool) -> None:
    """Run SCRIPT, or standard input for -.

    Exits with 1 if an `expect` fails, and with 2 on an error.
    """
    session, failed = Session(), False
    name = getattr(script, "name", "<stdin>")
    for line in read_lines(decode(script.read(), name)):
        try:
            replies = session.run(line)
        except LogicprobError as error:
            raise LogicprobError(error_text(error, name, line.number)) from error
        for reply in replies:
            click.echo(as_json(reply) if in_json else as_text(reply))
            failed |= bool(reply.failed)
    sys.exit(int(failed))


@main.command()
@click.argument("name", type=click.Choice(DEMOS))
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw belief and surprise in this file.")
def demo(name: str, plot: Path | None) -> None:
    """Run one of the demos."""
    trace = import_module(f"logicprob.examples.{name}").run()
    if plot is not None:
        trace.plot(plot)
