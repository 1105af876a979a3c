"""`bbz play` and `bbz replay` share these ways to show a game, as text or as a page."""

import logging
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from battleboardz.arena.processes.spawning import python_command, steady_environment
from battleboardz.core.errors import escaped
from battleboardz.core.events import FullEvent
from battleboardz.core.game import Game
from battleboardz.core.outcome import result_words
from battleboardz.core.record import BaseRecord
from battleboardz.core.seat import BOT_LOGS
from battleboardz.core.simultaneous import ROUND
from battleboardz.core.state import State
from battleboardz.core.teams import seats_in_words, side_names
from battleboardz.reports.files import replacing


def fix_hashing() -> None:
    """Starts this command again, if need be, so that sets have the same order as in workers."""
    if os.environ.get("PYTHONHASHSEED") == "0" or sys.flags.ignore_environment:
        return
    command = python_command("cli", *sys.argv[1:])
    if sys.platform != "win32":
        os.execve(sys.executable, command, steady_environment())
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the child gets it too
    sys.exit(subprocess.run(command, env=steady_environment()).returncode)


class LogPrinter(logging.Handler):
    """This handler prints what bots log, between the actions of the game."""

    def emit(self, record: logging.LogRecord) -> None:
        show_log_line(record.name.removeprefix(f"{BOT_LOGS}."), self.format(record))


def show_logs() -> None:
    logging.getLogger(BOT_LOGS).addHandler(LogPrinter())


def show_log_line(bot: str, text: str) -> None:
    for line in escaped(text).split("\n"):
        click.echo(f"  | {bot}: {line}")


class Narrator:
    """A narrator prints who sits where and the first board, and then each action.

    With `boards`, it prints the board after every turn too.
    """

    def __init__(
        self, game: Game, seed: int, bots: Sequence[str], opening: int = 0, boards: bool = False
    ) -> None:
        self._boards = boards
        self._opening_left = opening
        self._choices: list[str] = []  # a round's choices wait, to be printed on one line
        sides = zip(side_names(game._bbz_teams, bots), game._bbz_sides(), strict=True)
        seats = ", ".join(f"{name} in {seats_in_words(side)}" for name, side in sides)
        click.echo(f"{game.title}, seed {seed}: {seats}\n\n{game.new(seed)}\n")

    def __call__(self, full_event: FullEvent) -> None:
        state = full_event.state
        mark = " (random opening)" if self._opening_left > 0 else ""
        self._opening_left -= 1
        (mover, own_words), *others = full_event.accounts()
        self._choices.append(f"seat {mover}{mark}: {own_words}")
        if full_event.mid_round:
            return
        result = "".join(f". {words}" for seat, words in others if seat == ROUND and words)
        click.echo(f"Turn {full_event.turn}, {'; '.join(self._choices)}{result}")
        self._choices = []
        for seat, words in others:
            if seat != ROUND:
                click.echo(f"Turn {state.turn}, seat {seat}{mark}: {words}")
        if self._boards and state.turn != full_event.turn and not state.over:
            click.echo(f"\n{state}\n")


def verdict(record: BaseRecord) -> str:
    """Returns the game's forfeits with their tracebacks, its winner and its ranks."""
    teams = record.game._bbz_teams
    outcome, names = record.outcome._by_side(teams), side_names(teams, record.bots)
    is_draw = outcome.winner_seat is None and len(names) > 1
    result = "A draw" if is_draw else result_words(outcome, names)
    places = sorted(zip(outcome.ranks, names, outcome.scores, strict=True))
    ranks = ", ".join(f"{rank}. {name} ({score:g})" for rank, name, score in places)
    faults = [f"{one.words(record.bots[one.seat])}\n{one.trace}".strip() for one in record._faults]
    return escaped("\n".join([*faults, f"{result} ({outcome.reason}). Ranks and scores: {ranks}"]))


def ending(record: BaseRecord, state: State) -> str:
    """Returns the last board and the verdict."""
    return f"\n{state}\n\n{verdict(record)}"


def show(record: BaseRecord, boards: bool) -> None:
    """Prints a finished game, with what its bots logged and where any of them forfeited."""
    narrator = Narrator(record.game, record.seed, record.bots, record.opening, boards)
    log_lines = list(reversed(record._remarks))
    for played, (full_event, state) in enumerate(record._frames()):  # noqa: B007
        if full_event is not None:
            narrator(full_event)
        while log_lines and log_lines[-1].played <= played:
            line = log_lines.pop()
            show_log_line(record.bots[line.seat], line.text)
        for fault in record._faults:
            if fault.played == played < len(record.actions):
                click.echo(f"  ! {record.bots[fault.seat]} forfeits, and the others play on.")
    click.echo(ending(record, state))


def write_page(record: BaseRecord, path: Path) -> None:
    """Writes the game's replay page, and prints the verdict."""
    from battleboardz.reports.html import replay_page

    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(replay_page(record))
    click.echo(f"{verdict(record)}\nReplay: {path}")
