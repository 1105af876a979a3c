"""What the environments share of Gymnasium: a game's spaces, and their metadata."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box

from battleboardz.core.encoder import Encoder
from battleboardz.rl.table import RENDER_MODES

METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 4}


def observation_space(encoder: Encoder) -> Any:
    return Box(*encoder.bounds(), encoder.shape(), np.float32)


def drawn_seed(generator: np.random.Generator) -> int:
    """Return a seed for an environment that was given none."""
    return int(generator.integers(2**31))


def no_episode() -> ResetNeeded:
    return ResetNeeded("No episode is in play: call reset() first.")
