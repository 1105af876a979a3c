"""How BattleBoardz is drawn."""

import functools
from collections.abc import Iterator, Sequence

from battleboardz.core.events import FullEvent
from battleboardz.core.picture import Area, Arrow, Bar, Mark, Picture, Shape, Side, Token
from battleboardz.games.boardz.actions import Attack, Cast
from battleboardz.games.boardz.pieces import Piece
from battleboardz.games.boardz.state import State
from battleboardz.games.boardz.words import spelled, timers

ICONS = {
    "archer": "M8 2c11 4 11 16 0 20c8-5 8-15 0-20zM8 2v20M2 12h17M19 9.5l4 2.5-4 2.5z",
    "mage": "M12 1q1.5 9.5 11 11q-9.5 1.5-11 11q-1.5-9.5-11-11q9.5-1.5 11-11z",
    "dark_mage": "M13 2a10 10 0 1 0 9 13a8 8 0 0 1-9-13z",
    "warrior": "M21 3l-.5 4L10 17l-3-3L17 3.5zM4.5 12.5l7 7M8 16l-5 5",
    "knight": "M7 21h13c0-9-1-15-8-16l-2-3-1 4-6 6 2 3 6-3c1 3-4 4-4 9z",
    "king": "M4 18L2 7l6 5 4-9 4 9 6-5-2 11z",
}
MARKS = {
    "defending": Mark(tone="ink", icon="M12 2l8 3v7q0 7-8 10q-8-3-8-10V5z"),
    "protect": Mark("P", "blue"),
    "double_dmg": Mark("×2", "gold"),
    "focus_energy": Mark("F", "violet"),
    "anti_magic": Mark("Ø", "grey"),
    "confuse": Mark("?", "red"),
    "poison": Mark(tone="green", icon="M12 2q7 9 7 13a7 7 0 0 1-14 0q0-4 7-13z"),
}
BLACK_BOX = Area(0, 0, 3, 3, "ink", 0.05, title="The Black Box: no move crosses its edge")
RESULTS = {"miss": "miss", "block": "blocked", "critical": "critical!"}


LEGEND: list[tuple[Area | Token | Mark, str]] = [
    *[(Token(0, 0, kind, "grey", icon=icon), spelled(kind)) for kind, icon in ICONS.items()],
    *[(mark, spelled(status)) for status, mark in MARKS.items()],
    (BLACK_BOX, "Black Box"),
]


def draw(state: State, played: Sequence[FullEvent]) -> Picture:
    pieces = state.pieces
    shapes: list[Shape] = [*map(_token, pieces), *_arrows(played)]
    if state.black_box is not None:
        shapes.append(BLACK_BOX._replace(x=state.black_box[0], y=state.black_box[1]))
    armies = [[piece for piece in pieces if piece.owner == seat] for seat in (0, 1)]
    king_mode = state.game.mode == "king"
    return Picture(
        state.width,
        state.height,
        shapes,
        grid=True,
        sides=[Side({"Pieces": len(army), "MP": sum(one.mp for one in army)}) for army in armies],
        caption=". ".join(timers(state)),
        legend=LEGEND,
        ahead=[
            sum(one.hp for one in army if one.kind == "king" or not king_mode) for army in armies
        ],
        measure="King's HP" if king_mode else "HP",
    )


@functools.lru_cache(maxsize=256)
def _token(piece: Piece) -> Token:
    stats, statuses = piece.stats, (["defending"] if piece.defending else []) + [*piece.statuses]
    bars = [Bar(piece.hp, stats.max_hp)]
    facts = [f"{piece.hp} of {stats.max_hp} HP"]
    if stats.max_mp:
        bars.append(Bar(piece.mp, stats.max_mp, "violet"))
        facts.append(f"{piece.mp} of {stats.max_mp} MP")
    return Token(
        *piece.pos,
        key=piece.id,
        tone=piece.owner,
        label=str(piece),
        icon=ICONS[piece.kind],
        size=0.94,
        bars=tuple(bars),
        marks=tuple(MARKS[status] for status in statuses),
        title=f"{stats._title} {piece}: {', '.join([*facts, *map(spelled, statuses)])}",
    )


def _arrows(played: Sequence[FullEvent]) -> Iterator[Arrow]:
    """Return one arrow for each target, since a Warrior may strike the same one twice."""
    blows: dict[tuple[int, int], list[str]] = {}
    for event in played:
        action = event.action
        if isinstance(action, Attack | Cast):
            ends = action.piece.id, (action.target or action.piece).id
            result = RESULTS.get(event.seen_by(None).details.get("result", ""), "")
            if isinstance(action, Cast):
                yield Arrow(
                    *ends, "violet", ": ".join(filter(None, [spelled(action.spell), result]))
                )
            else:
                blows.setdefault(ends, []).append(result)
    for ends, results in blows.items():
        failed = all(result in ("miss", "blocked") for result in results)
        yield Arrow(*ends, "grey" if failed else "red", ", ".join(filter(None, results)), failed)
