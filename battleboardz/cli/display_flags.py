"""These flags say how `bbz play` and `bbz replay` show a game."""

from pathlib import Path

import click


def _checked_page_path(context: click.Context, parameter: object, path: Path | None) -> Path | None:
    """Refuses to overwrite a file that is no page, as in `bbz play --html bot.py Greedy`."""
    path = path and path.expanduser()
    if path and path.is_file() and path.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError(f"--html would overwrite {path}. Give a name such as game.html.")
    return path


boards = click.option("--boards", is_flag=True, help="Show the board after every turn.")
html = click.option(
    "--html",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_checked_page_path,
    help="Write a replay page instead.",
)
