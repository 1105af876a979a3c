"""The standings, the head-to-head grid and what else is worth knowing, as text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest
from pathlib import Path

from battleboardz.core.errors import escaped
from battleboardz.core.summary import game_id
from battleboardz.core.teams import seats_in_words
from battleboardz.reports import score_words
from battleboardz.reports.rows import Matchup, Standing
from battleboardz.reports.score_table import decimals_for
from battleboardz.reports.scoreboard import Scoreboard
from battleboardz.reports.shell import command
from battleboardz.stats.game_arrays import Bools
from battleboardz.stats.ratings import MEAN

LARGEST_GRID = 16
MOST_LISTED = 10
REPEATS_ADVICE = "For more evidence, begin each seed with random actions: add or raise --opening N."


def printable(text: str) -> str:
    """Returns one line that cannot steer a terminal: control characters become Python escapes."""
    return escaped(text).replace("\n", r"\n").replace("\t", r"\t")


def lead(elo: float, low: float, high: float, label: str = "") -> str:
    """Returns a difference in Elo with its interval, such as `+12 Elo (-3 to +27)`."""
    return f"{round(elo):+} Elo ({label}{round(low):+} to {round(high):+})"


def milliseconds(time: float | None) -> str | None:
    return None if time is None else "<0.001" if time < 0.001 else f"{time:.3f}"


def summary(scoreboard: Scoreboard, folder: Path | None = None) -> str:
    """Returns all that a run prints at its end. `folder` is where the run is stored."""
    parts = [
        standings(scoreboard),
        repeats_warning(scoreboard),
        other_story(scoreboard),
        grid(scoreboard),
        notes(scoreboard),
        forfeits(scoreboard, folder),
    ]
    return "\n\n".join(filter(None, parts))


def standings(scoreboard: Scoreboard) -> str:
    """Returns the standings in aligned columns."""
    headers, rows = standings_cells(scoreboard)
    better = "is stronger" if scoreboard.scores is None else "scores more"
    legend = f"\nLOS: how likely it is that the bot {better} than the next."
    return aligned(headers, rows, left=("Bot", "Status")) + (legend if "LOS" in headers else "")


def standings_cells(scoreboard: Scoreboard) -> tuple[list[str], list[tuple[object, ...]]]:
    """Returns the standings' headers and rows, without the columns that have nothing to say."""
    rows, order = scoreboard.standings, scoreboard.order
    columns: dict[str, Sequence[object]] = {
        "Pool": [row.pool for row in rows] if scoreboard.pool.max(initial=0) else [],
        "#": [row.rank for row in rows],
        "Bot": [row.bot for row in rows],
        **_merits(scoreboard),
        "LOS": [_likelihood(scoreboard.los(*pair)) for pair in pairwise(order)],
        "Games": [row.games for row in rows],
        "Wins": [_percent(row.win_rate) for row in rows],
        "Draws": [_percent(row.draw_rate) for row in rows],
        "Points": [] if scoreboard.scores else [_percent(row.points_rate) for row in rows],
        "Forfeits": [row.forfeits or None for row in rows],
        "Skipped": [row.skipped_actions or None for row in rows],
        "ms/decision": [milliseconds(row.ms_per_decision) for row in rows],
        "Status": [None if row.status == "ok" else row.status for row in rows],
    }
    shown = {name: cells for name, cells in columns.items() if any(c is not None for c in cells)}
    return list(shown), list(zip_longest(*shown.values()))


def _merits(scoreboard: Scoreboard) -> dict[str, Sequence[object]]:
    """Returns the columns that the bots are ranked by."""
    rows, order = scoreboard.standings, scoreboard.order
    if scoreboard.scores is None:
        return {
            "Elo": [None if row.elo is None else f"{row.elo:.0f}" for row in rows],
            "95% interval": [
                rating_interval(scoreboard, *one) for one in zip(rows, order, strict=True)
            ],
        }
    decimals = scoreboard.scores.decimals
    return {
        "Mean score": [score_words.points(row.mean_score, decimals) for row in rows],
        "95% interval": [
            row.pool and score_words.interval(row.score_low, row.score_high, decimals)
            for row in rows
        ],
    }


