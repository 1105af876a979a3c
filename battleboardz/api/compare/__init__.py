"""Whether one bot is stronger than another: seeds are played until the sequential test knows."""

import contextlib
import itertools
import json
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any

from battleboardz.api import paired_games
from battleboardz.api.compare.by_score import AgainstOld, ScoreEvidence
from battleboardz.api.compare.evidence import NEW, OLD, EloEvidence, Evidence
from battleboardz.api.play import AnyBot, AnyGame
from battleboardz.api.stored_run import StoredRun
from battleboardz.api.tournament import raise_unless_sound
from battleboardz.arena.errors import Interrupted
from battleboardz.arena.loading.naming import told_apart
from battleboardz.arena.run.progress import Progress
from battleboardz.arena.run.run import open_run
from battleboardz.arena.run.schedules import FixedOpponents, ScheduledGame, mirrored
from battleboardz.arena.run.setup import Setup
from battleboardz.core.errors import InputError
from battleboardz.core.summary import GameResult
from battleboardz.model.settings import CompareSettings
from battleboardz.reports import score_words, terminal
from battleboardz.reports.luck_words import luck_note
from battleboardz.reports.rows import Matchup
from battleboardz.reports.score_table import ScoreTable, decimals_for

SHOW_EVERY = 0.5  # seconds
MANY_SEATS = "A bot wins a game if its best seat outranks its opponent's. Points count every seat."


@dataclass(frozen=True)
class Comparison:
    """The answer of a comparison. Its attributes are the keys of `bbz compare --json`.

    The lead is in `elo`, or in `gain` where bots are compared by score. The other is None.
    `luck_factor` is the variance of plain scores over that of the scores that gave the answer.
    """

    verdict: str
    games: int
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    new: str
    old: str
    llr: float
    forfeits: dict[str, int]
    withdrawn: list[str]
    complete: bool
    out: str | None
    gain: float | None
    gain_low: float | None
    gain_high: float | None
    margin: float | None
    luck_factor: float
    _stored: StoredRun = field(repr=False, compare=False)

    def __str__(self) -> str:
        stored, scores = self._stored, self._stored.scoreboard.scores
        parts = [
            self._matchups() if scores is None else self._mean_scores(scores),
            terminal.other_story(stored.scoreboard),
            terminal.repeats_warning(stored.scoreboard),
            terminal.forfeits(stored.scoreboard, stored.folder),
            luck_note(self.luck_factor, self.games, "The table counts real wins. The verdict"),
            self.out and f"Reports: {self.out}",
            stored.manifest.verdict,
        ]
        return "\n\n".join(filter(None, parts))

    def _matchups(self) -> str:
        stored, order = self._stored, self._stored.names.index
        rows = [
            row
            for row in stored.scoreboard.matchups
            if row.bot in (self.new, self.old) and row.opponent != self.new
        ]
        rows.sort(key=lambda row: (order(row.opponent), order(row.bot)))
        if stored.sides == 2 or not rows:
            return terminal.matchups(rows)
        return f"{terminal.matchups(_by_games(rows, stored))}\n{MANY_SEATS}"

    def _mean_scores(self, scores: ScoreTable) -> str:
        """Each bot's mean against each common opponent, and how any odd scores were counted."""
        names, is_alone = self._stored.names, self._stored.scoreboard.is_alone
        means = scores.fit.mean[:, None] if is_alone else scores.against
        columns = [0] if is_alone else range(OLD + 1, len(names)) or [OLD]
        headers = ["Bot", *("Mean score" if is_alone else f"Against {names[n]}" for n in columns)]
        rows = [
            [names[bot], *(score_words.points(means[bot, n], scores.decimals) for n in columns)]
            for bot in (NEW, OLD)
        ]
        notes = map(terminal.printable, score_words.counting_notes(scores, names))
        return "\n".join([terminal.aligned(headers, rows, left=["Bot"]), *notes])

    def _repr_html_(self) -> str:
        return self._stored.notebook_page()


def _by_games(rows: list[Matchup], stored: StoredRun) -> list[Matchup]:
    """The rows with each game counted once, however many seats the two bots held in it."""
    counts: Counter[tuple[str, str, int]] = Counter()
    for played in stored.games_by_side():
        worst_first = sorted(zip(played.summary.ranks, played.seats, strict=True), reverse=True)
        best = {stored.names[bot]: rank for rank, bot in worst_first}
        for (bot, own), (opponent, other) in itertools.permutations(best.items(), 2):
            counts[bot, opponent, (own < other) - (own > other)] += 1
    return [
        row._replace(
            wins=counts[row.bot, row.opponent, 1],
            draws=counts[row.bot, row.opponent, 0],
            losses=counts[row.bot, row.opponent, -1],
        )
        for row in rows
    ]


