"""From a run's games, in one pass and little memory, to its standings and matchups."""

import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np

from battleboardz.core.summary import GameResult
from battleboardz.reports.rows import Matchup, Standing
from battleboardz.stats.matchups import HeadToHead, circles, head_to_head
from battleboardz.stats.ratings import Games, Ratings, rate


@dataclass(slots=True)
class BotTotals:
    """One bot's."""

    score: float = 0.0
    played: int = 0
    skipped: int = 0
    thinking_ns: int = 0
    forfeits: int = 0
    first_forfeit: GameResult | None = None


class SeatAdvantage(NamedTuple):
    """One seat's, over the others."""

    elo: float
    elo_low: float
    elo_high: float


@dataclass(frozen=True)
class Scoreboard:
    """Arrays and `totals` are by index among `names`."""

    names: Sequence[str]
    games: int
    standings: list[Standing]
    ratings: Ratings
    head_to_head: HeadToHead
    circles: list[tuple[int, ...]]
    totals: Sequence[BotTotals]
    anchor: str | None

    @cached_property
    def order(self) -> list[int]:
        """The bots of the standings' rows."""
        index = {name: number for number, name in enumerate(self.names)}
        return [index[row.bot] for row in self.standings]

    @cached_property
    def matchups(self) -> list[Matchup]:
        names, duels, order = self.names, self.head_to_head, self.order
        return [_matchup(names, duels, i, j) for i in order for j in order if duels.games[i, j]]

    @cached_property
    def seats(self) -> list[SeatAdvantage]:
        ratings = self.ratings
        edges = np.column_stack([ratings.seat_advantage, ratings.seat_low, ratings.seat_high])
        return [SeatAdvantage(*edge) for edge in edges.tolist()]

    def los(self, one: int, other: int) -> float | None:
        """The likelihood that a bot is the stronger: by the ratings, or else their own games."""
        pool, z_scores = self.ratings.pool, self.ratings.z_scores[one, other]
        if pool[one] != pool[other] or pool[one] < 0:
            return None
        if z_scores:
            return 0.5 + 0.5 * math.erf(z_scores / math.sqrt(2))
        return (
            float(self.head_to_head.los[one, other])
            if self.head_to_head.games[one, other]
            else None
        )

    def as_data(self) -> dict[str, Any]:
        """For `--json`."""
        ratings, names = self.ratings, self.names
        return {
            "standings": [row._asdict() for row in self.standings],
            "matchups": [row._asdict() for row in self.matchups],
            "seats": [
                {"seat": seat} | {key: round(elo, 1) + 0.0 for key, elo in edge._asdict().items()}
                for seat, edge in enumerate(self.seats)
            ],
            "pools": [
                [names[bot] for bot in np.flatnonzero(ratings.pool == pool).tolist()]
                for pool in range(ratings.pool.max(initial=-1) + 1)
            ],
            "circles": [[names[bot] for bot in circle] for circle in self.circles],
        }


class ScoreboardBuilder:
    def __init__(self, names: Sequence[str], players: int) -> None:
        self._names = names
        self._players = players
        self._totals = [BotTotals() for _ in names]
        self._seats, self._ranks, self._seeds = array("i"), array("b"), array("q")

    def counting(self, games: Iterable[GameResult]) -> Iterator[GameResult]:
        """Count each game as it passes through."""
        for played in games:
            summary = played.summary
            self._seats.extend(played.seats)
            self._ranks.extend(summary.ranks)
            self._seeds.append(played.seed)
            for seat, index in enumerate(played.seats):
                totals = self._totals[index]
                totals.score += summary.scores[seat]
                totals.played += summary.played[seat]
                totals.skipped += summary.skipped[seat]
                totals.thinking_ns += summary.thinking_ns[seat]
            for fault in summary.faults:
                totals = self._totals[played.seats[fault.seat]]
                totals.forfeits += 1
                totals.first_forfeit = totals.first_forfeit or played
            yield played

    def finish(self, statuses: Sequence[str], anchor: tuple[str, float] | None) -> Scoreboard:
        """A withdrawn bot's games are counted everywhere but in the ratings."""
        seats = np.asarray(self._seats).reshape(-1, self._players)
        ranks = np.asarray(self._ranks).reshape(-1, self._players)
        games = Games(seats, ranks, np.asarray(self._seeds), len(self._names))
        rated = games
        if "withdrawn" in statuses:
            keep = np.array([status == "ok" for status in statuses])[seats].all(axis=1)
            rated = Games(seats[keep], ranks[keep], games.seeds[keep], games.bots)
        fixed = anchor and (self._names.index(anchor[0]), anchor[1])
        ratings = rate(rated, anchor=fixed)
        return make_scoreboard(self._names, games, ratings, statuses, self._totals, anchor)


