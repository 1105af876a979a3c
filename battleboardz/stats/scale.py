"""The logistic Elo scale."""

import math

from battleboardz.stats.game_arrays import Floats

ELO = 400 / math.log(10)
"""One unit of log-odds is this many Elo."""
Z = 1.959963984540054
"""A 95% interval has this many standard errors on each side."""
OPEN = 1000.0
"""An interval is drawn this far, in Elo, on a side where the games set no bound."""


def t_correction(degrees: Floats) -> Floats:
    """Returns Student's t quantile over Z, to first order: 1 + (Z² + 1) / (4 × degrees)."""
    return 1 + (Z**2 + 1) / 4 / degrees


def expected_score(elo: float) -> float:
    """Returns the score that a lead of `elo` expects: 1 / (1 + 10^(−elo/400))."""
    return 0.5 + 0.5 * math.tanh(elo / ELO / 2)


def elo_of(score: float) -> float:
    """Returns the lead that expects this score."""
    return ELO * math.log(score / (1 - score))
