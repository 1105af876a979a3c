"""run.sqlite: every game ever played in an output folder, and which of them make up each run.

Games are only ever added. docs/store.md describes the format.
"""

import contextlib
import itertools
import json
import sqlite3
import weakref
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

import msgspec
from msgspec import msgpack

from battleboardz.arena.errors import RunError
from battleboardz.arena.storage.database import Database
from battleboardz.core.errors import InputError
from battleboardz.core.summary import GameResult, Summary, read_summary
from battleboardz.model.action_log import ActionLog, read_action_log
from battleboardz.model.manifest import Manifest

APPLICATION = int.from_bytes(b"BBZs")
FORMAT = 1
RUNS_LISTED = 20
ROWS_AT_ONCE = 250
INSERTED_AT_ONCE = 64
LABELLED = "FROM runs WHERE json_extract(manifest, '$.label') != ''"
SCHEMA = f"""
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE versions (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, identity TEXT NOT NULL, files TEXT NOT NULL
);
CREATE TABLE seatings (id INTEGER PRIMARY KEY, terms INTEGER NOT NULL, versions TEXT NOT NULL);
CREATE TABLE games (
    id INTEGER PRIMARY KEY, seating INTEGER NOT NULL, number INTEGER NOT NULL,
    seed INTEGER NOT NULL, summary BLOB NOT NULL, metrics BLOB, detail BLOB
);
CREATE INDEX games_by_key ON games (seating, number, seed);
CREATE TABLE runs (id INTEGER PRIMARY KEY, manifest TEXT NOT NULL);
CREATE TABLE lists (id INTEGER PRIMARY KEY, run INTEGER NOT NULL, games TEXT NOT NULL);
"""
STORE_ERRORS = (sqlite3.DatabaseError, msgspec.DecodeError, zlib.error)
read_files = msgspec.json.Decoder(dict[str, str]).decode
read_ids = msgspec.json.Decoder(tuple[int, ...]).decode


