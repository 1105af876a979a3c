"""The state as JSON data and as a NumPy array."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from battleboardz.games.commander.cards import CARDS
from battleboardz.games.commander.hands import NONE
from battleboardz.games.commander.numbers import HEIGHT, WIDTH
from battleboardz.games.commander.pieces import Piece, Spot
from battleboardz.games.commander.races import SKILLS

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from battleboardz.games.commander.state import State

PHASES = ("setup", "orders", "auction", "placing")
ROWS, COLUMNS = 512, 36


def data(state: State) -> dict[str, Any]:
    hands = state._hands
    return {
        "width": WIDTH,
        "height": HEIGHT,
        "phase": state.phase,
        "active": state._active,
        "stashes": list(state.stashes),
        "incomes": list(state.incomes),
        "scores": list(state.scores),
        "bases": [list(base) for base in state.bases],
        "spots": [
            {"pos": list(spot.pos), "bonus": spot.bonus, "mined": spot.id in state._mined}
            for spot in state.spots
        ],
        "obstacles": [{"pos": list(rock.pos), "radius": rock.radius} for rock in state.obstacles],
        "pieces": [_piece(state, piece) for piece in state.pieces],
        "cards": list(state.cards),
        "played": [list(entry) for entry in state.played],
        "credit": state.credit,
        "bid": state.bid,
        "placing": state.placing,
        "bomb": None if hands.bomb == NONE else hands.bomb,
        "avenger": None if hands.avenger == NONE else hands.avenger,
    }


def _piece(state: State, piece: Piece) -> dict[str, Any]:
    entry = {
        "id": piece.id,
        "name": str(piece),
        "kind": piece.kind,
        "owner": piece.owner,
        "pos": list(piece.pos),
        "radius": piece.radius,
        "facing": list(piece.facing),
        "move": piece.stats.move,
        "defence": piece.defence,
        "shots": list(piece.shots),
        "range": piece.stats.range,
        "damaged": piece.damaged,
        "finished": piece.finished,
        "acted": state.has_acted(piece),
        "inside": piece.inside,
        "in_hangar": piece.in_hangar,
        "cargo": list(piece.cargo),
    }
    if piece.stats.building:
        entry["paid"], entry["streak"] = piece.paid, list(piece.streak)
        entry["modules"], entry["queue"] = list(piece.modules), list(piece.queue)
    return entry


def array(state: State) -> NDArray[np.float32]:
    """Return a row for the game, and one for each spot, rock and piece.

    Seat 1 sees the table turned round.
    """
    import numpy as np

    seat = state._bbz_viewer()
    things: list[Spot | Piece] = [*state.spots, *state.obstacles, *state.pieces]
    rows = [_overview(state, seat), *(_row(state, seat, thing) for thing in things[: ROWS - 1])]
    grid = np.zeros((ROWS, COLUMNS), dtype=np.float32)
    for index, row in enumerate(rows):
        grid[index, : len(row)] = row
    return grid


def _overview(state: State, seat: int) -> list[float]:
    return [
        state.turn / state.game.max_rounds,
        state.to_move == seat,
        *(state.phase == phase for phase in PHASES),
        *(pair[side] for pair in (state.stashes, state.incomes) for side in (seat, 1 - seat)),
        state.bid,
        state.cards[1 - seat] is not None,
        state.turn >= state.game.card_round,
        *(state.card == card for card in CARDS),
    ]


def _row(state: State, seat: int, thing: Spot | Piece) -> list[float]:
    sign = -1 if seat else 1
    x, y = thing.pos
    place = [sign * (2 * x / WIDTH - 1), sign * (2 * y / HEIGHT - 1), thing.radius]
    if isinstance(thing, Spot):
        return [1, 0, 0, 0, 0, *place, thing.bonus]
    stats, rock = thing.stats, thing._is_rock()
    return [
        *(0, rock, thing.owner < 0 and not rock, thing.owner == seat, thing.owner == 1 - seat),
        *(*place, stats.mines, sign * thing.facing[0], sign * thing.facing[1]),
        *(stats.building, stats.infantry, stats.cost, stats.move, thing.defence),
        *(len(thing.shots), max(thing.shots, default=0), stats.range, stats.area),
        *(stats.turret, stats.indirect, stats.constructs, stats.load),
        *(skill in stats.skills for skill in SKILLS),
        *(thing.damaged, not thing.finished, thing.paid, state.has_acted(thing)),
        *(thing.inside is not None, len(thing.cargo), len(thing.modules), len(thing.queue)),
    ]
