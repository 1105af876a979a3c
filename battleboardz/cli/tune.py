"""The command `bbz tune`."""

import json
from dataclasses import asdict
from typing import Any

import click

from battleboardz.cli import INTERRUPTED, options


@options.command_with_bots("tune", "TuneSettings", short_help="Search a bot's parameters.")
@click.argument("bot")
def command(bot: str, **flags: Any) -> int:
    """Search a bot's parameters, and measure the best on fresh seeds.

    The trials go to trials.csv in results/<the game's name>-tune-<the bot's name>. A second run
    there, with as many trials or more, plays only what is missing.
    """
    from battleboardz.api.tune import run_tuning
    from battleboardz.arena.errors import Interrupted
    from battleboardz.model.settings import TuneSettings

    settings = TuneSettings().update({"bots": [bot], **options.given(flags)})
    options.notice_if_interpreted(settings.quiet)
    try:
        tuned = run_tuning(settings, options.command_line(), "results/{game}-tune-{bot}")
    except Interrupted as interruption:
        click.echo(interruption, err=True)
        return INTERRUPTED
    click.echo(json.dumps(asdict(tuned), indent=1) if settings.json else tuned)
    return 0
