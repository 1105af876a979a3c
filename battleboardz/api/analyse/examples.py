"""A habit's example: a link to its step of the replay, and its position as code."""

import textwrap
from functools import partial
from pathlib import Path
from typing import NamedTuple

from battleboardz.api.stored_run import StoredRun, listed_runs
from battleboardz.arena.loading.digests import digest
from battleboardz.arena.loading.importer import shown
from battleboardz.core.record import BaseRecord
from battleboardz.core.summary import GameResult
from battleboardz.model.analysis import GameMistake
from battleboardz.reports.html import replay_page
from battleboardz.reports.html.replay_folder import ReplayFolder
from battleboardz.reports.html.replay_steps import step_of
from battleboardz.reports.position_code import position_code


class Example(NamedTuple):
    """An example is one mistake that shows a habit."""

    game_id: str
    seat: int
    turn: int
    played: list[str]
    better: list[str]
    loss: float
    link: str | None
    """This is the address of its step of the replay. A run with no folder has none."""
    position: str
    """This is code that sets `state` to the position, if it can be reached without a forfeit."""


def example_of(stored: StoredRun, played: GameResult, made: GameMistake) -> Example:
    """Describe a mistake in that game, and write its replay unless the report just has."""
    record, one, link = stored.record(played), made.mistake, None
    if stored.folder is not None:
        stamp = digest(f"{made.row} {stored.manifest.release} {record._advice}".encode())
        # The report of a later run may link to another game under the same id.
        is_latest = listed_runs(stored.folder)[0] == stored.id
        name = made.game_id if is_latest else f"{made.game_id}_run{stored.id}"
        replays = ReplayFolder(stored.folder)
        page = replays.link(name) if is_latest else None
        page = page or replays.put(name, stamp, partial(replay_page, record))
        link = page and f"{(stored.folder / page).resolve().as_uri()}#{step_of(record, one.after)}"
    return Example(
        game_id=made.game_id,
        seat=one.seat,
        turn=one.turn,
        played=one.played,
        better=one.better,
        loss=round(one.loss, 4),
        link=link,
        position=code_for(stored, record, one.after, one.seat),
    )


def code_for(stored: StoredRun, record: BaseRecord, after: int, seat: int) -> str:
    """Write code for the seat's position after that many actions, or "" after another's forfeit."""
    if any(fault.played <= after and fault.seat != seat for fault in record._faults):
        return ""
    origin = stored.replayer.config.game
    named = f"{Path(shown(origin.file)).as_posix()}::{origin.member}" if origin.file else ""
    return position_code(record.game, record.seed, record.actions[:after], named)


def positions_module(habits: list[tuple[str, Example]]) -> str:
    """Write a module with a function for each habit's position. A habit comes with its words."""
    parts = ['"""The positions of the last `bbz analyse`, to paste into tests."""']
    parts.append("import battleboardz as bbz\n")
    for number, (words, example) in enumerate(habits, 1):
        if example.position:
            comment = textwrap.fill(words, 96, initial_indent="# ", subsequent_indent="# ")
            body = textwrap.indent(f"{comment}\n{example.position}\nreturn state", "    ")
            parts.append(f"def habit_{number}():\n{body}\n")
    return "\n\n".join(parts)
