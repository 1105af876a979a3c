"""The game in words: what observers are told of each action, and the table as text."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from typing import TYPE_CHECKING, Any

from battleboardz.games.commander.actions import (
    Bid,
    Buy,
    Construct,
    Deed,
    Demolish,
    Load,
    Move,
    Order,
    Place,
    Play,
    Queue,
    Shoot,
)
from battleboardz.games.commander.geometry import Disc, Point, point_text
from battleboardz.games.commander.numbers import HEIGHT, WIDTH
from battleboardz.games.commander.pieces import Piece

if TYPE_CHECKING:
    from battleboardz.games.commander.state import State

SPELLED = {"apc": "APC", "ufo": "UFO", "big_berta": "Big Berta"}
VERBS: dict[type, str] = {Load: "enters", Demolish: "demolishes"}
ENDINGS = {
    "setup": "The set-up ends.",
    "orders": "The turn ends.",
    "auction": "Passes.",
    "placing": "Leaves the placing to the referee.",
}


COLUMNS, ROWS = int(WIDTH), int(HEIGHT) // 2
NEUTRALS = {"rock": "^", "house": "#"}
KEY = "Capitals: seat 0. Small letters: seat 1. $ resource spot, ^ rock, # house, & other neutral"
COMPASS = {(1, 0): "E", (1, 1): "SE", (0, 1): "S", (-1, 1): "SW"}
COMPASS |= {(-1, 0): "W", (-1, -1): "NW", (0, -1): "N", (1, -1): "NE"}


# Narration


def title(name: str) -> str:
    return SPELLED.get(name) or name.replace("_", " ").capitalize()


def subject(piece: Piece) -> str:
    """Name the piece for the start of a sentence."""
    return f"{title(piece.kind)} #{piece.id}"


def called(piece: Piece) -> str:
    return f"{SPELLED.get(piece.kind) or piece.kind.replace('_', ' ')} #{piece.id}"


def action(state: State, played: object) -> None:
    if isinstance(played, Order):
        state._tell(f"{subject(played.piece)} {_deed(played, state._now(played.piece))}.")
    elif isinstance(played, Play):
        places = f" at {' and '.join(map(point_text, played.at))}" if played.at else ""
        state._tell(f"Plays {title(played.card)}{places}.", card=played.card)
    elif isinstance(played, Bid):
        state._tell(f"Bids {played.amount} R.")
    elif not isinstance(played, Buy | Place):
        state._tell(ENDINGS[state.phase])


def _deed(order: Order, piece: Piece) -> str:
    if isinstance(order, Move):
        return f"moves to {point_text(order.to)}" if order.to != piece.pos else "turns"
    if isinstance(order, Shoot):
        return f"shoots at {' and '.join(dict.fromkeys(map(called, order.targets)))}"
    if isinstance(order, Construct):
        return f"constructs at {point_text(order.at)}"
    if isinstance(order, Queue):
        return f"queues {', '.join(order.kinds) or 'nothing'}"
    verb = VERBS.get(type(order), f"{type(order).__name__.lower()}s")
    return f"{verb} {called(order.target)}" if isinstance(order, Deed) else verb


def _add(state: State, words: str, key: str, item: object) -> None:
    """Tell of one of an action's hits, blasts or arrivals. Each detail is a list of them."""
    for note in state._bbz_notes or ():
        if key in note.details:
            note.details[key].append(item)
            state._tell(words)
            return
    details: dict[str, Any] = {key: [item]}
    state._tell(words, **details)


def hit(state: State, target: Piece, damage: int, fate: str) -> None:
    """Tell of a hit. The Sabotage card harms without a roll, and has no DAM to tell."""
    details = {"id": target.id, "kind": target.kind, "damage": damage, "result": fate}
    odds = f" (DAM {damage}, DEF {target.defence})" if damage or fate == "unharmed" else ""
    _add(state, f"{subject(target)} is {fate}{odds}.", "hits", details)


def blast(state: State, centre: Point, area: float) -> None:
    _add(state, "", "blasts", {"at": centre, "area": area})


def scatter(state: State, inches: int, landing: Point) -> None:
    words = f'It scatters {inches}" to {point_text(landing)}.' if inches else "It lands true."
    _add(state, words, "scatters", {"inches": inches, "at": landing})


def collision(state: State, blocker: Piece, rams: bool) -> None:
    _add(state, f"It {'rams' if rams else 'stops at'} {called(blocker)}.", "met", blocker.id)


def arrival(state: State, piece: Piece) -> None:
    maker = state._table.body(piece)
    words = f"{subject(maker)} makes {called(piece)}."
    if maker is piece:
        words = f"{subject(piece)} arrives at {point_text(piece.pos)}."
    _add(state, words, "arrivals", piece.id)


def work(state: State, site: Piece, payment: int) -> None:
    progress = "is finished" if site.finished else f"has {site.paid} of {site.stats.cost} R"
    state._tell(f"{subject(site)} {progress}.", site=site.id, paid=payment)


def module(state: State, factory: Piece, kind: str) -> None:
    _add(
        state,
        f"{subject(factory)} fits the {kind} module.",
        "modules",
        {"id": factory.id, "kind": kind},
    )


def spot(state: State, at: Point) -> None:
    state._tell(f"A new resource spot lies at {point_text(at)}.", spot=at)


