"""Reading lines from a terminal: history, completion, highlighting, and running on inside open brackets."""

import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import Lexer

from logicprob.shell.help import EXAMPLES, USAGE
from logicprob.shell.session import Session
from logicprob.syntax.names import RESERVED, spelled
from logicprob.syntax.script import CHOICES, COMMANDS, open_brackets

_STYLES = {
    "comment": "italic fg:ansibrightblack",
    "quoted": "fg:ansigreen",
    "command": "bold fg:ansiblue",
    "word": "fg:ansimagenta",
    "number": "fg:ansicyan",
    "operator": "fg:ansimagenta",
    "other": "",
}
_TOKENS = re.compile(
    rf'(?P<comment>#.*)|(?P<quoted>"(?:[^"\\]|\\.)*"?)|(?P<command>^\s*(?i:{"|".join(COMMANDS)})\b)'
    rf"|(?P<word>(?:{'|'.join(sorted(RESERVED))}|for each|in|if|mod)\b)|(?P<number>\d[\d./]*%?)"
    r"|(?P<operator>[-<>=~!&|∀∃¬∧∨⊕→↔]+)|(?P<other>[\w']+|.)"
)
_SLOW_IMPORTS = ("numpy", "scipy.linalg", "scipy.sparse.linalg", "scipy.optimize", "logicprob.inference.projection")
_IDLE = 0.3  # seconds


class _Highlighter(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        return lambda row: [(_STYLES[m.lastgroup or "other"], m[0]) for m in _TOKENS.finditer(document.lines[row])]


class Completions(Completer):
    def __init__(self, session: Session) -> None:
        self.session = session

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        typed = document.text_before_cursor.lstrip()
        word = re.split(r"[^\w']", typed)[-1]
        command, *before = typed[: len(typed) - len(word)].lower().split() or [""]
        if command in ("load", "save"):
            name = Document(typed[len(command) :].lstrip())
            return PathCompleter(expanduser=True).get_completions(name, complete_event)
        options = dict.fromkeys(self.options(command, before))
        return [
            Completion(option, -len(word)) for option in options if option.lower().lstrip('"').startswith(word.lower())
        ]

    def options(self, command: str, before: list[str]) -> Iterable[str]:
        if not command:
            return [*USAGE, "unwatch", "help"]
        if command == "help":
            return [*USAGE, *EXAMPLES]
        if command == "set":
            return CHOICES.get(before[0], ()) if before else CHOICES
        names = sorted(spelled(name) for (name, _), _ in self.session.reasoner.symbols() if isinstance(name, str))
        return [*names, "forall", "exists", "given", "for each", "one_of", "distinct", "count", "sum", "mod"]


def _history() -> History:
    path = Path(click.get_app_dir("logicprob")) / "history"
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        return FileHistory(path)
    return InMemoryHistory()


def _bindings() -> KeyBindings:
    bindings = KeyBindings()

    @bindings.add("enter")
    def run_or_continue(event: KeyPressEvent) -> None:
        """An empty line runs it anyway, so that a missing bracket is reported."""
        buffer = event.current_buffer
        if open_brackets(buffer.text) > 0 and buffer.document.current_line.strip():
            buffer.insert_text("\n")
        else:
            buffer.validate_and_handle()

    return bindings


def _warm_up(typed: threading.Event) -> None:
    """Slow imports are made while the user thinks, so that no command waits for them."""
    for name in _SLOW_IMPORTS if not typed.wait(_IDLE) else ():
        if not typed.is_set():
            import_module(name)


def prompts(session: Session) -> Iterator[str]:
    prompt: PromptSession[str] = PromptSession(
        "> ",
        history=_history(),
        completer=Completions(session),
        complete_while_typing=False,
        lexer=None if os.environ.get("NO_COLOR") else _Highlighter(),
        key_bindings=_bindings(),
        multiline=True,
        prompt_continuation="… ",
    )
    while True:
        typed = threading.Event()
        warming = threading.Thread(target=_warm_up, args=[typed], daemon=True)
        warming.start()
        try:
            text = prompt.prompt(handle_sigint=False)  # here Ctrl-C is only a key
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        finally:
            typed.set()
            warming.join()  # two threads must not import the same package at once
        yield text
