"""Mean scores in words, for the terminal and the report."""

from collections.abc import Iterator, Sequence

import numpy as np

from battleboardz.core.teams import Teams, seats_in_words
from battleboardz.reports.score_table import ScoreTable, decimals_for
from battleboardz.stats.game_arrays import Ints
from battleboardz.stats.score_rule import ScoreRule

MOST_NAMED = 10


def points(score: float | None, decimals: int, sign: str = "") -> str | None:
    """Returns a score with that many decimals, or None if it is unknown."""
    if score is None or np.isnan(score):
        return None
    if abs(score) >= 1e15 or decimals > 9:
        return f"{score:{sign}.4g}"
    return f"{round(score, decimals) + 0.0:{sign},.{decimals}f}"


def interval(low: float | None, high: float | None, decimals: int, sign: str = "") -> str:
    """Returns an interval such as `1.2 to 3.4`."""
    ends = points(low, decimals, sign), points(high, decimals, sign)
    return "open" if None in ends else f"{ends[0]} to {ends[1]}"


def gain(mean: float, low: float, high: float, label: str = "") -> str:
    """Returns a gain in mean score with its interval, such as `+1.2 a game (-0.3 to +2.7)`."""
    decimals = decimals_for(high - low)
    return f"{points(mean, decimals, '+')} a game ({label}{interval(low, high, decimals, '+')})"


def forfeit_rule(rule: ScoreRule) -> str:
    """Returns what a forfeit counted for."""
    if rule.worst > rule.best:
        return "No game was finished, so a forfeit counts as the score that it had reached"
    return f"A forfeit scores no more than the worst finished game, which is {rule.worst:,.10g}"


def counting_notes(table: ScoreTable, names: Sequence[str]) -> Iterator[str]:
    """Yields a line for each way in which the scores that count are not those of the games."""
    if table.forfeits.any():
        yield f"{forfeit_rule(table.rule)}: {_counted(table.forfeits, names)}."
    if table.unfinished.any():
        how = "are left out of these means"
        if table.rule.total is not None:
            how = "give these bots what the other lost"
        yield f"Games that another's forfeit cut short {how}: {_counted(table.unfinished, names)}."
    if table.not_finite:
        yield f"Warning: {not_finite(table.not_finite)}"


def not_finite(count: int) -> str:
    """Returns the warning that some scores were infinite or NaN."""
    return (
        f"{count:,} scores are not finite, so check the game's _scores. "
        "An infinite one counts as the best or the worst seen, and NaN is left out."
    )


def notes(table: ScoreTable, names: Sequence[str]) -> Iterator[str]:
    """Yields what the mean scores alone do not show."""
    fit = table.fit
    if table.host is not None:
        host = names[table.host]
        yield f"The others are ranked by their scores against {host}, which is shown apart."
    if fit.is_adjusted:
        yield "Opponents or seats were met unevenly, so each mean is fitted to a full schedule."
    yield from counting_notes(table, names)
    if table.rule.worst == table.rule.best == 0:
        yield "Warning: every score is 0. To rank by score, the game's state must write _scores."
    if rough := [names[bot] for bot in np.flatnonzero(fit.is_rough).tolist()][:MOST_NAMED]:
        yield f"A few extreme scores make these intervals rough, so play more: {', '.join(rough)}."


def seats(table: ScoreTable, teams: Teams = ()) -> Iterator[str]:
    """Yields what each seat is worth, unless nothing at all."""
    gains = table.fit.seats
    if not (np.abs(gains[:, 0]) > 1e-9 * table.rule.reach).any():
        return
    could_be_none = all(low <= 0 <= high for _, low, high in gains)
    caveat = ", which chance could explain" if could_be_none else ""
    if len(gains) == 2:
        first = f"teams, playing in {seats_in_words(teams[0])}" if teams else "seats, the first"
        yield f"Over the mean of both {first} is worth {gain(*gains[0])}{caveat}."
    else:
        yield f"Each {'team' if teams else 'seat'}'s gain over the mean of all{caveat}:"
        for side, one in enumerate(gains):
            yield f"  {seats_in_words(teams[side]) if teams else side}: {gain(*one)}"


def _counted(counts: Ints, names: Sequence[str]) -> str:
    bots = sorted(np.flatnonzero(counts).tolist(), key=lambda bot: -counts[bot])
    rest = f" and {len(bots) - MOST_NAMED} more" if len(bots) > MOST_NAMED else ""
    return ", ".join(f"{names[bot]} ({counts[bot]:,})" for bot in bots[:MOST_NAMED]) + rest
