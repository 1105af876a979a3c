"""Where the pieces start: round a ring that the seed turns, or as a diagram shows."""

import math
import re
from typing import NamedTuple

from battleboardz.core.dice import Dice
from battleboardz.core.errors import InputError
from battleboardz.games.battlefield.board import NOBODY, Board
from battleboardz.games.battlefield.numbers import MOST_SEATS
from battleboardz.games.battlefield.paths import FAR, nearest_empty
from battleboardz.games.battlefield.pieces import CASTLE, LETTERS, Piece

MOST_SIDE = 256
RING_PERCENT = (55, 80)  # of the way from the centre to the nearest edge
BEARINGS = 3600
CELL = re.compile(r"[PKCpkc][0-9]?|\S")


class Start(NamedTuple):
    """A start is one piece of a layout: the code of its kind, its seat and its square."""

    code: int
    owner: int
    x: int
    y: int


class Layout(NamedTuple):
    """A layout is a board that was read from a diagram: its size, its land and its pieces."""

    width: int
    height: int
    land: bytes
    starts: list[Start]

    @property
    def seats(self) -> int:
        """The layout needs this many seats, to include the highest that it names."""
        owners = {start.owner for start in self.starts} | set(self.land) - {NOBODY}
        return max(owners) + 1


def place(board: Board, start: Start, strengths: list[int]) -> None:
    """Add a piece on its square or, if that is taken, on the nearest empty one."""
    code, owner, x, y = start
    if not board.is_empty(x, y):
        x, y = nearest_empty(board, x, y, FAR)
    board.add(Piece(board.next_id, code, owner, x, y, strengths[code], since=int(code == CASTLE)))


def ring(width: int, height: int, players: int, dice: Dice) -> list[Start]:
    """Return a castle for each seat, evenly spaced round a ring."""
    radius = (min(width, height) - 1) / 2 * dice.roll(*RING_PERCENT) / 100
    # The half keeps every bearing off the angles whose sines are round numbers. There a last
    # digit, on which platforms differ, would decide the rounding.
    first = (dice.roll(1, BEARINGS) - 0.5) / BEARINGS
    angles = [math.tau * (first + seat / players) for seat in range(players)]
    return [
        Start(
            CASTLE,
            seat,
            round((width - 1) / 2 + radius * math.cos(angle)),
            round((height - 1) / 2 + radius * math.sin(angle)),
        )
        for seat, angle in enumerate(angles)
    ]


def rows_of(diagram: str) -> list[list[str]]:
    return [cells for line in re.split(r"[/\n]", diagram) if (cells := CELL.findall(line))]


def read(diagram: str) -> Layout:
    """Read a diagram. Its pieces come in reading order."""
    rows = rows_of(diagram)
    if not rows or max(len(rows), len(rows[0])) > MOST_SIDE:
        raise InputError(f"A layout has from 1 to {MOST_SIDE} rows and columns.")
    width, height = len(rows[0]), len(rows)
    land, starts = bytearray([NOBODY]) * (width * height), []
    for y, row in enumerate(rows):
        if len(row) != width:
            hint = " A letter and a digit are one piece, unless a space parts them."
            joined = any(len(cell) > 1 for cell in rows[0] + row)
            raise InputError(
                f"The layout's row {y} has {len(row)} squares, but row 0 has {width}."
                + (hint if joined else "")
            )
        for x, cell in enumerate(row):
            if re.fullmatch(rf"[0-{MOST_SEATS - 1}]", cell):
                land[x * height + y] = int(cell)
            elif re.fullmatch(rf"[PKCpkc][0-{MOST_SEATS - 1}]?", cell):
                owner = int(cell[1:] or cell.islower())
                starts.append(Start(LETTERS.index(cell[0].upper()), owner, x, y))
            elif cell != ".":
                raise InputError(
                    f"The layout has {cell!r} at ({x}, {y}). Use '.' for nobody's land, a seat "
                    f"from 0 to {MOST_SEATS - 1} for its land, and P, K or C with a seat (K2) for "
                    "a piece; without one, upper case is seat 0 and lower case is seat 1."
                )
    if not starts:
        raise InputError("The layout has no piece.")
    return Layout(width, height, bytes(land), starts)
