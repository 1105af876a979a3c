"""Fits the weights of BattleBoardz's Champion to its own games, and rewrites FILE with them.

Give it a copy of battleboardz/rulers/boardz/champion/weights.toml to start from.

Each round plays games with the weights so far. It then moves them, by one Gauss-Newton step, so
that the evaluation of each position comes nearer to what the searches from there on found.
"""

import random
import tomllib
from pathlib import Path

import click
import numpy as np

from battleboardz.games.boardz import BattleBoardz, State
from battleboardz.rulers.boardz.champion import Champion
from battleboardz.rulers.boardz.champion.evaluation import Evaluator
from battleboardz.rulers.boardz.champion.search import TurnSearch
from battleboardz.rulers.boardz.champion.weights import KINDS, Weights

Example = tuple[State, float]

SIZES = ["small"] * 6 + ["medium"] * 2 + ["large"]
RANDOM_SHARE = 0.06  # of turns played at random, so that it meets bad positions too
TRACE = 0.75  # how much of a position's target comes from the next position's
DECIDED, LONG_GAME, STOP_CHANCE = 0.85, 100, 0.1  # past that value or turn, a game may be cut short
THOROUGH_SHARE = 0.15  # the share of turns that weigh rare spells too, at thrice the cost
SLOPE_STEP = 1e-4
HEADER = f"""\
# Champion's weights, written by scripts/fit_boardz_champion.py. weights.py explains them.
# Six numbers are for {", ".join(KINDS)}.
# Two are for the side to move and for the other.
"""


def self_play(start: State, weights: Weights, effort: int, rng: random.Random) -> list[Example]:
    """Play a game. Return the position before each turn, and its worth to the side to move."""
    state, champion = start, Champion()
    turns: list[tuple[State, float, bool]] = []
    while state.outcome is None:
        evaluator, thorough = Evaluator(state, weights), rng.random() < THOROUGH_SHARE
        search = TurnSearch(state.copy(), evaluator, champion.explore, champion.targets, thorough)
        best = search.run(0 if state.acting else effort)
        is_random = state.acting is None and rng.random() < (
            0.5 if state.turn < 3 else RANDOM_SHARE
        )
        if state.acting is None:
            turns.append((state.copy(), best.value, is_random))
        for action in (rng.choice(search.root.turns or []) if is_random else best).actions():
            state.apply(action)
        if (abs(best.value) > DECIDED or state.turn > LONG_GAME) and rng.random() < STOP_CHANCE:
            break
    outcome = state.outcome
    target = best.value if outcome is None else float(outcome.ranks[1] - outcome.ranks[0])
    examples = []
    for position, found, is_random in reversed(turns):
        target = found if is_random else found + TRACE * (target - found)
        examples.append((position, -target if position.to_move else target))
    return examples


def values(games: list[list[Example]], weights: Weights) -> np.ndarray:
    """Return the evaluation of every position under those weights."""
    found: list[float] = []
    for examples in games:
        evaluator = Evaluator(examples[-1][0], weights)
        found += [evaluator.value(position) for position, _ in examples]
    return np.array(found)


def fitted_weights(
    games: list[list[Example]], weights: Weights, damping: float
) -> tuple[Weights, float]:
    """Take one Gauss-Newton step. Return the new weights, and the old ones' mean squared error."""
    now = values(games, weights)
    errors = np.array([target for examples in games for _, target in examples]) - now
    places = [(name, index) for name, row in weights.items() for index in range(len(row))]
    slopes = np.empty((len(places), len(now)))
    for number, (name, index) in enumerate(places):
        nudged = [weight + SLOPE_STEP * (at == index) for at, weight in enumerate(weights[name])]
        slopes[number] = (values(games, {**weights, name: nudged}) - now) / SLOPE_STEP
    changes = np.linalg.solve(slopes @ slopes.T + damping * np.eye(len(places)), slopes @ errors)
    better = {name: row.copy() for name, row in weights.items()}
    for (name, index), change in zip(places, changes, strict=True):
        better[name][index] = round(better[name][index] + float(change), 3)
    return better, float(np.mean(errors**2))


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("mode", type=click.Choice(["normal", "king"]))
@click.option("--rounds", default=5, show_default=True)
@click.option("--games", default=200, show_default=True, help="In each round.")
@click.option("--effort", default=4000, show_default=True)
@click.option("--damping", default=2.0, show_default=True, help="Higher makes smaller steps.")
@click.option("--seed", default=0, show_default=True)
def main(
    file: Path, mode: str, rounds: int, games: int, effort: int, damping: float, seed: int
) -> None:
    rng = random.Random(seed)
    modes = tomllib.loads(file.read_text(encoding="utf-8"))
    for number in range(1, rounds + 1):
        played = []
        for _ in range(games):
            game = BattleBoardz(mode=mode, size=rng.choice(SIZES), shuffle=True)
            played.append(self_play(game.new(rng.getrandbits(40)), modes[mode], effort, rng))
        modes[mode], error = fitted_weights(played, modes[mode], damping)
        click.echo(f"round {number}: {sum(map(len, played))} positions, error {error:.4f}")
        tables = (
            f"\n[{name}]\n" + "".join(f"{key} = {row}\n" for key, row in weights.items())
            for name, weights in modes.items()
        )
        file.write_text(HEADER + "".join(tables), encoding="utf-8")


if __name__ == "__main__":
    main()
