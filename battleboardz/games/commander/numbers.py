# compiled
"""The numbers of the rules. Lengths are in inches; a race's own numbers are in its TOML file."""

from typing import Final

WIDTH: Final = 72.0
HEIGHT: Final = 48.0
NEUTRAL: Final = -1

CONTACT: Final = 0.5
LARGEST: Final = 2.0  # no body has a larger radius: the spatial index relies on it
SPOT_RADIUS: Final = 1.0
BASE_ZONE: Final = 8.0
ROLL_OUT: Final = 2.0

# Points are kept to a hundredth of an inch, so every limit forgives that much rounding.
SLACK: Final = 0.01
EPSILON: Final = 1e-9

INCOME: Final = 2
FREE_AFTER: Final = 4
LONGEST_QUEUE: Final = 50
NEW_SITE_DEFENCE: Final = 1
SABOTAGE_DAMAGE: Final = 4
CONVERT_DAMAGE: Final = 4
BANG_DAMAGE: Final = 5
BANG_AREA: Final = 3.0

STANDARD_STASH: Final = 50
SCRATCH_ALLOWANCE: Final = {50: 6, 100: 12, 200: 24, 400: 48}
