"""The standings, the head-to-head grid and what else is worth knowing, as text."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

from tabulate import tabulate

from battleboardz.core.summary import game_id
from battleboardz.reports.rows import Matchup, Standing
from battleboardz.reports.tables import Tables

LARGEST_GRID = 16
MOST_LISTED = 10


def command(*words: object) -> str:
    """A command that can be pasted into this system's shell."""
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([*map(str, words)])


def summary(tables: Tables, folder: Path | None = None) -> str:
    parts = [standings(tables.standings), grid(tables), notes(tables), forfeits(tables, folder)]
    return "\n\n".join(filter(None, parts))


def standings(rows: Sequence[Standing]) -> str:
    """Columns with nothing to say are left out."""
    columns: dict[str, Sequence[object]] = {
        "#": [row.rank for row in rows],
        "Bot": [row.bot for row in rows],
        "Elo": [None if row.elo is None else f"{row.elo:.0f}" for row in rows],
        "95% interval": [row.rank and f"{row.elo_low:.0f} to {row.elo_high:.0f}" for row in rows],
        "Games": [row.games for row in rows],
        "Wins": [_percent(row.win_rate) for row in rows],
        "Draws": [_percent(row.draw_rate) for row in rows],
        "Points": [_percent(row.points_rate) for row in rows],
        "Forfeits": [row.forfeits or None for row in rows],
        "Skipped": [row.skipped_actions or None for row in rows],
        "ms/decision": [row.ms_per_decision and f"{row.ms_per_decision:.3f}" for row in rows],
        "Status": [None if row.status == "ok" else row.status for row in rows],
    }
    shown = {name: cells for name, cells in columns.items() if any(c is not None for c in cells)}
    align = ["left" if name in ("Bot", "Status") else "right" for name in shown]
    return tabulate(shown, "keys", colalign=align, disable_numparse=True)


def matchups(rows: Sequence[Matchup]) -> str:
    cells = [
        [row.bot, row.opponent, row.wins, row.draws, row.losses, _percent(row.points_rate)]
        for row in rows
    ]
    headers = ["Bot", "Opponent", "Wins", "Draws", "Losses", "Points"]
    align = ["left", "left", *["right"] * 4]
    return tabulate(cells, headers, colalign=align, disable_numparse=True) if rows else ""


def grid(tables: Tables) -> str:
    names = [row.bot for row in tables.standings if row.games]
    if not 2 <= len(names) <= LARGEST_GRID:
        return ""
    rates = {(row.bot, row.opponent): _percent(row.points_rate, 0) for row in tables.matchups}
    numbered = sum(map(len, names)) > 70
    labels = [f"{place} {name}" if numbered else name for place, name in enumerate(names, 1)]
    rows = [
        [label, *(rates.get((name, other)) for other in names)]
        for label, name in zip(labels, names, strict=True)
    ]
    headers = ["Points against", *(map(str, range(1, len(names) + 1)) if numbered else names)]
    return tabulate(
        rows, headers, colalign=["left", *["right"] * len(names)], disable_numparse=True
    )


def notes(tables: Tables) -> str:
    ratings, names, lines = tables.ratings, tables.names, []
    pools = [
        [n for n, p in zip(names, ratings.pool, strict=True) if p == pool]
        for pool in range(ratings.pool.max(initial=-1) + 1)
    ]
    if len(pools) > 1:
        lines.append("No games connect these pools, so their ratings cannot be compared:")
        lines += [f"  {_some(pool)}" for pool in pools[:MOST_LISTED]]
    swept = [
        n
        for n, open, p in zip(names, ratings.open_ended, ratings.pool, strict=True)
        if open and p >= 0
    ]
    if swept:
        lines.append(f"Clean sweeps bound these ratings on one side only: {_some(swept)}.")
    for circle in tables.circles[:MOST_LISTED]:
        chain = " beats ".join(names[index] for index in (*circle, circle[0]))
        lines.append(f"A circle that Elo hides: {chain}.")
    edges = zip(ratings.seat_advantage, ratings.seat_low, ratings.seat_high, strict=True)
    for seat, (edge, low, high) in enumerate(edges):
        if low > 0:
            lines.append(f"Seat {seat} is worth {edge:+.0f} Elo ({low:+.0f} to {high:+.0f}).")
    return "\n".join(lines)


def forfeits(tables: Tables, folder: Path | None) -> str:
    """The first of each bot's, with the command that plays it again."""
    lines = []
    for index, totals in enumerate(tables.totals):
        if (played := totals.first_forfeit) is not None:
            fault = next(one for one in played.summary.faults if played.seats[one.seat] == index)
            game = game_id(played.seed, [tables.names[bot] for bot in played.seats])
            more = f" (and {totals.forfeits - 1:,} more)" * (totals.forfeits > 1)
            name = tables.names[index]
            lines.append(f"{name} forfeits game {game}{more} in turn {fault.turn}: {fault.cause}")
            if folder is not None:
                debug = ["--debug"] * (fault.kind in ("error", "illegal"))
                lines.append(f"  Play it again: {command('bbz', 'replay', folder, game, *debug)}")
    return "\n".join(lines)


def _percent(rate: float | None, digits: int = 1) -> str | None:
    return None if rate is None else f"{rate:.{digits}%}"


def _some(names: Sequence[str]) -> str:
    rest = f" and {len(names) - MOST_LISTED} more" * (len(names) > MOST_LISTED)
    return ", ".join(names[:MOST_LISTED]) + rest
