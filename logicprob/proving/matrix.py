"""The matrix method as an anytime search (Horvitz and Klein 1995, §4 and §5).

A *path* takes one literal from each clause, and is *open* if no two of them clash. The claim is that there is
no open path. Paths are searched depth first, so at any moment a known share of them has been closed.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import inf, nextafter

from logicprob.errors import LogicprobError
from logicprob.logic.clauses import Clause, clauses
from logicprob.proving.dimacs import as_literal
from logicprob.syntax.canonical import to_form
from logicprob.syntax.printer import excerpt
from logicprob.syntax.sentences import SentenceLike, as_sentence
from logicprob.syntax.trees import QUANTIFIERS, Sentence, walk

Premise = SentenceLike | Sequence[int]  # a sentence, or a clause as in DIMACS


class Search:
    """For a proof that the premises entail the conclusion or, with none, that they are inconsistent.

    `verdict` is None until the claim is proved or refuted. `share` is the share of paths closed so far, and
    `steps` counts the literals tried. `presort` tries first the literals that occur more than their opposites.
    """

    def __init__(
        self, premises: Iterable[Premise] | SentenceLike, conclusion: SentenceLike | None = None, presort: bool = True
    ) -> None:
        listed: list[Premise] = [premises] if isinstance(premises, str | Sentence) else list(premises)
        self.clauses = _matrix(listed if conclusion is None else [*listed, ~as_sentence(conclusion)])
        if presort:
            uses = Counter(literal for clause in self.clauses for literal in clause)
            self.clauses = [sorted(clause, key=lambda one: uses[-one] - uses[one]) for clause in self.clauses]
        self.verdict: bool | None = None
        self.share, self.steps = 0.0, 0
        self._moves = self._explore()
        next(self._moves, None)

    def advance(self, steps: float = inf, share: float = inf) -> bool | None:
        """Search on for that many more steps, or until that share is closed, or to the end. Returns the verdict."""
        last = self.steps + steps
        while self.verdict is None and self.steps + 1 <= last and self.share < share:
            self.steps += 1
            next(self._moves, None)
        return self.verdict

    def _explore(self) -> Iterator[None]:
        """Pauses before each step."""
        path: set[int] = set()
        # For each clause on the path: the literals left to try, the share of paths below each, and what it added.
        frames: list[tuple[list[int], float, list[int]]] = []
        descending = all(self.clauses)  # an empty clause leaves no path at all
        while descending or frames:
            if descending:
                if len(frames) == len(self.clauses):
                    self.verdict = False
                    return
                clause = self.clauses[len(frames)]
                frames.append((clause[::-1], (frames[-1][1] if frames else 1.0) / len(clause), []))
            left, width, added = frames[-1]
            if added:
                path.remove(added.pop())
            elif not descending:  # the literal that failed was on the path already, so its siblings can do no better
                self._close(width * len(left))
                left.clear()
            descending = False
            while left and not descending:
                yield
                literal = left.pop()
                descending = -literal not in path
                if not descending:
                    self._close(width)
                elif literal not in path:
                    path.add(literal)
                    added.append(literal)
            if not descending:
                frames.pop()
        self.verdict, self.share = True, 1.0

    def _close(self, share: float) -> None:
        self.share = min(self.share + share, nextafter(1, 0))


def _matrix(premises: list[Premise]) -> list[list[int]]:
    """A compound part of a clause gets a name of its own, and clauses that spell out what the name implies."""
    numbers: dict[Sentence, int] = {}
    pending: list[tuple[list[int], Clause]] = []
    matrix = []

    def number(member: Sentence) -> int:
        if member.op == "not" and member.args[0].op == "atom":
            return -number(member.args[0])
        if member not in numbers:
            numbers[member] = len(numbers) + 1
            pending.extend(([-numbers[member]], c) for c in (() if member.op == "atom" else clauses(member)))
        return numbers[member]

    for premise in premises:
        matrix += [list(dict.fromkeys(map(number, clause))) for clause in _clauses(premise)]
    for guard, clause in pending:
        matrix.append([*guard, *map(number, clause)])
    return matrix


def _clauses(premise: Premise) -> Sequence[Clause]:
    """What is a clause already keeps the order of its literals."""
    if not isinstance(premise, str | Sentence):
        if not isinstance(premise, Iterable) or not all(hasattr(n, "__index__") and n for n in premise):
            raise LogicprobError(f"a premise is a sentence, or a list of whole numbers other than 0, not {premise!r}")
        return [tuple(as_literal(int(literal)) for literal in premise)]
    sentence = as_sentence(premise)
    if any(node.op in (*QUANTIFIERS, "equals") for node in walk([sentence])):
        raise LogicprobError(f"the matrix method takes no quantifier or equation, as in {excerpt(sentence)}")
    members = tuple(node for node in walk([sentence], lambda node: node.op == "or") if node.op != "or")
    if all(member.op == "atom" or (member.op == "not" and member.args[0].op == "atom") for member in members):
        return [members]
    return clauses(to_form(sentence))
