"""The command `bbz replay`."""

from pathlib import Path

import click

from battleboardz.cli import showing


@click.command("replay")
@click.argument("folder", metavar="DIR")
@click.argument("game_id")
@showing.boards
@showing.html
@click.option(
    "--debug",
    is_flag=True,
    help="Play it in this process with no clock, and open the debugger where a bot raises.",
)
def command(folder: str, game_id: str, boards: bool, html: Path | None, debug: bool) -> None:
    """Show one game of a run again.

    GAME_ID is from games.csv; its first few letters will do.
    """
    from battleboardz.cli import watching

    if debug:
        if html or boards:
            raise click.UsageError("--debug cannot be used with --html or --boards.")
        watching.fix_hashing()
    from battleboardz.api.stored_run import find_game_in

    stored, played = find_game_in(folder, game_id)
    if debug:
        from battleboardz.cli.debugging import debug_game

        debug_game(stored.replayer, played, stored.record)
    elif html is not None:
        watching.write_page(stored.record(played), html)
    else:
        watching.show(stored.record(played), boards)
