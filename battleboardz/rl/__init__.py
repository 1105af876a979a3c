"""Training a ruler: Gymnasium and PettingZoo environments, and `Policy` to enter the result.

Only the environments need the extra `rl`, and they import it when they are made.
"""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from battleboardz.core.indices import observe
from battleboardz.games import DEFAULT
from battleboardz.rulers.policy import Policy

if TYPE_CHECKING:
    from collections.abc import Sequence

    from battleboardz.api.play import AnyBot, AnyGame
    from battleboardz.rl.self_play import SelfPlayEnv
    from battleboardz.rl.single import GymEnv
    from battleboardz.rl.vector import GymVectorEnv

__all__ = ["Policy", "gym_env", "observe", "pettingzoo_env", "vector_env"]


def gym_env(
    game: "AnyGame" = DEFAULT, opponents: "AnyBot | Sequence[AnyBot]" = "Random", **options: Any
) -> "GymEnv":
    """Return a Gymnasium environment. Each episode draws the learner's seat and its opponents.

    The options are `seat`, `shaping`, `gamma`, `strict`, `move_time` and `render_mode`.
    """
    with _needing_the_extra():
        from battleboardz.rl.single import GymEnv
    return GymEnv(game, opponents, **options)


def vector_env(
    game: "AnyGame" = DEFAULT,
    opponents: "AnyBot | Sequence[AnyBot]" = "Random",
    num_envs: int = 1,
    **options: Any,
) -> "GymVectorEnv":
    """Return that many of `gym_env` as a Gymnasium `VectorEnv`. It also takes `autoreset_mode`."""
    with _needing_the_extra():
        from battleboardz.rl.vector import GymVectorEnv
    return GymVectorEnv(game, opponents, num_envs, **options)


def pettingzoo_env(game: "AnyGame" = DEFAULT, **options: Any) -> "SelfPlayEnv":
    """Return a PettingZoo `AECEnv`, with an agent in every seat.

    The options are `shaping`, `gamma`, `strict` and `render_mode`.
    """
    with _needing_the_extra():
        from battleboardz.rl.self_play import SelfPlayEnv
    return SelfPlayEnv(game, **options)


@contextlib.contextmanager
def _needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if (package := str(error.name).partition(".")[0]) not in ("gymnasium", "pettingzoo"):
            raise
        advice = f"This environment needs {package}: pip install 'battleboardz[rl]'"
        raise ModuleNotFoundError(advice, name=error.name) from None
