# compiled
"""Champion's judgement of a position: what each side has, and what it threatens.

The weights are in `weights.toml`. HP, MP and damage enter in hundreds.
"""

from __future__ import annotations

import math
from typing import Final

from battleboardz.games.boardz import BattleBoardz, Piece, State
from battleboardz.rulers.boardz.terrain import Range, code, range_of

KINDS: Final = list(BattleBoardz.stats)
LIGHTNING: Final = BattleBoardz.spells["lightning"]
LIGHTNING_COST: Final[int] = LIGHTNING.cost
LIGHTNING_LOW: Final = float(LIGHTNING.low)
LIGHTNING_HIGH: Final = float(LIGHTNING.high)
ARROW_COST: Final[int] = BattleBoardz.spells["magic_arrow"].cost
LEECH_COST: Final[int] = BattleBoardz.spells["life_leech"].cost
ARROW_LOW: Final = float(BattleBoardz.stats["archer"].min_damage)
ARROW_HIGH: Final = float(BattleBoardz.stats["archer"].max_damage)
CONFUSED_HIT: Final = 0.4
SUREST: Final = 0.98  # no estimate rivals a win


class Worth:
    """One class's weights."""

    def __init__(self, piece: Piece, state: State, weights: dict[str, list[float]]) -> None:
        column = KINDS.index(piece.kind)
        self.range: Final[Range] = range_of(piece.kind, state.width, state.height)
        self.is_archer: Final = piece.kind == "archer"
        self.is_mage: Final = piece.kind == "mage"
        self.is_dark_mage: Final = piece.kind == "dark_mage"
        self.fights: Final = piece.stats.weapon != "staff"
        self.alive: Final = weights["alive"][column]
        self.hp: Final = weights["hp"][column]
        self.root_hp: Final = weights["root_hp"][column]
        self.mp: Final = weights["mp"][column]
        self.root_mp: Final = weights["root_mp"][column]
        self.safe_mp: Final = weights["safe_mp"][column]
        self.coming_hp: Final = weights["coming_hp"][column]
        self.coming_mp: Final = weights["coming_mp"][column]
        self.busy: Final = weights["busy"][column]
        self.poisoned: Final = weights["poisoned"][column]
        self.doubled: Final = weights["doubled"][column]
        self.confused: Final = weights["confused"][column]
        self.power: Final = weights["power"][column]
        self.stored: Final = weights["stored"][column]
        self.might: Final = weights["might"][column]
        self.hunted: Final = weights["hunted"][column]
        self.frail: Final = weights["frail"][column]
        self.tender: Final = weights["tender"][column]
        self.bounty: Final = weights["bounty"][column]
        self.bounty_mp: Final = weights["bounty_mp"][column]


class Timing:
    """The weights that differ between the side to move (`wait` is 0) and the other (1)."""

    def __init__(self, wait: int, weights: dict[str, list[float]]) -> None:
        self.wait: Final = wait
        self.tempo: Final = weights["tempo"][wait]
        self.kill: Final = weights["kill"][wait]
        self.wound: Final = weights["wound"][wait]
        self.blow: Final = weights["blow"][wait]
        self.melee: Final = weights["melee"][wait]
        self.second_spell: Final = weights["second_spell"][wait]
        self.drain: Final = weights["drain"][wait]
        self.store: Final = weights["store"][wait]
        self.silence: Final = weights["silence"][wait]
        self.hidden: Final = weights["hidden"][wait]
        self.strength: Final = weights["strength"][wait]
        self.stamina: Final = weights["stamina"][wait]
        self.numbers: Final = weights["numbers"][wait]


