# compiled
"""The tactics from which the quick rulers build their strategies."""

from __future__ import annotations

from battleboardz.games.battlefield import Action, Attack, Move, Piece, Produce, State

Pos = tuple[int, int]


def attack_on_weakest(state: State) -> Attack | None:
    """Return an attack on the weakest enemy in reach, if there is one."""
    best: Attack | None = None
    for attack in state.legal_actions(Attack):
        if best is None or attack.target.strength < best.target.strength:
            best = attack
    return best


def centre(pieces: list[Piece]) -> Pos:
    count = len(pieces)
    return sum([p.pos[0] for p in pieces]) // count, sum([p.pos[1] for p in pieces]) // count


def within(state: State, place: Piece, reach: int, pieces: list[Piece]) -> list[Piece]:
    """Return the pieces that are at most `reach` steps from the place."""
    return [piece for piece in pieces if state.distance(place, piece) <= reach]


class BattlefieldOrders:
    """Collects a turn's orders. Each is played on the ruler's own state, so that none clash."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.actions: list[Action] = []

    def give(self, order: Action) -> None:
        """Add the order, if it is legal."""
        if self.state.is_legal(order):
            self.state.apply(order)
            self.actions.append(order)

    def step(self, piece: Piece, to: Pos | None) -> None:
        if to is not None:
            self.give(Move(piece, to))

    def produce(self, knights: bool) -> None:
        """Set every castle to make knights, or else peasants."""
        for castle in self.state.castles:
            if (castle.produces == "knight") != knights:
                self.give(Produce(castle, "knight" if knights else "peasant"))

    def hunt(self, knights: list[Piece], targets: list[Piece]) -> None:
        """Move each knight towards the target that is nearest to it."""
        for knight in knights:
            if not self.state.has_acted(knight):
                target = self.state.nearest(knight, targets)
                self.step(knight, self.state.step_toward(knight, target))

    def guard(self, knights: list[Piece], reach: int) -> None:
        """Hunt the enemies within reach of a castle, or else stand by the nearest castle."""
        state = self.state
        castles, enemies = state.castles, state.enemies
        intruders = [enemy for castle in castles for enemy in within(state, castle, reach, enemies)]
        self.hunt(knights, intruders or castles or state.enemy("castle"))

    def win_land(self, wary: int) -> None:
        """Move each peasant towards new land, or away from a knight within `wary` steps."""
        state = self.state
        knights = state.enemy("knight") if wary else []
        for peasant in state.peasants:
            threats = within(state, peasant, wary, knights)
            if threats:
                self.step(peasant, state.step_away(peasant, threats))
            else:
                self.step(peasant, state.step_toward(peasant, state.nearest_land(peasant)))
