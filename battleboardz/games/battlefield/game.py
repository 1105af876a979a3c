"""Battlefield's options, and how a game of it is set up."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from battleboardz.core.checks import whole_number, wrong_value
from battleboardz.core.dice import Dice
from battleboardz.core.errors import InputError, unknown
from battleboardz.core.game import Game, Option
from battleboardz.core.plain import plain
from battleboardz.games.battlefield import layouts, picture, positions
from battleboardz.games.battlefield.board import MOST_IDS, NOBODY, Board, new_board
from battleboardz.games.battlefield.layouts import MOST_SIDE
from battleboardz.games.battlefield.numbers import BIRTHS, MOST, MOST_SEATS, POINTS, Numbers
from battleboardz.games.battlefield.pieces import CASTLE, KNIGHT, PEASANT
from battleboardz.games.battlefield.state import State

MOST_SUBJECTS = 500
MOST_ROUNDS = 10_000


def _read_births(value: Any) -> tuple[tuple[int, int], ...]:
    rows = plain(value)
    if not isinstance(rows, list) or any(type(row) is not list or len(row) != 2 for row in rows):
        wanted = "a list of [squares, rounds] pairs, such as [[125, 14], [250, 12]]"
        raise wrong_value("The option births", wanted, value)
    table: dict[int, int] = {}
    for least, rounds in rows:
        squares = whole_number("In the option births, squares", least, 0, MOST)
        if squares in table:
            raise InputError(f"The option births has two rows for {squares} squares.")
        table[squares] = whole_number("In the option births, rounds", rounds, 1, MOST)
    return tuple(sorted(table.items()))


def _read_points(value: Any) -> Mapping[str, int]:
    if not isinstance(value, Mapping):
        raise wrong_value("The option points", "a table such as {knight = 90}", value)
    for key in value:
        if key not in POINTS["captures"]:
            raise unknown("key of the option points", key, POINTS["captures"])
    return MappingProxyType(
        {
            key: whole_number(f"In the option points, {key}", value[key], 0, MOST)
            for key in sorted(value)
        }
    )


class Battlefield(Game):
    """Two to six rulers, each with a castle, knights that fight and peasants that win land."""

    state_class = State
    _picture = staticmethod(picture.draw)
    _bbz_position = classmethod(positions.from_diagram)
    default_games = 12
    _bbz_luck_pays = False

    players = Option(2, "The number of rulers", low=2, high=MOST_SEATS)
    width = Option(40, "Squares across the board", low=1, high=MOST_SIDE)
    height = Option(40, "Squares down the board", low=1, high=MOST_SIDE)
    rounds = Option(500, "The game ends after this round", low=1, high=MOST_ROUNDS)
    knights = Option(10, "Each ruler's knights at the start", low=0, high=MOST_SUBJECTS)
    peasants = Option(10, "Each ruler's peasants at the start", low=0, high=MOST_SUBJECTS)
    layout = Option("", "A board as text, in place of the size and the start: 'CKP../..pkc'")
    knight_strength = Option(100, "A new knight's strength", low=0, high=MOST)
    peasant_strength = Option(0, "A new peasant's strength", low=0, high=MOST)
    castle_strength = Option(1000, "A new or captured castle's strength", low=0, high=MOST)
    min_damage = Option(15, "The least that an attack takes", low=0, high=MOST)
    max_damage = Option(30, "The most that an attack takes", low=0, high=MOST)
    kill_bonus = Option(20, "The strength that a knight gains by a kill", low=0, high=MOST)
    births = Option[Sequence[tuple[int, int]]](
        BIRTHS, "Pairs: the squares owned, and the rounds between births", read=_read_births
    )
    birth_radius = Option(4, "How far from its castle a subject may appear", low=1, high=MOST_SIDE)
    scoring = Option("captures", "Which table of points counts", choices=tuple(POINTS))
    points = Option[Mapping[str, int]](
        {}, "Changes to that table: {knight = 90}", read=_read_points
    )

    worth: Mapping[str, int]
    """The table of points in force: that of `scoring`, with the changes in `points`."""

    def new(self, seed: int = 0) -> State:
        state: State = super().new(seed)
        return state

    def _bbz_encoder(self) -> Any:
        from battleboardz.games.battlefield.learning import BattlefieldEncoder

        return BattlefieldEncoder(self)

    def _prepare(self) -> None:
        if self.min_damage > self.max_damage:
            raise InputError(
                f"The option min_damage ({self.min_damage}) is above max_damage "
                f"({self.max_damage})."
            )
        self._layout = layouts.read(self.layout) if self.layout else None
        if self._layout is None:
            pieces, castles = self.players * (1 + self.knights + self.peasants), self.players
            if 2 * pieces > self.width * self.height:
                raise InputError(
                    f"{pieces} pieces need {2 * pieces} squares, but width times height is "
                    f"{self.width * self.height}. Enlarge the board, or lower knights and peasants."
                )
        else:
            seats, codes = self._layout.seats, [start.code for start in self._layout.starts]
            if seats > self.players:
                raise InputError(f"The layout names seat {seats - 1}: set players to {seats}.")
            pieces, castles = len(codes), codes.count(CASTLE)
            vars(self).update(width=self._layout.width, height=self._layout.height)
        births = max((self.rounds // period for _, period in self.births), default=0)
        if pieces + castles * births > MOST_IDS:
            raise InputError(
                f"A game makes at most {MOST_IDS:,} pieces, and this one could make "
                f"{pieces + castles * births:,}. Lower rounds, or slow the births."
            )
        self.worth = MappingProxyType({**POINTS[self.scoring], **self.points})
        self._numbers = Numbers(self)

    def _starting_board(self, dice: Dice) -> Board:
        """Return the board of a new game."""
        if self._layout is not None:
            land, starts = self._layout.land, self._layout.starts
        else:
            land = bytes([NOBODY]) * (self.width * self.height)
            castles = layouts.ring(self.width, self.height, self.players, dice)
            # One subject for each ruler in turn, so that neighbours share the room between them.
            codes = [CASTLE] + [KNIGHT] * self.knights + [PEASANT] * self.peasants
            starts = [castle._replace(code=code) for code in codes for castle in castles]
        board = new_board(self.width, self.height, land, [0] * self.players)
        for start in starts:
            layouts.place(board, start, self._numbers.strength)
        return board