def aligned(headers: Sequence[str], rows: Sequence[Sequence[object]], left: Sequence[str]) -> str:
    """Returns rows in columns, which are aligned to the right unless their header is in `left`.

    tabulate would do this too, but importing it is a tenth of a short run.
    """
    columns = []
    for name, *values in zip(headers, *rows, strict=True):
        cells = ["" if one is None else printable(str(one)).strip() for one in (name, *values)]
        widest = max(map(width, cells))
        gaps = [" " * (widest - width(cell)) for cell in cells]
        pairs = zip(cells, gaps, strict=True)
        head, *body = (cell + gap if name in left else gap + cell for cell, gap in pairs)
        columns.append([head, "-" * widest, *body])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def width(text: str) -> int:
    """Returns how many of a terminal's columns the text takes."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return int(wcswidth(text))


def _likelihood(chance: float | None) -> str | None:
    return ">99%" if chance is not None and chance > 0.995 else _percent(chance, 0)


def rating_interval(scoreboard: Scoreboard, row: Standing, bot: int) -> str | None:
    """Returns a rating's interval in words, or None if the bot has no rating."""
    if row.elo is None or row.elo_low is None or row.elo_high is None:
        return None
    if row.bot in scoreboard.anchors:
        return "anchor"
    below, above = scoreboard.ratings.open_below[bot], scoreboard.ratings.open_above[bot]
    low, high = round(row.elo_low), round(row.elo_high)
    if below and above:
        return "open"
    return f"below {high}" if below else f"above {low}" if above else f"{low} to {high}"


def matchups(rows: Sequence[Matchup]) -> str:
    """Returns each pair's wins, draws and losses in aligned columns."""
    cells = [
        [row.bot, row.opponent, row.wins, row.draws, row.losses, _percent(row.points_rate)]
        for row in rows
    ]
    headers = ["Bot", "Opponent", "Wins", "Draws", "Losses", "Points"]
    return aligned(headers, cells, left=headers[:2]) if rows else ""


def grid(scoreboard: Scoreboard) -> str:
    """Returns each bot's points or mean score against each other, if there are few enough."""
    names = [row.bot for row in scoreboard.standings if row.games]
    if not 2 <= len(names) <= LARGEST_GRID or scoreboard.is_alone:
        return ""
    scores = scoreboard.scores
    rates = {
        (row.bot, row.opponent): score_words.points(row.mean_score, scores.decimals)
        if scores
        else _percent(row.points_rate, 0)
        for row in scoreboard.matchups
    }
    if scores and not any(rates.values()):
        return ""
    corner = "Score against" if scores else "Points against"
    numbered = sum(map(len, names)) > 70
    labels = [f"{place} {name}" if numbered else name for place, name in enumerate(names, 1)]
    rows = [
        [label, *(rates.get((name, other)) for other in names)]
        for label, name in zip(labels, names, strict=True)
    ]
    headers = [corner, *(map(str, range(1, len(names) + 1)) if numbered else names)]
    return aligned(headers, rows, left=headers[:1])


def repeats_warning(scoreboard: Scoreboard) -> str:
    """Returns the warning that some seeds changed nothing, or no text if all of them counted."""
    seatings = [" v ".join(scoreboard.names[bot] for bot in one) for one in scoreboard.repeated]
    if not seatings:
        return ""
    return _lines(
        [
            f"Warning: every seed gave the same game in {some_of(seatings)}.",
            "So the seeds count as one there, in the ratings, the intervals and LOS.",
            REPEATS_ADVICE,
        ]
    )


def other_story(scoreboard: Scoreboard) -> str:
    """Returns a line if the mean scores surely put two bots in another order than the wins do."""
    if scoreboard.other_story is None:
        return ""
    winner, less, scorer, more = scoreboard.other_story
    means = (score_words.points(mean, decimals_for(more - less)) for mean in (more, less))
    return printable(
        f"{scoreboard.names[winner]} wins more, but {scoreboard.names[scorer]} has the higher mean "
        f"score ({' against '.join(map(str, means))}). If scores matter, add --rank-by score."
    )


def notes(scoreboard: Scoreboard, seats: bool = True) -> str:
    """Returns what the ratings alone do not show: pools, sweeps, circles and the seats' worth."""
    if (scores := scoreboard.scores) is not None:
        lines = [*score_words.notes(scores, scoreboard.names)]
        of_seats = score_words.seats(scores, scoreboard.teams)
    else:
        lines, of_seats = [*_scale(scoreboard), *_circles(scoreboard)], _seats(scoreboard)
    return _lines(
        [*_partners(scoreboard), *_pools(scoreboard), *lines, *(of_seats if seats else ())]
    )


def _partners(scoreboard: Scoreboard) -> Iterator[str]:
    if scoreboard.apparent_teams and not scoreboard.teams:
        yield "Some seats always won and lost together, so their wins count as draws."
        yield f"If they are partners, give the game: teams = {scoreboard.apparent_teams}"


