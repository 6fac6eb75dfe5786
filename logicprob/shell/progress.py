"""A word on the terminal while a slow step runs."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import cycle
from typing import TypeVar

T = TypeVar("T")

_PATIENCE, _TICK = 0.5, 0.1  # seconds


@contextmanager
def _progress(label: str) -> Iterator[None]:
    done, start = threading.Event(), time.monotonic()

    def spin() -> None:
        if done.wait(_PATIENCE):
            return
        for mark in cycle("|/-\\"):
            text = f"{mark} working on {label}: {time.monotonic() - start:.0f} s (Ctrl-C stops it)"
            print(f"\r{text}", end="", file=sys.stderr, flush=True)
            if done.wait(_TICK):
                print("\r" + " " * (len(text) + 2) + "\r", end="", file=sys.stderr, flush=True)
                return

    spinner = threading.Thread(target=spin, daemon=True)
    spinner.start()
    try:
        yield
    finally:
        done.set()
        spinner.join()


def with_progress(items: Iterable[T], label: str) -> Iterator[T]:
    """The items, with progress shown whenever the next is long in coming."""
    if not sys.stderr.isatty():
        yield from items
        return
    remaining = iter(items)
    while True:
        with _progress(label):
            batch = [item for _, item in zip(range(1), remaining, strict=False)]
        if not batch:
            return
        yield batch[0]
