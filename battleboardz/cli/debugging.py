"""`bbz replay --debug` plays a stored game under the debugger, with the bots as they are now."""

import bdb
import pdb
from collections.abc import Callable

import click

from battleboardz.api.replay import Replayer
from battleboardz.arena.loading.importer import LoadedBot
from battleboardz.arena.workers.local_game import play_locally
from battleboardz.arena.workers.one_game import summarise
from battleboardz.arena.workers.recorded_bot import recorded_bot
from battleboardz.cli import display
from battleboardz.core.errors import escaped
from battleboardz.core.faults import own_frames, trace_of
from battleboardz.core.record import BaseRecord
from battleboardz.core.summary import GameResult


def debug_game(
    replayer: Replayer, played: GameResult, stored: Callable[[GameResult], BaseRecord]
) -> None:
    """Plays the game in this process, and opens the debugger where a bot raises."""
    game = replayer.game()
    loaded_bots = [
        LoadedBot(replayer.entrant(index), game)
        if replayer.can_load(index)
        else recorded_bot(stored(played), seat)
        for seat, index in enumerate(played.seats)
    ]
    names = [one.entrant.name for one in loaded_bots]
    narrator = display.Narrator(game, played.seed, names, replayer.config.opening)
    display.show_logs()
    try:
        referee, _ = play_locally(game, replayer.config, loaded_bots, played.seed, narrator)
    except (Exception, SystemExit) as error:
        frames = own_frames(error)
        if isinstance(error, bdb.BdbQuit):
            return
        if frames is None:
            raise
        click.echo(escaped(f"\n{trace_of(error)}\n"))
        if changes := replayer.changes(played):
            click.echo(f"Warning: this may not be the stored game: {changes}.", err=True)
        pdb.post_mortem(frames)
        return
    for fault in referee.faults:
        if loaded_bots[fault.seat].entrant.origin.sandbox:
            click.echo(escaped(f"\n{fault.trace}\n\nNo debugger can reach into its sandbox.\n"))
    click.echo(display.ending(BaseRecord._of(referee), referee.state))
    if not summarise(referee).same_game(played.summary):
        if played.summary.lost_to_a_limit():
            click.echo("Warning: this is not the stored game, which ended on a limit.", err=True)
        else:
            click.echo(f"Warning: {replayer.why_different(played)}", err=True)
