"""The command `bbz play`."""

from pathlib import Path
from typing import Any

import click

from battleboardz.cli import options, showing


@click.command(
    "play", cls=options.Command, settings="model.settings:PlaySettings", epilog=options.BOT_HELP
)
@click.argument("bots", nargs=-1, required=True, metavar="BOT...")
@showing.boards
@showing.html
def command(bots: tuple[str, ...], boards: bool, html: Path | None, **flags: Any) -> None:
    """Play one game in this process, and show it.

    Give a BOT for each seat; `human` takes one yourself. Empty seats go to Greedy, or to Random in
    a game of your own. No time limit is enforced, so breakpoints work.
    """
    from battleboardz.cli import watching

    watching.fix_hashing()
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
    settings.update({"bots": seats + [filler] * (game.players - len(seats))})
    game, config, loaded_bots = seated(settings)
    narrator = None
    if html is None and Human not in seats:  # a spectator sees what a human must not
        narrator = watching.Narrator(
            game, settings.seed, [r.entrant.name for r in loaded_bots], boards
        )
        watching.show_logs()
    referee, log_lines = play_locally(
        game, config, loaded_bots, settings.seed, narrator, raising=False
    )
    record = Record._of(referee, log_lines)
    if html is not None:
        watching.write_page(record, html)
    else:
        click.echo(watching.ending(record, referee.state) if narrator else watching.verdict(record))
