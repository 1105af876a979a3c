"""The command `bbz analyse`."""

import json
from typing import Any

import click

from battleboardz.cli import options


@click.command(
    "analyse",
    cls=options.Command,
    settings="model.analyse_settings:AnalyseSettings",
    epilog=options.BOT_HELP,
    short_help="Find the habits that cost a bot most.",
)
@click.argument("folder", metavar="DIR")
@click.argument("bot", metavar="NAME")
def command(folder: str, bot: str, **flags: Any) -> None:
    """Have a coach go over a bot's stored games, and name the habits that cost it most.

    NAME is the bot's name in the run in DIR. mistakes.csv and habits.csv go there, and so does the
    coach's work, so that a second run does only what is new.
    """
    from battleboardz.api.analyse import run_analysis
    from battleboardz.api.analyse.game_choice import find_bot_in
    from battleboardz.api.stored_run import runs_in
    from battleboardz.model.analyse_settings import AnalyseSettings

    settings = AnalyseSettings().update(options.given(flags))
    stored, index = find_bot_in(runs_in(folder), bot)
    options.notice_if_interpreted(settings.quiet)
    analysis = run_analysis(stored, index, settings)
    click.echo(json.dumps(analysis._as_data(), indent=1) if settings.json else analysis)
