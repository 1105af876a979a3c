"""The report shows a run's standings and what lies behind them, with links to its replays."""

import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING

from battleboardz.core.faults import describe
from battleboardz.core.record import BaseRecord
from battleboardz.core.summary import GameResult, game_id
from battleboardz.model.analysis import StoredAnalysis, StoredHabit
from battleboardz.model.manifest import Manifest
from battleboardz.reports import score_words, shell, terminal
from battleboardz.reports.bracket import ShownBracket
from battleboardz.reports.files import replacing
from battleboardz.reports.habit_words import points
from battleboardz.reports.html import charts
from battleboardz.reports.html.action_mix import ActionMix, action_mix
from battleboardz.reports.html.game_counts import GameCounts
from battleboardz.reports.html.headline import headline
from battleboardz.reports.html.highlights import finder, highlights, losses
from battleboardz.reports.html.lost_pieces import LostPieces
from battleboardz.reports.html.replay import replay_page
from battleboardz.reports.html.replay_folder import ReplayFolder
from battleboardz.reports.html.replay_steps import step_of
from battleboardz.reports.html.season_chart import season_chart
from battleboardz.reports.html.templates import render
from battleboardz.reports.html.trends import trends
from battleboardz.reports.scoreboard import Scoreboard

if TYPE_CHECKING:
    from battleboardz.reports.season import Season

NAME = "report.html"
LARGEST_GRID = 64
MOST_LOSSES, MOST_LOSSES_IN_ALL = 8, 300
MOST_FORFEITS = 200
MOST_EXAMPLES = 60  # of habits

# A replay's work is its actions and four times its turns, at some 25 µs each.
FEWEST_REPLAYS, MOST_REPLAYS = 2, 16
ENOUGH_WORK, MOST_WORK, FORFEITS_WORK = 10_000, 100_000, 300_000


