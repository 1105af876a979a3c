"""The command `bbz play`."""

import contextlib
import secrets
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from battleboardz.cli import display_flags, options

if TYPE_CHECKING:
    from battleboardz.model.play_command import PlayCommandSettings
    from battleboardz.playing.plan import GamePlan

RANDOM_SEEDS = 10**12


@click.command(
    "play",
    cls=options.Command,
    settings="model.play_command:PlayCommandSettings",
    epilog=options.BOT_HELP,
)
@click.argument("bots", nargs=-1, metavar="BOT...")
@click.option(
    "--from", "stored", nargs=2, metavar="DIR ID", help="Take over this game of a stored run."
)
@display_flags.boards
@display_flags.html
def command(stored: tuple[str, str] | None, boards: bool, html: Path | None, **flags: Any) -> None:
    """Play one game, or watch bots play one.

    Give a BOT for each seat, or each team; `human` or `Ann=human` takes one seat yourself. Empty
    seats go to Greedy, or to Random in a game of your own. Without --browser or --isolate, bots
    run in this process and no limit is enforced, so breakpoints work.
    """
    from battleboardz.cli import display

    given = options.given(flags)
    _refuse_misuse(given, has_stored=bool(stored), has_page=boards or html is not None)
    display.fix_hashing()
    from battleboardz.model.play_command import PlayCommandSettings
    from battleboardz.playing.plan import AT_RANDOM, new_plan

    settings = PlayCommandSettings().update(given)
    wants_chance = settings.browser or (settings.first or "").lower() == AT_RANDOM
    if wants_chance and "seed" not in given:
        settings.seed = secrets.randbelow(RANDOM_SEEDS)
    if stored:
        from battleboardz.playing.take_over import taken_over

        plan = taken_over(settings, given, *stored)
    else:
        plan = new_plan(settings)
    if settings.browser:
        _serve(plan, settings, has_own_seed="seed" in given)
        return
    if settings.first is not None:
        plan = plan.started_by(plan.seat_named(settings.first))
    if plan.people:
        _play_with_people(plan, html)
    else:
        _watch(plan, boards, html)


def _refuse_misuse(given: dict[str, Any], has_stored: bool, has_page: bool) -> None:
    if not (has_stored or given.keys() & {"bots", "browser"}):
        raise click.UsageError("Missing argument 'BOT...'. To play yourself: bbz play human")
    if "port" in given and "browser" not in given:
        raise click.UsageError("--port needs --browser.")
    if "turn" in given and not has_stored:
        raise click.UsageError("--turn needs --from DIR ID.")
    if "browser" in given and has_page:
        raise click.UsageError("--browser takes no --html or --boards: its menu saves a replay.")


def _watch(plan: "GamePlan", boards: bool, html: Path | None) -> None:
    from battleboardz.arena.workers.local_game import play_locally
    from battleboardz.cli import display
    from battleboardz.core.record import BaseRecord

    narrator = None
    if html is None:
        narrator = display.Narrator(plan.game, plan.seed, plan.names, plan.config.opening, boards)
        display.show_logs()
    referee, log_lines = play_locally(
        plan.game,
        plan.config,
        plan.players,
        plan.seed,
        narrator,
        raising=False,
        isolating=plan.config.isolate,
    )
    record = BaseRecord._of(referee, log_lines)
    if html is None:
        click.echo(display.ending(record, referee.state))
    else:
        display.write_page(record, html)


def _play_with_people(plan: "GamePlan", html: Path | None) -> None:
    from battleboardz.cli import display
    from battleboardz.cli.human import Terminal
    from battleboardz.playing.live_game import LiveGame
    from battleboardz.playing.saving import record_of

    if plan.config.opening:
        click.echo(f"The game begins with a random opening, to action {plan.config.opening}.")
    with contextlib.closing(LiveGame(plan)) as live:
        Terminal(live).play()
    if html is None:
        click.echo(display.verdict(record_of(live)))
    else:
        display.write_page(record_of(live), html)
    if plan.seed or live.help_taken():
        with_help = f", with {live.help_taken()}" if live.help_taken() else ""
        click.echo(f"Played on seed {plan.seed}{with_help}.")


def _serve(plan: "GamePlan", settings: "PlayCommandSettings", has_own_seed: bool) -> None:
    from battleboardz.playing.browser.app import BrowserApp
    from battleboardz.playing.browser.server import PlayServer, open_in_browser

    def next_seed(seed: int) -> int:
        return seed + 1 if has_own_seed else secrets.randbelow(RANDOM_SEEDS)

    with (
        contextlib.closing(BrowserApp(plan, settings, next_seed)) as app,
        PlayServer(app, settings.port or 0) as server,
    ):
        click.echo(f"Play at {server.address}\nCtrl-C here stops the game.")
        open_in_browser(server.address)
        server.run()
