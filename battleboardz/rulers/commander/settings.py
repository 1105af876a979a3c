"""The settings of the quick rulers' strategies."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class StrategySettings(NamedTuple):
    """The numbers that tell one quick ruler from another: what it builds, and when it attacks."""

    projects: Sequence[str]
    """What to construct, in order, counting what stands: mine, factory, turret or bombard."""
    product_shares: Sequence[Mapping[str, int]]
    """For each factory with slots in turn: the units that it makes, and their shares."""
    builders: int
    infantry: int
    """The most units that a factory without slots adds to the army."""
    attack_strength: float
    """The strength of army at which it attacks."""
    attack_ratio: float
    """It attacks only if its army is also this many times the enemy's."""
    attack_round: int
    """The round from which it attacks whatever the odds."""
    extra_builders: int = 1
    """The further builders that it sends to a large site."""
    raids: bool = False
    """Whether its fast units go first for mines and builders that no gun covers."""
    guard_distance: float = 16
    """While it waits, it fights enemies that come this near to its buildings."""
