"""How Battlefield is drawn."""

import functools
from collections.abc import Sequence
from typing import Any

from battleboardz.core.events import FullEvent
from battleboardz.core.picture import Area, Arrow, Bar, Mark, Picture, Shape, Side, Token
from battleboardz.games.battlefield.actions import Attack
from battleboardz.games.battlefield.pieces import CASTLE, KINDS, KNIGHT, LETTERS, PEASANT, SUBJECTS
from battleboardz.games.battlefield.state import State

SWORD = "M21 3l-.5 5L11 17l-4-4 9-9.5zM4.5 12.5l7 7M8 16l-5 5"
BATTLEMENTS = "M3 21V4h3.5v4h3.5V4h4v4h3.5V4H21v17h-6v-5a3 3 0 0 0-6 0v5z"
BODIES = {
    PEASANT: Token(0, 0, 0, "grey", size=0.85),
    KNIGHT: Token(0, 0, 0, "grey", icon=SWORD, size=1.3),
    CASTLE: Token(0, 0, 0, "grey", icon=BATTLEMENTS, size=1.8, rounding=0.2),
}
MAKES_KNIGHTS = Mark(icon=SWORD)
LEGEND: list[tuple[Area | Token | Mark, str]] = [
    *[(body, KINDS[code].title()) for code, body in BODIES.items()],
    (MAKES_KNIGHTS, "Makes knights"),
    (Area(0, 0, tone=0), "Land"),
]


def draw(state: State, played: Sequence[FullEvent]) -> Picture:
    full = state._numbers.strength
    counts = [[0] * len(KINDS) for _ in range(state.players)]
    shapes: list[Shape] = []
    for piece in state.pieces:
        code, owner = piece._code, piece.owner
        counts[owner][code] += 1
        look = _look(piece.id, code, owner, piece.strength, full[code], piece._makes)
        shapes.append(Token._make(piece.pos + look))
    for event in played:
        if isinstance(event.action, Attack):
            shapes.append(Arrow(event.action.piece.id, event.action.target.id, "red"))
    sides = [
        Side(
            {"Land": land, "Peasants": has[PEASANT], "Knights": has[KNIGHT], "Castles": has[CASTLE]}
        )
        for land, has in zip(state.squares, counts, strict=True)
    ]
    return Picture(
        state.width, state.height, shapes, grid=True, land=state.land, sides=sides, legend=LEGEND
    )


@functools.lru_cache(maxsize=2048)
def _look(id: int, code: int, owner: int, strength: int, full: int, makes: int) -> tuple[Any, ...]:
    """Return all of a piece's token but its place, the only part that changes in most rounds."""
    title = f"{KINDS[code].title()} {LETTERS[code]}#{id}: strength {strength}"
    return BODIES[code]._replace(
        key=id,
        tone=owner,
        bars=(Bar(strength, full),) if full else (),
        marks=(MAKES_KNIGHTS,) if makes == KNIGHT else (),
        title=f"{title}, makes {SUBJECTS[makes]}s" if code == CASTLE else title,
    )[2:]
