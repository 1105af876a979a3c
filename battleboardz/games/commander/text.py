"""The table as text: a map with a column for each inch and a row for every two, and a roll call."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from typing import TYPE_CHECKING

from battleboardz.games.commander.geometry import Disc, Point, point_text
from battleboardz.games.commander.numbers import HEIGHT, WIDTH
from battleboardz.games.commander.pieces import Piece

if TYPE_CHECKING:
    from battleboardz.games.commander.state import State

COLUMNS, ROWS = int(WIDTH), int(HEIGHT) // 2
NEUTRALS = {"rock": "^", "house": "#"}
KEY = "Capitals: seat 0. Small letters: seat 1. $ resource spot, ^ rock, # house, & other neutral"
COMPASS = {(1, 0): "E", (1, 1): "SE", (0, 1): "S", (-1, 1): "SW"}
COMPASS |= {(-1, 0): "W", (-1, -1): "NW", (0, -1): "N", (1, -1): "NE"}


def board(state: State) -> str:
    cells = [[" " if x % 6 else "." for x in range(COLUMNS)] for _ in range(ROWS)]
    for spot in state.spots:
        _paint(cells, spot, "$")
    for piece in sorted(state.obstacles + state.pieces, key=lambda piece: -piece.radius):
        if piece.inside is None:
            _paint(cells, piece, _letter(piece))
    lines = [_headline(state), "    " + "".join(f"{x:<6}" for x in range(0, COLUMNS, 6)).rstrip()]
    lines += [f"{2 * y:>2} |{''.join(row)}|" for y, row in enumerate(cells)]
    spots = [point_text(spot.pos) + f"(+{spot.bonus})" * bool(spot.bonus) for spot in state.spots]
    lines += [KEY, *_wrapped("Spots", spots), *_wrapped("Neutral", _entries(state, state.neutrals))]
    for seat in range(2):
        lines += _side(state, seat)
    return "\n".join(lines)


def _headline(state: State) -> str:
    asked = {
        "setup": ", to set up",
        "auction": f", to bid more than {state.bid} R for the mercenaries or pass",
        "placing": f", to place for {state.placing}",
    }
    headline = state._bbz_headline().replace("Turn", "Round", 1)
    return headline if state.over else headline + asked.get(state.phase, "")


def _letter(piece: Piece) -> str:
    if piece.owner < 0:
        return NEUTRALS.get(piece.kind, "&")
    return piece.stats._letter.lower() if piece.owner else piece.stats._letter.upper()


def _paint(cells: list[list[str]], disc: Disc, mark: str) -> None:
    x, y = min(int(disc._x), COLUMNS - 1), min(int(disc._y / 2), ROWS - 1)
    cells[y][x] = mark
    if disc.radius >= 1:
        for row in range(max(y - 1, 0), min(y + 2, ROWS)):
            for column in range(max(x - 2, 0), min(x + 3, COLUMNS)):
                if disc._gap_at(column + 0.5, 2.0 * row + 1, 0.0) < 0:
                    cells[row][column] = mark


def _side(state: State, seat: int) -> list[str]:
    card = {None: "no card", "?": "a hidden card"}.get(state.cards[seat], state.cards[seat])
    played = "".join(f", played {name}" for player, name in state.played if player == seat)
    lines = [
        f"Seat {seat}: {state.stashes[seat]} R, {state.incomes[seat]} a turn, worth "
        f"{state.scores[seat]:g}, base spot {point_text(state.bases[seat])}, {card}{played}"
    ]
    by_kind: dict[str, list[Piece]] = defaultdict(list)
    for piece in state._table.army(seat):
        by_kind[f"  {_letter(piece)} {piece.kind}"].append(piece)
    for heading, pieces in by_kind.items():
        lines += _wrapped(heading, _entries(state, pieces))
    return lines


def _entries(state: State, pieces: list[Piece]) -> list[str]:
    """A star marks a piece that has had its action."""
    entries = []
    for piece in pieces:
        name = str(piece) if piece.owner < 0 else f"#{piece.id}"
        where = point_text(piece.pos) if piece.inside is None else f"in #{piece.inside}"
        notes = "; ".join(details(state, piece))
        aimed = piece._is_factory() or (piece.shots and not piece.stats.turret)
        facing = f" {compass(piece.facing)}" if aimed and piece.inside is None else ""
        star = "*" * state.has_acted(piece)
        entries.append(f"{name}{star} {where}{facing}{f' ({notes})' * bool(notes)}")
    return entries


def details(state: State, piece: Piece) -> list[str]:
    """All that sets the piece apart from a new one of its kind."""
    notes = {
        "damaged": piece.damaged,
        f"{piece.paid} of {piece.stats.cost} R built": not piece.finished,
        "in the hangar": piece.in_hangar,
        f"{len(piece.cargo)} inside": piece.cargo,
        f"{len(piece.shots)} shots": piece.shots != piece.stats.shots,
        "the bomb": piece.id == state._hands.bomb,
        f"modules {', '.join(piece.modules)}": piece.modules,
        f"queue {', '.join(piece.queue)}": piece.queue,
        f"{piece.paid} R paid": piece.queue and piece.paid,
    }
    return [note for note, holds in notes.items() if holds]


def compass(facing: Point) -> str:
    x, y = ((part > 0.3827) - (part < -0.3827) for part in facing)  # the sine of 22.5 degrees
    return COMPASS[x, y]


def _wrapped(heading: str, entries: list[str]) -> list[str]:
    # A tilde keeps one entry's words on one line.
    line = "  ".join(entry.replace(" ", "~") for entry in entries)
    lines = textwrap.wrap(line, 100, initial_indent=f"{heading}: ", subsequent_indent="      ")
    return [one.replace("~", " ") for one in lines]
