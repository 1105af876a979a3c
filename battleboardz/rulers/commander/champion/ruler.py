"""The Champion's class, with its parameters."""

from functools import cached_property

from battleboardz.core.ruler import Ruler
from battleboardz.games.commander import Action, State
from battleboardz.rulers.commander.champion.turn import CommanderTurn
from battleboardz.rulers.commander.champion.weights import CommanderWeights
from battleboardz.rulers.old_names import formerly
from battleboardz.rulers.parameters import at_least

DEFAULTS = CommanderWeights()


class Champion(Ruler):
    """Takes the mines, buys what best meets the enemy's army, and fights only at good odds.

    It charges at odds of `edge`, and goes `raiding` inches out of its way for an easy prize. The
    lower `crowd` and the higher `shelling`, the sooner it turns to dear units and to artillery.
    """

    game = "commander"
    __weights: CommanderWeights = formerly("_style")

    def __init__(
        self,
        edge: float = DEFAULTS.edge,
        raiding: float = DEFAULTS.raiding,
        crowd: float = DEFAULTS.crowd,
        shelling: float = DEFAULTS.shelling,
    ) -> None:
        self.__weights = CommanderWeights(
            edge=at_least(0, edge, "edge", self),
            raiding=at_least(0, raiding, "raiding", self),
            crowd=at_least(1, crowd, "crowd", self),
            shelling=at_least(0, shelling, "shelling", self),
        )

    @cached_property
    def __turn(self) -> CommanderTurn:
        return CommanderTurn(self.__weights)

    def decide(self, state: State) -> Action | list[Action]:
        return self.__turn.decide(state, self.seat)
