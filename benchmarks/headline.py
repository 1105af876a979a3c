"""A Python bot in the worker, and playouts, in BattleBoardz: in CPU time, beside the release.

`tournament` and `engine` set the same three beside OpenSpiel.
"""

import tempfile
from pathlib import Path

from benchmarks.growth import check_same_games, growth
from benchmarks.harness import Row
from benchmarks.release import THIS_BUILD, release
from benchmarks.tournament import BOTS

ROUNDS = 3
TIMES = 1.3
PLAYOUTS = """
import time
import battleboardz as bbz

start, began = bbz.make().new(0), time.process_time()
turns = sum(start.copy(seed).playout().turn for seed in range(2000))
print(turns / (time.process_time() - began))
"""


def decisions(what: str, bot: str, games: int) -> Row:
    """A whole tournament's work, less that of a small one, which is its start and its report."""
    ours = theirs = 0.0
    for _ in range(ROUNDS):
        now, then = (
            growth(install, [bot, bot], (20, games), with_files=True, workers=1)
            for install in (THIS_BUILD, release())
        )
        check_same_games(now, then)
        ours = max(ours, now.decisions / (now.parent + now.workers))
        theirs = max(theirs, then.decisions / (then.parent + then.workers))
    return Row(f"boardz: decisions/s, {what}", ours, "the release", theirs, TIMES)


def playouts() -> Row:
    rounds = [
        [float(install.python("-c", PLAYOUTS).output) for install in (THIS_BUILD, release())]
        for _ in range(ROUNDS)
    ]
    ours, theirs = map(max, zip(*rounds, strict=True))
    return Row("boardz: turns/s in playout()", ours, "the release", theirs, TIMES)


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "bots.py")
        file.write_text(BOTS)
        return [
            decisions("random_action()", f"{file}::Quick", games=2000),
            decisions("legal_actions()", f"{file}::Chooser", games=400),
            playouts(),
        ]
