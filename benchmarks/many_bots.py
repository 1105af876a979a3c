"""A gauntlet of 2,000 bots from one folder, beside one of 200, and that beside the release."""

import tempfile
from pathlib import Path

from benchmarks.harness import Row
from benchmarks.release import THIS_BUILD, Cost, Install, release

BOT = """from battleboardz import Ruler

class Bot{number}(Ruler):
    def decide(self, state):
        return state.random_action()
"""
FLAGS = ["--format", "gauntlet", "--games", "2", "--set", "max_turns=20", "--workers", "1"]


def gauntlet(install: Install, bots: int) -> Cost:
    """Greedy is one of the bots, and meets all the others."""
    with tempfile.TemporaryDirectory() as folder:
        for number in range(1, bots):
            Path(folder, f"bot{number}.py").write_text(BOT.format(number=number))
        return install.tournament("Greedy", folder, *FLAGS)


def measure() -> list[Row]:
    few, many, released = (
        gauntlet(THIS_BUILD, 200),
        gauntlet(THIS_BUILD, 2000),
        gauntlet(release(), 200),
    )
    if few.output != released.output:
        raise RuntimeError("this build and the release wrote different games.csv files")
    return [
        Row("A gauntlet of 2,000 bots: CPU s", many.cpu, "one of 200", few.cpu, at_most=11),
        Row("A gauntlet of 2,000 bots: MB", many.megabytes, "the aim", 300, at_most=1),
        Row("A gauntlet of 200 bots: CPU s", few.cpu, "the release", released.cpu),
    ]
