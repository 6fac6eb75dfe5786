"""Equality: what follows from a set of equations, and from which of them."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from logicprob.logic.arithmetic import SOLVED, Computed, calculate, undo
from logicprob.syntax.trees import Node, Sentence, Term, numeral

Pairs = list[tuple[Term, Term]]
Reason = Sentence | Pairs  # an equation, or other equalities

_CLASHES = 4  # the first few are the shortest, and the rest mostly repeat them


class Closure:
    """Classes of equal terms. A class with a numeral in it is led by that numeral."""

    def __init__(self, equations: Iterable[Sentence], uses: dict[Term, list[Term]], computed: Computed) -> None:
        """`uses` gives the known terms that have each term as an argument."""
        self.computed = computed
        self.leaders: dict[Term, Term] = {}
        self.members: dict[Term, list[Term]] = {}
        self.links: defaultdict[Term, list[tuple[Term, Reason]]] = defaultdict(list)
        self.hung: dict[Term, tuple[int, Term, Reason]] = {}  # the depth in its tree of links, and the link upwards
        self.clashes: list[list[Sentence]] = []  # equations that would make two numerals equal
        signatures: dict[tuple[object, ...], Term] = {}
        pending: deque[tuple[Term, Term, Reason]] = deque((eq.args[0], eq.args[1], eq) for eq in equations)
        while pending and len(self.clashes) < _CLASHES:
            moved = self.merge(*pending.popleft())
            users = [user for term in moved for user in uses.get(term, ())]
            if SOLVED in computed and moved and self.leader(moved[0]).op == "numeral":
                pending.extend(step for term in moved + users for step in self.solutions(term))
            for user in users:
                leaders = tuple([self.leader(arg) for arg in user.args])
                plain = Term("apply", user.name, leaders)
                twin = signatures.setdefault((user.name, leaders), plain if plain in uses else user)
                if twin is not user:
                    pending.append((user, twin, list(zip(user.args, twin.args, strict=True))))
                if (value := self.value(user)) is not None:
                    pending.append((user, numeral(value), list(zip(user.args, leaders, strict=True))))

    def leader(self, term: Term) -> Term:
        return self.leaders.get(term, term)

    def value(self, node: Node) -> int | None:
        leaders = [self.leader(arg) for arg in node.args]
        if any(leader.op != "numeral" for leader in leaders) or (node.op == "atom") != (node.name == "<"):
            return None
        return calculate(node.name, [leader.name for leader in leaders], self.computed)

    def solutions(self, term: Term) -> Iterator[tuple[Term, Term, Reason]]:
        """The value of the one unknown in a sum or product whose own value is known."""
        if term.name not in ("+", "*") or len(term.args) != 2 or (result := self.leader(term)).op != "numeral":
            return
        unknown, other = sorted(term.args, key=lambda arg: self.leader(arg).op == "numeral")
        mine, theirs = self.leader(unknown), self.leader(other)
        known = theirs.name if theirs.op == "numeral" else None
        if mine.op == "numeral" or (known is None and mine is not theirs) or (term.name, known) == ("*", 0):
            return
        reason = [(term, result), (other, unknown if known is None else theirs)]
        if (value := undo(term.name, result.name, known)) is None:
            self.clashes.append(self.explain([reason]))
        else:
            yield unknown, numeral(value), reason

    def merge(self, left: Term, right: Term, reason: Reason) -> list[Term]:
        """Join two classes, and return the terms whose leader changed."""
        old, new = sorted((self.leader(left), self.leader(right)), key=self.seniority)
        if old is new:
            return []
        if old.op == "numeral":
            ends = [(left, self.leader(left)), (right, self.leader(right))]
            self.clashes.append(self.explain([reason, ends]))
            return []
        self.hung.clear()
        self.links[left].append((right, reason))
        self.links[right].append((left, reason))
        moved = self.members.pop(old, [old])
        self.members.setdefault(new, [new]).extend(moved)
        self.leaders.update(dict.fromkeys(moved, new))
        return moved

    @staticmethod
    def seniority(leader: Term) -> tuple[bool, int, int]:
        """The simplest term leads, whatever the order of merging, so that instances are made from it."""
        return leader.op == "numeral", -leader.depth, leader.digest

    def explain(self, reasons: list[Reason]) -> list[Sentence]:
        """The equations behind these reasons."""
        used: dict[Sentence, None] = {}
        seen = set()
        while reasons:
            reason = reasons.pop()
            if isinstance(reason, Sentence):
                used[reason] = None
                continue
            for pair in reason:
                if pair not in seen:
                    seen.add(pair)
                    reasons += self.path(*pair)
        return list(used)

    def path(self, start: Term, goal: Term) -> list[Reason]:
        """Links form a tree in each class, so the two ends climb until they meet."""
        if start not in self.hung:
            self.hang(start)
        from_start: list[Reason] = []
        from_goal: list[Reason] = []
        while start is not goal:
            if self.hung[start][0] > self.hung[goal][0]:
                _, start, reason = self.hung[start]
                from_start.append(reason)
            else:
                _, goal, reason = self.hung[goal]
                from_goal.append(reason)
        return from_goal + from_start[::-1]

    def hang(self, root: Term) -> None:
        self.hung[root], below = (0, root, []), [root]
        for term in below:
            for other, reason in self.links[term]:
                if other not in self.hung:
                    self.hung[other] = self.hung[term][0] + 1, term, reason
                    below.append(other)

    def violations(self, truth: dict[Sentence, bool]) -> Iterator[list[Sentence]]:
        """Sets of atoms and equations that cannot all have the truth values given to them."""
        if self.clashes:
            yield from self.clashes
            return
        first: dict[tuple[object, ...], Sentence] = {}
        for atom, true in truth.items():
            if atom.op == "equals":
                left, right = atom.args
                if not true and self.leaders.get(left, left) is self.leaders.get(right, right):
                    yield [atom, *self.explain([[(left, right)]])]
                continue
            leaders = [self.leader(arg) for arg in atom.args]
            twin = first.setdefault((atom.name, *leaders), atom)
            if truth[twin] != true:
                yield [atom, twin, *self.explain([list(zip(atom.args, twin.args, strict=True))])]
            elif atom.name in self.computed and self.value(atom) not in (None, true):
                yield [atom, *self.explain([list(zip(atom.args, leaders, strict=True))])]
