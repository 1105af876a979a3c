import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from battleboardz.cli import INTERRUPTED, options

if TYPE_CHECKING:
    from battleboardz.api.tune import Tuned


@click.command(
    "tune",
    cls=options.WithAgainst,
    epilog=options.BOT_HELP,
    short_help="Search a bot's parameters.",
)
@click.argument("bot")
@click.option(
    "--param",
    metavar="NAME=VALUES",
    multiple=True,
    help="Such as 0.0..2.0, 1..4 (whole), 0.01..10.0:log or rush,turtle; may be repeated.",
)
@click.option("--against", metavar="BOT...", multiple=True, help="The opponents.  [BOT, untuned]")
@click.option("--method", metavar="METHOD", help="tpe, or spsa for many numbers at once.  [tpe]")
@click.option("--trials", metavar="N", help="How many sets of parameters to try.  [50; spsa: 500]")
@click.option(
    "--games", metavar="N", help="The most for one trial.  [200, fewer for long games; spsa: 40]"
)
@click.option(
    "--final-games", metavar="N", help="To measure the winner.  [5 times --games; spsa: 25 times]"
)
@options.flags(*options.ARENA)
def command(bot: str, **flags: Any) -> int:
    """Search a bot's parameters, and measure the best on fresh seeds.

    The trials go to trials.csv in results/<the game's name>-tune-<the bot's name>. A second run
    there, with as many trials or more, plays only what is missing.
    """
    from battleboardz.api.tune import Tuning
    from battleboardz.arena.errors import Interrupted
    from battleboardz.arena.run.settings import TuneSettings

    settings = TuneSettings().update({"bots": [bot], **options.given(flags)})
    if not settings.quiet:
        options.notice_if_interpreted()
    try:
        tuned = Tuning(settings, options.command_line()).run()
    except Interrupted as interruption:
        click.echo(interruption, err=True)
        return INTERRUPTED
    click.echo(json.dumps(asdict(tuned), indent=1) if settings.json else _in_words(tuned))
    return 0


def _in_words(tuned: "Tuned") -> str:
    from battleboardz.reports import terminal

    failed = f", {tuned.failed} failed" * bool(tuned.failed)
    winner = f"Trial {tuned.trial} won" if tuned.trial else "The trials led to the bot below"
    lines = [
        f"Trials: {Path(tuned.out, 'trials.csv')} "
        f"({tuned.trials} tried, {tuned.dropped} dropped early{failed})",
        "",
        f"{winner}. In {tuned.games:,} games on fresh seeds it took "
        f"{tuned.points_rate:.1%} of the points",
    ]
    if tuned.elo is None or tuned.elo_low is None or tuned.elo_high is None:
        lines[-1] += "."
    else:
        lines[-1] += f", and the untuned bot {tuned.untuned_points_rate:.1%}."
        gain = terminal.lead(tuned.elo, tuned.elo_low, tuned.elo_high, "95% interval ")
        if tuned.elo_low > 0:
            lines.append(f"Tuning gained {gain}.")
        elif tuned.elo_high < 0:
            lines.append(f"The untuned bot is stronger: the winner has {gain}.")
        else:
            lines.append(f"No gain is proven: {gain}.")
    return "\n".join([*lines, "", terminal.command(tuned.bot)])
