"""Battle Commander's strongest ruler. It looks no moves ahead, and goes by expected values.

In a turn, `hand` plays the card and `strikes` fires. Then `fronts` chooses the fights, `moves`
takes the army to them, and `building` and `production` spend the income. `odds` does the sums.
"""

from battleboardz.rulers.commander.champion.ruler import Champion

__all__ = ["Champion"]
