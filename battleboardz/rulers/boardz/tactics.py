# compiled
"""The tactics that the rulers share. Each returns a turn's actions, or none if it has no plan."""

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
MOVE_RANGE: Final = {"foot": 1, "horse": 2, "teleport": 2}
WEAPON_RANGE: Final = {"sword": 1, "staff": 1, "scepter": 1, "lance": 2, "bow": 5}
SPELL_COST: Final[dict[str, int]] = {
    name: spell.cost for name, spell in BattleBoardz.spells.items()
}
HARMFUL_SPELLS: Final[dict[str, list[Spell]]] = {
    "archer": ["magic_arrow"],
    "mage": ["lightning", "fireball"],
    "dark_mage": ["life_leech"],
}
LONGEST_DEFENCE: Final = 9


def free_pieces(state: State) -> list[Piece]:
    """Return the seat's pieces that may act now."""
    acting = state.acting
    return [p for p in state.mine if not p.defending] if acting is None else [acting]


def distance(a: tuple[int, int], b: tuple[int, int]) -> int:
    """Return the steps between two squares, a diagonal step counting as one."""
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def squared_distance(a: tuple[int, int], b: tuple[int, int]) -> int:
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])


def in_line(a: tuple[int, int], b: tuple[int, int]) -> bool:
    """Return whether two squares share a row, a column or a diagonal."""
    dx, dy = abs(a[0] - b[0]), abs(a[1] - b[1])
    return dx == 0 or dy == 0 or dx == dy


def harmful_cast(caster: Piece, spell: Spell, target: Piece) -> Cast:
    """Return the action that casts the spell at its full strength."""
    if spell == "life_leech":
        return Cast(caster, spell, target, None, min(caster.mp // SPELL_COST[spell], target.hp))
    return Cast(caster, spell, target)


def with_approach(state: State, blow: Action, target: Piece, reach: int) -> list[Action]:
    """Return the blow, after a move if it needs one, or nothing if no move allows it."""
    if state.is_legal(blow):
        return [blow]
    for move in state.legal_actions(Move, piece=blow.piece):
        near = distance(move.to, target.pos) <= reach and in_line(move.to, target.pos)
        if near and state.after(move).is_legal(blow):
            return [move, blow]
    return []


class BlowScorer:
    """Scores a blow, which is an attack or a harmful spell, in HP.

    The damage and the chance of a kill are weighted by the target's class, and the MP are deducted.
    """

    def __init__(self, kill_bonus: float, mana_price: float, weights: dict[str, float]) -> None:
        self.kill_bonus = kill_bonus
        self.mana_price = mana_price
        self.weights = weights

    def __reduce__(self) -> tuple[object, ...]:
        return BlowScorer, (self.kill_bonus, self.mana_price, self.weights)

    def score(self, state: State, blow: Action, target: Piece, times: int, mp: int) -> float:
        harm = times * state.expected_damage(blow) + self.kill_bonus * state.kill_chance(blow)
        return harm * self.weights.get(target.kind, 1.0) - self.mana_price * mp


Taste = BlowScorer  # the name that rulers pickled by the first release give it


def best_blow(state: State, scorer: BlowScorer, least: float) -> list[Action]:
    """Deal the blow with the highest score, if that is over `least`."""
    best: list[Action] = []
    enemies = state.enemies
    board_size = max(state.width, state.height)
    for piece in free_pieces(state):
        stats = piece.stats
        for spell in HARMFUL_SPELLS.get(stats.kind, []):
            if state.anti_magic_turns or piece.mp < SPELL_COST[spell]:
                continue
            for target in enemies:
                cast = harmful_cast(piece, spell, target)
                score = scorer.score(state, cast, target, 1, SPELL_COST[spell] * (cast.amount or 1))
                if score > least:
                    spell_reach = board_size if spell == "fireball" else 0
                    plan = with_approach(state, cast, target, spell_reach)
                    if plan:
                        best, least = plan, score
        reach = WEAPON_RANGE[stats.weapon]
        move_and_reach = reach + MOVE_RANGE[stats.move]
        for target in enemies:
            if distance(piece.pos, target.pos) <= move_and_reach:
                attack = Attack(piece, target)
                score = scorer.score(state, attack, target, stats.attacks - state.attacks_made, 0)
                if score > least:
                    plan = with_approach(state, attack, target, reach)
                    if plan:
                        best, least = plan, score
    return best


def squared_gap(pos: tuple[int, int], enemies: list[Piece]) -> int:
    """Return the squared distance from the square to the nearest enemy."""
    nearest = 1 << 30
    for enemy in enemies:
        nearest = min(nearest, squared_distance(pos, enemy.pos))
    return nearest


def advance(state: State, kinds: tuple[str, ...]) -> list[Action]:
    """Step towards the enemy with the nearest piece of those classes that is not beside one."""
    enemies = state.enemies
    best: Move | None = None
    nearest = 1 << 30
    for piece in free_pieces(state):
        if piece.kind in kinds:
            now = squared_gap(piece.pos, enemies)
            for move in state.legal_actions(Move, piece=piece) if now > 2 else []:
                then = squared_gap(move.to, enemies)
                if then < min(now, nearest):
                    best, nearest = move, then
    return [] if best is None else [best, Defend(best.piece)]


def rest(state: State, piece: Piece, turns: int) -> Defend:
    """Return a defence of about that many turns, or of one where the rules allow no more."""
    defence = Defend(piece, min(turns | 1, LONGEST_DEFENCE))
    return defence if state.is_legal(defence) else Defend(piece)


def recharge(state: State) -> list[Action]:
    """Regain MP with the magic-user that has least, if it is down to under a third."""
    weakest: Piece | None = None
    for piece in free_pieces(state):
        if 3 * piece.mp < piece.stats.max_mp and (weakest is None or piece.mp < weakest.mp):
            weakest = piece
    if weakest is None:
        return []
    focus = Cast(weakest, "focus_energy")
    if len(state.mine) > 2 and state.is_legal(focus):  # with fewer it would be left in the open
        return [focus]
    return [rest(state, weakest, (weakest.stats.max_mp - weakest.mp) // weakest.stats.defend_mp)]


def heal_mage(state: State, below: float) -> list[Action]:
    """Let a Mage heal itself, if its HP are under `below`."""
    for piece in free_pieces(state):
        if piece.hp < below and state.is_legal(Cast(piece, "heal")):
            return [Cast(piece, "heal")]
    return []


def drain_mage(state: State, least_mp: int) -> list[Action]:
    """Let a Dark Mage empty an enemy Mage that has at least `least_mp`."""
    for piece in free_pieces(state):
        if piece.kind == "dark_mage":
            for cast in state.legal_actions(Cast, piece=piece, spell="mind_drain"):
                target = cast.target
                if target is not None and target.kind == "mage" and target.mp >= least_mp:
                    return [cast]
    return []


def double_knight(state: State) -> list[Action]:
    """Let a Mage double the next blow of a Knight."""
    for cast in state.legal_actions(Cast, spell="double_dmg"):
        target = cast.target
        if target is not None and target.kind == "knight" and "double_dmg" not in target.statuses:
            return [cast]
    return []


def last_resort(state: State, scorer: BlowScorer) -> list[Action]:
    """Deal any blow, or step towards one, or else defend. The plan is never empty."""
    return (
        best_blow(state, scorer, -1e9)
        or advance(state, ("knight", "warrior", "archer", "mage", "dark_mage"))
        or advance(state, ("king",))
        or [Defend(free_pieces(state)[0])]
    )
