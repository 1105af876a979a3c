"""A sandboxed round robin of 200 submissions, beside one of 100. It takes about five minutes.

The games are cut very short, so most of the time is that of starting sandboxes: the worst case.
"""

import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.harness import Row
from benchmarks.many_bots import BOT

SLOW = True
FLAGS = ["--name-by", "folder", "--games", "2", "--set", "max_turns=10", "--workers", "2"]


class ClassCost(NamedTuple):
    """What a class's run took."""

    ms_per_game: float
    megabytes: float
    """The peak of all its processes together, with shared pages counted once in each."""


def round_robin(students: int) -> ClassCost:
    with tempfile.TemporaryDirectory() as folder:
        for number in range(students):
            own = Path(folder, "class", f"student{number}")
            own.mkdir(parents=True)
            (own / "bot.py").write_text(BOT.format(number=number))
        command = [sys.executable, "-P", "-m", "battleboardz", "tournament", "class", *FLAGS]
        command += ["--sandbox", "--seed", str(10**14), "--quiet"]
        began, peak = time.perf_counter(), 0
        with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as run:
            while run.poll() is None:
                with contextlib.suppress(psutil.Error):
                    family = [run, *run.children(recursive=True)]
                    peak = max(peak, sum(map(_resident, family)))
                time.sleep(1)
        seconds = time.perf_counter() - began
        games = len(Path(folder, "results/boardz/games.csv").read_bytes().splitlines()) - 1
    if games != students * (students - 1):
        raise RuntimeError(f"a class of {students} played {games} games")
    return ClassCost(1000 * seconds / games, peak / 2**20)


def _resident(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0


def measure() -> list[Row]:
    half, whole = round_robin(100), round_robin(200)
    name = "A sandboxed class of 200"
    return [
        Row(f"{name}: MB", whole.megabytes, "the aim", 4000, at_most=1),
        Row(f"{name}: ms a game", whole.ms_per_game, "one of 100", half.ms_per_game, at_most=1.1),
    ]
