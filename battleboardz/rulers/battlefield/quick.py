"""Four rulers that look no further than this turn, each with a strategy of its own."""

from battleboardz.core.ruler import Ruler
from battleboardz.games.battlefield import Action, State
from battleboardz.rulers.battlefield.tactics import BattlefieldOrders, attack_on_weakest, centre
from battleboardz.rulers.parameters import at_least


class _QuickBattlefieldRuler(Ruler):
    """The base of the quick rulers: it attacks one order at a time, and then moves with one list.

    Each attack is a decision of its own, so that the next can allow for its roll.
    """

    game = "battlefield"

    def decide(self, state: State) -> Action | list[Action]:
        attack = attack_on_weakest(state)
        if attack is not None:
            return attack
        orders = BattlefieldOrders(state)
        self._bbz_plan_moves(state, orders)
        return orders.actions

    def _bbz_plan_moves(self, state: State, orders: BattlefieldOrders) -> None:
        raise NotImplementedError


class Greedy(_QuickBattlefieldRuler):
    """Sends each knight at the nearest enemy, and each peasant to the nearest new land."""

    def _bbz_plan_moves(self, state: State, orders: BattlefieldOrders) -> None:
        orders.win_land(wary=0)
        orders.hunt(state.knights, state.enemies)


class Besieger(_QuickBattlefieldRuler):
    """Rushes the nearest castle, leaves `guards` knights at home, and breeds only knights."""

    def __init__(self, guards: int = 2) -> None:
        self.guards = int(at_least(0, guards, "guards", self))

    def _bbz_plan_moves(self, state: State, orders: BattlefieldOrders) -> None:
        orders.produce(knights=True)
        orders.win_land(wary=2)
        knights = state.knights[::-1]  # the youngest stay at home
        orders.guard(knights[: self.guards], reach=4)
        orders.hunt(knights[self.guards :], state.enemy("castle") or state.enemies)


class Pack(_QuickBattlefieldRuler):
    """Hunts with all its knights after one prey: the enemy's knights first, then its castles."""

    def _bbz_plan_moves(self, state: State, orders: BattlefieldOrders) -> None:
        knights = state.knights
        orders.produce(knights=len(knights) <= len(state.peasants))
        orders.win_land(wary=2)
        if knights:
            targets = state.enemy("knight") or state.enemy("castle") or state.enemies
            target = state.nearest(centre(knights), targets)
            orders.hunt(knights, [target] if target else [])


class Settler(_QuickBattlefieldRuler):
    """Lives off the land with wary peasants, and fights only within `reach` of its castles."""

    def __init__(self, reach: int = 5, wary: int = 3) -> None:
        self.reach = int(at_least(0, reach, "reach", self))
        self.wary = int(at_least(0, wary, "wary", self))

    def _bbz_plan_moves(self, state: State, orders: BattlefieldOrders) -> None:
        orders.produce(knights=len(state.knights) < state.game.knights // 2)
        orders.win_land(self.wary)
        orders.guard(state.knights, self.reach)
