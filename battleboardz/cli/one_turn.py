"""`bbz replay --turn N` shows one turn of a stored game, and what another bot would play in it."""

import click

from battleboardz.api.analyse.ask import advice_of, seat_turns
from battleboardz.api.analyse.coach import UNCONFINED, find_coach
from battleboardz.api.analyse.examples import code_for
from battleboardz.api.stored_run import StoredRun
from battleboardz.cli.display import show_log_line
from battleboardz.core.errors import InputError, escaped
from battleboardz.core.summary import GameResult
from battleboardz.model.analyse_settings import AnalyseSettings


def show_turn(
    stored: StoredRun, played: GameResult, turn: int, *, ask: str | None, sandbox: bool
) -> None:
    """Prints what each seat saw and did in the turn. With no bot to ask, it adds the code."""
    coach = None
    if ask is not None:
        coach = find_coach(stored, AnalyseSettings().update({"coach": ask, "sandbox": sandbox}))
        if not played.recorded and not coach.may_run(stored, played):
            raise InputError(f"This game's actions were not kept. {UNCONFINED}")
    record = stored.record(played)
    for number, one in enumerate(seat_turns(record, turn)):
        name = f"{record.bots[one.seat]} (seat {one.seat})"
        deed = f"played: {'; '.join(one.actions)}" if one.actions else "forfeited."
        if number:
            click.echo()
        click.echo(escaped(f"{one.view}\n\n{name} {deed}"))
        if coach is not None:
            advice = advice_of(coach, stored, played, record, one)
            for line in advice.log_lines:
                show_log_line(coach.entrant.name, line)
            same = " the same" if advice.actions == one.actions else ""
            actions = "; ".join(advice.actions)
            click.echo(escaped(f"{coach.entrant.name} would play{same}: {actions}"))
        elif code := code_for(stored, record, one.after, one.seat):
            click.echo(escaped(f"\nThe position, for a test:\n{code}"))
