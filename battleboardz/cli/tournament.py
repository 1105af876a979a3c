"""The command `bbz tournament`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from battleboardz.cli import DID_NOT_PASS, INTERRUPTED, options

if TYPE_CHECKING:
    from battleboardz.api.stored_run import StoredRun


@options.command_with_bots("tournament", "TournamentSettings")
@click.argument("bots", nargs=-1, metavar="[BOT]... | FILE.toml")
def command(bots: tuple[str, ...], **flags: Any) -> int:
    """Play bots against each other, and rate them.

    With no BOT: all in ./bots, and the fast built-in rulers. The reports go to
    results/<the TOML file's or the game's name>, and a second run there plays only what is missing.
    """
    from battleboardz.api.tournament import run_tournament
    from battleboardz.arena.loading.tournament_file import is_toml, settings_for

    settings = settings_for(bots, options.given(flags))
    name = next((Path(bot).stem for bot in bots if is_toml(bot)), "{game}")
    options.notice_if_interpreted(settings.quiet)
    stored = run_tournament(settings, options.command_line(), f"results/{name}")
    if settings.json:
        click.echo(json.dumps(stored.as_data(), indent=1))
    else:
        from battleboardz.api.result import Result

        click.echo(f"{Result(stored)}\n\nReports: {stored.folder}")
    return exit_status(stored, settings.fail_on_forfeit)


def exit_status(stored: "StoredRun", fail_on_forfeit: bool) -> int:
    """The status that a run ends with. If it is not 0, the reason is printed."""
    if not stored.manifest.complete:
        click.echo(stored.how_to_go_on(), err=True)
        return INTERRUPTED
    if fail_on_forfeit and (forfeits := stored.forfeits_in_words()):
        click.echo(forfeits, err=True)
        return DID_NOT_PASS
    return 0
