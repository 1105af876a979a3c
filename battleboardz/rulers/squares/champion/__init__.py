"""Battle Squares's strongest ruler, which estimates the chance of winning after each choice.

`search` lists the choices and the positions that they lead to, and `evaluation` gives the chance of
finishing ahead in each. `card_counting` gives the odds of a battle. `piece_features` turns racers
and their effect cards into numbers, and `weights` holds those that were tuned.
"""

from battleboardz.rulers.squares.champion.ruler import Champion

__all__ = ["Champion"]
