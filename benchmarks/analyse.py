"""The time that `bbz analyse` takes with its defaults, beside 20 games of Champion and Greedy."""

import resource
import subprocess
import sys
import tempfile

from benchmarks.harness import Row

BESIDE = "20 games of Champion and Greedy"


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        games = _cpu(folder, "tournament", "Champion", "Greedy", "--games", "20", "--out", "slow")
        _cpu(folder, "tournament", "Warlock", "Greedy", "--out", "quick")
        runs = {
            "Greedy against Warlock": ("quick", "Greedy"),
            "the same a second time": ("quick", "Greedy"),
            "Greedy in those 20, most of which it must play again": ("slow", "Greedy"),
        }
        return [
            Row(f"CPU s to analyse {what}", _cpu(folder, "analyse", *run), BESIDE, games, at_most=1)
            for what, run in runs.items()
        ]


def _cpu(folder: str, *words: str) -> float:
    """Run a command, and give the CPU seconds of all its processes."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-P", "-m", "battleboardz", *words, "--quiet"]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
