"""What `bbz play` and `bbz replay` share: a game as text or as a page, and fixed hashing."""

import logging
import os
import signal
import subprocess
import sys
from pathlib import Path

import click

from battleboardz.arena.workers.children import python_command, steady_environment
from battleboardz.core.record import Record
from battleboardz.core.seat import BOT_LOGS
from battleboardz.reports.files import replacing


def fix_hashing() -> None:
    """Start this command again, if need be, so that sets have the same order as in workers."""
    if os.environ.get("PYTHONHASHSEED") == "0" or sys.flags.ignore_environment:
        return
    command = python_command("cli", *sys.argv[1:])
    if sys.platform != "win32":
        os.execve(sys.executable, command, steady_environment())
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the child gets it too
    sys.exit(subprocess.run(command, env=steady_environment()).returncode)


def show_logs() -> None:
    handler = logging.StreamHandler(sys.stdout)
    handler.setFormatter(logging.Formatter("  | %(message)s"))
    logging.getLogger(BOT_LOGS).addHandler(handler)


def seating(record: Record) -> str:
    seats = ", ".join(f"{name} in seat {seat}" for seat, name in enumerate(record.bots))
    return f"{record.game.title}, seed {record.seed}: {seats}"


def verdict(record: Record) -> str:
    outcome = record.outcome
    winner = outcome.winner_seat
    result = "A draw" if winner is None else f"{record.bots[winner]} wins"
    places = sorted(zip(outcome.ranks, record.bots, outcome.scores, strict=True))
    ranks = ", ".join(f"{rank}. {name} ({score:g})" for rank, name, score in places)
    faults = [f"{one.words(record.bots[one.seat])}\n{one.trace}".strip() for one in record._faults]
    return "\n".join([*faults, f"{result} ({outcome.reason}). Ranks and scores: {ranks}"])


def show(record: Record, boards: bool) -> None:
    """The first board, every action with what bots logged, and the last board; or all `boards`."""
    click.echo(seating(record))
    remarks, turn = list(reversed(record._remarks)), 0
    for played, (happening, state) in enumerate(record._frames()):
        if happening is not None:
            click.echo(happening.seen_by(None))
        if (happening is None or boards) and state.turn != turn and not state.over:
            click.echo(f"\n{state}\n")
            turn = state.turn
        while remarks and remarks[-1].played <= played:
            remark = remarks.pop()
            click.echo(f"  | {record.bots[remark.seat]}: {remark.text}")
    click.echo(f"\n{state}\n\n{verdict(record)}")


def write_page(record: Record, path: Path) -> None:
    from battleboardz.reports.html import replay_page

    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(replay_page(record))
    click.echo(f"{verdict(record)}\nReplay: {path}")
