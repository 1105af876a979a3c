"""BattleBoardz's strongest ruler, which searches several turns ahead.

`candidates` lists a few dozen whole turns, `evaluation` says how good a position is, and `search`
looks ahead with the two. `piece_features` and `attack_range` hold what the evaluation reads off the
pieces. scripts/fit_boardz_champion.py fits its `weights` to the Champion's own games.
"""

from battleboardz.rulers.boardz.champion.ruler import Champion

__all__ = ["Champion"]
