"""The format `knockout`: rounds of matches between two, whose winners go on."""

import math
from collections.abc import Container, Iterator, Sequence

import numpy as np

from battleboardz.arena.run.run import Run
from battleboardz.arena.run.runner import Runner
from battleboardz.arena.run.schedules import RECORDED_SEEDS, ScheduledGame
from battleboardz.core.summary import GameResult
from battleboardz.model.bracket import Bracket, Decider, Match
from battleboardz.stats.score_rule import ScoreRule, raw_scores

BY_OUTCOME: tuple[Decider, ...] = ("points", "forfeits", "score", "seeding")
BY_SCORE: tuple[Decider, ...] = ("score", "forfeits", "points", "seeding")
"""The first of these in which the two sides differ decides a match."""


class KnockoutSchedule:
    """Plays a bracket's rounds, and fills in their results."""

    def __init__(self, bracket: Bracket, games: int, by_score: bool) -> None:
        self._bracket = bracket
        self._seeds = -(-games // 2)
        self._deciders = BY_SCORE if by_score else BY_OUTCOME
        self.games = 2 * self._seeds * (len(bracket.seeding) - 1)

    def play(self, run: Run, runner: Runner) -> None:
        """Play every round. The manifest has the bracket so far, however the run ends."""
        bracket = run.manifest.bracket = self._bracket
        standing = first_round(bracket.seeding)
        while len(standing) > 1:
            matches = [Match(pair) for pair in zip(standing[::2], standing[1::2], strict=True)]
            bracket.rounds.append(matches)
            played: dict[int | None, list[GameResult]] = {}
            for match in matches:
                played |= dict.fromkeys(match.bots, [])  # noqa: RUF024 (the two share one list)
            for game in runner.play(self._games_of(matches)):
                played[game.seats[0]].append(game)
            matches[:] = [
                decided(
                    match.bots,
                    played[match.bots[0]],
                    deciders=self._deciders,
                    seeding=bracket.seeding,
                    withdrawn=runner.withdrawn,
                )
                for match in matches
            ]
            standing = [match.winner for match in matches]

    def _games_of(self, matches: Sequence[Match]) -> Iterator[ScheduledGame]:
        """A round's games: each seed from both seats."""
        for number in range(self._seeds):
            for one, other in (match.bots for match in matches):
                if one is not None and other is not None:
                    yield ScheduledGame(number, (one, other), number < RECORDED_SEEDS)
                    yield ScheduledGame(number, (other, one), number < RECORDED_SEEDS)


def first_round(seeding: Sequence[int]) -> list[int | None]:
    """The entrants from the top of the bracket down, with None beside each that has a bye.

    The best meets the worst, and the best two can meet only in the final, the best four only from
    the semi-finals on, and so forth.
    """
    places = [0]
    while len(places) < len(seeding):
        last = 2 * len(places) - 1
        places = [one for place in places for one in (place, last - place)]
    return [seeding[place] if place < len(seeding) else None for place in places]


def decided(
    bots: tuple[int | None, int | None],
    games: Sequence[GameResult],
    *,
    deciders: Sequence[Decider],
    seeding: Sequence[int],
    withdrawn: Container[int],
) -> Match:
    """The result of a match, from its games by side."""
    one, other = bots
    if one is None or other is None:
        return Match(bots, winner=other if one is None else one, decided_by="bye")
    merits = _merits(one, games) | {"seeding": (-seeding.index(one), -seeding.index(other))}
    first, second = (None if math.isnan(mean) else mean for mean in merits["score"])
    match = Match(bots, len(games), merits["points"], (first, second))
    left = [bot for bot in (one, other) if bot not in withdrawn]
    if len(left) < 2:
        match.winner, match.decided_by = next(iter(left), None), "walkover"
    else:
        match.decided_by = next(name for name in deciders if _differ(*merits[name]))
        own, rival = merits[match.decided_by]
        match.winner = one if own > rival else other
    return match


def _merits(one: int, games: Sequence[GameResult]) -> dict[str, tuple[float, float]]:
    """What that bot and its rival have to show for their games. More is better."""
    raw, rule = raw_scores(games, 2), ScoreRule()
    rule.see(raw)
    is_own = np.array([game.seats for game in games]).reshape(-1, 2) == one
    ranks = np.array([game.summary.ranks for game in games]).reshape(-1, 2)
    points = (1 + np.sign(ranks[:, ::-1] - ranks)) / 2
    scores = rule.counted(raw)
    return {
        "points": (float(points[is_own].sum()), float(points[~is_own].sum())),
        "forfeits": (-int(raw.forfeited[is_own].sum()), -int(raw.forfeited[~is_own].sum())),
        "score": (_mean(scores[is_own].tolist()), _mean(scores[~is_own].tolist())),
    }


def _mean(scores: list[float]) -> float:
    known = [score for score in scores if not math.isnan(score)]
    return math.fsum(known) / len(known) if known else math.nan


def _differ(one: float, other: float) -> bool:
    """Whether both are known, and further apart than rounding could put them."""
    return not math.isnan(one + other) and not math.isclose(one, other, rel_tol=1e-12)
