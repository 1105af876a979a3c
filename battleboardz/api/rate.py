"""Ratings from a CSV file of results."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from battleboardz.core.errors import InputError, unknown
from battleboardz.model.manifest import STORE
from battleboardz.reports.files import write_csv
from battleboardz.reports.games_reader import read_games
from battleboardz.reports.rows import Matchup, Standing
from battleboardz.reports.scoreboard import Scoreboard, make_scoreboard
from battleboardz.stats.ratings import Games

SUSPICIOUS = 8  # games
REPORTS = {"standings.csv": Standing._fields, "matchups.csv": Matchup._fields}


def rate_file(
    path: Path, prior: float, seat_term: bool, anchor: tuple[str, float] | None
) -> Scoreboard:
    """A folder stands for its games.csv."""
    names, games = read_games(path / "games.csv" if path.is_dir() else path)
    if anchor is not None and anchor[0] not in names:
        raise unknown("bot to anchor", anchor[0], names)
    for warning in _doubts(games, seat_term):
        print(f"Warning: {warning}", file=sys.stderr)
    anchors = dict([anchor] if anchor else [])
    return make_scoreboard(names, games, anchors=anchors, prior=prior, seat_term=seat_term)


def _doubts(games: Games, seat_term: bool) -> Iterator[str]:
    """Columns that may not mean what they are taken to."""
    first, second = games.ranks.T[:2]
    wins, losses = np.count_nonzero(first < second), np.count_nonzero(first > second)
    if seat_term and wins + losses >= SUSPICIOUS and not (wins and losses):
        yield (
            f"bot_{1 if wins else 2} never loses, which is put down to its seat. "
            "If the columns are ordered by result, add --no-seat-term."
        )
    if len(games.seeds) >= SUSPICIOUS and (games.seeds == games.seeds[0]).all():
        yield (
            "every game has the same seed, so the intervals are very wide. "
            "If the games are independent, remove the column seed."
        )


def write_ratings(scoreboard: Scoreboard, folder: Path) -> None:
    """Only ratings that were written here before are replaced."""
    if (folder / STORE).exists():
        raise InputError(f"{folder} holds the reports of a run. Give --out another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot use {folder} as the output folder: {error.strerror}.") from None
    for name, columns in REPORTS.items():
        if (folder / name).exists():
            with (folder / name).open(encoding="utf-8-sig", errors="replace") as file:
                if file.readline(1000).strip() != ",".join(columns):
                    raise InputError(f"{folder / name} is not ours. Give --out another folder.")
    write_csv(folder / "standings.csv", Standing._fields, scoreboard.standings)
    write_csv(folder / "matchups.csv", Matchup._fields, scoreboard.matchups)
