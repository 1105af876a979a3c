import json
from typing import Any

import click

from battleboardz.cli import options


@click.command("rate", cls=options.Command, settings="api.rate:RateSettings")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(files: tuple[str, ...], as_json: bool, **flags: Any) -> int:
    """Rate bots from results made anywhere.

    A FILE is CSV, PGN or JSON lines. The usual names of columns are recognised, and a line on
    standard error says how each file was read.

    \b
    Where that is wrong, --column names them. Its keys are:
      bot_N, with winner, result, rank_N or score_N    a row for each game
      bot_N, with wins_N and draws                     a row of totals
      winner and loser                                 a row with no seats
      game and bot, with rank or score                 a row for each entrant
      count, seed                                      where a file has them
    """
    from battleboardz.api.rate import RateSettings, rate_results
    from battleboardz.reports import terminal

    settings = RateSettings().update(options.given(flags))
    scoreboard, notes = rate_results(files, settings)
    for note in notes:
        click.echo(terminal.printable(note), err=True)
    if as_json:
        data = {"games": scoreboard.games, "out": settings.out, **scoreboard.as_data()}
        click.echo(json.dumps(data, indent=1))
    else:
        click.echo(terminal.summary(scoreboard))
        if settings.out is not None:
            click.echo(f"\nReports: {settings.out}")
    return 0
