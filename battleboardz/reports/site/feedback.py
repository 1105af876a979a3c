"""Each entrant's private folder: its own results, errors, log and lost games."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, repeat
from typing import NamedTuple

from battleboardz.core.faults import Fault
from battleboardz.core.files import MEGABYTE
from battleboardz.core.summary import GameResult
from battleboardz.model.action_log import ActionLog
from battleboardz.reports import score_words
from battleboardz.reports.html.highlights import finder, losses
from battleboardz.reports.html.season_chart import season_chart
from battleboardz.reports.html.templates import render
from battleboardz.reports.season import Season
from battleboardz.reports.site.contest_run import ContestRun
from battleboardz.reports.site.folder_names import folder_names
from battleboardz.reports.site.own_folder import OwnFolder
from battleboardz.reports.site.replays import ReplayCard, Replays, own_fault
from battleboardz.reports.site.standings import PublicRow, PublicStandings, public_standings

MOST_LOSSES, WORK = 5, 10_000  # for each entrant and run; the work is as the report counts it
MOST_WATCHED_ERRORS = 3
MOST_TEXT = 2 * MEGABYTE


class OwnError(NamedTuple):
    """One cause of an entrant's forfeits, with the first of them."""

    games: int
    fault: Fault
    link: str


class OwnMatchup(NamedTuple):
    """How an entrant did against one opponent."""

    opponent: str
    wins: int
    draws: int
    losses: int
    merit: str


class OwnRun(NamedTuple):
    """This is all that the feedback's template gets of a run."""

    title: str
    is_latest: bool
    standings: PublicStandings
    row: PublicRow
    knockout: list[str]
    """These are its matches in words."""
    refusal: str
    """This says why it could not play."""
    skipped: int
    matchups: list[OwnMatchup]
    errors: list[OwnError]
    cards: list[ReplayCard]
    files: dict[str, str]


class CappedText:
    """This collects the text of a file, and stops with a note when it is long enough."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.room = MOST_TEXT

    def add(self, heading: str, lines: Sequence[str]) -> None:
        if lines and self.room > 0:
            text = "\n".join([heading, *lines, "\n"])
            self.parts.append(text[: self.room])
            self.room -= len(text)
            if self.room <= 0:
                self.parts.append(f"\n(The rest is cut, at {MOST_TEXT // MEGABYTE} MB.)\n")


class Feedback:
    """The feedback takes the runs one at a time, and writes its pages once it has them all."""

    def __init__(self, folder: OwnFolder, names: Iterable[str]) -> None:
        self.replays = Replays(folder)
        self.folders = folder_names(names)
        self._folder = folder
        self._runs: defaultdict[str, list[OwnRun]] = defaultdict(list)

    def add(
        self,
        run: ContestRun,
        refusals: Mapping[str, str],
        logs: Iterable[tuple[GameResult, ActionLog]],
    ) -> None:
        """`refusals` say why entrants could not play. `logs` has the recorded games, by seat."""
        scoreboard, standings = run.scoreboard, public_standings(run.scoreboard)
        texts, traces = _texts(run, logs)
        recorded = [one for one in run.counts.examples() if one.recorded and run.is_latest]
        lost = losses(recorded, finder(scoreboard), (), MOST_LOSSES)
        matchups = _matchups(run)
        ending = f"stage-{run.stage}" if run.stage else "knockout" if run.bracket else "latest"
        for bot, row, whole in zip(
            scoreboard.order, standings.rows, scoreboard.standings, strict=True
        ):
            at = f"{self.folders[row.name]}/"
            files = {
                kind: f"{kind}-{ending}.txt" for kind, text in texts[bot].items() if text.parts
            }
            for kind, name in files.items():
                self._folder.write(at + name, "".join(texts[bot][kind].parts))
            errors: list[OwnError] = []
            for cause in run.counts.causes.get(bot, {}).values():
                is_watched = run.is_latest and len(errors) < MOST_WATCHED_ERRORS
                link = self.replays.write(run, cause.played, at, bot) if is_watched else ""
                fault = traces.get((cause.played.row, bot)) or own_fault(run, cause.fault)
                errors.append(OwnError(cause.count, fault, link))
            self._runs[row.name].append(
                OwnRun(
                    title=run.title,
                    is_latest=run.is_latest,
                    standings=standings,
                    row=row,
                    knockout=run.bracket.matches_of(bot) if run.bracket else [],
                    refusal=run.without_seeds(refusals.get(row.name, "")),
                    skipped=whole.skipped_actions,
                    matchups=matchups[row.name],
                    errors=errors,
                    cards=list(self.replays.cards(run, lost.get(bot, []), WORK, at, bot)),
                    files=files,
                )
            )

    def finish(self, season: Season | None, marks: Mapping[str, Sequence[str]]) -> None:
        """`marks` say which of its submission's rulers an entrant is, if that has several."""
        for name, runs in self._runs.items():
            own = None
            if season is not None and name in season.ratings:
                own = replace(season, ratings={name: season.ratings[name]}, warnings=[], notes=[])
            page = render(
                "feedback",
                (),
                stamp="feedback",
                entrant=name,
                marks=marks[name],
                runs=sorted(runs, key=lambda run: run.is_latest)[::-1],
                season=own,
                season_chart=season_chart,
            )
            self._folder.write(f"{self.folders[name]}/index.html", page)
        self._folder.remove_stale()


def _texts(
    run: ContestRun, logs: Iterable[tuple[GameResult, ActionLog]]
) -> tuple[list[dict[str, CappedText]], dict[tuple[int, int], Fault]]:
    """Returns each bot's log and errors, and the whole fault of each cause's first game."""
    names = run.scoreboard.names
    texts = [{"log": CappedText(), "errors": CappedText()} for _ in names]
    firsts = {cause.played.row for own in run.counts.causes.values() for cause in own.values()}
    traces = {}
    for played, log in logs:
        summary = played.summary
        stored = zip(summary.faults, chain(log.traces, repeat("")), strict=False)
        faults = [own_fault(run, one._replace(trace=trace or one.trace)) for one, trace in stored]
        for seat in sorted({one.seat for one in faults} | {one.seat for one in log.log_lines}):
            bot = played.seats[seat]
            heading = (
                f"== {' v '.join(names[one] for one in played.seats)}: in seat {seat}, "
                f"rank {summary.ranks[seat]} after {summary.turns:,} turns"
            )
            if texts[bot]["log"].room > 0:
                lines = (f"[{one.played}] {one.text}" for one in log.log_lines if one.seat == seat)
                texts[bot]["log"].add(heading, list(map(run.without_seeds, lines)))
            for fault in (one for one in faults if one.seat == seat):
                words = [fault.words(names[bot]), fault.trace]
                texts[bot]["errors"].add(heading, list(filter(None, words)))
                if played.row in firsts:
                    traces[played.row, bot] = fault
    return texts, traces


def _matchups(run: ContestRun) -> defaultdict[str, list[OwnMatchup]]:
    scores, found = run.scoreboard.scores, defaultdict[str, list[OwnMatchup]](list)
    for row in run.scoreboard.matchups:
        merit = f"{row.points_rate:.0%}"
        if scores is not None:
            merit = score_words.points(row.mean_score, scores.decimals) or ""
        found[row.bot].append(OwnMatchup(row.opponent, row.wins, row.draws, row.losses, merit))
    return found
