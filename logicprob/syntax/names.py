"""Which names need quotes, and which are likely slips. The parser and the printer both go by this."""

import json
import re
from collections.abc import Container, Iterator
from itertools import count

_WORDS = "forall all exists not and or xor implies iff true false distinct one_of given"
RESERVED = frozenset(f"{_WORDS} {_WORDS.upper()}".split())
LIKELY_VARIABLE = re.compile(r"[xyzXYZ][0-9]?")
# A quote that is never closed takes the rest of its line, so that no search for these goes over the text twice.
QUOTED = r'"(?:[^"\\\n]|\\.)*+"?|“[^”\n]*+”?'


def is_plain(name: str) -> bool:
    """Letters of any script, digits, `_` and apostrophes, not starting with a digit, and not reserved."""
    letters = name.replace("'", "_").replace("’", "_")
    return letters.isidentifier() and "·" not in name and name not in RESERVED


def quote(name: str) -> str:
    return json.dumps(name, ensure_ascii=not name.isprintable())


def spelled(name: str) -> str:
    return name if is_plain(name) else quote(name)


def successors(name: str, bound: Container[str]) -> tuple[int, str] | None:
    """Reads `SSS0` as (3, "0"), and `Sx` as (1, "x") where `x` is bound."""
    rest = name.lstrip("S")
    if rest != name and (rest == "0" or rest in bound):
        return len(name) - len(rest), rest
    return None


def fresh_names(taken: Container[str]) -> Iterator[str]:
    """x, y, z, x1, y1, …, leaving out those that are taken."""
    names = (f"{letter}{number or ''}" for number in count() for letter in "xyz")
    return (name for name in names if name not in taken)