def make_scoreboard(
    names: Sequence[str],
    games: Games,
    ratings: Ratings,
    statuses: Sequence[str],
    totals: Sequence[BotTotals],
    anchor: tuple[str, float] | None,
) -> Scoreboard:
    duels = head_to_head(games)
    is_rated = ratings.pool >= 0
    order = sorted(
        range(len(names)),
        key=lambda i: (
            not is_rated[i],
            ratings.pool[i],
            -round(float(ratings.elo[i]), 1),
            names[i],
        ),
    )
    rows = _standings(names, games, ratings, duels, statuses, totals)
    standings = [rows[index] for index in order]
    count, fixed = len(games.seeds), anchor[0] if anchor else None
    return Scoreboard(names, count, standings, ratings, duels, circles(duels), totals, fixed)


def _standings(
    names: Sequence[str],
    games: Games,
    ratings: Ratings,
    duels: HeadToHead,
    statuses: Sequence[str],
    totals: Sequence[BotTotals],
) -> list[Standing]:
    seated = games.seats >= 0
    # Seat by seat, since NumPy is slow along short rows.
    first = seated & (games.ranks == reduce(np.minimum, games.ranks.T)[:, None])
    alone = first & (reduce(np.add, first.T.astype(np.int16)) == 1)[:, None]
    counts = [
        np.bincount(games.seats[mask], minlength=len(names)).tolist()
        for mask in (seated, first, alone)
    ]
    elos = [round(float(elo), 1) + 0.0 for elo in ratings.elo]
    rounded, rows = np.array(elos), []
    for index, (played, firsts, wins) in enumerate(zip(*counts, strict=True)):
        own, pool = totals[index], ratings.pool[index]
        above = int(((rounded > elos[index]) & (ratings.pool == pool)).sum())
        bounds = [round(float(side[index]), 1) for side in (ratings.low, ratings.high)]
        points = float(duels.wins[index].sum() + duels.draws[index].sum() / 2)
        rows.append(
            Standing(
                above + 1 if pool >= 0 else None,
                names[index],
                elos[index] if pool >= 0 else None,
                bounds[0] if pool >= 0 else None,
                bounds[1] if pool >= 0 else None,
                played,
                wins,
                firsts - wins,
                played - firsts,
                _share(wins, played),
                _share(firsts - wins, played),
                _share(points, int(duels.games[index].sum())),
                _share(own.score, played),
                own.forfeits,
                own.skipped,
                _share(own.thinking_ns / 1e6, own.played, digits=5),
                statuses[index],
            )
        )
    return rows


def _matchup(names: Sequence[str], duels: HeadToHead, one: int, other: int) -> Matchup:
    games, wins, draws, losses, points, low, high, elo, los = (a[one, other].item() for a in duels)
    rates = [round(rate, 4) for rate in (wins / games, draws / games, points, low, high)]
    values = [games, wins, draws, losses, *rates, round(elo, 1) + 0.0, round(los, 4)]
    return Matchup(names[one], names[other], *values)


def _share(part: float, whole: int, digits: int = 4) -> float | None:
    return round(part / whole, digits) if whole and math.isfinite(part) else None
