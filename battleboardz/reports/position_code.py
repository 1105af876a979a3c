"""A position of a played game, as Python code to paste into a test."""

from collections.abc import Sequence

from battleboardz.core.errors import IllegalAction
from battleboardz.core.game import Game

WIDTH = 92  # which leaves room to indent it


def position_code(game: Game, seed: int, actions: Sequence[object], named: str = "") -> str:
    """Returns statements that set `state` to the true state after those actions.

    They need `import battleboardz as bbz`. `named` is the game as `bbz.make` takes it, if its id
    will not do. The code is empty if the actions' texts do not lead there, as after a forfeit.
    """
    texts, state = [str(action) for action in actions], game.new(seed)
    try:
        for text in texts:
            state.apply(state.parse_action(text))
    except IllegalAction:
        return ""
    options = [f"{name}={value!r}" for name, value in game._bbz_chosen().items()]
    arguments = ", ".join([_literal(named or game.id), *options])
    lines = [f"state = bbz.make({arguments}).new(seed={seed})"]
    if texts:
        lines += ["for text in [", *_rows(texts), "]:", "    state.apply(state.parse_action(text))"]
    return "\n".join(lines)


def _rows(texts: Sequence[str]) -> list[str]:
    """Lays the texts out as the indented lines of a list."""
    rows: list[str] = []
    for entry in (f" {_literal(text)}," for text in texts):
        if not rows or len(rows[-1]) + len(entry) > WIDTH:
            rows.append("   ")
        rows[-1] += entry
    return rows


def _literal(text: str) -> str:
    """Quotes a text as formatters do, wherever double quotes need no more escapes."""
    return repr(text) if '"' in text else f'"{repr(text)[1:-1]}"'
