"""`bots/striker.js` against itself: as it is today, and as it was released, which needs Node."""

import shlex
import shutil
import tempfile
from pathlib import Path

from benchmarks.harness import REPOSITORY, Row
from benchmarks.release import RELEASE, THIS_BUILD, Install, cost_of, release
from benchmarks.round_trips import Pace, beside_a_pipe, beside_theirs, pace


def against_itself(install: Install, script: Path) -> Pace:
    """The first games, in which Node is still compiling the bot, are left out with the start-up."""
    bot = f"cmd:node {shlex.quote(script.as_posix())}"
    return pace(install, f"A={bot}", f"B={bot}", few=10, many=70)


def measure() -> list[Row]:
    if shutil.which("node") is None:
        return []
    with tempfile.TemporaryDirectory() as folder:
        released = Path(folder, "striker.js")
        released.write_text(cost_of("git", "show", f"{RELEASE}:bots/striker.js").output)
        theirs, unchanged = (against_itself(one, released) for one in (release(), THIS_BUILD))
    ours = against_itself(THIS_BUILD, REPOSITORY / "bots" / "striker.js")
    return [
        beside_theirs("striker.js, decisions/s", ours, theirs, at_least=4),
        beside_theirs("The released striker.js, decisions/s", unchanged, theirs),
        beside_a_pipe("striker.js, µs for a decision", ours),
    ]
