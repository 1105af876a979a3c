# compiled
"""The cards, and which of two wins a battle. One object stands for all copies of a card."""

from __future__ import annotations

from typing import Final, Literal

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Unchecked, freeze

Special = Literal["win", "win_if_attack_below", "win_if_behind"]
EffectKind = Literal["move", "delete_save", "plant_save", "leap"]

# The two piles
EQUIPMENT: Final = 0
EFFECTS: Final = 1
PILES: Final = ("equipment", "effects")


@mypyc_attr(acyclic=True)
class Card:
    """One card stands for all `count` copies of it. `id` is its index in `game.cards`."""

    def __init__(self, id: int, name: str, count: int, pile: int) -> None:
        self.id: Final = id
        self.name: Final = name
        self.count: Final = count
        self._pile: Final = pile

    def _arguments(self) -> tuple[object, ...]:
        return self.id, self.name, self.count

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Card) or other.id != self.id:
            return False
        return other is self or other._arguments() == self._arguments()

    def __hash__(self) -> int:
        return self.id

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), self._arguments()

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<{self.name}>"


@mypyc_attr(acyclic=True)
class Equipment(Card):
    """Equipment is a card for battles. `limit` belongs to the special `win_if_attack_below`."""

    def __init__(
        self,
        id: int,
        name: str,
        count: int,
        attack: int,
        defence: int,
        special: Special | None = None,
        limit: int = 0,
    ) -> None:
        super().__init__(id, name, count, EQUIPMENT)
        self.attack: Final = attack
        self.defence: Final = defence
        self.special: Final = special
        self.limit: Final = limit
        self._always: Final = special == "win"
        self._from_behind: Final = special == "win_if_behind"

    def beats(self, defence: Equipment | None, behind: Unchecked[bool] = False) -> bool:
        """Whether an attack with this card beats that defence, or a defender who has none.

        `behind` is whether the defender stands behind the attacker.
        """
        other = BARE_HANDS if defence is None else defence
        if self._always or other._always:
            return not other._always
        if self.attack < other.limit or (other._from_behind and bool(behind)):
            return False
        return other.attack < self.limit or self.attack > other.defence

    def _arguments(self) -> tuple[object, ...]:
        return self.id, self.name, self.count, self.attack, self.defence, self.special, self.limit

    def __repr__(self) -> str:
        special = "" if self.special is None else f" {self.special}"
        return f"<{self.name} {self.attack}/{self.defence}{special}>"


@mypyc_attr(acyclic=True)
class Effect(Card):
    """An effect is a card for its holder's turn. A `move` has `steps`, negative for back."""

    def __init__(self, id: int, name: str, count: int, kind: EffectKind, steps: int = 0) -> None:
        super().__init__(id, name, count, EFFECTS)
        self.kind: Final = kind
        self.steps: Final = steps

    def _arguments(self) -> tuple[object, ...]:
        return self.id, self.name, self.count, self.kind, self.steps


freeze(Equipment, Effect)
BARE_HANDS: Final = Equipment(-1, "no card", 0, 0, 0)
