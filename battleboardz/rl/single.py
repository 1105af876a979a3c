"""The Gymnasium environment of one game at a time."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from battleboardz.core.convert import as_int
from battleboardz.core.indices import buffer
from battleboardz.core.row import Row
from battleboardz.rl import spaces
from battleboardz.rl.episode import Episode
from battleboardz.rl.series import Series
from battleboardz.rl.table import Table

Observation = NDArray[np.float32]
SMALL = 16_384  # bytes, up to which copying an array is quicker than making a `Row` for a new one


class GymEnv(gymnasium.Env[Observation, Any]):
    """This is the environment that `gym_env` makes. It never writes again to an array it gave."""

    metadata = spaces.METADATA

    def __init__(self, game: Any, opponents: Any, **options: Any) -> None:
        self._table = table = Table(game, opponents or (), options)
        self._series = Series(table)
        self._episode: Episode | None = None
        self._observation = np.empty(table.encoder.shape(), np.float32)
        self._mask = np.empty(table.encoder.count, np.bool_)
        self._observation_row, self._mask_row = Row(self._observation), Row(self._mask)
        self._is_small = self._observation.nbytes + self._mask.nbytes <= SMALL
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
        if seed is None and not self._series.is_seeded:
            seed = spaces.drawn_seed(self.np_random)
        self._episode = episode = self._series.start(seed)
        return self._observe(episode), episode.first_info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode = self._episode
        if episode is None or episode.reason:
            raise spaces.no_episode()
        reward = episode.step(as_int(action, "action"))
        observation = self._observe(episode)
        if not episode.reason:
            return observation, reward, False, False, {}
        info = self._series.last_info(episode, episode.seat)
        return observation, reward, episode.terminated, episode.truncated, info

    def action_masks(self, out: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
        """Return whether each index is legal, written into `out` if that is given."""
        if self._episode is None:
            raise spaces.no_episode()
        if out is None and self._is_small:
            self._episode.write_mask(self._mask_row)
            return self._mask.copy()
        mask = buffer(out, self._mask.shape, np.bool_)
        self._episode.write_mask(Row(mask))
        return mask

    def render(self) -> Any:
        if self._episode is None:
            raise spaces.no_episode()
        return self._table.render(self._episode)

    def close(self) -> None:
        self._episode = None
        self._table.close()

    def _observe(self, episode: Episode) -> Observation:
        if self._is_small:
            episode.observe(episode.seat, self._observation_row)
            return self._observation.copy()
        observation = np.empty(self._observation.shape, np.float32)
        episode.observe(episode.seat, Row(observation))
        return observation
