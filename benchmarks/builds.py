"""What compiling gains in each game: `Random` against itself, through the referee."""

import itertools
import json
import subprocess
import sys

from battleboardz.core.referee import Referee
from battleboardz.core.seat import GameContext
from battleboardz.games import builtin_game, game_ids
from battleboardz.rulers import Random
from benchmarks.harness import REPOSITORY, Row, Work, rates


def random_games(id: str) -> Work:
    game, seeds = builtin_game(id)(), itertools.count()

    def play() -> int:
        referee = Referee(game, GameContext(next(seeds)), [("Random", Random)] * game.players)
        referee.play()
        return len(referee.actions)

    return play


def decisions_a_second() -> list[float]:
    return rates(*map(random_games, game_ids()), seconds=1)


def measure() -> list[Row]:
    # With -m, Python takes the package from the working directory, where it is only source.
    output = subprocess.check_output([sys.executable, "-m", __name__], cwd=REPOSITORY)
    figures = zip(game_ids(), decisions_a_second(), json.loads(output), strict=True)
    return [
        Row(f"{id}: Random's decisions/s", ours, "interpreted", slow) for id, ours, slow in figures
    ]


if __name__ == "__main__":
    print(json.dumps(decisions_a_second()))
