"""How well each judge's chances come true, on seeds and bots that it was not fitted to.

It prints a table of calibration. The log loss stands beside that of a model of the game's score
alone, which is fitted to these very games and so has the advantage.
"""

import functools
import random
import runpy
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tabulate import tabulate

import battleboardz as bbz
from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext
from battleboardz.rulers import MCTS, battlefield, boardz, commander, squares
from benchmarks.harness import REPOSITORY, Row, rates

SLOW = True
EARLY_TURNS = 20  # all of these are judged, and ever fewer of the later ones
EDGES = (0, 0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95, 1.01)

Floats = NDArray[np.float64]
Maker = Callable[[], Any]


class Trial(NamedTuple):
    title: str
    game: str
    options: dict[str, Any]
    games: int


class Forecasts(NamedTuple):
    """Each has a row for each position, and but for `games` a column for each seat."""

    chances: Floats
    scores: Floats
    results: Floats
    games: NDArray[np.int64]


TRIALS = [
    Trial("BattleBoardz", "boardz", {}, 200),
    Trial("BattleBoardz, king mode, medium", "boardz", {"mode": "king", "size": "medium"}, 50),
    Trial("Battle Squares", "squares", {}, 600),
    Trial("Battle Squares, 4 seats", "squares", {"players": 4}, 300),
    Trial("Battlefield", "battlefield", {}, 120),
    Trial("Battle Commander", "commander", {}, 60),
]


def example(name: str, **params: Any) -> Maker:
    ruler = runpy.run_path(str(REPOSITORY / "bots" / f"{name.lower()}.py"))[name]
    return functools.partial(ruler, **params)


def unseen_bots(game: str) -> list[Maker]:
    """Return the example bots, and built-in ones with parameters that the fit never drew."""
    bots: dict[str, list[Maker]] = {
        "boardz": [
            example("Stormcaller"),
            example("Stormcaller", rest=3),
            functools.partial(boardz.Greedy, kill_bonus=100, mana_price=0.4),
            functools.partial(boardz.Warlock, heal_below=60),
            functools.partial(boardz.Champion, effort=4000),
            functools.partial(MCTS, iterations=20),
        ],
        "squares": [
            example("Gambler"),
            example("Saver"),
            functools.partial(squares.Keeper, risk=60),
            functools.partial(squares.Champion, danger=1.0),
        ],
        "battlefield": [
            example("Homesteader"),
            functools.partial(battlefield.Besieger, guards=7),
            functools.partial(battlefield.Settler, reach=10, wary=5),
        ],
        "commander": [
            example("Quartermaster"),
            functools.partial(commander.Greedy, unit="apc"),
            functools.partial(commander.Rusher, wave=50),
            functools.partial(commander.Tycoon, edge=3),
            functools.partial(commander.Turtle, patience=15),
        ],
    }
    return bots[game]


def forecasts(trial: Trial, bots: list[Maker]) -> Forecasts:
    """Play the games, every other one among equals, and ask the judge as some turns begin.

    Which turns is settled before the game, since a choice by its length would know the future.
    """
    game, rng = bbz.make(trial.game, **trial.options), random.Random(0)
    rows: list[tuple[Any, Any, Any, int]] = []
    for seed in range(trial.games):
        table = rng.choices(bots, k=game.players) if seed % 2 else [rng.choice(bots)] * game.players
        referee = Referee(game, GameContext(seed), [("Bot", bot) for bot in table], raising=True)
        referee.play()
        state, mover, result = game.new(seed), None, referee.state.win_chances()
        for action in referee.actions:
            if state.to_move != mover and rng.random() * state.turn < EARLY_TURNS:
                chances = state.view(state.to_move).win_chances()
                rows.append((chances, state._scores(), result, seed))
            mover = state.to_move
            state.apply(action)
    return Forecasts(*(np.array(column) for column in zip(*rows, strict=True)))


def log_loss(chances: Floats, results: Floats) -> float:
    return float(-(results * np.log(chances + 1e-12)).sum(axis=1).mean())


def from_scores(scores: Floats, results: Floats) -> Floats:
    """Return the chances of a logit model of each score and its share, fitted by Newton steps."""
    shares = scores / (scores.sum(axis=1, keepdims=True) + 1)
    inputs, slopes = np.stack([scores / scores.std(), shares], axis=2), np.zeros(2)
    for _ in range(30):
        logits = inputs @ slopes
        chances: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        centred = inputs - np.einsum("ps,psi->pi", chances, inputs)[:, None]
        curvature = np.einsum("ps,psi,psj->ij", chances, centred, centred)
        slopes += 0.5 * np.linalg.solve(curvature, np.einsum("ps,psi->i", results, centred))
    return chances


def bins(found: Forecasts) -> list[str]:
    """For each bin, give the share won in per cent, with its 95% margin by whole games."""
    cells = []
    for number in range(1, len(EDGES)):
        inside = np.digitize(found.chances, EDGES) == number
        if not inside.any():
            cells.append("")
            continue
        won = found.results[inside].mean()
        by_game = np.bincount(found.games, ((found.results - won) * inside).sum(axis=1))
        margin = 1.96 * np.sqrt((by_game**2).sum()) / inside.sum()
        cells.append(f"{100 * won:.0f} ± {100 * margin:.0f}")
    return cells


def speed() -> Row:
    state = bbz.make("boardz").new(1).playout(turns=10)
    action = state.legal_actions()[0]
    judged, played = rates(
        lambda: len([state.win_chances() for _ in range(500)]),
        lambda: len([state.after(action) for _ in range(500)]),
        seconds=0.5,
    )
    return Row("BattleBoardz win_chances(), µs", 1e6 / judged, "after()", 1e6 / played)


def measure() -> list[Row]:
    rows, table = [speed()], []
    for trial in TRIALS:
        found = forecasts(trial, unseen_bots(trial.game))
        ours = log_loss(found.chances, found.results)
        plain = log_loss(from_scores(found.scores, found.results), found.results)
        rows.append(Row(f"{trial.title}: log loss", ours, "the score alone", plain, at_most=1))
        table.append([trial.title, *bins(found)])
    called = ["under 5", *(f"{tens}0" for tens in range(1, 10)), "over 95"]
    print(tabulate(table, ["Won, of those called (%)", *called], "github"), file=sys.stderr)
    return rows
