"""Tournaments of random moves in games that users wrote, with none of the hooks for speed."""

import tempfile
from pathlib import Path

from benchmarks.growth import Growth, check_same_games, growth
from benchmarks.harness import REPOSITORY, Row, openspiel_loop, rates
from benchmarks.release import THIS_BUILD, Install, side_by_side


def measure() -> list[Row]:
    page = (REPOSITORY / "docs" / "own-game.md").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        pig = Path(folder, "pig.py")
        pig.write_text(page.partition('title="pig.py"\n')[2].partition("```")[0], encoding="utf-8")
        four = Path(__file__).with_name("four_in_a_row.py")
        return [
            *_rows("The docs' Pig", pig, games=5000, peer="pig", times=4),
            *_rows("Connect Four", four, games=7000, peer="connect_four", times=3),
        ]


def _rows(name: str, file: Path, *, games: int, peer: str, times: int) -> list[Row]:
    """A run of 1,000 games is taken off, and with it the start and the games that are recorded.

    This build plays `times` as many as the release, so that the two run at once throughout.
    """

    def played(install: Install, sizes: tuple[int, int]) -> Growth:
        bots = ["Random", "Random"]
        return growth(install, bots, sizes, with_files=False, game=str(file), workers=1)

    def rate(install: Install) -> float:
        scale = times if install is THIS_BUILD else 1
        more = played(install, (1000 * scale, games * scale))
        return more.decisions / (more.parent + more.workers)

    check_same_games(*side_by_side(lambda install: played(install, (2, 300))))
    ours, theirs = side_by_side(rate)
    (loop,) = rates(openspiel_loop(peer), seconds=1)
    what = f"{name}: decisions/s"
    return [Row(what, ours, "the release", theirs, times), Row(what, ours, f"{peer} loop", loop)]
