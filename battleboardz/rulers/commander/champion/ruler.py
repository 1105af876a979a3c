"""The order of a turn: the card, every roll of the dice in turn, and then all the moves."""

from battleboardz.core.ruler import Ruler
from battleboardz.games.commander import Action, State
from battleboardz.rulers.commander import battlecards, economy
from battleboardz.rulers.commander.champion import (
    assignment,
    attacks,
    building,
    card_play,
    deployment,
    production,
)
from battleboardz.rulers.commander.champion.evaluation import is_threat
from battleboardz.rulers.commander.champion.movement import Ground
from battleboardz.rulers.commander.champion.weights import Style
from battleboardz.rulers.commander.orders import Plan
from battleboardz.rulers.parameters import at_least

USUAL = Style()


class Champion(Ruler):
    """Takes the mines, buys what best meets the enemy's army, and fights only at good odds.

    It charges at odds of `edge`, and goes `raiding` inches out of its way for an easy prize. The
    lower `crowd` and the higher `shelling`, the sooner it turns to dear units and to artillery.
    """

    game = "commander"

    def __init__(
        self,
        edge: float = USUAL.edge,
        raiding: float = USUAL.raiding,
        crowd: float = USUAL.crowd,
        shelling: float = USUAL.shelling,
    ) -> None:
        self._style = Style(
            edge=at_least(0, edge, "edge", self),
            raiding=at_least(0, raiding, "raiding", self),
            crowd=at_least(1, crowd, "crowd", self),
            shelling=at_least(0, shelling, "shelling", self),
        )
        self._round = 0
        self._charged: set[int] = set()
        self._waiting: list[int] = []
        self._foes: list[int] = []

    def decide(self, state: State) -> Action | list[Action]:
        if state.phase == "orders" and self._round == state.turn and (blow := self._strike(state)):
            return blow
        plan = Plan(state, self.seat)
        if state.phase == "setup":
            deployment.deploy(plan, self._style, economy.roles(state))
            return plan.orders
        if state.phase != "orders":
            return battlecards.answer(state, plan.home, card_play.rally(plan))
        if self._round != state.turn:
            if play := card_play.choose(plan, self._style):
                return play
            self._begin_round(state)
            if blow := self._strike(state):
                return blow
        self._manoeuvre(plan)
        return plan.orders

    def _begin_round(self, state: State) -> None:
        """Templates fall first, on a full crowd. Then fire those with the fewest targets in range.

        Everyone is asked twice, since a kill may open a line of sight.
        """
        self._round = state.turn
        self._foes = [enemy.id for enemy in state.enemies if is_threat(state, enemy)]
        enemies, gaps = state.enemies, {}
        for piece in state.ready:
            gap = state.distance(piece, state.nearest(piece, enemies) or piece)
            if gap <= max(piece.stats.range + 2, piece.stats.move) or piece.damaged:
                gaps[piece.id] = gap - piece.stats.range + 100 * piece.stats.area
        self._waiting = sorted(gaps, key=lambda id: gaps[id]) * 2

    def _strike(self, state: State) -> Action | None:
        while self._waiting:
            piece = state.piece(self._waiting.pop())
            if piece is not None and not state.has_acted(piece):
                foes = [foe for id in self._foes if (foe := state.piece(id)) and not foe.damaged]
                if blow := attacks.strike(state, piece, foes):
                    return blow
        return None

    def _manoeuvre(self, plan: Plan) -> None:
        state, style, roles = plan.state, self._style, economy.roles(plan.state)
        groups = assignment.survey(state, style, self._charged)
        self._charged = {aim.id for one in groups if one.stance == "charge" for aim in one.aims}
        ground = Ground(plan, groups, style)
        ground.march()
        wanted = building.build(ground, roles)
        production.produce(plan, style, roles, state.stash + state.incomes[self.seat] - wanted)
        if bang := attacks.detonation(state):
            plan.give(bang)
