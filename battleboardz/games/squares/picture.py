"""How Battle Squares is drawn: the track winds down the board, to and fro."""

import functools
import math
from collections import Counter
from collections.abc import Iterator, Sequence

from battleboardz.core.events import FullEvent
from battleboardz.core.picture import (
    Area,
    Arrow,
    Card,
    Line,
    Mark,
    Picture,
    Point,
    Shape,
    Side,
    Text,
    Token,
)
from battleboardz.games.squares import cards, words
from battleboardz.games.squares.actions import Fight
from battleboardz.games.squares.board import Board
from battleboardz.games.squares.racers import Racer
from battleboardz.games.squares.state import State

ROW = 1.32  # from one row to the next, which leaves room for the saves' flags
MARGIN = 0.7
SHIELD = "M12 3l7 2.5V12q0 6-7 9q-7-3-7-9V5.5z"
BOLT = "M14 2L5 14h6l-1 8 9-12h-6z"
SWORDS = (
    "M3 3l3 .5L18 16l-2 2L3.5 6zM21 3l-3 .5L6 16l2 2L20.5 6zM14 20l6-6M4 14l6 6M17 17l4 4M7 17l-4 4"
)
CROWN = "M4 18L2 7l6 5 4-9 4 9 6-5-2 11z"
HOUSE = "M12 3l9 9h-3v9H6v-9H3z"
FLAG = "M6 2v20M6 3l14 5.5L6 14z"
TILES = {
    "spawn": Area(0, 0, tone="green", icon=HOUSE, title="Spawn"),
    "yellow": Area(0, 0, tone="pale", title="Nothing happens"),
    "red": Area(0, 0, tone="red", icon=SHIELD, title="Draw equipment"),
    "blue": Area(0, 0, tone="blue", icon=BOLT, title="Draw an effect"),
    "battle": Area(0, 0, tone="ink", icon=SWORDS, title="Battle square"),
    "end": Area(0, 0, tone="gold", icon=CROWN, title="The end"),
}
SAVE = Token(0, 0, 0, "grey", icon=FLAG, size=0.42, rounding=0.4)
LEGEND: list[tuple[Area | Token | Mark, str]] = [
    *[(tile, tile.title) for colour, tile in TILES.items() if colour != "yellow"],
    (SAVE, "Save"),
]
# Each face of the die, as pips on a grid of three by three in reading order.
PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}


def draw(state: State, played: Sequence[FullEvent]) -> Picture:
    places, track = _track(state.board)
    shapes = track.copy()
    for racer in state.racers:
        shapes += _racer(racer, state, places)
    shapes += _events(played, places)
    width, height = (max(axis) + MARGIN for axis in zip(*places, strict=True))
    return Picture(
        width, height, shapes, sides=[*map(_side, state.racers)], legend=LEGEND, measure="Tile"
    )


@functools.lru_cache(maxsize=4)
def _track(board: Board) -> tuple[list[Point], list[Shape]]:
    columns = math.ceil(math.sqrt(len(board.colours) * 2.1))
    places: list[Point] = []
    shapes: list[Shape] = []
    for tile, colour in enumerate(board.colours):
        row, column = divmod(tile, columns)
        x, y = MARGIN + (columns - 1 - column if row % 2 else column), 1 + row * ROW
        places.append((x, y))
        title = f"Tile {tile}: {TILES[colour].title.lower()}"
        shapes.append(
            TILES[colour]._replace(x=x, y=y, width=0.9, height=0.9, rounding=0.25, title=title)
        )
        shapes.append(Text(x - 0.25, y - 0.32, str(tile), 0.19))
    return places, [Line(tuple(places), 0.3), *shapes]


def _racer(racer: Racer, state: State, places: list[Point]) -> Iterator[Token]:
    """Return a racer's token. Racers that share a tile stand in a ring."""
    if racer.out:
        return
    seat, seats = racer.seat, state.players
    crowd = [other.seat for other in state.racers if other.tile == racer.tile and not other.out]
    angle = math.tau * crowd.index(seat) / len(crowd)
    radius, size = (0.0, 0.85) if len(crowd) == 1 else (0.18 + 0.03 * len(crowd), 0.6)
    x, y = places[racer.tile]
    x, y = x - radius * math.cos(angle), y - radius * math.sin(angle) + 0.06
    yield Token(x, y, seat, seat, str(seat), size=size, title=f"Seat {seat}, on tile {racer.tile}")
    for tile in racer.saves:
        x, y = places[tile]
        x += (seat - (seats - 1) / 2) * min(0.32, 0.9 / seats)
        title = f"A save of seat {seat}, on tile {tile}"
        yield SAVE._replace(x=x, y=y + 0.55, key=f"{seat} {tile}", tone=seat, title=title)


def _events(played: Sequence[FullEvent], places: list[Point]) -> Iterator[Shape]:
    for event in played:
        details = event.seen_by(None).details
        if "die" in details:
            x, y = places[details["tile"]]
            pips = [divmod(int(pip), 3) for pip in PIPS[details["die"]]]
            icon = "".join(f"M{10 * c - 1} {2 + 10 * r}a3 3 0 1 0 0-.1z" for r, c in pips)
            yield Area(x, y - 0.66, 0.5, 0.5, "ink", 0.35, icon=icon)
        if "winner" in details:
            yield Arrow(places[details["square"]], details["loser"], "red", "beaten", dashed=True)
        elif isinstance(event.action, Fight):
            yield Arrow(event.seat, event.action.seat, "red", "attacks")


def _side(racer: Racer) -> Side:
    if racer.out:
        return Side({"Out": "by forfeit"})
    facts = {"Bonus": f"+{racer.bonus}", "Saves": len(racer.saves)}
    if racer._hidden():
        return Side({**facts, "Equipment": racer.equipment_count, "Effects": racer.effect_count})
    return Side(facts, [_card(card, count) for card, count in Counter(racer._cards).items()])


def _card(card: cards.Card, count: int) -> Card:
    title = card.name.replace("_", " ") + (f" ×{count}" if count > 1 else "")
    return Card(title, words.legend(card), "red" if isinstance(card, cards.Equipment) else "blue")
