"""The `.bench` format: `INPUT(a)`, `OUTPUT(c)` and `c = NAND(a, b)`, one to a line, in any order."""

import re
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from logicprob.errors import LogicprobError
from logicprob.heuristics.gates import FALSE, KINDS, TRUE, Netlist

_NAME = r"[^\s(),=]+"
_PORT = re.compile(rf"(input|output)\s*\(\s*({_NAME})\s*\)", re.IGNORECASE)
_GATE = re.compile(rf"({_NAME})\s*=\s*(\w+)\s*(?:\(\s*({_NAME}(?:\s*,\s*{_NAME})*)?\s*\))?")
_SPELLINGS = {"buff": "buf", "inv": "not", "nxor": "xnor"}
_CONSTANTS = {"gnd": FALSE, "vdd": TRUE}


class _Definition(NamedTuple):
    line: int
    kind: str
    operands: list[str]


def read_bench(text: str, source: str) -> tuple[Netlist, list[str]]:
    """The circuit, and the names of its outputs."""
    definitions: dict[str, _Definition] = {}
    outputs: dict[str, int] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if not (statement := line.partition("#")[0].strip()):
            continue
        name, kind, operands = _statement(statement, f"{source}:{number}")
        if kind == "output":
            outputs[name] = number
        elif name in definitions:
            raise LogicprobError(f"{source}:{number}: {name} is already defined, on line {definitions[name].line}")
        else:
            definitions[name] = _Definition(number, kind, operands)
    if not outputs:
        raise LogicprobError(f"{source} has no OUTPUT line, so there is nothing to estimate")
    uses = [*outputs.items(), *((name, gate.line) for gate in definitions.values() for name in gate.operands)]
    for name, number in uses:
        if name not in definitions:
            raise LogicprobError(f"{source}:{number}: {name} is neither an input nor the result of a gate")
    return _netlist(definitions, source), list(outputs)


def _statement(text: str, place: str) -> tuple[str, str, list[str]]:
    if port := _PORT.fullmatch(text):
        return port[2], port[1].lower(), []
    if not (gate := _GATE.fullmatch(text)):
        raise LogicprobError(f"{place}: expected INPUT(a), OUTPUT(c) or c = AND(a, b), found {text[:80]!r}")
    kind, operands = _SPELLINGS.get(gate[2].lower(), gate[2].lower()), re.findall(_NAME, gate[3] or "")
    if kind == "dff":
        raise LogicprobError(f"{place}: DFF has memory; write INPUT({gate[1]}) in its place to estimate one cycle")
    if kind not in KINDS and kind not in _CONSTANTS:
        raise LogicprobError(f"{place}: unknown gate {gate[2]}; the gates are {', '.join(KINDS).upper()}")
    wanted = 0 if kind in _CONSTANTS else 1 if kind in ("buf", "not") else max(len(operands), 1)
    if len(operands) != wanted:
        raise LogicprobError(f"{place}: {gate[2]} cannot take {len(operands)} operands")
    return gate[1], kind, operands


def _netlist(definitions: dict[str, _Definition], source: str) -> Netlist:
    try:
        order = list(TopologicalSorter({name: gate.operands for name, gate in definitions.items()}).static_order())
    except CycleError as error:
        loop = error.args[1]
        place = f"{source}:{definitions[loop[0]].line}"
        raise LogicprobError(f"{place}: {loop[0]} depends on itself: {' -> '.join(loop[:10])}") from None
    netlist = Netlist()
    for name in order:
        _, kind, operands = definitions[name]
        if operands:
            netlist.wires[name] = netlist.join(kind, [netlist.wires[operand] for operand in operands])
        else:
            netlist.wires[name] = netlist.add() if kind == "input" else _CONSTANTS[kind]
    return netlist
