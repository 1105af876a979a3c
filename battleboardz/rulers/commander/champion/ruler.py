"""The Champion's class, with its parameters."""

from battleboardz.core.ruler import Ruler
from battleboardz.games.commander import Action, State
from battleboardz.rulers.commander.champion.turn import CommanderTurn
from battleboardz.rulers.commander.champion.weights import CommanderWeights
from battleboardz.rulers.parameters import at_least

DEFAULTS = CommanderWeights()


class Champion(Ruler):
    """Takes the mines, buys what best meets the enemy's army, and fights only at good odds.

    It charges at odds of `edge`, and goes `raiding` inches out of its way for an easy prize. The
    lower `crowd` and the higher `shelling`, the sooner it turns to dear units and to artillery.
    """

    game = "commander"

    def __init__(
        self,
        edge: float = DEFAULTS.edge,
        raiding: float = DEFAULTS.raiding,
        crowd: float = DEFAULTS.crowd,
        shelling: float = DEFAULTS.shelling,
    ) -> None:
        weights = CommanderWeights(
            edge=at_least(0, edge, "edge", self),
            raiding=at_least(0, raiding, "raiding", self),
            crowd=at_least(1, crowd, "crowd", self),
            shelling=at_least(0, shelling, "shelling", self),
        )
        self.__turn = CommanderTurn(weights)

    def decide(self, state: State) -> Action | list[Action]:
        return self.__turn.decide(state, self.seat)
