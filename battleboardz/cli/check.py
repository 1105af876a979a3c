import sys
import textwrap
from typing import TYPE_CHECKING, Any

import click

from battleboardz.cli import DID_NOT_PASS, options

if TYPE_CHECKING:
    from battleboardz.api.check.findings import Finding
    from battleboardz.api.check.trials import CheckGame
    from battleboardz.core.game import Game

GAMES, MOST_GAMES = 20, 10_000
COLOURS = {"ok": "blue", "note": "yellow", "FAIL": "red"}
INDENT = " " * 6


@click.command("check", short_help="Find a bot's faults.", epilog=options.BOT_HELP)
@click.argument("bot")
@click.option("--game", metavar="GAME", help="An id or a .py file.  [the game that the bot names]")
@options.flags("set", "players")
@click.option(
    "--against",
    metavar="BOT",
    multiple=True,
    help="An opponent; may be repeated.  [Greedy, Random]",
)
@click.option(
    "--games",
    metavar="N",
    type=click.IntRange(1, MOST_GAMES),
    help=f"Games to play.  [{GAMES}, fewer for a slow bot]",
)
@click.option(
    "--only", metavar="N", type=click.IntRange(1, MOST_GAMES), help="Play only game N of the check."
)
@click.option("--profile", is_flag=True, help="Show where the bot's time goes.")
@options.flags("seed", "move-time", "setup-time", "memory", "quiet")
def command(
    bot: str, against: tuple[str, ...], only: int | None, profile: bool, **flags: Any
) -> int:
    """Find a bot's crashes, illegal actions, slow turns and unrepeatable play.

    Each finding comes with a command that shows it again. Exits with 1 if any is a FAIL.
    """
    from battleboardz.api.check import faults, repeats
    from battleboardz.api.check.findings import ReproCommands, some
    from battleboardz.api.check.profile import profile as profile_of
    from battleboardz.api.check.subject import subject_of
    from battleboardz.api.check.trials import CheckSeries
    from battleboardz.arena.run.progress import Progress
    from battleboardz.arena.run.settings import Settings
    from battleboardz.games import DEFAULT

    given = options.given(flags)
    settings = Settings().update(given)
    subject = subject_of(bot, against, settings, guess_game="game" not in given)
    if settings.game != DEFAULT:
        given["game"] = settings.game
    commands = ReproCommands(
        subject,
        _words(given, "game", "set", "players", "move_time"),
        _words(given | {"against": against}, "against", "seed", "setup_time", "memory"),
    )
    progress = Progress(settings.quiet or not sys.stderr.isatty())
    trials = CheckSeries(subject, settings.seed, settings.games is None, progress)
    with trials.worker() as worker:
        numbers = range(only or 1, 1 + (only or settings.games or GAMES))
        games = list(worker.series(numbers, "playing"))

    met = dict.fromkeys(subject.entrants[max(trial.seats)].name for trial in games)
    which = f"game {only}" if only else some(len(games), "game")
    name = subject.entrants[0].name
    click.echo(f"{name} in {subject.game.title}: {which} against {' and '.join(met)}\n")
    if only:
        click.echo(_position(games[0], subject.game))
    findings = [
        *map(_shown, faults.forfeits(games, trials, commands)),
        _shown(faults.skips(games, trials, commands)),
        *map(_shown, faults.speed(games, commands)),
        *map(_shown, filter(None, [repeats.repeatability(games, trials, commands)])),
    ]
    if profile:
        click.echo(f"\n{profile_of(games, trials)}")
    failed = sum(finding.level == "FAIL" for finding in findings)
    click.echo(f"\n{name} has {some(failed, 'problem')}." if failed else f"\n{name} passes.")
    return DID_NOT_PASS if failed else 0


def _words(given: dict[str, Any], *names: str) -> list[str]:
    """Those flags as they were typed."""
    words = []
    for name in names:
        values = given.get(name, ())
        for value in values if isinstance(values, tuple) else [values]:
            words += [f"--{name.replace('_', '-')}", value]
    return words


def _shown(finding: "Finding") -> "Finding":
    level = click.style(f"{finding.level:4}", fg=COLOURS[finding.level], bold=True)
    click.echo(f"{level}  {finding.headline}.")
    for text in filter(None, [finding.details, finding.again and f"See it again: {finding.again}"]):
        click.echo(textwrap.indent(text, INDENT))
    return finding


def _position(trial: "CheckGame", game: "Game") -> str:
    if trial.fault is not None:
        state, what = trial.state_after(trial.fault.played, game), "when it forfeited"
    else:
        turn, what = trial.notes.slowest_turn, "in its slowest turn"
        states = trial.states(game)
        state = next(s for s in states if s.over or (s.turn >= turn and s.to_move == trial.seat))
    return f"What it saw {what}, from seat {trial.seat}:\n\n{state.view(trial.seat)}\n"
