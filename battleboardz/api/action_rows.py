"""A game as a table, with a row for each action."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from battleboardz.core.plain import plain
from battleboardz.core.record import BaseRecord


class ActionRow(NamedTuple):
    """One action and what came of it, as a spectator who sees everything is told."""

    game_id: str
    step: int
    """Its place among the game's actions, from 1."""
    turn: int
    seat: int
    bot: str
    action: str
    kind: str
    """Its label in the report's account of how each bot plays."""
    words: str
    details: dict[str, Any]


def action_rows(game_id: str, record: BaseRecord) -> Iterator[ActionRow]:
    """The rows of one game, in the order of play. A random opening has none."""
    kind = ""
    for step, (full_event, state) in enumerate(record._frames()):
        if full_event is not None and step > record.opening:
            turn, seat, action, details, words = full_event.seen_by(None)
            bot, data = record.bots[seat], plain(details)
            yield ActionRow(game_id, step, turn, seat, bot, str(action), kind, words, data)
        if step < len(record.actions):
            kind = state._label(record.actions[step])  # asked before the action is played
