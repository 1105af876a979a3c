"""Checking one bot for the faults that any bot can have."""

import functools
import sys
from collections.abc import Mapping
from typing import Any

from battleboardz.api.check import faults, repeatability
from battleboardz.api.check.findings import Checked
from battleboardz.api.check.games import CheckGame, CheckSeries
from battleboardz.api.check.profile import profile
from battleboardz.api.check.reproduction import PythonCalls, ReproCommands
from battleboardz.api.check.subject import Subject, subject_of
from battleboardz.api.play import AnyBot, AnyGame
from battleboardz.arena.run.progress import Progress
from battleboardz.core.game import Game
from battleboardz.games import DEFAULT
from battleboardz.lossy_stream import LossyStream
from battleboardz.model.settings import CHECK_GAMES, CheckSettings
from battleboardz.reports.count_words import some


def check(bot: AnyBot, game: AnyGame | None = None, **flags: Any) -> Checked:
    """Find a bot's crashes, illegal actions, slow turns and unrepeatable play.

    Each flag of `bbz check` is a keyword. With no game given, it is the one that the bot names.
    A folder or a zip of submissions is checked as a class.
    """
    return run_check(bot, flags if game is None else {"game": game, **flags}, PythonCalls)


def run_check(bot: AnyBot, flags: Mapping[str, Any], syntax: type[ReproCommands]) -> Checked:
    """Play the check's games, and gather the findings. `flags` are as the user gave them."""
    settings = CheckSettings().update({**flags, "bots": [bot]})
    subject = subject_of(settings)
    check_one = functools.partial(_check_bot, settings=settings, flags=flags, syntax=syntax)
    if isinstance(subject, Subject):
        return check_one(subject)
    from battleboardz.api.check.whole_class import check_class

    return check_class(subject, check_one)


def _check_bot(
    subject: Subject, settings: CheckSettings, flags: Mapping[str, Any], syntax: type[ReproCommands]
) -> Checked:
    guessed = {} if subject.game_given == DEFAULT else {"game": subject.game_given}
    commands = syntax(subject, guessed | dict(flags))
    progress = Progress(settings.quiet or not LossyStream(sys.stderr).isatty())
    series = CheckSeries(subject, settings.seed, settings.games is None, progress)
    only = settings.only
    with series.worker() as worker:
        numbers = range(only or 1, 1 + (only or settings.games or CHECK_GAMES))
        games = list(worker.play_all(numbers, "playing"))

    name = subject.entrants[0].name
    met = dict.fromkeys(subject.entrants[max(game.seats)].name for game in games)
    which = f"game {only}" if only else some(len(games), "game")
    heading = f"{name} in {subject.game.title}: {which}"
    if len(subject.game._bbz_sides()) > 1:
        heading += f" against {' and '.join(met)}"
    if only:
        heading += f"\n\n{_position(games[0], subject.game)}"
    findings = [
        *faults.forfeits(games, series, commands),
        faults.skips(games, series, commands),
        *faults.speed(games, commands),
        *filter(None, [repeatability.finding(games, series, commands)]),
    ]
    failed = sum(finding.level == "FAIL" for finding in findings)
    ending = f"{name} has {some(failed, 'problem')}." if failed else f"{name} passes."
    return Checked(findings, heading, profile(games, series) if settings.profile else "", ending)


def _position(played: CheckGame, game: Game) -> str:
    """What the bot saw when it forfeited, or else in its slowest turn."""
    if played.fault is not None:
        state, when = played.state_after(played.fault.played, game), "when it forfeited"
        seat = played.fault.seat
    else:
        turn, when = played.notes.slowest_turn, "in its slowest turn"
        states, own = played.states(game), played.own_seats
        state = next(s for s in states if s.over or (s.turn >= turn and s.to_move in own))
        seat = state.to_move if state.to_move in own else own[0]
    return f"What it saw {when}, from seat {seat}:\n\n{state.view(seat)}"
