# compiled
"""Every number in the rules: the six classes, the 18 spells, the statuses and the reaches."""

from typing import Any, Final, Literal, get_args

from battleboardz.core.build import Small, freeze

Kind = Literal["archer", "mage", "dark_mage", "warrior", "knight", "king"]
Status = Literal["double_dmg", "focus_energy", "protect", "anti_magic", "confuse", "poison"]
Spell = Literal[
    "magic_arrow", "poison_arrow",
    "heal_target", "heal", "fireball", "cleanse", "protect", "double_dmg", "lightning",
    "earthquake",
    "focus_energy", "x_fer_energy", "life_leech", "black_box", "anti_magic", "confuse",
    "telekinesis", "mind_drain",
]  # fmt: skip

# A piece keeps its statuses as bits, in the order of `Status`.
STATUSES: Final[tuple[Status, ...]] = get_args(Status)
DOUBLED: Final = 1
FOCUSED: Final = 2
PROTECTED: Final = 4
SILENCED: Final = 8
CONFUSED: Final = 16
POISONED: Final = 32
JUST_POISONED: Final = 64  # lasts only until the turn's end, when it is still too soon to bite
HARMFUL: Final = SILENCED | CONFUSED | POISONED

MOST_SIDE: Final = 64
MOST_PIECES: Final = 200

CONFUSED_HIT: Final = 40
POISON_BITE: Final = 1
DEFEND_TURNS: Final = [1, 3, 5, 7, 9]
COUNTDOWN_TURNS: Final = 30
PIECES_TO_VANISH: Final = 3  # Focus Energy hides its caster only in a side of this many
QUAKE_DIVISOR: Final = 4
BOW_NEAREST: Final = 2
BOW_FARTHEST: Final = 5


class Step:
    """A step is the offset from a piece's square to one that it may move to."""

    def __init__(self, dx: Small, dy: Small) -> None:
        self.dx: Final = dx
        self.dy: Final = dy


def step_bit(dx: Small, dy: Small) -> Small:
    """Return the step's place, in reading order, in the 5 by 5 squares round a piece."""
    return 5 * dy + dx + 12


