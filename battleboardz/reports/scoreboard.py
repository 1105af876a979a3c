"""From a run's games, in one pass and little memory, to its standings and matchups."""

import math
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from battleboardz.core.summary import GameResult
from battleboardz.core.teams import Teams, sides_of
from battleboardz.reports.rows import Matchup, SeatRow, Standing
from battleboardz.reports.score_table import ScoreTable, other_story, score_table
from battleboardz.stats.game_arrays import Games, Ints
from battleboardz.stats.matchups import HeadToHead, circles, head_to_head
from battleboardz.stats.partners import apparent_teams
from battleboardz.stats.ratings import Ratings, rate
from battleboardz.stats.repeats import RepeatedGames, Seating, without_repeats
from battleboardz.stats.score_rule import RawScores, ScoreCollector

MOST_RESULTS = 1000
"""This many different rankings of the seats are enough to show which go together."""
MOST_CHECKED = 300
"""Among more bots, wins are not checked against scores, whose fit would take most of the run."""
NO_CONTEST: dict[str, Any] = dict.fromkeys(["elo", "elo_low", "elo_high", "win_rate", "draw_rate"])
NO_CONTEST["wins"] = 0
"""These are the cells of a bot that plays alone, and so wins nothing."""


class BotTotals(NamedTuple):
    """What one bot scored, spent and forfeited in all its games."""

    score: float = 0.0
    played: int = 0
    skipped: int = 0
    thinking_ns: int = 0
    forfeits: int = 0
    first_forfeit: GameResult | None = None


class SeatAdvantage(NamedTuple):
    """One seat's lead over the mean of the others, with its 95% interval."""

    elo: float
    elo_low: float
    elo_high: float


