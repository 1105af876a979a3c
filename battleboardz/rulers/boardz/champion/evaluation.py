# compiled
"""The Champion's evaluation of a position: what each side has, and what it threatens.

It takes only sums, products and square roots, which come out the same on every platform.
"""

from __future__ import annotations

import math
from typing import Final

from battleboardz.core.build import Small
from battleboardz.games.boardz import State
from battleboardz.rulers.boardz.champion.piece_features import PieceFeatures, SpellThreat
from battleboardz.rulers.boardz.champion.weights import KindWeights, SideWeights, Weights
from battleboardz.rulers.boardz.tactics import distance

PIECES_TO_VANISH: Final = 3
LARGEST_ESTIMATE: Final = 0.98  # no estimate rivals a win


def boxed_apart(state: State, one: PieceFeatures, other: PieceFeatures) -> bool:
    """Return whether a Black Box holds one of the two pieces and not the other."""
    centre = state.black_box
    if centre is None:
        return False
    return (distance(one.piece.pos, centre) < 2) != (distance(other.piece.pos, centre) < 2)


class Evaluator:
    """Evaluates the positions that can follow from one state.

    `work` adds up what they have cost, and the search's budget is counted in it.
    """

    def __init__(self, state: State, weights: Weights) -> None:
        pieces = state.pieces
        by_kind = {kind: KindWeights(kind, state, weights) for kind in {one.kind for one in pieces}}
        first, ids = by_kind[pieces[0].kind], pieces[-1].id + 1
        self.weights_by_id: Final = [first] * ids
        self.features: Final = [PieceFeatures(pieces[0], first)] * ids  # the last seen, by id
        for piece in pieces:
            self.weights_by_id[piece.id] = by_kind[piece.kind]
        self.moving: Final = SideWeights(0, weights)
        self.waiting: Final = SideWeights(1, weights)
        self.work: Small = 0

    def value(self, state: State) -> float:
        """Estimate the result, from -1 to 1, for the side to move at the start of its turn."""
        movers: list[PieceFeatures] = []
        waiters: list[PieceFeatures] = []
        hp, mover = 0.0, state.to_move
        for piece in state.pieces:
            features = self.features[piece.id]
            if features.piece is not piece:
                features = PieceFeatures(piece, self.weights_by_id[piece.id])
                self.features[piece.id] = features
            hp += features.hp
            (movers if piece.owner == mover else waiters).append(features)
        self.work += 8 + len(movers) + len(waiters) + len(movers) * len(waiters) // 4
        lead = side_value(state, movers, waiters, self.moving)
        lead -= side_value(state, waiters, movers, self.waiting)
        lead /= math.sqrt(0.6 + hp)  # the more HP are left, the more the dice can still change
        countdown = state.countdown
        if countdown is not None:
            lead *= countdown / (countdown + 8)
        return LARGEST_ESTIMATE * lead / math.sqrt(1.0 + lead * lead)


def side_value(
    state: State, own: list[PieceFeatures], enemies: list[PieceFeatures], side: SideWeights
) -> float:
    """Return the value of one side's pieces and of its threats."""
    spells = SpellThreat()
    fighters: list[PieceFeatures] = []
    silenced = state.anti_magic_turns > side.wait
    health = power = magic = stored_damage = 0.0
    total = side.tempo
    for features in own:
        total += features.value + side.hidden if features.hidden else features.value
        health += features.hp
        power += features.power_share
        magic += features.magic_share
        if features.weights.fights:
            fighters.append(features)
        elif features.weights.is_dark_mage and len(own) >= PIECES_TO_VANISH:
            total += side.can_hide * (1.0 - 2.0 / len(own))
        if features.mp:
            stored_damage += features.weights.mp_damage * features.mp
            if not silenced and features.piece.defending <= side.wait:
                spells.add_caster(features)
    stored_damage = max(stored_damage, 0.0)
    silence = side.silenced_damage * stored_damage if silenced else 0.0
    total += side.stored_damage * math.sqrt(stored_damage) + silence
    power_weight = side.total_power + side.power_times_hp * math.sqrt(health)
    total += math.sqrt(max(power, 0.0)) * power_weight
    total += side.total_magic * math.sqrt(max(magic, 0.0))
    total += side.inverse_count / len(own) + side.second_spell * spells.second_damage
    return total + threat_value(state, fighters, spells, stored_damage, enemies, side)


def threat_value(
    state: State,
    fighters: list[PieceFeatures],
    spells: SpellThreat,
    stored_damage: float,
    enemies: list[PieceFeatures],
    side: SideWeights,
) -> float:
    """Return the value of what a side threatens. It acts once a turn, so its best blow counts."""
    total = kill = wound = melee = drain = 0.0
    box_turns = float(state.black_box_turns)
    for target in enemies:
        weights = target.weights
        damage, chance, nearest = spells.best_damage, spells.kill_chance(target), 0.0
        for fighter in fighters:
            offset, own = target.square - fighter.square, fighter.weights
            close = own.range.closeness[offset]
            if box_turns and not own.range.hits[offset] and boxed_apart(state, fighter, target):
                close = min(close, 4.0 / (4.0 + box_turns))
            if close * own.chase_strength > nearest:
                nearest = close * own.chase_strength
            if close == 1.0 and fighter.piece.defending <= side.wait:
                mean, kill_chance = fighter.attack_on(target)
                damage, melee = max(damage, mean), max(melee, mean)
                chance = max(chance, kill_chance)
        danger = stored_damage / (stored_damage + target.hp)
        danger_weight = weights.spell_danger + weights.spell_danger_cubed * danger * danger
        total += weights.chased * nearest + danger_weight * danger
        if not target.hidden:
            kill = max(kill, chance * (weights.kill_value + weights.kill_value_mp * target.mp))
            wound = max(wound, weights.next_blow * damage / (damage + target.hp))
        if spells.drain and weights.is_mage:
            drain = max(drain, target.mp)
    total += side.kill * kill + side.wound * wound + side.drain * drain
    return total + side.blow * max(spells.best_damage, melee) + side.melee * melee
