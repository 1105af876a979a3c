"""The logistic Elo scale."""

import math

from battleboardz.stats.game_arrays import Floats

ELO = 400 / math.log(10)
"""Elo for one unit of log-odds."""
Z = 1.959963984540054
"""Standard errors on each side of a 95% interval."""
OPEN = 1000.0
"""How far an interval is drawn, in Elo, on a side where the games set no bound."""


def widening(seeds: Floats) -> Floats:
    """Student's t over Z, to first order: errors that are estimated from seeds are unsure too."""
    return 1 + (Z**2 + 1) / 4 / seeds


def expected_score(elo: float) -> float:
    return 0.5 + 0.5 * math.tanh(elo / ELO / 2)


def elo_of(score: float) -> float:
    return ELO * math.log(score / (1 - score))
