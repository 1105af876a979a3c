"""Positions for tests: a line for each thing on an otherwise empty table."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from battleboardz.core.checks import whole_number, wrong_value
from battleboardz.core.errors import InputError, shorten, unknown
from battleboardz.games.commander import legality
from battleboardz.games.commander.cards import CARDS, OUTSIDERS, ROCK
from battleboardz.games.commander.geometry import Point, as_point, on_table
from battleboardz.games.commander.hands import Hands
from battleboardz.games.commander.notation import POINT
from battleboardz.games.commander.numbers import LARGEST, NEUTRAL, NEW_SITE_DEFENCE
from battleboardz.games.commander.pieces import Piece, Spot
from battleboardz.games.commander.state import State
from battleboardz.games.commander.table import new_table

if TYPE_CHECKING:
    from battleboardz.games.commander.game import BattleCommander

BASES = [(18.0, 24.0), (54.0, 24.0)]
OWNERS = {"0": 0, "1": 1, "-": NEUTRAL}
NOTES = ("damaged", "acted", "new", "bomb", "face", "paid", "modules", "queue", "radius")
FORM = "write a line like '0 tank 10,20 damaged', '- rock 30,24' or 'spot 12,20'"


def from_diagram(
    cls: type[BattleCommander],
    /,
    diagram: str,
    *,
    seed: int = 0,
    to_move: int = 0,
    turn: int = 20,
    stashes: Sequence[int] = (0, 0),
    cards: Sequence[str | None] = (None, None),
    **options: Any,
) -> State:
    state = cls(**options).new(seed)
    state.turn = whole_number("turn", turn, 1, state.game.max_rounds)
    state.to_move = whole_number("to_move", to_move, 0, 1)
    arrange(state, diagram, stashes, cards)
    return state


def arrange(
    state: State, diagram: str, stashes: Sequence[int], cards: Sequence[str | None]
) -> None:
    """Put the diagram, the stashes and the cards into a state whose turn is set already."""
    if len(stashes) != 2:
        raise wrong_value("stashes", "two whole numbers, one for each seat", stashes)
    if len(cards) != 2:
        raise InputError(f"cards must have a card or None for each seat, not {cards!r}.")
    for card in cards:
        if card is not None and card not in CARDS:
            raise unknown("card", card, CARDS)
    state._table, state._hands = new_table([], BASES.copy()), Hands([one or "" for one in cards])
    state._phase, state._active = "orders", state.to_move
    state._stashes = [whole_number("Each of stashes", stash, 0) for stash in stashes]
    for line in filter(str.strip, diagram.replace(";", "\n").splitlines()):
        try:
            _add(state, line.lower().split())
        except ValueError as error:
            raise InputError(f"In the line {shorten(line, 80)!r}: {error}") from None


def _point(word: str) -> Point:
    found = POINT.fullmatch(word)
    if found is None:
        raise ValueError(f"{word!r} is not a point such as 10,20.5")
    return as_point((float(found[1]), float(found[2])), "point")


def _add(state: State, words: list[str]) -> None:
    table = state._table
    if words[0] == "spot" and len(words) == 2:
        spot = Spot(len(table.spots), *_point(words[1]))
        if not on_table(*spot.pos, spot.radius):
            raise ValueError(legality.OFF_TABLE)
        table.spots = [*table.spots, spot]
        return
    if len(words) < 3 or words[0] not in OWNERS:
        raise ValueError(FORM)
    owner, kind, where = OWNERS[words[0]], words[1], words[2]
    race = state._rules.races[max(owner, 0)]
    kinds = {"rock": ROCK, **OUTSIDERS} | {one.kind: one for one in race.units + race.buildings}
    if kind not in kinds:
        raise unknown("kind", kind, kinds)
    if kind == "rock" and owner != NEUTRAL:
        raise ValueError("a rock has no owner: begin its line with -")
    piece = Piece(len(table.pieces), kinds[kind], owner, 0.0, 0.0)
    piece._facing = (-1.0 if owner == 1 else 1.0, 0.0)
    if where == "inside":
        _board(state, piece)
    else:
        piece._x, piece._y = _point(where)
    for note in sorted(words[3:], key=lambda note: note == "damaged"):  # a wreck takes no queue
        _annotate(state, piece, *note.partition("=")[::2])
    if piece.inside is None and (reason := legality.against_standing(table, piece.pos, piece._r)):
        raise ValueError(reason)
    table.put(piece)


def _board(state: State, piece: Piece) -> None:
    """Put the piece inside the last one that stands on the table."""
    bodies = [one for one in state._table.pieces if one and one.inside is None]
    if not bodies:
        raise ValueError("no line above it gives something to be inside")
    carrier = bodies[-1]._copy()
    if carrier.stats.unit:
        carrier._damaged = False  # its passengers got in before the hit
    if reason := legality.against_loading(state._table, piece, carrier):
        raise ValueError(reason)
    piece._x, piece._y, piece._inside = *carrier.pos, carrier.id


def _annotate(state: State, piece: Piece, key: str, value: str) -> None:
    names = tuple(filter(None, value.split(",")))
    match key:
        case "damaged":
            piece._damaged = True
        case "acted":
            piece._acted = state._tick()
        case "face":
            piece._face(_point(value))
        case "radius" if piece._is_rock() and 0 < float(value) <= LARGEST:
            piece._r = float(value)
        case "paid" if piece.stats.building and 0 < int(value) < piece.stats.cost:
            piece._begun, piece._paid = piece._begun or 1, int(value)
            if piece._begun == 1:
                piece._defence = max(1, piece.stats.defence // 2)
        case "new" if piece.stats.building:
            piece._begun, piece._defence = state._tick(), NEW_SITE_DEFENCE
        case "bomb" if piece.kind == "car" and piece.owner >= 0:
            state._hands.played += ((piece.owner, "mad_mob"),)
            state._hands.mob, state._hands.bomb = (piece.id,), piece.id
        case "modules" | "queue":
            if reason := legality.against_queue(state, piece, names):
                raise ValueError(reason)
            kinds = state._rules.kinds_for(piece.stats).kinds
            if key == "modules" and not all(kinds[name].module for name in names):
                raise ValueError(f"modules={value} names a unit: those go in the queue")
            setattr(piece, f"_{key}", names)
        case _ if key in NOTES:
            raise ValueError(f"{key}{'=' if value else ''}{value} does not suit a {piece.kind}")
        case _:
            raise unknown("note", key, NOTES)
