"""This measures the size of a long replay, and the time that the default report takes."""

import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path

import battleboardz as bbz
from battleboardz.reports.html import replay_page
from benchmarks.harness import Row

# In a new process, so that importing Jinja and reading the templates are counted.
TIMED = """
import sys, time
from pathlib import Path

start = time.process_time()
import jinja2
imports = time.process_time() - start

import battleboardz as bbz

result = bbz.load(sys.argv[1])
result.standings
start = time.process_time()
result._stored.report(result._stored.counts()).write(Path(sys.argv[2]))
print(imports + time.process_time() - start)
"""


def replay_megabytes(bots: list[str]) -> float:
    """Returns the size of the replay of the first game that lasts all 500 rounds."""
    game = bbz.make("battlefield", players=len(bots), rounds=500)
    records = (bbz.play(game, bots, seed) for seed in range(100))
    record = next(one for one in records if one.outcome.reason == "rounds")
    return len(replay_page(record).encode()) / 1e6


def report_seconds() -> float:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        bbz.tournament(out="run", quiet=True)
        Path("pages").mkdir()
        timed = subprocess.check_output([sys.executable, "-P", "-c", TIMED, "run", "pages"])
        assert len(list(Path("pages/replays").iterdir())) > 1
        return float(timed)


def measure() -> list[Row]:
    two, six = ["Settler"] * 2, ["Settler", "Greedy", "Pack"] * 2
    what = "MB of a 500-round Battlefield replay"
    return [
        Row(f"{what}, 2 seats", replay_megabytes(two), "the limit", 2, at_most=1),
        Row(f"{what}, 6 seats", replay_megabytes(six), "the limit", 2, at_most=1),
        Row("CPU s of the default report and replays", report_seconds(), "the limit", 1, at_most=1),
    ]
