"""Positions from text, for tests. A line is a seat: `at 42 saves 21 41 bonus 1 holds axe back`."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from battleboardz.core.checks import whole_number
from battleboardz.core.errors import InputError, shorten
from battleboardz.games.squares import dealing, legality, turns
from battleboardz.games.squares.racers import Racer
from battleboardz.games.squares.state import State

if TYPE_CHECKING:
    from battleboardz.games.squares.game import BattleSquares

LINE = re.compile(
    r"""at\ (?P<tile>\d{1,9})
    (?: \ saves (?P<saves>(?:\ \d{1,9})+) | \ bonus\ (?P<bonus>\d{1,9})
      | \ reached\ (?P<reached>\d{1,9}) )*
    (?: \ holds\ (?P<cards>.+) )?""",
    re.VERBOSE,
)
EXAMPLE = "at 42 saves 21 41 bonus 1 reached 60 holds axe back"


def from_diagram(
    cls: type[BattleSquares],
    /,
    diagram: str,
    *,
    seed: int = 0,
    to_move: int = 0,
    discards: str | Iterable[object] = "",
    roll: int | None = None,
    landed: bool = False,
    **options: Any,
) -> State:
    lines = [line for line in diagram.replace(";", "\n").splitlines() if line.strip()]
    state = cls(**{"players": len(lines), **options}).new(seed)
    names = discards if isinstance(discards, str) else " ".join(map(str, discards))
    arrange(state, lines, to_move, names)
    if roll is not None:
        load_die(state, whole_number("roll", roll, 1, turns.FACES))
    if landed:
        land(state)
    return state


def arrange(state: State, lines: list[str], to_move: int, discards: str) -> None:
    if len(lines) != state.players:
        raise InputError(f"The diagram has {len(lines)} lines for {state.players} players.")
    state._racers = [racer(state, seat, line) for seat, line in enumerate(lines)]
    dealing.set_discards(state, tuple(map(state.game.card, discards.replace(",", " ").split())))
    for card, left in zip(state.game.cards, dealing.unseen(state), strict=True):
        if left < 0:
            raise InputError(f"The deck has {card.count} of {card}, not {card.count - left}.")
    state.to_move = state.active = whole_number("to_move", to_move, 0, state.players - 1)
    turns.begin_turn(state)


def racer(state: State, seat: int, line: str) -> Racer:
    found = LINE.fullmatch(" ".join(line.lower().replace(",", " ").split()))
    if found is None:
        raise InputError(f"Cannot read {shorten(line)!r}. Write a line like {EXAMPLE!r}.")
    tile, saves = int(found["tile"]), sorted(set(map(int, (found["saves"] or "").split())))
    reached = max(tile, int(found["reached"] or 0))
    if max([reached, *saves]) > state.board.end:
        raise InputError(f"{shorten(line)!r} goes past the end, which is tile {state.board.end}.")
    made = Racer(seat, tile, int(found["bonus"] or 0), tuple(saves), reached)
    for card in map(state.game.card, (found["cards"] or "").split()):
        made = made._holding(dealing.added(made._cards, card), (), card._pile, 1)
    return made


def load_die(state: State, face: int) -> None:
    """Spend the dice of the seat to move until their next roll is that face."""
    dice = state._bbz_rules_dice()
    while copy.copy(dice).roll(1, turns.FACES) != face:
        dice.roll(1, turns.FACES)


def land(state: State) -> None:
    """Offer a fight, as if the roll of the seat to move had just ended where it stands."""
    if not state.board._is_battle(state.me.tile) or not legality.can_fight(state):
        raise InputError(
            "With landed=True the seat to move must stand on a battle square that another seat "
            "has reached, and hold an equipment card."
        )
    state.phase = "challenge"