@dataclass(frozen=True, eq=False, repr=False)
class Scoreboard:
    """All that is concluded from a set of games. Bots are numbered by their place in `names`."""

    names: Sequence[str]
    games: int
    standings: list[Standing]
    ratings: Ratings
    head_to_head: HeadToHead
    circles: list[tuple[int, ...]]
    totals: Sequence[BotTotals]
    anchors: Collection[str]
    repeated: Sequence[Seating] = ()
    """In each of these seatings every seed gave the same game, which is counted once."""
    teams: Teams = ()
    """In a game of teams, these are what the statistics have taken for its seats."""
    apparent_teams: Teams = ()
    """These are the groups of seats that always ranked together, if any did."""
    scores: ScoreTable | None = None
    """This is None unless the bots are ranked by their mean scores."""
    other_story: tuple[int, float, int, float] | None = None
    """A bot and its mean score, and a bot that is rated below it but surely scores more."""

    @property
    def pool(self) -> Ints:
        """Each bot's pool, from 0. One that is not ranked has -1."""
        return self.ratings.pool if self.scores is None else self.scores.pool

    @property
    def is_alone(self) -> bool:
        """Whether the game has one side, so that no bot met another."""
        return len(self.ratings.seat_advantage) == 1

    @cached_property
    def order(self) -> list[int]:
        """The bots' numbers, in the order of the standings' rows."""
        index = {name: number for number, name in enumerate(self.names)}
        return [index[row.bot] for row in self.standings]

    @cached_property
    def matchups(self) -> list[Matchup]:
        """A row for each bot against each that it met, in the order of the standings."""
        table, place = self.head_to_head, np.full(len(self.names), -1)
        place[self.order] = np.arange(len(self.order))
        met = np.lexsort((place[table.other], place[table.bot]))
        met = met[np.minimum(place[table.bot], place[table.other])[met] >= 0]
        rows = [
            _matchup(self.names[bot], self.names[other], *rest)
            for bot, other, *rest in zip(*(column[met].tolist() for column in table), strict=True)
        ]
        if self.scores is None:
            return rows
        means = map(self.scores.rounded, self.scores.against[table.bot[met], table.other[met]])
        return [row._replace(mean_score=mean) for row, mean in zip(rows, means, strict=True)]

    @cached_property
    def seats(self) -> list[SeatAdvantage]:
        ratings = self.ratings
        leads = np.column_stack([ratings.seat_advantage, ratings.seat_low, ratings.seat_high])
        return [SeatAdvantage(*lead) for lead in leads.tolist()]

    @property
    def sides(self) -> Teams:
        """The seats that each row of `seats` stands for."""
        return sides_of(self.teams, len(self.seats))

    @property
    def seat_rows(self) -> list[SeatRow]:
        """The seats' advantages as users get them: numbered, and rounded."""
        leads = zip(self.sides, self.seats, strict=False)
        return [SeatRow(side[0], *map(_tenths, lead)) for side, lead in leads]

    @property
    def pools(self) -> list[list[str]]:
        """The names in each set of bots that games connect, the largest first."""
        pool, bots = self.pool.tolist(), sorted(self.order)
        numbers = range(max(pool, default=-1) + 1)
        return [[self.names[bot] for bot in bots if pool[bot] == number] for number in numbers]

    def los(self, one: int, other: int) -> float | None:
        """Returns how likely `one` is the stronger: by the fit, or else by their own games."""
        pool, scores = self.pool, self.scores
        z = (self.ratings if scores is None else scores.fit).z_scores[one, other]
        if pool[one] != pool[other] or pool[one] < 0 or (scores and scores.host in (one, other)):
            return None
        if z or scores:
            return 0.5 + 0.5 * math.erf(z / math.sqrt(2))
        row = self.head_to_head.row(one, other)
        return None if row is None else float(self.head_to_head.los[row])

    def with_min_games(self, fewest: int) -> Self:
        """Leaves out the rows of bots with fewer games. Their games still count for the others."""
        rows = [row for row in self.standings if row.games >= fewest]
        shown = {row.bot for row in rows}
        kept = [one for one in self.circles if all(self.names[bot] in shown for bot in one)]
        return replace(self, standings=_ranked(rows, self.names, self.scores), circles=kept)

    def as_data(self) -> dict[str, Any]:
        """Returns what `--json` prints."""
        return {
            "rank_by": "outcome" if self.scores is None else "score",
            "standings": [row._asdict() for row in self.standings],
            "matchups": [row._asdict() for row in self.matchups],
            "seats": [row._asdict() for row in self.seat_rows],
            "pools": self.pools,
            "circles": [[self.names[bot] for bot in circle] for circle in self.circles],
            "repeated": [[self.names[bot] for bot in seating] for seating in self.repeated],
        }


