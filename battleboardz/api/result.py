"""The result of a run as users get it, from `bbz.tournament` or `bbz.load`."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from battleboardz.api.action_rows import ActionRow, action_rows
from battleboardz.api.record import Record
from battleboardz.api.stored_run import StoredRun, runs_in
from battleboardz.arena.storage.output_folder import claimed
from battleboardz.core.errors import InputError
from battleboardz.reports import terminal
from battleboardz.reports.bracket import BracketRow
from battleboardz.reports.rows import (
    BotRow,
    Matchup,
    Metric,
    SeatRow,
    Standing,
    game_row_type,
    game_values,
)


class Result:
    """A run's standings and games. `print(result)` shows them, and so does a notebook.

    Rows are named tuples with the CSV files' columns.
    """

    def __init__(self, stored: StoredRun) -> None:
        self._stored = stored

    @property
    def standings(self) -> list[Standing]:
        """A row for each entrant, the strongest first."""
        return self._stored.scoreboard.standings

    @property
    def matchups(self) -> list[Matchup]:
        """A row for each pair of bots that met, in both directions."""
        return self._stored.scoreboard.matchups

    @cached_property
    def games(self) -> list[Any]:
        """A row for each game."""
        stored = self._stored
        row = game_row_type(stored.players, bool(stored.teams))
        parts = (game_values(games, stored.names, stored.teams) for games in stored.in_parts())
        return [row(*values) for part in parts for values in part]

    @cached_property
    def metrics(self) -> list[Metric]:
        """A row for each value that a bot recorded."""
        return list(self._stored.metrics())

    @property
    def bots(self) -> list[BotRow]:
        """Each entrant's name, source and parameters."""
        return [BotRow(bot.name, bot.source, bot.params) for bot in self._stored.manifest.bots]

    @property
    def seats(self) -> list[SeatRow]:
        """A row for each seat, or each team's first seat, with its edge over the others in Elo."""
        return self._stored.scoreboard.seat_rows

    @property
    def bracket(self) -> list[BracketRow]:
        """A row for each match of a knockout; empty after any other run."""
        return self._stored.bracket.rows() if self._stored.bracket else []

    @property
    def verdict(self) -> str | None:
        """The verdict of a comparison, such as "stronger"; None after any other run."""
        return self._stored.manifest.verdict_word or None

    def actions(self, games: str | Iterable[Any] | None = None) -> list[ActionRow]:
        """A row for each action of some games: an id, or ids or rows of `games`; by default all.

        A game whose actions were not stored is played again, as in `replay`.
        """
        stored = self._stored
        by_id = {stored.game_id(played): played for played in stored.games()}
        is_one = isinstance(games, str) or isinstance(getattr(games, "game_id", None), str)
        wanted: Iterable[Any] = by_id if games is None else [games] if is_one else games
        ids = [getattr(game, "game_id", game) for game in getattr(wanted, "game_id", wanted)]
        found = [by_id.get(id) or stored.find(id) for id in ids]
        with stored.replayer.one_worker():
            return [
                row
                for played in found
                for row in action_rows(stored.game_id(played), stored.record(played))
            ]

    def replay(self, game_id: str) -> Record:
        """One of the games: from its stored actions, or played again and checked."""
        return self._stored.record(self._stored.find(game_id))

    def write(self, out: str | os.PathLike[str] | None = None) -> None:
        """Write the reports again from the store: in the run's folder, or in a new one."""
        folder = self._stored.folder if out is None else Path(out)
        if folder is None:
            raise InputError("This run has no folder: give one.")
        with claimed(folder):
            self._stored.write(folder)

    def __str__(self) -> str:
        stored = self._stored
        summary = terminal.summary(stored.scoreboard, stored.folder)
        return f"{summary}\n\n{stored.bracket.text()}" if stored.bracket else summary

    def __repr__(self) -> str:
        return f"<{self._stored.manifest.game_id} result of {self._stored.scoreboard.games} games>"

    def _repr_html_(self) -> str:
        return self._stored.notebook_page()


def load(folder: str | os.PathLike[str], label: str | None = None) -> Result:
    """The latest run in an output folder, or the stage with that label.

    Loading runs no code of the bots' or the game's.
    """
    return Result(next(runs_in(Path(folder), label)))
