"""Plays the games that a judge is fitted to, keeps them, and reads their positions' features."""

import array
import functools
import importlib
import pickle
import random
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import battleboardz as bbz
from battleboardz.core.network import ListedFeatures
from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext
from scripts.fit_judges.recipes import RECIPES

FIRST_SEED = 10**9  # far from the seeds that tournaments begin with
GAMES_IN_A_FILE = 100
MOST_SEATS = 6
RATED_ZERO, CANNOT_WIN = -1, -2
USUAL_TURNS = 50  # later turns are thinned out, so that long draws do not swamp the rest


class PlayedGame(NamedTuple):
    options: dict[str, Any]
    seed: int
    actions: list[str]


class Examples(NamedTuple):
    """These are the positions of many games, in the order of play."""

    features: NDArray[np.float32]
    rows: NDArray[np.int32]
    """For each position and seat: its row of `features`, `RATED_ZERO` or `CANNOT_WIN`."""
    ends: NDArray[np.int64]
    """For each game, the place after its last position."""
    results: NDArray[np.float32]
    """For each game and seat, its share of the win."""


def play(name: str, number: int) -> PlayedGame:
    options, rulers = RECIPES[name].table(random.Random(f"{name} {number}"))
    seed = FIRST_SEED + number
    bots = [("Sparring partner", ruler) for ruler in rulers]
    referee = Referee(bbz.make(name, **options), GameContext(seed), bots, raising=True)
    referee.play()
    return PlayedGame(options, seed, [str(action) for action in referee.actions])


def stored_games(name: str, count: int, folder: Path) -> Iterator[PlayedGame]:
    """Yield that many games, playing only those that the folder lacks."""
    folder.mkdir(parents=True, exist_ok=True)
    for first in range(0, count, GAMES_IN_A_FILE):
        last = min(first + GAMES_IN_A_FILE, count)
        path = folder / f"{name}-{first}-{last}.pickle"
        if not path.exists():
            games = [tuple(play(name, number)) for number in range(first, last)]
            path.with_suffix(".part").write_bytes(pickle.dumps(games))
            path.with_suffix(".part").replace(path)
        yield from (PlayedGame(*game) for game in pickle.loads(path.read_bytes()))


def examples(name: str, games: Iterable[PlayedGame]) -> Examples:
    """Read each game as one seat saw it, or as a spectator did."""
    judge = importlib.import_module(f"battleboardz.games.{name}.judge")
    features, rows, ends, results = bytearray(), array.array("i"), [], []
    blank = functools.partial(ListedFeatures, judge.FEATURES)
    pack, count = struct.Struct(f"{judge.FEATURES}f").pack, 0
    for options, seed, actions in games:
        state, rng = bbz.make(name, **options).new(seed), random.Random(seed)
        viewer, mover = rng.choice([None, *range(state.players)]), None
        for text in actions:
            share = 1.0 if state.to_move != mover else RECIPES[name].mid_turn_share
            mover = state.to_move
            if rng.random() < share * min(1.0, USUAL_TURNS / state.turn):
                seats = judge.features(state if viewer is None else state.view(viewer), blank)
                for seat in seats:
                    if seat is None or seat.is_blank:
                        rows.append(CANNOT_WIN if seat is None else RATED_ZERO)
                    else:
                        rows.append(count)
                        features += pack(*seat.values)
                        count += 1
                rows.extend([CANNOT_WIN] * (MOST_SEATS - len(seats)))
            state.apply(state.parse_action(text))
        ends.append(len(rows) // MOST_SEATS)
        results.append([*state.win_chances(), *[0.0] * (MOST_SEATS - state.players)])
    table = np.array(rows, np.int32).reshape(-1, MOST_SEATS)
    seats = int((table != CANNOT_WIN).any(axis=0).sum())
    return Examples(
        features=np.frombuffer(features, np.float32).reshape(count, -1),
        rows=table[:, :seats].copy(),
        ends=np.array(ends),
        results=np.array(results, np.float32)[:, :seats],
    )