@contextlib.contextmanager
def explained(path: Path | None) -> Iterator[None]:
    """Turn what SQLite and the decoders raise into errors that say what to do."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise RunError(
                f"Cannot write {path or 'the temporary store'}: {error}. Is the disk full? "
                "The games stored so far are safe: make room, and run the same command again."
            ) from None
        if error.sqlite_errorname == "SQLITE_ERROR":  # a table or a column is missing
            raise damaged(path, str(error)) from None
        raise InputError(f"Cannot use {path}: {error}.") from None
    except STORE_ERRORS as error:
        raise damaged(path, str(error)) from None


@contextlib.contextmanager
def reading(path: Path) -> Iterator["Store"]:
    """Open a store to read it, with its errors explained, and close it afterwards."""
    with explained(path), contextlib.closing(Store(path)) as store:
        yield store


def damaged(path: Path | None, why: str) -> InputError:
    return InputError(
        f"{path} is damaged or is not a store of ours ({why}). It was left as it is: "
        "move it away, or give --out another folder."
    )


class StorableGame(Protocol):
    """A finished game as the store takes it. All of it is already encoded."""

    packed_summary: bytearray
    metrics: bytes | None
    detail: bytes | None


class Store:
    """A store reads and writes the tables of run.sqlite.

    With no path it is temporary: in memory while it is small, and gone once it is closed. `warn`
    is told if a writer finds or leaves more than one file.
    """

    def __init__(
        self,
        path: Path | None,
        writing: bool = False,
        warn: Callable[[str], None] = lambda text: None,
    ) -> None:
        self.path = path
        self._db = Database(path)
        # A result holds a temporary store for as long as it lives.
        self._close = weakref.finalize(self, self._db.close, warn)
        try:
            self._check(writing)
            if writing:
                self._db.begin_writing(warn)
        except BaseException:
            self.close()
            raise

    def _check(self, writing: bool) -> None:
        """Refuse a file that is not a sound store of this format. A writer sets up an empty one."""
        marks = self._one("PRAGMA application_id"), self._one("PRAGMA user_version")
        if writing and marks == (0, 0) and not self._one("SELECT count(*) FROM sqlite_master"):
            self._db.begin()
            for statement in SCHEMA.split(";"):
                self._db.write(statement)
            self._db.commit()
        elif marks[0] == APPLICATION and marks[1] > FORMAT:
            raise InputError(
                f"{self.path} was written by a newer release (format {marks[1]}; this one reads "
                f"{FORMAT}). Upgrade battleboardz, or give --out another folder."
            )
        elif marks != (APPLICATION, FORMAT):
            raise damaged(self.path, "it lacks our mark")
        elif writing and self._one("PRAGMA quick_check(1)") != "ok":
            raise damaged(self.path, "it fails SQLite's check")

    def _one(self, query: str, *values: object) -> Any:
        row = self._db.read(query, *values).fetchone()
        return row and row[0]

    def _insert(self, table: str, *values: object) -> int:
        query = f"INSERT INTO {table} VALUES (NULL{', ?' * len(values)})"
        return self._db.write(query, *values)

    def commit(self) -> None:
        self._db.commit()

    def expect_no_more_games(self) -> None:
        self._db.stay_unlogged()

    def close(self) -> None:
        self._close()

    # Bots and seatings

    def versions(self, name: str) -> list[tuple[int, str, dict[str, str]]]:
        """Return the id, identity and files of each bot of this name, the newest first."""
        query = "SELECT id, identity, files FROM versions WHERE name = ? ORDER BY id DESC"
        rows = self._db.read(query, name)
        return [(id, identity, read_files(files)) for id, identity, files in rows]

    def add_version(self, name: str, identity: str, files: dict[str, str]) -> int:
        return self._insert("versions", name, identity, json.dumps(files))

    def set_files(self, version: int, files: dict[str, str]) -> None:
        self._db.write("UPDATE versions SET files = ? WHERE id = ?", json.dumps(files), version)

    def seatings(self, config: int) -> dict[tuple[int, ...], int]:
        rows = self._db.read("SELECT versions, id FROM seatings WHERE terms = ?", config)
        return {read_ids(versions): id for versions, id in rows}

    def add_seating(self, config: int, versions: Sequence[int]) -> int:
        return self._insert("seatings", config, json.dumps(versions))

    # Games

    def is_empty(self) -> bool:
        return not self._one("SELECT id FROM games LIMIT 1")

    def find(self, seating: int, number: int, seed: int) -> tuple[int, Summary, bool] | None:
        """Return the newest such game's row, its summary, and whether its actions were kept.

        The seed's number in its run keeps the index in the order in which games come and go.
        """
        self._db.begin()
        row = self._db.read(
            "SELECT id, summary, detail IS NOT NULL FROM games "
            "WHERE seating = ? AND number = ? AND seed = ? ORDER BY id DESC LIMIT 1",
            seating,
            number,
            seed,
        ).fetchone()
        return row and (row[0], read_summary(row[1]), bool(row[2]))

    def some_seeds(self, seating: int) -> list[tuple[int, int]]:
        """Return the number and the seed of a few of a seating's games."""
        query = "SELECT DISTINCT number, seed FROM games WHERE seating = ? LIMIT 4"
        return self._db.read(query, seating).fetchall()

    def last_game(self) -> int:
        """Return the row of the newest game, or 0."""
        return self._one("SELECT max(id) FROM games") or 0

    def seeds_of(self, seating: int, last_game: int) -> list[tuple[int, int]]:
        """Return the number and the seed of each of a seating's games, up to that row."""
        query = "SELECT DISTINCT number, seed FROM games WHERE seating = ? AND id <= ?"
        return self._db.read(query, seating, last_game).fetchall()

    def add_games(self, games: Sequence[tuple[int, int, int, StorableGame]]) -> int:
        """Store games, each after its seating, number and seed. Return the first of their rows."""
        first, values = self.last_game() + 1, list[object]()
        # The sqlite3 module is slow to bind None, and to run a statement for each row.
        is_bare = not [game for _, _, _, game in games if game.metrics or game.detail]
        for seating, number, seed, game in games:
            values += seating, number, seed, game.packed_summary
            if not is_bare:
                values += game.metrics, game.detail
        row = "(NULL, ?, ?, ?, ?, NULL, NULL)" if is_bare else "(NULL, ?, ?, ?, ?, ?, ?)"
        width, done = row.count("?"), 0
        while left := len(games) - done:
            # Powers of two make few different statements, each of which is prepared only once.
            size = min(INSERTED_AT_ONCE, 1 << left.bit_length() - 1)
            query = f"INSERT OR FAIL INTO games VALUES {', '.join([row] * size)}"
            self._db.write(query, *values[done * width : (done + size) * width])
            done += size
        return first

    def versions_in(self, row: int) -> tuple[int, ...]:
        """Return the version of the bot in each seat of a game."""
        query = "SELECT versions FROM seatings WHERE id = (SELECT seating FROM games WHERE id = ?)"
        return read_ids(self._one(query, row))

    def set_summary(self, row: int, summary: Summary) -> None:
        self._db.write("UPDATE games SET summary = ? WHERE id = ?", msgpack.encode(summary), row)

    def detail(self, row: int) -> ActionLog | None:
        packed = self._one("SELECT detail FROM games WHERE id = ?", row)
        return None if packed is None else read_action_log(packed)

    def metrics_of(self, row: int) -> list[tuple[int, int, str, float]]:
        """The values that bots recorded in one game, each after its seat, turn and key."""
        packed = self._one("SELECT metrics FROM games WHERE id = ?", row)
        return msgpack.decode(packed, type=list[tuple[int, int, str, float]]) if packed else []

    def games_of(self, seed: int, names: Sequence[str]) -> list[tuple[int, Summary]]:
        """Every game ever stored on that seed with those names in the seats, the newest first."""
        seated = " AND ".join(
            f"json_extract(versions, '$[{seat}]') IN (SELECT id FROM versions WHERE name = ?)"
            for seat in range(len(names))
        )
        query = (
            "SELECT id, summary FROM games WHERE seed = ? AND seating IN (SELECT id FROM seatings "
            f"WHERE json_array_length(versions) = ? AND {seated}) ORDER BY id DESC"
        )
        rows = self._db.read(query, seed, len(names), *names)
        return [(row, read_summary(summary)) for row, summary in rows]

    # Runs

    def run_with(self, row: int) -> int | None:
        """The latest run that still lists the game in that row."""
        run: int | None = self._one("SELECT max(run) FROM lists WHERE instr(games, ?)", f"[{row},[")
        return run

    def add_run(self, manifest: Manifest) -> int:
        run = self._insert("runs", msgspec.json.encode(manifest).decode())
        query = f"DELETE FROM lists WHERE run <= ? AND run NOT IN (SELECT id {LABELLED})"
        self._db.write(query, run - RUNS_LISTED)
        return run

    def set_manifest(self, run: int, manifest: Manifest) -> None:
        text = msgspec.json.encode(manifest).decode()
        self._db.write("UPDATE runs SET manifest = ? WHERE id = ?", text, run)

    def extend_run(self, run: int, games: Sequence[tuple[int, tuple[int, ...]]]) -> None:
        """Add games to a run's list. Each is given as its row and who sat where."""
        self._insert("lists", run, msgspec.json.encode(games).decode())

    def runs(self) -> list[int]:
        """Return the runs whose games are still listed, the newest first."""
        rows = self._db.read("SELECT id FROM runs ORDER BY id DESC LIMIT ?", RUNS_LISTED)
        return sorted({id for id, *_ in [*rows, *self.labelled()]}, reverse=True)

    def labelled(self) -> list[tuple[int, str, int]]:
        """Return each labelled run, its label and whether it is complete, the oldest first."""
        columns = "id, json_extract(manifest, '$.label'), json_extract(manifest, '$.complete')"
        return self._db.read(f"SELECT {columns} {LABELLED} ORDER BY id").fetchall()

    def manifest(self, run: int) -> Manifest:
        return msgspec.json.decode(
            self._one("SELECT manifest FROM runs WHERE id = ?", run), type=Manifest
        )

    def played(self, run: int) -> Iterator[GameResult]:
        """Yield the run's games, in its order."""
        parts = self._listed(run, "seed, summary, detail IS NOT NULL")
        return itertools.chain.from_iterable(
            map(GameResult, rows, seeds, seats, map(read_summary, packed), map(bool, recorded))
            for rows, seats, seeds, packed, recorded in parts
        )

    def metrics(self, run: int) -> Iterator[tuple[int, tuple[int, ...], list[Any]]]:
        """Yield the seed, the seats and the recorded values of each game that has any."""
        if self._one("SELECT id FROM games WHERE metrics IS NOT NULL LIMIT 1"):
            for _, *columns in self._listed(run, "seed, metrics"):
                for seats, seed, metrics in zip(*columns, strict=True):
                    if metrics is not None:
                        yield seed, seats, msgpack.decode(metrics)

    def _listed(self, run: int, columns: str) -> Iterator[tuple[tuple[Any, ...], ...]]:
        """Yield the rows, the seats and these columns of some games at a time.

        No lock is held between two reads.
        """
        query = f"SELECT {columns} FROM json_each(?) AS listed CROSS JOIN games ON games.id = value"
        for (part,) in self._db.read("SELECT id FROM lists WHERE run = ?", run).fetchall():
            text = self._one("SELECT games FROM lists WHERE id = ?", part)
            games = msgspec.json.decode(text, type=list[tuple[int, tuple[int, ...]]])
            for start in range(0, len(games), ROWS_AT_ONCE):
                rows, seats = zip(*games[start : start + ROWS_AT_ONCE], strict=True)
                found = self._db.read(query, msgspec.json.encode(rows).decode()).fetchall()
                if len(found) != len(rows):
                    raise damaged(self.path, "games are missing")
                yield rows, seats, *zip(*found, strict=True)
