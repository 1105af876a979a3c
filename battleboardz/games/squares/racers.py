# compiled
"""A player in the race: an immutable snapshot, which copies of a state share until it changes."""

from __future__ import annotations

from typing import Any, Final

from mypy_extensions import mypyc_attr

from battleboardz.core.build import Unchecked, freeze
from battleboardz.core.convert import as_int
from battleboardz.games.squares.cards import EQUIPMENT, Card, Effect, Equipment


def inserted(items: tuple[Any, ...], index: int, item: object) -> tuple[Any, ...]:
    one: tuple[Any, ...] = (item,)
    return items + one if index == len(items) else items[:index] + one + items[index:]


@mypyc_attr(acyclic=True, free_list_len=1)
class Racer:
    """A racer is an immutable snapshot of one seat.

    `saves` ascend, `reached` is the furthest tile that it has been on, and `out` marks a forfeit.
    """

    def __init__(
        self,
        seat: int,
        tile: int = 0,
        bonus: int = 0,
        saves: tuple[int, ...] = (),
        reached: int = 0,
        out: bool = False,
        equipment_count: int = 0,
        effect_count: int = 0,
        cards: tuple[Card, ...] = (),
        known: tuple[Card, ...] = (),
    ) -> None:
        self.seat: Final = seat
        self.tile: Final = tile
        self.bonus: Final = bonus
        self.saves: Final = saves
        self.reached: Final = reached
        self.out: Final = out
        self.equipment_count: Final = equipment_count
        self.effect_count: Final = effect_count
        self._cards: Final = cards  # in the order of their ids; empty while they are hidden
        self._known: Final = known  # what an empty pile has shown it to be in the others' hands

    @property
    def equipment(self) -> list[Equipment]:
        """The racer's equipment cards. A view that hides them raises `LookupError`."""
        self._must_show(self.equipment_count)
        return [card for card in self._cards if isinstance(card, Equipment)]

    @property
    def effects(self) -> list[Effect]:
        """The racer's effect cards. A view that hides them raises `LookupError`."""
        self._must_show(self.effect_count)
        return [card for card in self._cards if isinstance(card, Effect)]

    def fallback(self, square: Unchecked[int]) -> int:
        """Return where a lost battle on that square sends it: its highest save below, or 0."""
        limit, tile = as_int(square, "square"), 0
        for save in self.saves:
            if save < limit:
                tile = save
        return tile

    def _must_show(self, count: int) -> None:
        if count and self._hidden():
            raise LookupError(
                f"this view hides the cards of seat {self.seat}: read equipment_count and "
                "effect_count, or deal the cards with state.sample()"
            )

    def _hidden(self) -> bool:
        return len(self._cards) < self.equipment_count + self.effect_count

    def _count(self, pile: int) -> int:
        return self.equipment_count if pile == EQUIPMENT else self.effect_count

    def _placed(self, tile: int, bonus: int, saves: tuple[int, ...]) -> Racer:
        return Racer(
            self.seat,
            tile,
            bonus,
            saves,
            max(self.reached, tile),
            self.out,
            self.equipment_count,
            self.effect_count,
            self._cards,
            self._known,
        )

    def _moved(self, tile: int) -> Racer:
        return self._placed(tile, self.bonus, self.saves)

    def _saving(self, tile: int) -> Racer:
        saves = self.saves
        index = len(saves)
        while index and saves[index - 1] > tile:
            index -= 1
        if index and saves[index - 1] == tile:
            return self
        return self._placed(self.tile, self.bonus, inserted(saves, index, tile))

    def _holding(
        self, cards: tuple[Card, ...], known: tuple[Card, ...], pile: int = 0, gain: int = 0
    ) -> Racer:
        """Return the racer with those cards showing, and `gain` more cards of that pile."""
        return Racer(
            self.seat,
            self.tile,
            self.bonus,
            self.saves,
            self.reached,
            self.out,
            self.equipment_count + (gain if pile == EQUIPMENT else 0),
            self.effect_count + (0 if pile == EQUIPMENT else gain),
            cards,
            known,
        )

    def _arguments(self) -> tuple[object, ...]:
        place = (self.seat, self.tile, self.bonus, self.saves, self.reached, self.out)
        return *place, self.equipment_count, self.effect_count, self._cards, self._known

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Racer) and other._arguments() == self._arguments()

    def __hash__(self) -> int:
        return hash(self._arguments())

    def __reduce__(self) -> tuple[object, ...]:
        return Racer, self._arguments()

    def __repr__(self) -> str:
        if self.out:
            return f"<seat {self.seat}, out>"
        return f"<seat {self.seat} at {self.tile} bonus={self.bonus} saves={self.saves}>"


freeze(Racer)