def compare(new: AnyBot, old: AnyBot, game: AnyGame | None = None, **flags: Any) -> Comparison:
    """Play until it is known whether `new` is stronger than `old`.

    Each flag of `bbz compare` is a keyword. Files are written only with `out`.
    """
    settings = CompareSettings().update({**flags, "bots": [new, old], "game": game})
    comparison, stored, _ = run_comparison(settings, "battleboardz.compare()")
    if settings.json:
        print(json.dumps(as_data(comparison), indent=1))
    raise_unless_sound(stored, settings.fail_on_forfeit)
    return comparison


def as_data(comparison: Comparison) -> dict[str, Any]:
    """What `bbz compare --json` prints."""
    return {one.name: getattr(comparison, one.name) for one in fields(comparison) if one.repr}


def run_comparison(
    settings: CompareSettings, command: str, default_out: str | None = None
) -> tuple[Comparison, StoredRun, bool]:
    """Play the comparison, and give its answer, its run, and whether the new bot passed.

    After Ctrl-C it is undecided, and not `complete`.
    """
    setup = Setup(settings, default_out)
    by_score = settings.ranking(setup.game) == "score"
    settings.check_hypotheses(by_score)
    with setup.roster() as roster:
        pair = [roster.only(bot) for bot in settings.bots]
        entrants = told_apart(
            [*pair, *paired_games.opponents(roster, settings.against, setup.sides)]
        )
    evidence = (ScoreEvidence if by_score else EloEvidence)(
        settings, [one.name for one in entrants]
    )
    opponents = FixedOpponents(range(OLD + 1, len(entrants)), setup.sides, settings.seed)
    seed_games = 2 * opponents.games if settings.against else setup.sides + 1 if by_score else 2
    if settings.max_games < seed_games:
        raise InputError(f"max-games must be at least {seed_games}: one seed's games.")

    def schedule() -> Iterator[ScheduledGame]:
        for number in range(settings.max_games // seed_games):
            if settings.against:
                yield from opponents.scheduled(NEW, number)
                yield from opponents.scheduled(OLD, number)
            else:
                yield from mirrored(NEW, OLD, setup.sides, settings.seed, number)

    folder = setup.output_folder(settings.out, default_out)
    with open_run(settings, setup, entrants, command=command, folder=folder) as run:
        with contextlib.suppress(Interrupted), run.playing(None) as runner:
            try:
                if by_score and not settings.against:
                    seeds = AgainstOld(setup.sides, settings).seeds(runner)
                else:
                    seeds = paired_games.by_seed(runner, schedule(), seed_games)
                _gather(evidence, seeds, setup.progress, settings.max_games)
            finally:
                evidence.close(runner.withdrawn, interrupted=runner.stopping)
                run.manifest.verdict = evidence.sentence()
                run.manifest.verdict_word = evidence.verdict
                run.manifest.luck_factor = round(evidence.luck_factor, 2)
        stored = StoredRun.finish(run)
    if evidence.needs_more_games:
        setup.progress.note("To go on from here, run it again with a larger --max-games.")
    return _answer(evidence, stored), stored, evidence.passed


def _gather(
    evidence: Evidence, seeds: Iterator[list[GameResult]], progress: Progress, most_games: int
) -> None:
    """Add seeds to the evidence until it is enough, and show it as it grows."""
    shown_at = 0.0
    for games in seeds:
        evidence.add(games)
        if evidence.is_enough or time.monotonic() - shown_at > SHOW_EVERY:
            shown_at = time.monotonic()
            seeds_left = 0 if evidence.is_enough else round(evidence.test.seeds_left())
            progress.expect(min(evidence.games + seeds_left * len(games), most_games))
            progress.status(evidence.status())
        if evidence.is_enough:
            return


def _answer(evidence: Evidence, stored: StoredRun) -> Comparison:
    lead, by_score = evidence.lead(), isinstance(evidence, ScoreEvidence)
    decimals = max(4, decimals_for(lead[2] - lead[1]) + 1) if by_score else 1
    rounded: list[float | None] = [round(one, decimals) + 0.0 for one in lead]
    elo, gain = ([None] * 3, rounded) if by_score else (rounded, [None] * 3)
    return Comparison(
        verdict=evidence.verdict,
        games=stored.scoreboard.games,
        elo=elo[0],
        elo_low=elo[1],
        elo_high=elo[2],
        new=stored.names[NEW],
        old=stored.names[OLD],
        llr=round(evidence.test.llr, 2),
        forfeits={row.bot: row.forfeits for row in stored.scoreboard.standings if row.forfeits},
        withdrawn=evidence.withdrawn,
        complete=stored.manifest.complete,
        out=None if stored.folder is None else str(stored.folder),
        gain=gain[0],
        gain_low=gain[1],
        gain_high=gain[2],
        margin=evidence.margin,
        luck_factor=stored.manifest.luck_factor,
        _stored=stored,
    )
