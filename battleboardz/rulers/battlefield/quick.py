"""Four rulers that look no further than this turn, each with a strategy of its own."""

from battleboardz.core.ruler import Ruler
from battleboardz.games.battlefield import Action, State
from battleboardz.rulers.battlefield.tactics import Plan, centre, weakest_blow
from battleboardz.rulers.parameters import at_least


class _Striker(Ruler):
    """Attacks one order at a time, so as to see each roll, and then moves with one list."""

    game = "battlefield"

    def decide(self, state: State) -> Action | list[Action]:
        blow = weakest_blow(state)
        if blow is not None:
            return blow
        plan = Plan(state)
        self._manoeuvre(state, plan)
        return plan.orders

    def _manoeuvre(self, state: State, plan: Plan) -> None:
        raise NotImplementedError


class Greedy(_Striker):
    """Sends each knight at the nearest enemy, and each peasant to the nearest new land."""

    def _manoeuvre(self, state: State, plan: Plan) -> None:
        plan.farm(wary=0)
        plan.hunt(state.knights, state.enemies)


class Besieger(_Striker):
    """Rushes the nearest castle, leaves `guards` knights at home, and breeds only knights."""

    def __init__(self, guards: int = 2) -> None:
        self.guards = int(at_least(0, guards, "guards", self))

    def _manoeuvre(self, state: State, plan: Plan) -> None:
        plan.produce(knights=True)
        plan.farm(wary=2)
        knights = state.knights[::-1]  # the youngest stay at home
        plan.guard(knights[: self.guards], reach=4)
        plan.hunt(knights[self.guards :], state.enemy("castle") or state.enemies)


class Pack(_Striker):
    """Hunts with all its knights after one prey: the enemy's knights first, then its castles."""

    def _manoeuvre(self, state: State, plan: Plan) -> None:
        knights = state.knights
        plan.produce(knights=len(knights) <= len(state.peasants))
        plan.farm(wary=2)
        if knights:
            herd = state.enemy("knight") or state.enemy("castle") or state.enemies
            prey = state.nearest(centre(knights), herd)
            plan.hunt(knights, [prey] if prey else [])


class Settler(_Striker):
    """Lives off the land with wary peasants, and fights only within `reach` of its castles."""

    def __init__(self, reach: int = 5, wary: int = 3) -> None:
        self.reach = int(at_least(0, reach, "reach", self))
        self.wary = int(at_least(0, wary, "wary", self))

    def _manoeuvre(self, state: State, plan: Plan) -> None:
        plan.produce(knights=len(state.knights) < state.game.knights // 2)
        plan.farm(self.wary)
        plan.guard(state.knights, self.reach)
