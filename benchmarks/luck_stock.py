"""Stocks of real games with their luck, and sequential tests on seeds that are drawn from them."""

import functools
import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from battleboardz.api import paired_games
from battleboardz.api.play import seated
from battleboardz.arena.run.schedules import game_seed
from battleboardz.arena.workers.local_game import play_locally
from battleboardz.arena.workers.one_game import summarise
from battleboardz.core.luck import GameLuck
from battleboardz.core.record import BaseRecord
from battleboardz.core.summary import GameResult, Luck
from battleboardz.model.settings import PlaySettings
from battleboardz.stats.adjusted import AdjustedTest
from battleboardz.stats.game_arrays import Floats
from battleboardz.stats.sequential import SequentialTest

RUN_SEED = 20_000  # no judge was fitted to these seeds


class Stock(NamedTuple):
    """The first bot's points and luck on each seed, and the CPU seconds that a game took."""

    scores: Floats
    luck: Floats
    playing: float
    measuring: float


def records(game: str, bots: Sequence[Any], seeds: int) -> Iterator[tuple[BaseRecord, GameResult]]:
    """Each seed's two games, played in this process."""
    made, config, loaded = seated(PlaySettings().update({"game": game, "bots": bots}))
    for number in range(seeds):
        for seats in ((0, 1), (1, 0)):
            seed = game_seed(RUN_SEED, number)
            referee, _ = play_locally(made, config, [loaded[bot] for bot in seats], seed)
            yield BaseRecord._of(referee), GameResult(0, seed, seats, summarise(referee), False)


@functools.cache
def stock(game: str, new: Any, old: Any, seeds: int) -> Stock:
    began, measuring, games = time.process_time(), 0.0, []
    for record, played in records(game, [new, old], seeds):
        measuring -= time.process_time()
        played.summary.luck = Luck("", tuple(GameLuck(record).total))
        measuring += time.process_time()
        games.append(played)
    playing = time.process_time() - began - measuring
    pairs = list(zip(games[::2], games[1::2], strict=True))
    return Stock(
        scores=np.array([paired_games.points(pair, 0) for pair in pairs]),
        luck=np.array([paired_games.luck(pair, 0) for pair in pairs]),
        playing=playing / len(games),
        measuring=measuring / len(games),
    )


def chances(found: Stock, mean: float | None = None) -> Floats:
    """The most even chances for the seeds that give luck its true mean of 0, and scores `mean`.

    In a stock, luck sums to 0 only roughly, and plain and adjusted scores would differ in truth.
    """
    gaps = np.array([found.luck] if mean is None else [found.luck, found.scores - mean])
    tilt = np.zeros(len(gaps))
    for _ in range(30):  # Newton's method, for an exponential tilt
        weights: Floats = np.exp(tilt @ gaps)
        tilt -= np.linalg.lstsq((gaps * weights) @ gaps.T, gaps @ weights)[0]
    weights /= weights.sum()
    return weights


def resampled(
    found: Stock, weights: Floats, tests: int, with_luck: bool, elo1: float = 20.0
) -> list[AdjustedTest]:
    """That many finished tests of a lead of 0 against `elo1`, on seeds drawn by the weights."""
    dice, done = np.random.default_rng(0), []
    seeds = list(zip(found.scores.tolist(), found.luck.tolist(), strict=True))
    for _ in range(tests):
        done.append(test := AdjustedTest(SequentialTest(elo1=elo1)))
        while not test.verdict:
            for index in dice.choice(len(seeds), 200, p=weights):
                score, luck = seeds[index]
                test.add(score, luck if with_luck else 0.0)
    return done