class Report:
    """A report makes report.html, and the replays that it links to.

    `folder` is where the run is stored. `read` gives the record of a game whose actions were kept.
    Without it, no game is shown. `label` is the name under which the store keeps the run for good.
    `analysed` has the games that the `analyses` give as examples.
    """

    def __init__(
        self,
        run: Manifest,
        folder: Path | None,
        scoreboard: Scoreboard,
        counts: GameCounts,
        read: Callable[[GameResult], BaseRecord] | None,
        *,
        season: "Season | None" = None,
        label: str = "",
        analyses: Sequence[StoredAnalysis] = (),
        analysed: Sequence[GameResult] = (),
    ) -> None:
        self._analyses, self._analysed = analyses, {played.row: played for played in analysed}
        self._season, self._label = season, label
        self._run, self._scoreboard, self._counts = run, scoreboard, counts
        self._folder, self._read = folder, read
        self._options = run.options | ({"--opening": run.opening} if run.opening else {})
        self._records: dict[int, BaseRecord] = {}
        self._links: dict[int, str] = {}
        self._troubles: set[str] = set()
        self._games, self._find = counts.examples(), finder(scoreboard)
        self._best = highlights([one for one in self._games if one.recorded and read], self._find)
        # Each bot's first cause comes before any bot's second, in case some must be left out.
        causes = [
            (place, key, cause)
            for own in counts.causes.values()
            for place, (key, cause) in enumerate(own.items())
        ]
        causes.sort(key=lambda one: (one[0], -one[2].count))
        self._causes = [(key, cause) for _, key, cause in causes[:MOST_FORFEITS]]

    def write(self, folder: Path) -> None:
        """Writes the report and its replays, and deletes the replays of earlier reports."""
        replays = ReplayFolder(folder)
        best = [one.played for one in self._best]
        forfeited = [cause.played for _, cause in self._causes if self._read]
        habits = [habit for found in reversed(self._analyses) for habit in found.named_habits()]
        examples = [self._analysed[habit.example.row] for habit in habits if self._read]
        self._write_replays(replays, examples, most=MOST_EXAMPLES, enough_work=sys.maxsize)
        self._write_replays(replays, best, most=MOST_REPLAYS, enough_work=ENOUGH_WORK)
        self._write_replays(replays, forfeited, most=MOST_FORFEITS, enough_work=FORFEITS_WORK)
        page = self.page()
        with replacing(folder / NAME) as file:
            file.write(page)
        replays.clear_stale()

    def page(self) -> str:
        """Returns the page as text. It links to replays only once `write` has made them."""
        scoreboard, counts, links = self._scoreboard, self._counts, self._links
        index = {name: number for number, name in enumerate(scoreboard.names)}
        grid = [row.bot for row in scoreboard.standings if row.games]
        most = max(1, min(MOST_LOSSES, MOST_LOSSES_IN_ALL // len(index)))
        standings = [counts.by_games(index[row.bot], row) for row in scoreboard.standings]
        games_played = {index[row.bot]: row.games for row in standings}
        lost_pieces = LostPieces()
        mix = self._mix(games_played, lost_pieces)
        entrants = dict(zip(scoreboard.names, self._run.bots, strict=True))
        bracket = ShownBracket.of(self._run)
        return render(
            "report",
            (),
            stamp="report",
            run=self._run,
            options=self._options,
            scoreboard=scoreboard,
            standings=standings,
            counts=counts,
            charts=charts,
            entrants=entrants,
            trends=trends(scoreboard, entrants) if self._run.kind == "tournament" else [],
            notes=terminal.notes(scoreboard, seats=False),
            repeats_warning=terminal.repeats_warning(scoreboard),
            other_story=terminal.other_story(scoreboard),
            scores=scoreboard.scores,
            score_words=score_words,
            milliseconds=terminal.milliseconds,
            grid=grid[:LARGEST_GRID],
            left_off=len(grid[LARGEST_GRID:]),
            matchups={(row.bot, row.opponent): row for row in scoreboard.matchups},
            mix=mix,
            lost_pieces=lost_pieces,
            analyses=self._analyses,
            points=points,
            example_link=self._example_link,
            games_played=games_played,
            forfeits=sorted(self._causes, key=lambda pair: -pair[1].count),
            linked=sorted(one for one in self._best if one.row in links)[:MOST_REPLAYS],
            losses=losses(self._games, self._find, links, most),
            index=index,
            headline=bracket.headline() if bracket else headline(scoreboard),
            bracket=bracket,
            season=self._season,
            season_chart=season_chart,
            links=links,
            troubles=sorted(self._troubles),
            how_to_replay=self._how_to_replay,
        )

    def _id(self, played: GameResult) -> str:
        return game_id(played.seed, [self._scoreboard.names[bot] for bot in played.by_seat().seats])

    def _how_to_replay(self, played: GameResult, debug: bool = False) -> str:
        id = self._id(played)
        if self._folder is None:
            return f'result.replay("{id}")'
        flags = ["--debug"] if debug else ["--html", "game.html"]
        flags += ["--label", self._label] if self._label else []
        return shell.command("bbz", "replay", self._folder, id, *flags)

    def _example_link(self, habit: StoredHabit) -> str:
        """Returns the address of the step that shows the habit's example, if there is one."""
        made = habit.example
        if made.row not in self._links:
            return ""
        step = step_of(self._record(self._analysed[made.row]), made.mistake.after)
        return f"{self._links[made.row]}#{step}"

    def _write_replays(
        self, replays: ReplayFolder, games: Sequence[GameResult], most: int, enough_work: int
    ) -> None:
        """The limit is on work and not on the clock, so that the same run gives the same files."""
        spent = made = 0
        for played in games:
            work = played.summary.decisions + 4 * played.summary.turns
            if made == most or self._troubles:
                return
            limit = max(MOST_WORK, enough_work) if made < FEWEST_REPLAYS else enough_work
            if played.row in self._links or spent + work > limit:
                continue
            mistakes = [
                (found.coach, made)
                for found in self._analyses
                for made in found.mistakes
                if made.row == played.row
            ]
            facts = repr((self._run.release, self._options, played, mistakes)).encode()
            digest = blake2b(facts, digest_size=8).hexdigest()
            try:
                link = replays.put(
                    self._id(played), digest, functools.partial(self._replay, played)
                )
            except OSError:
                raise
            except Exception as error:  # a user's game that cannot be drawn still gets its report
                self._troubles.add(f"A replay could not be made: {describe(error)}")
            else:
                spent, made = spent + work, made + 1
                if link is not None:
                    self._links[played.row] = link

    def _replay(self, played: GameResult, stamp: str) -> str:
        record = self._records[played.row] = self._record(played)
        return replay_page(record, stamp)

    def _record(self, played: GameResult) -> BaseRecord:
        assert self._read is not None
        return self._records.get(played.row) or self._read(played)

    def _mix(self, games_played: dict[int, int], lost_pieces: LostPieces) -> ActionMix:
        """Reads the sample once, for the mix and for the lost pieces."""
        if self._read is None:
            return ActionMix([], [])

        def counted() -> Iterator[tuple[BaseRecord, GameResult, list[int]]]:
            for played, bots in self._counts.sample.games():
                record = self._record(played)
                lost_pieces.add(record, played, bots)
                yield record, played, bots

        try:
            return action_mix(counted(), games_played)
        except Exception as error:
            self._troubles.add(f"The recorded games could not be read: {describe(error)}")
            return ActionMix([], [])
