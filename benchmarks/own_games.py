"""Tournaments of random moves in games that users wrote, with none of the hooks for speed."""

import tempfile
from pathlib import Path

from benchmarks.growth import check_same_games, growth
from benchmarks.harness import REPOSITORY, Row, openspiel_loop, rates
from benchmarks.release import THIS_BUILD, release

ROUNDS = 2


def measure() -> list[Row]:
    page = (REPOSITORY / "docs" / "own-game.md").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        pig = Path(folder, "pig.py")
        pig.write_text(page.partition('title="pig.py"\n')[2].partition("```")[0], encoding="utf-8")
        four = Path(__file__).with_name("four_in_a_row.py")
        return [
            *_rows("The docs' Pig", pig, games=3500, peer="pig", times=4),
            *_rows("Connect Four", four, games=4000, peer="connect_four", times=3),
        ]


def _rows(name: str, file: Path, *, games: int, peer: str, times: float) -> list[Row]:
    """A run of 1,000 games is taken off, and with it the start and the games that are recorded."""
    ours = theirs = 0.0
    for _ in range(ROUNDS):
        now, then = (
            growth(
                install,
                ["Random", "Random"],
                (1000, games),
                with_files=False,
                game=str(file),
                workers=1,
            )
            for install in (THIS_BUILD, release())
        )
        check_same_games(now, then)
        ours = max(ours, now.decisions / (now.parent + now.workers))
        theirs = max(theirs, then.decisions / (then.parent + then.workers))
    (loop,) = rates(openspiel_loop(peer), seconds=1)
    what = f"{name}: decisions/s"
    return [Row(what, ours, "the release", theirs, times), Row(what, ours, f"{peer} loop", loop)]
