"""The interactive prompt."""

import sys
from collections.abc import Iterator

import click

from logicprob.errors import LogicprobError
from logicprob.shell.display import as_text
from logicprob.shell.session import COMMANDS, Session
from logicprob.syntax.script import decode, read_lines

_GREETING = "logicprob: type `help` for the commands, or `quit` to leave."
_EXAMPLE = """
For example:
  assume forall x. Man(x) -> Mortal(x)
  observe Man(socrates)
  prob Mortal(socrates)"""


def repl() -> int:
    """Carries on after an error. Returns the exit status, which only piped input can make other than 0."""
    session, status = Session(), 0
    typed = sys.stdin.isatty()
    texts = _prompts() if typed else (decode(data, "the input") for data in sys.stdin.buffer)
    for line in (line for number, text in enumerate(texts, 1) for line in read_lines(text, number)):
        if line.command in ("quit", "exit"):
            break
        if line.command == "help":
            click.echo("\n".join([*(str(command.__doc__) for command in COMMANDS.values()), _EXAMPLE]))
            continue
        try:
            for reply in session.run(line):
                click.echo(as_text(reply))
                status = max(status, bool(reply.failed))
        except LogicprobError as error:
            click.echo(f"error: {error}", err=True)
            status = 2
        except KeyboardInterrupt:
            if not typed:
                raise
            click.echo("interrupted", err=True)
    return 0 if typed else status


def _prompts() -> Iterator[str]:
    from prompt_toolkit import PromptSession  # slow to import, and scripts never need it

    prompt: PromptSession[str] = PromptSession("> ")
    click.echo(_GREETING)
    while True:
        try:
            yield prompt.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
