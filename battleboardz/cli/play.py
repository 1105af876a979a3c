"""The command `bbz play`."""

from pathlib import Path
from typing import Any

import click

from battleboardz.cli import display_flags, options


@options.command_with_bots("play", "PlaySettings")
@click.argument("bots", nargs=-1, required=True, metavar="BOT...")
@display_flags.boards
@display_flags.html
def command(bots: tuple[str, ...], boards: bool, html: Path | None, **flags: Any) -> None:
    """Play one game in this process, and show it.

    Give a BOT for each seat, or each team; `human` takes one seat yourself. Empty seats go to
    Greedy, or to Random in a game of your own. No time limit is enforced, so breakpoints work.
    """
    from battleboardz.cli import display

    display.fix_hashing()
    from battleboardz.api.play import seated
    from battleboardz.api.record import Record
    from battleboardz.arena.loading.games import find_game
    from battleboardz.arena.workers.local_game import play_locally
    from battleboardz.cli.human import Human
    from battleboardz.model.settings import PlaySettings
    from battleboardz.rulers.catalogue import builtin_rulers

    settings = PlaySettings().update(options.given(flags))
    game = find_game(settings.game, settings.game_options())
    filler = "Greedy" if "Greedy" in builtin_rulers(type(game)) else "Random"
    seats = [Human if bot.lower() == "human" else bot for bot in bots]
    settings.update({"bots": _filled(seats, filler, game)})
    game, config, loaded_bots = seated(settings)
    narrator = None
    if html is None and Human not in seats:  # a spectator sees what a human must not
        names = [one.entrant.name for one in loaded_bots]
        narrator = display.Narrator(game, settings.seed, names, settings.opening, boards)
        display.show_logs()
    elif Human in seats and settings.opening:
        click.echo(f"The game begins with a random opening, to action {settings.opening}.")
    referee, log_lines = play_locally(
        game, config, loaded_bots, settings.seed, narrator, raising=False
    )
    record = Record._of(referee, log_lines)
    if html is not None:
        display.write_page(record, html)
    else:
        click.echo(display.ending(record, referee.state) if narrator else display.verdict(record))


def _filled(bots: list[Any], filler: str, game: Any) -> list[Any]:
    """Returns a bot for each side, or else for each seat. A person's partners are fillers too."""
    from battleboardz.cli.human import Human
    from battleboardz.core.teams import to_seats

    teams = game._bbz_teams
    if len(bots) > len(teams):
        return bots + [filler] * (game.players - len(bots))
    by_team = bots + [filler] * (len(teams) - len(bots))
    if Human not in bots:
        return by_team
    first_seats = [team[0] for team in teams]
    by_seat = enumerate(to_seats(teams, by_team))
    return [filler if bot is Human and seat not in first_seats else bot for seat, bot in by_seat]
