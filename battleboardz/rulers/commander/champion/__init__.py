"""Battle Commander's strongest ruler."""

from battleboardz.rulers.commander.champion.ruler import Champion

__all__ = ["Champion"]
