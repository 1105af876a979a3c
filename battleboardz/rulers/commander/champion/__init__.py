"""Battle Commander's strongest ruler. It looks no moves ahead, and goes by expected values.

`deployment` buys what it starts with, and `turn` gives the order of each turn after that. First
`card_play` plays the battlecard and `attacks` fires. Then `assignment` chooses the fights, and
`movement` takes the army to them, with `formation`, `danger` and `unit_step`. Last, `building` and
`production` spend the income. `evaluation` predicts fights, and `weights` holds the tuned numbers.
"""

from battleboardz.rulers.commander.champion.ruler import Champion

__all__ = ["Champion"]
