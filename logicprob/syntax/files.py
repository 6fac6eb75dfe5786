"""Text files, read and written with errors that name the cause."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from logicprob.errors import ArgumentError, LogicprobError

PathLike = str | os.PathLike[str]

_ANY_WRITE_BIT = 0o222


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise ArgumentError.of("path", "the name of a file, as text or a Path", path)
    return Path(path)


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise LogicprobError(f"cannot read {path}: {error.strerror}") from None


def check_writable(path: Path) -> None:
    """A file is replaced by renaming another, which the system allows however the old one is protected."""
    if not os.path.exists(path):
        if not os.access(path.parent, os.W_OK):
            raise LogicprobError(f"cannot write {path}: its folder is missing or read-only")
    elif not path.is_file():
        raise LogicprobError(f"cannot write {path}: it is not an ordinary file")
    elif not (os.access(path, os.W_OK) and path.stat().st_mode & _ANY_WRITE_BIT):
        raise LogicprobError(f"cannot write {path}: it is read-only")


def write_text(path: Path, text: str) -> None:
    """All of it or none: the old file stays whole until the new one is."""
    check_writable(path)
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
