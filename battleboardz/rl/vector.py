"""The Gymnasium environment of many games side by side."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from battleboardz.core import checks
from battleboardz.core.convert import as_int
from battleboardz.core.indices import buffer
from battleboardz.rl import spaces
from battleboardz.rl.batch import Batch
from battleboardz.rl.series import Series
from battleboardz.rl.table import Table

Array = NDArray[Any]
MOST_ENVS = 100_000
SAME_STEP = AutoresetMode.SAME_STEP


class GymVectorEnv(VectorEnv[Array, Any, Array]):
    """This is the environment that `vector_env` makes. It never writes again to an array it gave.

    It behaves as Gymnasium's `SyncVectorEnv` of that many `gym_env` would.
    """

    def __init__(
        self,
        game: Any,
        opponents: Any,
        num_envs: int,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        self.num_envs = checks.whole_number("num_envs", num_envs, 1, MOST_ENVS)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = spaces.METADATA | {"autoreset_mode": self.autoreset_mode}
        first = Table(game, opponents or (), options)
        self.game, self.render_mode = first.game, first.options.render_mode
        others = [Table(self.game, opponents or (), options) for _ in range(self.num_envs - 1)]
        self._tables = [first, *others]
        self._encoder, shape = first.encoder, first.encoder.shape()
        self._shape, self._strict = (self.num_envs, *shape), first.options.strict
        blanks: dict[type, Array] = {kind: np.zeros(num_envs, kind) for kind in (bool, int, float)}
        blanks[str] = np.full(num_envs, None)
        self._batch = Batch(list(map(Series, self._tables)), math.prod(shape), blanks)
        self.single_observation_space = spaces.observation_space(self._encoder)
        self.single_action_space = Discrete(self._encoder.count)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        """Begin new episodes: all, or those of `options["reset_mask"]`. Game i gets `seed + i`."""
        seeds, chosen = self._seeds(seed), self._to_reset((options or {}).get("reset_mask"))
        batch = self._batch
        episodes = dict(enumerate(batch.episodes))
        infos: dict[str, Any] = {}
        for number in chosen:
            series, own_seed = batch.series[number], seeds[number]
            if own_seed is None and not series.is_seeded:
                own_seed = spaces.drawn_seed(self.np_random)
            episodes[number] = series.start(own_seed)
            batch.add_info(infos, episodes[number].first_info(), number)
        batch.episodes = list(episodes.values())
        batch.ended = [number for number, episode in episodes.items() if episode.reason]
        observations = np.empty(self._shape, np.float32)
        batch.observe(observations)
        return observations, infos

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        keep_last = self._keep_last if self.autoreset_mode is SAME_STEP else None
        observations = np.empty(self._shape, np.float32)
        return self._batch.step(self._indices(actions), observations, keep_last)

    def action_masks(self, out: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
        """Return whether each index is legal in each game, written into `out` if that is given."""
        if not self._batch.episodes:
            raise spaces.no_episode()
        count = self._encoder.count
        masks = buffer(out, (self.num_envs, count), np.bool_)
        self._batch.write_masks(masks, count)
        return masks

    def render(self) -> Any:
        if not self._batch.episodes:
            raise spaces.no_episode()
        return tuple(map(Table.render, self._tables, self._batch.episodes))

    def close_extras(self, **kwargs: Any) -> None:
        self._batch.episodes = []
        for table in self._tables:
            table.close()

    def _seeds(self, seed: Any) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if np.ndim(seed) == 0:
            first = as_int(seed, "seed")
            super().reset(seed=first)
            return [first + number for number in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise ValueError(f"There are {self.num_envs} games, but {len(seed)} seeds.")
        return [None if one is None else as_int(one, "each seed") for one in seed]

    def _to_reset(self, mask: Any) -> list[int]:
        if mask is None:
            return list(range(self.num_envs))
        if not self._batch.episodes:
            raise spaces.no_episode()
        if np.shape(mask) != (self.num_envs,) or np.asarray(mask).dtype != bool:
            raise ValueError(f"reset_mask must be an array of {self.num_envs} booleans.")
        chosen: list[int] = np.flatnonzero(mask).tolist()
        return chosen

    def _indices(self, actions: Any) -> list[int]:
        """Check the actions before any game is stepped, so that an error leaves all unchanged."""
        batch = self._batch
        if not batch.episodes or (batch.ended and self.autoreset_mode is AutoresetMode.DISABLED):
            raise spaces.no_episode()
        array = np.asarray(actions)
        if array.shape != (self.num_envs,) or array.dtype.kind not in "iu":
            raise ValueError(
                f"actions must be {self.num_envs} whole numbers, not an array of {array.dtype} "
                f"with the shape {array.shape}."
            )
        indices: list[int] = array.tolist()
        if self._strict:
            for episode, index in zip(batch.episodes, indices, strict=True):
                if not episode.reason:
                    self._encoder.legal_action(episode.state, index)
        return indices

    def _keep_last(self, infos: dict[str, Any], number: int, seen: Array, info: Any) -> None:
        self._add_info(infos, {"final_obs": seen, "final_info": info}, number)
