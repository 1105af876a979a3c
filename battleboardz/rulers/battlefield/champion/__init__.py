"""The strongest built-in ruler. Each turn it plans in three parts.

`farming` moves the peasants, `campaign` gives each knight a goal, and `skirmish` finds the orders
of the knights that are near the enemy's, by playing the fight out.
"""

from battleboardz.core.errors import InputError
from battleboardz.core.ruler import Ruler
from battleboardz.games.battlefield import Action, State
from battleboardz.rulers.battlefield.champion.council import Council
from battleboardz.rulers.battlefield.champion.weights import Weights


class Champion(Ruler):
    """Plays out each fight before it joins, guards its castles, and raids the enemy's peasants.

    `effort` bounds the work that goes into a turn's fights.
    """

    game = "battlefield"

    def __init__(self, effort: int = 150_000) -> None:
        if type(effort) is not int or effort < 0:
            raise InputError(f"effort must be a whole number from 0, not {effort!r}.")
        self._council = Council(Weights(), effort)

    def decide(self, state: State) -> Action | list[Action]:
        return self._council.decide(state)
