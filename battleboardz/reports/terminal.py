"""The standings, the head-to-head grid and what else is worth knowing, as text."""

import os
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from pathlib import Path

from tabulate import tabulate

from battleboardz.core.summary import game_id
from battleboardz.reports.rows import Matchup, Standing
from battleboardz.reports.scoreboard import Scoreboard
from battleboardz.stats.game_arrays import Bools
from battleboardz.stats.ratings import MEAN

LARGEST_GRID = 16
MOST_LISTED = 10
REPEATS_ADVICE = "For more evidence, give the game a random set-up, or let the bots use self.rng."


def command(*words: object) -> str:
    """A command that can be pasted into this system's shell."""
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([*map(str, words)])


def lead(elo: float, low: float, high: float, label: str = "") -> str:
    return f"{round(elo):+} Elo ({label}{round(low):+} to {round(high):+})"


def milliseconds(time: float | None) -> str | None:
    return None if time is None else "<0.001" if time < 0.001 else f"{time:.3f}"


def summary(scoreboard: Scoreboard, folder: Path | None = None) -> str:
    parts = [
        standings(scoreboard),
        grid(scoreboard),
        notes(scoreboard),
        forfeits(scoreboard, folder),
    ]
    return "\n\n".join(filter(None, parts))


def standings(scoreboard: Scoreboard) -> str:
    """Columns with nothing to say are left out."""
    rows, ratings, order = scoreboard.standings, scoreboard.ratings, scoreboard.order
    pools = (ratings.pool[order] + 1).tolist() if ratings.pool.max(initial=0) else []
    columns: dict[str, Sequence[object]] = {
        "Pool": [pool or None for pool in pools],
        "#": [row.rank for row in rows],
        "Bot": [row.bot for row in rows],
        "Elo": [None if row.elo is None else f"{row.elo:.0f}" for row in rows],
        "95% interval": [_interval(scoreboard, *one) for one in zip(rows, order, strict=True)],
        "LOS": [_likelihood(scoreboard.los(*pair)) for pair in pairwise(order)],
        "Games": [row.games for row in rows],
        "Wins": [_percent(row.win_rate) for row in rows],
        "Draws": [_percent(row.draw_rate) for row in rows],
        "Points": [_percent(row.points_rate) for row in rows],
        "Forfeits": [row.forfeits or None for row in rows],
        "Skipped": [row.skipped_actions or None for row in rows],
        "ms/decision": [milliseconds(row.ms_per_decision) for row in rows],
        "Status": [None if row.status == "ok" else row.status for row in rows],
    }
    shown = {name: cells for name, cells in columns.items() if any(c is not None for c in cells)}
    table = _table(list(shown), list(zip_longest(*shown.values())), left=("Bot", "Status"))
    legend = "\nLOS: how likely it is that the bot is stronger than the next."
    return table + legend * ("LOS" in shown)


def _table(headers: Sequence[str], rows: Sequence[Sequence[object]], left: Sequence[str]) -> str:
    """The headers go in as a row, since tabulate would pad them past a terminal's width."""
    columns = zip(headers, *rows, strict=True)
    widths = [max(len(str(cell or "")) for cell in cells) for cells in columns]
    return tabulate(
        [headers, ["-" * width for width in widths], *rows],
        tablefmt="plain",
        colalign=["left" if name in left else "right" for name in headers],
        disable_numparse=True,
    )


def _likelihood(chance: float | None) -> str | None:
    return ">99%" if chance is not None and chance > 0.995 else _percent(chance, 0)


def _interval(scoreboard: Scoreboard, row: Standing, bot: int) -> str | None:
    if row.elo is None or row.elo_low is None or row.elo_high is None:
        return None
    if row.bot == scoreboard.anchor:
        return "anchor"
    below, above = scoreboard.ratings.open_below[bot], scoreboard.ratings.open_above[bot]
    low, high = round(row.elo_low), round(row.elo_high)
    if below and above:
        return "open"
    return f"below {high}" if below else f"above {low}" if above else f"{low} to {high}"


def matchups(rows: Sequence[Matchup]) -> str:
    cells = [
        [row.bot, row.opponent, row.wins, row.draws, row.losses, _percent(row.points_rate)]
        for row in rows
    ]
    headers = ["Bot", "Opponent", "Wins", "Draws", "Losses", "Points"]
    return _table(headers, cells, left=headers[:2]) if rows else ""


