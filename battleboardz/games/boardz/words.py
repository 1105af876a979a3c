"""The game in words: the board, the notation of actions, refusals and narration."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from battleboardz.core.errors import IllegalAction, shorten, unknown
from battleboardz.games.boardz.actions import Action, Attack, Cast, Defend, Move
from battleboardz.games.boardz.legality import NO_SUCH_SPELL, in_box
from battleboardz.games.boardz.numbers import CLASSES, SPELLS
from battleboardz.games.boardz.pieces import Piece

if TYPE_CHECKING:
    from battleboardz.games.boardz.state import State

BY_LETTER = {stats._letter: stats for stats in CLASSES.values()}
NOTATION = re.compile(
    r"""(?P<piece>[amdwnk]\d{1,4}) \s+ (?P<verb>[a-z_]+)
    (?: \s+ (?P<target>[amdwnk]\d{1,4}) )?
    (?: \s+ \(? (?P<x>-?\d{1,30}) \s*,\s* (?P<y>-?\d{1,30}) \)? )?
    (?: \s+ (?P<amount>-?\d{1,30}) )?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
EXAMPLES = "'W4 move 2,1', 'W4 attack a7', 'W4 defend 3', 'D2 life_leech a7 20'"


def parse(state: State, text: str) -> Action:
    found = NOTATION.fullmatch(text.strip())
    if found is not None:
        piece, verb = named_piece(state, found["piece"]), found["verb"].lower()
        target = named_piece(state, found["target"]) if found["target"] else None
        to = (int(found["x"]), int(found["y"])) if found["x"] else None
        amount = int(found["amount"]) if found["amount"] else None
        if verb == "move" and to is not None and target is None and amount is None:
            return Move(piece, to)
        if verb == "attack" and target is not None and to is None and amount is None:
            return Attack(piece, target)
        if verb == "defend" and target is None and to is None:
            return Defend(piece, 1 if amount is None else amount)
        if verb not in ("move", "attack", "defend"):
            return Cast(piece, verb, target, to, amount)  # type: ignore[arg-type]
    raise IllegalAction(f"{shorten(text, 80)!r} is not an action. Write one like {EXAMPLES}")


def named_piece(state: State, name: str) -> Piece:
    """A piece that has left the board gets a stand-in, so that the rules can refuse the action."""
    number, stats = int(name[1:]), BY_LETTER[name[0].upper()]
    piece = state._find(number)
    if number >= len(state.game._starts):
        raise IllegalAction(f"there is no {name}")
    if piece is not None and piece.stats is not stats:
        raise IllegalAction(f"there is no {name}: piece {number} is {piece}")
    return piece or Piece(number, stats, int(name.islower()), -1, -1, 0, 0)


def title(state: State, snapshot: Piece) -> str:
    piece = state._find(snapshot.id)
    return piece._title() if piece else f"the {snapshot.stats._title} {snapshot}"


def deed(state: State, action: Action) -> tuple[str, str]:
    """The verb of an action, and the words that follow it."""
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
    """A class, spell or status as the rules write it."""
    return name.replace("x_fer", "x-fer").replace("anti_", "anti-").replace("_", " ").title()


def lasting(turns: int) -> str:
    return f"for {turns} turn{'s' * (turns != 1)}"


def refusal(state: State, action: Action, objection: str) -> str:
    verb, rest = deed(state, action)
    if isinstance(action, Cast) and objection == NO_SUCH_SPELL:
        objection = str(unknown("spell", action.spell, SPELLS))
    return f"{title(state, action.piece)} cannot {verb} {rest}: {objection}"


def narrate(state: State, action: Action) -> str:
    verb, rest = deed(state, action)
    return f"T{title(state, action.piece)[1:]} {verb}s {rest}."


def change(before: Piece, after: Piece, cause: str = "") -> str:
    """The HP and MP that a piece has gained or lost; empty if there are none."""
    amounts = {"HP": after.hp - before.hp, "MP": after.mp - before.mp}
    if not any(amounts.values()):
        return ""
    gains = " and ".join(f"{amount} {unit}" for unit, amount in amounts.items() if amount > 0)
    losses = " and ".join(f"{-amount} {unit}" for unit, amount in amounts.items() if amount < 0)
    told = " and ".join(filter(None, [losses and f"loses {losses}", gains and f"gains {gains}"]))
    return f"T{after._title()[1:]} {told}{cause}."


def board(state: State) -> str:
    """The grid, with a line for each piece beside it."""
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
        done = ["moved"] * state.moved + ["attacked"] * state.attacks_made
        words.append(f"{state.acting} has {' and '.join(done)}")
    if state.black_box is not None:
        words.append(f"Black Box round {state.black_box}: {state.black_box_turns}")
    if state.anti_magic_turns:
        words.append(f"Anti-Magic: {state.anti_magic_turns}")
    if state.countdown is not None:
        words.append(f"Countdown: {state.countdown}")
    return words
