"""The command `bbz list`."""

from functools import partial
from typing import Any

import click

from battleboardz.cli import options


@click.command("list", cls=options.Command, settings="model.settings:GameChoice")
def command(game: str | None) -> None:
    """Show the games, their options and their bots."""
    from battleboardz.games import game_ids
    from battleboardz.libraries import LIBRARIES, library_ids

    if not game:
        libraries = [
            f"{one.title}'s games, such as {prefix}:{one.example}: bbz list --game {prefix}"
            for prefix, one in LIBRARIES.items()
        ]
        click.echo("\n\n".join([*map(section, game_ids()), "\n".join(libraries)]))
    elif (prefix := game.lower().removesuffix(":")) in LIBRARIES:
        click.echo("\n".join(library_ids(prefix)))
    else:
        click.echo(section(game))


def section(name: str) -> str:
    """One game's part of the list: its options and its bots."""
    from tabulate import tabulate

    from battleboardz.arena.run.setup import Setup
    from battleboardz.core.errors import shorten
    from battleboardz.core.observed import can_search
    from battleboardz.libraries.base import LibraryGame
    from battleboardz.model.settings import WorkerSettings
    from battleboardz.rulers.catalogue import builtin_rulers

    setup = Setup(WorkerSettings(game=name))
    game = setup.game
    with setup.roster() as roster:
        entrants = roster.entrants([])
    declared = game._listed_options() if isinstance(game, LibraryGame) else game._bbz_declared()
    settings = [
        (f"  {key}", shorten(as_toml(option.default), 24), option._range(), option.help)
        for key, option in declared.items()
    ]
    bots = [
        (f"  {ruler}", "built in", first_line(cls.__doc__))
        for ruler, cls in builtin_rulers(type(game)).items()
        if can_search(game) or not getattr(cls, "_bbz_searches", False)
    ]
    bots += [
        (f"  {one.name}", one.source.partition("::")[0], one.error or one.about)
        for one in entrants
        if not one.origin.is_builtin
    ]
    table = partial(tabulate, tablefmt="plain", disable_numparse=True, preserve_whitespace=True)
    tables = [
        table(settings, ["  Option", "Default", "Values", ""]),
        table(bots, ["  Bot", "From", ""]),
    ]
    return "\n\n".join([f"{game.id}: {game.title}. {first_line(type(game).__doc__)}", *tables])


def as_toml(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)


def first_line(text: str | None) -> str:
    return (text or "").strip().partition("\n")[0]
