"""The command `bbz publish`."""

import click


@click.command("publish")
@click.argument("folder", metavar="DIR")
@click.argument("site")
@click.option(
    "--feedback",
    metavar="FOLDER",
    help="Also write each entrant a private folder there: its results, errors, log and lost games.",
)
def command(folder: str, site: str, feedback: str | None) -> None:
    """Write a tournament's results as a site that is safe to show anyone.

    DIR is the tournament's output folder. SITE gets the standings, the season, the bracket and
    some replays, with no log, error, path or seed.
    """
    from battleboardz.api.publish import publish
    from battleboardz.core.errors import escaped

    click.echo(escaped(f"Site: {publish(folder, site, feedback)}"))
    if feedback is not None:
        click.echo(escaped(f"Feedback, to hand to each entrant alone: {feedback}"))
