"""Battlefield's strongest ruler, which plans each turn in three parts.

`assignment` gives each knight a goal, `unit_step` moves the peasants, and `search` plays out each
fight to find the orders of the knights in it. `turn` puts the three together. They read the board
through `piece_features`, and take their tuned numbers from `weights`.
"""

from battleboardz.rulers.battlefield.champion.ruler import Champion

__all__ = ["Champion"]
