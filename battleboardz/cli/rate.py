import json
from pathlib import Path

import click


@click.command("rate")
@click.argument("file", metavar="FILE.csv")
@click.option("--prior", metavar="GAMES", default="1", help="Drawn games added for each bot.  [1]")
@click.option("--no-seat-term", is_flag=True, help="Take the seats to be equally good.")
@click.option("--anchor", metavar="BOT=ELO", help="Fix one bot's rating.  [the mean is 1500]")
@click.option("--out", metavar="DIR", help="Write standings.csv and matchups.csv there.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    file: str, prior: str, no_seat_term: bool, anchor: str | None, out: str | None, as_json: bool
) -> int:
    """Rate bots from results made anywhere.

    The file needs the columns bot_1, bot_2 and winner (empty or "draw" for a draw). More bots,
    rank_1, rank_2, ... and seed are used where they are there. A file of totals has the columns
    bot_1, bot_2, bot_1_wins, bot_2_wins and, if there were any, draws.
    """
    from battleboardz.api.rate import rate_file, write_ratings
    from battleboardz.model.flags import as_anchor
    from battleboardz.model.settings import as_prior
    from battleboardz.reports import terminal

    fixed = None if anchor is None else as_anchor("anchor", anchor)
    scoreboard = rate_file(Path(file), as_prior(prior), not no_seat_term, fixed)
    if out is not None:
        write_ratings(scoreboard, Path(out).expanduser())
    if as_json:
        click.echo(
            json.dumps({"games": scoreboard.games, "out": out, **scoreboard.as_data()}, indent=1)
        )
    else:
        click.echo(terminal.summary(scoreboard) + f"\n\nReports: {out}" * (out is not None))
    return 0