class ScoreboardBuilder:
    """A counter of a run's games as they stream past, which keeps a few bytes of each."""

    def __init__(self, names: Sequence[str], players: int, keep_scores: bool = False) -> None:
        self._scores = ScoreCollector(players) if keep_scores else None
        self._names = names
        self._players = players
        self._score_sums, self._thinking_ns = np.zeros((2, len(names)))  # floats cannot wrap round
        self._played, self._skipped = np.zeros((2, len(names)), np.int64)
        self._forfeits: Counter[int] = Counter()
        self._first_forfeits: dict[int, GameResult] = {}
        self._repeats = RepeatedGames()
        self._results: Counter[tuple[int, ...]] = Counter()
        self._seats, self._ranks, self._seeds = array("i"), array("h"), array("q")

    def add(self, games: Sequence[GameResult]) -> None:
        """Counts the run's next games."""
        summaries = [played.summary for played in games]
        seats = _flat([played.seats for played in games], np.int32)
        self._seats.frombytes(seats.tobytes())
        self._ranks.frombytes(_flat([one.ranks for one in summaries], np.int16).tobytes())
        self._seeds.fromlist([played.seed for played in games])
        self._repeats.update(games)
        with np.errstate(all="ignore"):  # a score may be infinite
            np.add.at(self._score_sums, seats, _flat([one.scores for one in summaries], np.float64))
        np.add.at(self._played, seats, _flat([one.played for one in summaries]))
        np.add.at(self._skipped, seats, _flat([one.skipped for one in summaries]))
        np.add.at(self._thinking_ns, seats, _flat([one.thinking_ns for one in summaries], float))
        for played in [played for played in games if played.summary.faults]:
            for fault in played.summary.faults:
                self._forfeits[played.seats[fault.seat]] += 1
                self._first_forfeits.setdefault(played.seats[fault.seat], played)
        for summary in summaries if self._players > 2 else ():
            if len(self._results) < MOST_RESULTS and not summary.faults:
                self._results[summary.ranks] += 1
        if self._scores is not None:
            for summary in summaries:
                self._scores.add(summary)

    def finish(
        self,
        statuses: Sequence[str],
        anchor: tuple[str, float] | None,
        *,
        by_score: bool = False,
        host: int | None = None,
    ) -> Scoreboard:
        """Rates the bots. A withdrawn bot's games are counted everywhere but in the ratings."""
        seats = np.asarray(self._seats).reshape(-1, self._players)
        ranks = np.asarray(self._ranks).reshape(-1, self._players)
        withdrawn = {bot for bot, status in enumerate(statuses) if status == "withdrawn"}
        scoreboard = make_scoreboard(
            self._names,
            Games(seats, ranks, np.asarray(self._seeds), len(self._names)),
            anchors=dict([anchor] if anchor else []),
            statuses=statuses,
            totals=self._totals(),
            repeated=[one for one in self._repeats.seatings() if withdrawn.isdisjoint(one)],
            raw=None if self._scores is None else self._scores.raw(),
            by_score=by_score,
            host=host,
        )
        return replace(scoreboard, apparent_teams=apparent_teams(self._results))

    def _totals(self) -> list[BotTotals]:
        return [
            BotTotals(
                score=float(self._score_sums[bot]),
                played=int(self._played[bot]),
                skipped=int(self._skipped[bot]),
                thinking_ns=int(self._thinking_ns[bot]),
                forfeits=self._forfeits[bot],
                first_forfeit=self._first_forfeits.get(bot),
            )
            for bot in range(len(self._names))
        ]


def _flat(by_game: list[tuple[Any, ...]], kind: Any = np.int64) -> Any:
    """Returns one array of the values of all those games' seats."""
    return np.fromiter(chain.from_iterable(by_game), kind)


def make_scoreboard(
    names: Sequence[str],
    games: Games,
    *,
    anchors: Mapping[str, float],
    statuses: Sequence[str] = (),
    totals: Sequence[BotTotals] = (),
    repeated: Sequence[Seating] = (),
    raw: RawScores | None = None,
    by_score: bool = False,
    host: int | None = None,
    **model: Any,
) -> Scoreboard:
    """Rates the games and scores each pair. The `model` keywords are those of `rate`.

    The `raw` scores rank the bots if `by_score`, and are otherwise only checked against the wins.
    """
    statuses = statuses or ["ok"] * len(names)
    totals = totals or [BotTotals(score=math.nan) for _ in names]
    rated, scores = without_repeats(games, repeated) if repeated else (games, head_to_head(games))
    scored = games
    if "withdrawn" in statuses:
        is_ok = np.array([status == "ok" for status in statuses])
        rated = rated.where(reduce(np.logical_and, is_ok[rated.seats].T))
        if raw is not None:
            keep = reduce(np.logical_and, is_ok[games.seats].T)
            scored, raw = games.where(keep), raw.where(keep)
    fixed = {names.index(name): elo for name, elo in anchors.items()}
    ratings = rate(rated, anchors=fixed, **model)
    rows = _standings(names, games, ratings, scores, statuses=statuses, totals=totals)
    table = story = None
    if raw is not None and by_score:
        seat_term = model.get("seat_term", True)
        table = score_table(
            scored, raw, ratings.pool, host=host, repeated=repeated, seat_term=seat_term
        )
        rows = _with_scores(rows, table, is_alone=games.seats.shape[1] == 1)
    elif raw is not None and len(names) <= MOST_CHECKED:
        story = other_story(scored, raw, ratings, host=host, repeated=repeated)
    return Scoreboard(
        names=names,
        games=len(games.seeds),
        standings=_ranked(rows, names, table),
        ratings=ratings,
        head_to_head=scores,
        circles=[] if table else circles(scores),
        totals=totals,
        anchors=anchors,
        repeated=repeated,
        scores=table,
        other_story=story,
    )


