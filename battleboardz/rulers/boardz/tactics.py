# compiled
"""What the rulers' strategies are made of: plans for a turn, empty where there is none."""

from __future__ import annotations

from typing import Final

from battleboardz.games.boardz import (
    Action,
    Attack,
    BattleBoardz,
    Cast,
    Defend,
    Move,
    Piece,
    Spell,
    State,
)

# How far a move and a weapon carry at most. They only spare work: the state says what is legal.
STRIDE: Final = {"foot": 1, "horse": 2, "teleport": 2}
RANGE: Final = {"sword": 1, "staff": 1, "scepter": 1, "lance": 2, "bow": 5}
COST: Final[dict[str, int]] = {name: spell.cost for name, spell in BattleBoardz.spells.items()}
HARMFUL: Final[dict[str, list[Spell]]] = {
    "archer": ["magic_arrow"],
    "mage": ["lightning", "fireball"],
    "dark_mage": ["life_leech"],
}
LONGEST_DEFENCE: Final = 9


def free_pieces(state: State) -> list[Piece]:
    acting = state.acting
    return [p for p in state.mine if not p.defending] if acting is None else [acting]


def distance(a: tuple[int, int], b: tuple[int, int]) -> int:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def squared_distance(a: tuple[int, int], b: tuple[int, int]) -> int:
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])


def in_line(a: tuple[int, int], b: tuple[int, int]) -> bool:
    dx, dy = abs(a[0] - b[0]), abs(a[1] - b[1])
    return dx == 0 or dy == 0 or dx == dy


def harmful_cast(caster: Piece, spell: Spell, target: Piece) -> Cast:
    """The spell at its full strength."""
    if spell == "life_leech":
        return Cast(caster, spell, target, None, min(caster.mp // COST[spell], target.hp))
    return Cast(caster, spell, target)


def way_to(state: State, blow: Action, target: Piece, reach: int) -> list[Action]:
    """The blow, after a move if it needs one."""
    if state.is_legal(blow):
        return [blow]
    for move in state.legal_actions(Move, piece=blow.piece):
        near = distance(move.to, target.pos) <= reach and in_line(move.to, target.pos)
        if near and state.after(move).is_legal(blow):
            return [move, blow]
    return []


class Taste:
    """What a blow is worth: HP taken and kills, weighted by the target's class, less its MP."""

    def __init__(self, kill_bonus: float, mana_price: float, weights: dict[str, float]) -> None:
        self.kill_bonus = kill_bonus
        self.mana_price = mana_price
        self.weights = weights

    def __reduce__(self) -> tuple[object, ...]:
        return Taste, (self.kill_bonus, self.mana_price, self.weights)

    def worth(self, state: State, blow: Action, target: Piece, times: int, mp: int) -> float:
        harm = times * state.expected_damage(blow) + self.kill_bonus * state.kill_chance(blow)
        return harm * self.weights.get(target.kind, 1.0) - self.mana_price * mp


def best_blow(state: State, taste: Taste, least: float) -> list[Action]:
    """The attack or harmful spell that is worth most, if that is over `least`."""
    best: list[Action] = []
    enemies = state.enemies
    across = max(state.width, state.height)
    for piece in free_pieces(state):
        stats = piece.stats
        for spell in HARMFUL.get(stats.kind, []):
            if state.anti_magic_turns or piece.mp < COST[spell]:
                continue
            for target in enemies:
                cast = harmful_cast(piece, spell, target)
                worth = taste.worth(state, cast, target, 1, COST[spell] * (cast.amount or 1))
                if worth > least:
                    plan = way_to(state, cast, target, across if spell == "fireball" else 0)
                    if plan:
                        best, least = plan, worth
        reach = RANGE[stats.weapon]
        threat = reach + STRIDE[stats.move]
        for target in enemies:
            if distance(piece.pos, target.pos) <= threat:
                attack = Attack(piece, target)
                worth = taste.worth(state, attack, target, stats.attacks - state.attacks_made, 0)
                if worth > least:
                    plan = way_to(state, attack, target, reach)
                    if plan:
                        best, least = plan, worth
    return best


def gap(pos: tuple[int, int], enemies: list[Piece]) -> int:
    """The squared distance to the nearest of them."""
    nearest = 1 << 30
    for enemy in enemies:
        nearest = min(nearest, squared_distance(pos, enemy.pos))
    return nearest


def advance(state: State, kinds: tuple[str, ...]) -> list[Action]:
    """Of those classes' pieces that are not yet beside an enemy, the nearest steps closer."""
    enemies = state.enemies
    best: Move | None = None
    nearest = 1 << 30
    for piece in free_pieces(state):
        if piece.kind in kinds:
            now = gap(piece.pos, enemies)
            for move in state.legal_actions(Move, piece=piece) if now > 2 else []:
                then = gap(move.to, enemies)
                if then < min(now, nearest):
                    best, nearest = move, then
    return [] if best is None else [best, Defend(best.piece)]


def rest(state: State, piece: Piece, turns: int) -> Defend:
    """Defend for about that many turns, or for one where the rules allow no more."""
    defence = Defend(piece, min(turns | 1, LONGEST_DEFENCE))
    return defence if state.is_legal(defence) else Defend(piece)


def recharge(state: State) -> list[Action]:
    """The magic-user with the least MP gets more, if it is down to under a third."""
    tired: Piece | None = None
    for piece in free_pieces(state):
        if 3 * piece.mp < piece.stats.max_mp and (tired is None or piece.mp < tired.mp):
            tired = piece
    if tired is None:
        return []
    focus = Cast(tired, "focus_energy")
    if len(state.mine) > 2 and state.is_legal(focus):  # with fewer it would be left in the open
        return [focus]
    return [rest(state, tired, (tired.stats.max_mp - tired.mp) // tired.stats.defend_mp)]


def mend(state: State, below: float) -> list[Action]:
    """A Mage with less HP than that heals itself."""
    for piece in free_pieces(state):
        if piece.hp < below and state.is_legal(Cast(piece, "heal")):
            return [Cast(piece, "heal")]
    return []


def drain(state: State, margin: int) -> list[Action]:
    """A Dark Mage empties an enemy Mage that has at least that much MP."""
    for piece in free_pieces(state):
        if piece.kind == "dark_mage":
            for cast in state.legal_actions(Cast, piece=piece, spell="mind_drain"):
                target = cast.target
                if target is not None and target.kind == "mage" and target.mp >= margin:
                    return [cast]
    return []


def embolden(state: State) -> list[Action]:
    """A Mage doubles the next blow of a Knight."""
    for cast in state.legal_actions(Cast, spell="double_dmg"):
        target = cast.target
        if target is not None and target.kind == "knight" and "double_dmg" not in target.statuses:
            return [cast]
    return []


def last_resort(state: State, taste: Taste) -> list[Action]:
    """Any blow, or a step towards one, or else a defence: never an empty plan."""
    return (
        best_blow(state, taste, -1e9)
        or advance(state, ("knight", "warrior", "archer", "mage", "dark_mage"))
        or advance(state, ("king",))
        or [Defend(free_pieces(state)[0])]
    )
