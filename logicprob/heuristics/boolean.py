"""The probability that a Boolean circuit gives true on random inputs (§6)."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nextafter
from pathlib import Path

from logicprob.errors import LogicprobError
from logicprob.heuristics.arguments import Arguments, Everything, Track, highest_order, of_kind
from logicprob.heuristics.bench import read_bench
from logicprob.heuristics.exact import exact_odds
from logicprob.heuristics.gates import Netlist, if_independent, odds_of, require_propositional
from logicprob.heuristics.windows import window_odds
from logicprob.solvers.linalg import one_thread
from logicprob.syntax.files import read_text
from logicprob.syntax.sentences import SentenceLike, as_sentence


@dataclass(frozen=True)
class Circuit:
    """A Boolean circuit. Its estimate is a dict from each output's name to its probability."""

    netlist: Netlist
    outputs: Sequence[str]

    @classmethod
    def parse(cls, text: str, source: str = "<text>") -> "Circuit":
        """From the text of a `.bench` file."""
        return cls(*read_bench(text, source))

    @classmethod
    def load(cls, path: str | Path) -> "Circuit":
        return cls.parse(read_text(Path(path)), str(path))

    def estimate(self, arguments: Arguments) -> dict[str, float]:
        literals = [self.netlist.wires[name] for name in self.outputs]
        groups = [[self._wire(name) for name in track.wires] for track in of_kind(arguments, Track)]
        return dict(zip(self.outputs, _chances(self.netlist, literals, groups, arguments), strict=True))

    def _wire(self, name: object) -> int:
        if str(name) not in self.netlist.wires:
            raise LogicprobError(f"cannot track {name}: the circuit has no such wire")
        return self.netlist.wires[str(name)]


def sentence_estimate(text: SentenceLike, arguments: Arguments) -> float:
    """The atoms are the inputs, and the subformulas the wires."""
    sentence, netlist = as_sentence(text), Netlist()
    require_propositional(sentence)
    literal = netlist.include(sentence)
    named = [[as_sentence(wire) for wire in track.wires] for track in of_kind(arguments, Track)]
    groups = [[netlist.wires[wire] for wire in group if wire in netlist.wires] for group in named]
    return _chances(netlist, [literal], groups, arguments)[0]


def _chances(netlist: Netlist, literals: list[int], groups: list[list[int]], arguments: Arguments) -> list[float]:
    outputs = {literal >> 1 for literal in literals}
    needed = netlist.cone(outputs)
    meetings = (node for group in groups for node in _meetings(netlist, needed, group))
    everything = Everything() in arguments or highest_order(arguments) > 1
    tracked = needed if everything else netlist.cone(meetings)
    untracked = {node: gate for node in sorted(needed - tracked) if (gate := netlist.gates[node])}
    wanted = outputs.union(*(gate.operands for gate in untracked.values())) - untracked.keys()
    with one_thread():
        odds = window_odds(netlist, wanted, exact_odds(netlist, wanted))
    for node, gate in untracked.items():
        odds[node] = if_independent(gate, odds)
    return [min(yes, nextafter(1, 0)) if no else 1.0 for no, yes in (odds_of(literal, odds) for literal in literals)]


def _meetings(netlist: Netlist, nodes: set[int], group: list[int]) -> set[int]:
    """The wires of the group, and the gates that these reach through both operands."""
    found = {literal >> 1 for literal in group} & nodes
    reached = set(found)
    for node in sorted(nodes):
        gate = netlist.gates[node]
        if gate and not reached.isdisjoint(gate.operands):
            if reached.issuperset(gate.operands):
                found.add(node)
            reached.add(node)
    return found
