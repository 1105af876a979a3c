# compiled
"""The texts of many actions at once. A spell can have hundreds, which differ only at the end."""

from typing import Any, Final

from battleboardz.core.build import Small
from battleboardz.games.boardz.actions import Cast
from battleboardz.games.boardz.numbers import AMOUNTS, MOST_SIDE

AMOUNT_TEXTS: Final = [f" {amount}" for amount in range(len(AMOUNTS) + 1)]
X_TEXTS: Final = [f" {x}," for x in range(MOST_SIDE)]
Y_TEXTS: Final = [str(y) for y in range(MOST_SIDE)]


def texts(legal: list[Any]) -> list[str]:
    """Return the `str` of each legal action, using again what it shares with the one before."""
    found: list[str] = []
    last: Cast | None = None
    up_to_target = up_to_square = ""
    for action in legal:
        if not isinstance(action, Cast):
            found.append(str(action))
            continue
        if last is None or not has_same_start(action, last):
            up_to_target = str(Cast(action.piece, action.spell, action.target))
            up_to_square = up_to_target + square_text(action)
        elif action.to is not last.to:
            up_to_square = up_to_target + square_text(action)
        amount: Small = 0 if action.amount is None else action.amount
        found.append(up_to_square + AMOUNT_TEXTS[amount] if amount else up_to_square)
        last = action
    return found


def has_same_start(cast: Cast, other: Cast) -> bool:
    return cast.piece is other.piece and cast.spell is other.spell and cast.target is other.target


def square_text(cast: Cast) -> str:
    if cast.to is None:
        return ""
    x: Small = cast.to[0]
    y: Small = cast.to[1]
    return X_TEXTS[x] + Y_TEXTS[y]
