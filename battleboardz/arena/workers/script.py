"""Playing a forfeited game again with one bot only, and the recorded actions of the others."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from battleboardz.arena.workers.messages import Script
from battleboardz.core.faults import Forfeit
from battleboardz.core.record import play_stored
from battleboardz.core.referee import Referee, RulerMethods
from battleboardz.model.action_log import read_action_log


def follow(script: Script, referee: Referee) -> None:
    """Make every seat answer as recorded, up to the fault. The accused is still asked each time.

    So it meets the same positions, even if it or its rivals would not play the same way twice.
    """
    log, fault = read_action_log(script.action_log), script.fault
    start = referee.state.game.new(referee.context.seed)
    actions = play_stored(start, log.actions, script.faults, log.action_data)
    out_at = {other.seat: other.played for other in script.faults}

    def recorded(view: Any) -> Any:
        played = len(referee.actions)
        if played >= min(fault.played, out_at.get(referee.state.to_move, fault.played)):
            raise Forfeit("illegal", "the script has ended")
        end = script.list_ends.get(played)
        return actions[played] if end is None else actions[played:end]

    def accused(make: Callable[[], Any]) -> RulerMethods:
        ruler = RulerMethods(make)
        decide = ruler.decide

        def decide_as_recorded(view: Any) -> Any:
            played = len(referee.actions)
            if played > fault.played:
                return recorded(view)
            end = script.list_ends.get(played, played) if fault.kind == "illegal" else played
            answer = decide(view)
            return answer if end >= fault.played else recorded(view)

        ruler.decide = decide_as_recorded
        return ruler

    rival = SimpleNamespace(decide=recorded, start=None, observe=None, finish=None)
    make = referee.makers[fault.seat]
    referee.makers = [lambda: rival for _ in referee.seats]
    referee.makers[fault.seat] = lambda: accused(make)
    for seat in referee.seats:
        seat.skip_finish = True
