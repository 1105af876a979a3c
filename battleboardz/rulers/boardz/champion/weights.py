# compiled
"""What each number in `weights.toml` weighs. HP, MP and damage enter in hundreds."""

from __future__ import annotations

from typing import Final

from battleboardz.core.build import Small
from battleboardz.games.boardz import BattleBoardz, Kind, State
from battleboardz.rulers.boardz.champion.attack_range import AttackRange, attack_range_of

Weights = dict[str, list[float]]

KINDS: Final = list(BattleBoardz.stats)


class KindWeights:
    """The weights of one class of piece."""

    def __init__(self, kind: Kind, state: State, weights: Weights) -> None:
        self.range: Final[AttackRange] = attack_range_of(kind, state.width, state.height)
        self.is_archer: Final = kind == "archer"
        self.is_mage: Final = kind == "mage"
        self.is_dark_mage: Final = kind == "dark_mage"
        self.fights: Final = BattleBoardz.stats[kind].weapon != "staff"
        column = KINDS.index(kind)

        # What the piece is worth to its side
        self.alive: Final = weights["alive"][column]
        self.hp: Final = weights["hp"][column]
        self.root_hp: Final = weights["root_hp"][column]
        self.mp: Final = weights["mp"][column]
        self.root_mp: Final = weights["root_mp"][column]
        self.safe_mp: Final = weights["safe_mp"][column]  # MP, times the root of HP
        self.coming_hp: Final = weights["coming_hp"][column]  # still to come from a defence
        self.coming_mp: Final = weights["coming_mp"][column]
        self.defending_turns: Final = weights["defending_turns"][column]  # ten turns of defending
        self.poisoned: Final = weights["poisoned"][column]
        self.doubled: Final = weights["doubled"][column]
        self.confused: Final = weights["confused"][column]

        # Its share in the side's sums, whose returns diminish
        self.power_share: Final = weights["power_share"][column]
        self.magic_share: Final = weights["magic_share"][column]
        self.mp_damage: Final = weights["mp_damage"][column]  # the damage that its MP hold

        # As an attacker, and as a target
        self.chase_strength: Final = weights["chase_strength"][column]
        self.chased: Final = weights["chased"][column]  # the closest attacker's `chase_strength`
        self.spell_danger: Final = weights["spell_danger"][column]  # stored damage, beside its HP
        self.spell_danger_cubed: Final = weights["spell_danger_cubed"][column]  # the same, cubed
        self.next_blow: Final = weights["next_blow"][column]  # the enemy's next blow, beside its HP
        self.kill_value: Final = weights["kill_value"][column]  # the chance that this blow kills
        self.kill_value_mp: Final = weights["kill_value_mp"][column]  # the same, times its MP


class SideWeights:
    """The weights that differ between the side to move (`wait` is 0) and the other (1)."""

    def __init__(self, wait: Small, weights: Weights) -> None:
        self.wait: Final[Small] = wait
        self.tempo: Final = weights["tempo"][wait]

        # What the side can do in its next turn
        self.kill: Final = weights["kill"][wait]  # the highest `kill_value`
        self.wound: Final = weights["wound"][wait]  # the highest `next_blow`
        self.blow: Final = weights["blow"][wait]  # the most damage, by any means
        self.melee: Final = weights["melee"][wait]  # the most by a weapon
        self.second_spell: Final = weights["second_spell"][wait]  # its second-best caster's
        self.drain: Final = weights["drain"][wait]  # the MP that a Mind Drain would take

        # What it has
        self.stored_damage: Final = weights["stored_damage"][wait]  # the root of all `mp_damage`
        self.silenced_damage: Final = weights["silenced_damage"][wait]  # that sum, under Anti-Magic
        self.total_power: Final = weights["total_power"][wait]  # the root of all `power_share`
        self.power_times_hp: Final = weights["power_times_hp"][wait]  # that, times the root of HP
        self.total_magic: Final = weights["total_magic"][wait]  # the root of all `magic_share`
        self.hidden: Final = weights["hidden"][wait]  # a piece that cannot be targeted
        self.can_hide: Final = weights["can_hide"][wait]  # a Dark Mage with allies enough to hide
        self.inverse_count: Final = weights["inverse_count"][wait]  # one over its number of pieces
