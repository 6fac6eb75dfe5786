"""A trained model, and its file: JSON, with the trees in LightGBM's text form. Loading one runs no code."""

import json
from dataclasses import asdict, dataclass
from functools import lru_cache
from hashlib import sha256
from os import PathLike
from typing import Any

from logicprob.errors import LogicprobError
from logicprob.proving.outlook import Outlook
from logicprob.proving.watchlists import Written
from logicprob.syntax.files import as_path, read_text, write_text

_FORMAT = "logicprob model 1"


def lightgbm() -> Any:
    try:
        import lightgbm
    except ImportError:
        raise LogicprobError(
            'learned guidance needs LightGBM; install it with pip install "logicprob[learn]"'
        ) from None
    return lightgbm


@lru_cache(maxsize=2)
def booster(trees: str) -> Any:
    return lightgbm().Booster(model_str=trees)


def _checksum(content: object) -> str:
    return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True, repr=False)
class Model:
    """The trees read a clause's figures, these `columns` of its counts, the conjecture, and the proof state."""

    trees: str
    columns: list[int]
    watchlists: list[list[Written]]
    outlook: Outlook | None = None

    def save(self, path: str | PathLike[str]) -> None:
        content = asdict(self)
        saved = {"format": _FORMAT, "checksum": _checksum(content), "model": content}
        write_text(as_path(path), json.dumps(saved) + "\n")

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Model":
        text = read_text(as_path(path))
        try:
            saved = json.loads(text)
            kind, checksum, content = saved["format"], saved["checksum"], saved["model"]
        except (ValueError, KeyError, TypeError, RecursionError):
            raise LogicprobError(f"{path} is not a whole model file; make one with `logicprob train`") from None
        if kind != _FORMAT:
            raise LogicprobError(f"{path} is in another format, {kind!r}; train it again")
        if checksum != _checksum(content):  # LightGBM may crash on damaged trees
            raise LogicprobError(f"{path} has changed since it was saved; train it again")
        booster(content["trees"])
        return cls(**{**content, "outlook": content["outlook"] and Outlook(*content["outlook"])})
