"""Finding what a bot still had to pay when its forfeit ended the game."""

from battleboardz.core.observed import can_search
from battleboardz.core.state import State

MOST_ACTIONS = 1000


def played_out(state: State) -> tuple[float, ...]:
    """Return the scores after random play on a copy of a game that a forfeit has ended.

    It is empty for a game that has no scores of its own making, or cannot be played on.
    """
    is_builtin = type(state).__module__.startswith("battleboardz.games.")
    if is_builtin or type(state)._scores is State._scores or not can_search(state.game):
        return ()
    try:
        twin = state.copy(0)
        twin.outcome = None
        for _ in range(MOST_ACTIONS):
            if twin.over:
                break
            twin.apply(twin.random_action())
        return tuple([float(score) for score in twin._scores()])
    except Exception:  # the real game is over, so a fault in this one must not stop the run
        return ()
