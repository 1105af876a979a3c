"""A tournament of two games, from the command's start to its exit, with all its reports."""

from benchmarks.harness import Row
from benchmarks.release import THIS_BUILD, release

ROUNDS = 15
LINEUPS = {"built-in bots": ("Greedy", "Random"), "a bot's file": ("bots/finisher.py", "Greedy")}


def measure() -> list[Row]:
    rows = []
    for name, bots in LINEUPS.items():
        rounds = [
            [install.tournament(*bots, "--games", 2) for install in (THIS_BUILD, release())]
            for _ in range(ROUNDS)
        ]
        if any(ours.output != theirs.output for ours, theirs in rounds):
            raise RuntimeError("this build and the release wrote different games.csv files")
        wall = [min(cost.wall for cost in costs) for costs in zip(*rounds, strict=True)]
        cpu = [min(cost.cpu for cost in costs) for costs in zip(*rounds, strict=True)]
        rows += [
            Row(f"Two games, {name}: s", wall[0], "the release", wall[1], at_most=0.5),
            Row(f"Two games, {name}: CPU s", cpu[0], "the release", cpu[1]),
        ]
    return rows
