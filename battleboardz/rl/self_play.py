"""The PettingZoo environment, in which learners have every seat."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from pettingzoo import AECEnv

from battleboardz.core.convert import as_int
from battleboardz.core.errors import InputError
from battleboardz.core.row import Row
from battleboardz.rl import spaces
from battleboardz.rl.episode import Episode
from battleboardz.rl.series import Series
from battleboardz.rl.table import Table


class SelfPlayEnv(AECEnv):  # type: ignore[misc]
    """This is the environment that `pettingzoo_env` makes. Seat 0 is the agent `player_0`."""

    def __init__(self, game: Any, **options: Any) -> None:
        super().__init__()
        for name in sorted(options.keys() & {"seat", "move_time"}):
            raise InputError(f"pettingzoo_env has no opponents, so it takes no {name}.")
        self._table = table = Table(game, None, options)
        self._series = Series(table)
        self._episode: Episode | None = None
        self._potentials: list[float] = []
        self.game, self.render_mode = table.game, table.options.render_mode
        self.metadata = spaces.METADATA | {"name": self.game.id, "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.players)]
        count = table.encoder.count
        self.action_spaces = {agent: Discrete(count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: Dict(
                observation=spaces.observation_space(table.encoder),
                action_mask=Box(0, 1, (count,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        table, series = self._table, self._series
        if seed is None and not series.is_seeded:
            seed = spaces.drawn_seed(np.random.default_rng())
        self._episode = episode = series.start(None if seed is None else as_int(seed, "seed"))
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[episode.seat]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {"seed": episode.seed} for agent in self.agents}
        self._potentials = [table.rewards.potential(episode, seat) for seat in self._seats()]

    def observe(self, agent: str) -> dict[str, Any]:
        """Return what the agent sees. Its mask is empty unless it is to move."""
        episode, encoder = self._in_play(), self._table.encoder
        seat = self.possible_agents.index(agent)
        observation, mask = np.empty(encoder.shape(), np.float32), np.zeros(encoder.count, bool)
        episode.observe(seat, Row(observation))
        if seat == episode.seat and not episode.reason:
            episode.write_mask(Row(mask))
        return {"observation": observation, "action_mask": mask.view(np.int8)}

    def step(self, action: Any) -> None:
        episode = self._in_play()
        if not self.agents:
            raise spaces.no_episode()
        if episode.reason:
            self._was_dead_step(action)
            return
        mover = self.agent_selection
        episode.play(as_int(action, "action"))
        self._cumulative_rewards[mover] = 0.0
        self.agent_selection = self.agents[episode.seat]
        for seat, agent in enumerate(self.agents):
            self.rewards[agent] = self._reward(episode, seat)
            if episode.reason:
                self.terminations[agent] = episode.terminated
                self.truncations[agent] = episode.truncated
                self.infos[agent] = self._series.last_info(episode, seat)
        self._accumulate_rewards()

    def render(self) -> str | None:
        return self._table.render(self._in_play())

    def close(self) -> None:
        self._episode = None

    def _seats(self) -> range:
        return range(self.game.players)

    def _reward(self, episode: Episode, seat: int) -> float:
        """Return the seat's reward. Shaping is paid once from one of its moves to the next."""
        if seat != episode.seat and not episode.reason:
            return 0.0
        before = self._potentials[seat]
        reward, self._potentials[seat] = self._table.rewards.after_step(episode, seat, before)
        return reward

    def _in_play(self) -> Episode:
        if self._episode is None:
            raise spaces.no_episode()
        return self._episode