def grid(scoreboard: Scoreboard) -> str:
    names = [row.bot for row in scoreboard.standings if row.games]
    if not 2 <= len(names) <= LARGEST_GRID:
        return ""
    rates = {(row.bot, row.opponent): _percent(row.points_rate, 0) for row in scoreboard.matchups}
    numbered = sum(map(len, names)) > 70
    labels = [f"{place} {name}" if numbered else name for place, name in enumerate(names, 1)]
    rows = [
        [label, *(rates.get((name, other)) for other in names)]
        for label, name in zip(labels, names, strict=True)
    ]
    headers = ["Points against", *(map(str, range(1, len(names) + 1)) if numbered else names)]
    return _table(headers, rows, left=headers[:1])


def notes(scoreboard: Scoreboard, seats: bool = True) -> str:
    return "\n".join(
        [*_scale(scoreboard), *_circles(scoreboard), *(_seats(scoreboard) if seats else ())]
    )


def _scale(scoreboard: Scoreboard) -> Iterator[str]:
    ratings, anchor = scoreboard.ratings, scoreboard.anchor

    def named(mask: Bools) -> str:
        return _some([name for name, one in zip(scoreboard.names, mask, strict=True) if one])

    rated, pools = ratings.pool >= 0, ratings.pool.max(initial=-1) + 1
    if pools > 1:
        yield "No games connect these pools, so their ratings cannot be compared:"
        for pool in range(min(pools, MOST_LISTED)):
            yield f"  {pool + 1}: {named(ratings.pool == pool)}"
    anchored = anchor is not None and rated[scoreboard.names.index(anchor)]
    if anchor is not None and not anchored:
        yield f"The anchor {anchor} has no rating, so the mean is {MEAN:.0f}."
    if swept := named(rated & ratings.open_ended):
        yield f"Clean sweeps leave these ratings open-ended: {swept}."
    if not anchored and (far := named(rated & ~ratings.in_mean)):
        yield f"Too far from the rest to count in the mean of {MEAN:.0f}: {far}."


def _seats(scoreboard: Scoreboard) -> Iterator[str]:
    ratings, edges = scoreboard.ratings, scoreboard.seats
    if not any(map(any, edges)) or (ratings.open_ended | (ratings.pool < 0)).all():
        return  # the fit had no seat term, or no game to measure it on
    doubt = ", which chance could explain" * all(low <= 0 <= high for _, low, high in edges)
    if len(edges) == 2:
        yield f"The first seat is worth {lead(*edges[0])}{doubt}."
    else:
        yield f"Each seat's edge over the others{doubt}:"
        yield from (f"  {seat}: {lead(*edge)}" for seat, edge in enumerate(edges))


def _circles(scoreboard: Scoreboard) -> Iterator[str]:
    for circle in scoreboard.circles[:MOST_LISTED]:
        chain = " beats ".join(scoreboard.names[index] for index in (*circle, circle[0]))
        yield f"A circle that Elo hides: {chain}."
    if len(scoreboard.circles) > MOST_LISTED:
        yield f"There are {len(scoreboard.circles) - MOST_LISTED} more circles."


def forfeits(scoreboard: Scoreboard, folder: Path | None) -> str:
    """The first of each bot's, with the command that plays it again."""
    lines = []
    for index, totals in enumerate(scoreboard.totals):
        if (played := totals.first_forfeit) is not None:
            fault = next(one for one in played.summary.faults if played.seats[one.seat] == index)
            game = game_id(played.seed, [scoreboard.names[bot] for bot in played.seats])
            more = f" (and {totals.forfeits - 1:,} more)" * (totals.forfeits > 1)
            name = scoreboard.names[index]
            lines.append(f"{name} forfeits game {game}{more} in turn {fault.turn}: {fault.cause}")
            if folder is not None:
                debug = ["--debug"] * (fault.kind in ("error", "illegal"))
                lines.append(f"  Play it again: {command('bbz', 'replay', folder, game, *debug)}")
    if lines and folder is not None:
        lines.append(f"Tracebacks, and what the bots printed, are in {folder / 'run.log'}.")
    return "\n".join(lines)


def _percent(rate: float | None, digits: int = 1) -> str | None:
    return None if rate is None else f"{rate:.{digits}%}"


def _some(names: Sequence[str]) -> str:
    rest = f" and {len(names) - MOST_LISTED} more" * (len(names) > MOST_LISTED)
    return ", ".join(names[:MOST_LISTED]) + rest
