"""Battle Squares's options, and the tables that its states share."""

from typing import Any

from battleboardz.core.checks import wrong_value
from battleboardz.core.errors import InputError, unknown
from battleboardz.core.game import Game, Option
from battleboardz.games.squares import decks, picture, positions
from battleboardz.games.squares.board import COLOURS, STANDARD, Board
from battleboardz.games.squares.state import State

MOST_TILES = 10_000
LEGEND = ", ".join(f"{letter} {colour}" for letter, colour in COLOURS.items())


def _read_board(value: Any) -> str:
    """Return the board's letters in upper case, without spaces and slashes. A dot is yellow."""
    if not isinstance(value, str):
        raise wrong_value("The option board", f"text ({LEGEND})", value)
    letters = "".join(value.replace("/", " ").split()).upper().replace(".", "Y")
    if len(letters) > MOST_TILES:
        raise InputError(f"The option board has more than the limit of {MOST_TILES:,} tiles.")
    for tile, letter in enumerate(letters):
        if letter not in COLOURS:
            raise InputError(f"The option board has {letter!r} at tile {tile}. Use: {LEGEND}.")
    if letters[:1] != "S" or letters[-1:] != "E" or set(letters[1:-1]) & {"S", "E"}:
        raise InputError("The option board must have one S, as its first tile, and one E, last.")
    return letters


class BattleSquares(Game):
    """A race with dice, saves, and battles fought with hidden cards."""

    id = "squares"
    title = "Battle Squares"
    state_class = State
    _picture = staticmethod(picture.draw)
    _bbz_position = classmethod(positions.from_diagram)

    players = Option(2, "The number of seats", low=2, high=6)
    board = Option(STANDARD, f"A letter for each tile: {LEGEND}", read=_read_board)
    deck: Option[Any] = Option(decks.STANDARD, "A TOML file of cards", read=decks.read)
    stop_at_battles = Option(False, "A roll ends on a battle square reached for the first time")
    max_rounds = Option(500, "After this round all rank by tile", low=1, high=1_000_000)

    def new(self, seed: int = 0) -> State:
        state: State = super().new(seed)
        return state

    def card(self, name: str) -> Any:
        """Return the `Equipment` or `Effect` of that name."""
        card = self._by_name.get(name) or self._by_name.get(decks.one_word(str(name)))
        if card is None:
            raise unknown("card", name, self._by_name)
        return card

    @staticmethod
    def _bbz_whose_turn(state: Any) -> int:
        seat: int = state.active
        return seat

    def _bbz_encoder(self) -> Any:
        from battleboardz.games.squares.learning import SquaresEncoder

        return SquaresEncoder(self)

    def _prepare(self) -> None:
        self._track = Board(self.board)
        self._cards = decks.cards(self.deck)
        self._pile_starts = [0, len(self.deck["equipment"]), len(self._cards)]
        self._by_name = {card.name: card for card in self._cards}
        self.cards: tuple[Any, ...] = tuple(self._cards)
