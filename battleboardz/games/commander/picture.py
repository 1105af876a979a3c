"""How Battle Commander is drawn. Bodies have their true sizes, but the smallest a little more."""

import functools
import math
from collections.abc import Iterator, Sequence

from battleboardz.core.events import FullEvent
from battleboardz.core.picture import (
    Area,
    Arrow,
    Card,
    Line,
    Mark,
    Picture,
    Shape,
    Side,
    Token,
    Tone,
)
from battleboardz.games.commander import words
from battleboardz.games.commander.actions import Assist, Deed, Load, Ram, Repair, Shoot
from battleboardz.games.commander.numbers import BASE_ZONE, HEIGHT, WIDTH
from battleboardz.games.commander.pieces import Piece
from battleboardz.games.commander.state import State
from battleboardz.games.commander.stats import Rules, Stats
from battleboardz.games.commander.words import subject, title

GEM = "M7 4h10l5 6-10 11L2 10z"
PEAKS = "M2 19 9 6l4 7 3-4 6 10z"
ICONS = {
    "basecamp": "M2 21 12 9l10 12h-7l-3-5-3 5zM12 9V2l6 2-6 2",
    "factory": "M2 21V3h4v9l5-4v4l5-4v4l6-4v13z",
    "mine": GEM,
    "turret": "M4 21v-3h16v3zM6 16a6 6 0 0 1 12 0zM14 11l7-6",
    "big_berta": "M3 21v-3h16v3zM5 16a6 6 0 0 1 5-6l9-8 3 3-7 8 1 3z",
    "house": "M12 3l10 9h-3v9h-5v-6h-4v6H5v-9H2z",
    "ufo": "M1 14c0-5 22-5 22 0s-22 5-22 0zM8 8.5a4 4 0 0 1 8 0z",
    "rifleman": "M12 7.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9z",
    "civilian": "M12 2a3.5 3.5 0 1 0 .1 0zM6 21v-6a6 4 0 0 1 12 0v6z",
    "bazooka": "M12 4l8 14H4z",
    "engineer": "M10 3h4v7h7v4h-7v7h-4v-7H3v-4h7z",
    "construction_bot": "M6 6h12v12H6z",
    "trike": "M9 2h6v8H9zM2 14h6v8H2zM16 14h6v8h-6z",
    "apc": "M2 15V7h15l5 5v3zM6 18.5h.1M12 18.5h.1M18 18.5h.1",
    "quad": "M3 3h7v7H3zM14 3h7v7h-7zM3 14h7v7H3zM14 14h7v7h-7z",
    "tank": "M1 14h22l-3 5H4zM6 11.5V7h9v4.5zM15 9h8",
    "artillery": "M9 12a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM9 13 20 3l2 2-10 10z",
    "car": "M1 14v-3l4-1 3-5h8l3 5 4 1v3zM6 16a2 2 0 1 0 .1 0zM18 16a2 2 0 1 0 .1 0z",
}
SMALLEST = 1.25  # at its true size, infantry is too small for its facing to show
DAMAGED = Mark("!", "red")
BOMB = Mark("B", "violet")
LEGEND: list[tuple[Area | Token | Mark, str]] = [
    (Area(0, 0, tone="gold", rounding=1, icon=GEM), "Resource spot"),
    (Area(0, 0, rounding=1, icon=PEAKS), "Rock"),
    *(
        (Token(0, 0, 0, "grey", icon=ICONS[kind]), title(kind))
        for kind in ("house", "car", "civilian")
    ),
    (Token(0, 0, 0, "grey", faded=True), "Under construction"),
    (DAMAGED, "Damaged"),
    (Mark("2"), "Units inside"),
    (Mark("En", "green"), "Module"),
    (Area(0, 0, tone="red", rounding=1), "Blast"),
]


def draw(state: State, played: Sequence[FullEvent]) -> Picture:
    shapes: list[Shape] = []
    for seat, (x, y) in enumerate(state.bases):
        size = 2 * BASE_ZONE if state.phase == "setup" else 0.6
        shapes.append(Area(x, y, size, size, seat, 1, title=f"Seat {seat}'s base spot"))
    for spot in state.spots:
        words = f"Resource spot, {spot.bonus} R richer" if spot.bonus else "Resource spot"
        size = 3 if spot.bonus else 2.5  # a rim shows round a mine
        shapes.append(Area(*spot.pos, size, size, "gold", 1, icon=GEM, title=words))
    for rock in state.obstacles:
        size = 2 * rock.radius
        shapes.append(Area(*rock.pos, size, size, "grey", 1, icon=PEAKS, title="Rock"))
    shapes += [_token(state, piece) for piece in state.pieces if piece.inside is None]
    for event in played:
        shapes += _traces(event)
    return Picture(
        WIDTH,
        HEIGHT,
        list(dict.fromkeys(shapes)),
        sides=[_side(state, seat) for seat in range(2)],
        legend=_legend(state._rules),
        measure="Worth",
    )