def label(played: object) -> str:
    if isinstance(played, Construct):
        return f"construct {played.kind}"
    if isinstance(played, Shoot):
        return f"shoot with {played.piece.kind}"
    if isinstance(played, Order | Buy | Play | Bid | Place):
        return type(played).__name__.lower()
    return "end turn"


# The table as text: a column for each inch and a row for every two, and then a list of the pieces


def board(state: State) -> str:
    cells = [[" " if x % 6 else "." for x in range(COLUMNS)] for _ in range(ROWS)]
    for spot in state.spots:
        _paint(cells, spot, "$")
    for piece in sorted(state.obstacles + state.pieces, key=lambda piece: -piece.radius):
        if piece.inside is None:
            _paint(cells, piece, _letter(piece))
    lines = [_headline(state), "    " + "".join(f"{x:<6}" for x in range(0, COLUMNS, 6)).rstrip()]
    lines += [f"{2 * y:>2} |{''.join(row)}|" for y, row in enumerate(cells)]
    spots = [
        point_text(spot.pos) + (f"(+{spot.bonus})" if spot.bonus else "") for spot in state.spots
    ]
    lines += [KEY, *_wrapped("Spots", spots), *_wrapped("Neutral", _entries(state, state.neutrals))]
    for seat in range(2):
        lines += _side(state, seat)
    return "\n".join(lines)


def _headline(state: State) -> str:
    asked = {
        "setup": ", to set up",
        "auction": f", to bid more than {state.bid} R for the mercenaries or pass",
        "placing": f", to place for {state.placing}",
    }
    headline = state._bbz_headline().replace("Turn", "Round", 1)
    return headline if state.over else headline + asked.get(state.phase, "")


def _letter(piece: Piece) -> str:
    if piece.owner < 0:
        return NEUTRALS.get(piece.kind, "&")
    return piece.stats._letter.lower() if piece.owner else piece.stats._letter.upper()


def _paint(cells: list[list[str]], disc: Disc, mark: str) -> None:
    x, y = min(int(disc._x), COLUMNS - 1), min(int(disc._y / 2), ROWS - 1)
    cells[y][x] = mark
    if disc.radius >= 1:
        for row in range(max(y - 1, 0), min(y + 2, ROWS)):
            for column in range(max(x - 2, 0), min(x + 3, COLUMNS)):
                if disc._gap_at(column + 0.5, 2.0 * row + 1, 0.0) < 0:
                    cells[row][column] = mark


def _side(state: State, seat: int) -> list[str]:
    card = {None: "no card", "?": "a hidden card"}.get(state.cards[seat], state.cards[seat])
    played = "".join(f", played {name}" for player, name in state.played if player == seat)
    lines = [
        f"Seat {seat}: {state.stashes[seat]} R, {state.incomes[seat]} a turn, worth "
        f"{state.scores[seat]:g}, base spot {point_text(state.bases[seat])}, {card}{played}"
    ]
    by_kind: dict[str, list[Piece]] = defaultdict(list)
    for piece in state._table.army(seat):
        by_kind[f"  {_letter(piece)} {piece.kind}"].append(piece)
    for heading, pieces in by_kind.items():
        lines += _wrapped(heading, _entries(state, pieces))
    return lines


def _entries(state: State, pieces: list[Piece]) -> list[str]:
    """Describe the pieces for the list under the map. A star marks one that has acted."""
    entries = []
    for piece in pieces:
        name = str(piece) if piece.owner < 0 else f"#{piece.id}"
        where = point_text(piece.pos) if piece.inside is None else f"in #{piece.inside}"
        notes = "; ".join(details(state, piece))
        aimed = piece._is_factory() or (piece.shots and not piece.stats.turret)
        facing = f" {compass(piece.facing)}" if aimed and piece.inside is None else ""
        star = "*" if state.has_acted(piece) else ""
        entries.append(f"{name}{star} {where}{facing}{f' ({notes})' if notes else ''}")
    return entries


def details(state: State, piece: Piece) -> list[str]:
    """List all that sets the piece apart from a new one of its kind."""
    notes = {
        "damaged": piece.damaged,
        f"{piece.paid} of {piece.stats.cost} R built": not piece.finished,
        "in the hangar": piece.in_hangar,
        f"{len(piece.cargo)} inside": piece.cargo,
        f"{len(piece.shots)} shots": piece.shots != piece.stats.shots,
        "the bomb": piece.id == state._hands.bomb,
        f"modules {', '.join(piece.modules)}": piece.modules,
        f"queue {', '.join(piece.queue)}": piece.queue,
        f"{piece.paid} R paid": piece.queue and piece.paid,
    }
    return [note for note, holds in notes.items() if holds]


def compass(facing: Point) -> str:
    x, y = ((part > 0.3827) - (part < -0.3827) for part in facing)  # the sine of 22.5 degrees
    return COMPASS[x, y]


def _wrapped(heading: str, entries: list[str]) -> list[str]:
    # A tilde keeps one entry's words on one line.
    line = "  ".join(entry.replace(" ", "~") for entry in entries)
    lines = textwrap.wrap(line, 100, initial_indent=f"{heading}: ", subsequent_indent="      ")
    return [one.replace("~", " ") for one in lines]
