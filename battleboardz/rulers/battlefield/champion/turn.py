# compiled
"""The order of a turn: the attacks one at a time, so as to see each roll, and then the moves."""

from __future__ import annotations

from battleboardz.games.battlefield import Action, Attack, Produce, State
from battleboardz.rulers.battlefield.champion.assignment import KnightAssignment
from battleboardz.rulers.battlefield.champion.piece_features import (
    STAY,
    STEP_X,
    STEP_Y,
    PlanningBoard,
    UnitFeatures,
)
from battleboardz.rulers.battlefield.champion.search import find_fights
from battleboardz.rulers.battlefield.champion.unit_step import PeasantSteps
from battleboardz.rulers.battlefield.champion.weights import BattlefieldWeights


class BattlefieldTurn:
    """Plans each turn and hands out its orders. It plans once more after striking a knight."""

    def __init__(self, weights: BattlefieldWeights, effort: int) -> None:
        self.weights = weights
        self.effort = effort
        self.turn = 0  # the round whose plan is being carried out
        self.struck_knight = False  # since that plan, which may call for another
        self.replanned = False
        self.attackers: set[int] = set()
        self.orders: list[Action] = []
        self.targets: dict[int, int] = {}

    def decide(self, state: State) -> Action | list[Action]:
        if state.turn != self.turn:
            self.turn, self.struck_knight, self.replanned = state.turn, False, False
            self.plan(state.copy())
        attack = self.next_attack(state)
        if attack is None and self.struck_knight and not self.replanned:
            self.replanned = True
            self.plan(state.copy())
            attack = self.next_attack(state)
        if attack is None:
            self.turn = 0
            return self.orders
        self.struck_knight = self.struck_knight or attack.target.kind == "knight"
        return attack

    def plan(self, state: State) -> None:
        """Choose the moves, the castles' products, and which knights stay to attack."""
        board = PlanningBoard(state)
        assignment = KnightAssignment(board, self.weights, self.targets)
        assignment.plan()
        self.targets = assignment.targets
        PeasantSteps(board, self.weights).move_all()
        self.move_fighters(board)
        self.move_other_knights(board)
        self.attackers = {one.id for one in board.knights if not state.has_acted(one.piece)}
        self.orders = list(board.moves)
        knights = assignment.wants_knights()
        for castle in state.castles:
            if (castle.produces == "knight") != knights and not state.has_acted(castle):
                self.orders.append(Produce(castle, "knight" if knights else "peasant"))

    def move_fighters(self, board: PlanningBoard) -> None:
        """Search each fight, and move the knights that are in it."""
        fights = find_fights(board, self.weights)
        for fight in fights:
            fight.solve(self.effort // (2 * len(fights)))
            for _ in range(2):  # twice, as in the search, since one may step where another stood
                for fighter in fight.ours:
                    unit, choice = fighter.unit, fighter.choice
                    if unit.ready and choice != STAY:
                        board.move(unit, unit.x + STEP_X[choice], unit.y + STEP_Y[choice])
            for fighter in fight.ours:
                fighter.unit.ready = False

    def move_other_knights(self, board: PlanningBoard) -> None:
        """Move the knights that are in no fight. One with a peasant in reach stays to strike."""
        claimed: list[UnitFeatures] = []
        for knight in board.knights:
            if not knight.ready:
                continue
            victims = [
                p for p in board.enemy_unarmed if knight.distance(p) == 1 and p not in claimed
            ]
            if victims:
                claimed += [victim for victim in victims[:1] if victim.blows_left <= 1]
                continue
            to = board.state.step_toward(knight.piece, (knight.goal_x, knight.goal_y))
            if to is not None:
                board.move(knight, to[0], to[1])

    def next_attack(self, state: State) -> Attack | None:
        """Choose an attack: on a target that can be killed, and then on the weakest.

        Of the knights that reach that target, the one with fewest other targets strikes.
        """
        attacks = [a for a in state.legal_actions(Attack) if a.piece.id in self.attackers]
        if not attacks:
            return None
        mean_damage: float = (state.game.min_damage + state.game.max_damage) / 2
        ids = [attack.piece.id for attack in attacks] + [attack.target.id for attack in attacks]
        best, least = attacks[0], (True, 1 << 60, 0)
        for attack in attacks:
            strength = attack.target.strength
            survives = strength >= mean_damage * ids.count(attack.target.id)
            key = (survives, strength, ids.count(attack.piece.id))
            if key < least:
                best, least = attack, key
        return best
