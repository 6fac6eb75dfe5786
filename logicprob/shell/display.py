"""Replies as text and as JSON."""

import json
import os

import click

from logicprob.shell.session import Reply, value_text
from logicprob.syntax.printer import decimal, number

_COLOURS = {"proved": "green", "refuted": "red"}


def echo(text: str, colour: str | None = None, err: bool = False) -> None:
    """Colour shows only on a terminal. Nothing that users wrote can steer it."""
    plain = "".join(c if c.isprintable() or c.isspace() else "\ufffd" for c in text) if not text.isprintable() else text
    click.echo(click.style(plain, fg=colour) if colour and not os.environ.get("NO_COLOR") else plain, err=err)


def show(reply: Reply) -> None:
    echo(as_text(reply), "red" if reply.failed else None if reply.text else _COLOURS.get(reply.method))


def as_text(reply: Reply) -> str:
    if reply.text:
        return reply.text
    if isinstance(reply.value, dict):
        lines = [
            f"P({reply.sentence} = {value_text(value)}{reply.condition}) = {number(chance)}"
            for value, chance in reply.value.items()
        ]
        return "\n".join(lines) or f"nothing suggests a value for {reply.sentence}"
    if reply.command == "rates":
        return f"believe {decimal(reply.value)} {reply.sentence}"
    if reply.command == "suggest":
        return f"{reply.value:.3f} bits  {reply.sentence}"
    value = (
        "is between {} and {}".format(*map(number, reply.value))
        if reply.command == "bounds"
        else f"= {number(reply.value)}"
    )
    text = f"P({reply.sentence}) {value}" + f"  [{reply.method}]" * bool(reply.method)
    return f"{text}  FAILED: line {reply.line} expected {reply.failed}" if reply.failed else text


def as_json(reply: Reply) -> str:
    fields = {name: getattr(reply, name) for name in ("line", "command", "sentence", "value")}
    fields |= {name: getattr(reply, name) for name in ("method", "text") if getattr(reply, name)}
    return json.dumps(fields | ({"passed": not reply.failed} if reply.command == "expect" else {}))
