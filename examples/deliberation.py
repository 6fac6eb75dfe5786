"""Belief in a claim while the search for its proof goes on, and when to stop and act (Horvitz and Klein 1995)."""

from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from logicprob.errors import LogicprobError
from logicprob.proving.deliberation import Decision, Deliberator
from logicprob.proving.matrix import Search
from logicprob.proving.profiles import Profile, random_problems

ACTIONS = {"accept": (1, 0), "reject": (0, 1)}
COST = 0.0017


@dataclass
class Experiment:
    profiles: dict[str, Profile]

    def plot(self, path: Path) -> None:
        try:
            from matplotlib.figure import Figure
        except ImportError:
            raise LogicprobError('plots need matplotlib; in a clone, run: pip install ".[plot]"') from None
        figure, shares = Figure(figsize=(9, 4), layout="constrained"), [k / 200 for k in range(201)]
        found, belief = figure.subplots(1, 2)
        for (label, profile), style in zip(self.profiles.items(), ("-", "--"), strict=True):
            found.plot(shares, [1 - profile.survival(share) for share in shares], style, label=label)
            belief.plot(shares, [profile.posterior(share) for share in shares], style)
        for axes, title in ((found, "A false claim has been refuted"), (belief, "A claim that has lasted is true")):
            axes.set(title=title, xlabel="share of paths explored", ylabel="probability", ylim=(0, 1.02))
        found.legend(frameon=False, loc="lower right")
        try:
            figure.savefig(path, dpi=110)
        except (OSError, ValueError) as error:
            raise LogicprobError(f"cannot write the plot to {path}: {error}") from None


def run() -> Experiment:
    print("The claim: 20 random clauses of 3 literals, over 4 symbols, are inconsistent. Measured on 750 such sets,")
    print("this is its probability once a share of the paths has been searched with no counterexample.\n")
    problems = list(random_problems(750, seed=1))
    profiles = {
        "as written": Profile(Search(problem, presort=False) for problem in problems),
        "presorted": Profile(map(Search, problems)),
    }
    print(f"  {'searched':14}" + "  ".join(profiles))
    for share in (0, 0.2, 0.4, 0.6, 0.8):
        beliefs = "        ".join(f"{profile.posterior(share):.2f}" for profile in profiles.values())
        print(f"  {f'{share:.0%}' if share else 'nothing yet':14}{beliefs}")

    print(f"\nNow a right call earns 1, and each step of search costs {COST}. On 300 new problems it pays to:\n")
    deliberator = Deliberator(profiles["presorted"], ACTIONS, COST)
    fresh = list(random_problems(300, seed=2))
    truths = [Search(problem).advance() for problem in fresh]

    def finish(search: Search) -> Decision:
        search.advance()
        return deliberator.act(search)

    ways = {"act at once": deliberator.act, "always finish": finish, "stop when it no longer pays": deliberator.decide}
    for name, way in ways.items():
        decisions = zip(map(way, map(Search, fresh)), truths, strict=True)
        print(f"  {name:29}{mean(ACTIONS[d.action][not truth] - COST * d.steps for d, truth in decisions):.3f}")
    return Experiment(profiles)
