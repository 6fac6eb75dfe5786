"""A saved reasoner is a script: its format, its settings, its statements, and `end`.

A file that was cut off has no `end`. A checksum or a count would tell as much, but would refuse what people edit.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from logicprob.errors import LogicprobError
from logicprob.syntax.files import PathLike, as_path, read_text
from logicprob.syntax.script import Line, located, read_lines
from logicprob.syntax.statements import Said

FORMAT = 2
MODELS = (".bif", ".pl")  # the endings of other tools' files that can be loaded
_FIRST_WITH_END = 2


def script(settings: Mapping[str, Any], statements: Iterable[Said]) -> str:
    lines = [setting(name, value) for name, value in settings.items()]
    return "\n".join([f"format {FORMAT}  # logicprob", *lines, *map(str, statements), "end", ""])


def setting(name: str, value: Any) -> str:
    return f"set {name} {'none' if value is None else value if isinstance(value, str) else json.dumps(value)}"


def check_format(line: Line) -> int:
    version = int(line.take(r"([1-9][0-9]{0,8})\s*$", "a format's number")[0][1])
    if version > FORMAT:
        raise line.error(f"this was saved in format {version}, and this logicprob reads up to {FORMAT}; upgrade it")
    return version


def read_script(path: PathLike) -> Iterator[Line]:
    if not (text := read_text(as_path(path))):
        raise LogicprobError(f"{path} is empty")  # as a file that was cut off most often is
    return only_whole(read_lines(text), str(path))


def only_whole(lines: Iterable[Line], source: str) -> Iterator[Line]:
    """The same lines, but those of a saved file only once its `end` has come."""
    held: list[Line] = []
    for line in lines:
        if held and line.command == "format":
            break
        if held or _promises_end(line, source):
            held.append(line)
        else:
            yield line
        if line.command == "end":
            yield from held
            held = []
    if held:
        raise LogicprobError(
            f"{source}:{held[-1].number}: this saved file was cut off, as it has no `end` line; "
            "to load what is left, check this line and put `end` below it"
        )


def _promises_end(line: Line, source: str) -> bool:
    if line.command != "format":
        return False
    with located(source, line):
        return check_format(line) >= _FIRST_WITH_END