ADJACENT: Final = [Step(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]
STEPS: Final = {
    "foot": ADJACENT,
    "horse": [*ADJACENT, Step(0, -2), Step(-2, 0), Step(2, 0), Step(0, 2)],
    "teleport": [Step(dx, dy) for dy in range(-2, 3) for dx in range(-2, 3) if dx or dy],
}


# These are made once, for all actions to share.
SQUARES: Final[list[list[Any]]] = [[(x, y) for x in range(MOST_SIDE)] for y in range(MOST_SIDE)]
AMOUNTS: Final[list[Any]] = list(range(1, 101))
NUMERALS: Final = [str(number) for number in range(MOST_PIECES)]


def numeral(number: int) -> str:
    """Return `str(number)`, which is slow to make anew for each action of a game."""
    return NUMERALS[number] if 0 <= number < MOST_PIECES else str(number)


# Whom a spell may be aimed at.
NOBODY: Final = 0
ENEMY: Final = 1
ALLY: Final = 2
OTHER: Final = 3
ANYONE: Final = 4


class SpellStats:
    """This holds a spell's `cost` in MP (for each unit, if it has an amount) and its strength.

    `low` to `high` is the damage that it rolls, the HP that it heals, or the turns that it lasts.
    """

    def __init__(self, name: Spell, cost: int, aim: Small, low: int = 0, high: int = 0) -> None:
        self.name: Final = name
        self.cost: Final = cost
        self.low: Final = low
        self.high: Final = max(low, high)
        self._aim: Final = aim
        self._index: Final[Small] = get_args(Spell).index(name)
        self._placed: Final = name in ("black_box", "telekinesis")
        self._measured: Final = name in ("black_box", "life_leech")

    def __reduce__(self) -> tuple[object, ...]:
        return spell_stats, (self.name,)

    def __repr__(self) -> str:
        return f"<{self.name}: cost={self.cost} low={self.low} high={self.high}>"


MAGIC_ARROW: Final = SpellStats("magic_arrow", 10, ENEMY)
POISON_ARROW: Final = SpellStats("poison_arrow", 20, ENEMY)

HEAL_TARGET: Final = SpellStats("heal_target", 1, ANYONE)
HEAL: Final = SpellStats("heal", 20, NOBODY, 50)
FIREBALL: Final = SpellStats("fireball", 20, ENEMY, 25, 50)
CLEANSE: Final = SpellStats("cleanse", 20, ANYONE, 5)
PROTECT: Final = SpellStats("protect", 25, NOBODY, 5)
DOUBLE_DMG: Final = SpellStats("double_dmg", 30, ALLY)
LIGHTNING: Final = SpellStats("lightning", 40, ENEMY, 25, 65)
EARTHQUAKE: Final = SpellStats("earthquake", 50, NOBODY)

FOCUS_ENERGY: Final = SpellStats("focus_energy", 0, NOBODY)
X_FER_ENERGY: Final = SpellStats("x_fer_energy", 1, OTHER)
LIFE_LEECH: Final = SpellStats("life_leech", 2, OTHER)
BLACK_BOX: Final = SpellStats("black_box", 5, NOBODY)
ANTI_MAGIC: Final = SpellStats("anti_magic", 20, NOBODY, 3)
CONFUSE: Final = SpellStats("confuse", 30, ENEMY)
TELEKINESIS: Final = SpellStats("telekinesis", 50, ANYONE)
MIND_DRAIN: Final = SpellStats("mind_drain", 1, ENEMY)

SPELLBOOKS: Final = {
    "archer": [MAGIC_ARROW, POISON_ARROW],
    "mage": [HEAL_TARGET, HEAL, FIREBALL, CLEANSE, PROTECT, DOUBLE_DMG, LIGHTNING, EARTHQUAKE],
    "dark_mage": [
        FOCUS_ENERGY, X_FER_ENERGY, LIFE_LEECH, BLACK_BOX, ANTI_MAGIC, CONFUSE, TELEKINESIS,
        MIND_DRAIN,
    ],
}  # fmt: skip
SPELLS: Final[dict[str, SpellStats]] = {
    spell.name: spell for book in SPELLBOOKS.values() for spell in book
}


class Stats:
    """This holds the numbers of a class of piece.

    Those named `defend_` apply while the piece defends, when its Def doubles too.
    """

    def __init__(
        self,
        kind: Kind,
        hp: int,
        mp: int,
        damage: tuple[int, int],
        defence: int,
        hit: int,
        block: int,
        move: str,
        weapon: str,
        bonus: tuple[int, int, int],
    ) -> None:
        self.kind: Final = kind
        self.max_hp: Final = hp
        self.max_mp: Final = mp
        self.min_damage: Final = damage[0]
        self.max_damage: Final = damage[1]
        self.defence: Final = defence
        self.hit: Final = hit
        self.block: Final = block
        self.move: Final = move
        self.weapon: Final = weapon
        self.attacks: Final = 2 if weapon == "sword" else 1
        self.defend_hp: Final = bonus[0]
        self.defend_mp: Final = bonus[1]
        self.defend_block: Final = bonus[2]
        self._spellbook: Final = SPELLBOOKS.get(kind, [])
        self.spells: Final[tuple[Spell, ...]] = tuple([spell.name for spell in self._spellbook])
        self._letter: Final = "N" if kind == "knight" else kind[0].upper()
        self._small_letter: Final = self._letter.lower()
        self._title: Final = kind.replace("_", " ").title()
        self._steps: Final = STEPS[move]
        self._step_bits: Final[Small] = sum([1 << step_bit(one.dx, one.dy) for one in STEPS[move]])
        self._index: Final[Small] = get_args(Kind).index(kind)

    def __reduce__(self) -> tuple[object, ...]:
        return class_stats, (self.kind,)

    def __repr__(self) -> str:
        return (
            f"<{self.kind}: max_hp={self.max_hp} max_mp={self.max_mp} "
            f"damage={self.min_damage}..{self.max_damage} defence={self.defence} hit={self.hit} "
            f"block={self.block} move={self.move} weapon={self.weapon}>"
        )


# HP, MP, damage, Def, % hit, % block, move, weapon, and the defend bonus in HP, MP and % block.
ARCHER: Final = Stats("archer", 90, 40, (15, 35), 1, 90, 0, "foot", "bow", (5, 5, 0))
MAGE: Final = Stats("mage", 80, 100, (1, 15), 0, 100, 0, "teleport", "staff", (5, 10, 0))
DARK_MAGE: Final = Stats("dark_mage", 80, 100, (1, 15), 0, 100, 0, "teleport", "staff", (5, 10, 0))
WARRIOR: Final = Stats("warrior", 100, 0, (10, 25), 2, 75, 20, "foot", "sword", (5, 0, 10))
KNIGHT: Final = Stats("knight", 120, 0, (20, 40), 5, 80, 10, "horse", "lance", (5, 0, 10))
KING: Final = Stats("king", 250, 0, (1, 50), 10, 60, 25, "foot", "scepter", (10, 0, 25))
CLASSES: Final[dict[str, Stats]] = {
    stats.kind: stats for stats in (ARCHER, MAGE, DARK_MAGE, WARRIOR, KNIGHT, KING)
}


def class_stats(kind: str) -> Stats:
    return CLASSES[kind]


def spell_stats(spell: str) -> SpellStats:
    return SPELLS[spell]


freeze(SpellStats, Stats)
