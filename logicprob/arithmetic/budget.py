"""Work is counted in steps, never in seconds, so that runs repeat. A step takes about a microsecond."""

from collections.abc import Iterator
from contextlib import contextmanager


class OutOfSteps(Exception):
    """The budget is spent."""


class TooLarge(Exception):
    """One value is beyond computing, though others may not be."""


class NotArithmetic(Exception):
    """The definitions do not give some symbol a value."""


class Budget:
    """`allowance` is the number of steps that the innermost piece of work started with."""

    def __init__(self, steps: int) -> None:
        self.left = self.allowance = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfSteps

    def buy(self, steps: float) -> None:
        """Pay in advance for one indivisible operation. One that would take most of the allowance is refused."""
        if 2 * steps > self.allowance:
            raise TooLarge
        self.spend(int(steps))

    @contextmanager
    def at_most(self, steps: int) -> Iterator[None]:
        """Abandon the block after so many steps. If the whole budget runs out first, that still raises."""
        reserve, allowance = max(0, self.left - steps), self.allowance
        self.left -= reserve
        self.allowance = steps
        try:
            yield
        except OutOfSteps:
            if self.left + reserve < 0:
                raise
        finally:
            self.left += reserve
            self.allowance = allowance
