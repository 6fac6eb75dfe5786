"""Answers and errors as text."""

import json

from logicprob.errors import LogicprobError, ParseError
from logicprob.shell.session import Reply
from logicprob.syntax.printer import decimal
from logicprob.syntax.trees import apply, numeral


def number(probability: float) -> str:
    """Never 0 or 1 for what is not certain."""
    if 0.99999 < probability < 1:
        return f"1 - {1 - probability:.1e}" if probability < 1 - 1e-15 else "over 1 - 1e-15"
    return decimal(probability)


def as_text(reply: Reply) -> str:
    if isinstance(reply.value, dict):
        values = ((numeral(value) if isinstance(value, int) else apply(value), p) for value, p in reply.value.items())
        return (
            "\n".join(f"P({reply.sentence} = {value}) = {number(chance)}" for value, chance in values)
            or f"nothing suggests a value for {reply.sentence}"
        )
    if reply.command == "rates":
        return f"believe {decimal(reply.value)} {reply.sentence}"
    text = f"P({reply.sentence}) = {number(reply.value)}" + f"  [{reply.method}]" * bool(reply.method)
    return f"{text}  FAILED: line {reply.line} expected {reply.failed}" if reply.failed else text


def as_json(reply: Reply) -> str:
    fields = reply._asdict()
    failed = fields.pop("failed")
    if not reply.method:
        del fields["method"]
    return json.dumps(fields | ({"passed": not failed} if reply.command == "expect" else {}))


def error_text(error: LogicprobError, source: str, line: int) -> str:
    if isinstance(error, ParseError):
        return f"{source}:{line}:{error.column}: {error.reason}\n{error.pointer()}"
    return f"{source}:{line}: {error}"
