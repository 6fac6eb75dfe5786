"""An agent that learns to predict its own choices (§5.5)."""

import random

import logicprob as lp
from logicprob.agents import UtilityMaximiser
from logicprob.shell.trace import Trace


def run() -> Trace:
    print("Each morning an agent sees the sky, and bets for or against rain, which mostly follows clouds.")
    print("It has no description of itself, but observes each bet. The bits are its surprise at its own choice.\n")
    rng, reasoner = random.Random(1), lp.Reasoner()
    for week in range(4):  # it has watched the weather before
        reasoner.observe(f"Cloudy(wet{week}) & Rain(wet{week})", f"~Cloudy(dry{week}) & ~Rain(dry{week})")

    def beliefs() -> dict[str, float]:
        skies = {"I bet on rain if cloudy": "Cloudy(someday)", "if clear": "~Cloudy(someday)"}
        return {label: reasoner.prob("BetsOnRain(someday)", given=sky) for label, sky in skies.items()}

    trace = Trace("What the agent expects itself to do", beliefs(), width=36)
    for number in range(1, 15):
        cloudy, rain, bets = (lp.atom(name, f"day{number}") for name in ("Cloudy", "Rain", "BetsOnRain"))
        clouds = rng.random() < 0.5
        sky = cloudy if clouds else ~cloudy
        reasoner.observe(sky)
        gambler = UtilityMaximiser(reasoner, lambda history: float(history[-1][1]), [rain, ~rain], horizon=1)
        choice = bets if gambler.plan().question is rain else ~bets
        expected = reasoner.observe(choice)
        reasoner.observe(rain if rng.random() < (0.9 if clouds else 0.1) else ~rain)
        trace.record(f"{sky}, {choice}", expected, beliefs())
    print("\nIt has built a model of itself in the way that it builds one of the weather.")
    return trace
