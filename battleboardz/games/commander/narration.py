"""What observers are told of each action, in words and in details."""

from __future__ import annotations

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
from battleboardz.games.commander.geometry import Point, point_text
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


def title(name: str) -> str:
    return SPELLED.get(name) or name.replace("_", " ").capitalize()


def subject(piece: Piece) -> str:
    """The piece at the start of a sentence."""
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
    """One action may bring many hits, blasts or arrivals: each detail is a list of them."""
    for note in state._bbz_notes or ():
        if key in note.details:
            note.details[key].append(item)
            state._tell(words)
            return
    details: dict[str, Any] = {key: [item]}
    state._tell(words, **details)


def hit(state: State, target: Piece, damage: int, fate: str) -> None:
    """The Sabotage card harms without a roll, and has no DAM to tell."""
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
