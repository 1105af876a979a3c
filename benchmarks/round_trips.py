"""What the benchmarks of bots in other processes share: their pace, and a bare pipe as the peer.

They count wall time, since a round trip is partly waiting, so they need a quiet machine.
"""

import os
import subprocess
import sys
import time
from typing import NamedTuple

from benchmarks.harness import Row
from benchmarks.release import Install, decisions

ECHO = "import os\nwhile data := os.read(0, 4096): os.write(1, data)"


class Pace(NamedTuple):
    per_second: float
    games: str
    """The longer run's games.csv."""


def pace(install: Install, *arguments: object, few: int, many: int) -> Pace:
    """Count one worker's decisions a second in the games that a longer run adds to a shorter one.

    That leaves out the start-up.
    """
    short, long = (
        install.tournament(*arguments, "--workers", 1, "--games", games) for games in (few, many)
    )
    return Pace((decisions(long) - decisions(short)) / (long.wall - short.wall), long.output)


def beside_theirs(what: str, ours: Pace, theirs: Pace, at_least: float | None = None) -> Row:
    """Compare with the release, whose games must be the same as the first of ours."""
    if not ours.games.startswith(theirs.games):
        raise RuntimeError(f"{what}: games.csv is not what the release gave.")
    return Row(what, ours.per_second, "the release", theirs.per_second, at_least=at_least)


def beside_a_pipe(what: str, ours: Pace, trips: int = 20_000) -> Row:
    """Compare the time of a decision with that of sending 100 bytes to a Python that echoes."""
    pipe, message = subprocess.PIPE, bytes(100)
    with subprocess.Popen([sys.executable, "-S", "-c", ECHO], stdin=pipe, stdout=pipe) as echo:
        assert echo.stdin is not None
        assert echo.stdout is not None
        to_echo, from_echo, began = echo.stdin.fileno(), echo.stdout.fileno(), 0.0
        for trip in range(trips + 1):
            os.write(to_echo, message)
            os.read(from_echo, 4096)
            if trip == 0:  # it has started up
                began = time.perf_counter()
        each = (time.perf_counter() - began) / trips
    return Row(what, 1e6 / ours.per_second, "a bare pipe round trip", 1e6 * each)
