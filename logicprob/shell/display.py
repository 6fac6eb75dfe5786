"""Answers and errors as text."""

import json

from logicprob.errors import LogicprobError, ParseError
from logicprob.shell.session import Reply
from logicprob.syntax.printer import decimal, number
from logicprob.syntax.trees import apply, numeral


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
