"""Setting up a position from a diagram, and asking a ruler what it would do there."""

from typing import Any

from battleboardz.core.game import Game
from battleboardz.core.ruler import Ruler
from battleboardz.core.seat import CURRENT_GAME, DECIDE, INIT, START, GameContext, Seat
from battleboardz.core.state import State
from battleboardz.games import DEFAULT, builtin_game


def position(diagram: str, game: str | type[Game] = DEFAULT, **details: Any) -> Any:
    """Return the true state that the diagram shows.

    `details` are the game's options, `seed`, `to_move`, and what its page lists: in BattleBoardz
    `hp`, `mp`, `statuses` and `defending`, each a dict by square.
    """
    if isinstance(game, Game):
        raise TypeError(f"Give the game's id, {game.id!r}, and its options as keywords.")
    cls = builtin_game(game) if isinstance(game, str) else game
    return cls._bbz_position(diagram, **details)


def decision(ruler: type[Ruler], state: State, /, seed: int = 0, **params: Any) -> Any:
    """Return what a new ruler with those parameters decides, in the seat that is to move.

    It sees only that seat's view, `seed` seeds its `rng`, and it has no time limit.
    """
    if not (isinstance(ruler, type) and issubclass(ruler, Ruler)):
        raise TypeError(f"Give a Ruler class, and its parameters as keywords, not {ruler!r}.")
    if not isinstance(state, State):
        raise TypeError(f"Give a state, such as position(diagram) makes, not {state!r}.")
    if state.over:
        raise ValueError(f"There is nothing to decide: the game is over. {state._bbz_headline()}.")
    context = GameContext(seed)
    context.turn = state.turn
    seat = Seat(context, state.to_move, ruler.name)
    token = CURRENT_GAME.set(context)
    try:
        seat.enter(INIT)
        instance = ruler(**params)
        seat.enter(START)
        instance.start(state._bbz_view(seat.index, seat.views._next_key()))
        seat.enter(DECIDE)
        return instance.decide(state._bbz_view(seat.index, seat.views._next_key()))
    finally:
        CURRENT_GAME.reset(token)
