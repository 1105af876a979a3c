"""A Python bot in the worker, and playouts, in BattleBoardz: in CPU time, beside the release.

`tournament` and `engine` set the same three beside OpenSpiel.
"""

import tempfile
from pathlib import Path

from benchmarks.growth import check_same_games, growth
from benchmarks.harness import Row
from benchmarks.release import side_by_side
from benchmarks.tournament import BOTS

TIMES = 1.3
PLAYOUTS = """
import time
import battleboardz as bbz

start, began = bbz.make().new(0), time.process_time()
turns = sum(start.copy(seed).playout().turn for seed in range(8000))
print(turns / (time.process_time() - began))
"""


def decisions(what: str, bot: str, games: int) -> Row:
    """A whole tournament's work, less that of a small one, which is its start and its report."""
    now, then = side_by_side(
        lambda install: growth(install, [bot, bot], (20, games), with_files=True, workers=1)
    )
    check_same_games(now, then)
    ours, theirs = (one.decisions / (one.parent + one.workers) for one in (now, then))
    return Row(f"boardz: decisions/s, {what}", ours, "the release", theirs, TIMES)


def playouts() -> Row:
    ours, theirs = side_by_side(lambda install: float(install.python("-c", PLAYOUTS).output))
    return Row("boardz: turns/s in playout()", ours, "the release", theirs, TIMES)


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "bots.py")
        file.write_text(BOTS)
        return [
            decisions("random_action()", f"{file}::Quick", games=6000),
            decisions("legal_actions()", f"{file}::Chooser", games=1200),
            playouts(),
        ]
