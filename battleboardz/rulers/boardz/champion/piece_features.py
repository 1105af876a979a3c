# compiled
"""The numbers that the evaluation reads off each piece. HP, MP and damage are in hundreds."""

from __future__ import annotations

import math
from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small
from battleboardz.games.boardz import BattleBoardz, Piece
from battleboardz.rulers.boardz.champion.attack_range import square_code
from battleboardz.rulers.boardz.champion.weights import KindWeights

LIGHTNING: Final = BattleBoardz.spells["lightning"]
LIGHTNING_COST: Final[int] = LIGHTNING.cost
LIGHTNING_LOW: Final = LIGHTNING.low / 100
LIGHTNING_HIGH: Final = LIGHTNING.high / 100
FIREBALL: Final = BattleBoardz.spells["fireball"]
FIREBALL_COST: Final[int] = FIREBALL.cost
FIREBALL_LOW: Final = FIREBALL.low / 100
FIREBALL_HIGH: Final = FIREBALL.high / 100
FIREBALL_LANDS: Final = 0.8  # it needs a clear line, and may be blocked
ARROW_COST: Final[int] = BattleBoardz.spells["magic_arrow"].cost
LEECH_COST: Final[int] = BattleBoardz.spells["life_leech"].cost
ARROW_LOW: Final = BattleBoardz.stats["archer"].min_damage / 100
ARROW_HIGH: Final = BattleBoardz.stats["archer"].max_damage / 100
CONFUSED_HIT: Final = 0.4


@mypyc_attr(acyclic=True, free_list_len=1)
class PieceFeatures:
    """What the evaluation needs of one snapshot of a piece, which many positions share."""

    def __init__(self, piece: Piece, weights: KindWeights) -> None:
        stats, statuses, turns = piece.stats, piece.statuses, int(piece.defending)
        hp, mp = float(piece.hp) / 100, float(piece.mp) / 100
        root_hp = math.sqrt(hp)
        value = weights.alive + weights.hp * hp + weights.root_hp * root_hp
        if mp:
            value += (weights.mp + weights.safe_mp * root_hp) * mp + weights.root_mp * math.sqrt(mp)
        if turns:
            coming_hp = float(min(stats.max_hp - piece.hp, turns * stats.defend_hp)) / 100
            coming_mp = float(min(stats.max_mp - piece.mp, turns * stats.defend_mp)) / 100
            value += weights.coming_hp * coming_hp + weights.coming_mp * coming_mp
            value += weights.defending_turns * float(turns) / 10
        rolls, hit_chance, hidden = float(stats.attacks), float(stats.hit) / 100, False
        for status in statuses:
            if status == "poison":
                value += weights.poisoned
            elif status == "double_dmg":
                value, rolls = value + weights.doubled, rolls + 1.0
            elif status == "confuse":
                value, hit_chance = value + weights.confused, CONFUSED_HIT
            elif status == "focus_energy":
                hidden = True
        spell_damage = 0.0
        if weights.is_dark_mage:
            spell_damage = float(piece.mp // LEECH_COST) / 100
        elif weights.is_mage and piece.mp >= LIGHTNING_COST:
            spell_damage = (LIGHTNING_LOW + LIGHTNING_HIGH) / 2
        elif weights.is_mage and piece.mp >= FIREBALL_COST:
            spell_damage = FIREBALL_LANDS * (FIREBALL_LOW + FIREBALL_HIGH) / 2
        elif weights.is_archer and piece.mp >= ARROW_COST:
            spell_damage = rolls * (ARROW_LOW + ARROW_HIGH) / 2
        self.piece: Final = piece
        self.weights: Final = weights
        self.square: Final[Small] = square_code(piece.pos)
        self.hp: Final = hp
        self.mp: Final = mp
        self.defence: Final = float(stats.defence) / 100
        self.value: Final = value
        self.power_share: Final = weights.power_share * (0.5 + root_hp)
        self.magic_share: Final = weights.magic_share * (0.5 + root_hp) if stats.max_mp else 0.0
        self.rolls: Final = rolls  # the damage rolls that a turn's attacks add up to
        self.hit_chance: Final = hit_chance
        self.hidden: Final = hidden
        self.spell_damage: Final = spell_damage  # of its strongest spell

    def attack_on(self, target: PieceFeatures) -> tuple[float, float]:
        """Estimate the damage that a turn's attacks do to the target, and their chance to kill."""
        stats = self.piece.stats
        lands = self.hit_chance * float(100 - target.piece.stats.block) / 100
        defence = target.defence * float(stats.attacks)
        low = self.rolls * float(stats.min_damage) / 100 - defence
        high = self.rolls * float(stats.max_damage) / 100 - defence
        return lands * max(low + high, 0.0) / 2, lands * roll_chance(target.hp, low, high)


@mypyc_attr(acyclic=True, free_list_len=1)
class SpellThreat:
    """The spells that a side could cast in its next turn. They reach the whole board."""

    def __init__(self) -> None:
        self.leech = 0.0
        self.lightning = False
        self.fireball = False
        self.arrow = 0.0  # what its roll is multiplied by, if there is one
        self.drain = False
        self.best_damage = 0.0
        self.second_damage = 0.0

    def add_caster(self, caster: PieceFeatures) -> None:
        if caster.weights.is_dark_mage:
            self.leech = max(self.leech, caster.spell_damage)
            self.drain = True
        elif caster.spell_damage and caster.weights.is_mage:
            self.fireball = True
            self.lightning |= caster.piece.mp >= LIGHTNING_COST
        elif caster.spell_damage:
            self.arrow = max(self.arrow, caster.rolls)
        self.second_damage = max(self.second_damage, min(self.best_damage, caster.spell_damage))
        self.best_damage = max(self.best_damage, caster.spell_damage)

    def kill_chance(self, target: PieceFeatures) -> float:
        """Return the chance that the deadliest of the spells kills the target."""
        if self.leech >= target.hp:
            return 1.0
        chance = 0.0
        if self.lightning:
            chance = roll_chance(target.hp, LIGHTNING_LOW, LIGHTNING_HIGH)
        elif self.fireball:
            chance = FIREBALL_LANDS * roll_chance(target.hp, FIREBALL_LOW, FIREBALL_HIGH)
        if self.arrow:
            roll = (target.hp + target.defence) / self.arrow
            chance = max(chance, roll_chance(roll, ARROW_LOW, ARROW_HIGH))
        return chance


def roll_chance(wanted: float, low: float, high: float) -> float:
    """Return the chance that a roll from `low` to `high` is at least `wanted`."""
    return 0.0 if wanted > high else min(1.0, (high - wanted + 0.01) / (high - low + 0.01))
