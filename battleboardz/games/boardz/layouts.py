"""Boards as text: the three templates, and reading a layout."""

import re
from typing import NamedTuple

from battleboardz.core.errors import InputError
from battleboardz.games.boardz.notation import BY_LETTER
from battleboardz.games.boardz.numbers import KING, MOST_PIECES, MOST_SIDE, Stats

# Seat 0's two home rows on a square board. Seat 1's are the same under a half turn.
TEMPLATES = {
    "small": ("..AMKD..", "..NWW..."),
    "medium": ("..AMKDA...", "..NWWWN..."),
    "large": ("..AMDKAMDA..", "...NWWWWN..."),
}


class Start(NamedTuple):
    """A start is one piece of a layout: its class, its seat and its square."""

    stats: Stats
    owner: int
    x: int
    y: int


def template(size: str, with_kings: bool) -> str:
    home = [row if with_kings else row.replace("K", ".") for row in TEMPLATES[size]]
    away = [row[::-1].lower() for row in reversed(home)]
    side = len(home[0])
    return "/".join([*home, *["." * side] * (side - 2 * len(home)), *away])


def rows_of(layout: str) -> list[str]:
    """Return the layout's rows, without spaces or blank rows."""
    return [row for line in re.split(r"[/\n]", layout) if (row := "".join(line.split()))]


def read(layout: str, king_mode: bool) -> tuple[int, int, list[Start]]:
    """Return the width, the height, and the pieces in reading order."""
    rows = rows_of(layout)
    if not rows or max(len(rows), len(rows[0])) > MOST_SIDE:
        raise InputError(f"A layout has from 1 to {MOST_SIDE} rows and columns.")
    starts = []
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(
                f"The layout's row {y} has {len(row)} squares, but row 0 has {len(rows[0])}."
            )
        for x, letter in enumerate(row):
            if letter.isascii() and letter.upper() in BY_LETTER:
                starts.append(Start(BY_LETTER[letter.upper()], int(letter.islower()), x, y))
            elif letter != ".":
                raise InputError(
                    f"The layout has {letter!r} at ({x}, {y}). Use '.' for an empty square, "
                    f"{' '.join(BY_LETTER)} for seat 0's pieces, and lower case for seat 1's."
                )
    if len(starts) > MOST_PIECES:
        raise InputError(f"A layout has at most {MOST_PIECES} pieces, not {len(starts)}.")
    for seat, case in enumerate(("upper", "lower")):
        side = [start.stats for start in starts if start.owner == seat]
        if not side:
            raise InputError(f"The layout has no piece for seat {seat} ({case} case).")
        if king_mode and side.count(KING) != 1:
            raise InputError(
                f"A king mode layout needs one King a side: seat {seat} has {side.count(KING)}."
            )
    return len(rows[0]), len(rows), starts
