from typing import Any

import click

from battleboardz.cli import DID_NOT_PASS, options
from battleboardz.cli.tournament import exit_status


@click.command("compare", cls=options.WithAgainst, epilog=options.BOT_HELP)
@click.argument("new")
@click.argument("old")
@click.option(
    "--against",
    metavar="BOT...",
    multiple=True,
    help="Let both meet these opponents, instead of each other.",
)
@click.option(
    "--not-worse", metavar="ELO", help="Pass unless NEW is weaker: test -ELO against 0, for CI."
)
@click.option("--elo0", metavar="ELO", help="The lead that should fail.  [0]")
@click.option("--elo1", metavar="ELO", help="The lead that should pass.  [20]")
@click.option("--alpha", metavar="RATE", help="How often a lead of elo0 may pass.  [0.05]")
@click.option("--beta", metavar="RATE", help="How often a lead of elo1 may fail.  [0.05]")
@click.option("--max-games", metavar="N", help="Where to stop undecided.  [20000]")
@options.flags(*options.ARENA, "fail-on-forfeit")
def command(new: str, old: str, **flags: Any) -> int:
    """Play until it is known whether NEW is stronger than OLD.

    Exits with 0 if it is or, with --not-worse, if it is no weaker; otherwise with 1. The games go
    to results/<the game's name>-compare, and a second run there plays only what is missing.
    """
    from battleboardz.api.compare import compare
    from battleboardz.arena.run.settings import CompareSettings

    settings = CompareSettings().update({"bots": [new, old], **options.given(flags)})
    if not settings.quiet:
        options.notice_if_interpreted()
    comparison = compare(settings, options.command_line())
    click.echo(comparison.json() if settings.json else comparison)
    status = exit_status(comparison.result, settings.fail_on_forfeit)
    return status or (0 if comparison.passed else DID_NOT_PASS)
