"""A saved reasoner is a script: its format, its settings, and its statements."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from logicprob.syntax.script import Line
from logicprob.syntax.statements import Said

FORMAT = 1


def script(settings: Mapping[str, Any], statements: Iterable[Said]) -> str:
    lines = [setting(name, value) for name, value in settings.items()]
    return "\n".join([f"format {FORMAT}  # logicprob", *lines, *map(str, statements), ""])


def setting(name: str, value: Any) -> str:
    return f"set {name} {'none' if value is None else value if isinstance(value, str) else json.dumps(value)}"


def check_format(line: Line) -> None:
    version = line.take(r"([1-9][0-9]{0,8})\s*$", "a format's number")[0][1]
    if int(version) > FORMAT:
        raise line.error(f"this was saved in format {version}, and this logicprob reads up to {FORMAT}; upgrade it")