def _pools(scoreboard: Scoreboard) -> Iterator[str]:
    everyone = len(scoreboard.names)
    if hidden := everyone - len(scoreboard.order):
        yield f"Not shown, with too few games: {hidden:,} of {everyone:,} bots."
    pools = [(number, pool) for number, pool in enumerate(scoreboard.pools, 1) if pool]
    if len(pools) > 1:
        yield "No games connect these pools, so their ratings cannot be compared:"
        yield from (f"  {number}: {some_of(pool)}" for number, pool in pools[:MOST_LISTED])


def _scale(scoreboard: Scoreboard) -> Iterator[str]:
    ratings, names, shown = scoreboard.ratings, scoreboard.names, sorted(scoreboard.order)

    def named(mask: Bools) -> str:
        return some_of([names[bot] for bot in shown if mask[bot]])

    rated = ratings.pool >= 0
    unrated = [anchor for anchor in scoreboard.anchors if not rated[names.index(anchor)]]
    for anchor in unrated:
        yield f"The anchor {anchor} has no rating, so the mean is {MEAN:.0f}."
    if swept := named(rated & ratings.open_ended):
        yield f"Clean sweeps leave these ratings open-ended: {swept}."
    if len(unrated) == len(scoreboard.anchors) and (far := named(rated & ~ratings.in_mean)):
        yield f"Too far from the rest to count in the mean of {MEAN:.0f}: {far}."


def _seats(scoreboard: Scoreboard) -> Iterator[str]:
    ratings, leads = scoreboard.ratings, scoreboard.seats
    if not any(map(any, leads)) or (ratings.open_ended | (ratings.pool < 0)).all():
        return  # the fit had no seat term, or no game to measure it on
    could_be_none = all(low <= 0 <= high for _, low, high in leads)
    caveat = ", which chance could explain" if could_be_none else ""
    teams = scoreboard.teams
    if len(leads) == 2:
        first = f"Playing in {seats_in_words(teams[0])}" if teams else "The first seat"
        yield f"{first} is worth {lead(*leads[0])}{caveat}."
    else:
        yield f"Each {'team' if teams else 'seat'}'s edge over the others{caveat}:"
        for side, one in zip(scoreboard.sides, leads, strict=True):
            yield f"  {seats_in_words(side) if teams else side[0]}: {lead(*one)}"


def _circles(scoreboard: Scoreboard) -> Iterator[str]:
    for circle in scoreboard.circles[:MOST_LISTED]:
        chain = " beats ".join(scoreboard.names[index] for index in (*circle, circle[0]))
        yield f"A circle that Elo hides: {chain}."
    if len(scoreboard.circles) > MOST_LISTED:
        yield f"There are {len(scoreboard.circles) - MOST_LISTED} more circles."


def forfeits(scoreboard: Scoreboard, folder: Path | None) -> str:
    """Returns each bot's first forfeit, with the command that plays it again."""
    lines = []
    for index, totals in enumerate(scoreboard.totals):
        if (played := totals.first_forfeit) is not None:
            fault = next(one for one in played.summary.faults if played.seats[one.seat] == index)
            game = game_id(played.seed, [scoreboard.names[bot] for bot in played.by_seat().seats])
            more = f" (and {totals.forfeits - 1:,} more)" if totals.forfeits > 1 else ""
            name = scoreboard.names[index]
            cause = fault.cause
            if fault.kind == "time" and fault.trace:  # it says how much time was used
                cause = f"{cause.removesuffix('.')}. {fault.trace}"
            lines.append(f"{name} forfeits game {game}{more} in turn {fault.turn}: {cause}")
            if folder is not None:
                debug = ["--debug"] if fault.kind in ("error", "illegal") else []
                lines.append(f"  Play it again: {command('bbz', 'replay', folder, game, *debug)}")
    if lines and folder is not None:
        lines.append(f"Tracebacks, and what the bots printed, are in {folder / 'run.log'}.")
    return _lines(lines)


def _lines(lines: Iterable[str]) -> str:
    return "\n".join(map(printable, lines))


def _percent(rate: float | None, digits: int = 1) -> str | None:
    return None if rate is None else f"{rate:.{digits}%}"


def some_of(names: Sequence[str]) -> str:
    """Returns the first few names, and how many more there are."""
    rest = f" and {len(names) - MOST_LISTED} more" if len(names) > MOST_LISTED else ""
    return ", ".join(names[:MOST_LISTED]) + rest
