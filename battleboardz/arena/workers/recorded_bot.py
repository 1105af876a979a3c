"""A stand-in for a bot that a stored run cannot load, such as a program or a git revision."""

from typing import Any

from battleboardz.arena.loading.importer import LoadedBot
from battleboardz.core.faults import Forfeit
from battleboardz.core.record import BaseRecord
from battleboardz.core.ruler import Ruler
from battleboardz.core.state import State
from battleboardz.model.entrants import Entrant, Origin


def recorded_bot(record: BaseRecord, seat: int) -> LoadedBot:
    """Make a bot that plays that seat's stored actions, for as long as they fit."""
    actions = (action for mover, _, action in record.steps() if mover == seat)
    end = Forfeit("illegal", "it only repeats its stored actions, and the game has left them")
    for fault in record._faults:
        end = Forfeit(fault.kind, fault.cause) if fault.seat == seat else end

    class RecordedBot(Ruler):
        def decide(self, state: State) -> Any:
            action = next(actions, None)
            if action is None or not state.is_legal(action):
                raise end
            return action

    return LoadedBot(Entrant(record.bots[seat], Origin("pickle"), ""), record.game, RecordedBot)
