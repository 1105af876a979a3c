"""How near `tune`'s two methods come to a planted optimum of 20 weights, in as many games."""

import csv
import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean

from benchmarks.harness import REPOSITORY, Row

SLOW = True
WEIGHTS, SEARCHES = 20, 5
BOT = """
from battleboardz import Ruler

class Planted(Ruler):
    def __init__(self, best, **weights):
        self.elo = 1000 - sum(300 * (weights.get(name, 0.5) - best[name]) ** 2 for name in best)

    def decide(self, state):
        return max(0, 5 * round(self.elo / 5))
"""


def measure() -> list[Row]:
    lost = [_search(seed) for seed in range(SEARCHES)]
    untuned, tpe, spsa = map(fmean, zip(*lost, strict=True))
    what = f"Elo short of the best, of {untuned:.0f} at first, with --method spsa"
    return [Row(what, spsa, "with tpe", tpe, at_most=1)]


def _search(seed: int) -> tuple[float, float, float]:
    dice = random.Random(seed)
    best = {f"w{index}": round(dice.uniform(0.15, 0.85), 2) for index in range(WEIGHTS)}

    def shortfall(weights: dict[str, float]) -> float:
        return sum(300 * (weights.get(name, 0.5) - best[name]) ** 2 for name in best)

    def tuned(*flags: str) -> tuple[float, int]:
        """With the games that the search took."""
        table = ",".join(f"{name}={weight}" for name, weight in best.items())
        words = [f"planted.py:best={{{table}}}", "--game", "contest.py", "--seed", str(seed)]
        words += [f"--param={name}=0.0..1.0" for name in best]
        words += ["--final-games", "2", "--json", "--quiet", "--out", "out", *flags]
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(REPOSITORY / "tests/support/contest.py", folder)
            Path(folder, "planted.py").write_text(BOT, encoding="utf-8")
            command = [sys.executable, "-m", "battleboardz", "tune", *words]
            found = json.loads(subprocess.check_output(command, cwd=folder))
            with Path(folder, "out/trials.csv").open(encoding="utf-8-sig") as file:
                rows = list(csv.DictReader(file))
        games = sum(int(row["games"]) + int(row["play_off_games"]) for row in rows)
        return shortfall(found["params"]), games

    tpe, games = tuned()
    spsa, _ = tuned("--method", "spsa", "--games", "40", "--trials", str(games // 20))
    return shortfall({}), tpe, spsa
