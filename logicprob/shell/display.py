"""Answers and errors as text."""

import json

from logicprob.errors import LogicprobError, ParseError
from logicprob.shell.session import Reply


def number(probability: float) -> str:
    """Four digits, but never 0 or 1 for what is not certain."""
    if 0.9999 < probability < 1:
        return f"1 - {1 - probability:.1e}" if probability < 1 - 1e-15 else "over 1 - 1e-15"
    return f"{probability:.4g}"


def as_text(reply: Reply) -> str:
    text = f"P({reply.sentence}) = {number(reply.value)}  [{reply.method}]"
    return f"{text}  FAILED: line {reply.line} expected {reply.failed}" if reply.failed else text


def as_json(reply: Reply) -> str:
    fields = reply._asdict()
    failed = fields.pop("failed")
    return json.dumps(fields | ({"passed": not failed} if reply.command == "expect" else {}))


def error_text(error: LogicprobError, source: str, line: int) -> str:
    if isinstance(error, ParseError):
        return f"{source}:{line}:{error.column}: {error.reason}\n{error.pointer()}"
    return f"{source}:{line}: {error}"
