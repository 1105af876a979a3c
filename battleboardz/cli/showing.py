"""The flags that say how `bbz play` and `bbz replay` show a game."""

from pathlib import Path

import click


def _page(context: click.Context, parameter: object, path: Path | None) -> Path | None:
    """Whoever takes `--html` for a switch would otherwise lose the bot's file that follows it."""
    path = path and path.expanduser()
    if path and path.is_file() and path.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError(f"--html would overwrite {path}. Give a name such as game.html.")
    return path


boards = click.option("--boards", is_flag=True, help="Show the board after every turn.")
html = click.option(
    "--html",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_page,
    help="Write a replay page instead.",
)
