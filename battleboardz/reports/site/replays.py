"""Replays that can be given out: the game's own pictures and words, and no seed."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

from battleboardz.core.faults import Fault, describe
from battleboardz.core.record import BaseRecord
from battleboardz.core.summary import GameResult
from battleboardz.reports.count_words import some
from battleboardz.reports.html.highlights import Highlight
from battleboardz.reports.html.replay import render_replay, replay_contents
from battleboardz.reports.site.contest_run import SEED_OR_ID, ContestRun
from battleboardz.reports.site.own_folder import OwnFolder

PUBLIC_DATA = (
    *("bots", "names", "teams", "tones", "countsFromZero", "opening", "forfeits"),
    *("frames", "lineWidth", "sides", "ahead", "chances", "turningPoints"),
)
PUBLIC_VALUES = (
    *("title", "bots", "entrants", "tones", "opening", "result", "places"),
    *("board", "upright", "legend", "measure", "charted"),
)
PUBLIC_LINES = ("action", "choice", "event", "fault", "log")
"""The record has lost all its log lines by then, but for those of a feedback's own entrant."""
CAUSES = {
    "error": "it raised an error",
    "illegal": "it chose an illegal action",
    "time": "it ran out of time",
    "memory": "it ran out of memory",
    "crash": "it crashed",
}
FOLDERS_IN_TRACE = re.compile(r'(?<=File ")[^"\n]*[\\/]')


class ReplayCard(NamedTuple):
    """A link to a replay, with what it shows."""

    link: str
    heading: str
    details: str


class Replays:
    """This writes replays into a folder. A game that cannot be shown is noted in `troubles`."""

    def __init__(self, folder: OwnFolder) -> None:
        self._folder = folder
        self.troubles: set[str] = set()

    def write(self, run: ContestRun, played: GameResult, at: str = "", own: int = -1) -> str:
        """Writes a game's page in the subfolder `at`, and returns its link from there, or nothing.

        Only the entrant `own` keeps its log and errors. The name follows from the page alone.
        """
        if not played.recorded:
            return ""
        try:
            seats = [seat for seat, bot in enumerate(played.by_seat().seats) if bot == own]
            page = _page(run, _only_own(run, run.read(played), seats))
        except Exception as error:  # the game's file may have changed since, or be gone
            self.troubles.add(f"Replays of {run.title} are left out: {describe(error)}")
            return ""
        link = f"replays/{blake2b(page.encode(), digest_size=6).hexdigest()}.html"
        self._folder.write(f"{at}{link}", page)
        return link

    def cards(
        self, run: ContestRun, games: Iterable[Highlight], work: int, at: str = "", own: int = -1
    ) -> Iterator[ReplayCard]:
        """Yields a card for each game, until their actions and turns add up to the `work`."""
        for one in games:
            summary = one.played.summary
            if work > 0 and (link := self.write(run, one.played, at, own)):
                details = f"{some(summary.turns, 'turn')}, {summary.reason.replace('_', ' ')}"
                yield ReplayCard(link, _heading(run, one), details)
            work -= summary.decisions + 4 * summary.turns


def own_fault(run: ContestRun, fault: Fault) -> Fault:
    """Returns a fault as its own entrant is told it: with no seed, and no folder of ours."""
    trace = FOLDERS_IN_TRACE.sub("", fault.trace)
    return fault._replace(cause=run.without_seeds(fault.cause), trace=run.without_seeds(trace))


def _only_own(run: ContestRun, record: BaseRecord, seats: list[int]) -> BaseRecord:
    """Makes a new record, in which only the bot in these seats has words of its own."""
    faults = [
        own_fault(run, one)
        if one.seat in seats
        else Fault(one.seat, one.turn, one.played, one.kind, CAUSES.get(one.kind, "it failed"))
        for one in record._faults
    ]
    lines = [
        line._replace(text=run.without_seeds(line.text))
        for line in record._remarks
        if line.seat in seats
    ]
    bare = BaseRecord(record.game, record.seed, record.bots, record.actions, record.outcome)
    return replace(bare, _faults=faults, _remarks=lines, opening=record.opening)


def _page(run: ContestRun, record: BaseRecord) -> str:
    everything, values = replay_contents(record)
    data = {name: everything[name] for name in PUBLIC_DATA}
    data["steps"] = [
        (turn, seat, [line[:4] for line in story if line.kind in PUBLIC_LINES], caption, sides)
        for turn, seat, story, caption, sides, *_ in everything["steps"]
    ]
    shown = {name: values[name] for name in PUBLIC_VALUES}
    # A user's game may itself draw its seed, or the path that it was given.
    text = json.dumps([data, shown], default=str, ensure_ascii=False)
    if any(found in run.seeds for found in SEED_OR_ID.findall(text)):
        raise ValueError("the game shows its own seed")
    if any(json.dumps(path, ensure_ascii=False)[1:-1] in text for path in run.paths):
        raise ValueError("the game shows a path from its options")
    back = ("../index.html", "Back to the results")
    return render_replay(data, **shown, options={}, seed=None, stamp="", back=back)


def _heading(run: ContestRun, one: Highlight) -> str:
    bot, rival = run.scoreboard.names[one.bot], run.scoreboard.names[one.rival]
    if one.is_score:
        against = f" against {rival}" if rival != bot else ""
        return f"{bot} scores {one.score:,.6g}{against}"
    return f"{rival} {'draws with' if one.is_draw else 'beats'} {bot}"
