"""Steps a second in the environments, each with its observation and its mask.

Every loop plays again the random legal actions that it drew beforehand, so that choosing them is
timed in none. A step of ours includes the replies of `Random`, and a share of the resets.
"""

import itertools
import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from battleboardz import rl
from benchmarks.harness import Row, rates

PEER = "breakthrough's loop"
VECTOR_TARGETS = {"boardz": 5, "squares": 5, "battlefield": 1}
SINGLE_TARGETS = {"boardz": 2, "squares": None, "battlefield": 1}
ENVS = {"boardz": 32, "squares": 32, "battlefield": 4}  # whose arrays are 125 kB for each game
STEPS = 400
SECONDS = 0.7

pick = random.Random(0).choice


def legal(mask: Any) -> int:
    return int(pick(np.flatnonzero(mask)))


def openspiel_steps() -> Iterator[int]:
    import pyspiel

    game, histories = pyspiel.load_game("breakthrough"), []
    for _ in range(20):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(pick(state.legal_actions()))
        histories.append(state.history())
    yield 0
    for history in itertools.cycle(histories):
        state = game.new_initial_state()
        for action in history:
            np.asarray(state.observation_tensor(), np.float32)
            state.legal_actions_mask()
            state.apply_action(action)
        yield len(history)


def aec_steps(env: Any) -> Iterator[int]:
    env.reset(seed=0)
    actions = []
    for _ in env.agent_iter():
        seen, _, terminated, truncated, _ = env.last()
        actions.append(None if terminated or truncated else legal(seen["action_mask"]))
        env.step(actions[-1])
    yield 0
    while True:
        env.reset(seed=0)
        for action in actions:
            env.last()
            env.step(action)
        yield len(actions) - actions.count(None)


def single_steps(game: str) -> Iterator[int]:
    env, actions = rl.gym_env(game, "Random", strict=True), []
    env.reset(seed=0)
    for _ in range(10 * STEPS):
        actions.append(legal(env.action_masks()))
        if any(env.step(actions[-1])[2:4]):
            env.reset()
    yield 0
    while True:
        env.reset(seed=0)
        for action in actions:
            env.action_masks()
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        yield len(actions)


def vector_steps(game: str) -> Iterator[int]:
    env, script, resets = rl.vector_env(game, "Random", ENVS[game]), [], 0
    env.reset(seed=0)
    for _ in range(STEPS):
        actions = np.array([legal(mask) for mask in env.action_masks()])
        script.append((actions, ENVS[game] - resets))  # a game's reset is not a step
        _, _, terminated, truncated, _ = env.step(actions)
        resets = int((terminated | truncated).sum())
    yield 0
    while True:
        env.reset(seed=0)
        for actions, count in script:
            env.action_masks()
            env.step(actions)
            yield count


def measure() -> list[Row]:
    import pettingzoo

    loops: dict[str, tuple[Iterator[int], int | None]] = {}
    for game, target in VECTOR_TARGETS.items():
        loops[f"{game}, vector_env of {ENVS[game]}"] = vector_steps(game), target
        loops[f"{game}, gym_env"] = single_steps(game), SINGLE_TARGETS[game]
    loops["boardz, pettingzoo_env"] = aec_steps(rl.pettingzoo_env("boardz")), None
    four = pettingzoo.make("aec", "classic/connect_four-v3")
    loops["PettingZoo's connect_four"] = aec_steps(four), None
    every = [openspiel_steps(), *(steps for steps, _ in loops.values())]
    for steps in every:
        next(steps)  # which draws its actions
    peer, *ours = rates(*(steps.__next__ for steps in every), seconds=SECONDS)
    return [
        Row(f"{what}: steps/s", rate, PEER, peer, target)
        for (what, (_, target)), rate in zip(loops.items(), ours, strict=True)
    ]
