"""Ctrl-C in the REPL. It stops a command, but never the loop itself, nor the undoing of a stopped command."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


def ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def interruptible() -> Iterator[None]:
    sys.unraisablehook = _interrupt_again
    try:
        signal.signal(signal.SIGINT, _interrupt)
        yield
    finally:
        ignore_interrupts()


def _interrupt(*_: object) -> None:
    """Raise, unless an earlier Ctrl-C is still being cleared up after."""
    error = sys.exception()
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    if error is None:
        raise KeyboardInterrupt


def _interrupt_again(unraisable: Any) -> None:
    """A Ctrl-C that lands while a tree is being freed cannot be raised there."""
    if unraisable.exc_type is KeyboardInterrupt:
        threading.Timer(0.01, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(unraisable)
