"""Text files, read and written with errors that name the cause."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from logicprob.errors import LogicprobError


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise LogicprobError(f"cannot read {path}: {error.strerror}") from None


def write_text(path: Path, text: str) -> None:
    """All of it or none: the old file stays whole until the new one is."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{os.urandom(6).hex()}.tmp"
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise LogicprobError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise LogicprobError(f"{name} is not UTF-8 text (see byte {error.start + 1}); save it as UTF-8") from None
