# compiled
"""What the judge reads off each piece. HP, MP and damage are in hundreds."""

from __future__ import annotations

import math
from typing import Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Small
from battleboardz.games.boardz import BattleBoardz, Piece
from battleboardz.rulers.boardz.champion.attack_range import code
from battleboardz.rulers.boardz.champion.weights import Worth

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
class Card:
    """What the judge needs of one snapshot of a piece. Most serve many positions in a row."""

    def __init__(self, piece: Piece, worth: Worth) -> None:
        stats, statuses, turns = piece.stats, piece.statuses, int(piece.defending)
        hp, mp = float(piece.hp) / 100, float(piece.mp) / 100
        root_hp = math.sqrt(hp)
        value = worth.alive + worth.hp * hp + worth.root_hp * root_hp
        if mp:
            value += (worth.mp + worth.safe_mp * root_hp) * mp + worth.root_mp * math.sqrt(mp)
        if turns:
            coming_hp = float(min(stats.max_hp - piece.hp, turns * stats.defend_hp)) / 100
            coming_mp = float(min(stats.max_mp - piece.mp, turns * stats.defend_mp)) / 100
            value += worth.coming_hp * coming_hp + worth.coming_mp * coming_mp
            value += worth.busy * float(turns) / 10
        force, aim, hidden = float(stats.attacks), float(stats.hit) / 100, False
        for status in statuses:
            if status == "poison":
                value += worth.poisoned
            elif status == "double_dmg":
                value, force = value + worth.doubled, force + 1.0
            elif status == "confuse":
                value, aim = value + worth.confused, CONFUSED_HIT
            elif status == "focus_energy":
                hidden = True
        spell = 0.0
        if worth.is_dark_mage:
            spell = float(piece.mp // LEECH_COST) / 100
        elif worth.is_mage and piece.mp >= LIGHTNING_COST:
            spell = (LIGHTNING_LOW + LIGHTNING_HIGH) / 2
        elif worth.is_mage and piece.mp >= FIREBALL_COST:
            spell = FIREBALL_LANDS * (FIREBALL_LOW + FIREBALL_HIGH) / 2
        elif worth.is_archer and piece.mp >= ARROW_COST:
            spell = force * (ARROW_LOW + ARROW_HIGH) / 2
        self.piece: Final = piece
        self.worth: Final = worth
        self.square: Final[Small] = code(piece.pos)
        self.hp: Final = hp
        self.mp: Final = mp
        self.defence: Final = float(stats.defence) / 100
        self.value: Final = value
        self.power: Final = worth.power * (0.5 + root_hp)
        self.sorcery: Final = worth.sorcery * (0.5 + root_hp) if stats.max_mp else 0.0
        self.force: Final = force  # the rolls that a turn's attacks add up to
        self.aim: Final = aim
        self.hidden: Final = hidden
        self.spell: Final = spell  # the damage of its strongest spell

    def attack(self, target: Card) -> tuple[float, float]:
        """Roughly, the damage of a turn's attacks and their chance to kill."""
        stats = self.piece.stats
        lands = self.aim * float(100 - target.piece.stats.block) / 100
        defence = target.defence * float(stats.attacks)
        low = self.force * float(stats.min_damage) / 100 - defence
        high = self.force * float(stats.max_damage) / 100 - defence
        return lands * max(low + high, 0.0) / 2, lands * at_least(target.hp, low, high)


@mypyc_attr(acyclic=True, free_list_len=1)
class Magic:
    """The spells that a side could cast in its next turn. They reach the whole board."""

    def __init__(self) -> None:
        self.leech = 0.0
        self.lightning = False
        self.fireball = False
        self.arrow = 0.0  # what its roll is multiplied by, if there is one
        self.drain = False
        self.best = 0.0
        self.second = 0.0

    def add(self, caster: Card) -> None:
        if caster.worth.is_dark_mage:
            self.leech = max(self.leech, caster.spell)
            self.drain = True
        elif caster.spell and caster.worth.is_mage:
            self.fireball = True
            self.lightning |= caster.piece.mp >= LIGHTNING_COST
        elif caster.spell:
            self.arrow = max(self.arrow, caster.force)
        self.second = max(self.second, min(self.best, caster.spell))
        self.best = max(self.best, caster.spell)

    def kill_chance(self, target: Card) -> float:
        if self.leech >= target.hp:
            return 1.0
        chance = 0.0
        if self.lightning:
            chance = at_least(target.hp, LIGHTNING_LOW, LIGHTNING_HIGH)
        elif self.fireball:
            chance = FIREBALL_LANDS * at_least(target.hp, FIREBALL_LOW, FIREBALL_HIGH)
        if self.arrow:
            roll = (target.hp + target.defence) / self.arrow
            chance = max(chance, at_least(roll, ARROW_LOW, ARROW_HIGH))
        return chance


def at_least(wanted: float, low: float, high: float) -> float:
    """The chance of rolling that much."""
    return 0.0 if wanted > high else min(1.0, (high - wanted + 0.01) / (high - low + 0.01))
