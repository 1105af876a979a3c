"""The command `bbz replay`."""

from pathlib import Path

import click

from battleboardz.cli import display_flags


@click.command("replay")
@click.argument("folder", metavar="DIR")
@click.argument("game_id")
@display_flags.boards
@display_flags.html
@click.option(
    "--debug",
    is_flag=True,
    help="Play it in this process with no clock, and open the debugger where a bot raises.",
)
@click.option(
    "--run",
    type=int,
    metavar="N",
    help="Take the game from this earlier run, if its id has meant another game since.",
)
@click.option("--label", metavar="TEXT", help="Take the game from this stage of the season.")
@click.option(
    "--turn", type=int, metavar="N", help="Show only this turn, and its position as code."
)
@click.option("--ask", metavar="BOT", help="With --turn, show what this bot would play there.")
@click.option("--sandbox", is_flag=True, help="Ask the bot in a sandbox, even if the run had none.")
def command(
    folder: str,
    game_id: str,
    boards: bool,
    html: Path | None,
    debug: bool,
    run: int | None,
    label: str | None,
    turn: int | None,
    ask: str | None,
    sandbox: bool,
) -> None:
    """Show one game of a run again.

    GAME_ID is from games.csv; its first few letters will do.
    """
    from battleboardz.cli import display

    if ask is not None and turn is None:
        raise click.UsageError("--ask needs --turn N, the turn to ask about.")
    if sandbox and ask is None:
        raise click.UsageError("--sandbox is for --ask. A sandboxed run's bots stay in theirs.")
    if turn is not None and (html or boards or debug):
        raise click.UsageError("--turn cannot be used with --html, --boards or --debug.")
    if debug:
        if html or boards:
            raise click.UsageError("--debug cannot be used with --html or --boards.")
        display.fix_hashing()
    from battleboardz.api.stored_run import find_game_in
    from battleboardz.core.errors import escaped

    stored, played = find_game_in(folder, game_id, run, label)
    warning = escaped(stored.other_game_warning(played)) if run is None and label is None else ""
    if other := stored.replayer.other_library():
        warning = escaped(f"{warning}\nWarning: {other}, whose rules may differ.".lstrip())
    if debug:
        from battleboardz.cli.debugging import debug_game

        _warn(warning)
        debug_game(stored.replayer, played, stored.record)
        return
    try:
        if turn is not None:
            from battleboardz.cli.one_turn import show_turn

            show_turn(stored, played, turn, ask=ask, sandbox=sandbox)
        elif html is not None:
            display.write_page(stored.record(played), html)
        else:
            display.show(stored.record(played), boards)
    finally:
        _warn(warning)  # last, since a game's text would scroll it away


def _warn(warning: str) -> None:
    if warning:
        click.echo(warning, err=True)
