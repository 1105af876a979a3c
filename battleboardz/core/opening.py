"""An opening is the random actions that a seed begins with, before any bot is asked."""

from typing import Any

from battleboardz.core.dice import Dice, stream_key
from battleboardz.core.errors import InputError

FEWEST_TRIES, MOST_TRIES = 20, 1000
ENOUGH_ACTIONS = 20_000  # in all the tries together


class OpeningError(InputError):
    """No opening of the length that was asked for leaves a game to play."""


def draw_opening(game: Any, seed: int, length: int) -> list[Any]:
    """Return that many actions, after which the seed's game is not over.

    They follow from the game and the seed alone. Each try is played on a new state, so that a
    state which cannot be copied will do.
    """
    tries = min(max(FEWEST_TRIES, ENOUGH_ACTIONS // length), MOST_TRIES)
    longest = 0
    for attempt in range(tries):
        state, dice = game.new(seed), Dice(stream_key(seed, f"opening {attempt}"))
        actions: list[Any] = []
        while state.outcome is None and len(actions) < length:
            actions.append(state._random_action(dice))
            state._play(actions[-1], state._bbz_rules_dice())
        if state.outcome is None or not actions:  # a set-up may itself end the game
            return actions
        longest = max(longest, len(actions))
    advice = f"Give --opening less than {longest:,}." if longest > 1 else "Leave out --opening."
    raise OpeningError(
        f"--opening {length} leaves nothing to play: on seed {seed}, {game.title} was over by then "
        f"in all of {tries:,} random tries. {advice}"
    )
