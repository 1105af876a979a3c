"""The order of a turn: the card, every roll of the dice in turn, and then all the moves."""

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
from battleboardz.rulers.commander.champion.movement import Movement
from battleboardz.rulers.commander.champion.weights import CommanderWeights
from battleboardz.rulers.commander.orders import CommanderOrders


class CommanderTurn:
    """Hands out each turn's orders. The attacks go one at a time, and the rest as one list."""

    def __init__(self, weights: CommanderWeights) -> None:
        self._weights = weights
        self._round = 0
        self._charged: set[int] = set()  # the ids of the enemies that were charged last turn
        self._waiting: list[int] = []  # the ids of the pieces that may yet attack
        self._foe_ids: list[int] = []

    def decide(self, state: State, seat: int) -> Action | list[Action]:
        has_begun = state.phase == "orders" and self._round == state.turn
        if has_begun and (attack := self._next_attack(state)):
            return attack
        orders = CommanderOrders(state, seat)
        if state.phase == "setup":
            deployment.deploy(orders, self._weights, economy.roles(state))
            return orders.actions
        if state.phase != "orders":
            return battlecards.answer(state, orders.home, card_play.rally_point(orders))
        if self._round != state.turn:
            if play := card_play.choose(orders, self._weights):
                return play
            self._begin_round(state)
            if attack := self._next_attack(state):
                return attack
        self._give_moves(orders, seat)
        return orders.actions

    def _begin_round(self, state: State) -> None:
        """Queue the pieces that may attack: templates first, and then those with fewest targets.

        Templates do most against a full crowd. Each piece is asked twice, since a kill may open a
        line of sight.
        """
        self._round = state.turn
        self._foe_ids = [enemy.id for enemy in state.enemies if is_threat(state, enemy)]
        enemies, gaps = state.enemies, {}
        for piece in state.ready:
            gap = state.distance(piece, state.nearest(piece, enemies) or piece)
            if gap <= max(piece.stats.range + 2, piece.stats.move) or piece.damaged:
                gaps[piece.id] = gap - piece.stats.range + 100 * piece.stats.area
        self._waiting = sorted(gaps, key=lambda id: gaps[id]) * 2

    def _next_attack(self, state: State) -> Action | None:
        while self._waiting:
            piece = state.piece(self._waiting.pop())
            if piece is not None and not state.has_acted(piece):
                foes = [foe for id in self._foe_ids if (foe := state.piece(id)) and not foe.damaged]
                if attack := attacks.best_attack(state, piece, foes):
                    return attack
        return None

    def _give_moves(self, orders: CommanderOrders, seat: int) -> None:
        state, weights, roles = orders.state, self._weights, economy.roles(orders.state)
        groups = assignment.enemy_groups(state, weights, self._charged)
        self._charged = {foe.id for one in groups if one.stance == "charge" for foe in one.targets}
        movement = Movement(orders, groups, weights)
        movement.move_fighters()
        wanted = building.build(movement, roles)
        production.produce(orders, weights, roles, state.stash + state.incomes[seat] - wanted)
        if detonation := attacks.detonation(state):
            orders.give(detonation)
