"""Printing what each seat sees and hears in one game, for a game's author to read."""

from collections.abc import Iterable, Iterator
from typing import Any

from battleboardz.core.attributes import OpaqueValue
from battleboardz.core.events import FullEvent
from battleboardz.core.game import Game
from battleboardz.core.plain import plain
from battleboardz.core.state import State
from battleboardz.core.teams import seats_in_words
from battleboardz.testing.inspection import as_game, own_fields


def show_views(
    game: Game | type[Game] | str,
    *,
    seed: int = 0,
    seats: Iterable[int] | None = None,
    actions: int | None = None,
) -> None:
    """Play one game at random, and print what the `seats` are told and what their views hold.

    Every attribute is printed at the start, whatever `str(view)` shows, and again when it changes.
    It stops after that many `actions`, or else at the game's end.
    """
    state = as_game(game).new(seed)
    watched = list(range(state.players) if seats is None else seats)
    printed: dict[int, dict[str, str]] = {seat: {} for seat in watched}
    print(f"{state.game.title}, seed {seed}")
    _print_grouped("see", {seat: _changes(state.view(seat), printed[seat]) for seat in watched})
    played, untold = 0, list[FullEvent]()
    while not state.over and (actions is None or played < actions):
        full_event = state._bbz_play_watched(state.random_action())
        played += 1
        print(f"Turn {full_event.turn}: seat {full_event.seat} plays {full_event.action}")
        untold.append(full_event)
        while untold and not full_event.mid_round:
            told = untold.pop(0)
            _print_grouped("hear", {seat: [_heard(told, seat)] for seat in watched})
        _print_grouped("see", {seat: _changes(state.view(seat), printed[seat]) for seat in watched})
    if state.over:
        print(state._bbz_headline())


def _heard(full_event: FullEvent, seat: int) -> str:
    event, untold = full_event.seen_by(seat), full_event._replace(notes=[]).seen_by(seat)
    action = "a hidden action" if event.action is None else event.action
    parts = [f"seat {event.seat} played {action}"]
    if event.words != untold.words:
        parts.append(f'"{event.words}"')
    return ", ".join([*parts, *(f"{name}={value!r}" for name, value in event.details.items())])


def _changes(view: State, printed: dict[str, str]) -> list[str]:
    """Return a line for each attribute that is not as it was last printed, and note it."""
    now = dict(_attributes(view))
    changes = [f"{name} = {text}" for name, text in now.items() if printed.get(name) != text]
    printed.update(now)
    return changes


def _attributes(view: State) -> Iterator[tuple[str, str]]:
    fields = own_fields(view)
    named: dict[str, Any] = fields if isinstance(fields, dict) else view._bbz_data()
    for name, value in named.items():
        held = value.value if isinstance(value, OpaqueValue) else value
        text = repr(held)
        yield name, repr(plain(held)) if " object at 0x" in text else text


def _print_grouped(verb: str, lines: dict[int, list[str]]) -> None:
    """Print each line once, after the seats that get it."""
    seats: dict[str, list[int]] = {}
    for seat, own in lines.items():
        for line in own:
            seats.setdefault(line, []).append(seat)
    for line, group in seats.items():
        print(f"  {seats_in_words(group)} {verb if group[1:] else verb + 's'}: {line}")
