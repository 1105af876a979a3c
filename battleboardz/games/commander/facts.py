# compiled
"""What a state stores, and the plain facts that a bot reads from it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from battleboardz.core import state as core
from battleboardz.core.build import Unchecked
from battleboardz.core.convert import as_int
from battleboardz.games.commander import economy
from battleboardz.games.commander.actions import Where, as_piece
from battleboardz.games.commander.cards import Card
from battleboardz.games.commander.geometry import Point, as_point
from battleboardz.games.commander.hands import HIDDEN, Hands
from battleboardz.games.commander.numbers import HEIGHT, NEUTRAL, WIDTH
from battleboardz.games.commander.pieces import Piece, Spot
from battleboardz.games.commander.stats import Rules, Stats
from battleboardz.games.commander.table import Table

if TYPE_CHECKING:
    from battleboardz.games.commander.game import BattleCommander

Phase = Literal["setup", "orders", "auction", "placing"]


class Facts(core.State):
    """This base of `State` holds its fields, and the properties that read them."""

    game: Unchecked[BattleCommander]
    _rules: Rules
    _table: Table
    _hands: Hands
    _phase: Phase
    _active: int  # whose turn it is; `to_move` differs while a card asks the other seat
    _stashes: list[int]
    _mined: tuple[int, ...]  # the spots that units have worked in this turn
    _hit_count: int  # hits and captures so far, to tell whether any came between two moments

    # The pieces, in the order of their ids

    @property
    def pieces(self) -> list[Piece]:
        """Both sides' units and buildings, and the neutral ones."""
        return [piece for piece in self._table.pieces if piece and not piece._is_rock()]

    @property
    def mine(self) -> list[Piece]:
        return self._table.army(self._bbz_viewer())

    @property
    def enemies(self) -> list[Piece]:
        return self._table.army(1 - self._bbz_viewer())

    @property
    def neutrals(self) -> list[Piece]:
        return [piece for piece in self._table.army(NEUTRAL) if not piece._is_rock()]

    @property
    def obstacles(self) -> list[Piece]:
        return [piece for piece in self._table.army(NEUTRAL) if piece._is_rock()]

    def piece(self, id: Unchecked[int]) -> Piece | None:
        """Return the piece as it is now, or None once it is destroyed."""
        return self._table.find(as_int(id, "id"))

    def at(self, place: Unchecked[Where]) -> Piece | None:
        """Return the body that covers the point."""
        x, y = as_point(place, "place")
        return self._table.overlapping(x, y, 0.0)

    def has_acted(self, piece: Unchecked[Piece]) -> bool:
        return self._now(piece)._acted == self._tick()

    # The table, the stashes and the cards

    @property
    def width(self) -> float:
        return WIDTH

    @property
    def height(self) -> float:
        return HEIGHT

    @property
    def bases(self) -> list[Point]:
        """The base spots, by seat."""
        return self._table.bases.copy()

    @property
    def spots(self) -> list[Spot]:
        return self._table.spots.copy()

    @property
    def free_spots(self) -> list[Spot]:
        """The resource spots that have no building on them."""
        return self._table.free_spots()

    @property
    def phase(self) -> Phase:
        return self._phase

    @property
    def stash(self) -> int:
        return self._stashes[self._bbz_viewer()]

    @property
    def stashes(self) -> tuple[int, ...]:
        return tuple(self._stashes)

    @property
    def incomes(self) -> tuple[int, ...]:
        """What each seat will gain at the start of its turn, if its mines stay as they are."""
        return economy.income(self._table, 0), economy.income(self._table, 1)

    @property
    def scores(self) -> tuple[float, ...]:
        """What each seat's things are worth."""
        return tuple(self._scores())

    @property
    def kinds(self) -> dict[str, Stats]:
        """The units, buildings and modules of your race."""
        return self._rules.races[self._bbz_viewer()].kinds.copy()

    @property
    def card(self) -> Card | None:
        """Your battlecard."""
        card: Any = self._hands.held[self._bbz_viewer()]
        return card if card and card != HIDDEN else None

    @property
    def cards(self) -> tuple[str | None, ...]:
        """Each seat's card, with "?" for a hidden one and None for none."""
        return tuple([card or None for card in self._hands.held])

    @property
    def played(self) -> tuple[tuple[int, str], ...]:
        """The seat and the name of each card that has been played."""
        return self._hands.played

    @property
    def bid(self) -> int:
        """The bid to beat in an auction."""
        return self._hands.bid

    @property
    def placing(self) -> str | None:
        """The card whose units or spot `to_move` is asked to place."""
        return self._hands.placing or None

    @property
    def bomb(self) -> Piece | None:
        """The bomb car of your Mad mob."""
        return self._table.find(self._hands.bomb)

    def _tick(self) -> int:
        """Return a number above 0 that is different for each turn of each seat."""
        return 2 * self.turn + self._active

    def _now(self, snapshot: Any) -> Piece:
        piece = self._table.find(as_piece(snapshot, "piece")._id)
        if piece is None:
            raise ValueError(f"{snapshot} has been destroyed: state.piece({snapshot.id}) is None")
        return piece
