"""Playing a forfeited game again with one bot only, and the recorded actions of the others."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from battleboardz.arena.workers.messages import Script
from battleboardz.core.faults import Forfeit
from battleboardz.core.record import play_stored
from battleboardz.core.referee import Referee, RulerMethods
from battleboardz.core.teams import team_of
from battleboardz.model.action_log import read_action_log


def follow(script: Script, referee: Referee) -> None:
    """Make every seat answer as recorded, up to the fault. The accused is still asked each time.

    So it meets the same positions, even if it or its rivals would not play the same way twice.
    It sits in all its team's seats, since what its instances do to each other is its own fault.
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
    team = team_of(start.game._bbz_teams, fault.seat)
    referee.makers = [
        partial(accused, make) if seat in team else lambda: rival
        for seat, make in enumerate(referee.makers)
    ]
    for seat in referee.seats:
        seat.skip_finish = True
