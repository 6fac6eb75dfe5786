"""Room to recurse over deep terms."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from logicprob.errors import LimitExceeded
from logicprob.syntax.trees import collector_paused

MAX_DEPTH = 2000


@contextmanager
def deep_terms() -> Iterator[None]:
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, 3 * MAX_DEPTH))
    try:
        with collector_paused():
            yield
    except RecursionError:
        raise LimitExceeded(f"this nests over {MAX_DEPTH:,} deep; name some of its parts") from None
    finally:
        sys.setrecursionlimit(usual)
