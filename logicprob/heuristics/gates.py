"""Boolean circuits, reduced to two-input AND and XOR gates with negation on the wires.

A literal is twice a node's number, plus 1 if it is negated. Node 0 is `false`, and a gate comes after its operands.
"""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from logicprob.errors import LogicprobError
from logicprob.syntax.trees import QUANTIFIERS, Sentence, walk

FALSE, TRUE = 0, 1
TINY = sys.float_info.min  # stands for any smaller probability but 0
Odds = tuple[float, float]  # the probabilities of false and of true; either may be too small to get from the other

# Each kind of gate: whether it is a parity, whether its operands are negated, and whether its result is.
KINDS = {
    "and": (False, 0, 0),
    "nand": (False, 0, 1),
    "or": (False, 1, 1),
    "nor": (False, 1, 0),
    "xor": (True, 0, 0),
    "xnor": (True, 0, 1),
    "buf": (False, 0, 0),
    "not": (False, 0, 1),
}


class Gate(NamedTuple):
    parity: bool
    left: int
    right: int

    @property
    def operands(self) -> tuple[int, int]:
        return self.left >> 1, self.right >> 1


@dataclass(repr=False)
class Netlist:
    """`gates` holds None for node 0 and for each input. `wires` gives the literal of everything with a name."""

    gates: list[Gate | None] = field(default_factory=lambda: [None])
    wires: dict[str | Sentence, int] = field(default_factory=dict)

    def add(self, gate: Gate | None = None) -> int:
        self.gates.append(gate)
        return 2 * len(self.gates) - 2

    def join(self, kind: str, operands: Sequence[int]) -> int:
        parity, before, after = KINDS[kind]
        level = [operand ^ before for operand in operands]
        while len(level) > 1:
            pairs = zip(level[::2], level[1::2], strict=False)
            level = [self.add(Gate(parity, *pair)) for pair in pairs] + level[len(level) & ~1 :]
        return level[0] ^ after

    def include(self, sentence: Sentence) -> int:
        """The literal of a sentence whose atoms are inputs. Equal subformulas are one wire."""
        for part in walk([sentence], lambda node: node.op != "atom" and node not in self.wires):
            if part not in self.wires:
                self.wires[part] = self._connect(part)
        return self.wires[sentence]

    def _connect(self, part: Sentence) -> int:
        if part.op == "atom":
            return self.add()
        if part.op in ("true", "false"):
            return TRUE if part.op == "true" else FALSE
        operands = [self.wires[arg] for arg in part.args]
        if part.op == "implies":
            return self.join("or", [operands[0] ^ 1, operands[1]])
        return self.join("xnor" if part.op == "iff" else part.op, operands)

    def cone(self, nodes: Iterable[int]) -> set[int]:
        """These nodes and all that they are computed from."""
        found = set(nodes)
        stack = list(found)
        while stack:
            gate = self.gates[stack.pop()]
            fresh = set(gate.operands) - found if gate else set()
            found |= fresh
            stack += fresh
        return found


def require_propositional(sentence: Sentence) -> None:
    for part in walk([sentence]):
        if part.op in QUANTIFIERS or part.op == "equals":
            raise LogicprobError(f"a circuit has no quantifiers or equations; ask a Reasoner about {part}")


def odds_of(literal: int, odds: Mapping[int, Odds]) -> Odds:
    no, yes = odds[literal >> 1]
    return (yes, no) if literal & 1 else (no, yes)


def if_independent(gate: Gate, odds: Mapping[int, Odds]) -> Odds:
    """The rule of §6.2, with no subtraction to lose a small probability in."""
    (a0, a1), (b0, b1) = odds_of(gate.left, odds), odds_of(gate.right, odds)
    if gate.parity:
        no, yes = a0 * b0 + a1 * b1, a0 * b1 + a1 * b0
    else:
        no, yes = a0 + a1 * b0, max(a1 * b1, TINY) if a1 and b1 else 0.0
    return no / (no + yes), yes / (no + yes)  # or rounding errors would double at each level
