"""The whole `bbz` command, by the wall clock: start-up, workers, the store and the reports."""

import contextlib
import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.harness import REPOSITORY, Row, openspiel_loop, rates

BBZ = [sys.executable, "-P", "-m", "battleboardz"]
BOTS = """
from battleboardz import Ruler

class Quick(Ruler):
    def decide(self, state):
        return state.random_action()

class Chooser(Ruler):
    def decide(self, state):
        return self.rng.choice(state.legal_actions())
"""
QUICK_GAMES, CHOOSER_GAMES = 24_000, 4_000
ROUNDS = 3


class Run(NamedTuple):
    seconds: float
    decisions: int
    worker_mb: float


def tournament(*arguments: object) -> Run:
    """In a new folder, beside the example bots."""
    with tempfile.TemporaryDirectory() as out:
        command = [*BBZ, "tournament", *map(str, arguments), "--quiet", "--out", out]
        began, largest = time.perf_counter(), 0
        process = psutil.Popen(command, cwd=REPOSITORY, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                largest = max(largest, 0, *(one.memory_info().rss for one in process.children()))
                process.wait(0.5)
        seconds = time.perf_counter() - began
        with Path(out, "games.csv").open(encoding="utf-8-sig") as file:
            decisions = sum(int(row["decisions"]) for row in csv.DictReader(file))
    return Run(seconds, decisions, largest / 2**20)


def runs_a_second(*commands: list[str]) -> list[float]:
    best = [0.0] * len(commands)
    for _ in range(20):
        for index, command in enumerate(commands):
            began = time.perf_counter()
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
            best[index] = max(best[index], 1 / (time.perf_counter() - began))
    return best


def measure() -> list[Row]:
    loops = openspiel_loop("breakthrough"), openspiel_loop("backgammon")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "bots.py")
        file.write_text(BOTS)
        quick = [f"{file}::Quick"] * 2 + ["--games", str(QUICK_GAMES), "--workers"]
        chooser = [f"{file}::Chooser"] * 2 + ["--games", str(CHOOSER_GAMES), "--workers"]
        rounds, memory = [], 0.0
        for _ in range(ROUNDS):
            runs = tournament(*quick, 1), tournament(*quick, 2), tournament(*chooser, 1)
            peers = rates(*loops, seconds=5)
            rounds.append([run.decisions / run.seconds for run in runs] + peers)
            memory = max(memory, *(run.worker_mb for run in runs))
    one, two, choosing, breakthrough, backgammon = map(max, zip(*rounds, strict=True))
    usual = tournament()
    helps, imports = runs_a_second([*BBZ, "--help"], [sys.executable, "-c", "import numpy"])
    return [
        Row("boardz: decisions/s, random_action()", one, "breakthrough loop", breakthrough, 1.5),
        Row("boardz: decisions/s, legal_actions()", choosing, "backgammon loop", backgammon, 2),
        Row("boardz: decisions/s, two workers", two, "one worker", one, 1.8),
        Row("A worker's memory, MB", max(memory, usual.worker_mb), "the aim", 100, at_most=1),
        Row("The default tournament, s", usual.seconds, "the aim", 10, at_most=1),
        Row("bbz --help, runs/s", helps, "import numpy", imports, 1),
    ]
