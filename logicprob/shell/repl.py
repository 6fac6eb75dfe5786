"""The interactive loop."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext

from logicprob.errors import LogicprobError
from logicprob.saving import only_whole
from logicprob.shell.conversation import Conversation
from logicprob.shell.display import echo, show
from logicprob.shell.hints import hints
from logicprob.shell.interrupts import ignore_interrupts, interruptible
from logicprob.shell.progress import with_progress
from logicprob.syntax.files import decode
from logicprob.syntax.script import Line, join_lines, read_lines

_GREETING = "logicprob: type help for the commands and an example, or quit to leave."


def repl() -> int:
    """Carries on after an error. Returns the exit status, which only piped input can make other than 0."""
    session, status = Conversation(), 0
    typed = sys.stdin.isatty()
    for line in _typed(session) if typed else _piped():
        if line.command in ("quit", "exit"):
            break
        try:
            with interruptible() if typed else nullcontext():
                status = max(status, _respond(session, line))
        except LogicprobError as error:
            echo(f"error: {error.brief() if typed and not error.place else error}", "red", err=True)
            status = 2
        except KeyboardInterrupt:
            if not typed:
                raise
            echo("interrupted; nothing was lost", "yellow")
    return 0 if typed else status


def _respond(session: Conversation, line: Line) -> bool:
    """Whether an `expect` failed."""
    advice, failed = hints(session.reasoner, line), False
    for reply in with_progress(session.run(line), line.command):
        show(reply)
        failed |= bool(reply.failed)
    for hint in advice:
        echo(f"hint: {hint}", "yellow")
    return failed


def _typed(session: Conversation) -> Iterator[Line]:
    echo(_GREETING)
    from logicprob.shell.prompt import prompts  # slow to import, and scripts never need it

    ignore_interrupts()
    for text in prompts(session):
        yield from read_lines(text)


def _piped() -> Iterator[Line]:
    return only_whole(join_lines(decode(data, "the input") for data in sys.stdin.buffer), "<stdin>")
