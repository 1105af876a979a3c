"""BattleBoardz's options, and how a game of it is set up."""

import copy
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar

from battleboardz.core.dice import Dice
from battleboardz.core.game import Game, Option
from battleboardz.games.boardz import layouts, numbers, packing, picture, positions
from battleboardz.games.boardz.actions import Defend
from battleboardz.games.boardz.pieces import Piece
from battleboardz.games.boardz.state import State

if TYPE_CHECKING:
    from battleboardz.core.luck import LuckMeter


class BattleBoardz(Game):
    """Two sides of archers, mages and fighters, one piece acting each turn."""

    id = "boardz"
    state_class = State
    _picture = staticmethod(picture.draw)
    _bbz_position = classmethod(positions.from_diagram)
    _bbz_packing: ClassVar[Any] = packing

    stats = MappingProxyType(numbers.CLASSES)
    """Each class's numbers, by kind."""
    spells = MappingProxyType(numbers.SPELLS)
    """Each spell's numbers, by name."""

    mode = Option("normal", "In king mode, a side loses with its King", choices=("normal", "king"))
    size = Option("small", "8x8, 10x10 or 12x12, with more pieces", choices=(*layouts.TEMPLATES,))
    shuffle = Option(False, "Shuffle the pieces by the seed, alike for both sides")
    layout = Option("", "A board as text, in place of size: 'AW../..wa'")
    max_turns = Option(500, "The game is a draw after this turn", low=1, high=1_000_000)

    def new(self, seed: int = 0) -> State:
        state: State = super().new(seed)
        return state

    def _bbz_encoder(self) -> Any:
        from battleboardz.games.boardz.learning import BoardzEncoder

        return BoardzEncoder(self)

    def _prepare(self) -> None:
        kings = self.mode == "king"
        board = self.layout or layouts.template(self.size, kings)
        self._width, self._height, self._starts = layouts.read(board, kings)
        self._army = _pieces(self._starts)

    def _bbz_luck_meter(self, seed: int) -> "LuckMeter":
        from battleboardz.games.boardz.luck import BlowMeter

        has_our_rules = self.state_class is State
        return BlowMeter(self, seed) if has_our_rules else super()._bbz_luck_meter(seed)

    def _starting_pieces(self, dice: Dice) -> list[Piece]:
        """Return the pieces of a new game. Their ids follow reading order."""
        if not self.shuffle:
            return self._army.copy()
        starts = self._starts.copy()
        for seat, direction in enumerate((1, -1)):
            places = [i for i, start in enumerate(starts) if start.owner == seat][::direction]
            classes = [starts[place].stats for place in places]
            copy.copy(dice).shuffle(classes)
            for place, stats in zip(places, classes, strict=True):
                starts[place] = starts[place]._replace(stats=stats)
        return _pieces(starts)

    @staticmethod
    def _bbz_passes(action: Any) -> bool:
        return isinstance(action, Defend) and action.turns == 1


def _pieces(starts: list[layouts.Start]) -> list[Piece]:
    return [
        Piece(number, stats, owner, x, y, stats.max_hp, stats.max_mp)
        for number, (stats, owner, x, y) in enumerate(starts)
    ]
