"""The tables of run.sqlite that hold a coach's work. The first analysis adds them."""

import json
from collections.abc import Sequence

import msgspec
from msgspec import msgpack

from battleboardz.arena.storage.store import Store
from battleboardz.core.record import Advice
from battleboardz.model.analysis import CoachedGame, StoredAnalysis

SCHEMA = """
CREATE TABLE IF NOT EXISTS coached (
    id INTEGER PRIMARY KEY, game INTEGER NOT NULL, seats TEXT NOT NULL, coach TEXT NOT NULL,
    findings BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS coached_by_game ON coached (game);
CREATE TABLE IF NOT EXISTS analyses (id INTEGER PRIMARY KEY, bot TEXT NOT NULL, found TEXT NOT NULL)
"""


class AnalysisTables:
    """This writes the tables of a store, and finds the work that is there already.

    `coach` stands for all that a game's findings depend on, beside the game.
    """

    def __init__(self, store: Store, coach: str) -> None:
        self._db = store._db
        self._coach = coach
        for statement in SCHEMA.split(";"):
            self._db.write(statement)

    def find(self, row: int, seats: Sequence[int]) -> CoachedGame | None:
        query = "SELECT findings FROM coached WHERE game = ? AND seats = ? AND coach = ?"
        found = self._db.read(query, row, json.dumps(seats), self._coach).fetchone()
        return None if found is None else msgpack.decode(found[0], type=CoachedGame)

    def add(self, row: int, seats: Sequence[int], findings: CoachedGame) -> None:
        values = row, json.dumps(seats), self._coach, msgpack.encode(findings)
        self._db.write("INSERT INTO coached VALUES (NULL, ?, ?, ?, ?)", *values)

    def keep_actions(self, row: int, action_log: bytes) -> None:
        """Keep the actions of a game that had to be played again, for its replay."""
        self._db.write("UPDATE games SET detail = ? WHERE id = ?", action_log, row)

    def set_analysis(self, analysis: StoredAnalysis) -> None:
        """Replace the bot's earlier analysis."""
        self._db.write("DELETE FROM analyses WHERE bot = ?", analysis.bot)
        text = msgspec.json.encode(analysis).decode()
        self._db.write("INSERT INTO analyses VALUES (NULL, ?, ?)", analysis.bot, text)


def analyses_of(store: Store, run: int) -> list[StoredAnalysis]:
    """Return each bot's latest analysis, if all the games that it rests on are among the run's."""
    found = _analyses(store, "")
    if not found:
        return []
    missing = {row for one in found for row in one.rows}
    for played in store.played(run):
        missing.discard(played.row)
        if not missing:
            break
    return [one for one in found if missing.isdisjoint(one.rows)]


def advice_on(store: Store, row: int) -> list[Advice]:
    """Return the mistakes that the latest analyses found in one game, in the order of play."""
    return sorted(
        Advice(one.after, one.seat, analysis.coach, tuple(one.better), one.loss)
        for analysis in _analyses(store, f'"row":{row},')
        for one in (made.mistake for made in analysis.mistakes if made.row == row)
    )


def _analyses(store: Store, containing: str) -> list[StoredAnalysis]:
    if not store._one("SELECT 1 FROM sqlite_master WHERE name = 'analyses'"):
        return []
    query = "SELECT found FROM analyses WHERE instr(found, ?) ORDER BY id"
    texts = store._db.read(query, containing).fetchall()
    return [msgspec.json.decode(text, type=StoredAnalysis) for (text,) in texts]
