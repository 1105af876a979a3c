"""The true state of a PettingZoo environment, which cannot be copied, and its views."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from battleboardz.core.dice import Dice
from battleboardz.core.observed import ObservationView, ObservedState
from battleboardz.core.plain import numbers, plain
from battleboardz.core.simultaneous import SimultaneousState


class EnvironmentView(ObservationView):
    """What the environment shows one agent."""

    def to_array(self) -> Any:
        """Return the observation as numbers, without its mask. An array keeps its shape."""
        seen = _unmasked(self.observation)
        is_array = isinstance(seen, np.ndarray)
        return np.array(seen if is_array else list(numbers(plain(seen))), dtype=np.float32)

    def __str__(self) -> str:
        return f"{self._bbz_headline()}\n{_text(self.observation)}"


class EnvironmentState(ObservedState):
    """An environment in play. Seats are its `possible_agents`, and scores its rewards so far."""

    view_class = EnvironmentView

    def _setup(self, dice: Dice) -> None:
        self._env = self.game._make()
        self._agents = self.game._agents
        self._returns = [0.0] * self.players
        self._seen: dict[Any, Any] = {}  # what each agent was last shown, unless it can be asked
        self._reset(int(dice.below(2**31)))

    def _reset(self, seed: int) -> None:
        raise NotImplementedError

    def _scores(self) -> list[float]:
        return self._returns

    def _secret(self, action: Any) -> bool:
        return bool(self.game._hides_actions)

    def _add(self, rewards: Mapping[Any, Any]) -> None:
        for seat, agent in enumerate(self._agents):
            self._returns[seat] += float(rewards.get(agent, 0))

    def _allowed(self, agent: Any, observation: Any, info: Any) -> list[int]:
        """Return the agent's actions. A mask may be in its observation or in its info."""
        space = self._env.action_space(agent)
        holders = [one for one in (observation, info) if isinstance(one, Mapping)]
        mask = next((one["action_mask"] for one in holders if "action_mask" in one), None)
        offsets = range(space.n) if mask is None else np.flatnonzero(mask).tolist()
        return [int(space.start) + offset for offset in offsets]

    def _finish(self, terminations: Mapping[Any, Any]) -> None:
        self._end("game_over" if any(terminations.values()) else "truncated")
        self._last_picture = self._picture()
        self._env.close()

    def _picture(self) -> str:
        is_text = getattr(self._env, "render_mode", None) == "ansi"
        return str(self._env.render()) if is_text else _text(self._observe(0))

    def _bbz_data(self) -> dict[str, Any]:
        return {"observations": [plain(self._observe(seat)) for seat in range(self.players)]}

    def __str__(self) -> str:
        picture = vars(self).get("_last_picture") or self._picture()
        return f"{self._bbz_headline()}\n{picture}"


class TurnBasedState(EnvironmentState):
    """An `AECEnv` in play."""

    def _reset(self, seed: int) -> None:
        self._env.reset(seed=seed)
        self._settle()

    def _actions(self) -> list[int]:
        return self._legal

    def _observe(self, seat: int) -> Any:
        agent = self._agents[seat]
        if agent in self._seen:
            return self._seen[agent]
        return self._env.observe(agent) if agent in self._env.agents else None

    def _play(self, action: Any, dice: Dice) -> None:
        del self._seen[self._agents[self.to_move]]
        self._env.step(int(action))
        self._add(self._env.rewards)
        self._settle()
        if not self.over:
            self.turn += 1

    def _settle(self) -> None:
        """Take the agents that are done out of play, and find the next to move."""
        env = self._env
        while done := [one for one in env.agents if env.terminations[one] or env.truncations[one]]:
            self._seen |= {agent: env.observe(agent) for agent in done if agent not in self._seen}
            if len(done) == len(env.agents) or env.agent_selection not in done:
                break
            env.step(None)
        if len(done) == len(env.agents):
            self._finish(env.terminations)
            return
        agent = env.agent_selection
        self._seen[agent] = env.observe(agent)
        self.to_move = self._agents.index(agent)
        self._legal = self._allowed(agent, self._seen[agent], env.infos.get(agent))


class ParallelState(EnvironmentState, SimultaneousState):
    """A `ParallelEnv` in play."""

    def _reset(self, seed: int) -> None:
        self._show(*self._env.reset(seed=seed))

    def _choices(self, seat: int) -> list[int]:
        return self._legal.get(self._agents[seat], [])

    def _observe(self, seat: int) -> Any:
        return self._seen.get(self._agents[seat])

    def _resolve(self, actions: tuple[Any, ...], dice: Dice) -> None:
        pairs = zip(self._agents, actions, strict=True)
        chosen = {agent: int(action) for agent, action in pairs if action is not None}
        observations, rewards, terminations, _, infos = self._env.step(chosen)
        self._add(rewards)
        self._show(observations, infos)
        if not self._env.agents:
            self._finish(terminations)

    def _show(self, observations: Mapping[Any, Any], infos: Mapping[Any, Any]) -> None:
        self._seen |= observations
        self._legal = {
            agent: self._allowed(agent, observations.get(agent), infos.get(agent))
            for agent in self._env.agents
        }


def _unmasked(observation: Any) -> Any:
    is_wrapped = isinstance(observation, Mapping) and "observation" in observation
    return observation["observation"] if is_wrapped else observation


def _text(observation: Any) -> str:
    """Write an observation. In a stack of boards, `x` and `o` mark the first two."""
    seen = _unmasked(observation)
    is_stack = isinstance(seen, np.ndarray) and seen.ndim == 3 and seen.shape[2] >= 2
    if is_stack and np.isin(seen, (0, 1)).all():
        marks = np.where(seen[:, :, 0], "x", np.where(seen[:, :, 1], "o", "."))
        return "\n".join(" ".join(row) for row in marks)
    return str(seen)
