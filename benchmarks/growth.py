"""What more games add to a tournament's CPU time, which leaves out its start and its report."""

import json
from typing import Any, NamedTuple

from benchmarks.release import Install

# It uses only what the release has too.
SCRIPT = """
import hashlib, json, resource, sys, tempfile
import battleboardz as bbz

def seconds():
    used = map(resource.getrusage, [resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN])
    return [one.ru_utime + one.ru_stime for one in used]

bots, sizes, with_files, flags = json.loads(sys.argv[1])
for games in [2, *sizes]:
    with tempfile.TemporaryDirectory() as folder:
        before = seconds()
        out = folder if with_files else None
        result = bbz.tournament(bots, games=games, quiet=True, out=out, **flags)
        spent = [now - then for now, then in zip(seconds(), before)]
        rows = [tuple(row) for row in result.games]
        digest = hashlib.sha256(repr(rows).encode()).hexdigest()
        print(json.dumps([*spent, sum(row.decisions for row in result.games), digest]))
"""


class Growth(NamedTuple):
    """The difference between a larger tournament and a smaller."""

    parent: float
    workers: float
    decisions: int
    digest: str
    """It stands for every row of the larger one's games.csv."""


def growth(
    install: Install, bots: list[str], sizes: tuple[int, int], *, with_files: bool, **flags: Any
) -> Growth:
    """Play both sizes in one process, after a tiny run that does the imports."""
    output = install.python("-c", SCRIPT, json.dumps([bots, sizes, with_files, flags])).output
    _, small, large = map(json.loads, output.splitlines())
    parent, workers, decisions = (large[at] - small[at] for at in range(3))
    return Growth(parent, workers, decisions, large[3])


def check_same_games(ours: Growth, theirs: Growth) -> None:
    if ours.digest != theirs.digest:
        raise RuntimeError("this build and the release played different games")
