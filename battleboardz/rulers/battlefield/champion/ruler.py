"""The Champion's class, with its parameters."""

from battleboardz.core.ruler import Ruler
from battleboardz.games.battlefield import Action, State
from battleboardz.rulers.battlefield.champion.turn import BattlefieldTurn
from battleboardz.rulers.battlefield.champion.weights import BattlefieldWeights
from battleboardz.rulers.parameters import at_least


class Champion(Ruler):
    """Plays out each fight before it joins, guards its castles, and raids the enemy's peasants.

    `effort` bounds the work that goes into a turn's fights.
    """

    game = "battlefield"

    def __init__(self, effort: int = 150_000) -> None:
        effort = int(at_least(0, effort, "effort", self))
        self.__turn = BattlefieldTurn(BattlefieldWeights(), effort)

    def decide(self, state: State) -> Action | list[Action]:
        return self.__turn.decide(state)