def _body(stats: Stats, tone: Tone) -> Token:
    icon = ICONS.get(stats.kind, "")
    label = "" if icon or stats.wall else stats._letter.upper()
    # A token's body fills 20 of its 24 units.
    size = max(2.4 * stats.radius, SMALLEST * stats.unit)
    return Token(0, 0, 0, tone, label, icon, size, 0.3 if stats.wall else 1)


def _token(state: State, piece: Piece) -> Token:
    stats = piece.stats
    marks = [DAMAGED] * piece.damaged + [BOMB] * (piece.id == state._hands.bomb)
    if piece.cargo:
        side = state._table.get(piece.cargo[0]).owner
        marks.append(Mark(str(len(piece.cargo)), "ink" if side == piece.owner else side))
    marks += [Mark(module[:2].title(), "green") for module in piece.modules]
    has_front = piece._is_factory() or (stats.unit and piece.owner >= 0)
    # Rounded, so that the film can store one look for many moments.
    degrees = 5 * round(math.degrees(math.atan2(piece.facing[1], piece.facing[0])) / 5)
    notes = [f"DEF {piece.defence}", *words.details(state, piece)]
    if piece.shots:
        notes.insert(1, f"DAM {stats._entry['damage']}, RNG {stats.range:g}")
    return _body(stats, "grey" if piece.owner < 0 else piece.owner)._replace(
        x=piece.pos[0],
        y=piece.pos[1],
        key=piece.id,
        marks=tuple(marks),
        facing=degrees if has_front else None,
        faded=not piece.finished,
        title=f"{subject(piece)}: {'; '.join(notes)}",
    )


def _traces(event: FullEvent) -> Iterator[Shape]:
    """Return a red arrow for a hit that harmed, a faint line for a miss, and green for repair."""
    details = {key: value for note in event.notes for key, value in note.details.items()}
    harmed = {hit["id"] for hit in details.get("hits", ()) if hit["result"] != "unharmed"}
    for blast in details.get("blasts", ()):
        size = 2 * max(blast["area"], 0.25)
        yield Area(blast["at"][0], blast["at"][1], size, size, "red", 1)
    action = event.action
    if isinstance(action, Shoot):
        origin = action.piece.id if action.piece.inside is None else action.piece.inside
        scatters = details.get("scatters", ())
        for index, target in enumerate(action.targets):
            end = scatters[index]["at"] if len(scatters) == len(action.targets) else target.id
            told = bool(harmed) if "blasts" in details else target.id in harmed
            if told:
                yield Arrow(origin, end, "red")
            else:
                yield Line(
                    (action.piece.pos, end if isinstance(end, tuple) else target.pos),
                    0.14,
                    event.seat,
                )
    elif isinstance(action, Deed) and not isinstance(action, Load | Assist):
        tone: Tone = "green" if isinstance(action, Repair) else "violet"
        yield Arrow(action.piece.id, action.target.id, "red" if isinstance(action, Ram) else tone)


def _side(state: State, seat: int) -> Side:
    army = state._table.army(seat)
    facts = {
        "Stash": state.stashes[seat],
        "Income": state.incomes[seat],
        "Units": sum(piece.stats.unit for piece in army),
        "Buildings": sum(piece.stats.building and not piece.stats.wall for piece in army),
    }
    cards = [Card(title(card), "played") for player, card in state.played if player == seat]
    if held := state.cards[seat]:
        cards.append(Card("Battlecard" if held == "?" else title(held), "in hand", "violet"))
    return Side(facts, cards)


@functools.lru_cache(maxsize=8)
def _legend(rules: Rules) -> list[tuple[Area | Token | Mark, str]]:
    kinds = {stats.kind: stats for race in rules.races for stats in race.units + race.buildings}
    return [*((_body(stats, 0), title(kind)) for kind, stats in kinds.items()), *LEGEND]
