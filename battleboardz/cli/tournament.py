from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from battleboardz.cli import DID_NOT_PASS, INTERRUPTED, options

if TYPE_CHECKING:
    from battleboardz.api.result import Result


@click.command("tournament", epilog=options.BOT_HELP)
@click.argument("bots", nargs=-1, metavar="[BOT]... | FILE.toml")
@options.flags(*options.FLAGS)
def command(bots: tuple[str, ...], **flags: Any) -> int:
    """Play bots against each other, and rate them.

    With no BOT: all in ./bots, and the fast built-in rulers. The reports go to
    results/<the TOML file's or the game's name>, and a second run there plays only what is missing.
    """
    from battleboardz.api.tournament import run_tournament, settings_for
    from battleboardz.arena.run.settings import is_toml

    settings = settings_for(bots, options.given(flags))
    name = next((Path(bot).stem for bot in bots if is_toml(bot)), "{game}")
    if not settings.quiet:
        options.notice_if_interpreted()
    result = run_tournament(settings, options.command_line(), default_out=f"results/{name}")
    click.echo(result._json() if settings.json else f"{result}\n\nReports: {result._folder}")
    return exit_status(result, settings.fail_on_forfeit)


def exit_status(result: "Result", fail_on_forfeit: bool) -> int:
    """Say why, if it is not 0."""
    from battleboardz.api.tournament import how_to_go_on

    if not result._manifest.complete:
        click.echo(how_to_go_on(result), err=True)
        return INTERRUPTED
    if fail_on_forfeit and (failures := result._failures()):
        click.echo(failures, err=True)
        return DID_NOT_PASS
    return 0
