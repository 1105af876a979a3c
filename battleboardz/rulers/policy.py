"""The base of a ruler that a trained network plays for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from battleboardz.core.indices import action_at, mask_of, observe
from battleboardz.core.ruler import Ruler


class Policy(Ruler):
    """A policy is a ruler that writes `act`, and sees what the environments show."""

    def act(self, observation: NDArray[np.float32], mask: NDArray[np.bool_]) -> int:
        """Return the index of an action that the mask allows. Both arrays are yours to keep."""
        raise NotImplementedError(f"{type(self).__name__} must define act(self, observation, mask)")

    def decide(self, state: Any) -> Any:
        return action_at(state, self.act(observe(state), mask_of(state)))
