"""The `logicprob estimate` command."""

import json
from typing import BinaryIO

import click

from logicprob import heuristics
from logicprob.heuristics.gates import TINY
from logicprob.syntax.files import decode
from logicprob.syntax.printer import number


@click.command()
@click.argument("circuit", type=click.File("rb"))
@click.option("--json", "in_json", is_flag=True, help="Print one JSON object, from each output's name to a number.")
@click.option("--independent", is_flag=True, help="Track no correlations but those named by --track.")
@click.option("--track", multiple=True, metavar="WIRE,...", help="Track only how these wires are correlated.")
def estimate(circuit: BinaryIO, in_json: bool, independent: bool, track: tuple[str, ...]) -> None:
    """Estimate, without sampling, how often each output of CIRCUIT is 1 on random inputs.

    CIRCUIT is a .bench file, or - for standard input.
    """
    name = getattr(circuit, "name", "<stdin>")
    arguments: list[heuristics.Argument] = [heuristics.Track(*group.replace(",", " ").split()) for group in track]
    if not (independent or track):
        arguments.append(heuristics.Everything())
    chances = heuristics.estimate(heuristics.Circuit.parse(decode(circuit.read(), name), name), *arguments)
    if in_json:
        click.echo(json.dumps(chances))
        return
    for output, chance in chances.items():
        click.echo(f"P({output}) = {'under 1e-307' if 0 < chance < 4 * TINY else number(chance)}")
