"""The game in words: the board as text, refusals and narration."""

from __future__ import annotations

from typing import TYPE_CHECKING

from battleboardz.core.errors import unknown
from battleboardz.games.boardz.actions import Action, Attack, Cast, Defend, Move
from battleboardz.games.boardz.legality import NO_SUCH_SPELL, in_box
from battleboardz.games.boardz.numbers import SPELLS
from battleboardz.games.boardz.pieces import Piece

if TYPE_CHECKING:
    from battleboardz.games.boardz.state import State


def title(state: State, snapshot: Piece) -> str:
    piece = state._find(snapshot.id)
    return piece._title() if piece else f"the {snapshot.stats._title} {snapshot}"


def verb_and_rest(state: State, action: Action) -> tuple[str, str]:
    """Return the verb of an action, and the words that follow it."""
    if isinstance(action, Move):
        return "move", f"to {action.to}"
    if isinstance(action, Attack):
        return "attack", title(state, action.target)
    if isinstance(action, Defend):
        return "defend", lasting(action.turns)
    assert isinstance(action, Cast)
    words = [spelled(action.spell)]
    if action.target is not None:
        words.append(f"on {title(state, action.target)}")
    if action.to is not None:
        words.append(f"{'to' if action.target else 'round'} {action.to}")
    if action.amount is not None:
        words.append(f"for {action.amount} HP" if action.target else lasting(action.amount))
    return "cast", " ".join(words)


def spelled(name: str) -> str:
    """Return a class, spell or status as the rules write it."""
    return name.replace("x_fer", "x-fer").replace("anti_", "anti-").replace("_", " ").title()


def lasting(turns: int) -> str:
    return f"for {turns} turn{'' if turns == 1 else 's'}"


def refusal(state: State, action: Action, objection: str) -> str:
    verb, rest = verb_and_rest(state, action)
    if isinstance(action, Cast) and objection == NO_SUCH_SPELL:
        objection = str(unknown("spell", action.spell, SPELLS))
    return f"{title(state, action.piece)} cannot {verb} {rest}: {objection}"


def narrate(state: State, action: Action) -> str:
    verb, rest = verb_and_rest(state, action)
    return f"T{title(state, action.piece)[1:]} {verb}s {rest}."


def change(before: Piece, after: Piece, cause: str = "") -> str:
    """Describe the HP and MP that a piece has gained or lost. The text is empty if none."""
    amounts = {"HP": after.hp - before.hp, "MP": after.mp - before.mp}
    if not any(amounts.values()):
        return ""
    gains = " and ".join(f"{amount} {unit}" for unit, amount in amounts.items() if amount > 0)
    losses = " and ".join(f"{-amount} {unit}" for unit, amount in amounts.items() if amount < 0)
    told = " and ".join(filter(None, [losses and f"loses {losses}", gains and f"gains {gains}"]))
    return f"T{after._title()[1:]} {told}{cause}."


def board(state: State) -> str:
    """Return the grid, with a line for each piece beside it."""
    grid = ["  " + "".join(f"{x:>4}" for x in range(state.width))]
    for y in range(state.height):
        grid.append(f"{y:>2}" + "".join(f"{cell(state, x, y):>4}" for x in range(state.width)))
    lines = [summary(piece) for piece in sorted(state._pieces, key=lambda piece: piece.owner)]
    height = max(len(grid), len(lines))
    grid += [" " * len(grid[0])] * (height - len(grid))
    lines += [""] * (height - len(lines))
    rows = [f"{left}    {right}".rstrip() for left, right in zip(grid, lines, strict=True)]
    return "\n".join([". ".join([state._bbz_headline(), *timers(state)]), *rows])


def cell(state: State, x: int, y: int) -> str:
    return str(state._at(x, y) or ("#" if state.black_box_turns and in_box(state, x, y) else "."))


def summary(piece: Piece) -> str:
    words = [f"{piece!s:<4}{piece.stats._title:<10}{piece.hp:>3} HP"]
    if piece.stats.max_mp:
        words.append(f"{piece.mp:>3} MP")
    if piece.defending:
        words.append(f"defending {piece.defending}")
    return " ".join([*words, *piece.statuses])


def timers(state: State) -> list[str]:
    words = []
    if state.acting is not None:
        done = (["moved"] if state.moved else []) + ["attacked"] * state.attacks_made
        words.append(f"{state.acting} has {' and '.join(done)}")
    if state.black_box is not None:
        words.append(f"Black Box round {state.black_box}: {state.black_box_turns}")
    if state.anti_magic_turns:
        words.append(f"Anti-Magic: {state.anti_magic_turns}")
    if state.countdown is not None:
        words.append(f"Countdown: {state.countdown}")
    return words
