"""Terms and sentences as immutable trees.

Nodes are interned: equal trees are one object, so comparing and hashing cost nothing at any depth.
"""

import gc
import sys
import unicodedata
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache, reduce
from hashlib import blake2b
from operator import attrgetter
from typing import Any, NoReturn, Self, TypeVar
from weakref import ref

from logicprob.errors import ArgumentError, LimitExceeded

T = TypeVar("T")
Steps = Generator[Any, Any, T]

MAX_DIGITS = 4000
NUMERAL_LIMIT = 10**MAX_DIGITS
QUANTIFIERS = ("forall", "exists")


class _Entry(ref[Any]):
    __slots__ = ("key",)
    key: tuple[Any, ...]


_interned: dict[tuple[Any, ...], _Entry] = {}  # a WeakValueDictionary would double the cost of a node
_set = object.__setattr__
_DEPTH, _DIGEST = attrgetter("depth"), attrgetter("digest")


def _forget(entry: _Entry, interned: dict[tuple[Any, ...], Any] = _interned) -> None:
    key = entry.key
    if interned.get(key) is entry:
        del interned[key]


class Node:
    """An operator `op`, with a `name` where it needs one, applied to `args`.

    `digest` is a hash of the structure that is the same in every run, for ordering nodes.
    """

    __slots__ = ("__weakref__", "args", "depth", "digest", "name", "op")
    op: str
    name: Any
    args: tuple[Any, ...]
    depth: int
    digest: int

    def __new__(cls, op: str, name: Any = None, args: tuple["Node", ...] = ()) -> Self:
        key = (op, name, args)
        known = _interned.get(key)
        node: Self | None = None if known is None else known()
        if node is None:
            node = object.__new__(cls)
            _set(node, "op", op)
            _set(node, "name", name)
            _set(node, "args", args)
            _set(node, "depth", 1 + max(map(_DEPTH, args)) if args else 0)
            _set(node, "digest", hash((label_digest(op, name), *map(_DIGEST, args))))
            entry = _interned[key] = _Entry(node, _forget)
            entry.key = key
        return node

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("sentences and terms are immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        """A flat list, since pickle recurses into whatever nests and a long conjunction is deep."""
        places = {node: place for place, node in enumerate(walk([self]))}
        return _from_rows, ([(type(node), node.op, node.name, [places[arg] for arg in node.args]) for node in places],)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __str__(self) -> str:
        from logicprob.syntax.printer import show  # the printer is built on this module

        return show(self)

    def _repr_latex_(self) -> str:
        from logicprob.syntax.printer import latex

        return latex(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"


class Term(Node):
    """Ops: "apply" (a constant has no args), "numeral" and "variable"."""

    __slots__ = ()


class Sentence(Node):
    """Ops: "atom", "equals", "true", "false", "not", "and", "or", "xor", "implies", "iff", "forall", "exists"."""

    __slots__ = ()

    def __invert__(self) -> "Sentence":
        return Sentence("not", None, (self,))

    def __and__(self, other: "Sentence") -> "Sentence":
        return Sentence("and", None, (self, other)) if isinstance(other, Sentence) else NotImplemented

    def __or__(self, other: "Sentence") -> "Sentence":
        return Sentence("or", None, (self, other)) if isinstance(other, Sentence) else NotImplemented

    def __bool__(self) -> NoReturn:
        raise TypeError("a sentence has no truth value: write &, | and ~ in place of and, or and not")


N = TypeVar("N", bound=Node)


def _from_rows(rows: list[tuple[type[Node], str, Any, list[int]]]) -> Node:
    nodes: list[Node] = []
    for kind, op, name, places in rows:
        nodes.append(kind(op, name, tuple(nodes[place] for place in places)))
    return nodes[-1]


@lru_cache(maxsize=1 << 16)
def label_digest(op: str, name: object) -> int:
    return int.from_bytes(blake2b(ascii((op, name)).encode(), digest_size=8).digest())


def numeral(value: int | Fraction) -> Term:
    """A decimal is a numeral too, and so is the negative result of a subtraction."""
    if abs(value) >= NUMERAL_LIMIT:
        raise LimitExceeded(f"a numeral may have {MAX_DIGITS:,} digits; write a larger number as a power")
    return Term("numeral", value.numerator if value.denominator == 1 else value)


def variable(name: str | int) -> Term:
    return Term("variable", name)


def apply(name: Any, *args: Term) -> Term:
    """A constant or a function's value. The successor of a numeral is the next numeral."""
    if name == "S" and len(args) == 1 and args[0].op == "numeral":
        return numeral(args[0].name + 1)
    return Term("apply", name, args)


def atom(name: str, *args: str | int | Term) -> Sentence:
    """`name(args)`. A string is taken as one name, whatever is in it, and an int as a numeral."""
    return Sentence("atom", _name(name), tuple(as_term(arg) for arg in args))


def _name(name: object) -> str:
    if not isinstance(name, str):
        raise ArgumentError.of("a name", "a string", name)
    return unicodedata.normalize("NFC", name)


def as_term(value: str | int | Term) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, str):
        return apply(_name(value))
    if isinstance(value, bool) or not hasattr(value, "__index__") or value < 0:
        raise ArgumentError.of("a term", "a string, a whole number from 0 up or a Term", value)
    return numeral(int(value))


def all_of(sentences: Iterable[Sentence]) -> Sentence:
    parts = list(sentences)
    return reduce(Sentence.__and__, parts) if parts else Sentence("true")


def rebuild(node: N, args: Iterable[Node]) -> N:
    """The same operator over other arguments."""
    parts: tuple[Any, ...] = tuple(args)
    if parts == node.args:
        return node
    rebuilt: Any = apply(node.name, *parts) if node.op == "apply" else type(node)(node.op, node.name, parts)
    return rebuilt  # type: ignore[no-any-return]


def walk(roots: Iterable[Node], enter: Callable[[Any], bool] | None = None) -> Iterator[Any]:
    """Each distinct node once, after its arguments. Nodes that fail `enter` are taken as leaves."""
    seen: set[Node] = set()
    stack: list[tuple[Node | None, Iterator[Node]]] = [(None, iter(roots))]
    while stack:
        for node in stack[-1][1]:
            if node in seen:
                continue
            seen.add(node)
            if node.args and (enter is None or enter(node)):
                stack.append((node, iter(node.args)))
                break
            yield node
        else:
            finished = stack.pop()[0]
            if finished is not None:
                yield finished


@contextmanager
def collector_paused() -> Iterator[None]:
    """Trees have no cycles, and searching a growing one for them again and again costs more than building it."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


@contextmanager
def room_to_recurse(depth: int, frames: int) -> Iterator[None]:
    """For work that takes so many frames at each level of a tree, which is far past Python's default."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, frames * depth))
    try:
        with collector_paused():
            yield
    except RecursionError:
        raise LimitExceeded(f"this nests over {depth:,} deep; name some of its parts with <->") from None
    finally:
        sys.setrecursionlimit(usual)


def unwind(steps: Steps[T]) -> T:
    """Run a recursion written with `yield` in place of each call, so that no depth overflows the stack."""
    stack: list[Steps[Any]] = [steps]
    value: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(value))
            value = None
        except StopIteration as finished:
            stack.pop()
            value = finished.value
    return value  # type: ignore[no-any-return]