def _standings(
    names: Sequence[str],
    games: Games,
    ratings: Ratings,
    scores: HeadToHead,
    *,
    statuses: Sequence[str],
    totals: Sequence[BotTotals],
) -> Iterator[Standing]:
    """Yields each bot's row, without its rank."""
    seated = games.seats >= 0
    # Seat by seat, since NumPy is slow along short rows.
    first = seated & (games.ranks == reduce(np.minimum, games.ranks.T)[:, None])
    alone = first & (reduce(np.add, first.T.astype(np.int16)) == 1)[:, None]
    counts = [
        np.bincount(games.seats[mask], minlength=len(names)).tolist()
        for mask in (seated, first, alone)
    ]
    points, duels = (
        np.bincount(scores.bot, column, len(names)).tolist()
        for column in (scores.wins + scores.draws / 2, scores.games)
    )
    for bot, (played, firsts, wins) in enumerate(zip(*counts, strict=True)):
        own, is_rated = totals[bot], ratings.pool[bot] >= 0
        elo, low, high = (
            _tenths(side[bot]) if is_rated else None
            for side in (ratings.elo, ratings.low, ratings.high)
        )
        yield Standing(
            rank=None,
            bot=names[bot],
            elo=elo,
            elo_low=low,
            elo_high=high,
            games=played,
            wins=wins,
            draws=firsts - wins,
            losses=played - firsts,
            win_rate=_share(wins, played),
            draw_rate=_share(firsts - wins, played),
            points_rate=_share(points[bot], int(duels[bot])),
            mean_score=_share(own.score, played),
            forfeits=own.forfeits,
            skipped_actions=own.skipped,
            ms_per_decision=_share(own.thinking_ns / 1e6, own.played, digits=5),
            status=statuses[bot],
            pool=int(ratings.pool[bot]) + 1 if is_rated else None,
        )


def _with_scores(rows: Iterable[Standing], table: ScoreTable, is_alone: bool) -> Iterator[Standing]:
    """Yields the rows with the mean scores that count."""
    fit = table.fit
    for bot, row in enumerate(rows):
        mean, low, high = (table.rounded(side[bot]) for side in (fit.mean, fit.low, fit.high))
        pool = int(table.pool[bot]) + 1 or None
        scored = row._replace(mean_score=mean, score_low=low, score_high=high, pool=pool)
        yield scored._replace(**NO_CONTEST) if is_alone else scored


def _ranked(
    rows: Iterable[Standing], names: Sequence[str], scores: ScoreTable | None
) -> list[Standing]:
    """Sorts the rows and ranks each within its pool. Equal ratings or means share a rank."""
    apart = None if scores is None or scores.host is None else names[scores.host]

    def merit(row: Standing) -> float:
        return (row.elo if scores is None else row.mean_score) or 0

    ordered = sorted(
        rows, key=lambda row: (row.pool or math.inf, row.bot == apart, -merit(row), row.bot)
    )
    first_place: dict[object, int] = {}
    for place, row in enumerate(ordered):
        if row.pool is not None and row.bot != apart:
            top = first_place.setdefault(row.pool, place)
            equal = first_place.setdefault((row.pool, merit(row)), place)
            ordered[place] = row._replace(rank=equal - top + 1)
    return ordered


def _matchup(bot: str, opponent: str, *values: Any) -> Matchup:
    """Makes a row from one row of a `HeadToHead`."""
    games, wins, draws, losses, points, low, high, elo, los = values
    rates = [round(rate, 4) for rate in (wins / games, draws / games, points, low, high)]
    cells: list[Any] = [games, wins, draws, losses, *rates, _tenths(elo), round(los, 4)]
    return Matchup(bot, opponent, *cells)


def _tenths(elo: float) -> float:
    return round(float(elo), 1) + 0.0  # never -0.0


def _share(part: float, whole: int, digits: int = 4) -> float | None:
    return round(part / whole, digits) if whole and math.isfinite(part) else None
