"""A Champion that the first release pickled names this module."""

from battleboardz.rulers.commander.champion.weights import CommanderWeights

Style = CommanderWeights
