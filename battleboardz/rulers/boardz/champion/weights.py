# compiled
"""What each number in `weights.toml` weighs. HP, MP and damage enter in hundreds."""

from __future__ import annotations

from typing import Final

from battleboardz.core.build import Small
from battleboardz.games.boardz import BattleBoardz, Kind, State
from battleboardz.rulers.boardz.champion.attack_range import Range, range_of

Weights = dict[str, list[float]]

KINDS: Final = list(BattleBoardz.stats)


class Worth:
    """One class's weights."""

    def __init__(self, kind: Kind, state: State, weights: Weights) -> None:
        self.range: Final[Range] = range_of(kind, state.width, state.height)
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
        self.busy: Final = weights["busy"][column]  # ten turns of defending
        self.poisoned: Final = weights["poisoned"][column]
        self.doubled: Final = weights["doubled"][column]
        self.confused: Final = weights["confused"][column]

        # Its share in the side's sums, whose returns diminish
        self.power: Final = weights["power"][column]
        self.sorcery: Final = weights["sorcery"][column]
        self.stored: Final = weights["stored"][column]  # the damage that its MP hold

        # As a hunter, and as prey
        self.might: Final = weights["might"][column]
        self.hunted: Final = weights["hunted"][column]  # the might of the closest hunter
        self.frail: Final = weights["frail"][column]  # the enemy's stored damage, beside its HP
        self.doomed: Final = weights["doomed"][column]  # the same, cubed
        self.tender: Final = weights["tender"][column]  # the enemy's next blow, beside its HP
        self.bounty: Final = weights["bounty"][column]  # the chance that this blow kills
        self.bounty_mp: Final = weights["bounty_mp"][column]  # the same, times its MP


class Timing:
    """The weights that differ between the side to move (`wait` is 0) and the other (1)."""

    def __init__(self, wait: Small, weights: Weights) -> None:
        self.wait: Final[Small] = wait
        self.tempo: Final = weights["tempo"][wait]

        # What the side can do in its next turn
        self.kill: Final = weights["kill"][wait]  # the highest `bounty`
        self.wound: Final = weights["wound"][wait]  # the highest `tender`
        self.blow: Final = weights["blow"][wait]  # the most damage, by any means
        self.melee: Final = weights["melee"][wait]  # the most by a weapon
        self.second_spell: Final = weights["second_spell"][wait]  # its second-best caster's
        self.drain: Final = weights["drain"][wait]  # the MP that a Mind Drain would take

        # What it has
        self.store: Final = weights["store"][wait]  # the root of the sum of `stored`
        self.silence: Final = weights["silence"][wait]  # that sum, under Anti-Magic
        self.strength: Final = weights["strength"][wait]  # the root of the sum of `power`
        self.stamina: Final = weights["stamina"][wait]  # the same, times the root of all its HP
        self.magic: Final = weights["magic"][wait]  # the root of the sum of `sorcery`
        self.hidden: Final = weights["hidden"][wait]  # a piece that cannot be targeted
        self.cover: Final = weights["cover"][wait]  # a Dark Mage with allies enough to hide
        self.numbers: Final = weights["numbers"][wait]  # one over the number of its pieces