class Magic:
    """The spells that a side could cast in its next turn. They reach the whole board."""

    def __init__(self) -> None:
        self.leech = 0.0
        self.lightning = False
        self.arrow = 0.0  # what its roll is multiplied by, if there is one
        self.drain = False
        self.best = 0.0
        self.second = 0.0

    def add(self, caster: Piece, worth: Worth, doubled: bool) -> None:
        damage = 0.0
        if worth.is_dark_mage:
            damage = float(caster.mp // LEECH_COST)
            self.leech = max(self.leech, damage)
            self.drain = True
        elif worth.is_mage and caster.mp >= LIGHTNING_COST:
            damage = (LIGHTNING_LOW + LIGHTNING_HIGH) / 2
            self.lightning = True
        elif worth.is_archer and caster.mp >= ARROW_COST:
            self.arrow = max(self.arrow, 2.0 if doubled else 1.0)
            damage = self.arrow * (ARROW_LOW + ARROW_HIGH) / 2
        self.second = max(self.second, min(self.best, damage))
        self.best = max(self.best, damage)

    def kill_chance(self, hp: float, defence: float) -> float:
        if self.leech >= hp:
            return 1.0
        chance = at_least(hp, LIGHTNING_LOW, LIGHTNING_HIGH) if self.lightning else 0.0
        if self.arrow:
            chance = max(chance, at_least((hp + defence) / self.arrow, ARROW_LOW, ARROW_HIGH))
        return chance


def at_least(wanted: float, low: float, high: float) -> float:
    """The chance of rolling that much."""
    return 0.0 if wanted > high else min(1.0, (high - wanted + 1.0) / (high - low + 1.0))


def boxed_apart(state: State, one: Piece, other: Piece) -> bool:
    centre = state.black_box
    return centre is not None and beside(one.pos, centre) != beside(other.pos, centre)


def beside(a: tuple[int, int], b: tuple[int, int]) -> bool:
    return abs(a[0] - b[0]) <= 1 and abs(a[1] - b[1]) <= 1


class Judge:
    """For the positions that can follow from one state."""

    def __init__(self, state: State, weights: dict[str, list[float]]) -> None:
        pieces = state.pieces
        by_kind = {piece.kind: piece for piece in pieces}
        worths = {kind: Worth(piece, state, weights) for kind, piece in by_kind.items()}
        self.worths: Final = [worths[pieces[0].kind]] * (pieces[-1].id + 1)
        for piece in pieces:
            self.worths[piece.id] = worths[piece.kind]
        self.moving: Final = Timing(0, weights)
        self.waiting: Final = Timing(1, weights)

    def value(self, state: State) -> float:
        """From -1 to 1, for the side to move, at the start of its turn."""
        movers: list[Piece] = []
        waiters: list[Piece] = []
        hp = 0
        for piece in state.pieces:
            hp += piece.hp
            (movers if piece.owner == state.to_move else waiters).append(piece)
        lead = self.side(state, movers, waiters, self.moving)
        lead -= self.side(state, waiters, movers, self.waiting)
        # The more HP are left, the more the dice can still change.
        lead /= math.sqrt(0.6 + hp / 100)
        countdown = state.countdown
        if countdown is not None:
            lead *= countdown / (countdown + 8)
        return SUREST * lead / math.sqrt(1.0 + lead * lead)

    def side(self, state: State, own: list[Piece], foes: list[Piece], timing: Timing) -> float:
        magic = Magic()
        fighters: list[Piece] = []
        silenced = state.anti_magic_turns > timing.wait
        total, health, power, store = timing.tempo, 0.0, 0.0, 0.0
        for piece in own:
            worth, stats, statuses = self.worths[piece.id], piece.stats, piece.statuses
            hp, mp = piece.hp / 100, piece.mp / 100
            root_hp = math.sqrt(hp)
            total += worth.alive + worth.hp * hp + worth.root_hp * root_hp
            health += hp
            power += worth.power * (0.5 + root_hp)
            if worth.fights:
                fighters.append(piece)
            if mp:
                total += (worth.mp + worth.safe_mp * root_hp) * mp + worth.root_mp * math.sqrt(mp)
                store += worth.stored * mp
                if not silenced and piece.defending <= timing.wait:
                    magic.add(piece, worth, bool(statuses) and "double_dmg" in statuses)
            if piece.defending:
                turns = int(piece.defending)
                total += worth.busy * (turns - timing.wait) / 10
                total += (
                    worth.coming_hp * min(stats.max_hp - piece.hp, turns * stats.defend_hp) / 100
                )
                total += (
                    worth.coming_mp * min(stats.max_mp - piece.mp, turns * stats.defend_mp) / 100
                )
            if statuses:
                total += worth.poisoned if "poison" in statuses else 0.0
                total += worth.doubled if "double_dmg" in statuses else 0.0
                total += worth.confused if "confuse" in statuses else 0.0
                total += timing.hidden if "focus_energy" in statuses else 0.0
        store = max(store, 0.0)
        total += timing.store * math.sqrt(store) + (timing.silence * store if silenced else 0.0)
        total += math.sqrt(max(power, 0.0)) * (timing.strength + timing.stamina * math.sqrt(health))
        total += timing.numbers / len(own) + timing.second_spell * magic.second / 100
        return total + self.threats(state, fighters, magic, store, foes, timing)

    def threats(
        self,
        state: State,
        fighters: list[Piece],
        magic: Magic,
        store: float,
        foes: list[Piece],
        timing: Timing,
    ) -> float:
        """A side acts once in a turn, so of its blows only the best counts."""
        total = kill = wound = melee = drain = 0.0
        walled = float(state.black_box_turns)
        for target in foes:
            worth, square, hp = self.worths[target.id], code(target.pos), float(target.hp)
            defence = float(target.stats.defence)
            damage, chance, nearest = magic.best, magic.kill_chance(hp, defence), 0.0
            for fighter in fighters:
                own = self.worths[fighter.id]
                offset = square - code(fighter.pos)
                close = own.range.closeness[offset]
                if walled and not own.range.hits[offset] and boxed_apart(state, fighter, target):
                    close = min(close, 4.0 / (4.0 + walled))
                nearest = max(nearest, close * own.might)
                if close == 1.0 and fighter.defending <= timing.wait:
                    mean, fatal = blow(fighter, target)
                    damage, chance, melee = max(damage, mean), max(chance, fatal), max(melee, mean)
            total += worth.hunted * nearest + worth.frail * store / (store + hp / 100)
            if not (worth.is_dark_mage and "focus_energy" in target.statuses):
                kill = max(kill, chance * (worth.bounty + worth.bounty_mp * target.mp / 100))
                wound = max(wound, worth.tender * damage / (damage + hp))
            if magic.drain and worth.is_mage:
                drain = max(drain, target.mp / 100)
        total += timing.kill * kill + timing.wound * wound + timing.drain * drain
        return total + (timing.blow * max(magic.best, melee) + timing.melee * melee) / 100


def blow(fighter: Piece, target: Piece) -> tuple[float, float]:
    """Roughly, the damage of a turn's attacks and their chance to kill."""
    stats, statuses = fighter.stats, fighter.statuses
    hit, times = stats.hit / 100, float(stats.attacks)
    if statuses:
        hit = CONFUSED_HIT if "confuse" in statuses else hit
        times += 1.0 if "double_dmg" in statuses else 0.0
    lands = hit * (100 - target.stats.block) / 100
    defence = float(target.stats.defence * stats.attacks)
    low, high = times * stats.min_damage - defence, times * stats.max_damage - defence
    return lands * max(low + high, 0.0) / 2, lands * at_least(float(target.hp), low, high)
