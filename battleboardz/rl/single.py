"""The Gymnasium environment of one game at a time."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from battleboardz.core.convert import as_int
from battleboardz.core.encoder import Row
from battleboardz.core.indices import buffer
from battleboardz.rl import spaces
from battleboardz.rl.episode import Episode
from battleboardz.rl.table import Table

Observation = NDArray[np.float32]


class GymEnv(gymnasium.Env[Observation, Any]):
    """This is the environment that `gym_env` makes. It never writes again to an array it gave."""

    metadata = spaces.METADATA

    def __init__(self, game: Any, opponents: Any, **options: Any) -> None:
        self._table = table = Table(game, opponents or (), options)
        self._episode: Episode | None = None
        self._shape, self._mask_shape = table.encoder.shape(), (table.encoder.count,)
        self.game = table.game
        self.observation_space = spaces.observation_space(table.encoder)
        self.action_space = Discrete(table.encoder.count)
        self.render_mode = table.options.render_mode
        arguments = {"game": self.game, "opponents": opponents, **options}
        self.spec = EnvSpec("battleboardz/Game", f"{__name__}:GymEnv", kwargs=arguments)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        seed = None if seed is None else as_int(seed, "seed")
        super().reset(seed=seed)
        if seed is None and not self._table.is_seeded:
            seed = spaces.drawn_seed(self.np_random)
        self._episode = episode = self._table.start(seed)
        return self._observation(episode), self._table.first_info(episode)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode = self._episode
        if episode is None or episode.reason:
            raise spaces.no_episode()
        reward = episode.step(as_int(action, "action"))
        observation = self._observation(episode)
        if not episode.reason:
            return observation, reward, False, False, {}
        info = self._table.last_info(episode, episode.seat)
        return observation, reward, not episode.truncated, episode.truncated, info

    def action_masks(self, out: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
        """Return whether each index is legal, written into `out` if that is given."""
        if self._episode is None:
            raise spaces.no_episode()
        mask = buffer(out, self._mask_shape, np.bool_)
        self._episode.write_mask(Row(mask))
        return mask

    def render(self) -> Any:
        if self._episode is None:
            raise spaces.no_episode()
        return self._table.render(self._episode)

    def close(self) -> None:
        self._episode = None
        self._table.close()

    def _observation(self, episode: Episode) -> Observation:
        observation = np.empty(self._shape, np.float32)
        episode.observe(episode.seat, Row(observation))
        return observation
