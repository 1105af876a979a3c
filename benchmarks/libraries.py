"""OpenSpiel's games through `bbz tournament`, beside a bare Python loop over the same game."""

import csv
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.harness import Row, openspiel_loop, rates
from benchmarks.tournament import BBZ

GAMES = {"connect_four": 100_000, "breakthrough": 30_000}
ROUNDS = 2


def decisions_a_second(name: str) -> float:
    """By the wall clock, with one worker: start-up, the store and the reports are all counted."""
    with tempfile.TemporaryDirectory() as out:
        flags = ["--game", f"openspiel:{name}", "--games", str(GAMES[name]), "--workers", "1"]
        command = [*BBZ, "tournament", "Random", "Random", *flags, "--quiet", "--out", out]
        began = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        seconds = time.perf_counter() - began
        with Path(out, "games.csv").open(encoding="utf-8-sig") as file:
            return sum(int(row["decisions"]) for row in csv.DictReader(file)) / seconds


def measure() -> list[Row]:
    rows = []
    for name in GAMES:
        loop = openspiel_loop(name)
        rounds = [(decisions_a_second(name), *rates(loop, seconds=1)) for _ in range(ROUNDS)]
        ours, bare = map(max, zip(*rounds, strict=True))
        rows.append(Row(f"openspiel:{name}: decisions/s", ours, "its bare loop", bare, 0.4))
    return rows
