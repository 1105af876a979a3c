"""Rulers that the first release pickled name this module."""

from battleboardz.rulers.commander.settings import StrategySettings

Doctrine = StrategySettings
